"""Standard errors of least-squares estimates, for errors that are correlated within groups."""

import numpy as np

from geoexp.arrays import Floats, Ints

_RANK_TOLERANCE = 1e-9
# Above this many numbers in the groups' leverage matrices, their mean stands in for each.
_MAX_LEVERAGE_SIZE = 10_000_000


def estimate_standard_errors(jacobian: Floats, residuals: Floats, groups: Ints) -> Floats:
    """The sandwich estimate with Bell and McCaffrey's correction for few or uneven groups (CR2).

    NaN for a parameter that the rows do not identify, and for all if the groups are too few.
    """
    norms = np.linalg.norm(jacobian, axis=0)
    norms = np.where(norms > 0, norms, 1)
    basis, singular_values, directions = np.linalg.svd(jacobian / norms, full_matrices=False)
    rank = int((singular_values > _RANK_TOLERANCE).sum())
    order = np.argsort(groups, kind="stable")
    starts = np.unique(groups[order], return_index=True)[1]
    if not 0 < rank < len(starts):
        return np.full(len(norms), np.nan)
    basis, directions = basis[order, :rank], directions[:rank]
    scores = np.add.reduceat(basis * residuals[order, None], starts)
    if basis.size * rank > _MAX_LEVERAGE_SIZE:
        scores /= np.sqrt(1 - 1 / len(starts))
    else:
        products = np.add.reduceat(basis[:, :, None] * basis[:, None, :], starts)
        leverages, vectors = np.linalg.eigh(products)
        # A direction that one group alone determines has no residual to scale up.
        factors = np.where(leverages < 1 - 1e-8, 1 - leverages, np.inf) ** -0.5
        scores = np.einsum(
            "gij,gj->gi", vectors, factors * np.einsum("gij,gi->gj", vectors, scores)
        )
    errors = np.linalg.norm(scores / singular_values[:rank] @ directions, axis=0) / norms
    is_identified = np.linalg.norm(directions, axis=0) > 1 - 1e-8
    return np.where(is_identified, errors, np.nan)
