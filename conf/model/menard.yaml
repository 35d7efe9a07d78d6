name: menard
about: Menard's Em = α·E0
learner: menard
