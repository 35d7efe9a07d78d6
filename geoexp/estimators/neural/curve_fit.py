"""Eq. 6 fitted to many curves or soils at once.

The fit moves ln(suction scale), ln b1, ln n, b and N. The paper's a1 follows from them, and is far
worse conditioned.
"""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints, Mask
from geoexp.estimators.neural.levenberg_marquardt import run_levenberg_marquardt
from geoexp.physics import retention

# The prior mean of each parameter; the scale is initialized from the points instead.
_PRIOR_MEAN = np.array([0, np.log(0.4), np.log(1.5), 0, 0])
_PRIOR_WEIGHTS = np.array([0.3, 1, 1, 1, 1])
_MIN_RESIDUAL_SD = 1e-3
_BLOCK = 200_000


@dataclass(frozen=True)
class Points:
    """Measured points, in the swcc case's units."""

    s: Floats
    e: Floats
    T: Floats
    C: Floats
    Sr: Floats

    @classmethod
    def from_frame(cls, rows: pd.DataFrame) -> Points:
        return cls(*(rows[field.name].to_numpy(dtype=float) for field in fields(cls)))

    def select_rows(self, indices: Ints) -> Points:
        return Points(*(getattr(self, field.name)[indices] for field in fields(self)))


def get_shape_parameters(parameters: Floats) -> tuple[Floats, Floats]:
    """b1 and n, kept where the curve can be evaluated."""
    return np.exp(parameters[..., 1].clip(-6, 4)), np.exp(parameters[..., 2].clip(-4, 4))


def compute_log_scale(parameters: Floats, T: Floats, C: Floats | float = 0.0) -> Floats:
    """The logarithm of the suction scale under the effects of temperature and salt."""
    scale = retention.compute_temperature_shift(T) + parameters[..., 0]
    if np.any(C):
        scale = scale + retention.compute_salinity_shift(C, parameters[..., 3], parameters[..., 4])
    return scale


def compute_log_ratio(parameters: Floats, s: Floats, T: Floats, C: Floats | float = 0.0) -> Floats:
    return retention.compute_log_suction(s) - compute_log_scale(parameters, T, C)


@dataclass(frozen=True)
class CurveFits:
    """One row of each array for each unit. The scale is that at the unit's mean void ratio `e`."""

    parameters: Floats
    covariance: Floats
    e: Floats
    salinities: Ints
    fitted: Floats

    def shift_to_void_ratio(self, units: Ints, e: Floats) -> Floats:
        parameters = self.parameters[units]
        parameters[:, 0] += retention.compute_log_scale(
            e, self.e[units], get_shape_parameters(parameters)[0]
        )
        return parameters


def compute_paper_parameters(parameters: Floats, e: Floats) -> pd.DataFrame:
    """a1, b1, n, b and N, from parameters whose scale is that at void ratio `e`."""
    b1, n = get_shape_parameters(parameters)
    a1 = e * np.exp((b1 * parameters[:, 0]).clip(-300, 300))
    return pd.DataFrame({"a1": a1, "b1": b1, "n": n, "b": parameters[:, 3], "N": parameters[:, 4]})


def compute_van_genuchten_parameters(parameters: Floats, T: Floats, C: Floats) -> pd.DataFrame:
    """van Genuchten's own a, in kPa, and m for the same curves, as design software takes them."""
    b1, n = get_shape_parameters(parameters)
    return pd.DataFrame(
        {"a": np.exp(compute_log_scale(parameters, T, C).clip(-300, 300)), "m": b1 / n}
    )


def fit_curves(points: Points, units: Ints, regularization: float = 0.001) -> CurveFits:
    """Fits the points of each unit, numbered from 0, together.

    `regularization` is the residual added for a factor of e between a parameter and its prior.
    With one salinity b and N are held at 0, and with two b is, since they only shift the curve.
    """
    sizes = np.bincount(units)
    e = np.exp(np.bincount(units, np.log(points.e)) / sizes)
    salinities = pd.Series(points.C).groupby(units).nunique().to_numpy()
    free = np.column_stack([np.ones((len(sizes), 3), bool), salinities >= 3, salinities >= 2])
    order, first_indices = np.argsort(units, kind="stable"), sizes.cumsum() - sizes
    parameters, covariance = np.zeros(free.shape), np.zeros((*free.shape, 5))
    fitted = np.empty(len(units))
    for block in _make_blocks(sizes):
        indices = np.arange(sizes[block].max())
        is_valid = indices < sizes[block, None]
        indices = order[first_indices[block, None] + indices * is_valid]
        curves = _CurveProblem(
            points.select_rows(indices), is_valid, e[block], free[block], regularization
        )
        solution = run_levenberg_marquardt(curves, curves.start, 100, tolerance=1e-5)
        parameters[block, : curves.width] = solution
        covariance[block, : curves.width, : curves.width] = curves.compute_covariance(solution)
        fitted[indices[is_valid]] = curves.compute_saturation(solution, slice(None))[is_valid]
    return CurveFits(parameters, covariance, e, salinities, fitted)


