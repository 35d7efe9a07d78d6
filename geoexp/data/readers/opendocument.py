"""Reads ods. calamine gives neither its merged cells nor its percentages, and expands repeats."""

from collections.abc import Iterator
from functools import partial
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from geoexp.data.readers.archive import iterate_elements
from geoexp.data.readers.grid import Grid, GridLoaders
from geoexp.data.readers.sheet import check_span

# Equal cells side by side: their columns, value, whether it is a percentage, and merged size.
type _Run = tuple[range, Any, bool, tuple[int, int]]

_TABLE, _OFFICE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("table", "office", "text")
)
_VALUE_TYPE = f"{_OFFICE}value-type"
_NUMBER_TYPES = ("float", "percentage", "currency")


def list_opendocument_grids(archive: ZipFile) -> GridLoaders:
    """All sheets are in one part. Their rows are kept with repeats unexpanded until loaded."""
    sheets: GridLoaders = {}
    rows: list[tuple[int, tuple[_Run, ...]]] = []
    for element in iterate_elements(archive, "content.xml"):
        if element.tag == f"{_TABLE}table-row":
            rows.append((_get_count(element, "rows-repeated"), tuple(_read_cells(element))))
            element.clear()
        elif element.tag == f"{_TABLE}table":
            sheets[element.attrib[f"{_TABLE}name"]], rows = partial(_expand_rows, rows), []
    return sheets


def _read_cells(row: ElementTree.Element) -> Iterator[_Run]:
    column = 0
    for cell in row:
        count, kind = _get_count(cell, "columns-repeated"), cell.get(_VALUE_TYPE)
        if (value := _read_value(cell, kind)) != "":
            spanned = _get_count(cell, "rows-spanned"), _get_count(cell, "columns-spanned")
            yield range(column, column + count), value, kind == "percentage", spanned
        column += count


def _read_value(cell: ElementTree.Element, kind: str | None) -> Any:
    if kind in _NUMBER_TYPES:
        return float(cell.attrib[f"{_OFFICE}value"])
    if kind == "date":
        return cell.attrib[f"{_OFFICE}date-value"].replace("T", " ").removesuffix(" 00:00:00")
    if kind == "boolean":
        return cell.get(f"{_OFFICE}boolean-value", "").lower() == "true"
    for space in cell.iterfind(f".//{_TEXT}s"):
        space.text = " "
    lines = ("".join(line.itertext()) for line in cell.iterfind(f"{_TEXT}p"))
    return "\n".join(lines) or cell.get(f"{_OFFICE}string-value", "")


def _expand_rows(rows: list[tuple[int, tuple[_Run, ...]]], name: str) -> Grid:
    grid, start, column_count = Grid(), 0, 0
    for count, runs in rows:
        indices, start = range(start, start + count), start + count
        if not runs:
            continue
        column_count = max(column_count, runs[-1][0].stop)
        check_span(name, indices.stop, column_count)
        values: list[Any] = [""] * runs[-1][0].stop
        for columns, value, is_percent, (height, width) in runs:
            values[columns.start : columns.stop] = [value] * len(columns)
            for column in columns if is_percent else ():
                grid.percent_rows[column] += indices
            if height > 1:
                top, left = indices.start, columns.start
                grid.merged.append(((top, left), (top + height - 1, left + width - 1)))
        grid.rows |= dict.fromkeys(indices, values)
    return grid


def _get_count(element: ElementTree.Element, attribute: str) -> int:
    return max(int(element.get(f"{_TABLE}number-{attribute}", 1)), 1)
