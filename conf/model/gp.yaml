name: gp
about: Gaussian process with a length scale for each input
learner: gaussian_process
