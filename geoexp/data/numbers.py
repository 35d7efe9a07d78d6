"""Cells to numbers, under whichever decimal mark the file uses."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import pandas as pd

from geoexp.data.cells import UNSUFFIXED_NUMBER, is_missing
from geoexp.data.matching import format_setting
from geoexp.data.raw_table import RawTable
from geoexp.errors import UserError
from geoexp.units.parsing import parse_unit

type Replacements = Mapping[str, float | None]

_THOUSANDS_SPACE = r"['’ \x{a0}\x{202f}\x{2009}]"
_OTHER_MARK = {".": ",", ",": "."}
_EVIDENCE_ROWS = 5000
_MAX_MAGNITUDE = 1e30


@dataclass(frozen=True)
class ParsedCells:
    """A column's numbers, the `unit` that its cells carry, and the `words` that are no numbers.

    `number_count` leaves out replaced words. `ambiguous_row` has a cell whose decimal mark the
    file does not settle.
    """

    values: pd.Series
    unit: str
    words: pd.Series
    number_count: int
    ambiguous_row: int | None


class NumberParser:
    """Reads "1,234" as the rest of its column, or else of its file, shows that it must be."""

    def __init__(
        self, table: RawTable, decimal: str | None, replace: Replacements | None = None
    ) -> None:
        self.table, self.decimal, self.replace = table, decimal, dict(replace or {})
        self.parse_cells = cache(self._parse_cells)

    def parse_column(self, header: str) -> tuple[pd.Series, str]:
        """A column's values, and the unit that its cells carry, if any."""
        cells = self.parse_cells(header)
        if len(cells.words):
            words = dict.fromkeys(cells.words.unique()[:3])
            raise self.make_cell_error(
                header,
                cells.words.index[0],
                "is not a number. Give a number for it, or null for a missing value, as in "
                f"{self.format_replacements(words)}; or, if the column holds labels, set "
                + format_setting("data.categorical", f"[{_quote_item(header)}]"),
            )
        if cells.ambiguous_row is not None:
            raise self.make_cell_error(
                header,
                cells.ambiguous_row,
                "could have decimals or thousands. Say which mark is decimal with "
                "data.decimal=. or data.decimal=,",
            )
        if (is_too_large := cells.values.abs() > _MAX_MAGNITUDE).any():
            row = is_too_large.idxmax()
            advice = self.advise_missing(header, row)
            raise self.make_cell_error(header, row, f"is too large to be a measurement. {advice}")
        return cells.values, cells.unit

    def make_cell_error(self, header: str, row: int, problem: str) -> UserError:
        cell = " ".join(self.table.format_cell(header, row)[:60].split())
        return UserError(f"{self.table.name}, row {row}, column '{header}': '{cell}' {problem}.")

    def advise_missing(self, header: str, row: int) -> str:
        setting = self.format_replacements({self.table.format_cell(header, row): None})
        return f"Correct the cell, or take it as missing with {setting}"

    def format_replacements(self, additions: Replacements) -> str:
        """The setting `data.replace`, with `additions` to what it has now."""
        items = (
            f"{_quote_item(key[:60])}:{'null' if value is None else f'{value:.12g}'}"
            for key, value in (self.replace | dict(additions)).items()
        )
        return format_setting("data.replace", f"{{{','.join(items)}}}")

    def _parse_cells(self, header: str) -> ParsedCells:
        cells = self.table.text[header]
        text, typed = cells[~is_missing(cells)], self.table.numbers.get(header)
        percent_rows = text.index[:0]
        if typed is not None:
            has_format = typed[text.index].notna()
            text, percent_rows = text[~has_format], text.index[has_format]
        replacements = {key.lower(): value for key, value in self.replace.items()}
        replaced = text[text.str.lower().isin(list(replacements))] if replacements else text[:0]
        text = text.drop(replaced.index)
        unit, ambiguous_row = "", None
        if (values := self._cast_plain_numbers(text)) is None:
            text = text.str.normalize("NFKC") if text.str.contains("[！-～]").any() else text
            percent_rows = percent_rows.union(text.index[text.str.endswith("%")])
            text, unit = _strip_unit_suffix(text.str.removesuffix("%").str.rstrip())
            values, ambiguous_row = self._parse_formatted_numbers(text)
        words = cells[text.index.difference(values.index)] if len(values) < len(text) else text[:0]
        values = values.reindex(cells.index)
        if typed is not None:
            values = typed.astype(float).fillna(values)
        if len(percent_rows := percent_rows.difference(words.index)):
            values, unit = _scale_to_percent(values, percent_rows), "%"
        number_count = values.count()
        values = values.replace(_select_numeric_keys(self.replace)) if self.replace else values
        if len(replaced):
            values = values.fillna(replaced.str.lower().map(replacements).astype(float))
        return ParsedCells(values, unit, words, number_count, ambiguous_row)

    def _cast_plain_numbers(self, text: pd.Series) -> pd.Series | None:
        """The fast path, where every cell is a plain number with the file's decimal mark."""
        if text.empty:
            return text.astype(float)
        mark = self._mark_of_file
        if mark == "," and not text.str.contains(".", regex=False).any():
            text, mark = text.str.replace(",", ".", regex=False), "."
        if mark == ".":
            with suppress(ValueError):
                return text.astype("float64[pyarrow]").astype(float)
        return None

    def _parse_formatted_numbers(self, text: pd.Series) -> tuple[pd.Series, int | None]:
        """The values of the cells that are numbers, and the first ambiguous row."""
        point, comma = (text.str.fullmatch(_make_number_pattern(mark)) for mark in ".,")
        is_number = {".": point, ",": comma, None: point | comma}[self.decimal]
        text, point, comma = text[is_number], point[is_number], comma[is_number]
        has_comma_mark, ambiguous_row = comma & ~point, None
        if (is_ambiguous := point & comma & text.str.contains(r"[.,]")).any():
            mark = self.decimal or self._choose_decimal_mark(text, point, comma)
            has_comma_mark |= is_ambiguous & (mark == ",")
            ambiguous_row = None if mark else is_ambiguous.idxmax()
        if has_comma_mark.any():
            swapped = text.str.replace(".", "", regex=False).str.replace(",", ".", regex=False)
            text = text.mask(has_comma_mark, swapped)
        if text.str.contains(r"[^-+\d.]").any():
            text = text.str.replace(rf",|{_THOUSANDS_SPACE}", "", regex=True)
            text = text.str.replace("[−–]", "-", regex=True)
        return text.astype("float64[pyarrow]").astype(float), ambiguous_row

    def _choose_decimal_mark(
        self, text: pd.Series, point: pd.Series, comma: pd.Series
    ) -> str | None:
        if marks := _list_required_marks(point, comma):
            return marks[0] if len(marks) == 1 else None
        has_no_evidence = not self._marks_in_file and text.str.contains(",").any()
        return None if has_no_evidence else self._mark_of_file

    @cached_property
    def _mark_of_file(self) -> str | None:
        if self.decimal:
            return self.decimal
        columns = self.table.text.head(_EVIDENCE_ROWS).items()
        has_comma = any(cells.str.contains(",", regex=False).any() for _, cells in columns)
        if (has_comma or self.table.delimiter == ";") and (marks := self._marks_in_file):
            return marks[0] if len(marks) == 1 else None
        # Three decimals after a point are everyday, except where semicolons hint at Europe.
        return None if self.table.delimiter == ";" else "."

    @cached_property
    def _marks_in_file(self) -> list[str]:
        marks: set[str] = set()
        for _, cells in self.table.text.head(_EVIDENCE_ROWS).items():
            text = cells[~is_missing(cells)].str.removesuffix("%").str.rstrip()
            point, comma = (text.str.fullmatch(_make_number_pattern(mark)) for mark in ".,")
            if (point | comma).sum() > 0.5 * len(text):
                marks.update(_list_required_marks(point, comma))
        return sorted(marks)


