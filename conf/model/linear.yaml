name: linear
about: Least squares, or logistic regression for classes
learner: linear
space:
  penalty: {low: 0.001, high: 1000, log: true}
