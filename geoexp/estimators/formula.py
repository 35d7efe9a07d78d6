"""The base class of the models that are an `Expression`."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from geoexp.arrays import Floats
from geoexp.estimators.base import Estimator
from geoexp.expressions import Expression
from geoexp.results.result_table import FINAL_MODEL, ResultTable, make_result_table


class Formula(Estimator):
    """Predicts by evaluating `get_expression`. A row outside its domain gets NaN.

    Text columns pass through the float arrays as indices into `labels_`.
    """

    is_formula = True

    state_keys: ClassVar[tuple[str, ...]] = ("labels", "standard_errors")

    def get_expression(self) -> Expression:
        raise NotImplementedError

    def predict(self, X: ArrayLike) -> Any:
        predicted = super().predict(X)
        if (
            self.task == "regression"
            or not (is_missing := np.isnan(self.predict_raw(X)[:, 0])).any()
        ):
            return predicted
        return np.where(is_missing, None, predicted)

    def predict_arrays(self, X: Floats) -> Floats:
        return self.get_expression().evaluate_rows(self._decode_columns(X))

    def explain_unusable_rows(self, frame: pd.DataFrame, inputs: Sequence[str]) -> Any:
        """Before `fit`: the reason why each row can be neither fitted nor predicted, or ""."""
        return explain_missing_columns(frame, self.required_columns)

    def explain_invalid_rows(self, frame: pd.DataFrame) -> Any:
        """The reason why each row has no prediction or is outside a stated range, or ""."""
        expression = self.get_expression()
        return expression.explain_missing(frame.reindex(columns=expression.variables))

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        if errors := getattr(self, "standard_errors_", {}):
            values = self.describe_fit().constants
            rows = [(name, values[name], error) for name, error in errors.items()]
            frame = pd.DataFrame(rows, columns=["constant", "value", "standard error"])
            caption = f"Fitted constants, with standard errors clustered by group, {FINAL_MODEL}"
            yield make_result_table("constants", caption, frame, scope="models")

    def _encode_labels(self, X: Any, is_training: bool = False) -> Any:
        if is_training:
            texts = X.select_dtypes(exclude=["number", "bool"]) if hasattr(X, "dtypes") else {}
            self.labels_ = {name: self._list_labels(texts[name]) for name in texts}
        codes = {}
        # Format 1 has no labels.
        for name, labels in getattr(self, "labels_", {}).items():
            indices = pd.Index(labels).str.lower().get_indexer(X[name].astype("str").str.lower())
            codes[name] = np.where(X[name].isna(), np.nan, indices)
        return X.assign(**codes) if codes else X

    def _list_labels(self, column: pd.Series, others: Sequence[str] = ()) -> list[str]:
        labels = [*others, *column.dropna().astype("str").unique()]
        return sorted({label.lower(): label for label in labels}.values())

    def _decode_columns(self, X: Floats) -> dict[str, Any]:
        columns = dict.fromkeys(self.list_columns(), np.full(len(X), np.nan))
        columns |= zip(self.column_names, X.T, strict=True)
        for name, labels in getattr(self, "labels_", {}).items():
            # The index -1 stands for any other label.
            texts = np.array([*labels, None, ""], dtype=object)
            columns[name] = texts[np.nan_to_num(columns[name], nan=-2).astype(int)]
        return columns

    def _check_finite(self, X: ArrayLike) -> Floats:
        X = np.asarray(X, dtype=float)
        if np.isinf(X).any():
            raise ValueError("X contains infinite values.")
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


def explain_missing_columns(frame: pd.DataFrame, names: Sequence[str]) -> Any:
    """For each row, a reason that names the first missing value among `names`, or ""."""
    reasons = np.full(len(frame), "", dtype=object)
    for name in reversed(names):
        reasons[frame[name].isna().to_numpy()] = f"{name} is missing"
    return reasons