def _make_number_pattern(decimal: str) -> str:
    mark, thousands = re.escape(decimal), re.escape(_OTHER_MARK[decimal])
    separator = f"({thousands}|{_THOUSANDS_SPACE})"
    grouped = rf"[1-9]\d{{0,2}}({separator}\d{{2,3}})*{separator}\d{{3}}"
    return rf"[-+−–]?((\d+|{grouped})({mark}\d*)?|{mark}\d+)([eE][-+]?\d+)?"


def _list_required_marks(point: pd.Series, comma: pd.Series) -> list[str]:
    """The decimal marks that some cell cannot be read without."""
    is_required = {".": point & ~comma, ",": comma & ~point}
    return [mark for mark, cells in is_required.items() if cells.any()]


def _strip_unit_suffix(text: pd.Series) -> tuple[pd.Series, str]:
    """Removes a unit that every cell has, as in "12 kN"."""
    suffix = "".join(text.head(1).str.replace(f"^{UNSUFFIXED_NUMBER}", "", regex=True)).strip()
    unit = parse_unit(suffix)
    if not (unit and unit.is_plain and unit.factors and text.str.endswith(suffix).all()):
        return text, ""
    return text.str.removesuffix(suffix).str.strip(), suffix


def _scale_to_percent(values: pd.Series, percent_rows: pd.Index) -> pd.Series:
    """Beside cells that show 30%, a plain cell is 30 or 0.3: whichever is nearer to them."""
    plain, level = values.drop(percent_rows).abs(), values[percent_rows].abs().median()
    is_fraction = plain.count() and plain.median() < level / 10
    return values.where(values.index.isin(percent_rows), values * 100) if is_fraction else values


def _select_numeric_keys(replace: Replacements) -> dict[float, float]:
    """So that the key -999 also matches the cell -999.0."""
    selected = {}
    for key, value in replace.items():
        with suppress(ValueError):
            selected[float(key)] = np.nan if value is None else value
    return selected


def _quote_item(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if re.search(r"[,:{}']", text) else text
