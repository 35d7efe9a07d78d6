"""When a multilayer net stops training."""

import numpy as np

from geoexp.estimators.neural.backend import (
    Array,
    convert_like,
)
from geoexp.estimators.neural.batch import NetBatch

_SURVIVAL_FRACTION = 1 / 3


class SuccessiveHalvingPruner:
    """At epochs that double, a candidate continues only if it is in the best third of those that
    reached that epoch. The candidates of one search share `errors_by_epoch`.
    """

    def __init__(self, errors_by_epoch: dict[int, list[float]], first_epoch: int) -> None:
        self.errors_by_epoch, self.next_epoch, self.is_pruned = errors_by_epoch, first_epoch, False

    def report_error(self, error: float) -> None:
        errors = self.errors_by_epoch[self.next_epoch]
        self.is_pruned = len(errors) >= 3 and error > float(np.quantile(errors, _SURVIVAL_FRACTION))
        errors.append(error)
        self.next_epoch *= 2


class EarlyStopping:
    """Keeps each net's best weights, or without validation rows its latest, and its curves."""

    def __init__(
        self,
        start: Array,
        validation: NetBatch | None,
        max_stale_epochs: int,
        pruner: SuccessiveHalvingPruner | None = None,
        pruning_batch: NetBatch | None = None,
    ) -> None:
        self.validation, self.max_stale_epochs = validation, max_stale_epochs
        self.pruner, self.pruning_batch = pruner, pruning_batch
        self.best, self.epoch = convert_like(start, start), 0
        self.min_error = convert_like([np.inf] * len(start), start)
        self.stale_epochs = convert_like([0] * len(start), start)
        self.curves: list[tuple[float, ...]] = []

    def __call__(self, weights: Array, training_error: Array, active: Array) -> Array:
        self.epoch += 1
        point = [float(training_error[0])]
        improved = active
        if self.validation:
            error = self.validation.compute_squared_error(weights[active], active)
            is_best = error < self.min_error[active]
            improved = active[is_best]
            self.stale_epochs += 1
            self.min_error[improved], self.stale_epochs[improved] = error[is_best], 0
            point.append(float(error[0] / self.validation.counts[0]))
        self.best[improved] = weights[improved]
        if active[0] == 0:
            self.curves.append((self.epoch, *point))
        if self.pruner and self.pruning_batch and self.epoch == self.pruner.next_epoch:
            self.pruner.report_error(
                float(self.pruning_batch.compute_squared_error(self.best, active)[0])
            )
        is_pruned = bool(self.pruner and self.pruner.is_pruned)
        return (self.stale_epochs[active] < self.max_stale_epochs) & (not is_pruned)

    def get_history(self) -> dict[str, list[float]]:
        """The first net's mean squared errors, on the scaled target."""
        names = ("epoch", "training", "validation")
        return dict(zip(names, map(list, zip(*self.curves, strict=True)), strict=False))
