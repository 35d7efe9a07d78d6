name: cnn
about: Convolutions along one row's inputs
learner: cnn
space:
  layers: {low: 1, high: 3, integer: true}
  filters: {choices: [8, 16, 32]}
budget: {population: 4, iterations: 2}
