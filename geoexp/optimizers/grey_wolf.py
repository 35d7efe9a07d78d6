"""The grey wolf optimizer."""

import numpy as np

from geoexp.config.model import Optimizer
from geoexp.optimizers.base import ObjectiveTracker


def run_grey_wolf_optimizer(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    """Each wolf moves to the mean of three points drawn round the three best so far."""
    pack = rng.random((settings.budget.population, tracker.dimensions))
    leaders, leader_costs = np.empty((0, tracker.dimensions)), np.empty(0)
    for step_scale in np.linspace(2, 0, settings.budget.iterations, endpoint=False):
        leaders, leader_costs = np.vstack([leaders, pack]), np.append(leader_costs, tracker(pack))
        best = leader_costs.argsort(kind="stable")[:3]
        leaders, leader_costs = leaders[best], leader_costs[best]
        shape = (len(leaders), *pack.shape)
        # The step scales with the distance from the origin, so that is put at the cube's centre.
        prey = leaders[:, None] - 0.5
        distance = np.abs(rng.uniform(0, 2, shape) * prey - (pack - 0.5))
        pack = (0.5 + (prey - rng.uniform(-step_scale, step_scale, shape) * distance).mean(0)).clip(
            0, 1
        )
