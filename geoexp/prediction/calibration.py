"""A model's predictions for held-out sites, and what follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from geoexp.arrays import Floats, Ints, Mask
from geoexp.config.case import StrictModel
from geoexp.prediction.intervals import COVERAGE, ConformalInterval
from geoexp.results.metrics import ResistanceFactor


@dataclass(frozen=True)
class HeldOut:
    """Each training row's value or class probabilities, from a fit that did not see its site.

    Where the table has no sites, `sites` are its groups. `is_guarded` marks the values that a
    numerical guard set.
    """

    predicted: Floats
    sites: Ints
    is_guarded: Mask

    @classmethod
    def from_folds(
        cls, indices: Sequence[Ints], outputs: Sequence[tuple[Floats, Mask]], sites: Ints
    ) -> Self:
        """From each fold's rows and its `Pipeline.predict_guarded`. A row in no fold gets NaN."""
        predicted = np.full((len(sites), *outputs[0][0].shape[1:]), np.nan)
        is_guarded = np.zeros(len(sites), bool)
        for rows, output in zip(indices, outputs, strict=True):
            predicted[rows], is_guarded[rows] = output
        return cls(predicted, sites, is_guarded)

    def select_rows(self, observed: Any, mask: Mask) -> tuple[Any, Floats, Ints]:
        """The observed values, predictions and sites of the rows in `mask`."""
        return observed[mask], self.predicted[mask], self.sites[mask]


class Calibration(StrictModel):
    """`coverage` is that of `interval`, or of `class_thresholds` for ordered classes."""

    coverage: float = COVERAGE
    interval: ConformalInterval | None = None
    class_thresholds: tuple[float | None, ...] | None = None
    resistance_factor: ResistanceFactor | None = None
    missing_factor_reason: str | None = None
