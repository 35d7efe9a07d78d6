"""A real-coded genetic algorithm."""

import numpy as np

from geoexp.arrays import Floats
from geoexp.config.model import Optimizer
from geoexp.optimizers.base import ObjectiveTracker

_BLEND_ALPHA = 0.3
_MUTATION_STEP = 0.1


def breed_children(
    parents: Floats, costs: Floats, count: int, settings: Optimizer, rng: np.random.Generator
) -> Floats:
    """Children by tournament selection, blend crossover and Gaussian mutation."""
    contestants = rng.integers(len(parents), size=(2, 2, count))
    first_parents, second_parents = parents[
        np.where(costs[contestants[0]] < costs[contestants[1]], *contestants)
    ]
    blend = rng.uniform(-_BLEND_ALPHA, 1 + _BLEND_ALPHA, first_parents.shape)
    crossed = rng.random((count, 1)) < settings.crossover
    children = first_parents + crossed * blend * (second_parents - first_parents)
    mutated = rng.random(children.shape) < settings.mutation
    children[mutated] += rng.normal(0, _MUTATION_STEP, mutated.sum())
    return children.clip(0, 1)


def evolve_population(
    tracker: ObjectiveTracker, settings: Optimizer, generations: int, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    """The last generation and its costs. Parents compete with their children to stay."""
    population = rng.random((settings.budget.population, tracker.dimensions))
    costs = tracker(population)
    for _ in range(generations - 1):
        children = breed_children(population, costs, settings.budget.population, settings, rng)
        population, costs = np.vstack([population, children]), np.append(costs, tracker(children))
        fittest = costs.argsort(kind="stable")[: settings.budget.population]
        population, costs = population[fittest], costs[fittest]
    return population, costs


def run_genetic_algorithm(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    evolve_population(tracker, settings, settings.budget.iterations, rng)
