"""Opens files as one table, whether they are tables, AGS files or GEF soundings."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from geoexp.config.data import Data
from geoexp.data.raw_table import RawTable
from geoexp.data.readers.files import open_file
from geoexp.data.readers.sheet import check_size
from geoexp.data.readers.text import decode_text
from geoexp.data.reshape import reshape_table
from geoexp.data.source_files import SourceCache, SourceFile
from geoexp.data.table import AgsJoin
from geoexp.data.table_request import TableRequest, make_prediction_request
from geoexp.errors import UserError
from geoexp.schema import InputSchema
lazy from geoexp.data.ags.investigation import Investigation
lazy from geoexp.data.ags.tables import join_requested_headings
lazy from geoexp.data.gef import read_sounding

_SIGNATURES = {
    "AGS 3": re.compile(rb'^"?\*\*\??[A-Z]{4}"?[,\s]*$', re.MULTILINE),
    "AGS 4": re.compile(rb'^\W*GROUP\W+\w{4}\W+HEADING"?[,;\t]', re.MULTILINE),
    "GEF": re.compile(rb"^\W*#GEFID\s*="),
}
_SUFFIXES = {".ags": "AGS 4", ".gef": "GEF"}
_SIGNATURE_BYTES = 4096


def open_files(
    files: Sequence[SourceFile],
    data: Data,
    request: TableRequest,
    max_rows: int,
    has_columns: Callable[[RawTable], bool],
) -> tuple[RawTable, AgsJoin | None]:
    name, join = format_file_names(files), None
    if investigation := open_investigation(files, data):
        cells, join, notes = join_requested_headings(investigation, request)
        table = RawTable.from_frame(cells, name)
        table.notes = notes
    elif all(_detect_format(file) == "GEF" for file in files):
        soundings = [read_sounding(text, name) for name, text in _decode_files(files, data)]
        frame = pd.concat(soundings, ignore_index=len(soundings) > 1)
        table = RawTable.from_frame(frame, name)
    elif len(files) == 1:
        return open_file(files[0], data, max_rows, has_columns), None
    else:
        raise UserError(
            f"{name}: several files can be read together only if all are AGS, or all are GEF. "
            "Name one file, or put the rows into one table."
        )
    check_size(name, len(table.text), len(table.headers), max_rows)
    return table, join


def open_new_table(
    source: Path | SourceFile | Sequence[Path],
    schema: InputSchema,
    data: Data,
    max_rows: int,
    has_columns: Callable[[RawTable], bool],
) -> RawTable:
    """The rows to predict, in any format and layout that training reads."""
    if isinstance(source, SourceFile):
        files = [source]
    else:
        paths = [source] if isinstance(source, Path) else source
        files = SourceCache().read_files([str(path) for path in paths])
    # A table with a column for each suction names its values as the training table did.
    read_names = [name for name, spec in schema.specs.items() if spec.source]
    value_name = next((n for n in read_names if schema.specs[n].restates_target), None)

    def reshape_rows(table: RawTable) -> RawTable:
        return reshape_table(table, schema.specs, value_name)

    request = make_prediction_request(schema, data)
    table, _ = open_files(
        files, data, request, max_rows, lambda table: has_columns(reshape_rows(table))
    )
    return reshape_rows(table)


def open_investigation(files: Sequence[SourceFile], data: Data) -> Investigation | None:
    """None unless all `files` are AGS."""
    formats = [_detect_format(file) for file in files]
    if "AGS 3" in formats:
        raise UserError(
            f"{files[formats.index('AGS 3')].path} is in the format AGS 3, and geoexp reads AGS 4. "
            "Export it again as AGS 4, or convert it, for example with upgrade() of the Python "
            "package AGS324."
        )
    return Investigation(_decode_files(files, data)) if set(formats) == {"AGS 4"} else None


def format_file_names(files: Sequence[SourceFile]) -> str:
    names = ", ".join(file.path.name for file in files[:3])
    return f"{names} and {len(files) - 3:,} more" if len(files) > 3 else names


def _detect_format(file: SourceFile) -> str | None:
    head = file.content[:_SIGNATURE_BYTES].removeprefix(b"\xef\xbb\xbf")
    matches = (name for name, signature in _SIGNATURES.items() if signature.search(head))
    return next(matches, _SUFFIXES.get(file.path.suffix.lower()))


def _decode_files(files: Sequence[SourceFile], data: Data) -> list[tuple[str, str]]:
    """Each file's name and text. The name is the whole path where two files share one."""
    names = [file.path.name for file in files]
    names = names if len(set(names)) == len(names) else [str(file.path) for file in files]
    texts = (decode_text(file, data.encoding)[0] for file in files)
    return list(zip(names, texts, strict=True))
