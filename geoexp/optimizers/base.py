"""The objective and the result that all optimizers share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from geoexp.arrays import Floats


@dataclass(frozen=True)
class Objective:
    """`cost` maps points of the unit cube, one a row, to costs.

    `levels` has one entry for each dimension: how many distinct values it takes, or None.
    """

    cost: Callable[[Floats], Floats]
    levels: Sequence[int | None]


@dataclass(frozen=True)
class OptimizationResult:
    position: Floats
    cost: float
    history: list[float]


class ObjectiveTracker:
    """Scores populations, and remembers the best point and how its cost fell."""

    def __init__(self, objective: Objective) -> None:
        self.objective = objective
        self.dimensions = len(objective.levels)
        self.best = np.full(self.dimensions, 0.5)
        self.best_cost = np.inf
        self.history: list[float] = []

    def __call__(self, population: Floats) -> Floats:
        costs = np.asarray(self.objective.cost(population), dtype=float)
        costs = np.where(np.isnan(costs), np.inf, costs)
        best_index = costs.argmin()
        if costs[best_index] < self.best_cost:
            self.best, self.best_cost = population[best_index].copy(), float(costs[best_index])
        self.history.append(self.best_cost)
        return costs

    def get_result(self) -> OptimizationResult:
        return OptimizationResult(self.best, self.best_cost, self.history)
