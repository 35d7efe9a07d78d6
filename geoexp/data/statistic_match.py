"""How surely a row of numbers is a statistic of other rows."""

from functools import cached_property

import numpy as np
import pandas as pd

from geoexp.arrays import Floats

# The chances of a data row are multiplied by this, unless its label names the statistic.
_SEARCH_PENALTY = 10
_MISMATCH_PENALTY = 10
MIN_BLOCK_ROWS = 3
_CORRELATION_ROWS = 5000
_ORDER_STATISTICS = ("min", "max", "median", "lower quartile", "upper quartile")


class Block:
    """Rows of numbers, with NaN for missing values."""

    def __init__(self, values: Floats) -> None:
        self.values, self.count = values, np.isfinite(values).sum(axis=0)
        self.low, self.high = np.fmin.reduce(values), np.fmax.reduce(values)
        total = np.nansum(values, axis=0)
        self.sums = {"sum": total, "mean": total / np.maximum(self.count, 1)}

    @cached_property
    def statistics(self) -> dict[str, Floats]:
        mean, last = self.sums["mean"], np.maximum(self.count - 1, 0)
        # NaN is sorted last. nanquantile loops over columns in Python.
        ordered, positions = np.sort(self.values, axis=0), np.outer([0, 1, 0.5, 0.25, 0.75], last)
        lower, upper = (
            np.take_along_axis(ordered, round_(positions).astype(int), axis=0)
            for round_ in (np.floor, np.ceil)
        )
        squares = np.nansum((self.values - mean) ** 2, axis=0)
        deviation = np.sqrt(squares / last)
        return {
            **self.sums,
            **dict(zip(_ORDER_STATISTICS, lower + (upper - lower) * (positions % 1), strict=True)),
            "sd": deviation,
            "population sd": np.sqrt(squares / self.count),
            "variance": deviation**2,
            "standard error": deviation / np.sqrt(self.count),
            "cov": deviation / mean,
            "cov in percent": 100 * deviation / mean,
            "range": self.high - self.low,
            "count": self.count.astype(float),
        }

    def estimate_chance(self, row: Floats, statistics: dict[str, Floats], named: str) -> float:
        """The chance that a row of data is as near to one of `statistics` as `row` is.

        `named` is the statistic that the row's label names, if any.
        """
        is_compared = np.isfinite(row) & (self.high > self.low) & (self.count >= MIN_BLOCK_ROWS)
        if not is_compared.any():
            return 1
        columns = np.flatnonzero(is_compared)
        rounding = np.array([0.5 * 10.0 ** -_count_decimals(value) for value in row[columns]])
        cells = {
            name: self._estimate_cell_chances(row[columns], rounding, columns, name, values, named)
            for name, values in statistics.items()
        }
        # A row of totals may hold a mean, where a sum makes no sense.
        if np.isfinite(cells["sum"]).any():
            cells["sum"] = np.fmin(cells["sum"], 2 * cells["mean"])
        chances = [1.0]
        for name, values in cells.items():
            if np.isnan(values).sum() <= len(values) // 4:
                chance = np.nan_to_num(values, nan=_MISMATCH_PENALTY).prod()
                chance **= self._measure_independence(columns)
                chances.append(float(chance) * (1 if name == named else _SEARCH_PENALTY))
        # The last point of a rising curve holds every maximum, and so does its replicate.
        is_duplicate = (
            min(chances) < 1 and (self.values[:, columns] == row[columns]).all(axis=1).any()
        )
        return max(min(chances), 0.2 if is_duplicate else 0)

    def _estimate_cell_chances(
        self,
        row: Floats,
        rounding: Floats,
        columns: np.ndarray,
        name: str,
        statistic: Floats,
        named: str,
    ) -> Floats:
        """NaN for a cell that is not the statistic, to the digits that it shows."""
        low, high, statistic = self.low[columns], self.high[columns], statistic[columns]
        # Statistics may come from unrounded values, and may predate a correction.
        slack = 0.002 * np.abs(statistic) + (0.03 * (high - low) if name == named else 0)
        slack = slack if name not in (*_ORDER_STATISTICS, "count") else 0
        is_far = np.maximum(low - row, row - high) > high - low
        slack = np.where(is_far & (name == "sum"), 0.1 * np.abs(statistic), slack)
        distance = np.abs(statistic - row)
        is_near = distance <= 1.001 * rounding + slack
        if not is_near.any():
            return np.full(len(row), np.nan)
        window = np.maximum(distance, rounding)
        offsets = np.abs(self.values[:, columns] - row)
        # The density of the data at the cell, from the distance that holds a third of it.
        radius = np.sort(offsets, axis=0)[self.count[columns] // 3, np.arange(len(row))]
        chances = np.where(is_far, 0.1, 1) * window / (3 * np.maximum(radius, window))
        tied_share = (offsets <= window).sum(axis=0) / self.count[columns]
        return np.where(is_near, np.maximum(chances, tied_share), np.nan)

    def _measure_independence(self, columns: np.ndarray) -> float:
        """From 1 for unrelated columns, to 1/k for k copies, which all match if one does."""
        frame = pd.DataFrame(self.values[-_CORRELATION_ROWS:, columns])
        spreads = np.sqrt(np.abs(np.linalg.eigvalsh(frame.corr().fillna(0).to_numpy())))
        return max(float(np.minimum(3 * spreads, 1).mean()), 1 / len(columns))


def _count_decimals(value: float) -> int:
    return len(np.format_float_positional(value, precision=12, fractional=False).partition(".")[2])
