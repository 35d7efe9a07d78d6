"""Bekker's pressure-sinkage law (Bekker 1957; Eqs. 1 and 2 of the bevameter paper).

Pressure is in kPa, plate size and sinkage in m, kc in kN/m^(n+1) and kφ in kN/m^(n+2). The law
holds for homogeneous soil under a rising load, until the plate punches through.
"""

from geoexp.arrays import Values

REFERENCE_RATE = 30.0  # mm/s, the middle one of the paper's three
RACK_TRAVEL = 75.0  # mm for each turn of the pinion


def compute_modulus(size: Values, kc: Values, kphi: Values) -> Values:
    return kc / size + kphi


def compute_rate_factor(rate: Values, m: Values) -> Values:
    """The modulus's factor for a sinkage rate in mm/s: (V/V_ref)^m."""
    return (rate / REFERENCE_RATE) ** m


def compute_pressure(sinkage: Values, modulus: Values, n: Values) -> Values:
    return modulus * sinkage**n


def compute_motor_speed(rate: Values, gear_ratio: Values) -> Values:
    """Motor revolutions a minute for a sinkage rate in mm/s (Eq. 2)."""
    return gear_ratio * rate * 60 / RACK_TRAVEL
