"""Recognises rows of totals, means and other statistics by their values.

A label decides only how much evidence the values must give.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints
from geoexp.data.cells import NUMBER_LIKE, format_row_numbers, is_missing, mask_digits
from geoexp.data.numbers import NumberParser
from geoexp.data.raw_table import RawTable
from geoexp.data.statistic_match import MIN_BLOCK_ROWS, Block

_MAX_FOOTER_ROWS = 15
# A larger table is searched only at its end, and only for rows with an irregular label.
_MAX_SEARCHED_ROWS = 5000
_MAX_SUBTOTALS = 300
_STATISTIC_NAMES = {
    "sum": "(sub)?totals?|sum",
    "mean": "mean|average|avg",
    "median": "median",
    "min": "min(imum)?",
    "max": "max(imum)?",
    "sd": "sd|std|st ?dev|deviation",
    "count": "count",
}
# The largest chance that a row of data would match as closely, by the kind of its label.
_IRREGULAR, _UNIQUE, _REGULAR = 1e-2, 5e-4, 1e-6
# The same for a row among other statistics.
_MAX_MEMBER_CHANCE = 0.5


def drop_summary_rows(table: RawTable, decimal: str | None) -> RawTable:
    """`table` without the statistics under it, or under its blocks of rows."""
    index = table.text.index
    if len(index) <= MIN_BLOCK_ROWS:
        return table
    is_large = len(index) > _MAX_SEARCHED_ROWS
    sample = table.select_rows(index[-_MAX_SEARCHED_ROWS:]) if is_large else table
    word_rows = _find_words_among_numbers(sample)
    thresholds = _rate_labels(sample, word_rows).reindex(index, fill_value=0).to_numpy()
    is_searched = (
        thresholds[-_MAX_FOOTER_ROWS:].max() == _IRREGULAR if is_large else thresholds.any()
    )
    if not (word_rows and is_searched):
        return table
    parser = NumberParser(table, decimal)
    values = np.column_stack([parser.parse_cells(header).values for header in word_rows])
    finder = _SummaryFinder(table, values, thresholds)
    with np.errstate(all="ignore"):
        if not is_large:
            finder.mark_subtotals()
        finder.mark_footer()
    if not finder.is_summary.any():
        return table
    rows = format_row_numbers(index[finder.is_summary])
    note = f"Left out {rows}: totals or other statistics of the rows above."
    return replace(table.select_rows(index[~finder.is_summary]), notes=[*table.notes, note])


def _find_words_among_numbers(table: RawTable) -> dict[str, pd.Index]:
    """For each column that is mostly numbers, the rows where it has a word."""
    word_rows = {}
    for header, cells in table.text.items():
        is_number = cells.str.fullmatch(NUMBER_LIKE).to_numpy()
        if header in table.numbers:
            is_number = is_number | table.numbers[header].notna().to_numpy()
        is_word = ~is_number & ~is_missing(cells).to_numpy()
        if is_number.sum() > is_word.sum():
            word_rows[header] = cells.index[is_word]
    return word_rows


def _rate_labels(table: RawTable, word_rows: dict[str, pd.Index]) -> pd.Series:
    """Each row's threshold; 0 where its first cell is a label like the others."""
    index = table.text.index
    is_irregular, is_unique, is_regular, is_data = np.zeros((4, len(index)), bool)
    for position, header in enumerate(table.text):
        if position > 0 and header in word_rows and word_rows[header].empty:
            continue
        labels = table.format_column(header)
        is_word = index.isin(word_rows[header]) if header in word_rows else labels != ""
        patterns = mask_digits(labels).where(is_word | (labels == ""), "0")
        shares = patterns.map(patterns.value_counts(normalize=True))
        # A label on consecutive rows names a site, and not a statistic.
        is_single = (labels != labels.shift()) & (labels != labels.shift(-1))
        is_rare = is_single & is_word & (shares < 0.34)
        is_data |= is_word & ~is_rare & (position == 0)
        if position == 0 and shares.max() > 0.5:
            is_irregular |= is_rare
            is_unique |= (labels == "") & (shares < 0.34) & (header not in word_rows)
        is_irregular |= is_rare & labels.str.fullmatch(_make_name_pattern(), case=False)
        is_unique |= is_rare
        is_regular |= is_word & ~is_rare
    conditions = [is_irregular, is_data, is_unique & ~is_regular]
    return pd.Series(np.select(conditions, [_IRREGULAR, 0, _UNIQUE], _REGULAR), index)


