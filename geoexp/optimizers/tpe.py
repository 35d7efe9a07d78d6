"""Optuna's tree-structured Parzen estimator."""

import numpy as np
import optuna

from geoexp.config.model import Optimizer
from geoexp.optimizers.base import ObjectiveTracker


def run_tpe_search(
    tracker: ObjectiveTracker, settings: Optimizer, rng: np.random.Generator
) -> None:
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    axes: dict[str, optuna.distributions.BaseDistribution] = {
        str(axis): optuna.distributions.FloatDistribution(0, 1)
        for axis in range(tracker.dimensions)
    }
    sampler = optuna.samplers.TPESampler(seed=int(rng.integers(2**32)))
    study = optuna.create_study(sampler=sampler)
    for _ in range(settings.budget.iterations):
        trials = [study.ask(axes) for _ in range(settings.budget.population)]
        costs = tracker(np.array([[trial.params[axis] for axis in axes] for trial in trials]))
        for trial, cost in zip(trials, costs, strict=True):
            study.tell(trial, cost)
