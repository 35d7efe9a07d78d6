"""Support vector machines: fitted by scikit-learn, and kept as arrays."""

from itertools import combinations
from typing import ClassVar

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat
from scipy.spatial.distance import cdist
from scipy.special import log_softmax, softmax
lazy from scipy.optimize import minimize_scalar
lazy from sklearn.svm import SVC, SVR

from geoexp.arrays import Floats
from geoexp.config.case import Task
from geoexp.estimators.base import Estimator
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.evaluation.splits import make_k_folds
from geoexp.preprocessing.scaling import Scaler, ScalingKind

_MANY_ROWS = 500
# Half of libsvm's default, which is no slower on 10,000 rows. Each worker has its own.
_CACHE_MB = 100


class _KernelMachine(Estimator):
    """The kernel is exp(−gamma·distance²). `gamma` defaults to 1/(total variance of the inputs)."""

    scaling: ScalingKind = "unskewed"
    C: PositiveFloat = 1.0
    gamma: PositiveFloat | None = None

    state_keys: ClassVar[tuple[str, ...]] = ("scaling", "gamma", "vectors", "intercept", "coef")

    def describe_fit(self) -> FitDescription:
        method = f"support vector {self.task} with a Gaussian kernel"
        return FitDescription(method=method, libraries=("scikit-learn",))

    def _fit_scaler(self, rows: TrainingRows) -> Floats:
        self.scaling_ = Scaler.from_values(rows.X, self.scaling)
        # Rounded, since the solver's path would amplify the rounding errors of another unit.
        X = self.scaling_.transform(rows.X).astype(np.float32).astype(float)
        self.gamma_ = self.gamma or float(1 / max(X.var(0).sum(), 1e-12))
        return X

    def _store_machine(self, machine: SVC | SVR, coefficients: Floats) -> None:
        self.vectors_, self.intercept_ = machine.support_vectors_, machine.intercept_
        self.coef_ = coefficients

    def _compute_decisions(self, X: Floats) -> Floats:
        if not len(self.vectors_):
            return np.tile(self.intercept_, (len(X), 1))
        blocks = np.array_split(self.scaling_.transform(X), len(X) // 100 + 1)
        distances = (cdist(block, self.vectors_, "sqeuclidean") for block in blocks)
        sums = [np.exp(-self.gamma_ * squares) @ self.coef_ for squares in distances]
        return np.vstack(sums) + self.intercept_


class SupportVectorRegressor(_KernelMachine):
    """`epsilon` is in standard deviations of the target, or under `minmax` a share of its range."""

    epsilon: NonNegativeFloat = 0.1

    tasks = ("regression",)

    state_keys = ("target",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        X = self._fit_scaler(rows)
        self.target_ = Scaler.from_values(
            rows.y, "minmax" if self.scaling == "minmax" else "standard"
        )
        # From a few hundred rows, solving finer than the tube's width doubles the time and changes
        # the RMSE by about 0.2 %.
        tolerance = max(self.epsilon / (1 if len(X) >= _MANY_ROWS else 10), 1e-3)
        machine = SVR(
            C=self.C, gamma=self.gamma_, epsilon=self.epsilon, tol=tolerance, cache_size=_CACHE_MB
        )
        machine.fit(X, self.target_.transform(rows.y).astype(np.float32))
        self._store_machine(machine, machine.dual_coef_.T)

    def predict_arrays(self, X: Floats) -> Floats:
        return self.target_.inverse_transform(self._compute_decisions(X)[:, 0])


class SupportVectorClassifier(_KernelMachine):
    """One machine for each pair of classes votes.

    Probabilities are a softmax of the votes, as sharp as held-out groups show that it may be.
    """

    task: Task = "classification"

    tasks = ("classification",)

    state_keys = ("sharpness",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        rng = np.random.default_rng(self.random_state)
        train, held_out = map(rows.select_rows, make_k_folds(rows.groups, 3, rng, rows.y)[0])
        self.sharpness_ = 1.0
        if len(np.unique(train.y)) == rows.class_count:
            self._fit_machines(train)
            votes = self._count_votes(held_out.X)

            def compute_log_loss(sharpness: float) -> float:
                log_p = log_softmax(sharpness * votes, axis=1)[np.arange(len(votes)), held_out.y]
                return float(-log_p @ held_out.weights)

            self.sharpness_ = float(minimize_scalar(compute_log_loss, bounds=(0.05, 5)).x)
        self._fit_machines(rows)

    def _fit_machines(self, rows: TrainingRows) -> None:
        X = self._fit_scaler(rows)
        machine = SVC(C=self.C, gamma=self.gamma_).fit(X, rows.y, sample_weight=rows.weights)
        vector_classes = np.repeat(range(rows.class_count), machine.n_support_)
        # libsvm's layout: a vector's coefficient against each other class, in order.
        dual = machine.dual_coef_
        pairs = combinations(range(rows.class_count), 2)
        columns = [
            dual[j - 1] * (vector_classes == i) + dual[i] * (vector_classes == j) for i, j in pairs
        ]
        self._store_machine(machine, np.column_stack(columns))

    def _count_votes(self, X: Floats) -> Floats:
        classes = len(self.classes_)
        # A positive decision favours the first of a pair, but with two classes the second.
        decisions = self._compute_decisions(X) * (-1 if classes == 2 else 1)
        votes, margins = np.zeros((2, len(X), classes))
        for decision, pair in zip(decisions.T, combinations(range(classes), 2), strict=True):
            votes[:, pair] += np.column_stack([decision >= 0, decision < 0])
            margins[:, pair] += np.column_stack([decision, -decision])
        # Margins break ties and never overturn a vote.
        return votes + margins / (2 * (np.abs(margins) + 1))

    def predict_arrays(self, X: Floats) -> Floats:
        return softmax(self.sharpness_ * self._count_votes(X), axis=1)
