"""Reads xlsx, xlsm and xlsb with calamine, after a scan of the sheet's part.

calamine gives no number formats, allocates a sheet's whole rectangle, and copies a shared string
into each of its cells. The scan finds the percent formats, and checks the limits first.
"""

from collections import defaultdict
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import python_calamine

from geoexp.data.readers.grid import Grid, GridLoaders
from geoexp.data.readers.sheet import check_characters, check_span
from geoexp.data.readers.xlsb_scan import XlsbScanner
from geoexp.data.readers.xlsx_scan import XlsxScanner


def list_excel_grids(content: bytes, archive: ZipFile) -> GridLoaders:
    is_binary = "xl/workbook.bin" in archive.namelist()
    scanner = XlsbScanner(archive) if is_binary else XlsxScanner(archive)
    book = python_calamine.CalamineWorkbook.from_filelike(BytesIO(content))

    def load_grid(title: str, name: str) -> Grid:
        percent_rows = defaultdict(list)
        row_count = column_count = character_count = 0
        for block in scanner.scan_sheet(title):
            row_count = max(row_count, block.row_count)
            column_count = max(column_count, block.column_count)
            character_count += block.character_count
            check_span(name, row_count, column_count)
            check_characters(name, character_count)
            for row, column in block.percent_cells:
                percent_rows[column].append(row)
        sheet = book.get_sheet_by_name(title, load_merged_cells=True)
        rows = dict(enumerate(sheet.to_python(skip_empty_area=False)))
        return Grid(rows, sheet.merged_cell_ranges, percent_rows)

    return {
        sheet.name: partial(load_grid, sheet.name)
        for sheet in book.sheets_metadata
        if sheet.typ == python_calamine.SheetTypeEnum.WorkSheet
    }
