"""Scans the records of an xlsb file, as `XlsxScanner` does XML. They are those of [MS-XLSB]."""

from collections.abc import Iterator
from struct import unpack_from
from zipfile import ZipFile

from geoexp.data.readers.archive import (
    MAX_ELEMENTS,
    check_element_count,
    find_part,
    read_relationships,
)
from geoexp.data.readers.grid import is_percent_format
from geoexp.data.readers.xlsx_scan import ScannedBlock

_ROW, _SHARED_STRING_CELL, _SHARED_STRING, _FORMAT, _STYLE, _SHEET = 0, 7, 19, 44, 47, 156
_BEGIN_CELL_STYLES = 617
_FILLED_CELLS = range(2, 12)


class XlsbScanner:
    def __init__(self, archive: ZipFile) -> None:
        self.archive, self.parts = archive, {}
        targets = read_relationships(archive, "workbook.bin")
        for kind, record in self._read_records("xl/workbook.bin"):
            if kind == _SHEET:
                relationship = _parse_string(record, 8)
                title = _parse_string(record, 12 + 2 * len(relationship))
                self.parts[title] = targets.get(relationship, "")
        self.string_lengths = [
            unpack_from("<I", record, 1)[0]
            for kind, record in self._read_records("xl/sharedStrings.bin")
            if kind == _SHARED_STRING
        ]
        self.percent_styles = self._find_percent_styles()

    def scan_sheet(self, title: str) -> Iterator[ScannedBlock]:
        row = row_count = column_count = character_count = 0
        percent_cells: list[tuple[int, int]] = []
        for kind, record in self._read_records(self.parts[title]):
            if kind == _ROW:
                (row,) = unpack_from("<I", record)
            elif kind in _FILLED_CELLS:
                column, style = unpack_from("<II", record)
                row_count, column_count = max(row_count, row + 1), max(column_count, column + 1)
                if style & 0xFFFFFF in self.percent_styles:
                    percent_cells.append((row, column))
                if kind == _SHARED_STRING_CELL:
                    character_count += self.string_lengths[unpack_from("<I", record, 8)[0]]
        yield ScannedBlock(row_count, column_count, character_count, percent_cells)

    def _find_percent_styles(self) -> set[int]:
        codes: dict[int, str] = {}
        formats: list[int] = []
        for kind, record in self._read_records("xl/styles.bin"):
            if kind == _FORMAT:
                codes[unpack_from("<H", record)[0]] = _parse_string(record, 2)
            elif kind == _BEGIN_CELL_STYLES:
                formats.clear()  # those before are named styles
            elif kind == _STYLE:
                formats.append(unpack_from("<H", record, 2)[0])
        return {i for i, key in enumerate(formats) if is_percent_format(key, codes.get(key))}

    def _read_records(self, name: str) -> Iterator[tuple[int, bytes]]:
        part = find_part(self.archive, name)
        content, offset = self.archive.read(part) if part else b"", 0
        for _ in range(MAX_ELEMENTS):
            if offset >= len(content):
                return
            kind, offset = _parse_variable_integer(content, offset)
            size, offset = _parse_variable_integer(content, offset)
            yield kind, content[offset : offset + size]
            offset += size
        check_element_count(MAX_ELEMENTS + 1)


def _parse_variable_integer(content: bytes, offset: int) -> tuple[int, int]:
    """Seven bits a byte, in up to four bytes. Returns the value and the next offset."""
    value = 0
    for index in range(4):
        value |= (content[offset + index] & 0x7F) << (7 * index)
        if content[offset + index] < 0x80:
            break
    return value, offset + index + 1


def _parse_string(record: bytes, offset: int) -> str:
    (length,) = unpack_from("<I", record, offset)
    return record[offset + 4 : offset + 4 + 2 * length].decode("utf-16-le", "replace")
