"""What the text of a cell looks like, before any column is interpreted."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

_MISSING_WORDS = ["n/a", "n.a.", "n.a", "na", "nan", "null", "n/d", "<na>", "nat"]
_SPREADSHEET_ERRORS = ["#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"]
_DASHES = "-‐‑‒–—―−－─ー"
MISSING = [
    *("", "/", "／", "\\", "?", "？", "NaN", "NaT"),
    *(dash * count for dash in _DASHES for count in (1, 2, 3)),
    *(
        change_case(word)
        for word in _MISSING_WORDS + _SPREADSHEET_ERRORS
        for change_case in (str.lower, str.upper, str.title, str.capitalize)
    ),
]
_MISSING_ARRAY = pa.array(MISSING, pa.large_string())
UNSUFFIXED_NUMBER = (
    r"[<>≤≥~≈=]* ?[-+−–－]?[.,]?[0-9０-９][0-9０-９.,．'’ \x{a0}\x{202f}\x{2009}]*([eE][-+]?\d+)?"
)
# Permissive on purpose: "<0.5" and "12 kN" are table cells, and are validated when parsed.
NUMBER_LIKE = rf"{UNSUFFIXED_NUMBER}( ?[^\d_]{{1,8}}\d?)?"


def is_missing(cells: pd.Series) -> pd.Series:
    # Series.isin would convert each of the words to an Arrow scalar on every call.
    mask = pc.is_in(pa.array(cells, pa.large_string()), _MISSING_ARRAY)
    return pd.Series(np.asarray(mask), cells.index, name=cells.name)


def mask_digits(cells: pd.Series) -> pd.Series:
    """The pattern of each cell: BH-7 and BH-12 both give BH-0."""
    return cells.str.replace(r"\d+", "0", regex=True)


def format_row_numbers(rows: Iterable[int]) -> str:
    numbers = list(rows)
    more = f" and {len(numbers) - 8:,} more" if len(numbers) > 8 else ""
    return f"row{'s' if len(numbers) > 1 else ''} {', '.join(map(str, numbers[:8]))}{more}"
