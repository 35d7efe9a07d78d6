"""Soil-water characteristic curves (Eqs. 1 to 8 of the SWCC paper).

Suction is in kPa and may be zero, temperature in °C and salinity in mol/L. Every equation is van
Genuchten's curve with its own suction scale, and is evaluated in logarithms because
(e/a1)^(1/b1) overflows.
"""

import numpy as np
from scipy.special import expit, xlogy

from geoexp.arrays import Floats, Values

ROOM_TEMPERATURE = 22.0
# Surface tension of water is 0.1177 − 0.0001535·T N/m, T in kelvin (Grant and Salehzadeh 1996).
_B2 = 0.1177 / -0.0001535 + 273.15
# Stands in for zero, whose logarithm would turn gradients into NaN.
_MIN_SUCTION = 1e-300


def compute_log_suction(suction: Values) -> Floats:
    return np.log(np.maximum(suction, _MIN_SUCTION))


def compute_temperature_shift(temperature: Values) -> Values:
    """The temperature term in the logarithm of the suction scale (Eq. 4)."""
    return np.log((_B2 + temperature) / (_B2 + ROOM_TEMPERATURE))


def compute_salinity_shift(salinity: Values, b: Values, N: Values) -> Values:
    """The salinity term in the logarithm of the suction scale (Eq. 5)."""
    return b * xlogy(salinity, salinity) - N * salinity


def compute_gallipoli_log_scale(void_ratio: Values, log_phi: Values, psi: Values) -> Values:
    """The logarithm of Eq. 2's suction scale, 1/(φ·e^ψ) (Gallipoli et al. 2003)."""
    return -log_phi - psi * np.log(void_ratio)


def compute_log_scale(void_ratio: Values, a1: Values, b1: Values) -> Values:
    """The same for Eq. 3 (Tarantino 2009), which ties ψ to 1/b1 and φ to a1^−ψ."""
    return compute_gallipoli_log_scale(void_ratio, -np.log(a1) / b1, 1 / b1)


def compute_saturation(log_ratio: Values, b1: Values, n: Values) -> Floats:
    """Sr at `log_ratio` = ln(suction/scale). b1 = m·n is the slope of the tail on log axes."""
    return np.exp(-b1 / n * np.logaddexp(0, n * log_ratio))


def compute_saturation_gradient(log_ratio: Floats, b1: Floats, n: Floats) -> Floats:
    """Derivatives of Sr by ln scale, ln b1 and ln n, along a new last axis."""
    log_sr = -b1 / n * np.logaddexp(0, n * log_ratio)
    by_scale = b1 * expit(n * log_ratio)
    by_parameter = np.stack([by_scale, log_sr, -log_sr - by_scale * log_ratio], axis=-1)
    return np.exp(log_sr)[..., None] * by_parameter


def compute_van_genuchten_saturation(
    suction: Values,
    log_a: Values,
    n: Values,
    m: Values,
    temperature: Values = ROOM_TEMPERATURE,
    salinity: Values = 0.0,
    b: Values = 0.0,
    N: Values = 0.0,
) -> Floats:
    """Eq. 1; Eq. 2 with Gallipoli's scale; Eq. 4 with a temperature; Eq. 5 with a salinity."""
    scale = log_a + compute_temperature_shift(temperature) + compute_salinity_shift(salinity, b, N)
    return compute_saturation(compute_log_suction(suction) - scale, m * n, n)


def compute_coupled_saturation(
    suction: Values,
    void_ratio: Values,
    a1: Values,
    b1: Values,
    n: Values,
    temperature: Values = ROOM_TEMPERATURE,
    salinity: Values = 0.0,
    b: Values = 0.0,
    N: Values = 0.0,
) -> Floats:
    """Eq. 6. It is Eq. 7 without salt, Eq. 8 at room temperature, and Eq. 3 with both."""
    log_a = compute_log_scale(void_ratio, a1, b1)
    return compute_van_genuchten_saturation(suction, log_a, n, b1 / n, temperature, salinity, b, N)


def compute_air_entry_and_slope(log_scale: Values, b1: Values, n: Values) -> tuple[Values, Values]:
    """The air-entry value in kPa, and the fall of Sr per decade of suction at the inflection.

    The air-entry value is where the tangent at the inflection meets full saturation.
    """
    inflection = np.log(n / b1) / n
    sr = compute_saturation(inflection, b1, n)
    slope = sr * b1 * n / (b1 + n)
    return np.exp(log_scale + inflection - (1 - sr) / slope), slope * np.log(10)
