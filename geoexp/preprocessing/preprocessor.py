"""Transforms a table's columns to an estimator's inputs, fitted on training rows only."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from geoexp.arrays import Floats, Mask
from geoexp.config.model import Prepare
from geoexp.evaluation.correlation import compute_correlations
from geoexp.preprocessing.pca import PrincipalComponents
from geoexp.preprocessing.scaling import Scaler

_CHAINED_ROUNDS = 5
# An input is nearly constant if its central 90 % of values span at most this share of its median.
_NEARLY_CONSTANT_SPAN = 0.05


@dataclass
class Preprocessor:
    """Outliers, selection, imputation, categories and principal components, in that order.

    Selection never removes `protected_columns`, and `passthrough_columns` are not transformed.
    With `keeps_raw_values`, for a formula, nothing is imputed and categories stay labels.
    """

    numeric_columns: tuple[str, ...]
    categorical_columns: tuple[str, ...]
    protected_columns: tuple[str, ...]
    passthrough_columns: tuple[str, ...]
    options: Prepare
    pca: bool
    keeps_raw_values: bool = False

    state_keys: ClassVar = (
        "input_bounds",
        "low",
        "high",
        "selected",
        "levels",
        "centre",
        "covariance",
        "components",
    )

    def fit_transform(
        self, frame: pd.DataFrame, y: Floats, rng: np.random.Generator
    ) -> tuple[pd.DataFrame, Mask]:
        """The estimator's training inputs, and a mask of the rows of `frame` that were kept."""
        numbers = frame[list(self.numeric_columns)]
        self._fit_fences(numbers)
        keep_mask = np.ones(len(frame), bool)
        if self.options.outliers == "drop":
            inside = ~((numbers < self.low_) | (numbers > self.high_)).any(axis=1).to_numpy()
            keep_mask = inside if inside.sum() >= 2 else keep_mask
        frame, numbers = frame[keep_mask], self._clip_outliers(numbers[keep_mask])
        self.input_bounds_ = self._find_input_bounds(numbers)
        self.selected_ = self._select_inputs(numbers, y[keep_mask])
        self.levels_ = {
            name: sorted(frame[name].dropna().unique()) for name in self.categorical_columns
        }

        values = numbers.to_numpy(dtype=float)
        self.centre_ = numbers.median().fillna(0).to_numpy()
        self.covariance_ = None
        if self.options.impute == "multiple":
            values = self._draw_imputations(values, rng)
            self.centre_, self.covariance_ = values.mean(0), np.atleast_2d(np.cov(values.T))
        encoded = self._encode_categories(self._impute_missing(values), frame)
        self.components_ = PrincipalComponents.from_values(encoded) if self.pca else None
        return self._append_passthrough(encoded, frame), keep_mask

    def transform(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Inputs for every row: a new row is never dropped."""
        values = self._clip_outliers(frame[list(self.numeric_columns)]).to_numpy(dtype=float)
        if self.input_bounds:
            bounds = [
                self.input_bounds.get(name, (-np.inf, np.inf)) for name in self.numeric_columns
            ]
            values = values.clip(*np.transpose(bounds))
        return self._append_passthrough(
            self._encode_categories(self._impute_missing(values), frame), frame
        )

    @property
    def input_bounds(self) -> dict[str, tuple[float, float]]:
        """The range that a column's new values are clipped to. Format 1 has none."""
        return getattr(self, "input_bounds_", {})

    def _find_input_bounds(self, numbers: pd.DataFrame) -> dict[str, tuple[float, float]]:
        """A nearly constant input is not extrapolated: one odd value would be dozens of SDs away.

        A protected column is exempt, since a formula or a curve depends on it.
        """
        bounds = {}
        for name in [name for name in self.numeric_columns if name not in self.protected_columns]:
            values = numbers[name].to_numpy(dtype=float)
            if len(values := values[~np.isnan(values)]):
                minimum, low, median, high, maximum = np.quantile(values, [0, 0.05, 0.5, 0.95, 1])
                if high - low <= _NEARLY_CONSTANT_SPAN * abs(median):
                    bounds[name] = float(minimum), float(maximum)
        return bounds

    def _fit_fences(self, numbers: pd.DataFrame) -> None:
        self.low_, self.high_ = np.full((2, numbers.shape[1]), [[-np.inf], [np.inf]])
        if self.options.outliers != "keep":
            first, third = numbers.quantile([0.25, 0.75]).to_numpy()
            # With no spread between the quartiles, every other value would be an outlier.
            fence_width = np.where(third > first, self.options.fence * (third - first), np.inf)
            self.low_, self.high_ = (
                np.nan_to_num(first) - fence_width,
                np.nan_to_num(third) + fence_width,
            )

    def _clip_outliers(self, numbers: pd.DataFrame) -> pd.DataFrame:
        is_clipped = self.options.outliers == "clip"
        return numbers.clip(self.low_, self.high_, axis=1) if is_clipped else numbers

    def _select_inputs(self, numbers: pd.DataFrame, y: Floats) -> list[str]:
        if self.options.select_p is None or numbers.empty:
            return list(self.numeric_columns)
        p = compute_correlations(numbers, pd.Series(y, numbers.index))["p"].fillna(1)
        is_selected = (p < self.options.select_p) | p.index.isin(self.protected_columns)
        return list(p.index[is_selected]) or [p.idxmin()]

    def _draw_imputations(self, values: Floats, rng: np.random.Generator) -> Floats:
        """One completed table, by chained regressions with predictive mean matching.

        Each missing cell takes the measured value of one of the five nearest rows.
        """
        missing_mask = np.isnan(values)
        values = np.where(missing_mask, self.centre_, values)
        columns = np.flatnonzero(missing_mask.any(0) & ~missing_mask.all(0))
        for column in np.tile(columns, _CHAINED_ROUNDS if len(columns) > 1 else 1):
            scaled = Scaler.from_values(values, "standard").transform(values)
            others = np.column_stack([np.delete(scaled, column, axis=1), np.ones(len(values))])
            donors = np.flatnonzero(~missing_mask[:, column])
            # A bootstrap sample carries the uncertainty of the regression itself.
            sample = rng.choice(donors, len(donors))
            expected = others @ np.linalg.lstsq(others[sample], scaled[sample, column])[0]
            # Rounded, so that equal rows tie in any unit.
            expected = expected.round(9)
            donors = donors[np.argsort(expected[donors], kind="stable")]
            nearest = np.searchsorted(expected[donors], expected[missing_mask[:, column]])
            donor_indices = (nearest + rng.integers(-2, 3, len(nearest))).clip(0, len(donors) - 1)
            values[missing_mask[:, column], column] = values[donors[donor_indices], column]
        return values

    def _impute_missing(self, values: Floats) -> Floats:
        """Imputes the median or, after multiple imputation, the mean given the other inputs."""
        if self.keeps_raw_values:
            return values
        missing_mask = np.isnan(values)
        filled = np.where(missing_mask, self.centre_, values)
        if self.covariance_ is not None:
            is_varying = self.covariance_.diagonal() > (1e-12 * self.centre_) ** 2
            for missing in np.unique(missing_mask[missing_mask.any(1)], axis=0):
                rows, known = (missing_mask == missing).all(1), ~missing
                # Inverted as correlations, since pinv ignores the columns in small units.
                covariance = self.covariance_[np.ix_(known, known)]
                sd = np.where(is_varying, np.sqrt(self.covariance_.diagonal()), np.inf)[known]
                precision = np.linalg.pinv(covariance / np.outer(sd, sd)) / np.outer(sd, sd)
                slopes = precision @ self.covariance_[np.ix_(known, missing)]
                conditional_mean = (
                    self.centre_[missing] + (values[rows] - self.centre_)[:, known] @ slopes
                )
                filled[np.ix_(rows, missing)] = conditional_mean
        return filled

    def _encode_categories(self, values: Floats, frame: pd.DataFrame) -> pd.DataFrame:
        columns: dict[str, ArrayLike] = {
            name: values[:, self.numeric_columns.index(name)] for name in self.selected_
        }
        for name, levels in self.levels_.items():
            if self.keeps_raw_values:
                columns[name] = frame[name].astype("str")
            else:
                columns |= {f"{name} = {x}": (frame[name] == x).to_numpy(float) for x in levels}
        return pd.DataFrame(columns, frame.index)

    def _append_passthrough(self, encoded: pd.DataFrame, frame: pd.DataFrame) -> pd.DataFrame:
        inputs = self.components_.transform(encoded) if self.components_ else encoded
        return inputs.assign(**{name: frame.get(name, np.nan) for name in self.passthrough_columns})
