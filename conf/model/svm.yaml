name: svm
about: Support vector classifier with a Gaussian kernel
learner: svm
search_rows: 1000 # a fit costs the square of its rows
space:
  C: {low: 0.1, high: 100, log: true}
  gamma: {low: 0.003, high: 3, log: true}
