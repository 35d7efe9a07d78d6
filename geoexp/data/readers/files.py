"""Opens a file's table: chooses the reader by the extension, and the sheet by its columns."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from geoexp.config.data import Data
from geoexp.data.layout import find_table
from geoexp.data.raw_table import RawTable
from geoexp.data.readers.sheet import Sheet, SizeLimitError, check_size
from geoexp.data.readers.text import read_text_sheet
from geoexp.data.source_files import SourceFile, read_source_file
from geoexp.data.summary_rows import drop_summary_rows
from geoexp.errors import UserError
lazy from geoexp.data.readers.parquet import read_parquet_table
lazy from geoexp.data.readers.workbook import read_workbook_sheets

_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}


def open_file(
    file: SourceFile | Path, data: Data, max_rows: int, has_columns: Callable[[RawTable], bool]
) -> RawTable:
    """A file's table. In a workbook, it is on the one sheet that `has_columns`."""
    file = read_source_file(file) if isinstance(file, Path) else file
    sheets = _read_sheets(file, data, max_rows)
    limit_errors = [sheet for sheet in sheets if isinstance(sheet, SizeLimitError)]
    tables, errors = [sheet for sheet in sheets if isinstance(sheet, RawTable)], []
    for sheet in sheets:
        try:
            tables += [find_table(sheet, data.header)] if isinstance(sheet, Sheet) else []
        except UserError as error:
            errors.append(error)
    matches = []
    for table in tables if len(sheets) > 1 else ():
        with suppress(UserError):
            matches += [table] if has_columns(table) else []
    if not tables or (limit_errors and not matches):
        raise [*limit_errors, *errors][0]
    chosen, *others = matches or [max(tables, key=lambda table: table.text.size)]
    if others:
        raise UserError(
            f"Both {chosen.name} and {others[0].name} hold such a table. "
            "Choose one with data.sheet=NAME."
        )
    chosen.notes[:0] = [f"Did not search a sheet: {error}" for error in limit_errors]
    if len(tables) > 1:
        chosen.notes.insert(0, f"Read {chosen.name}; the other sheets lack its columns.")
    check_size(chosen.name, len(chosen.text), chosen.text.shape[1], max_rows)
    return drop_summary_rows(chosen, data.decimal)


def _read_sheets(
    file: SourceFile, data: Data, max_rows: int
) -> Sequence[Sheet | RawTable | SizeLimitError]:
    suffix = file.path.suffix.lower()
    try:
        if suffix in _WORKBOOKS:
            return list(read_workbook_sheets(file, data.sheet, max_rows))
        if suffix in (".parquet", ".pq"):
            return [read_parquet_table(file, max_rows)]
        return [read_text_sheet(file, data.encoding, max_rows)]
    except UserError:
        raise
    except Exception as error:  # a library raises any type on a damaged file
        cause = " ".join(str(error).split())[:200]
        raise UserError(
            f"Cannot read {file.path}: {cause}. Check that it is whole, has no password, and is in "
            "the format that its extension names."
        ) from error
