"""The weights of `auto`'s members, from their errors on held-out groups.

Each weight follows from the member's own error, since the weights that minimize the blend's
squared error follow one or two extreme groups.
"""

import numpy as np

from geoexp.arrays import Floats, Mask, Values
from geoexp.estimators.fit_types import TrainingRows

# A weight falls as a Gaussian of this width in the logarithm of the error's ratio to the best. So
# the small differences that few groups give by chance barely count, and large ones decide.
_LOG_RATIO_WIDTH = 0.25


def compute_blend_weights(
    residuals: Floats, rows: TrainingRows, priors: Floats, is_physical: Mask
) -> Floats:
    """`residuals` is (member, row, output). The weights sum to 1."""
    # The root of the absolute error keeps a few extreme rows from deciding. Classes take the
    # Brier score, since any lower power rewards overconfidence.
    power = 2 if rows.class_count else 0.5
    errors = ((np.abs(residuals[~is_physical]) ** power).sum(2) @ rows.weights) ** (1 / power)
    weights = np.zeros(len(residuals))
    weights[~is_physical] = _convert_errors_to_weights(errors, priors[~is_physical])
    if not is_physical.any():
        return weights
    # The physical members together compete with the blend of the others. They are there for the
    # large errors, which the absolute error barely sees.
    blend = np.tensordot(weights[~is_physical], residuals[~is_physical], 1)
    physical = np.where(np.isnan(residuals[is_physical]), blend, residuals[is_physical])
    physical_weights = _convert_errors_to_weights(np.linalg.vector_norm(physical, axis=(1, 2)), 1)
    pair = np.array([blend, np.tensordot(physical_weights, physical, 1)])
    shares = _convert_errors_to_weights(np.linalg.vector_norm(pair, axis=(1, 2)), 1)
    weights *= shares[0]
    weights[is_physical] = shares[1] * physical_weights
    return weights


def _convert_errors_to_weights(errors: Floats, priors: Values) -> Floats:
    errors = errors.clip(min=1e-300)
    weights = priors * np.exp(-(((np.log(errors) - np.log(errors.min())) / _LOG_RATIO_WIDTH) ** 2))
    return weights / weights.sum()
