"""A grid of cells, with nothing interpreted yet, and the limits on its size."""

from dataclasses import dataclass, field

import pandas as pd

from geoexp.errors import UserError

MAX_COLUMNS = 500
# Allows for titles, notes and empty lines when a file is refused before its table is located.
MARGIN_ROWS = 1000
# A few kilobytes of a compressed file can describe gigabytes of cells or of repeated text.
MAX_SPANNED_CELLS = 10_000_000
MAX_CHARACTERS = 100_000_000


@dataclass
class Sheet:
    """`widths` counts the fields of each line. The other attributes are as in `RawTable`."""

    name: str
    text: pd.DataFrame
    numbers: pd.DataFrame = field(default_factory=pd.DataFrame)
    widths: pd.Series | None = None
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


class SizeLimitError(UserError):
    """A sheet is past a limit. The workbook's other sheets may still be read."""


def check_size(name: str, rows: int, columns: int, max_rows: int, margin_rows: int = 0) -> None:
    if rows > max_rows + margin_rows:
        raise SizeLimitError(f"{name} has more than the limit of {max_rows:,} rows. Split it.")
    if columns > MAX_COLUMNS:
        raise SizeLimitError(
            f"{name} has more than the limit of {MAX_COLUMNS} columns. Remove some."
        )


def check_span(name: str, rows: int, columns: int, max_cells: int = MAX_SPANNED_CELLS) -> None:
    """`rows` and `columns` count from A1 to the last value, empty cells included."""
    if rows * columns > max_cells:
        raise SizeLimitError(
            f"{name} has values as far as row {rows:,} and column {columns:,}, which spans more "
            f"than the limit of {max_cells:,} cells. Clear any stray cell, or split the table."
        )


def check_characters(name: str, count: int) -> None:
    if count > MAX_CHARACTERS:
        raise SizeLimitError(
            f"{name} has more than the limit of {MAX_CHARACTERS:,} characters in its cells. "
            "Remove the columns of long text."
        )
