"""A located table: cells under parsed headers, before any conversion."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd
import pyarrow as pa

from geoexp.data.headers import ParsedHeader, find_header, parse_header
from geoexp.dataset import CURVE_COLUMN
from geoexp.errors import UserError, suggest_name


@dataclass
class RawTable:
    """A cell is in `text` or, if the source types it as a number, in `numbers`.

    Both are indexed by the row number in the source. `numbers` has only the columns with such
    cells. A cell formatted as 30% has 30 in `numbers` and "%" in `text`.

    `notes` says which rows were left out, and `preamble` has each row above the header. `doubts`
    are the guesses of the reader that could explain a missing column.
    """

    name: str
    text: pd.DataFrame
    numbers: pd.DataFrame
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    preamble: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, name: str) -> RawTable:
        """A frame has no titles or notes to skip, so all its rows are kept."""
        frame = frame.set_axis(make_unique_names(dict(enumerate(map(str, frame)))), axis=1)
        numbers = frame.select_dtypes("number", exclude="timedelta")
        text = frame.assign(**dict.fromkeys(numbers, "")).astype("str").fillna("")
        return cls(name, text.apply(lambda cells: cells.str.strip()), numbers)

    @cached_property
    def headers(self) -> dict[str, ParsedHeader]:
        return {header: parse_header(header) for header in self.text}

    def select_rows(self, index: pd.Index) -> RawTable:
        return replace(self, text=self.text.loc[index], numbers=self.numbers.reindex(index))

    def format_column(self, header: str) -> pd.Series:
        """The cells as the user sees them, for labels, messages and output."""
        return format_cells(self.text[[header]], self.numbers)[header]

    def format_cell(self, header: str, row: int) -> str:
        return format_cells(self.text.loc[[row], [header]], self.numbers).iat[0, 0]

    def require_header(self, name: str, key: str) -> str:
        """The header that the setting `key` means by `name`."""
        if (header := find_header(name, self.headers)) is None:
            hint = self.suggest_header(name, self.headers)
            raise UserError(f"{key}: {self.name} has no column '{name}'. {hint}")
        return header

    def suggest_header(self, name: str, headers: Iterable[str]) -> str:
        """The nearest header, unless a doubtful guess may have garbled all of them."""
        if not self.doubts:
            return suggest_name(name, headers)
        return " ".join([*self.doubts, suggest_name("", headers).replace("Choose from", "It has")])


def format_cells(text: pd.DataFrame, numbers: pd.DataFrame) -> pd.DataFrame:
    """`text` with the typed numbers of the same rows and columns written in."""
    text = text.copy()
    for column in text.columns.intersection(numbers.columns):
        text[column] = _format_numbers(numbers[column].reindex(text.index)) + text[column]
    return text


def _format_numbers(values: pd.Series) -> pd.Series:
    """Arrow is five times as fast, but writes a long identifier with an exponent."""
    if values.dtype == float and not (values.abs() >= 1e9).any():
        text = pa.array(values).cast(pa.large_string()).fill_null("")
        return pd.Series(text, values.index, dtype="str")
    return values.astype("str").str.removesuffix(".0").fillna("")


def make_unique_names(headers: Mapping[int, str]) -> list[str]:
    """Names for the headers by column index. A repeated w becomes "w #1" and "w #2"."""
    names = [" ".join(text.split()) or f"column {index + 1}" for index, text in headers.items()]
    counts, taken = Counter([*names, CURVE_COLUMN]), set(names)
    for index, name in enumerate(names):
        if counts[name] > 1:
            numbered = (f"{name} #{number}" for number in range(1, 2 * len(names) + 1))
            names[index] = next(option for option in numbered if option not in taken)
            taken.add(names[index])
    return names
