"""Reads delimited text."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import pandas as pd
lazy import chardet

from geoexp.data.readers.aligned_text import split_aligned_lines
from geoexp.data.readers.sheet import MARGIN_ROWS, MAX_SPANNED_CELLS, Sheet, check_size, check_span
from geoexp.data.source_files import SourceFile
from geoexp.errors import UserError

_BLOCK_LINES = 50_000
# Left free to choose, the detector misjudges files that are mostly digits.
_ENCODINGS = [
    "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "gb18030"
]  # fmt: skip


def read_text_sheet(file: SourceFile, encoding: str | None, max_rows: int) -> Sheet:
    name, content = file.path.name, file.content
    check_size(name, content.count(b"\n"), 0, 2 * max_rows, MARGIN_ROWS)
    text, codec = decode_text(file, encoding)
    if (offset := text.find("\0")) >= 0:
        line_number = text.count("\n", 0, offset) + 1
        raise UserError(
            f"{name}, read as {codec}, has a NUL character on line {line_number}. Remove it, give "
            "the encoding with data.encoding=, or give the file the ending of its kind, such as "
            ".xlsx."
        )
    delimiter = _detect_delimiter(text[:20_000])
    blocks: list[pd.Series] = []
    counts: list[int] = []
    line_numbers: list[int] = []
    records = _read_records(text, delimiter)
    # In flat blocks, so that a large file is never held as millions of Python strings or lists.
    while len(counts) == len(blocks) * _BLOCK_LINES:
        fields: list[str] = []
        for line_number, record in islice(records, _BLOCK_LINES):
            fields += record
            counts.append(len(record))
            line_numbers.append(line_number)
        check_size(name, len(counts), max(counts, default=0), max_rows, MARGIN_ROWS)
        blocks.append(pd.Series(fields, dtype="str").str.strip())
    all_fields, widths = pd.concat(blocks).array, pd.Series(counts, line_numbers, dtype=int)
    width = max(counts, default=0)
    check_span(name, len(counts), width, max(MAX_SPANNED_CELLS, 2 * len(all_fields)))
    starts, columns = widths.cumsum() - widths, {}
    for index in range(width):
        indices = (starts + index).where(index < widths, -1).to_numpy()
        columns[index] = all_fields.take(indices, allow_fill=True, fill_value="")
    sheet = Sheet(name, pd.DataFrame(columns, widths.index), widths=widths, delimiter=delimiter)
    if not (encoding or codec.startswith(("utf", "ascii"))):
        sheet.notes.append(f"Read {name} as {codec}; data.encoding= names another encoding.")
        sheet.doubts.append(
            f"It was read as {codec}. If its names are garbled, give its encoding, such as "
            "data.encoding=cp1250 (Central European), cp1251 (Cyrillic), cp1254 (Turkish), "
            "cp932 (Japanese) or cp949 (Korean)."
        )
    return sheet


def decode_text(file: SourceFile, encoding: str | None) -> tuple[str, str]:
    """The text of a file, and the name of its encoding."""
    content = file.content
    codec = (
        encoding
        or chardet.detect(
            content, max_bytes=len(content), include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
    )
    try:
        return content.decode(codec or "utf-8").removeprefix("\ufeff"), codec or "utf-8"
    except (LookupError, UnicodeError) as error:
        raise UserError(
            f"{file.path} is not text in a known encoding: {error}. Set data.encoding=, or "
            "give the file the ending of its kind, such as .xlsx."
        ) from error


def _read_records(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The fields of each line that has any, with the number of the line."""
    lines = io.StringIO(text, newline=None)
    if delimiter == " ":
        yield from filter(lambda item: item[1], enumerate(split_aligned_lines(list(lines)), 1))
        return
    reader, line_number = csv.reader(lines, delimiter=delimiter, skipinitialspace=True), 1
    for record in reader:
        if record:
            yield line_number, record
        line_number = reader.line_num + 1


def _detect_delimiter(sample: str) -> str:
    lines = [line for line in sample.splitlines() if line.strip()]
    line_counts = {delimiter: sum(delimiter in line for line in lines) for delimiter in ",;\t|"}
    common = [
        delimiter
        for delimiter, count in line_counts.items()
        if count > 0.5 * max(line_counts.values())
    ]
    if max(line_counts.values()) < 0.3 * len(lines) or not common:
        return " " if sum(" " in line.strip() for line in lines) > len(lines) / 2 else "\t"

    def count_aligned_records(delimiter: str) -> int:
        records = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        widths = Counter(len(record) for record in records if len(record) > 1)
        return max(widths.values(), default=0)

    # A comma loses ties, since it is also a decimal mark and occurs in text.
    return max(reversed(common), key=count_aligned_records)
