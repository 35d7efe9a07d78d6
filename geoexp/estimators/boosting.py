"""Gradient-boosted trees, on XGBoost."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import xgboost
from pydantic import Field, NonNegativeFloat, PositiveFloat

from geoexp.arrays import Floats
from geoexp.estimators.base import Monotone
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.sizes import TreeCount, TreeDepth
from geoexp.estimators.trees import TreeEstimator, make_importance_table
from geoexp.results.result_table import ResultTable


class Boosting(TreeEstimator):
    trees: TreeCount = 300
    learning_rate: PositiveFloat = 0.03
    depth: TreeDepth = 4
    subsample: Annotated[float, Field(gt=0, le=1)] = 0.8
    min_child_weight: NonNegativeFloat = 2.0
    monotone: Monotone = None

    state_keys = ("booster",)

    def fit_arrays(self, rows: TrainingRows) -> None:
        settings: dict[str, Any] = {
            "eta": self.learning_rate,
            "max_depth": self.depth,
            "subsample": self.subsample,
            "min_child_weight": self.min_child_weight,
            "seed": self.random_state,
            "nthread": 1,
            "verbosity": 0,
        }
        if constraints := self._get_constraints(self.monotone):
            settings["monotone_constraints"] = str(constraints)
        if constraints and rows.class_count == 2:
            # With a tree for each class, both would be constrained in the same direction.
            settings["objective"] = "binary:logistic"
        elif rows.class_count:
            settings |= {"objective": "multi:softprob", "num_class": rows.class_count}
        self.fit_scales(rows)
        rows = self.scale_rows(rows)
        matrix = xgboost.DMatrix(rows.X, rows.y, weight=rows.weights, nthread=1)
        self.booster_ = xgboost.train(settings, matrix, self.trees)

    def predict_arrays(self, X: Floats) -> Floats:
        output = self.booster_.inplace_predict(self.scale_inputs(X)).astype(float)
        if self.task == "regression":
            return output * self.target_scale_
        return output if output.ndim > 1 else np.column_stack([1 - output, output])

    def describe_fit(self) -> FitDescription:
        method = f"an ensemble of {self.trees} gradient-boosted trees"
        return FitDescription(method=method, libraries=("xgboost",), unreported_settings=("trees",))

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        gains = self.booster_.get_score(importance_type="total_gain")
        gain = np.array([gains.get(f"f{index}", 0.0) for index in range(self.n_features_in_)])
        yield make_importance_table(self.column_names, gain / (gain.sum() or 1))
