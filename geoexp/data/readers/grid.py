"""The typed cells of a worksheet, whichever format held them, and their conversion to a Sheet."""

import re
from collections import defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from geoexp.data.readers.sheet import MARGIN_ROWS, Sheet, check_characters, check_size

# The first and the last cell of a merged range, each as (row, column) from 0.
type Span = tuple[tuple[int, int], tuple[int, int]]
# By the sheet's title. Each takes the sheet's name for messages.
type GridLoaders = dict[str, Callable[[str], Grid]]

_BUILT_IN_PERCENT_FORMATS = (9, 10)


@dataclass
class Grid:
    """`rows` are by index from 0, with "" for an empty cell. `percent_rows` are by column."""

    rows: dict[int, list[Any]] = field(default_factory=dict)
    merged: list[Span] = field(default_factory=list)
    percent_rows: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


def is_percent_format(identifier: int, code: str | None) -> bool:
    """Whether Excel shows 0.3 as 30%. A quoted or escaped % is only text."""
    if code is None:
        return identifier in _BUILT_IN_PERCENT_FORMATS
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*]', "", code)


def make_sheet(grid: Grid, name: str, max_rows: int) -> Sheet:
    rows = {index: row for index, row in grid.rows.items() if any(row) or 0 in row}
    width = max(map(len, rows.values()), default=0)
    padded = [
        row if len(row) == width else row + [""] * (width - len(row)) for row in rows.values()
    ]
    columns = {
        index: cells
        for index, cells in enumerate(np.array(padded, object).T)
        if any(cell != "" for cell in cells)
    }
    check_size(name, len(rows), len(columns), max_rows, MARGIN_ROWS)
    row_indices = np.fromiter(rows, int)
    row_numbers = pd.Index(row_indices + 1)
    origins = _find_merge_origins(row_indices, grid.merged, columns)
    text, numbers, character_count = {}, {}, 0
    for index, own_cells in columns.items():
        origin = origins.get(index, slice(None))
        cells = own_cells[origin]
        is_number = np.fromiter(map({float, int}.__contains__, map(type, cells)), bool)
        words = list(map(str, cells[~is_number]))
        character_count += sum(map(len, words))
        check_characters(name, character_count)
        strings = np.full(len(cells), "", object)
        strings[~is_number] = words
        if is_number.any():
            values = np.where(is_number, cells, np.nan).astype(float)
            is_percent = is_number & np.isin(row_indices[origin], grid.percent_rows.get(index, []))
            values[is_percent] = [float(f"{100 * value:.15g}") for value in values[is_percent]]
            strings[is_percent], numbers[index] = "%", values
        text[index] = pd.Series(strings, row_numbers, dtype="str").str.strip()
    return Sheet(name, pd.DataFrame(text), pd.DataFrame(numbers, row_numbers))


def _find_merge_origins(
    row_indices: np.ndarray, spans: list[Span], columns: Container[int]
) -> dict[int, np.ndarray]:
    """By column, the position of the cell that holds for each row: a merged range's first."""
    origins: dict[int, np.ndarray] = defaultdict(lambda: np.arange(len(row_indices)))
    for (top, left), (bottom, right) in sorted(spans):
        start, stop = np.searchsorted(row_indices, [top, bottom + 1])
        is_down_a_column = left == right and left in columns and stop - start > 1
        # Ranges overlap only in a damaged file.
        if is_down_a_column and row_indices[start] == top and origins[left][start + 1] > start:
            origins[left][start:stop] = start
    return origins
