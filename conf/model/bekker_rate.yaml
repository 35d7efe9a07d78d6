name: bekker_rate
about: Bekker's law with a power of the sinkage rate
learner: bekker_rate
