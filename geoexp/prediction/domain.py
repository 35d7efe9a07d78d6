"""The range check: whether a new row resembles the training rows, and if not, the reason."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from pydantic import Field

from geoexp.arrays import Floats, Mask
from geoexp.config.case import Assumption, StrictModel
from geoexp.dataset import CURVE_COLUMN, Dataset
from geoexp.evaluation.splits import get_inner_groups
from geoexp.expressions import Expression
from geoexp.prediction.assumptions import AssumedColumns
from geoexp.prediction.neighbourhood import Neighbourhood, compute_nearest_distances
from geoexp.schema import InputSchema

# Relative. Inputs that are each in range may combine to a term slightly beyond its own.
_TERM_MARGIN = 0.2


class DomainSettings(StrictModel):
    """`terms` are formulas that must stay near their training range, by label. In a formula,
    `target` stands for a training row's measured value and for a new row's prediction, and such a
    term only has an upper limit.

    `distance_threshold` is estimated where it is None. A model of format 1 also keeps its limit
    on the distance that ignores correlations, `max_standardized_distance`.
    """

    target: str
    terms: dict[str, str] = Field({})
    assumed: dict[str, Assumption] = Field({})
    distance_threshold: float | None = None
    max_standardized_distance: float | None = None


class Domain:
    """The training rows' ranges, categories, missing values, terms and neighbourhood."""

    def __init__(self, dataset: Dataset, schema: InputSchema, settings: DomainSettings) -> None:
        self.dataset, self.specs, self.settings = dataset, schema.specs, settings
        unchecked = [CURVE_COLUMN, *settings.assumed.keys() - set(schema.required)]
        self.training = dataset.frame.drop(columns=unchecked, errors="ignore")
        self.categories = {
            name: tuple(values.dropna().unique())
            for name, values in self.training.items()
            if self.specs[name].text
        }
        numbers = self.training.drop(columns=list(self.categories))
        self.ranges = {name: (values.min(), values.max()) for name, values in numbers.items()}
        self.neighbourhood = Neighbourhood(self.training, list(self.ranges), self.categories)
        self.assumed_columns = AssumedColumns(settings.assumed, dataset.frame)
        measured = numbers.assign(**{settings.target: dataset.y})
        self.terms = {
            label: expression
            for label, text in settings.terms.items()
            if set((expression := Expression.from_text(text)).variables) <= set(measured)
        }
        self.term_ranges = {
            label: _compute_term_range(
                term.evaluate_rows(measured), settings.target in term.variables
            )
            for label, term in self.terms.items()
        }

    @cached_property
    def distance_threshold(self) -> float:
        if self.settings.distance_threshold:
            return self.settings.distance_threshold
        groups = get_inner_groups(self.dataset.groups, self.neighbourhood.points)
        return self.neighbourhood.estimate_threshold(self.training, groups)

    def check_rows(self, frame: pd.DataFrame, predicted: Floats | None = None) -> pd.Series:
        """The reason why each row is out of range; an empty string where it is in range."""
        inputs = frame.reindex(columns=self.training.columns)
        violations = [*self._find_missing_inputs(inputs), *self._find_range_violations(inputs)]
        # The other checks would only restate these reasons.
        is_inside = ~np.any([mask for mask, _ in violations], axis=0)
        values = inputs.assign(**{self.settings.target: np.nan if predicted is None else predicted})
        combined = [*self._find_term_violations(values), self._find_distant_rows(inputs, is_inside)]
        violations += [(mask & is_inside, reason) for mask, reason in combined]
        violations += self.assumed_columns.find_unlike_rows(frame)
        return join_reasons(violations, frame.index)

    def _find_missing_inputs(self, inputs: pd.DataFrame) -> Iterator[tuple[Mask, str]]:
        """If a training row lacks the same inputs, the model was scored on such rows too."""
        missing_mask, training_mask = inputs.isna().to_numpy(), self.training.isna().to_numpy()
        patterns = np.unique(training_mask[training_mask.any(1) & ~training_mask.all(1)], axis=0)
        is_seen = np.zeros(len(inputs), bool)
        for pattern in patterns:
            is_seen |= ~missing_mask[:, ~pattern].any(1)
        for name, mask in zip(inputs, missing_mask.T, strict=True):
            yield mask & ~is_seen, f"{name} is missing"

    def _find_range_violations(self, inputs: pd.DataFrame) -> Iterator[tuple[Mask, str]]:
        for name, labels in self.categories.items():
            is_new = inputs[name].notna() & ~inputs[name].isin(labels)
            yield is_new.to_numpy(), f"{name} is a category not seen in training"
        for name, bounds in self.ranges.items():
            yield from _find_outside(
                name, inputs[name].to_numpy(float), bounds, self.specs[name].unit
            )

    def _find_term_violations(self, values: pd.DataFrame) -> Iterator[tuple[Mask, str]]:
        for label, expression in self.terms.items():
            yield from _find_outside(
                label, expression.evaluate_rows(values), self.term_ranges[label]
            )

    def _find_distant_rows(self, inputs: pd.DataFrame, is_checked: Mask) -> tuple[Mask, str]:
        points, mask = self.neighbourhood.transform_rows(inputs[is_checked]), is_checked.copy()
        distances = compute_nearest_distances(points, self.neighbourhood.points)
        mask[is_checked] = distances > self.distance_threshold
        if limit := self.settings.max_standardized_distance:
            spreads = self.neighbourhood.axis_spreads
            distances = compute_nearest_distances(
                points * spreads, self.neighbourhood.points * spreads
            )
            mask[is_checked] |= distances > limit
        return mask, "far from any training row"


def join_reasons(violations: Iterable[tuple[Mask, str]], index: pd.Index) -> pd.Series:
    """For each row, the reasons whose mask holds it, separated by semicolons."""
    reasons = np.full(len(index), "", dtype=object)
    for mask, reason in violations:
        reasons[mask] += f"; {reason}"
    return pd.Series(reasons, index, dtype="str").str.removeprefix("; ")


def _compute_term_range(values: Floats, reads_target: bool) -> tuple[float, float]:
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if reads_target:
        return -np.inf, high
    return low - _TERM_MARGIN * abs(low), high + _TERM_MARGIN * abs(high)


def _find_outside(
    name: str, values: Floats, bounds: tuple[float, float], unit: str = ""
) -> Iterator[tuple[Mask, str]]:
    low, high = bounds
    start = f"{low:.4g} to" if np.isfinite(low) else "up to"
    span = f"{start} {high:.4g} {unit}".strip()
    yield values < low, f"{name} is below the training range ({span})"
    yield values > high, f"{name} is above the training range ({span})"
