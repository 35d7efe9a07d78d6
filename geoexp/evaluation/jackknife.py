"""95 % intervals from deleting one group at a time. See docs/evaluation.md."""

import numpy as np
import pandas as pd
lazy from scipy.special import stdtrit

from geoexp.arrays import Floats, Ints
from geoexp.evaluation.scores import Scale

# With fewer groups, each is predicted from so few others that their errors mirror each other.
MIN_GROUPS = 4
# The jackknife misses the variation of the fitted model, which matters where groups are few.
_INFLATION_GROUPS = 4
_MAX_BLOCKS = 200
_EPSILON = 1e-12


def assign_blocks(groups: pd.Series) -> Ints:
    """Each row's jackknife unit: its group, or one of 200 sets of groups where there are more."""
    return pd.factorize(groups)[0] % _MAX_BLOCKS


def count_degrees_of_freedom(blocks: Ints) -> float:
    """One less than Kish's effective number of blocks, which is small where one dominates."""
    sizes = np.bincount(blocks).astype(float)
    return max(sizes.sum() ** 2 / (sizes @ sizes) - 1, min(len(sizes) / 4, 2))


def compute_variance(estimates: Floats) -> Floats:
    """`estimates[0]` is from all rows, and each further entry lacks one block."""
    block_count = len(estimates) - 1
    return ((estimates[1:] - estimates[0]) ** 2).sum(0) * (block_count - 1) / block_count


def transform_scores(values: Floats, scale: Scale) -> Floats:
    match scale:
        case "log":
            return np.log(values.clip(min=1e-300))
        case "r2":
            return -np.log((1 - values).clip(min=1e-300))
        case "correlation":
            return np.arctanh(values.clip(_EPSILON - 1, 1 - _EPSILON))
    return values


def compute_bounds(estimates: Floats, scale: Scale, blocks: Ints) -> Floats:
    """The lower and the upper bound; NaN under `MIN_GROUPS`. `estimates` is as in
    `compute_variance`, and may have further axes, as for the points of a curve.
    """
    if len(estimates) <= MIN_GROUPS:
        return np.full((2, *estimates.shape[1:]), np.nan)
    quantile = stdtrit(count_degrees_of_freedom(blocks), 0.975)
    transformed = transform_scores(estimates, scale)
    centre = transformed[0]
    variance = compute_variance(transformed) * (1 + _INFLATION_GROUPS / (len(estimates) - 1))
    with np.errstate(all="ignore"):
        if scale == "proportion":
            # Wilson's interval. Where no group differs, each counts as one observation.
            size = np.where(variance > 0, centre * (1 - centre) / variance, len(estimates) - 1)
            shrinkage = quantile**2 / size.clip(1, len(blocks))
            half_width = np.sqrt(shrinkage * (centre * (1 - centre) + shrinkage / 4))
            bounds = centre + shrinkage / 2 + np.array([-half_width, half_width])
            return (bounds / (1 + shrinkage)).clip(0, 1)
        half_width = quantile * np.sqrt(variance)
        bounds = centre + np.array([-half_width, half_width])
        inverse = {"log": np.exp(bounds), "r2": -np.expm1(-bounds), "correlation": np.tanh(bounds)}
    return np.where(np.isfinite(inverse[scale]).all(0), inverse[scale], np.nan)
