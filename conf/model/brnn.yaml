name: brnn
about: One wide hidden layer with Bayesian regularisation
learner: net
hidden: 25
ranks: false
members: 4
epochs: 40
weight_range: 2.0
search: hyperparameters
space:
  hidden: {low: 2, high: 30, integer: true}
