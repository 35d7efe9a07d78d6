name: mean
about: The training mean, or the commonest class
learner: mean
