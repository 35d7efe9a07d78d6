"""The resistance factor, from predictions for sites that the model had not seen."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np
lazy from scipy.special import bdtr, ndtr, stdtrit

from geoexp.arrays import Floats, Ints
from geoexp.config.case import Design
from geoexp.physics.reliability import Loads, compute_resistance_factor
from geoexp.prediction.variance import SiteVariance
from geoexp.results.metrics import ResistanceFactor

MIN_SITES = 5
# Above this SD of ln(measured/predicted), a factored resistance that exceeds a capacity can do so
# several times over, so none may.
_MAX_LOG_SD = 1.0
_MIN_PHI = 0.001
_COUNT_CONFIDENCE = 0.95
_MAX_JACKKNIFE_BLOCKS = 20


@dataclass(frozen=True)
class FactorDerivation:
    """Each step from the model factors, measured/predicted, to φ.

    `variance` describes their logarithms. `expected_rate` is the share of rows on which a correct
    factored resistance exceeds the capacity, and `max_count` the largest count that agrees with
    that. `count_limit` is the largest φ that keeps to `max_count`.
    """

    loads: Loads
    variance: SiteVariance
    bias: float
    cov: float
    resistance_index: float
    lognormal_phi: float
    expected_rate: float
    max_count: int
    count_limit: float

    @classmethod
    def from_model_factors(cls, factors: Floats, sites: Ints, design: Design) -> Self:
        loads = Loads(**{item.name: getattr(design, item.name) for item in fields(Loads)})
        variance = SiteVariance.from_residuals(np.log(factors), sites)
        bias = float(np.exp(variance.mean + variance.total / 2))
        cov = float(np.sqrt(np.expm1(variance.total)))
        index = variance.compute_quantile_factor(ndtr(loads.beta))
        phi = float(compute_resistance_factor(bias, cov, loads, index))
        margin = np.log(compute_resistance_factor(bias, cov, loads)) - variance.mean
        rate = float(ndtr(margin / max(np.sqrt(variance.total), 1e-12)))
        probabilities = bdtr(np.arange(len(factors) - 1), len(factors), rate)
        max_count = int(np.searchsorted(probabilities, _COUNT_CONFIDENCE))
        # Slightly lower, so that rounding cannot add the limiting row to the count.
        limit = float(np.sort(factors)[max_count] * (1 - 1e-9))
        return cls(loads, variance, bias, cov, index, phi, rate, max_count, limit)

    @property
    def margin(self) -> float:
        """The distance between the mean logarithms of resistance and load, at `lognormal_phi`."""
        squared = self.resistance_index**2 * self.variance.total
        return float(np.sqrt(squared + self.loads.beta**2 * self.loads.log_variance))

    @property
    def phi(self) -> float:
        return min(self.lognormal_phi, self.count_limit)


def estimate_resistance_factor(
    observed: Floats, predicted: Floats, sites: Ints, design: Design
) -> ResistanceFactor | str:
    """φ from positive predictions for held-out `sites`, or the reason why there is none."""
    if (site_count := len(np.unique(sites))) < MIN_SITES:
        return f"it needs {MIN_SITES} sites with design values, and there are {site_count}"
    factors = observed / predicted
    derivation = FactorDerivation.from_model_factors(factors, sites, design)
    phi, log_sd = derivation.phi, np.sqrt(derivation.variance.total)
    if not phi >= _MIN_PHI:
        return f"with {site_count} sites and β = {design.beta:g}, it is below {_MIN_PHI}"
    exceeded = int(np.sum(factors < phi))
    if exceeded and log_sd > _MAX_LOG_SD:
        return (
            f"even at {phi:.2g}, the factored resistance exceeds the measured capacity on "
            f"{exceeded} of {len(factors)} held-out rows, and ln(measured/predicted) has an SD of "
            f"{log_sd:.2f}, above the maximum of {_MAX_LOG_SD:g}"
        )
    log_error = _estimate_log_error(factors, sites, design)
    variance = observed.var()
    return ResistanceFactor(
        phi=phi,
        low=phi * np.exp(-log_error),
        high=phi * np.exp(log_error),
        bias=derivation.bias,
        cov=derivation.cov,
        r2=float(1 - np.mean((observed - predicted) ** 2) / variance) if variance else None,
        sites=site_count,
        rows=len(factors),
        exceeded=exceeded,
    )


def _estimate_log_error(factors: Floats, sites: Ints, design: Design) -> float:
    """The half-width of the 95 % interval of ln φ, by a jackknife over blocks of sites."""
    blocks = np.unique(sites, return_inverse=True)[1] % _MAX_JACKKNIFE_BLOCKS
    count = blocks.max() + 1
    estimates = [
        FactorDerivation.from_model_factors(factors[mask], sites[mask], design).lognormal_phi
        for mask in blocks != np.arange(count)[:, None]
    ]
    # With one site fewer, φ can underflow.
    variance = np.var(np.log(np.maximum(estimates, _MIN_PHI**2)))
    return float(stdtrit(count - 1, 0.975) * np.sqrt((count - 1) * variance))
