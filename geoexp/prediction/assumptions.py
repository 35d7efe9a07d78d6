"""Columns that limit a model's validity whether or not it reads them, such as a pile's section."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Mask
from geoexp.config.case import Assumption
from geoexp.expressions import Expression
from geoexp.prediction.neighbourhood import compute_nearest_distances

# Two rows are alike if their departures are within this distance, which is about 15 %.
MAX_DEPARTURE_DISTANCE = 0.15


class AssumedColumns:
    """A row's departure in a column is ln(value/assumed value). It is 0 within the tolerance, and
    where the value is not given. `training_departures` has the training rows' distinct ones.
    """

    def __init__(self, assumptions: Mapping[str, Assumption], training: pd.DataFrame) -> None:
        self.expressions = {
            name: expression
            for name, assumption in assumptions.items()
            if set((expression := Expression.from_text(assumption.value)).variables)
            <= set(training)
        }
        self.assumptions = {name: assumptions[name] for name in self.expressions}
        departures = self._compute_departures(training)
        distinct = np.unique(np.nan_to_num(departures), axis=0)
        self.training_departures = pd.DataFrame(distinct, columns=list(self.assumptions))
        # If every training row is of that kind, the calibration describes that kind.
        self.allows_incomplete = bool(_find_incomplete_cells(departures).any(1).all())

    def find_unlike_rows(self, frame: pd.DataFrame) -> Iterator[tuple[Mask, str]]:
        """The rows whose departures match no training row's, alone or in combination."""
        departures, is_reported = self._compute_departures(frame), np.zeros(len(frame), bool)
        for index, (name, assumption) in enumerate(self.assumptions.items()):
            mask, is_blank = self._find_distant(departures, [index]), np.isnan(departures[:, index])
            is_reported |= mask
            reason = "matches no training row"
            yield mask & ~is_blank, f"{name} is not about {assumption.value}, and {reason}"
            yield mask & is_blank, f"{name} is missing, and {assumption.value} {reason}"
        if len(self.assumptions) > 1:
            mask = self._find_distant(departures, list(range(len(self.assumptions))))
            yield mask & ~is_reported, f"{' and '.join(self.assumptions)} match no training row"

    def find_incomplete_rows(self, frame: pd.DataFrame) -> Iterator[tuple[Mask, str]]:
        """The rows that depart from one assumption and rely on another: steel without an area."""
        if not self.allows_incomplete:
            cells = _find_incomplete_cells(self._compute_departures(frame))
            for name, mask in zip(self.assumptions, cells.T, strict=True):
                others = " or ".join(other for other in self.assumptions if other != name)
                yield mask, f"{name} is missing, and cannot be assumed at this {others}"

    def _find_distant(self, departures: Floats, indices: list[int]) -> Mask:
        points = self.training_departures.to_numpy()[:, indices]
        distances = compute_nearest_distances(np.nan_to_num(departures[:, indices]), points)
        return distances > MAX_DEPARTURE_DISTANCE

    def _compute_departures(self, frame: pd.DataFrame) -> Floats:
        """A column for each assumption, with NaN where the value is not given."""
        departures = np.full((len(frame), len(self.assumptions)), np.nan)
        for index, (name, expression) in enumerate(self.expressions.items()):
            if name in frame:
                with np.errstate(divide="ignore", invalid="ignore"):
                    ratios = frame[name].to_numpy(float) / expression.evaluate_rows(frame)
                logarithms = np.log(ratios.clip(1e-9, 1e9))
                is_assumed = np.abs(logarithms) <= np.log(self.assumptions[name].tolerance)
                departures[:, index] = np.where(is_assumed, 0, logarithms)
        return departures


def _find_incomplete_cells(departures: Floats) -> Mask:
    return np.asarray(np.isnan(departures) & (np.abs(departures) > 0).any(1, keepdims=True))