def _make_name_pattern(*names: str) -> str:
    return rf".*\b({'|'.join(_STATISTIC_NAMES[name] for name in names or _STATISTIC_NAMES)})\b.*"


class _SummaryFinder:
    """Rows are positions in `table`. `values` has its numeric columns."""

    def __init__(self, table: RawTable, values: Floats, thresholds: Floats) -> None:
        self.values, self.thresholds, self.text = values, thresholds, table.text
        self.is_summary = np.zeros(len(values), bool)

    def mark_subtotals(self) -> None:
        """Statistics of the rows since the previous ones, as under each site of a report."""
        rows: Ints = np.flatnonzero(self.thresholds >= _UNIQUE)
        if len(rows) > _MAX_SUBTOTALS:
            rows = np.flatnonzero(self.thresholds >= _IRREGULAR)[:_MAX_SUBTOTALS]
        block = None
        for row in rows:
            if block and self.is_summary[row - 1]:
                chance = self._estimate_chance(row, block, block.statistics)
                self.is_summary[row] = chance < 10 * self.thresholds[row]
                continue
            start = max(np.flatnonzero(self.is_summary[:row]), default=-1) + 1
            if row - start >= MIN_BLOCK_ROWS:
                # Any row may repeat an extreme, so the first statistic must be a sum or a mean.
                block = Block(self.values[start:row])
                chance = self._estimate_chance(row, block, block.sums)
                # Stricter than for a footer, since every row of the table may be tested.
                self.is_summary[row] = chance < 10 * self.thresholds[row] ** 2

    def mark_footer(self) -> None:
        """Marks the last rows, from the first that is a statistic of all the rows above it."""
        row_count, steps = len(self.values), np.diff(self.text.index)
        for start in range(max(row_count - _MAX_FOOTER_ROWS, MIN_BLOCK_ROWS), row_count):
            limits = self.thresholds[start:]
            is_regular = limits == _REGULAR
            is_too_weak = row_count > _MAX_SEARCHED_ROWS or not is_regular.all()
            if not limits.all() or (is_regular[0] and is_too_weak):
                continue
            block = Block(self.values[:start][~self.is_summary[:start]])
            # The last row is tested first, since it rules most tables out.
            is_last_match = self._estimate_chance(row_count - 1, block, block.statistics) < 1
            if is_regular[-1] and not is_last_match:
                continue
            rows = range(start, row_count)
            chances = np.array(
                [self._estimate_chance(row, block, block.statistics) for row in rows]
            )
            # Repeated rows are one coincidence.
            chances[pd.DataFrame(self.values[start:]).duplicated()] = 1
            is_match = (chances < _MAX_MEMBER_CHANCE) | self.is_summary[start:]
            has_gap = steps[start - 1] > np.median(steps)
            # Statistics that are not computed here, such as skewness, may stand among the others.
            is_plausible = is_match.mean() >= 0.5 and is_match[is_regular].all()
            if is_plausible and (has_gap or is_match[0]) and chances.prod() < limits.min():
                self.is_summary[start:] = True
                return

    def _estimate_chance(self, row: int, block: Block, statistics: dict[str, Floats]) -> float:
        named = ""
        if self.thresholds[row] == _IRREGULAR:
            label = " ".join(self.text.iloc[row])
            matches = (n for n in _STATISTIC_NAMES if re.match(_make_name_pattern(n), label, re.I))
            named = next(matches, "")
        return block.estimate_chance(self.values[row], statistics, named)
