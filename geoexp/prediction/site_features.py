"""The coordinates in which a site's tests are compared with its other rows."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
import pandas as pd
lazy from scipy.special import boxcox, inv_boxcox

from geoexp.arrays import Floats
from geoexp.preprocessing.scaling import Scaler

type ErrorKind = Literal["ratios", "differences"]

_POWER = 0.4
# A target whose upper quartile is this many times its lower is compared as logarithms.
_LOG_SPAN = 10
# Of the least training value. It keeps a 0 out of the logarithm.
_LOG_FLOOR_FRACTION = 0.001
MAX_STANDARD_SCORE = 4
MIN_MAGNITUDE = 0.1
_MAX_CATEGORY_COUNT = 20


@dataclass(frozen=True)
class Points:
    """Rows as the site process reads them. The arrays may have leading batch dimensions.

    `level` is the model's prediction on the `TargetScale`, and `magnitude` its distance from the
    lowest training value, with a mean of about 1. `contrast` is the reference regression's level
    minus `level`.
    """

    level: Floats
    magnitude: Floats
    contrast: Floats
    inputs: Floats

    def select_rows(self, indices: object) -> Self:
        return type(self)(*(values[indices] for values in vars(self).values()))


@dataclass(frozen=True)
class TargetScale:
    """A Box-Cox transform of `power` of value/`unit`, standardized; none if that is None."""

    power: float | None
    unit: float
    floor: float
    centre: float = 0.0
    spread: float = 1.0
    min_level: float = 0.0

    @classmethod
    def from_values(cls, observed: Floats, predicted: Floats, errors: ErrorKind | None) -> Self:
        """By default, `errors` are ratios if the values span decades, and else in between."""
        low, high = np.quantile([observed, predicted], [0.25, 0.75], axis=1)
        errors = errors or ("ratios" if np.all(high > _LOG_SPAN * low) else None)
        power = None if errors == "differences" or observed.min() < 0 else _POWER
        unit, floor = float(np.abs(observed).mean()) or 1.0, 0.0
        if errors == "ratios" and min(observed.min(), predicted.min()) > 0:
            power, floor = 0.0, _LOG_FLOOR_FRACTION * float(observed.min())
        values = cls(power, unit, floor).transform(observed)
        centre, spread = float(values.mean()), float(values.std()) or 1.0
        min_level = min(float(values.min() - centre) / spread, -0.1)
        return cls(power, unit, floor, centre, spread, min_level)

    def transform(self, values: Floats) -> Floats:
        if self.power is None:
            return (values / self.unit - self.centre) / self.spread
        transformed = boxcox(values.clip(min=self.floor) / self.unit, self.power)
        return np.asarray((transformed - self.centre) / self.spread)

    def inverse_transform(self, levels: Floats) -> Floats:
        values = levels * self.spread + self.centre
        if self.power is not None:
            limits = (-1 / self.power, np.inf) if self.power else (-100, 100)
            values = inv_boxcox(values.clip(*limits), self.power)
        return values * self.unit

    def compute_magnitude(self, levels: Floats) -> Floats:
        return (1 - levels / self.min_level).clip(min=0) + MIN_MAGNITUDE


@dataclass(frozen=True)
class InputEncoder:
    """Standardized numbers and centred category indicators, with a mean squared norm of about 1."""

    medians: pd.Series
    scaler: Scaler | None
    category_shares: dict[str, pd.Series]

    @classmethod
    def from_frame(cls, frame: pd.DataFrame) -> Self:
        frame = frame.loc[:, frame.nunique() > 1]
        numbers = frame.select_dtypes("number")
        medians = numbers.median()
        values = numbers.fillna(medians).to_numpy(dtype=float)
        shares = {
            name: frame[name].value_counts(normalize=True).head(_MAX_CATEGORY_COUNT)
            for name in frame.columns.drop(numbers.columns)
        }
        return cls(medians, Scaler.from_values(values, "unskewed") if values.size else None, shares)

    def transform(self, frame: pd.DataFrame) -> Floats:
        blocks: list[Floats] = [np.zeros((len(frame), 0))]
        if self.scaler:
            values = frame[self.medians.index].to_numpy(dtype=float)
            values = self.scaler.transform(np.where(np.isnan(values), self.medians, values))
            blocks.append(values.clip(-MAX_STANDARD_SCORE, MAX_STANDARD_SCORE))
        for name, shares in self.category_shares.items():
            indices = shares.index.get_indexer(pd.Index(frame[name]))
            blocks.append((indices[:, None] == np.arange(len(shares))) - shares.to_numpy())
        return np.hstack(blocks) / np.sqrt(self.column_count)

    @property
    def column_count(self) -> int:
        return max(len(self.medians) + len(self.category_shares), 1)
