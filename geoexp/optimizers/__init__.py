"""Minimisers of an objective that scores a whole population at once, on the unit cube."""

from pkgutil import resolve_name

import numpy as np

from geoexp.config.model import Optimizer
from geoexp.optimizers.base import Objective, ObjectiveTracker, OptimizationResult

# Imported on use: pyswarms and optuna each take a while to load.
_ALGORITHMS = {
    "pso": "swarm:run_particle_swarm",
    "gapso": "swarm:run_genetic_swarm",
    "ga": "genetic:run_genetic_algorithm",
    "gwo": "grey_wolf:run_grey_wolf_optimizer",
    "optuna": "tpe:run_tpe_search",
    "random": "baselines:run_random_search",
    "grid": "baselines:run_grid_search",
}


def minimize_objective(
    objective: Objective, settings: Optimizer, rng: np.random.Generator
) -> OptimizationResult:
    """The best point in at most `settings.population * settings.iterations` evaluations."""
    tracker = ObjectiveTracker(objective)
    resolve_name(f"{__name__}.{_ALGORITHMS[settings.name]}")(tracker, settings, rng)
    return tracker.get_result()
