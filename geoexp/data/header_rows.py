"""Finds the rows that name a table's columns, and joins stacked names and units into headers."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoexp.data.cells import NUMBER_LIKE, UNSUFFIXED_NUMBER, is_missing, mask_digits
from geoexp.data.headers import parse_header
from geoexp.units.parsing import parse_unit

_MAX_STACKED_ROWS = 4
# More rows of values than this are the table itself, and not its preamble.
_MAX_PREAMBLE_VALUE_ROWS = 9
_RULE = r"[-=_:+*|–— ]*"
_BRACKET_PAIRS = ("()", "[]", "（）")


@dataclass(frozen=True)
class Header:
    """`rows` are row numbers of the sheet. `names` and `is_numeric` are indexed by column."""

    rows: list[int]
    names: pd.Series
    is_numeric: pd.Series


class HeaderFinder:
    """Works on the first rows of a sheet, as the user sees them. Rows are indices into `head`."""

    def __init__(self, head: pd.DataFrame) -> None:
        cells = pd.Series(head.to_numpy().ravel(), dtype="str")
        is_rule = cells.str.fullmatch(_RULE).to_numpy().reshape(head.shape)
        is_kept = ~is_rule.all(axis=1)

        def make_grid(values: pd.Series) -> np.ndarray:
            return values.to_numpy().reshape(head.shape)[is_kept]

        self.row_numbers, self.columns = head.index[is_kept], head.columns
        self.text = np.where(is_rule[is_kept], "", make_grid(cells))
        self.filled = (self.text != "") & ~make_grid(is_missing(cells))
        plain = make_grid(cells.str.fullmatch(UNSUFFIXED_NUMBER))
        suffixed = make_grid(cells.str.fullmatch(NUMBER_LIKE)) & ~plain
        # "33 kPa" above plain numbers is a name.
        is_name = (_count_below(plain) > 0) & (_count_below(suffixed) == 0)
        is_name &= ~plain.any(axis=1, keepdims=True) & (suffixed.cumsum(axis=0) == 1)
        self.numbers = plain | (suffixed & ~is_name)
        words = self.filled & ~self.numbers
        self.is_above_numbers = 3 * _count_below(self.numbers) > _count_below(words)
        self.names = words & ~self._find_recurring(make_grid(mask_digits(cells)))
        number_counts = self.numbers.sum(axis=1)
        self.is_data = number_counts > (words & self.is_above_numbers).sum(axis=1)

    def find_header(self, row_number: int | None) -> Header | None:
        """The header around the row `row_number`, or around the likeliest row of names."""
        if row_number is None:
            anchor = self._choose_anchor()
        else:
            anchor = next(map(int, np.flatnonzero(self.row_numbers == row_number)), None)
        if anchor is None:
            return None
        rows = self._extend_downward(anchor)
        parents = self._list_parent_rows(anchor)
        unit_rows = [row for row in rows[1:] if self._is_unit_row(row, anchor)]
        if parents and not unit_rows and self._is_unit_row(parents[-1], anchor):
            unit_rows = [parents.pop()]
        name_rows = [row for row in rows if row not in unit_rows]
        names, levels = self._stack_names(parents, name_rows)
        is_numeric = self.is_above_numbers[rows[-1]]
        for column in np.flatnonzero(names != "").tolist():
            upper_rows = [row for row in parents + name_rows if row < levels[column]]
            units = [self.text[row, column] for row in unit_rows if self.filled[row, column]]
            if not units and is_numeric[column]:
                units = [self._inherit_unit(row, column, names) for row in upper_rows]
            names[column] = _append_unit(names[column], units, is_numeric[column])
        used_rows = self.row_numbers[min([*unit_rows, *levels]) : rows[-1] + 1]
        return Header(
            list(used_rows), pd.Series(names, self.columns), pd.Series(is_numeric, self.columns)
        )

    def _find_recurring(self, patterns: np.ndarray) -> np.ndarray:
        """Cells such as K1 or NP, whose pattern recurs in a lower row of values."""
        is_recurring = np.zeros(patterns.shape, bool)
        is_repeat = pd.DataFrame(self.text).duplicated().to_numpy()
        seen: set[tuple[int, str]] = set()
        for row in reversed(range(len(patterns))):
            keys = list(enumerate(patterns[row]))
            is_recurring[row] = [key in seen for key in keys]
            if self.numbers[row].any() and not is_repeat[row]:
                seen.update(keys)
        return is_recurring

    def _choose_anchor(self) -> int | None:
        counts = self.filled.sum(axis=1)
        if len(counts) < 2:
            return None
        # The upper quartile, since titles and notes may outnumber the rows of a short table.
        is_wide = counts > 0.5 * np.quantile(counts, 0.75, method="higher")
        value_rows_above = np.cumsum(self.is_data & is_wide) - (self.is_data & is_wide)
        numeric_names = (self.names & self.is_above_numbers).sum(axis=1)
        scores = numeric_names + self.names.sum(axis=1) + 0.5 * self.numbers.sum(axis=1)
        is_eligible = is_wide & self.names.any(axis=1)
        is_eligible &= value_rows_above <= _MAX_PREAMBLE_VALUE_ROWS
        is_eligible[-1] = False
        if not is_eligible.any():
            return None
        anchor, *others = np.flatnonzero(is_eligible & (scores >= 0.75 * scores[is_eligible].max()))
        recurring_counts = (self.filled & ~self.numbers & ~self.names).sum(axis=1)
        for row in others:
            is_repeat = (self.text[row] == self.text[anchor]).all()
            if (
                is_repeat
                or not numeric_names[row]
                or recurring_counts[row] > recurring_counts[anchor]
            ):
                continue
            if value_count := self.is_data[anchor + 1 : row].sum():
                has_gap = self.row_numbers[row] > self.row_numbers[row - 1] + 1
                is_better = has_gap and value_count < self.is_data[row:].sum()
            else:
                is_better = not (self.is_data[row] or self._is_unit_row(int(row), int(anchor)))
            anchor = row if is_better else anchor
        return int(anchor)

    def _extend_downward(self, anchor: int) -> list[int]:
        rows = [anchor]
        for row in range(anchor + 1, min(anchor + _MAX_STACKED_ROWS, len(self.text) - 1)):
            is_named = (self.text[rows] != "").any(axis=0)
            if not (self._is_unit_row(row, anchor) or self._is_subheader(row, is_named)):
                break
            rows.append(row)
        return rows

    def _is_subheader(self, row: int, is_named: np.ndarray) -> bool:
        """Whether a row names the columns under a name that spans several."""
        if not (self.filled[row] & ~is_named & self.is_above_numbers[row]).any():
            return False
        if not self.is_data[row]:
            return bool((self.names[row] & self.is_above_numbers[row]).any())
        # Sieve sizes under "Passing": only spanned columns are filled, unlike in the rows below.
        is_single = is_named & np.append(is_named[1:], True)
        is_always_filled = self.filled[row + 1 :][self.is_data[row + 1 :]].all(axis=0)
        return bool((is_single & is_always_filled).any() and not self.filled[row, is_single].any())

    def _list_parent_rows(self, anchor: int) -> list[int]:
        """The rows directly above, without a title or a "key: value" line."""
        rows: list[int] = []
        for row in range(anchor - 1, max(anchor - _MAX_STACKED_ROWS, -1), -1):
            cells = self.text[row, self.filled[row]]
            has_gap = self.row_numbers[row + 1] > self.row_numbers[row] + 1
            is_title = not self.filled[row, 1:].any() or any(":" in cell for cell in cells)
            if is_title or (has_gap and not self._is_unit_row(row, anchor)):
                break
            rows.insert(0, row)
        return rows

    def _is_unit_row(self, row: int, name_row: int) -> bool:
        share = self._measure_unit_share(row, name_row)
        return share >= 0.5 and share >= self._measure_unit_share(name_row, row)

    def _measure_unit_share(self, row: int, other_row: int) -> float:
        # A name merged down from the row above is in both rows.
        is_own = self.filled[row] & (self.text[row] != self.text[other_row])
        is_own &= self.is_above_numbers[max(row, other_row)]
        is_unit = np.array([_is_unit_cell(cell) for cell in self.text[row, is_own]], bool)
        is_number = self.numbers[row, is_own] & (self.text[row, is_own] != "1")
        if not is_unit.any() or (is_number & ~is_unit).any():
            return 0
        return float(np.mean(is_unit & (self.names[row, is_own] | is_number)))

    def _stack_names(self, parents: list[int], rows: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """Each column's lowest name and its row. Equal names get the name that spans them."""
        names, levels = np.full(len(self.columns), "", object), np.full(len(self.columns), rows[0])
        has_values = self.filled[rows[-1] + 1 :].any(axis=0)
        for row in reversed(parents + rows):
            is_taken = (names == "") & (self.text[row] != "")
            if row in parents:
                is_taken &= has_values & (self.filled[row].sum() > 1)
            names[is_taken], levels[is_taken] = self.text[row, is_taken], row
        for row in reversed(parents + rows):
            counts = Counter(names)
            for column in np.flatnonzero((levels > row) & (names != "")).tolist():
                parent = self.text[row, self._find_span(row, column).start]
                if counts[names[column]] > 1 and parent != names[column]:
                    names[column] = f"{parent} {names[column]}".strip()
        return names, levels

    def _find_span(self, row: int, column: int) -> slice:
        """The columns under the cell of `row` that is above `column` or nearest to its left."""
        starts = np.flatnonzero(self.filled[row])
        start = max(starts[starts <= column], default=0)
        return slice(start, min(starts[starts > column], default=len(self.columns)))

    def _inherit_unit(self, row: int, column: int, names: np.ndarray) -> str:
        """The unit of "Limits (%)", for LL and PL under it."""
        span = self._find_span(row, column)
        is_spanning = span.stop - span.start > 1 and not self.numbers[row].any()
        has_own_unit = parse_header(names[column]).default.unit
        parent = parse_header(self.text[row, span.start]).default
        return parent.unit if is_spanning and not has_own_unit else ""


def _count_below(mask: np.ndarray) -> np.ndarray:
    return mask[::-1].cumsum(axis=0)[::-1] - mask


def _strip_brackets(cell: str) -> str:
    return cell[1:-1].strip() if cell[:1] + cell[-1:] in _BRACKET_PAIRS else cell


def _is_unit_cell(cell: str) -> bool:
    unit = parse_unit(cell)
    return _strip_brackets(cell) != cell or bool(unit and unit.is_plain and unit.factors)


def _append_unit(name: str, cells: list[str], is_numeric: bool) -> str:
    for unit in map(_strip_brackets, reversed(cells)):
        is_stated = unit in ("", "-", "1", name) or name.endswith((f"({unit})", f"[{unit}]"))
        if not is_stated and (is_numeric or parse_unit(unit)):
            return f"{name} ({unit})"
    return name
