name: svr
about: Support vector regression with a Gaussian kernel
learner: svr
search_rows: 1000 # a fit costs the square of its rows
space:
  C: {low: 0.1, high: 100, log: true}
  gamma: {low: 0.003, high: 3, log: true}
