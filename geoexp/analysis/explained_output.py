"""The output of the saved model that SHAP and the response curves explain."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.dataset import CURVE_COLUMN
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.prediction.pipeline import Pipeline


@dataclass(frozen=True)
class ExplainedOutput:
    """`rows` are the training rows that have a prediction, and `inputs` the columns to vary."""

    pipeline: Pipeline
    rows: pd.DataFrame
    inputs: list[str]
    class_index: int | None
    class_name: str | None

    @classmethod
    def from_result(cls, result: ExperimentResult) -> ExplainedOutput:
        """For classes: the positive class, else the worst of ordered ones, else the rarest."""
        predictor, target = result.final.predictor, result.final.predictor.target
        pipeline, rows, index = predictor.pipeline, predictor.training.frame, None
        if target.positive_class:
            index = target.classes.index(target.positive_class)
        elif target.ordered:
            index = len(target.classes) - 1
        elif target.classes:
            index = int(np.bincount(predictor.training.y).argmin())
        has_prediction = np.isfinite(pipeline.predict_raw(rows).reshape(len(rows), -1)).all(1)
        preprocessor = pipeline.fitted_preprocessor
        unused = {*preprocessor.numeric_columns, CURVE_COLUMN} - set(preprocessor.selected_)
        inputs = [name for name in rows if name not in unused and rows[name].notna().any()]
        name = None if index is None else target.classes[index]
        return cls(pipeline, rows[has_prediction], inputs, index, name)

    def predict(self, rows: pd.DataFrame) -> Floats:
        output = self.pipeline.predict_raw(rows.reset_index(drop=True))
        return output if self.class_index is None else output[:, self.class_index]

    def sample_rows(self, count: int, rng: np.random.Generator) -> pd.DataFrame:
        return self.rows.sample(min(count, len(self.rows)), random_state=rng).sort_index()
