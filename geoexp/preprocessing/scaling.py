"""Column scales, learned from training rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from geoexp.arrays import Floats, Ints, Values

ScalingKind = Literal["standard", "minmax", "unskewed"]
_SKEW_THRESHOLD = 0.75
_KNEES = (3, 1, 0.3, 0.1, 0.01, 0.001)
# In standard deviations.
_MAX_EXTRAPOLATION = 1.0
_LEVELS = np.linspace(0, 1, 50)


@dataclass(frozen=True)
class Scaler:
    """(x − centre)/spread, after asinh(x/knee) in the columns whose knee is not 0.

    asinh acts as a logarithm above the knee, and is defined for zero and negative values.
    """

    knee: Floats
    centre: Floats
    spread: Floats

    @classmethod
    def from_values(cls, values: Floats, kind: ScalingKind) -> Scaler:
        columns = values.reshape(len(values), -1).T
        knee = np.array([_choose_knee(column) if kind == "unskewed" else 0.0 for column in columns])
        transformed = cls(knee, np.zeros_like(knee), np.ones_like(knee)).transform(columns.T)
        if kind == "minmax":
            centre, spread = transformed.min(0), np.ptp(transformed, axis=0)
        else:
            centre, spread = transformed.mean(0), transformed.std(0)
        return cls(knee, centre, np.where(np.ptp(transformed, axis=0) > 0, spread, 1.0))

    def transform(self, values: Floats) -> Floats:
        if self.knee.any():
            values = np.where(
                self.knee, np.arcsinh(values / (self.knee + (self.knee == 0))), values
            )
        return (values - self.centre) / self.spread

    def inverse_transform(self, scaled: Floats) -> Floats:
        transformed = scaled * self.spread + self.centre
        return np.where(self.knee, np.sinh(transformed.clip(-30, 30)) * self.knee, transformed)


@dataclass(frozen=True)
class RankTransformer:
    """Each value's rank among the training rows, scaled to a variance of about 1.

    A rank spreads out the values that many tests share, such as the weights of a few rams.
    """

    columns: Ints
    quantiles: Floats

    @classmethod
    def from_values(cls, values: Floats) -> RankTransformer:
        columns = np.flatnonzero([len(np.unique(column)) > 2 for column in values.T])
        return cls(columns, np.quantile(values[:, columns], _LEVELS, axis=0).T)

    def transform(self, values: Floats) -> Floats:
        ranks = np.empty((len(values), len(self.columns)))
        for index, knots in enumerate(self.quantiles):
            column = values[:, self.columns[index]]
            # From below and from above, so that tied values take the middle of their span.
            below = np.interp(column, knots, _LEVELS)
            ranks[:, index] = below - np.interp(-column, -knots[::-1], _LEVELS)
        return np.sqrt(3) * ranks


def limit_extrapolation(scaled: Floats, low: Values, high: Values) -> Floats:
    """Compresses the excess over a range to less than one SD. It is strictly increasing."""
    inside = scaled.clip(low, high)
    excess = scaled - inside
    return inside + excess / (1 + np.abs(excess) / _MAX_EXTRAPOLATION)


def compute_group_weights(groups: Ints) -> Floats:
    """Row weights with a mean of 1, under which a group counts as the root of its row count."""
    weights = np.bincount(groups)[groups] ** -0.5
    return weights / weights.mean()


def _choose_knee(column: Floats) -> float:
    """The largest knee that about minimizes a positive skewness, or 0 if the skewness is small."""
    if (
        column.min() < 0
        or len(np.unique(column)) < 5
        or _compute_skewness(column) < _SKEW_THRESHOLD
    ):
        return 0.0
    knees = np.median(column[column > 0]) * np.array(_KNEES)
    skews = np.array([abs(_compute_skewness(np.arcsinh(column / knee))) for knee in knees])
    return float(knees[np.argmax(skews <= skews.min() + 0.1)])


def _compute_skewness(column: Floats) -> float:
    deviations = column - column.mean()
    return float((deviations**2 * deviations).mean() / deviations.std() ** 3)
