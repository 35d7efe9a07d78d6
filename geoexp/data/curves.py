"""Assigns the points of a retention table to curves. Drying and wetting are separate curves."""

import re

import numpy as np
import pandas as pd

from geoexp.data.cells import format_row_numbers
from geoexp.data.column_names import fold_name
from geoexp.data.columns import ColumnReader
from geoexp.evaluation.splits import encode_rows

_DRYING = re.compile(
    r"^d$|dry|drain|desor|desat|sech|seca|essicc|trock|entwass|脱湿|干燥|减湿|乾燥|排水"
)
_WETTING = re.compile(
    r"^w$|wet|imbib|a[db]sor|^sorp|humi|mouill|moja|umed|feucht|bewass|吸湿|湿润|增湿|湿潤|吸水"
)
_MIN_BRANCH_STEPS = 3


def find_branch_column(reader: ColumnReader) -> str | None:
    """The canonical name of the column that tells drying from wetting, if the table has both."""
    for header, parsed in reader.headers.items():
        if fold_name(parsed.default.name) == "branch":
            is_branch = reader.raw_table.format_column(header).nunique() > 1
        else:
            labels = [
                fold_name(text) for text in reader.raw_table.text[header].unique()[:10] if text
            ]
            kinds = {(bool(_DRYING.search(text)), bool(_WETTING.search(text))) for text in labels}
            is_branch = kinds == {(True, False), (False, True)}
        if is_branch:
            return reader.register_column(header, "data.features", text=True)
    return None


def assign_curves(keys: pd.DataFrame, axis: pd.Series | None, notes: list[str]) -> pd.Series:
    """For each row, the row number of its curve's first point. Equal `keys` make one curve."""
    codes = encode_rows(keys)
    is_return = np.zeros(len(keys), bool) if axis is None else _find_return_branches(axis, codes)
    if axis is not None and is_return.any():
        first_rows = axis.index.to_series()[is_return].groupby(codes[is_return]).first()
        notes.append(
            f"{axis.name} reverses at {format_row_numbers(first_rows)}, so the points from there "
            "form a curve of their own. A model tells drying from wetting only if a column, such "
            "as 'branch', names them."
        )
    return keys.index.to_series().groupby([codes, is_return]).transform("first")


def _find_return_branches(axis: pd.Series, codes: np.ndarray) -> np.ndarray:
    """The points after the turn, in curves that run one way along `axis` and then back."""
    directions = np.sign(axis.groupby(codes).diff()).replace(0, np.nan).groupby(codes).ffill()
    turn_counts = (directions.groupby(codes).diff().abs() > 0).groupby(codes).cumsum()
    is_return = turn_counts == 1
    has_two_branches = (
        (turn_counts.groupby(codes).transform("max") == 1)
        & (is_return.groupby(codes).transform("sum") >= _MIN_BRANCH_STEPS)
        & ((~is_return).groupby(codes).transform("sum") > _MIN_BRANCH_STEPS)
    )
    return (is_return & has_two_branches).to_numpy()
