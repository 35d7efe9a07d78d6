name: gru
about: Gated recurrent net that reads one row's inputs as a sequence
learner: recurrent
space:
  layers: {low: 1, high: 2, integer: true}
  units: {choices: [8, 16, 32]}
budget: {population: 3, iterations: 2}
