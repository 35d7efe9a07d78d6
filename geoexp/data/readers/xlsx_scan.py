"""Scans the parts of an xlsx file for each sheet's extent, text size and percent formats."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from zipfile import ZipFile

from geoexp.data.readers.archive import (
    BLOCK_BYTES,
    check_element_count,
    estimate_text_length,
    find_part,
    iterate_elements,
    parse_part,
    read_relationships,
)
from geoexp.data.readers.grid import is_percent_format

_TAIL_BYTES = 20_000
# Regular expressions, since an XML parser takes longer than calamine's whole read.
_CELL = rb"<(?:\w+:)?c"
_REFERENCE = rb"""[^>]*?\sr\s*=\s*["']([A-Za-z]{1,7})(\d{1,10})["']"""
_FILLED_CELL = re.compile(rb"%b(?=\s)%b[^>]*+(?<!/)>(?!</)" % (_CELL, _REFERENCE))
_UNREFERENCED_CELL = re.compile(rb"%b(?=[\s/>])(?!%b)" % (_CELL, _REFERENCE))
_ROW_OR_CELL = re.compile(
    rb"""<(?:\w+:)?(?:(row)\b(?:[^>]*?\sr\s*=\s*["'](\d{1,10}))?|c(?=[\s/>])(?:%b)?)""" % _REFERENCE
)
_SHARED_STRING = re.compile(rb"""t\s*=\s*["']s["'][^>]*>\s*<(?:\w+:)?v\b[^>]*>\s*(\d{1,10})""")


@dataclass(frozen=True)
class ScannedBlock:
    """Of some consecutive cells. `percent_cells` are (row, column) from 0."""

    row_count: int
    column_count: int
    character_count: int
    percent_cells: list[tuple[int, int]] = field(default_factory=list)


class XlsxScanner:
    def __init__(self, archive: ZipFile) -> None:
        self.archive, self.string_lengths = archive, []
        for element in iterate_elements(archive, "xl/sharedStrings.xml"):
            if element.tag.rpartition("}")[2] == "si":
                self.string_lengths.append(sum(map(len, element.itertext())))
                element.clear()
        targets = read_relationships(archive, "workbook.xml")
        self.parts = {
            sheet.attrib["name"]: targets[value]
            for sheet in parse_part(archive, "xl/workbook.xml").iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id") and value in targets
        }

    def scan_sheet(self, title: str) -> Iterator[ScannedBlock]:
        lengths, numbering = self.string_lengths, _CellNumbering()
        for block in self._read_blocks(self.parts[title]):
            cells = _FILLED_CELL.findall(block[-_TAIL_BYTES:])
            if not _is_bounded_by(cells, block):
                if _UNREFERENCED_CELL.search(block) or numbering.tag_count:
                    block = _ROW_OR_CELL.sub(numbering.add_reference, block)
                cells = _FILLED_CELL.findall(block)
            indices = map(int, _SHARED_STRING.findall(block)) if lengths else ()
            percent_cells = self._percent_cell.findall(block) if self._percent_cell else []
            yield ScannedBlock(
                max((int(row) for _, row in cells), default=0),
                max(map(_parse_column_number, {letters for letters, _ in cells}), default=0),
                estimate_text_length(block) + sum(lengths[i] for i in indices if i < len(lengths)),
                [(int(row) - 1, _parse_column_number(text) - 1) for text, row in percent_cells],
            )

    def _read_blocks(self, part: str) -> Iterator[bytes]:
        """Blocks that end between two cells, unless one cell is longer than a block."""
        with self.archive.open(find_part(self.archive, part) or part) as file:
            rest = b""
            while content := file.read(BLOCK_BYTES):
                content = rest + content
                end = content.rfind(b"c>") + 2
                end = end if len(content) - end < BLOCK_BYTES else len(content)
                yield content[:end]
                rest = content[end:]
            yield rest

    @cached_property
    def _percent_cell(self) -> re.Pattern[bytes] | None:
        styles = parse_part(self.archive, "xl/styles.xml")
        codes = {
            int(element.attrib["numFmtId"]): element.get("formatCode")
            for element in styles.iterfind("{*}numFmts/{*}numFmt")
        }
        formats = [int(xf.get("numFmtId", 0)) for xf in styles.iterfind("{*}cellXfs/{*}xf")]
        indices = [
            b"%d" % index
            for index, identifier in enumerate(formats)
            if is_percent_format(identifier, codes.get(identifier))
        ]
        style = rb"""(?=\s)(?=[^>]*?\ss\s*=\s*["'](?:%b)["'])""" % b"|".join(indices)
        return re.compile(_CELL + style + _REFERENCE) if indices else None


@dataclass
class _CellNumbering:
    """A cell without a reference follows the previous one."""

    row: int = 0
    column: int = 0
    tag_count: int = 0

    def add_reference(self, match: re.Match[bytes]) -> bytes:
        self.tag_count += 2
        check_element_count(self.tag_count)
        if match[1]:
            self.row, self.column = int(match[2] or self.row + 1), 0
        elif match[3]:
            self.column = _parse_column_number(match[3])
        else:
            self.column += 1
            return match[0] + b' r="%b%d"' % (_format_column_letters(self.column), self.row)
        return match[0]


def _is_bounded_by(cells: list[tuple[bytes, bytes]], block: bytes) -> bool:
    """Whether no cell of `block` is in another column than `cells`, or twice as far down.

    Searching for such a cell is ten times as fast as listing all of them.
    """
    if not cells or re.search(rb":c[\s/>]", block):
        return False
    letters, last_row = b"|".join({column for column, _ in cells}), cells[-1][1]
    digit_count = len(last_row) - 1
    row = rb"\d{0,%d}|[0-%c]\d{%d}" % (digit_count, last_row[0], digit_count)
    return not re.search(rb'<c(?! r="(?:%b)(?:%b)")[\s/>]' % (letters, row), block)


@cache
def _parse_column_number(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((code - 64) * 26**power for power, code in enumerate(letters.upper()[::-1]))


def _format_column_letters(number: int) -> bytes:
    prefix, last = divmod(number - 1, 26)
    return (_format_column_letters(prefix) if prefix else b"") + bytes([65 + last])
