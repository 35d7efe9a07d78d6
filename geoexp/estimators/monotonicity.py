"""Numerical checks of a function's direction along one input."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from geoexp.arrays import Floats

type Function = Callable[[pd.DataFrame], Floats]

_PROBED_ROW_COUNT = 30
_PROBE_LEVELS = np.linspace(0, 1, 9)
# A step below this share of the value is a rounding error.
_STEP_TOLERANCE = 1e-9


def trace_function(function: Function, rows: pd.DataFrame, name: str, grid: Floats) -> Floats:
    """The value for each of `rows` with column `name` at each point of `grid`, as (row, point)."""
    points = rows.iloc[np.arange(len(rows)).repeat(len(grid))].reset_index(drop=True)
    points[name] = np.tile(grid, len(rows))
    return np.reshape(function(points), (len(rows), len(grid)))


def find_directions(function: Function, rows: pd.DataFrame, trends: Mapping[str, int]) -> set[int]:
    """The set has 1 if `function` ever moves with one of `trends`, and -1 if ever against one."""
    directions: set[int] = set()
    sample = rows.iloc[:: len(rows) // _PROBED_ROW_COUNT + 1]
    for name, trend in trends.items():
        values = trace_function(function, sample, name, np.quantile(rows[name], _PROBE_LEVELS))
        steps = trend * np.diff(values)
        is_step = np.abs(steps) > _STEP_TOLERANCE * np.abs(values[:, 1:])
        directions |= set(np.sign(steps[is_step]).astype(int).tolist())
    return directions
