"""Fits the named constants of an expression. No step depends on the units of the data."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
lazy import scipy.optimize
lazy import scipy.special

from geoexp.arrays import Floats
from geoexp.errors import UserError
from geoexp.estimators.fit_types import TrainingRows
from geoexp.estimators.standard_errors import estimate_standard_errors
from geoexp.expressions import Expression

# Squared errors of the value or of its logarithm; or the deviance, with the value as log-odds.
type Loss = Literal["squares", "log", "logistic"]

_MAX_RESTARTS = 20
_TOLERANCE = 1e-12


@dataclass(frozen=True)
class ConstantFit:
    values: dict[str, float]
    standard_errors: dict[str, float]


def fit_constants(
    expression: Expression,
    start: Mapping[str, float],
    columns: Mapping[str, Any],
    rows: TrainingRows,
    loss: Loss,
    bounds: Mapping[str, tuple[float, float]] | None = None,
) -> ConstantFit:
    """Uses the rows on which `expression` has a value at `start`. For "logistic", y is 0 or 1."""
    names, values = list(start), np.array(list(start.values()), dtype=float)
    low, high = np.array([(bounds or {}).get(name, (-np.inf, np.inf)) for name in names]).T
    values = values.clip(low, high)
    is_usable = np.isfinite(expression.evaluate_jacobian(columns, dict(start))[0])
    if not is_usable.any():
        raise UserError("The formula has a value on no training row, so it cannot be fitted.")
    rows = rows.select_rows(np.flatnonzero(is_usable))
    columns = {name: column[is_usable] for name, column in columns.items()}
    problem = _Problem(expression, names, columns, rows, loss, low, high)
    values = problem.minimize_cost(values)
    errors = estimate_standard_errors(*problem.linearize_model(values), rows.groups)
    # A constant that a bound holds is no estimate.
    errors[np.isclose(values, low, 1e-9, 0) | np.isclose(values, high, 1e-9, 0)] = np.nan
    return ConstantFit(
        *(dict(zip(names, array.tolist(), strict=True)) for array in (values, errors))
    )


@dataclass
class _Problem:
    expression: Expression
    names: list[str]
    columns: Mapping[str, Any]
    rows: TrainingRows
    loss: Loss
    low: Floats
    high: Floats
    _cache: dict[bytes, tuple[Floats, Floats]] = field(default_factory=dict)

    @property
    def is_bounded(self) -> bool:
        return bool(np.isfinite(self.low).any() or np.isfinite(self.high).any())

    def minimize_cost(self, values: Floats) -> Floats:
        """Alternates an exact solution for the linear constants with a search over all."""
        linear = [] if self.loss == "logistic" else self._find_linear_constants(values)
        cost = np.inf
        for _ in range(_MAX_RESTARTS):
            values = min(self._solve_linear(values, linear), values, key=self._compute_cost)
            if np.isinf(self._compute_cost(values)):
                raise UserError(
                    "A fit to logarithms needs a formula that is positive on every row at its "
                    "starting constants. Change model.fit, or remove prepare.target_transform."
                )
            if len(linear) == len(values) and self.loss == "squares" and not self.is_bounded:
                break
            values, is_converged = self._search_locally(values)
            previous_cost, cost = cost, self._compute_cost(values)
            if is_converged and cost >= previous_cost * (1 - 1e-9):
                break
        return values

    def linearize_model(self, values: Floats) -> tuple[Floats, Floats]:
        """The Jacobian and residuals of the equivalent linear least-squares problem."""
        if self.loss != "logistic":
            return self._compute_residuals(values)[::-1]
        log_odds, jacobian = self._evaluate_model(values)
        p = scipy.special.expit(log_odds.clip(-30, 30))
        sd, root_weights = np.sqrt(p * (1 - p)), np.sqrt(self.rows.weights)
        return jacobian * (sd * root_weights)[:, None], (p - self.rows.y) / sd * root_weights

    def _search_locally(self, start: Floats) -> tuple[Floats, bool]:
        """In steps from `start`, each scaled by its constant's effect on the residuals."""
        norms = np.linalg.norm(self._compute_residuals(start)[1], axis=0)
        scales = 1 / np.where(norms > 0, norms, 1)
        fit = scipy.optimize.least_squares(
            lambda steps: self._compute_residuals(start + steps * scales)[0],
            np.zeros(len(start)),
            lambda steps: self._compute_residuals(start + steps * scales)[1] * scales,
            ((self.low - start) / scales, (self.high - start) / scales),
            method="dogbox" if self.is_bounded else "trf",
            ftol=_TOLERANCE,
            xtol=_TOLERANCE,
            gtol=_TOLERANCE,
            max_nfev=100,
        )
        return (start + fit.x * scales).clip(self.low, self.high), fit.success

    def _find_linear_constants(self, values: Floats) -> list[int]:
        """Indices of constants in which the expression is jointly linear."""
        linear: list[int] = []
        jacobian = self._evaluate_model(values)[1]
        for index in range(len(values)):
            indices, moved = [*linear, index], values.copy()
            moved[indices] += 0.37 * np.abs(values[indices]) + (values[indices] == 0)
            moved_jacobian = self._evaluate_model(moved)[1][:, indices]
            is_constant = np.allclose(moved_jacobian, jacobian[:, indices], rtol=1e-9, atol=0)
            linear = indices if is_constant and jacobian[:, index].any() else linear
        return linear

    def _solve_linear(self, values: Floats, indices: list[int]) -> Floats:
        if not indices:
            return values
        # From 0, since a start that is far too large would cancel the solution's digits.
        solved = values.copy()
        solved[indices] = 0
        offset, jacobian = self._evaluate_model(solved)
        norms = np.linalg.norm(jacobian[:, indices], axis=0)
        if not (np.isfinite(offset).all() and norms.all()):
            return values
        solved[indices] = np.linalg.lstsq(jacobian[:, indices] / norms, self.rows.y - offset)[0]
        solved[indices] /= norms
        return solved.clip(self.low, self.high)

    def _compute_cost(self, values: Floats) -> float:
        return float(
            np.nan_to_num(
                np.linalg.norm(self._compute_residuals(values)[0]), nan=np.inf, posinf=np.inf
            )
        )

    def _compute_residuals(self, values: Floats) -> tuple[Floats, Floats]:
        """Dimensionless residuals, and their Jacobian."""
        (predicted, jacobian), y = self._evaluate_model(values), self.rows.y
        with np.errstate(all="ignore"):
            if self.loss == "logistic":
                residuals, slopes = _compute_deviance_residuals(predicted, y)
            elif self.loss == "log":
                residuals, slopes = np.log(predicted / y), 1 / predicted
            else:
                scale = np.abs(y).max() or 1
                residuals, slopes = (predicted - y) / scale, np.full(len(y), 1 / scale)
            weights = np.sqrt(self.rows.weights)
            # Larger residuals overflow when squared.
            residuals = np.where(np.abs(residuals) < 1e100, residuals * weights, np.nan)
            return residuals, jacobian * (slopes * weights)[:, None]

    def _evaluate_model(self, values: Floats) -> tuple[Floats, Floats]:
        if (key := values.tobytes()) not in self._cache:
            constants = dict(zip(self.names, values, strict=True))
            predicted, jacobian = self.expression.evaluate_jacobian(self.columns, constants)
            self._cache = {key: (predicted, np.nan_to_num(jacobian, posinf=0, neginf=0))}
        return self._cache[key]


def _compute_deviance_residuals(log_odds: Floats, y: Floats) -> tuple[Floats, Floats]:
    """And their slopes. Platt's smoothed targets keep the constants of separable classes finite."""
    counts = np.array([np.sum(y == 0), np.sum(y == 1)])
    targets = np.where(y == 1, (counts[1] + 1) / (counts[1] + 2), 1 / (counts[0] + 2))
    entropy = scipy.special.entr(targets) + scipy.special.entr(1 - targets)
    divergence = np.logaddexp(0, log_odds) - targets * log_odds - entropy
    difference = scipy.special.expit(log_odds) - targets
    residuals = np.sign(difference) * np.sqrt(2 * divergence.clip(min=0))
    is_near_target = np.abs(residuals) < 1e-5
    return residuals, np.where(
        is_near_target, np.sqrt(targets * (1 - targets)), difference / residuals
    )
