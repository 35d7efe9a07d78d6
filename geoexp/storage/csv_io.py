"""CSV in which no cell becomes a spreadsheet formula."""

import io
import re
from collections.abc import Collection
from pathlib import Path
from typing import IO

import pandas as pd

_FORMULA = r"'*[=+\-@\t\r]"
_SAFE_TEXT = r"-+|[-+][\d.,' ]+([eE][-+]?\d+)?"


def write_csv(frame: pd.DataFrame, destination: Path | IO[str]) -> None:
    """Text that a spreadsheet would run gets a leading apostrophe."""
    escaped = frame.copy(deep=False)
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        escaped[name] = _escape_formulas(frame[name].astype("str"))
    escaped.columns = _escape_formulas(frame.columns.to_series().astype("str"))
    escaped.to_csv(destination, index=False, lineterminator="\n")


def read_csv(path: Path, text_columns: Collection[str] = ()) -> pd.DataFrame:
    """Reads a file of `write_csv`. Columns in `text_columns` stay text even if they are numeric."""
    content = path.read_bytes()
    if not content.endswith((b"\n", b"\r")):
        raise ValueError("its last line is cut short")
    frame = pd.read_csv(
        io.BytesIO(content),
        dtype=dict.fromkeys(text_columns, "str"),
        keep_default_na=False,
        na_values=[""],
    )
    escaped_pattern = rf"^'({_FORMULA})"
    for name in frame.select_dtypes("str"):
        frame[name] = frame[name].str.replace(escaped_pattern, r"\1", regex=True)
    return frame.rename(columns=lambda name: re.sub(escaped_pattern, r"\1", name))


def _escape_formulas(text: pd.Series) -> pd.Series:
    is_formula = text.str.match(_FORMULA)
    if not is_formula.any():
        return text
    return text.mask(is_formula & ~text.str.fullmatch(_SAFE_TEXT), "'" + text)
