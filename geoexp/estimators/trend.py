"""Members of `auto` that are built on a linear trend.

On inputs and a target whose skewness has been reduced, the trend is close to a power law.
"""

from typing import Any, ClassVar

import numpy as np
from scipy.special import expit
lazy from scipy.optimize import Bounds, lsq_linear, minimize

from geoexp.arrays import Floats
from geoexp.estimators.base import Estimator, Monotone
from geoexp.estimators.fit_types import TrainingRows
from geoexp.estimators.forest import Forest
from geoexp.preprocessing.scaling import Scaler, compute_group_weights, limit_extrapolation

_RIDGE_PENALTY = 3.0
# The least slope along a constrained input, in SDs of the target for one SD of the input.
_MIN_SLOPE = 0.02


class _TrendModel(Estimator):
    """Expects standardized inputs. `settings` are those of the forest."""

    settings: dict[str, Any] | None = None
    monotone: Monotone = None

    state_keys: ClassVar[tuple[str, ...]] = ("target", "coef", "forest")

    def _fit_trend(self, rows: TrainingRows) -> Floats:
        """Ridge regression within the constraints. Returns the targets as (row, output)."""
        # One column fewer than the classes, so that two classes give one trend.
        values = np.eye(rows.class_count)[rows.y, 1:] if rows.class_count else rows.y[:, None]
        self.target_ = Scaler.from_values(values, "unskewed")
        targets = self.target_.transform(values)
        root_weights = np.sqrt(rows.weights * compute_group_weights(rows.groups))[:, None]
        inputs = np.column_stack([rows.X, np.ones(len(rows.X))]) * root_weights
        gram = inputs.T @ inputs + _RIDGE_PENALTY * np.diag([1] * rows.X.shape[1] + [0])
        moments = inputs.T @ (targets * root_weights)
        self.coef_ = np.linalg.solve(gram, moments)
        if constraints := self._get_constraints(self.monotone):
            bounds, root = _make_slope_bounds(constraints), np.linalg.cholesky(gram)
            solution = lsq_linear(root.T, np.linalg.solve(root, moments[:, 0]), bounds, "bvls")
            self.coef_ = solution.x[:, None]
        return targets

    def _predict_trend(self, X: Floats) -> Floats:
        # Not a matrix product, whose rounding depends on a row's position in X.
        return (X[:, :, None] * self.coef_[:-1]).sum(1) + self.coef_[-1]

    def _create_forest(self) -> Forest:
        return Forest(
            task=self.task,
            class_weight=self.class_weight,
            random_state=self.random_state,
            **self.settings or {},
        )


class TrendAsInput(_TrendModel):
    """The forest reads the trend beside the inputs, so that trees can split across the axes."""

    def fit_arrays(self, rows: TrainingRows) -> None:
        self._fit_trend(rows)
        self.forest_ = self._create_forest()
        self.forest_.fit(self._append_trend(rows.X), rows.y, rows.groups)

    def predict_arrays(self, X: Floats) -> Floats:
        return self.forest_.predict_raw(self._append_trend(X))

    def _append_trend(self, X: Floats) -> Floats:
        return np.hstack([X, self._predict_trend(X)])


class CorrectedTrend(_TrendModel):
    """The trend plus the forest's fit of its residuals.

    The forest reads no constrained input, so the sum is strictly monotone in each of those.
    """

    tasks = ("regression",)

    state_keys = ("target_range",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        targets = self._fit_trend(rows)
        self.target_range_ = np.array([targets.min(), targets.max()])
        residuals = (targets - self._predict_trend(rows.X))[:, 0]
        self.forest_ = self._create_forest()
        self.forest_.fit(self._select_free_inputs(rows.X), residuals, rows.groups)

    def predict_arrays(self, X: Floats) -> Floats:
        scaled = self._predict_trend(X)[:, 0] + self.forest_.predict(self._select_free_inputs(X))
        return self.target_.inverse_transform(limit_extrapolation(scaled, *self.target_range_))

    def _select_free_inputs(self, X: Floats) -> Floats:
        is_free = np.array([name not in (self.monotone or {}) for name in self.column_names])
        return X[:, is_free] if is_free.any() else np.zeros((len(X), 1))


class LogisticTrend(Estimator):
    """Logistic regression for two classes on standardized inputs, with constrained slopes."""

    monotone: Monotone = None

    tasks = ("classification",)

    state_keys = ("coef",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        inputs = np.column_stack([rows.X, np.ones(len(rows.X))])
        is_penalized = np.arange(inputs.shape[1]) < rows.X.shape[1]

        def compute_loss(coef: Floats) -> tuple[float, Floats]:
            logits, slopes = inputs @ coef, coef * is_penalized
            loss = rows.weights @ (np.logaddexp(0, logits) - rows.y * logits) + slopes @ slopes / 2
            return float(loss), (rows.weights * (expit(logits) - rows.y)) @ inputs + slopes

        constraints = self._get_constraints(self.monotone) or (0,) * rows.X.shape[1]
        bounds = Bounds(*_make_slope_bounds(constraints))
        self.coef_ = minimize(compute_loss, np.zeros(inputs.shape[1]), jac=True, bounds=bounds).x

    def predict_arrays(self, X: Floats) -> Floats:
        probability = expit((X * self.coef_[:-1]).sum(1) + self.coef_[-1])
        return np.column_stack([1 - probability, probability])


def _make_slope_bounds(constraints: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The lower and upper bounds of each slope, and then of the intercept."""
    signs = np.array([*constraints, 0])
    return np.where(signs > 0, _MIN_SLOPE, -np.inf), np.where(signs < 0, -_MIN_SLOPE, np.inf)
