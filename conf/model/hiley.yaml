name: hiley
about: Hiley's driving formula
learner: hiley
