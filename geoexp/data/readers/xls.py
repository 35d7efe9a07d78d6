"""Reads Excel 97-2003 workbooks with xlrd, which gives number formats and loads one sheet."""

from functools import partial
from io import StringIO
from typing import Any

import xlrd

from geoexp.data.readers.grid import Grid, GridLoaders, is_percent_format
from geoexp.data.readers.sheet import check_span


def list_xls_grids(content: bytes) -> GridLoaders:
    book = xlrd.open_workbook(
        file_contents=content,
        logfile=StringIO(),
        formatting_info=True,
        on_demand=True,
        ragged_rows=True,
        ignore_workbook_corruption=True,
    )
    codes = {key: entry.format_str for key, entry in book.format_map.items()}
    is_percent = [is_percent_format(xf.format_key, codes.get(xf.format_key)) for xf in book.xf_list]

    def load_grid(title: str, name: str) -> Grid:
        sheet, grid, column_count = book.sheet_by_name(title), Grid(), 0
        for row in range(sheet.nrows):
            values = sheet.row_values(row)
            if values.count("") == len(values):
                continue
            for column, kind in enumerate(sheet.row_types(row)):
                if kind != xlrd.XL_CELL_NUMBER:
                    values[column] = _convert_cell(values[column], kind, book.datemode)
                elif is_percent[sheet.cell_xf_index(row, column)]:
                    grid.percent_rows[column].append(row)
            grid.rows[row], column_count = values, max(column_count, len(values))
            check_span(name, row + 1, column_count)
        grid.merged = [((r0, c0), (r1 - 1, c1 - 1)) for r0, r1, c0, c1 in sheet.merged_cells]
        book.unload_sheet(title)
        return grid

    return {title: partial(load_grid, title) for title in book.sheet_names()}


def _convert_cell(value: Any, kind: int, date_mode: int) -> Any:
    if kind == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(value, date_mode)
        return moment.time() if value < 1 else moment if value % 1 else moment.date()
    if kind == xlrd.XL_CELL_BOOLEAN:
        return bool(value)
    return "" if kind == xlrd.XL_CELL_ERROR else value
