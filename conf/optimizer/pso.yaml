name: pso
about: Particle swarm with falling inertia
