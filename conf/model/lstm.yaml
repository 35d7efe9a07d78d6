name: lstm
about: Long short-term memory net that reads one row's inputs as a sequence
learner: recurrent
cell: lstm
scaling: unskewed
target: unskewed
layers: 1
units: 16
dense: 4
dropout: 0.2
epochs: 1000
batch: 100
learning_rate: 0.01
rate_drop: 0.2
gradient_clip: 1.0
stop_early: true
space:
  layers: {low: 1, high: 2, integer: true}
  units: {choices: [8, 16, 32]}
budget: {population: 3, iterations: 2}
