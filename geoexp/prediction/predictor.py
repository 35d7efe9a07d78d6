"""Everything between a user's row and its answer."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import ValidationError

from geoexp.arrays import Mask
from geoexp.config.case import Design
from geoexp.dataset import Dataset
from geoexp.errors import UserError
from geoexp.prediction.calibration import Calibration, HeldOut
from geoexp.prediction.domain import Domain, join_reasons
from geoexp.prediction.intervals import calibrate_interval
from geoexp.prediction.pipeline import Pipeline
from geoexp.prediction.resistance import estimate_resistance_factor
from geoexp.prediction.worst_class import calibrate_class_thresholds, find_worst_plausible
from geoexp.schema import InputSchema, Target
lazy from geoexp.config.messages import format_validation_error

_COVERAGE_RANGE = (0.5, 0.999)


@dataclass(frozen=True, kw_only=True)
class Predictor:
    """A trained model. `Trainer.fit` makes one, for each fold and for the saved model.

    `calibration` follows from `held_out`. `monotone` has the declared trends, and `site_column`
    is the column whose labels tell the sites of new rows apart.
    """

    estimator_name: str
    schema: InputSchema
    target: Target
    design: Design | None
    is_synthetic: bool
    monotone: Mapping[str, int]
    pipeline: Pipeline
    training: Dataset
    domain: Domain
    calibration: Calibration
    held_out: HeldOut | None = None
    site_column: str | None = None

    @property
    def can_give_phi(self) -> bool:
        return self.training.sites is not None and not (self.is_synthetic or self.target.classes)

    @property
    def design_mask(self) -> Mask:
        """The training rows whose held-out predictions count for φ: those with a design value."""
        if not self.held_out:
            return np.zeros(len(self.training.y), bool)
        masks = [mask for mask, _ in self._find_design_violations(self.training.frame)]
        is_positive = (self.held_out.predicted > 0) & (self.training.y > 0)
        return np.asarray(is_positive & ~np.any([self.held_out.is_guarded, *masks], axis=0))

    def apply_held_out(self, held_out: HeldOut, coverage: float | None = None) -> Self:
        """A copy whose interval or class thresholds, and whose φ, follow from `held_out`."""
        predictor = replace(self, held_out=held_out)
        coverage = coverage or self.calibration.coverage
        changes: dict[str, Any] = {"coverage": coverage}
        # A formula has no output outside its domain.
        mask = np.isfinite(held_out.predicted).reshape(len(held_out.sites), -1).all(1)
        y, predicted, sites = held_out.select_rows(self.training.y, mask)
        if self.target.classes:
            changes["class_thresholds"] = calibrate_class_thresholds(y, predicted, sites, coverage)
        elif len(np.unique(sites)) > 1:
            low, high = self.pipeline.output_bounds_
            is_positive = low >= 0 and high == np.inf and bool(predicted.min() >= 0)
            changes["interval"] = calibrate_interval(y, predicted, sites, is_positive, coverage)
        if self.design and self.can_give_phi:
            rows = held_out.select_rows(self.training.y, predictor.design_mask)
            factor = estimate_resistance_factor(*rows, self.design)
            changes["missing_factor_reason"] = factor if isinstance(factor, str) else None
            changes["resistance_factor"] = None if isinstance(factor, str) else factor
        return replace(predictor, calibration=self.calibration.model_copy(update=changes))

    def apply_options(
        self, coverage: float | None = None, design: Mapping[str, Any] | None = None
    ) -> Self:
        """A copy for another `coverage`, or other values of `case.design`, without a refit."""
        predictor = replace(self, design=self._override_design(design)) if design else self
        is_same_coverage = coverage in (None, self.calibration.coverage)
        low, high = _COVERAGE_RANGE
        if not (is_same_coverage or (isinstance(coverage, float) and low <= coverage <= high)):
            raise UserError(
                f"coverage={coverage} is not allowed. Give a share from {low} to {high}."
            )
        if self.held_out and (design or not is_same_coverage):
            return predictor.apply_held_out(self.held_out, coverage)
        if not is_same_coverage:
            raise UserError(
                f"coverage={coverage} needs the model's held-out predictions, and it has none: it "
                "has unordered classes, or was saved by release 0.1.0 or with "
                "evaluation.intervals=false. Leave out coverage, or train it again."
            )
        return predictor

    def predict(self, frame: pd.DataFrame, estimate: pd.DataFrame | None = None) -> pd.DataFrame:
        """Values, range check and design value, for a frame in the case's names and units.

        `estimate` replaces the result of `estimate_values`. A row that is in range has a `reason`
        if it gets no design value.
        """
        estimate = self.estimate_values(frame) if estimate is None else estimate
        predicted = None if self.target.classes else estimate["predicted"].to_numpy()
        reasons = self.pipeline.explain_invalid_rows(frame)
        reasons = reasons.mask(reasons == "", self.domain.check_rows(frame, predicted))
        is_guarded = estimate["is_guarded"] & (reasons == "")
        reasons = reasons.mask(is_guarded, "the prediction is a numerical limit, not the model's")
        result = estimate.drop(columns=["phi", "is_guarded"], errors="ignore")
        result = result.assign(unit=self.target.unit, in_range=reasons == "", reason=reasons)
        if self.design and not self.target.classes:
            violations = list(self._find_design_violations(frame))
            # For synthetic data, the column `trained_on` gives the reason.
            if (reason := self.calibration.missing_factor_reason) and not self.is_synthetic:
                violations.append((estimate["phi"].isna().to_numpy(), f"there is no φ: {reason}"))
            causes = join_reasons(violations, frame.index)
            is_withheld = result["in_range"] & (causes != "")
            result["reason"] = reasons.mask(is_withheld, "no design value: " + causes)
            factored = estimate["predicted"] * estimate["phi"]
            result["factored"] = factored.where(result["reason"] == "")
        result = result.assign(**self.pipeline.predict_parameters(frame))
        return result.assign(trained_on="synthetic data") if self.is_synthetic else result

    def estimate_values(self, frame: pd.DataFrame) -> pd.DataFrame:
        """The numbers alone, with no check: `predicted` and `is_guarded`; and either `lower`,
        `upper` and `phi`, or a `p_` column for each class and, if ordered, `worst_plausible`.
        """
        (output, is_guarded), calibration = self.pipeline.predict_guarded(frame), self.calibration
        columns: dict[str, Any]
        if self.target.classes:
            classes = np.array(self.target.classes)
            columns = {"predicted": classes[output.argmax(1)]}
            columns |= {f"p_{name}": p for name, p in zip(classes, output.T, strict=True)}
            if thresholds := calibration.class_thresholds:
                columns["worst_plausible"] = classes[find_worst_plausible(output, thresholds)]
            # A formula gives no class outside its domain.
            for name in columns.keys() & {"predicted", "worst_plausible"}:
                columns[name] = pd.Series(columns[name], frame.index).mask(np.isnan(output[:, 0]))
        else:
            columns = {"predicted": output, "lower": np.nan, "upper": np.nan}
            if interval := calibration.interval:
                bounds = np.clip(interval.compute_bounds(output), *self.pipeline.output_bounds_)
                columns["lower"], columns["upper"] = bounds
            factor = calibration.resistance_factor
            columns["phi"] = factor.phi if factor else np.nan
        return pd.DataFrame(columns | {"is_guarded": is_guarded}, frame.index)

    def _find_design_violations(self, frame: pd.DataFrame) -> Iterator[tuple[Mask, str]]:
        """The rows that φ does not describe, although they may resemble training rows."""
        for name in self.schema.required:
            yield frame[name].isna().to_numpy(), f"{name} is missing"
        yield from self.domain.assumed_columns.find_incomplete_rows(frame)

    def _override_design(self, overrides: Mapping[str, Any]) -> Design:
        if not self.design:
            raise UserError("case.design does not apply: this model's case has no design value.")
        for name in sorted(overrides.keys() & {"sites", "assumed", "limits"}):
            raise UserError(f"case.design.{name} is fixed by training. Train again to change it.")
        try:
            return Design.model_validate(dict(self.design) | dict(overrides))
        except ValidationError as error:
            raise UserError(format_validation_error(error, Design, "case.design.")) from error
