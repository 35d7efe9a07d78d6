"""Brings two layouts into one row for each measurement, under the names of a case's columns."""

import re
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from geoexp.config.case import Column
from geoexp.data.cells import is_missing
from geoexp.data.headers import parse_header
from geoexp.data.matching import is_known_name
from geoexp.data.raw_table import RawTable, format_cells
from geoexp.units import convert_values, is_convertible

VALUE_HEADER = "value"
_MIN_WIDE_COLUMNS = 3
_NUMBER = r"[-−]?\d+(?:[.,]\d+)*"
# "33 kPa", "θ at -100 cm (%)", "theta_33kPa" and "pF 2.5".
_SUCTION_HEADER = re.compile(
    rf"(?P<name>\D*?)[\s_@(\[=]*(?:at )?(?:(?P<scale>pF)[\s_=]*)?(?P<number>{_NUMBER})[\s_]*"
    r"(?P<unit>[^\W\d][^()\[\]]*?)?\s*[)\]]?\s*(?P<value_unit>[(\[].*[)\]])?",
    re.IGNORECASE,
)
_CONSTANT = re.compile(rf"([^\W\d][^:=：;\d]*?)[\s:=：]+({_NUMBER}) ?([^\s,;]*)")


def reshape_table(table: RawTable, specs: Mapping[str, Column], value_name: str | None) -> RawTable:
    return _melt_suction_columns(_add_preamble_columns(table, specs), specs, value_name)


def _add_preamble_columns(table: RawTable, specs: Mapping[str, Column]) -> RawTable:
    """A column for each line such as "Plate diameter: 50 mm" that gives an absent column."""
    columns, notes = {}, []
    for match in (match for line in table.preamble for match in _CONSTANT.finditer(line)):
        key = parse_header(match[1].strip()).default
        unit = key.unit or match[3]
        for name, spec in specs.items():
            if (
                is_known_name(key.name, name, spec)
                and spec.unit
                and is_convertible(unit, spec)
                and not _has_header(table, name, spec)
            ):
                columns[f"{key.name} ({unit})"] = match[2]
                notes.append(
                    f"Took {name} = {match[2]} {unit} for all rows, from above the header."
                )
    if not columns:
        return table
    return replace(table, text=table.text.assign(**columns), notes=table.notes + notes)


def _melt_suction_columns(
    table: RawTable, specs: Mapping[str, Column], value_name: str | None
) -> RawTable:
    """A row for each point, if `table` has a column for each suction.

    The values take the name that their headers give, else `value_name`, else VALUE_HEADER.
    """
    axis = next((name for name, spec in specs.items() if spec.also_as == "head"), None)
    if axis is None or _has_header(table, axis, specs[axis]):
        return table
    parsed = {header: _parse_suction(header, specs[axis]) for header in table.headers}
    points = {header: point for header, point in parsed.items() if point}
    if len(points) < _MIN_WIDE_COLUMNS:
        return table
    cells = format_cells(table.text, table.numbers)
    shared = cells.drop(columns=list(points))
    parts = []
    for header, (suction, name, unit) in points.items():
        name = "" if is_known_name(name, axis, specs[axis]) else name
        columns = {specs[axis].format_heading(axis): suction}
        values = {f"{name or value_name or VALUE_HEADER} {unit}".strip(): cells[header]}
        parts.append(shared.assign(**columns, **values)[~is_missing(cells[header])])
    frame = pd.concat(parts).sort_index(kind="stable")
    melted = RawTable.from_frame(
        frame.set_axis(range(2, len(frame) + 2)), f"{table.name} (one row for each point)"
    )
    note = f"Read {len(points)} columns, one for each suction, as {len(frame):,} points."
    return replace(melted, delimiter=table.delimiter, notes=[*table.notes, note])


def _has_header(table: RawTable, name: str, spec: Column) -> bool:
    return any(
        is_known_name(item.name, name, spec)
        for parsed in table.headers.values()
        for item in parsed.interpretations
    )


def _parse_suction(header: str, spec: Column) -> tuple[float, str, str] | None:
    """The suction in the unit of `spec`, and the name and bracketed unit of the values."""
    if not (match := _SUCTION_HEADER.fullmatch(header)):
        return None
    unit = "pF" if match["scale"] else match["unit"] or ""
    if not (unit and is_convertible(unit, spec)):
        return None
    digits = match["number"].lstrip("-−")
    # "1,500 kPa" and "1.500 kPa" have thousands; "0.333 bar" and "pF 2.505" have decimals.
    if unit != "pF" and re.fullmatch(r"[1-9]\d{0,2}([.,]\d{3})+", digits):
        digits = re.sub("[.,]", "", digits)
    digits = digits.replace(",", ".")
    if digits.count(".") > 1:
        return None
    suction = convert_values(pd.Series([float(digits)]).to_numpy(), unit, spec)[0]
    return float(suction), match["name"].strip(), match["value_unit"] or ""
