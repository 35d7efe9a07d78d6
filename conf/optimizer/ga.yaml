name: ga
about: Real-coded genetic algorithm
