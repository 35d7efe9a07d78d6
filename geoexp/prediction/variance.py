"""The scatter of residuals between and within sites, and the margin that a new site needs."""

from dataclasses import dataclass
from typing import Self

import numpy as np
lazy from scipy.special import stdtrit

from geoexp.arrays import Floats, Ints


def compute_site_quantile(values: Floats, sites: Ints, level: float) -> tuple[float, float]:
    """The quantile when each site has the same weight, and its level, which is `level` or the
    nearest that the sample reaches. With equal sites, the i-th of n values has level i/(n + 1).
    """
    _, codes, sizes = np.unique(sites, return_inverse=True, return_counts=True)
    order = np.argsort(values)
    weights = 1 / (sizes[codes[order]] * len(sizes))
    effective_count = 1 / np.sum(weights**2)
    levels = ((weights.cumsum() - weights / 2) * effective_count + 0.5) / (effective_count + 1)
    return float(np.interp(level, levels, values[order])), float(np.clip(level, *levels[[0, -1]]))


@dataclass(frozen=True)
class SiteVariance:
    """Each site counts once. `between` is the variance of the sites' means, and `within` the
    mean variance of a site's rows about its mean, so their sum is a new row's variance.
    """

    mean: float
    between: float
    within: float
    site_count: int
    within_degrees: float

    @classmethod
    def from_residuals(cls, residuals: Floats, sites: Ints) -> Self:
        """`sites` must hold at least two values."""
        _, codes, sizes = np.unique(sites, return_inverse=True, return_counts=True)
        means = np.bincount(codes, residuals) / sizes
        within = np.mean(np.bincount(codes, (residuals - means[codes]) ** 2) / sizes)
        # Satterthwaite's degrees of freedom for a sum of the sites' variances.
        spread = np.sum((sizes - 1) / sizes**2)
        degrees = max(float(np.sum(1 - 1 / sizes) ** 2 / spread), 1.0) if spread else 1.0
        mean, between = float(means.mean()), float(means.var(ddof=1))
        return cls(mean, between, float(within), len(sizes), degrees)

    @property
    def total(self) -> float:
        return self.between + self.within

    def compute_student_quantiles(self, probability: float) -> tuple[float, float]:
        """Student's quantile for `between` and for `within`."""
        between, within = stdtrit([self.site_count - 1, self.within_degrees], probability)
        return float(between), float(within)

    def compute_quantile_factor(self, probability: float, is_mean_estimated: bool = True) -> float:
        """A new site's residual is below `mean` + factor·√`total` with this `probability`.

        Each variance takes its own Student's quantile, as in Banerjee's solution of the
        Behrens-Fisher problem. With many sites, the factor tends to the normal quantile.
        """
        between, within = self.compute_student_quantiles(probability)
        share = self.between / self.total if self.total else 1.0
        mean_share = share / self.site_count if is_mean_estimated else 0.0
        return float(np.sqrt(between**2 * (share + mean_share) + within**2 * (1 - share)))
