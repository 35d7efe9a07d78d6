"""The few operations that differ between NumPy arrays and torch tensors.

The multilayer nets are written once, in the operations that both share. NumPy serves the CPU, where
it is faster and spares the import of torch; torch serves a GPU and automatic differentiation.
"""

from contextlib import suppress
from typing import Any

import numpy as np
lazy import torch
lazy from scipy.linalg import get_lapack_funcs

from geoexp.arrays import Floats

# A NumPy array or a torch tensor.
type Array = Any

# Below this size, one batched LU solve beats a LAPACK call for each matrix.
_MIN_CHOLESKY_SIZE = 24


def get_namespace(array: Array) -> Any:
    return np if isinstance(array, np.ndarray) else torch


def convert_to_numpy(array: Array) -> Floats:
    return array if isinstance(array, np.ndarray) else array.cpu().numpy()


def convert_like(values: Any, reference: Array) -> Array:
    """A copy of `values` with the library, type and device of `reference`."""
    xp = get_namespace(reference)
    return xp.asarray(values, dtype=reference.dtype, device=reference.device, copy=True)


def apply_tanh(array: Array) -> Array:
    """In place."""
    return np.tanh(array, out=array) if isinstance(array, np.ndarray) else array.tanh_()


def solve_ridge(gram: Array, ridge: Array, right: Array) -> Array:
    """(gram + ridge·I)⁻¹·right for each matrix; NaN if `ridge` is too small for the precision."""
    if not isinstance(gram, np.ndarray):
        return torch.cholesky_solve(right, _factor_ridge(gram, ridge))
    if gram.shape[1] < _MIN_CHOLESKY_SIZE:
        with suppress(np.linalg.LinAlgError):
            return np.linalg.solve(_add_ridge(gram, ridge), right)
    (potrs,) = get_lapack_funcs(["potrs"], [gram])
    factors = _factor_ridge(gram, ridge)
    return np.array([potrs(f.T, b)[0] for f, b in zip(factors, right, strict=True)])


def compute_inverse_trace(gram: Array, ridge: Array) -> Array:
    """The trace of (gram + ridge·I)⁻¹ for each matrix."""
    factors = _factor_ridge(gram, ridge)
    if not isinstance(gram, np.ndarray):
        identity = convert_like(np.eye(gram.shape[1]), gram)
        return torch.linalg.solve_triangular(factors, identity, upper=False).square().sum((1, 2))
    (trtri,) = get_lapack_funcs(["trtri"], [gram])
    inverses = (trtri(factor.T, overwrite_c=True)[0].ravel("K") for factor in factors)
    return np.array([inverse @ inverse for inverse in inverses])


def _add_ridge(gram: Array, ridge: Array) -> Array:
    shifted = convert_like(gram, gram)
    diagonal = get_namespace(gram).arange(gram.shape[1], device=gram.device)
    shifted[:, diagonal, diagonal] += ridge[:, None]
    return shifted


def _factor_ridge(gram: Array, ridge: Array) -> Array:
    """Lower Cholesky factors, with a NaN in those that failed."""
    factors = _add_ridge(gram, ridge)
    if isinstance(gram, np.ndarray):
        (potrf,) = get_lapack_funcs(["potrf"], [gram])
        factors = np.ascontiguousarray(factors)
        # The transpose is in Fortran order, so LAPACK factors it in place.
        status = np.array([potrf(matrix.T, overwrite_a=True)[1] for matrix in factors])
    else:
        factors, status = torch.linalg.cholesky_ex(factors)
    factors[status > 0, 0, 0] = np.nan
    return factors
