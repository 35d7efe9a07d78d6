"""Bekker's law as an estimator of sinkage."""

from collections.abc import Iterator
from typing import Any, ClassVar

import numpy as np
import pandas as pd
lazy import scipy.optimize

from geoexp.arrays import Floats, Ints
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.formula import Formula
from geoexp.estimators.standard_errors import estimate_standard_errors
from geoexp.expressions import Expression
from geoexp.physics.sinkage import REFERENCE_RATE
from geoexp.results.result_table import FINAL_MODEL, ResultTable, make_result_table


class Bekker(Formula):
    """Least squares on sinkage. With one plate size, only n and the combined modulus k exist.

    The fit moves n, ln k at the smallest and at the largest plate, and the rate's power m. Unlike
    kc and kφ these are of similar size, and keep the modulus positive between the plates.
    """

    tasks = ("regression",)
    predicted_column = ("Z", "mm")
    required_columns: ClassVar[tuple[str, ...]] = ("P", "b")

    state_keys = ("sizes", "free", "values", "errors")

    def fit_arrays(self, rows: TrainingRows) -> None:
        inputs = np.column_stack([self._get_column(rows.X, n) for n in self.required_columns])
        rows = rows.select_rows(np.flatnonzero(~np.isnan(inputs).any(axis=1)))
        columns = self._decode_columns(rows.X)
        sizes = columns["b"] / 1000
        has_rates = "V" in self.required_columns and bool(np.ptp(columns["V"]))
        self.sizes_ = [float(sizes.min()), float(sizes.max())]
        self.free_ = [True, True, bool(np.ptp(sizes)), has_rates]
        log_modulus = np.log((columns["P"].mean() or 1) / (rows.y.mean() / 1000))
        start = np.array([1, log_modulus, log_modulus, 0])[self.free_]
        low, high = np.array([[0.05, -50, -50, -5], [10, 80, 80, 5]])[:, self.free_]
        template = self._get_template()
        fit = scipy.optimize.least_squares(
            lambda values: (
                template.evaluate_rows(columns | self._list_template_values(values)) - rows.y
            ),
            start,
            "3-point",
            (low, high),
        )
        self.values_ = fit.x
        self.errors_ = self._estimate_errors(fit.jac, fit.fun, rows.groups)

    def get_expression(self) -> Expression:
        return self._get_template().substitute_variables(self._list_template_values(self.values_))

    def describe_fit(self) -> FitDescription:
        constants = self._decode_constants(self.values_)
        note = "With one plate size, kc and kφ cannot be told apart; k is kc/b + kφ."
        return FitDescription(
            constants,
            list(constants),
            assumptions=[] if self.free_[2] else [note],
            method="Bekker's law, fitted by least squares on the sinkage",
        )

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        frame = pd.DataFrame(self.describe_fit().constants.items(), columns=["parameter", "value"])
        frame["standard error"] = self.errors_
        caption = f"Bekker's parameters, in kN and m, with errors clustered by group, {FINAL_MODEL}"
        yield make_result_table("bekker_parameters", caption, frame)

    def _decode_constants(self, values: Floats) -> dict[str, float]:
        n, log_small, *others = values.tolist()
        constants = {"n": n, "k": float(np.exp(log_small))}
        if self.free_[2]:
            small, large = constants.pop("k"), float(np.exp(others[0]))
            kc = (small - large) / (1 / self.sizes_[0] - 1 / self.sizes_[1])
            constants |= {"kc": kc, "kphi": large - kc / self.sizes_[1]}
        return constants | ({"m": others[-1]} if self.free_[3] else {})

    def _get_template(self) -> Expression:
        modulus = "max(kc/(b/1000) + kphi, k_min)" if self.free_[2] else "k"
        rate_factor = f"*(V/{REFERENCE_RATE})^m" if self.free_[3] else ""
        return Expression.from_text(f"K = {modulus}{rate_factor}; 1000*(P/K)^(1/n)")

    def _list_template_values(self, values: Floats) -> dict[str, float]:
        # Far beyond the plates tested, kc/b + kφ can fall to zero.
        minimum = float(np.exp(values[1 : 2 + self.free_[2]].min()) / 10)
        return self._decode_constants(values) | {"k_min": minimum}

    def _estimate_errors(self, jacobian: Floats, residuals: Floats, groups: Ints) -> Floats:
        """For the constants, from the Jacobian by the parameters that the fit moved."""
        to_constants = scipy.optimize.approx_fprime(
            self.values_, lambda values: list(self._decode_constants(values).values())
        )
        return estimate_standard_errors(jacobian @ np.linalg.inv(to_constants), residuals, groups)


class BekkerRate(Bekker):
    """The modulus is multiplied by (V/30 mm/s)^m."""

    required_columns = ("P", "b", "V")
