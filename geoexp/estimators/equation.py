"""`model=equation`: a typed or published formula, as given or with its constants fitted."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any, ClassVar, Literal

import numpy as np
import pandas as pd
from pydantic import BeforeValidator, Field, FiniteFloat
from sklearn.utils import Tags

from geoexp.arrays import Floats
from geoexp.errors import UserError, suggest_name
from geoexp.estimators.constant_fitting import fit_constants
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.formula import Formula
from geoexp.expressions import Expression, quote_name
from geoexp.expressions.margins import make_condition, make_margin

_MAX_FITTED_CONSTANTS = 50
_LOG_SLOPE = "(log slope)"
_LOG_ODDS = Expression.from_text(f"exp(`{_LOG_SLOPE}`)*margin")

type Constants = dict[str, FiniteFloat]
# A list of names starts each constant at 1.
_NAMES_AS_ONES = BeforeValidator(lambda v: dict.fromkeys(v, 1.0) if isinstance(v, list) else v)


class Equation(Formula):
    """`constants` are fixed. `free_constants`, the setting `fit`, start from their given values.

    For two classes, `formula` is a condition that holds for `positive_class`, by default the
    second, or a factor of safety that is below 1 for it. The probability is logistic in the margin,
    with a fitted slope and no intercept, so that the class is always the formula's own.

    `validity` has the published range of columns. A row outside it is flagged, and still predicted.
    """

    formula: Annotated[str, Field(coerce_numbers_to_str=True)] = ""
    constants: Constants | None = None
    free_constants: Annotated[Constants | None, _NAMES_AS_ONES] = None
    validity: dict[str, tuple[float, float]] | None = None
    source: str = ""
    positive_class: Any = None
    target_transform: Literal["none", "log"] = "none"

    is_unbounded = True
    setting_aliases: ClassVar = {"fit": "free_constants"}
    state_keys = ("constants", "margin", "slope", "is_inverted")

    def list_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys([*self.list_variables(), *(self.validity or ())]))

    def list_variables(self) -> tuple[str, ...]:
        """The columns that the formula reads."""
        return self._substitute_constants({}).variables if self.formula else ()

    def get_skip_reason(self, columns: Collection[str]) -> str | None:
        if not self.formula:
            return 'it needs a formula, such as model.formula="0.009*(LL-10)"'
        required = self._substitute_constants({}).required_variables
        missing = [name for name in required if name not in columns]
        return f"it needs a column for {', '.join(missing)}" if missing else None

    def explain_unusable_rows(self, frame: pd.DataFrame, inputs: Sequence[str]) -> Any:
        return self._substitute_constants({}).explain_missing(
            frame.reindex(columns=self.list_variables())
        )

    def explain_invalid_rows(self, frame: pd.DataFrame) -> Any:
        reasons = super().explain_invalid_rows(frame)
        for name, (low, high) in (self.validity or {}).items():
            values = frame[name].to_numpy(float) if name in frame else np.nan
            is_outside = ((values < low) | (values > high)) & (reasons == "")
            reasons[is_outside] = f"{name} is outside the published range ({low:g} to {high:g})"
        return reasons

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.constants_, self.standard_errors_ = dict(self.free_constants or {}), {}
        if rows.class_count:
            self._fit_classes(rows)
        elif self.constants_:
            loss: Literal["log", "squares"] = "log" if self.target_transform == "log" else "squares"
            columns = self._decode_columns(rows.X)
            fit = fit_constants(self._get_template(), self.constants_, columns, rows, loss)
            self.constants_, self.standard_errors_ = fit.values, fit.standard_errors

    def get_expression(self) -> Expression:
        expression = self._substitute_constants(self.constants_)
        return make_condition(expression) if self.task == "classification" else expression

    def predict_arrays(self, X: Floats) -> Floats:
        values = super().predict_arrays(X)
        if self.task == "regression":
            return values
        margin = Expression.from_text(self.margin_).evaluate_rows(self._decode_columns(X))
        # The condition gives the side, which a margin of 0 leaves open.
        confidence = np.tanh(np.nan_to_num(self.slope_ * np.abs(margin)) / 2).clip(min=1e-9)
        positive = 0.5 + (values - 0.5) * confidence
        return np.column_stack([1 - positive, positive][:: 1 if self.positive_index else -1])

    @property
    def positive_index(self) -> int:
        return 1 if self.positive_class is None else list(self.classes_).index(self.positive_class)

    def describe_fit(self) -> FitDescription:
        fitted = getattr(self, "constants_", {})
        loss = "least squares on logarithms" if self.target_transform == "log" else "least squares"
        loss = "maximum likelihood" if self.task == "classification" else loss
        method = f"calibrated by {loss}" if fitted else "as given"
        return FitDescription(
            (self.constants or {}) | fitted,
            list(fitted),
            assumptions=list(self._list_assumptions()),
            unreported_settings=("formula", "constants", "fit"),
            method=f"the equation of {self.source}, {method}"
            if self.source
            else f"an equation, {method}",
            predicts_median=bool(fitted) and self.target_transform == "log",
        )

    def _list_assumptions(self) -> Iterator[str]:
        errors = getattr(self, "standard_errors_", {})
        if unknown := [name for name, error in errors.items() if np.isnan(error)]:
            yield (
                f"No standard error for {', '.join(unknown)}: there are too few groups, or the "
                "rows do not determine that value."
            )
        if getattr(self, "is_inverted_", False):
            yield (
                "The formula is wrong on most training rows. If it describes the other class, name "
                "that class with data.positive_class."
            )

    def _fit_classes(self, rows: TrainingRows) -> None:
        if rows.class_count != 2:
            raise UserError(f"A formula decides between 2 classes, not {rows.class_count}.")
        rows = replace(rows, y=(rows.y == self.positive_index).astype(float))
        columns = self._decode_columns(rows.X)
        condition = make_condition(self._get_template())
        margin = make_margin(condition, {**columns, **self.constants_})
        typical_margin = np.nanmean(np.abs(margin.evaluate_rows({**columns, **self.constants_})))
        start = {_LOG_SLOPE: float(-np.log(typical_margin or 1))}
        log_odds = _LOG_ODDS.substitute_variables({"margin": margin})
        fit = fit_constants(
            log_odds.substitute_variables(self.constants_), start, columns, rows, "logistic"
        )
        start = fit.values
        if self.constants_:
            fit = fit_constants(log_odds, self.constants_ | start, columns, rows, "logistic")
            if np.isnan(fit.standard_errors[_LOG_SLOPE]):
                # The constants scale the margin themselves, as in a*x + b > 0.
                start, log_odds = {_LOG_SLOPE: 0.0}, margin
                fit = fit_constants(margin, self.constants_, columns, rows, "logistic")
            self.constants_ = {name: fit.values[name] for name in self.constants_}
            self.standard_errors_ = {name: fit.standard_errors[name] for name in self.constants_}
        self.slope_ = float(np.exp((start | fit.values)[_LOG_SLOPE]))
        self.margin_ = str(margin.substitute_variables(self.constants_))
        self.is_inverted_ = bool(
            np.mean(self.get_expression().evaluate_rows(columns) == 1 - rows.y) > 0.5
        )

    def _get_template(self) -> Expression:
        """The formula, with only the free constants left as names."""
        expression, free = Expression.from_text(self.formula), self.free_constants or {}
        if len(free) > _MAX_FITTED_CONSTANTS:
            raise UserError(
                f"model.fit has {len(free)} constants; the maximum is {_MAX_FITTED_CONSTANTS}."
            )
        for key, names in (("model.fit", free), ("model.constants", self.constants or {})):
            for name in [name for name in names if name not in expression.variables]:
                hint = suggest_name(name, expression.variables)
                raise UserError(f"{key}: the formula has no constant '{name}'. {hint}")
        fixed = {name: value for name, value in (self.constants or {}).items() if name not in free}
        return expression.substitute_variables(fixed)

    def _substitute_constants(self, values: dict[str, float]) -> Expression:
        return self._get_template().substitute_variables((self.free_constants or {}) | values)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        (tags.regressor_tags or tags.classifier_tags).poor_score = True
        return tags

    def _encode_labels(self, X: Any, is_training: bool = False) -> Any:
        if isinstance(X, pd.DataFrame) and self.formula:
            # Labels that are digits, as under data.categorical, can be compared with numbers.
            template, texts = self._get_template(), X.select_dtypes(exclude="number")
            names = set(template.required_variables).intersection(texts) - template.labels.keys()
            X = X.assign(
                **{name: Expression.from_text(quote_name(name)).evaluate_rows(X) for name in names}
            )
        return super()._encode_labels(X, is_training)

    def _list_labels(self, column: pd.Series, others: Sequence[str] = ()) -> list[str]:
        return super()._list_labels(column, self._get_template().labels.get(str(column.name), ()))
