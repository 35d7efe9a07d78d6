"""Random and grid search, the baselines for the other optimizers."""

from itertools import product
from math import prod

import numpy as np

from geoexp.config.model import Optimizer
from geoexp.optimizers.base import ObjectiveTracker


def run_random_search(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    for _ in range(settings.budget.iterations):
        tracker(rng.random((settings.budget.population, tracker.dimensions)))


def run_grid_search(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    """The finest even grid within the budget, through the centres of its cells."""
    budget = settings.budget.population * settings.budget.iterations
    limits = [level or budget for level in tracker.objective.levels]
    counts = [1] * tracker.dimensions
    while growable := [
        axis
        for axis, count in enumerate(counts)
        if count < limits[axis] and prod(counts) // count * (count + 1) <= budget
    ]:
        counts[min(growable, key=counts.__getitem__)] += 1
    grid = np.array(
        list(product(*((np.arange(count) + 0.5) / count for count in counts))), dtype=float
    )
    for start in range(0, len(grid), settings.budget.population):
        tracker(grid[start : start + settings.budget.population])
