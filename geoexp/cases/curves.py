"""A model's predictions along one input, for the cases whose rows are points of curves."""

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.prediction.pipeline import Pipeline


def trace_curves(
    pipeline: Pipeline, conditions: pd.DataFrame, axis: str, grid: Floats
) -> pd.DataFrame:
    """Each row of `conditions` at every value of `grid`, which is one list or one for each row."""
    grid = np.broadcast_to(grid, (len(conditions), grid.shape[-1]))
    points = conditions.iloc[np.arange(len(conditions)).repeat(grid.shape[1])]
    points = points.assign(**{axis: grid.ravel()})
    return points.assign(predicted=pipeline.predict_raw(points.reset_index(drop=True)))
