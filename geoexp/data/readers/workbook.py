"""Reads the sheets of a workbook, whichever format its content has."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

from geoexp.data.readers.grid import GridLoaders, make_sheet
from geoexp.data.readers.office_open_xml import list_excel_grids
from geoexp.data.readers.opendocument import list_opendocument_grids
from geoexp.data.readers.sheet import MAX_SPANNED_CELLS, Sheet, SizeLimitError
from geoexp.data.source_files import SourceFile
from geoexp.errors import UserError, suggest_name
lazy from geoexp.data.readers.xls import list_xls_grids

MAX_WORKBOOK_BYTES = 50_000_000
MAX_UNZIPPED_BYTES = 500_000_000
MAX_SHEETS = 200


def read_workbook_sheets(
    file: SourceFile, sheet_name: str | None, max_rows: int
) -> Iterator[Sheet | SizeLimitError]:
    """A sheet that is past a limit gives its error, since the table may be on another."""
    file_name, loaders, cell_count = file.path.name, _list_grids(file), 0
    titles = list(loaders) if sheet_name is None else [_find_title(sheet_name, loaders, file_name)]
    if not titles:
        raise UserError(f"{file_name} has no worksheet.")
    for title in titles:
        if len(titles) > MAX_SHEETS or cell_count > MAX_SPANNED_CELLS:
            raise UserError(
                f"{file_name} has more than the limit of {MAX_SHEETS} sheets or "
                f"{MAX_SPANNED_CELLS:,} cells to search. Choose a sheet with data.sheet=NAME."
            )
        name = f"{file_name}, sheet '{title}'"
        try:
            grid = loaders[title](name)
            cell_count += sum(map(len, grid.rows.values()))
            yield make_sheet(grid, name, max_rows)
        except SizeLimitError as error:
            yield error


def _list_grids(file: SourceFile) -> GridLoaders:
    if len(file.content) > MAX_WORKBOOK_BYTES:
        raise UserError(
            f"{file.path} is over the limit of {MAX_WORKBOOK_BYTES // 10**6} MB. Split it."
        )
    if not file.content.startswith(b"PK"):
        return list_xls_grids(file.content)
    archive = ZipFile(BytesIO(file.content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNZIPPED_BYTES:
        raise UserError(
            f"{file.path} is over the limit of {MAX_UNZIPPED_BYTES // 10**6} MB when unzipped. "
            "Save the table as CSV."
        )
    if "content.xml" in archive.namelist():
        return list_opendocument_grids(archive)
    return list_excel_grids(file.content, archive)


def _find_title(name: str, loaders: GridLoaders, file_name: str) -> str:
    """Spaces and letter case may differ, since a tab does not show a trailing space."""
    if name in loaders:
        return name
    matches = [title for title in loaders if title.casefold().split() == name.casefold().split()]
    if len(matches) != 1:
        # No nearest name is offered: BH2 and BH8 are different boreholes.
        raise UserError(f"{file_name} has no sheet '{name}'. {suggest_name('', loaders)}")
    return matches[0]
