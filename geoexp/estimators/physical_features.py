"""The features of `auto`: the inputs and the case's physical terms, with their trends."""

from typing import Any, ClassVar

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.config.case import Physics
from geoexp.estimators.base import Estimator
from geoexp.estimators.fit_types import TrainingRows
from geoexp.estimators.monotonicity import find_directions
from geoexp.estimators.neural.base import DeviceEstimator
from geoexp.estimators.registry import get_estimator_class
from geoexp.preprocessing.scaling import Scaler, limit_extrapolation

# A zero, such as the penetration of a stalled machine, must not make a term infinite. So a factor
# is at least this share of its least non-zero training value, or in format 1 this value.
_FACTOR_FLOOR = 1e-3
# Not `random_state`, so that a design value does not move with the seed that draws the splits.
MEMBER_SEED = 0


class PhysicalFeatures(DeviceEstimator):
    """`target_column` is the target's name and unit, which a formula of `physics` must match."""

    physics: Physics | None = None
    target_column: tuple[str, str] | None = None

    state_keys: ClassVar[tuple[str, ...]] = (
        "terms", "formulas", "scaling", "factor_floors", "feature_range", "trends",
    )  # fmt: skip

    @property
    def input_trends(self) -> dict[str, int]:
        declared = self.physics.monotone if self.physics else {}
        return {name: trend for name, trend in declared.items() if name in self.column_names}

    def _fit_features(self, rows: TrainingRows) -> None:
        """A term follows the trends of its inputs, and is left out if it cannot follow them all."""
        physics, trends = self.physics or Physics(), self.input_trends
        frame = self._make_frame(rows.X)
        magnitudes = np.where(rows.X == 0, np.inf, np.abs(rows.X)).min(0)
        self.factor_floors_ = _FACTOR_FLOOR * np.nan_to_num(magnitudes, posinf=1)
        self.terms_, self.formulas_, term_directions = [], [], []
        for term in [term for term in physics.terms if set(term) <= set(frame)]:
            directions = {int(np.sign(trends.get(name, 0) * term[name])) for name in term} - {0}
            if len(directions) < 2:
                self.terms_.append(term)
                term_directions.append(sum(directions))
        for name in self._select_applicable(physics.features):
            formula = self._create_estimator(name, calibrate=False).fit(frame, rows.y)
            if len(directions := find_directions(formula.predict, frame, trends)) < 2:
                self.formulas_.append(formula)
                term_directions.append(sum(directions))
        # By column index, which is how an estimator names the columns of an array.
        feature_trends = [trends.get(name, 0) for name in frame] + term_directions
        self.trends_ = {str(index): trend for index, trend in enumerate(feature_trends) if trend}
        values = self._append_terms(rows.X)
        self.scaling_ = Scaler.from_values(values, "unskewed")
        self.feature_range_ = self.scaling_.transform(np.array([values.min(0), values.max(0)]))

    def _make_features(self, X: Floats) -> Floats:
        """The inputs and the terms, standardized after a transform that reduces skewness."""
        values = self.scaling_.transform(self._append_terms(X))
        # Format 1 has no `feature_range`.
        return limit_extrapolation(values, *getattr(self, "feature_range_", (values, values)))

    def _append_terms(self, X: Floats) -> Floats:
        # The absolute value of a constrained input would reverse its trend below zero.
        is_constrained = [name in self.input_trends for name in self.column_names]
        floors = getattr(self, "factor_floors_", _FACTOR_FLOOR)
        factors = np.where(is_constrained, X, np.abs(X)).clip(min=floors)
        products = [
            np.prod([self._get_column(factors, name) ** term[name] for name in term], axis=0)
            for term in self.terms_
        ]
        formulas = [formula.predict(self._make_frame(X)) for formula in self.formulas_]
        return np.column_stack([X, *products, *formulas])

    def _select_applicable(self, names: tuple[str, ...]) -> list[str]:
        classes = {name: get_estimator_class(name) for name in names}
        return [
            name
            for name, cls in classes.items()
            if cls.predicted_column == self.target_column
            and set(cls.required_columns) <= set(self.column_names)
        ]

    def _create_estimator(self, learner: str | type[Estimator], /, **settings: Any) -> Estimator:
        cls = get_estimator_class(learner) if isinstance(learner, str) else learner
        settings |= {"device": self.device} if issubclass(cls, DeviceEstimator) else {}
        return cls(
            task=self.task,
            class_weight=self.class_weight,
            random_state=MEMBER_SEED,
            **settings,
        )

    def _make_frame(self, X: Floats) -> pd.DataFrame:
        return pd.DataFrame(X, columns=self.column_names)
