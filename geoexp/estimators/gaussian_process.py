"""Gaussian process regression, with a length scale for each input."""

from dataclasses import replace
from typing import Annotated, ClassVar

import numpy as np
from pydantic import Field
from scipy.spatial.distance import cdist
lazy from scipy.linalg import cho_factor, cho_solve
lazy from scipy.linalg.lapack import dpotri
lazy from scipy.optimize import minimize

from geoexp.arrays import Floats
from geoexp.config.case import Task
from geoexp.estimators.base import Estimator
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.preprocessing.scaling import Scaler, ScalingKind

ProcessRowCount = Annotated[int, Field(ge=10, le=5000)]


class GaussianProcess(Estimator):
    """A Matérn 3/2 kernel plus a linear trend, at the peak of the marginal likelihood.

    The cost is cubic in the rows, so the kernel is chosen on a sample of `tuning_rows`, and the
    fit takes `max_rows`. scikit-learn's own class builds an n × n × inputs gradient, and is many
    times slower.
    """

    scaling: ScalingKind = "unskewed"
    target: ScalingKind = "unskewed"
    tuning_rows: ProcessRowCount = 300
    max_rows: ProcessRowCount = 1500

    tasks: ClassVar[tuple[Task, ...]] = ("regression",)

    state_keys: ClassVar[tuple[str, ...]] = ("scaling", "target", "ceiling", "kernel", "X", "coef")

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.scaling_ = Scaler.from_values(rows.X, self.scaling)
        self.target_ = Scaler.from_values(rows.y, self.target)
        self.ceiling_ = float(rows.y.max() + np.ptp(rows.y))
        order = np.random.default_rng(self.random_state).permutation(len(rows.y))[: self.max_rows]
        X, y = self.scaling_.transform(rows.X[order]), self.target_.transform(rows.y[order])
        # Logarithms of the length scales, then of the variances of signal, trend and noise.
        prior_mean = np.log([*[2 * np.sqrt(X.shape[1])] * X.shape[1], 0.5, 0.3, 0.1])
        optimum = minimize(
            _compute_negative_log_posterior,
            prior_mean,
            args=(X[: self.tuning_rows], y[: self.tuning_rows], prior_mean),
            jac=True,
            method="L-BFGS-B",
            bounds=[(-9, 7)] * len(prior_mean),
            options={"maxiter": 25, "ftol": 1e-4},
        )
        self.kernel_, self.X_ = np.exp(optimum.x), X
        matern, trend, _ = _compute_covariances(X, X, self.kernel_)
        self.coef_ = cho_solve(cho_factor(matern + trend + self.kernel_[-1] * np.eye(len(y))), y)

    def predict_arrays(self, X: Floats) -> Floats:
        means = []
        for block in np.array_split(self.scaling_.transform(X), len(X) // 100 + 1):
            matern, trend, _ = _compute_covariances(block, self.X_, self.kernel_)
            means.append((matern + trend) @ self.coef_)
        # After the inverse transform, the linear term grows exponentially when extrapolated.
        return self.target_.inverse_transform(np.concatenate(means)).clip(*self.output_bounds_)

    def describe_fit(self) -> FitDescription:
        return FitDescription(
            method="a Gaussian process with a Matérn 3/2 kernel and a linear term"
        )

    @property
    def output_bounds_(self) -> tuple[float, float]:
        return -np.inf, self.ceiling_


class LeastSquaresProcess(GaussianProcess):
    """For `auto`. It also classifies, by regression on the classes' indicators with one kernel."""

    tasks = ("regression", "classification")

    state_keys = ("class_weights",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        super().fit_arrays(
            replace(rows, y=np.eye(rows.class_count)[rows.y]) if rows.class_count else rows
        )
        if rows.class_count:
            self.class_weights_ = np.bincount(rows.y, rows.weights) / np.bincount(rows.y)

    def predict_arrays(self, X: Floats) -> Floats:
        output = super().predict_arrays(X)
        if self.task == "regression":
            return output
        output = output.clip(min=1e-3) * self.class_weights_
        return output / output.sum(1, keepdims=True)


def _compute_covariances(A: Floats, B: Floats, kernel: Floats) -> tuple[Floats, Floats, Floats]:
    """The Matérn and the linear term, and the former's exponential factor."""
    lengths, (signal, slope, _) = kernel[:-3] / np.sqrt(3), kernel[-3:]
    distance = cdist(A / lengths, B / lengths)
    decay = signal * np.exp(-distance)
    return decay * (1 + distance), slope / A.shape[1] * A @ B.T, decay


def _compute_negative_log_posterior(
    log_kernel: Floats, X: Floats, y: Floats, prior_mean: Floats
) -> tuple[float, Floats]:
    kernel = np.exp(log_kernel)
    matern, trend, decay = _compute_covariances(X, X, kernel)
    factor = cho_factor(matern + trend + kernel[-1] * np.eye(len(y)), lower=True)
    y = y.reshape(len(y), -1)
    alpha = cho_solve(factor, y)
    inverse = np.tril(dpotri(factor[0], lower=True)[0])
    sensitivity = y.shape[1] * (inverse + np.tril(inverse, -1).T) - alpha @ alpha.T
    decay *= sensitivity
    by_length = 3 * (decay.sum(1) @ X**2 - (X * (decay @ X)).sum(0)) / kernel[:-3] ** 2
    by_variance = np.array(
        [
            np.vdot(sensitivity, matern),
            np.vdot(sensitivity, trend),
            kernel[-1] * sensitivity.trace(),
        ]
    )
    # A wide lognormal prior keeps a few dozen rows from choosing an extreme kernel.
    prior_deviation = (log_kernel - prior_mean) / 1.5
    value = (np.vdot(y, alpha) + prior_deviation @ prior_deviation) / 2
    value += y.shape[1] * np.log(factor[0].diagonal()).sum()
    return float(value), np.append(by_length, by_variance / 2) + prior_deviation / 1.5
