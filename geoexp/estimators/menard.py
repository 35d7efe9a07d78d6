"""Menard's relation as an estimator."""

from collections.abc import Collection

import numpy as np
from pydantic import PositiveFloat

from geoexp.errors import UserError
from geoexp.estimators.constant_fitting import fit_constants
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.formula import Formula
from geoexp.expressions import Expression
from geoexp.physics.pressuremeter import get_sand_alpha

_FORMULA = Expression.from_text("alpha*E0")


class Menard(Formula):
    """Em = α·E0, with a single α, since a test row's own Em/Pl would leak its target.

    α is `alpha` if set, else the least-squares value if `calibrate`, else the table's for sand at
    the training rows' median Em/Pl.
    """

    alpha: PositiveFloat | None = None
    calibrate: bool = True

    tasks = ("regression",)
    predicted_column = ("Em", "MPa")
    required_columns = ("E0",)
    optional_columns = ("Pl",)

    state_keys = ("alpha",)

    def get_skip_reason(self, columns: Collection[str]) -> str | None:
        if not (self.alpha or self.calibrate or "Pl" in columns):
            return "the table's α needs a column for Pl; give one, or set model.alpha"
        return super().get_skip_reason(columns)

    def fit_arrays(self, rows: TrainingRows) -> None:
        self.standard_errors_ = {}
        if self.alpha:
            self.alpha_ = self.alpha
        elif self.calibrate:
            columns = self._decode_columns(rows.X)
            fit = fit_constants(_FORMULA, {"alpha": 1}, columns, rows, "squares")
            self.alpha_, self.standard_errors_ = fit.values["alpha"], fit.standard_errors
        else:
            try:
                self.alpha_ = float(
                    get_sand_alpha(np.nanmedian(rows.y / self._get_column(rows.X, "Pl")))
                )
            except ValueError as error:
                raise UserError(f"{error}. Set model.alpha, or model.calibrate=true.") from error

    def get_expression(self) -> Expression:
        return _FORMULA.substitute_variables({"alpha": self.alpha_})

    def describe_fit(self) -> FitDescription:
        fitted = ["alpha"] if self.calibrate and not self.alpha else []
        return FitDescription(
            {"alpha": self.alpha_},
            fitted,
            unreported_settings=("calibrate",),
            method="Menard's relation, Em = α·E0",
        )
