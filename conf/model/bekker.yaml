name: bekker
about: Bekker's pressure-sinkage law
learner: bekker
