"""Writes small workbooks in each format. A `Percent` cell stores 0.3 and shows 30%."""

from struct import pack
from zipfile import ZIP_DEFLATED, ZipFile

import openpyxl
import xlwt

_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ODF = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for name in ("office", "table", "text")
)


class Percent(float):
    pass


def write_workbook(path, rows):
    writers = {"xlsx": write_xlsx, "xls": write_xls, "ods": write_ods, "xlsb": write_xlsb}
    writers[path.rpartition(".")[2]](path, rows)
    return f"data.path={path}"


def write_xlsx(path, rows):
    book = openpyxl.Workbook()
    for row, column, value in _list_cells(rows):
        cell = book.active.cell(row + 1, column + 1, value)
        cell.number_format = "0.0%" if isinstance(value, Percent) else '0.0"%"'
    book.save(path)


def write_xls(path, rows):
    sheet = (book := xlwt.Workbook()).add_sheet("Tests")
    styles = [xlwt.easyxf(num_format_str=code) for code in ("General", "0.00%")]
    for row, column, value in _list_cells(rows):
        sheet.write(row, column, value, styles[isinstance(value, Percent)])
    book.save(path)


def write_ods(path, rows):
    def format_cell(value):
        if value is None or isinstance(value, str):
            return f"<table:table-cell><text:p>{value or ''}</text:p></table:table-cell>"
        kind = "percentage" if isinstance(value, Percent) else "float"
        return f'<table:table-cell office:value-type="{kind}" office:value="{value}"/>'

    lines = (f"<table:table-row>{''.join(map(format_cell, row))}</table:table-row>" for row in rows)
    write_ods_xml(path, "".join(lines))


def write_ods_xml(path, rows_xml):
    table = f'<table:table table:name="Tests">{rows_xml}</table:table>'
    _write_parts(path, {"content.xml": f"<office:document {_ODF}>{table}</office:document>"})


def write_xlsx_xml(path, rows_xml, shared_string=""):
    """Style 1 is the built-in format 0%."""
    _write_parts(
        path,
        {
            "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONSHIPS}"><sheets>'
            '<sheet name="Tests" sheetId="1" r:id="rId1"/></sheets></workbook>',
            "xl/_rels/workbook.xml.rels": _format_relationships(["worksheets/sheet1.xml"]),
            "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="9"/></cellXfs>'
            "</styleSheet>",
            "xl/sharedStrings.xml": f"<sst><si><t>{shared_string}</t></si></sst>",
            "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows_xml}</sheetData></worksheet>",
        },
        "xl/workbook.xml",
    )


def write_xlsb(path, rows):
    """With a chart sheet first. The records are those of [MS-XLSB]."""
    cells, strings = list(_list_cells(rows)), {}
    sheet = [_pack_record(129), _pack_record(148, pack("<4I", 0, 0, 0, 0)), _pack_record(145)]
    for row, column, value in cells:
        sheet.append(_pack_record(0, pack("<I", row) + bytes(13)))
        position = pack("<II", column, isinstance(value, Percent))
        if isinstance(value, str):
            index = strings.setdefault(value, len(strings))
            sheet.append(_pack_record(7, position + pack("<I", index)))
        else:
            sheet.append(_pack_record(5, position + pack("<d", value)))
    sheet += [_pack_record(146), _pack_record(130)]
    titles = [
        _pack_record(156, pack("<II", 0, index) + _pack_text(f"rId{index}") + _pack_text(title))
        for index, title in enumerate(["Chart", "Tests"], 1)
    ]
    styles = [_pack_record(47, pack("<HH", 0, code) + bytes(12)) for code in (0, 10)]
    targets = ["chartsheets/sheet1.bin", "worksheets/sheet1.bin"]
    _write_parts(
        path,
        {
            "xl/workbook.bin": b"".join([*titles, _pack_record(144), _pack_record(132)]),
            "xl/_rels/workbook.bin.rels": _format_relationships(targets),
            "xl/styles.bin": b"".join([_pack_record(617, pack("<I", 2)), *styles]),
            "xl/sharedStrings.bin": _pack_record(159, pack("<II", *[len(strings)] * 2))
            + b"".join(_pack_record(19, b"\0" + _pack_text(text)) for text in strings),
            "xl/chartsheets/sheet1.bin": _pack_record(129) + _pack_record(130),
            "xl/worksheets/sheet1.bin": b"".join(sheet),
        },
        "xl/workbook.bin",
    )


def _list_cells(rows):
    """`rows` is a list, or a dict by index; so is each row."""

    def list_items(items):
        return items.items() if isinstance(items, dict) else enumerate(items)

    for row, cells in list_items(rows):
        yield from ((row, column, cell) for column, cell in list_items(cells) if cell is not None)


def _pack_record(kind, content=b""):
    def pack_integer(value):
        return (
            bytes([value & 127 | 128]) + pack_integer(value >> 7) if value > 127 else bytes([value])
        )

    return pack_integer(kind) + pack_integer(len(content)) + content


def _pack_text(text):
    return pack("<I", len(text)) + text.encode("utf-16-le")


def _format_relationships(targets, kind=None):
    items = (
        f'<Relationship Id="rId{index}" Target="{target}" '
        f'Type="{_RELATIONSHIPS}/{kind or target.partition("s/")[0]}"/>'
        for index, target in enumerate(targets, 1)
    )
    return f"<Relationships>{''.join(items)}</Relationships>"


def _write_parts(path, parts, main_part=None):
    if main_part:
        parts["_rels/.rels"] = _format_relationships([main_part], "officeDocument")
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
