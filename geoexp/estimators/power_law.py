"""`model=power_law`: a·x₁^b₁·x₂^b₂…, by least squares on logarithms."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import Tags

from geoexp.arrays import Floats
from geoexp.errors import IncompatibleModelError
from geoexp.estimators.fit_types import FitDescription, TrainingRows
from geoexp.estimators.formula import Formula, explain_missing_columns
from geoexp.estimators.standard_errors import estimate_standard_errors
from geoexp.expressions import Expression, quote_label, quote_name

# An input with zeros is shifted by this fraction of its mean, which holds in any unit.
_SHIFT_FRACTION = 0.1
# A factor is redundant if the earlier ones leave less than this fraction of its SD unexplained.
_MIN_INDEPENDENT_FRACTION = 0.01
_MAX_LOG_CONSTANT = 600


@dataclass(frozen=True)
class _Factor:
    """exp(b·`logarithm`), whose formula is b between the two parts of `template`.

    A category's formula has the multiplier exp(b) in place of b.
    """

    name: str
    template: tuple[str, str]
    logarithm: Floats
    is_category: bool = False


class PowerLaw(Formula):
    """The factor of an input x is x^b; (x + c)^b if x has zeros; exp(b·x) if it has negatives.

    `input_minimums` overrides the training rows' minimum in that choice, so that every fold has the
    same form. Each category has a multiplier, which is 1 for the most frequent and for an unseen
    one. `a` makes the mean prediction equal the mean target, which corrects the bias of the
    back-transform.
    """

    input_minimums: dict[str, float] | None = None

    tasks = ("regression",)
    state_keys = ("formula", "constants", "notes")

    def explain_unusable_rows(self, frame: pd.DataFrame, inputs: Sequence[str]) -> Any:
        return explain_missing_columns(frame, inputs)

    def fit_arrays(self, rows: TrainingRows) -> None:
        rows = rows.select_rows(np.flatnonzero(~np.isnan(rows.X).any(axis=1)))
        is_positive = rows.y > 0
        if not is_positive.any() or rows.y.min() < 0:
            raise IncompatibleModelError(
                "power_law needs a target of 0 or more, which is positive on some rows that have "
                f"every input. Its minimum is {rows.y.min(initial=0):g}."
            )
        self.notes_: list[str] = []
        factors = list(self._make_factors(rows.X))
        logarithms = np.column_stack([np.ones(len(rows.y)), *(f.logarithm for f in factors)])
        indices = _find_independent_columns(logarithms[is_positive])
        jacobian, log_y = logarithms[is_positive][:, indices], np.log(rows.y[is_positive])
        norms = np.linalg.norm(jacobian, axis=0)
        coefficients = np.zeros(len(factors) + 1)
        coefficients[indices] = np.linalg.lstsq(jacobian / norms, log_y)[0] / norms
        residuals = log_y - jacobian @ coefficients[indices]
        errors = estimate_standard_errors(jacobian, residuals, rows.groups[is_positive])
        correction = rows.y.sum() / np.exp(logarithms @ coefficients).sum()
        coefficients[0] += np.log(correction)
        self._store_fit(factors, coefficients, dict(zip(indices, errors.tolist(), strict=True)))
        self.notes_.append(
            f"The power law predicts a mean: a includes a factor of {correction:.3g} for the bias "
            "of the back-transform."
        )
        if zero_count := np.sum(~is_positive):
            self.notes_.append(f"The {zero_count} target(s) of 0 count for a, but for no exponent.")

    def get_expression(self) -> Expression:
        return Expression.from_text(self.formula_)

    def describe_fit(self) -> FitDescription:
        method = "a power law fitted by least squares on logarithms, and scaled to the mean target"
        names = list(self.constants_)
        return FitDescription(self.constants_, names, assumptions=self.notes_, method=method)

    def _make_factors(self, X: Floats) -> Iterator[_Factor]:
        for name, values in zip(self.column_names, X.T, strict=True):
            x, minimum = (
                quote_name(name),
                min(values.min(), (self.input_minimums or {}).get(name, 1)),
            )
            if name in self.labels_:
                # The most frequent category comes last, and so is the redundant one: the reference.
                for code in np.argsort(np.bincount(values.astype(int)), kind="stable"):
                    label = self.labels_[name][code]
                    template = ("", f"^({x} == {quote_label(label)})")
                    yield _Factor(
                        f"factor for {name} = {label}", template, 1.0 * (values == code), True
                    )
            elif minimum > 0:
                yield _Factor(f"exponent of {name}", (f"{x}^(", ")"), np.log(values))
            elif minimum == 0 and (shift := float(_SHIFT_FRACTION * values.mean())):
                self.notes_.append(f"{name} has zeros, so its factor is ({name} + {shift:.3g})^b.")
                yield _Factor(
                    f"exponent of {name}", (f"({x} + {shift})^(", ")"), np.log(values + shift)
                )
            else:
                if minimum < 0:
                    self.notes_.append(
                        f"{name} has negative values, so its factor is exp(b·{name})."
                    )
                yield _Factor(f"coefficient of {name}", ("exp(", f"*{x})"), values)

    def _store_fit(
        self, factors: list[_Factor], coefficients: Floats, errors: dict[int, float]
    ) -> None:
        """`errors` is keyed by the indices of the fitted coefficients; index 0 is ln a."""
        if not np.abs(coefficients[0]) < _MAX_LOG_CONSTANT:
            raise IncompatibleModelError(
                "The power law's constant is beyond the range of floating point, as an input "
                "varies too little for its exponent. Remove that input from data.features."
            )
        self.constants_, self.standard_errors_, parts = {}, {}, []
        for index, factor in enumerate([_Factor("a", ("", ""), np.ones(0)), *factors]):
            is_multiplier = index == 0 or factor.is_category
            if index in errors:
                value = float(np.exp(coefficients[index]) if is_multiplier else coefficients[index])
                self.constants_[factor.name] = value
                self.standard_errors_[factor.name] = errors[index] * (value if is_multiplier else 1)
                parts.append(str(value).join(factor.template))
            elif not factor.is_category:
                self.notes_.append(
                    f"The power law has no {factor.name}: it is constant, or follows from the "
                    "inputs before it."
                )
        self.formula_ = "*".join(parts)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.positive_only = tags.regressor_tags.poor_score = True
        return tags


def _find_independent_columns(matrix: Floats) -> list[int]:
    """Column 0, the intercept, and each column that the earlier ones do not determine."""
    indices, basis = [0], np.empty((len(matrix), 0))
    for index, column in enumerate(matrix.T):
        centred = column - column.mean()
        remainder = centred - basis @ (basis.T @ centred)
        norm = np.linalg.norm(remainder)
        if np.ptp(column) > 0 and norm > _MIN_INDEPENDENT_FRACTION * np.linalg.norm(centred):
            indices.append(index)
            basis = np.column_stack([basis, remainder / norm])
    return indices
