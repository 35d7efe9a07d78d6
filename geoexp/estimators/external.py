"""An adapter for any scikit-learn estimator."""

from collections.abc import Collection
from dataclasses import replace
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from sklearn.base import is_classifier
from sklearn.utils.validation import has_fit_parameter

from geoexp.arrays import Floats
from geoexp.errors import UserError
from geoexp.estimators.base import Estimator, Monotone
from geoexp.estimators.fit_types import TrainingRows
from geoexp.preprocessing.scaling import Scaler

_MIN_TARGET_SD, _MAX_TARGET_SD = 1e-4, 1e7


class External(Estimator):
    """`path` names a class, which gets `settings` and is fitted on standardized inputs.

    `monotone` applies if the class takes `monotonic_cst`, as scikit-learn's trees do.
    """

    path: str
    settings: dict[str, Any] | None = None
    monotone: Monotone = None

    # Format 1 has no `target_scale`.
    target_scale_ = 1.0

    state_keys = ("scaling", "model", "target_scale")

    @classmethod
    def get_default_settings(cls) -> dict[str, Any]:
        return {}

    def create_model(self) -> Any:
        try:
            model = resolve_name(self.path)(**self.settings or {})
            has_seed = "random_state" in model.get_params()
        except (AttributeError, TypeError) as error:
            raise UserError(f"model.learner={self.path}: {error}.") from error
        if has_seed and "random_state" not in (self.settings or {}):
            model.set_params(random_state=self.random_state)
        return model

    def list_settings(self) -> list[str]:
        return list(self.create_model().get_params())

    def clone_with_settings(self, settings: dict[str, Any]) -> Self:
        return replace(self, settings=(self.settings or {}) | settings)

    def get_skip_reason(self, columns: Collection[str]) -> str | None:
        task = "classification" if is_classifier(self.create_model()) else "regression"
        return None if task == self.task else f"it does {task}, and this is {self.task}"

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.scaling_, model = Scaler.from_values(rows.X, "standard"), self.create_model()
        if self.monotone and model.get_params().get("monotonic_cst", False) is None:
            model.set_params(monotonic_cst=self._get_constraints(self.monotone))
        is_weighted = self.class_weight and has_fit_parameter(model, "sample_weight")
        weights = {"sample_weight": rows.weights} if is_weighted else {}
        # The class's settings are in the target's unit, unless that would defeat its tolerances.
        spread = float(rows.y.std())
        is_extreme = spread > 0 and not _MIN_TARGET_SD < spread < _MAX_TARGET_SD
        self.target_scale_ = spread if is_extreme else 1.0
        y = rows.y / self.target_scale_ if is_extreme else rows.y
        model.fit(self.scaling_.transform(rows.X), y, **weights)
        self.model_ = model

    def predict_arrays(self, X: Floats) -> Floats:
        X = self.scaling_.transform(X)
        if self.task == "regression":
            return np.ravel(self.model_.predict(X)) * self.target_scale_
        if hasattr(self.model_, "predict_proba"):
            return self.model_.predict_proba(X)
        return np.eye(len(self.classes_))[self.model_.predict(X)]
