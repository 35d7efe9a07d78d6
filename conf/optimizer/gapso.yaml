name: gapso
about: A genetic algorithm seeds a particle swarm and replaces its worst particles
