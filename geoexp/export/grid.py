"""A spreadsheet calculation with one row for each case, built column by column."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike
from openpyxl.utils import get_column_letter

from geoexp.arrays import Floats
from geoexp.expressions import Expression
from geoexp.expressions.excel import format_excel
from geoexp.preprocessing.scaling import Scaler

# Stands for the row number in a formula. No text that a cell can hold contains it.
ROW = "\0"
CONSTANTS_SHEET = "Constants"
POINTS_SHEET = "Points"
_MAX_LITERAL_LENGTH = 250


@dataclass
class Grid:
    """`columns` has each heading with its formula, or None where the user types a value.

    `constants` are labelled rows of one sheet, and `points` labelled columns of another.
    """

    columns: list[tuple[str, str | None]] = field(default_factory=list)
    constants: list[tuple[str, list[float | str]]] = field(default_factory=list)
    points: list[tuple[str, list[float]]] = field(default_factory=list)

    def add_column(self, heading: str, formula: str | None) -> str:
        """Returns the reference to its cell. A formula that fails leaves an empty text there."""
        self.columns.append((heading, formula))
        return f"{get_column_letter(len(self.columns))}{ROW}"

    def add_columns(self, heading: str, formulas: Sequence[str]) -> list[str]:
        return [self.add_column(f"{heading} {n}", text) for n, text in enumerate(formulas, 1)]

    def add_expression(self, expression: Expression, references: dict[str, str]) -> str:
        """Adds a column for each named term, and returns the formula of the result."""
        (terms, result), references = expression.split_terms(), dict(references)
        for name, term in terms.items():
            references[name] = require_number(self.add_column(name, format_excel(term, references)))
        return format_excel(result, references)

    def add_constants(self, label: str, values: ArrayLike) -> str:
        """Returns the absolute reference to a number, a row or a matrix."""
        matrix, first_row = np.atleast_2d(np.asarray(values)), len(self.constants) + 1
        self.constants += [(label, row) for row in matrix.tolist()]
        end = f":${get_column_letter(matrix.shape[1] + 1)}${len(self.constants)}"
        return f"{CONSTANTS_SHEET}!$B${first_row}{end if matrix.size > 1 else ''}"

    def add_points(self, label: str, points: Floats) -> list[str]:
        """Returns the absolute reference to each column of `points`."""
        references = []
        for number, values in enumerate(points.T.tolist(), 1):
            self.points.append((f"{label} {number}", values))
            letter = get_column_letter(len(self.points))
            references.append(f"{POINTS_SHEET}!${letter}$2:${letter}${len(values) + 1}")
        return references

    def format_nearest_distance(self, label: str, cells: Sequence[str], points: Floats) -> str:
        """SUMPRODUCT makes its argument an array formula, in every spreadsheet program."""
        squares = format_squared_distances(cells, self.add_points(label, np.unique(points, axis=0)))
        return f"SQRT(SUMPRODUCT(MIN({squares})))"


def format_squared_distances(cells: Sequence[str], columns: Sequence[str]) -> str:
    return "+".join(f"({column}-{cell})^2" for cell, column in zip(cells, columns, strict=True))


def format_range(cells: Sequence[str]) -> str:
    return f"{cells[0]}:{cells[-1]}"


def require_number(cell: str) -> str:
    """A spreadsheet would read a blank cell as 0, and MIN and MAX would skip a text."""
    return f"IF(ISNUMBER({cell}),{cell},NA())"


def format_number(value: float) -> str:
    text = repr(float(value)).upper().removesuffix(".0")
    return f"({text})" if value < 0 else text


def format_text(text: str) -> str:
    return '"' + text.replace(ROW, " ")[:_MAX_LITERAL_LENGTH].replace('"', '""') + '"'


def format_clip(formula: str, low: float, high: float) -> str:
    formula = f"MAX({formula},{format_number(low)})" if np.isfinite(low) else formula
    return f"MIN({formula},{format_number(high)})" if np.isfinite(high) else formula


def format_scaling(formula: str, scaler: Scaler, index: int) -> str:
    """`Scaler.transform` for its column `index`."""
    if knee := scaler.knee[index]:
        formula = f"ASINH(({formula})/{format_number(knee)})"
    centre, spread = map(format_number, (scaler.centre[index], scaler.spread[index]))
    return f"(({formula})-{centre})/{spread}"


def format_box_cox(formula: str, power: float | None) -> str:
    if not power:
        return formula if power is None else f"LN({formula})"
    return f"(MAX({formula},0)^{format_number(power)}-1)/{format_number(power)}"


def format_inverse_box_cox(formula: str, power: float | None) -> str:
    if not power:
        return formula if power is None else f"EXP({formula})"
    return f"MAX(1+{format_number(power)}*({formula}),0)^(1/{format_number(power)})"
