"""Prediction intervals from held-out residuals."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import boxcox, inv_boxcox, ndtri

from geoexp.arrays import Floats, Ints
from geoexp.prediction.variance import SiteVariance, compute_site_quantile

COVERAGE = 0.9
# Box-Cox powers. Each is below 1, so that every interval widens with the value.
_POWERS = (0.0, 0.25, 0.5, 0.75)


@dataclass(frozen=True)
class ConformalInterval:
    """A half-width on the Box-Cox scale of `power`, or on the original scale if that is None."""

    power: float | None
    half_width: float

    def compute_bounds(self, predicted: Floats) -> tuple[Floats, Floats]:
        if self.power is None:
            return predicted - self.half_width, predicted + self.half_width
        centre = boxcox(predicted, self.power)
        min_transformed = -1 / self.power if self.power else -np.inf
        lower = inv_boxcox(np.maximum(centre - self.half_width, min_transformed), self.power)
        return lower, inv_boxcox(centre + self.half_width, self.power)


def calibrate_interval(
    observed: Floats, predicted: Floats, sites: Ints, is_positive: bool, coverage: float = COVERAGE
) -> ConformalInterval:
    """The band for a row of a new site, from predictions for two or more held-out `sites`.

    The residuals' quantile counts each site once. It is scaled by the ratio of Student's quantile
    to the normal one, which accounts for few sites and for a `coverage` beyond the sample.
    """
    power = _estimate_power(observed, predicted) if is_positive else None
    residuals = _compute_residuals(observed, predicted, power)
    quantile, level = compute_site_quantile(np.abs(residuals), sites, coverage)
    variance = SiteVariance.from_residuals(residuals, sites)
    factor = variance.compute_quantile_factor((1 + coverage) / 2, is_mean_estimated=False)
    return ConformalInterval(power, float(quantile * factor / ndtri((1 + level) / 2)))


def _compute_residuals(observed: Floats, predicted: Floats, power: float | None) -> Floats:
    if power is None:
        return observed - predicted
    return np.asarray(boxcox(observed, power) - boxcox(predicted, power))


def _estimate_power(observed: Floats, predicted: Floats) -> float:
    """The Box-Cox power that maximizes the Laplace likelihood of the residuals."""
    if min(observed.min(), predicted.min()) <= 0:
        return 0.5
    geometric_mean = np.exp(np.log(observed).mean())

    def compute_scatter(power: float) -> float:
        mean_distance = np.abs(_compute_residuals(observed, predicted, power)).mean()
        return float(mean_distance * geometric_mean ** (1 - power))

    return min(_POWERS, key=compute_scatter)
