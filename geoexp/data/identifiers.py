"""Finds the columns that say where a row comes from: its site, borehole, sample or chainage."""

from dataclasses import dataclass

import pandas as pd

from geoexp.data.column_names import Scope, classify_column, is_chainage_name
from geoexp.data.columns import ColumnReader
from geoexp.errors import UserError

# "K12+345.6" is 12 km and 345.6 m; "12+34.5" is 12 stations of 100 ft and 34.5 ft.
_STATION = r"^\D{0,4}(\d+) ?\+ ?(\d{2,4})([.,]\d*)?$"
_LABEL_SAMPLE_ROWS = 2000


@dataclass(frozen=True)
class Identifiers:
    """By header: what each label column identifies, and each chainage column's positions."""

    scopes: dict[str, Scope]
    chainages: dict[str, pd.Series]

    def get_exclusion_reason(self, header: str) -> str | None:
        if header in self.chainages:
            return "it is a chainage"
        if header in self.scopes:
            return f"it identifies a {self.scopes[header].name.lower()}"
        return None


def find_identifiers(reader: ColumnReader, exclude: str | None = None) -> Identifiers:
    identifiers = Identifiers({}, {})
    for header, parsed in reader.headers.items():
        if header == exclude:
            continue
        name, unit = parsed.default.name, parsed.default.unit
        if (positions := _read_chainage(reader, header)) is not None:
            identifiers.chainages[header] = positions
            continue
        is_numeric = reader.is_numeric(header)
        texts = reader.raw_table.text[header].head(_LABEL_SAMPLE_ROWS)
        scope = classify_column(name, [text for text in texts.unique() if text], is_numeric)
        if scope is not None and not (is_numeric and (unit or _has_fractions(reader, header))):
            identifiers.scopes[header] = scope
    return identifiers


def _has_fractions(reader: ColumnReader, header: str) -> bool:
    """Whether most values have decimals, as those of the relative density ID do."""
    cells = reader.raw_table.format_column(header).head(_LABEL_SAMPLE_ROWS)
    cells = cells[cells != ""]
    is_fraction = cells.str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*")
    # A project number such as 2019.04 repeats far more often than a measurement.
    is_label = cells.nunique() <= len(cells) / 4 and not cells.str.match(r"0[.,]").any()
    return bool(is_fraction.mean() > 0.5 and not is_label)


def _read_chainage(reader: ColumnReader, header: str) -> pd.Series | None:
    parsed, texts = reader.headers[header].default, reader.raw_table.text[header]
    sample = texts.head(_LABEL_SAMPLE_ROWS)
    if sample[sample != ""].str.match(_STATION).sum() > 0.8 * max((sample != "").sum(), 1):
        parts = texts.str.extract(_STATION)
        return (parts[0] + parts[1] + parts[2].fillna("").str.replace(",", ".")).astype(float)
    if not (
        is_chainage_name(parsed.name, is_sorted=True)
        and parsed.unit in ("", "m", "km", "ft")
        and reader.is_numeric(header)
    ):
        return None
    try:
        positions = reader.numbers.parse_column(header)[0]
    except UserError:
        return None  # codes such as 101 and 101A are labels
    present = positions.dropna()
    is_sorted = present.is_monotonic_increasing or present.is_monotonic_decreasing
    # "Station" with repeated whole numbers names places, which need not be in any order.
    is_label = classify_column(parsed.name, [], True) is not None and not parsed.unit
    if is_label and present.nunique() <= len(present) / 2:
        return None
    return positions if is_chainage_name(parsed.name, is_sorted) else None
