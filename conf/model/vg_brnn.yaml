name: vg_brnn
about: Retention curves fitted soil by soil, and their parameters predicted by a net
learner: vg_brnn
space:
  hidden: {low: 3, high: 30, integer: true}
budget: {population: 3, iterations: 2}
