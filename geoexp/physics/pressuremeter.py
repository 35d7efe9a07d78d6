"""Elastic theory of the pressuremeter test (Eqs. 8 to 13 of the pressuremeter paper).

Stresses and moduli share any one unit, and so do lengths.
"""

import numpy as np

from geoexp.arrays import Values


def compute_cavity_stresses(
    pressure: Values, at_rest: Values, cavity_radius: Values, radius: Values
) -> tuple[Values, Values]:
    """Radial and hoop stress round a cylindrical cavity (Eqs. 8, 9), at or beyond its wall."""
    change = (pressure - at_rest) * (cavity_radius / radius) ** 2
    return at_rest + change, at_rest - change


def compute_cavity_displacement(
    pressure: Values, at_rest: Values, cavity_radius: Values, radius: Values, shear_modulus: Values
) -> Values:
    """Radial displacement in plane strain (Eq. 10), until the soil yields."""
    return (pressure - at_rest) / (2 * shear_modulus) * cavity_radius**2 / radius


def compute_shear_modulus(modulus: Values, poisson: Values) -> Values:
    return modulus / (2 * (1 + poisson))


def compute_menard_modulus(deformation_modulus: Values, alpha: Values) -> Values:
    """Em = α·E0 (Eq. 11)."""
    return alpha * deformation_modulus


def get_sand_alpha(modulus_to_limit_pressure: Values) -> Values:
    """Menard's α for sand from Em/Pl (Table 4). The table has none for remoulded sand, below 7."""
    ratio = np.asarray(modulus_to_limit_pressure)
    if np.any(ratio < 7):
        raise ValueError("Menard's table gives no α for sand with Em/Pl below 7")
    return np.where(ratio > 12, 0.5, 0.33)


def compute_deformation_modulus(compression_modulus: Values, poisson: Values) -> Values:
    """E0 from the oedometer modulus (Eq. 12), for isotropic elastic soil with 0 ≤ μ < 0.5."""
    return compression_modulus * (1 - 2 * poisson**2 / (1 - poisson))


def compute_compression_modulus(e: Values, a: Values) -> Values:
    """Es from the void ratio and the compression coefficient (Eq. 13): MPa for `a` in 1/MPa."""
    return (1 + e) / a
