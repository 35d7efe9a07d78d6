"""The resistance factor of load and resistance factor design (LRFD)."""

from dataclasses import dataclass

import numpy as np

from geoexp.arrays import Values


@dataclass(frozen=True)
class Loads:
    """Load factors γ, biases λ and coefficients of variation V, and the target reliability β."""

    dead_factor: float
    live_factor: float
    dead_bias: float
    live_bias: float
    dead_cov: float
    live_cov: float
    dead_to_live: float
    beta: float

    @property
    def log_variance(self) -> float:
        """ln Q, the variance of the load's logarithm."""
        return float(np.log1p(self.dead_cov**2 + self.live_cov**2))

    @property
    def factored_to_mean(self) -> float:
        """The factored load divided by the mean load."""
        factored_load = self.dead_factor * self.dead_to_live + self.live_factor
        return factored_load / (self.dead_bias * self.dead_to_live + self.live_bias)


def compute_resistance_factor(
    bias: Values, cov: Values, loads: Loads, resistance_index: float | None = None
) -> Values:
    """φ in the first-order second-moment form, for lognormal resistance and load.

    `bias` and `cov` are the mean and coefficient of variation of measured/predicted capacity.
    Where they are estimates, `resistance_index` replaces β for the resistance's share.
    """
    log_variance = np.log1p(cov**2)
    resistance_index = resistance_index or loads.beta
    margin = np.sqrt(resistance_index**2 * log_variance + loads.beta**2 * loads.log_variance)
    return bias * loads.factored_to_mean * np.exp((loads.log_variance - log_variance) / 2 - margin)
