"""Phase relations and grading coefficients."""

from geoexp.arrays import Values


def compute_saturation_from_volumetric(theta: Values, e: Values) -> Values:
    return theta * (1 + e) / e


def compute_volumetric_content(Sr: Values, e: Values) -> Values:
    return Sr * e / (1 + e)


def compute_uniformity(d10: Values, d60: Values) -> Values:
    return d60 / d10


def compute_curvature(d10: Values, d30: Values, d60: Values) -> Values:
    return d30**2 / (d10 * d60)
