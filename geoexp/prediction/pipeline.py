"""A preprocessor and an estimator as one model, on frames in the case's units."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Mask
from geoexp.dataset import Dataset
from geoexp.errors import UserError
from geoexp.estimators.base import Estimator
from geoexp.estimators.formula import Formula
from geoexp.preprocessing.preprocessor import Preprocessor

# A positive target is never predicted below this fraction of its minimum training value.
_FLOOR_FRACTION = 0.1
# An extrapolated logarithm grows exponentially, so it is limited to this multiple of the maximum.
_LOG_CEILING_FACTOR = 2.0


@dataclass
class Pipeline:
    """Everything that is fitted, except by tuning. Unlike scikit-learn's, it may drop rows.

    `class_count` is 0 for regression. `bounds` is the physical range of the target.
    """

    preprocessor: Preprocessor
    estimator: Estimator
    class_count: int
    bounds: tuple[float | None, float | None]

    state_keys: ClassVar = (
        "members",
        "dropped_row_count",
        "output_bounds",
        "log_reference",
        "log_ceiling",
    )

    def clone_with_settings(self, settings: dict[str, Any]) -> Self:
        return replace(self, estimator=self.estimator.clone_with_settings(settings))

    def clone_for_calibration(self, settings: dict[str, Any]) -> Self:
        """Most of a run's fits only calibrate intervals, so an ensemble may be smaller in them."""
        clone = self.clone_with_settings(settings)
        return clone.clone_with_settings(clone.estimator.get_calibration_settings())

    def fit(self, dataset: Dataset, validation: Dataset | None = None) -> Self:
        """After multiple imputation there is one member for each completed table."""
        options, numbers = self.preprocessor.options, list(self.preprocessor.numeric_columns)
        is_multiple = options.impute == "multiple" and dataset.frame[numbers].isna().any(axis=None)
        self.fit_target_encoding(dataset.y)
        self.members_: list[tuple[Preprocessor, Estimator]] = []
        for imputation in range(options.imputations if is_multiple else 1):
            preprocessor, rows = self.fit_preprocessor(dataset, imputation)
            pair = None
            if validation:
                pair = preprocessor.transform(validation.frame), self.encode_target(validation.y)
            estimator = replace(self.estimator).fit(rows.frame, rows.y, rows.groups, pair)
            self.members_.append((preprocessor, estimator))
            self.dropped_row_count_ = len(dataset.y) - len(rows.y)
        return self

    def fit_target_encoding(self, y: Floats) -> Self:
        """Learns the range of predictions and the target's transform from the training targets."""
        low, high = self.bounds
        low = (0 if y.min() >= 0 else -np.inf) if low is None else low
        if low == 0 and high is None:
            # A formula keeps its own value, however small.
            low = float(y.min()) * (1e-9 if self.estimator.is_physical else _FLOOR_FRACTION)
        self.output_bounds_ = float(low), np.inf if high is None else high
        if self.preprocessor.options.target_transform == "log":
            self._check_log_domain(y)
        if self.fits_logarithm:
            # Relative to the geometric mean, the logarithm does not depend on the target's unit.
            self.log_reference_ = float(np.exp(np.log(y).mean()))
            self.log_ceiling_ = float(np.log(_LOG_CEILING_FACTOR * y.max() / self.log_reference_))
        return self

    def encode_target(self, y: Floats) -> Floats:
        if not self.fits_logarithm:
            return y
        self._check_log_domain(y)
        return np.log(y / self.log_reference_)

    def decode_output(self, output: Floats) -> tuple[Floats, Mask]:
        """An estimator's output in the target's unit and range, and where a guard replaced it."""
        is_guarded = np.zeros(len(output), bool)
        if self.class_count:
            return output, is_guarded
        if self.fits_logarithm:
            is_guarded = output > self.log_ceiling_
            output = self.log_reference_ * np.exp(output.clip(max=self.log_ceiling_))
        low, high = self.output_bounds_
        if self.estimator.is_unbounded:
            return output, (output < low) | (output > high)
        # A physical lower bound is 0 or negative, so a positive one is the numerical floor.
        return output.clip(low, high), is_guarded | ((output < low) & (low > 0))

    def fit_preprocessor(
        self, dataset: Dataset, imputation: int = 0
    ) -> tuple[Preprocessor, Dataset]:
        """A fitted copy of the preprocessor, and the estimator's training rows.

        The target's encoding must have been fitted.
        """
        preprocessor = replace(self.preprocessor)
        rng = np.random.default_rng([self.estimator.random_state, imputation])
        y = self.encode_target(dataset.y)
        inputs, keep_mask = preprocessor.fit_transform(dataset.frame, y, rng)
        return preprocessor, Dataset(inputs, y[keep_mask], dataset.groups[keep_mask])

    def predict_raw(self, frame: pd.DataFrame) -> Floats:
        """A value for each row, or a probability for each row and class."""
        return self.predict_guarded(frame)[0]

    def predict_guarded(self, frame: pd.DataFrame) -> tuple[Floats, Mask]:
        """`predict_raw`, and a mask of the rows whose value is a numerical guard's.

        A physical bound, such as 100 for a share in %, is applied and flags no row. A formula
        gives NaN outside its domain; see `explain_invalid_rows`.
        """
        outputs = [
            estimator.predict_encoded(preprocessor.transform(frame), self.class_count)
            for preprocessor, estimator in self.members_
        ]
        mean = np.mean(outputs, axis=0)
        if not (self.estimator.is_formula or np.isfinite(mean).all()):
            raise FloatingPointError("the model's output is not finite; its training diverged")
        values, is_guarded = self.decode_output(mean)
        for (_, estimator), output in zip(self.members_, outputs, strict=True):
            # Nets and Gaussian processes limit their own output, which may explode.
            for limit in getattr(estimator, "output_bounds_", ()):
                if limit and not self.class_count:
                    is_guarded |= np.isclose(output, limit, rtol=1e-9, atol=0)
        return values, is_guarded

    def explain_invalid_rows(self, frame: pd.DataFrame) -> pd.Series:
        """Why a formula gives a row no number, or none to rely on; otherwise an empty string."""
        if not isinstance(estimator := self.fitted_estimator, Formula):
            return pd.Series("", frame.index, "str")
        reasons = estimator.explain_invalid_rows(self.fitted_preprocessor.transform(frame))
        if estimator.is_unbounded:
            reasons[self.predict_guarded(frame)[1]] = (
                "the formula's value is outside the target's range"
            )
        return pd.Series(reasons, frame.index, "str")

    def predict_parameters(self, frame: pd.DataFrame) -> dict[str, Floats]:
        """A physical model's. After multiple imputation, no single set gives the members' mean."""
        if len(self.members_) > 1 or not self.estimator.predicted_column:
            return {}
        return self.fitted_estimator.predict_parameters(self.fitted_preprocessor.transform(frame))

    def _check_log_domain(self, y: Floats) -> None:
        if self.class_count:
            raise UserError("prepare.target_transform=log is for regression, not classification.")
        if y.min() <= 0:
            raise UserError(
                f"prepare.target_transform=log needs a positive target, and its minimum is "
                f"{y.min():g}. Remove such rows with data.filter, or the transform."
            )

    @property
    def fits_logarithm(self) -> bool:
        """Whether the estimator receives ln(y/`log_reference_`), and so predicts a median.

        A formula is in the target's unit, so it always receives the target itself.
        """
        is_requested = self.preprocessor.options.target_transform == "log"
        return is_requested and not self.estimator.is_physical

    @property
    def fitted_estimator(self) -> Estimator:
        return self.members_[0][1]

    @property
    def fitted_preprocessor(self) -> Preprocessor:
        return self.members_[0][0]
