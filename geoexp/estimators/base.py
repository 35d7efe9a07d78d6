"""The public base class: scikit-learn's interface over two methods on validated arrays."""

from collections.abc import Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, ClassVar, Literal, Self, cast, dataclass_transform, get_type_hints

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pydantic import TypeAdapter, ValidationError
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import ClassifierTags, RegressorTags, Tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from geoexp.arrays import Floats
from geoexp.config.case import Task
from geoexp.dataset import Dataset
from geoexp.errors import UserError, suggest_name
from geoexp.estimators.fit_types import FitDescription, TrainingRows, Trial, TrialRunner
from geoexp.evaluation.splits import get_inner_groups
from geoexp.expressions import Expression
from geoexp.results.result_table import ResultTable

type Monotone = dict[str, Literal[-1, 1]] | None

_PREDICTION_BLOCK = 20_000
# The trainer sets these, so they are not keys of a model's config.
_SUPPLIED_SETTINGS = {
    "task", "class_weight", "random_state", "device", "weight_optimizer", "target_column",
    "target_transform", "positive_class", "input_minimums", "validity", "source", "equations",
}  # fmt: skip


@dataclass_transform(eq_default=False, kw_only_default=True)
class _SettingsConstructor:
    """Gives each subclass a constructor that only stores its annotated settings."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, **kwargs: Any) -> None:
        dataclass(eq=False, repr=False, kw_only=True)(cls)
        super().__init_subclass__(**kwargs)


class Estimator(_SettingsConstructor, BaseEstimator):
    """A regressor or a classifier, depending on `task`.

    A subclass declares its settings as annotated attributes with defaults, which `fit` validates,
    and implements `fit_arrays` and `predict_arrays`.
    """

    task: Task = "regression"
    class_weight: Literal["balanced"] | None = None
    random_state: int = 0

    tasks: ClassVar[tuple[Task, ...]] = ("regression", "classification")
    # A physical model names its target and unit, and the columns that it reads by name.
    predicted_column: ClassVar[tuple[str, str] | None] = None
    required_columns: ClassVar[tuple[str, ...]] = ()
    optional_columns: ClassVar[tuple[str, ...]] = ()
    # A formula receives the target and its columns as measured: never imputed or encoded.
    is_formula: ClassVar[bool] = False
    # The target's range changes none of its predictions, and only flags their rows.
    is_unbounded: ClassVar[bool] = False
    # Keys of a model's config whose attribute has another name.
    setting_aliases: ClassVar[dict[str, str]] = {}
    # The fitted attributes that are saved, without their trailing underscore. Each class lists
    # its own, and renaming one needs a migration.
    state_keys: ClassVar[tuple[str, ...]] = ("n_features_in", "feature_names_in", "classes")

    @property
    def is_physical(self) -> bool:
        """Whether it reads columns by name, and predicts in the target's own unit."""
        return self.is_formula or bool(self.predicted_column)

    def fit_arrays(self, rows: TrainingRows) -> None:
        raise NotImplementedError

    def predict_arrays(self, X: Floats) -> Floats:
        """Values for regression; for classification, a probability for each of `classes_`."""
        raise NotImplementedError

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        groups: ArrayLike | None = None,
        validation: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> Self:
        """No inner split divides one of `groups`. Nets stop early on `validation`, if given."""
        rows = self.start_fit(X, y, groups)
        if rows.class_count != 1:
            self.fit_arrays(replace(rows, validation=validation and self.make_rows(*validation)))
        return self

    def predict(self, X: ArrayLike) -> Any:
        output = self.predict_raw(X)
        return output if self.task == "regression" else self.classes_[output.argmax(1)]

    @available_if(lambda self: self.task == "classification")
    def predict_proba(self, X: ArrayLike) -> Floats:
        return self.predict_raw(X)

    def predict_raw(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        inputs = self._validate_inputs(X)
        if self.task == "classification" and len(self.classes_) == 1:
            return np.ones((len(inputs), 1))
        blocks = np.array_split(inputs, len(inputs) // _PREDICTION_BLOCK + 1)
        return np.concatenate([self.predict_arrays(block) for block in blocks], dtype=float)

    def predict_encoded(self, X: ArrayLike, class_count: int) -> Floats:
        """`predict_raw` for encoded classes. A class absent from training has probability 0."""
        output = self.predict_raw(X)
        return output @ np.eye(class_count)[self.classes_] if class_count else output

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        mixin = RegressorMixin if self.task == "regression" else ClassifierMixin
        return float(mixin.score(self, X, y))

    @classmethod
    def get_default_settings(cls) -> dict[str, Any]:
        settings, keys = (
            cls().get_params(),
            {name: key for key, name in cls.setting_aliases.items()},
        )
        names = [item.name for item in fields(cls) if item.name not in _SUPPLIED_SETTINGS]
        return {keys.get(name, name): settings[name] for name in names}

    @classmethod
    def validate_settings(cls, settings: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
        """`settings` converted to their declared types. Error messages add `prefix` to a name."""
        adapters, validated = _get_type_adapters(cast(Hashable, cls)), {}
        for key, value in settings.items():
            if (name := cls.setting_aliases.get(key, key)) not in adapters:
                hint = suggest_name(name, [*adapters, *cls.setting_aliases])
                raise UserError(f"The model has no setting '{name}'. {hint}")
            try:
                validated[name] = adapters[name].validate_python(value)
            except ValidationError as error:
                problem = error.errors()[0]["msg"]
                raise UserError(f"{prefix}{key}={value} is not allowed. {problem}.") from error
        return validated

    def list_settings(self) -> list[str]:
        return list(self.get_params())

    def clone_with_settings(self, settings: dict[str, Any]) -> Self:
        """An unfitted copy. The key `hidden.1` sets one element of the list `hidden`."""
        changes: dict[str, Any] = {}
        for key, value in settings.items():
            name, _, index = key.partition(".")
            if index:
                elements = np.atleast_1d(changes.get(name, getattr(self, name))).tolist()
                elements[int(index) : int(index) + 1] = [value]
                value = elements
            changes[name] = value
        return replace(self, **changes)

    def create_trial_runner(self, train: Dataset, test: Dataset) -> TrialRunner:
        """A function of settings and `allow_pruning`. Overridden where candidates share work."""

        def run_trial(settings: dict[str, Any], allow_pruning: bool) -> Trial:
            candidate = self.clone_with_settings(settings).fit(train.frame, train.y, train.groups)
            return Trial(candidate.predict_raw(test.frame))

        return run_trial

    def get_skip_reason(self, columns: Collection[str]) -> str | None:
        """The reason why this estimator cannot be fitted to a table with these columns."""
        if self.task not in self.tasks:
            return f"it does {self.tasks[0]}, and this is {self.task}"
        missing = [name for name in self.required_columns if name not in columns]
        return f"it needs a column for {', '.join(missing)}" if missing else None

    def list_columns(self) -> tuple[str, ...]:
        """The columns that it reads by name, whether or not they are inputs."""
        return (*self.required_columns, *self.optional_columns)

    def get_expression(self) -> Expression | None:
        """The fitted model as a formula in `column_names`, if it has one.

        For two classes, it is the condition for the class at `positive_index`.
        """
        return None

    @property
    def positive_index(self) -> int:
        return 1

    def get_open_settings(self, input_count: int) -> dict[str, list[Any]]:
        """Settings that are left to be compared on inner splits, with their candidates."""
        return {}

    def get_inactive_settings(self) -> tuple[str, ...]:
        """Settings that have no effect given the others, and so are not searched."""
        return ()

    def get_calibration_settings(self) -> dict[str, Any]:
        """Cheaper settings for the refits that calibrate intervals. They may only add variance."""
        return {}

    def describe_fit(self) -> FitDescription:
        return FitDescription()

    def predict_parameters(self, X: ArrayLike) -> dict[str, Floats]:
        """Physical parameters that the model predicts for each row."""
        return {}

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterable[ResultTable]:
        """Diagnostics of the fit, given its training rows."""
        return ()

    def start_fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None) -> TrainingRows:
        """Validates the settings and the data, and records the columns and the classes."""
        self.validate_settings({item.name: getattr(self, item.name) for item in fields(self)})
        is_multi_output = self.__sklearn_tags__().target_tags.multi_output
        X = self._encode_labels(X, is_training=True)
        inputs, y = validate_data(self, X, y, ensure_all_finite=False, multi_output=is_multi_output)
        if reason := self.get_skip_reason(self.column_names):
            raise ValueError(f"{type(self).__name__} cannot be fitted: {reason}")
        if self.task == "classification":
            check_classification_targets(y)
            self.classes_ = np.unique(y)
        return self._encode_rows(self._check_finite(inputs), y, groups)

    def make_rows(self, X: ArrayLike, y: ArrayLike) -> TrainingRows:
        """Further rows, encoded like the training rows."""
        return self._encode_rows(self._validate_inputs(X), y, None)

    @property
    def column_names(self) -> list[str]:
        return list(map(str, getattr(self, "feature_names_in_", range(self.n_features_in_))))

    def _encode_rows(self, X: Floats, y: ArrayLike, groups: ArrayLike | None) -> TrainingRows:
        groups, weights = get_inner_groups(groups, X), np.ones(len(X))
        if self.task == "regression":
            return TrainingRows(X, np.asarray(y, dtype=float), weights, groups)
        labels = np.searchsorted(self.classes_, np.asarray(y)).clip(max=len(self.classes_) - 1)
        weights = compute_sample_weight("balanced", labels) if self.class_weight else weights
        return TrainingRows(X, labels, weights, groups, len(self.classes_))

    def _validate_inputs(self, X: Any) -> Floats:
        # A frame's columns are matched by name, in any order.
        if isinstance(X, pd.DataFrame) and hasattr(self, "feature_names_in_"):
            X = self._encode_labels(X.reindex(columns=self.column_names))
        return self._check_finite(validate_data(self, X, reset=False, ensure_all_finite=False))

    def _encode_labels(self, X: Any, is_training: bool = False) -> Any:
        """Overridden by estimators that accept text columns."""
        return X

    def _check_finite(self, X: ArrayLike) -> Floats:
        X = np.ascontiguousarray(X, dtype=float)
        for name, count in zip(self.column_names, (~np.isfinite(X)).sum(0), strict=True):
            if count and name not in self.optional_columns:
                raise ValueError(f"Column '{name}' of X contains {count} NaN or infinite values.")
        return X

    def _get_column(self, X: Floats, name: str, default: Floats | float = np.nan) -> Floats:
        values = X[:, self.column_names.index(name)] if name in self.column_names else np.nan
        return np.where(np.isnan(values), default, values) + np.zeros(len(X))

    def _get_constraints(self, monotone: Monotone) -> tuple[int, ...] | None:
        """The direction of the trend along each column, or 0 where it is free."""
        return tuple(monotone.get(name, 0) for name in self.column_names) if monotone else None

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        if self.task == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags


@cache
def _get_type_adapters(cls: Any) -> dict[str, TypeAdapter[Any]]:
    hints = get_type_hints(cls, include_extras=True)
    return {item.name: TypeAdapter(hints[item.name]) for item in fields(cls)}
