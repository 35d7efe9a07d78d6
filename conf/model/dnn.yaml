name: dnn
about: Nets of three sigmoid layers, stopped on validation rows
learner: net
hidden: [8, 15, 10]
ranks: false
activation: sigmoid
trainer: lm
members: 4
epochs: 100
validation_share: 0.2
weight_range: 1.0
search: hyperparameters
space:
  hidden.0: {low: 1, high: 30, integer: true}
  hidden.1: {low: 1, high: 30, integer: true}
  hidden.2: {low: 1, high: 30, integer: true}
  # Searched after the layers, and only for a trainer that has them.
  learning_rate: {low: 0.001, high: 1, log: true, stage: 2}
  momentum: {low: 0, high: 0.99, stage: 2}
