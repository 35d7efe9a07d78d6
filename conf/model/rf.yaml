name: rf
about: Random forest
learner: forest
# More trees never do harm, so their number is not searched.
space:
  leaf: {low: 1, high: 7, integer: true}
  features: {choices: [0.35, 0.65, 1.0]}
