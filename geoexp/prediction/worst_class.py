"""The worst class that cannot be ruled out, for classes that run from best to worst."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
lazy from scipy.special import ndtr, ndtri

from geoexp.arrays import Floats, Ints
from geoexp.prediction.variance import SiteVariance, compute_site_quantile


def calibrate_class_thresholds(
    observed: Ints, probabilities: Floats, sites: Ints, coverage: float
) -> tuple[float | None, ...]:
    """For each class, the probability of it or a worse one that `coverage` of its rows reach on
    a new site. A class that has no held-out row has no threshold.
    """
    tails = _sum_tails(probabilities)
    return tuple(
        _estimate_threshold(tails[mask, index], sites[mask], coverage) if mask.any() else None
        for index, mask in enumerate(observed == np.arange(tails.shape[1])[:, None])
    )


def find_worst_plausible(probabilities: Floats, thresholds: Sequence[float | None]) -> Ints:
    """Each row's worst class that reaches its threshold. It is never better than the predicted."""
    is_plausible = _sum_tails(probabilities) >= np.array(thresholds, dtype=float)
    worst = np.max(is_plausible * np.arange(len(thresholds)), axis=1)
    return np.asarray(np.maximum(worst, probabilities.argmax(1)))


def _sum_tails(probabilities: Floats) -> Floats:
    # Rounded, so that summation error cannot put a tail of 1 below a threshold of 1.
    return probabilities[:, ::-1].cumsum(1)[:, ::-1].round(12)


def _estimate_threshold(tails: Floats, sites: Ints, coverage: float) -> float:
    if np.ptp(sites) == 0:
        return float(tails.min())
    normal_scores = ndtri(pd.Series(tails).rank().to_numpy() / (len(tails) + 1))
    level = ndtr(
        -SiteVariance.from_residuals(normal_scores, sites).compute_quantile_factor(coverage)
    )
    # Low enough both for a typical site and for a typical row, which large sites dominate.
    return min(
        compute_site_quantile(tails, units, level)[0] for units in (sites, np.arange(len(tails)))
    )
