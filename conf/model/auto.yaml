name: auto
about: An ensemble of unlike learners with the case's physics
learner: auto
physics: ${oc.select:case.physics,null}
