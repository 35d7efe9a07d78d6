name: vg_net
about: A net trained through the retention curve on the measured points
learner: vg_net
space:
  hidden: {low: 3, high: 20, integer: true}
budget: {population: 3, iterations: 2}