def _make_blocks(sizes: Ints) -> list[Ints]:
    """Units of similar size together, so that padding them to one length wastes little."""
    by_size = np.argsort(sizes, kind="stable")
    if len(sizes) * sizes.max() <= _BLOCK / 4:
        return [by_size]
    bands = np.split(by_size, np.flatnonzero(np.diff(np.log(sizes[by_size]) // np.log(4))) + 1)
    pieces = (min(len(band), len(band) * sizes[band[-1]] // _BLOCK + 1) for band in bands)
    return [
        piece for band, n in zip(bands, pieces, strict=True) for piece in np.array_split(band, n)
    ]


class _CurveProblem:
    """Padded (unit, point) arrays as a problem for the trainer."""

    # The trainer's first damping suits residuals of about 1, and these are errors in Sr.
    _GAIN = 10.0

    def __init__(
        self, points: Points, is_valid: Mask, e: Floats, free: Mask, regularization: float
    ) -> None:
        self.width = 5 if free[:, 3:].any() else 3
        self.points, self.is_valid, self.free = points, is_valid, free[:, : self.width]
        self.log_void_ratio_offset = np.log(points.e / e[:, None])
        self.salt = points.C * self.free[:, -1:] * (self.width == 5)
        self.regularization = regularization * _PRIOR_WEIGHTS[: self.width]
        self.counts = is_valid.sum(1, dtype=float)
        # The initial curve passes through the points, weighted towards those near Sr = 0.75.
        start_weights = is_valid * (points.s > 0) / (0.01 + (points.Sr - 0.75) ** 2) ** 2 + 1e-12
        b1, n = get_shape_parameters(_PRIOR_MEAN)
        log_offsets = np.log(points.Sr.clip(0.01, 0.95) ** (-n / b1) - 1) / n
        self.start = np.tile(_PRIOR_MEAN[: self.width], (len(e), 1))
        self.start[:, 0] = np.average(
            np.log(points.s.clip(min=1e-3)) - log_offsets, 1, start_weights
        )

    def compute_saturation(self, values: Floats, selection: Ints | slice) -> Floats:
        return retention.compute_saturation(*self._get_curve_arguments(values, selection))

    def compute_squared_error(self, weights: Floats, selection: Ints) -> Floats:
        return (self._compute_residuals(weights, selection) ** 2).sum(1)

    def compute_linearization(self, weights: Floats, selection: Ints) -> tuple[Floats, Floats]:
        penalty_rows = np.broadcast_to(
            np.diag(self.regularization), (len(selection), self.width, self.width)
        )
        jacobian = np.concatenate(
            [self._compute_jacobian(weights, selection), penalty_rows], axis=1
        )
        return self._GAIN * jacobian.mT, self._compute_residuals(weights, selection)

    def compute_covariance(self, values: Floats) -> Floats:
        """From the points alone, without the prior. NaN with no more points than parameters."""
        jacobian = self._compute_jacobian(values, slice(None))
        residuals = (self.compute_saturation(values, slice(None)) - self.points.Sr) * self.is_valid
        degrees_of_freedom = self.is_valid.sum(1) - self.free.sum(1)
        variance = (residuals**2).sum(1) / np.where(
            degrees_of_freedom > 0, degrees_of_freedom, np.nan
        )
        inverse = np.linalg.inv(jacobian.mT @ jacobian + 1e-10 * np.eye(self.width))
        return variance.clip(min=_MIN_RESIDUAL_SD**2)[:, None, None] * inverse

    def _get_curve_arguments(
        self, values: Floats, selection: Ints | slice
    ) -> tuple[Floats, Floats, Floats]:
        parameters, points = values[:, None], self.points
        b1, n = get_shape_parameters(parameters)
        ratio = compute_log_ratio(
            parameters, points.s[selection], points.T[selection], self.salt[selection]
        )
        return ratio + self.log_void_ratio_offset[selection] / b1, b1, n

    def _compute_residuals(self, values: Floats, selection: Ints) -> Floats:
        errors = self.compute_saturation(values, selection) - self.points.Sr[selection]
        residuals = errors * self.is_valid[selection]
        penalties = self.regularization * (values - self.start[selection])
        return self._GAIN * np.hstack([residuals, penalties])

    def _compute_jacobian(self, values: Floats, selection: Ints | slice) -> Floats:
        ratio, b1, n = self._get_curve_arguments(values, selection)
        gradient = retention.compute_saturation_gradient(ratio, b1, n)
        by_scale = gradient[..., 0]
        gradient[..., 1] += by_scale * self.log_void_ratio_offset[selection] / b1
        if self.width == 5:
            by_salt = [
                by_scale * retention.compute_salinity_shift(self.salt[selection], *unit)
                for unit in np.eye(2)
            ]
            gradient = np.dstack([gradient, *by_salt])
        return gradient * self.is_valid[selection][..., None] * self.free[selection][:, None]
