name: bpnn
about: Nets of one hidden layer, trained by Levenberg-Marquardt and averaged
learner: net
search: weights
space:
  hidden: {low: 2, high: 30, integer: true}
