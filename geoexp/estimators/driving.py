"""The dynamic pile-driving formulas (Table 1 of the pile paper), raw or calibrated.

They hold for a pile driven by an impact hammer. Columns are in the pile case's units: kN, m, kN·m,
GPa for Ep, and mm for the set S.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pydantic import NonNegativeFloat, PositiveFloat

from geoexp.estimators.constant_fitting import fit_constants
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.formula import Formula
from geoexp.expressions import Expression

_CONCRETE_UNIT_WEIGHT = 25
# The value of each optional column where it is not given, and the note that says so.
_DEFAULTS = {
    "A": ("pi*D^2/4", "Where A is not given, the pile is taken as solid and round."),
    "Ep": ("30", "Where Ep is not given, it is 30 GPa."),
}
_DANISH = "E/(S/1000 + sqrt(E*L/(2000000*A*Ep)))"


class DrivingFormula(Formula):
    """Calibration minimises the squared logarithm of measured/predicted, as the scatter grows
    with capacity. The constants then absorb the formula's errors, and are no longer physical.

    A set below `min_set_mm` is raised to it.
    """

    calibrate: bool = True
    min_set_mm: NonNegativeFloat = 0.0

    tasks = ("regression",)
    predicted_column = ("Qu", "kN")
    title: ClassVar[str]
    formula: ClassVar[str]
    constant_bounds: ClassVar[dict[str, tuple[float, float]]]

    state_keys = ("constants", "assumed")

    def explain_unusable_rows(self, frame: pd.DataFrame, inputs: Sequence[str]) -> Any:
        template = self._make_template(list(frame))
        return template.substitute_variables(self._get_given_constants()).explain_missing(frame)

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.constants_, self.standard_errors_ = self._get_given_constants(), {}
        self.assumed_ = [
            name for name in self.optional_columns if np.isnan(self._get_column(rows.X, name)).any()
        ]
        if self.calibrate:
            template, columns = self._make_template(self.column_names), self._decode_columns(rows.X)
            fit = fit_constants(
                template, self.constants_, columns, rows, "log", self.constant_bounds
            )
            self.constants_, self.standard_errors_ = fit.values, fit.standard_errors

    def get_expression(self) -> Expression:
        return self._make_template(self.column_names).substitute_variables(self.constants_)

    def describe_fit(self) -> FitDescription:
        return FitDescription(
            self.constants_,
            list(self.constants_) if self.calibrate else [],
            assumptions=[_DEFAULTS[name][1] for name in self.assumed_],
            unreported_settings=("calibrate", *(() if self.min_set_mm else ("min_set_mm",))),
            method=self.title
            + (", calibrated by least squares on logarithms" if self.calibrate else ""),
        )

    def _get_given_constants(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.constant_bounds}

    def _make_template(self, columns: Sequence[str]) -> Expression:
        inputs = {
            name: f"coalesce({name}, {default})" if name in columns else default
            for name, (default, _) in _DEFAULTS.items()
        }
        inputs |= {"S": f"max(S, {self.min_set_mm})"} if self.min_set_mm else {}
        expressions = {name: Expression.from_text(text) for name, text in inputs.items()}
        return Expression.from_text(self.formula).substitute_variables(expressions)


class Hiley(DrivingFormula):
    """`compression_mm` is C1 + C2 + C3, the elastic compression of the cap, pile and soil."""

    efficiency: PositiveFloat = 0.7
    restitution: NonNegativeFloat = 0.4
    compression_mm: PositiveFloat = 15.0

    title = "Hiley's formula"
    formula = (
        f"W_p = {_CONCRETE_UNIT_WEIGHT}*A*L;"
        "1000*efficiency*W*H/(S + compression_mm/2)*((W + restitution^2*W_p)/(W + W_p))"
    )
    required_columns = ("D", "W", "H", "S", "L")
    optional_columns = ("A",)
    constant_bounds: ClassVar = {
        "efficiency": (0.01, 20),
        "restitution": (0, 1),
        "compression_mm": (0.1, 500),
    }

    def describe_fit(self) -> FitDescription:
        description = super().describe_fit()
        note = f"The pile weighs {_CONCRETE_UNIT_WEIGHT} kN/m³, as concrete."
        return replace(description, assumptions=[*description.assumptions, note])


class Winkler(DrivingFormula):
    """It grows without bound as the set nears zero, and has no value at refusal."""

    K: PositiveFloat = 0.2

    title = "Winkler's formula"
    formula = "1000*K*W*H/S"
    required_columns = ("W", "H", "S")
    constant_bounds: ClassVar = {"K": (1e-4, 100)}


class Danish(DrivingFormula):
    efficiency: PositiveFloat = 0.7

    title = "the Danish formula"
    formula = f"E = efficiency*W*H; {_DANISH}"
    required_columns = ("D", "W", "H", "S", "L")
    optional_columns = ("A", "Ep")
    constant_bounds: ClassVar = {"efficiency": (0.01, 20)}


class ModifiedHiley(DrivingFormula):
    compression_mm: PositiveFloat = 15.0

    title = "Hiley's formula with the measured energy"
    formula = "1000*EMX/(S + compression_mm/2)"
    required_columns = ("EMX", "S")
    constant_bounds: ClassVar = {"compression_mm": (0.1, 500)}


class ModifiedDanish(DrivingFormula):
    """The formula has no constant of its own, so calibration scales it by `factor`."""

    factor: PositiveFloat = 1.0

    title = "the Danish formula with the measured energy"
    formula = f"E = EMX; factor*{_DANISH}"
    required_columns = ("EMX", "D", "S", "L")
    optional_columns = ("A", "Ep")
    constant_bounds: ClassVar = {"factor": (0.01, 100)}
