"""Each file format: encodings, aligned text, number formats, and the limits on size."""

import resource
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from pytest import approx

from geoexp.config.data import Data
from geoexp.data.columns import ColumnReader
from geoexp.data.readers.files import open_file
from geoexp.errors import UserError
from tests.data.workbooks import Percent, write_ods_xml, write_workbook, write_xlsx_xml
from tests.helpers import run_installed_command

WORKBOOKS = ["a.xlsx", "a.xls", "a.ods", "a.xlsb"]
LONG_TEXT = "x" * 32_000


def open_table(path, **settings):
    return open_file(Path(path), Data(**settings), 200_000, lambda table: "LL" in table.headers)


def read_values(table, header):
    reader = ColumnReader(table, {}, Data())
    name = reader.register_column(header, "data.target")
    return list(reader.require_column(name)), reader.specs[name].unit


@pytest.mark.parametrize("path", WORKBOOKS)
def test_a_percent_format_gives_the_value_that_the_cell_shows(path):
    rows = [["w (%)", "Sr", "LL (%)"], [Percent(0.07), Percent(0.957), 41], [31, 0.5, 58]]
    write_workbook(path, rows)
    table = open_table(path)
    assert read_values(table, "w") == ([7, 31], "%")
    assert read_values(table, "Sr") == (approx([95.7, 50]), "%")
    assert read_values(table, "LL") == ([41, 58], "%")
    assert table.format_cell("w (%)", 2) == "7%"


def test_cells_without_references_keep_their_percent_format():
    header = '<row><c t="s"><v>0</v></c><c t="inlineStr"><is><t>w</t></is></c></row>'
    write_xlsx_xml("a.xlsx", header + '<row><c><v>4</v></c><c s="1"><v>0.3</v></c></row>', "LL")
    assert read_values(open_table("a.xlsx"), "w") == ([30], "%")


def test_a_sheet_is_named_without_its_invisible_spaces_and_no_other_is_suggested():
    book = openpyxl.Workbook()
    for title, value in [("BH 2  ", 40), ("BH 8", 70)]:
        sheet = book.create_sheet(title)
        sheet.append(["LL", "PL"]), sheet.append([value, 20])
    book.save("a.xlsx")
    assert read_values(open_table("a.xlsx", sheet="bh 2"), "LL")[0] == [40]
    with pytest.raises(UserError, match=r"no sheet 'BH 3'. Choose from"):
        open_table("a.xlsx", sheet="BH 3")


def test_another_sheet_may_be_past_the_limits():
    book = openpyxl.Workbook()
    book.active.append(range(600)), book.active.append(range(600))
    sheet = book.create_sheet("Tests")
    sheet.append(["LL", "PL"]), sheet.append([40, 20])
    book.save("a.xlsx")
    assert read_values(open_table("a.xlsx"), "LL")[0] == [40]


@pytest.mark.parametrize("path", [*WORKBOOKS, "a.parquet"])
def test_a_damaged_file_is_read_or_refused_with_a_message(path):
    rows = [["LL", "PL"], [40, 20], [55, 25]]
    if path in WORKBOOKS:
        write_workbook(path, rows)
    else:
        pd.DataFrame(rows[1:], columns=rows[0]).to_parquet(path)
    content, rng = Path(path).read_bytes(), np.random.default_rng(0)
    Path(path).write_bytes(content[:100])
    with pytest.raises(UserError, match="Cannot read"):
        open_table(path)
    for offset in rng.integers(len(content), size=15):
        Path(path).write_bytes(content[:offset] + rng.bytes(2) + content[offset + 2 :])
        try:
            assert len(open_table(path).text) <= 2
        except UserError as error:
            assert path in str(error)


def write_far_cell(path):
    row, column = (65_000, 255) if path == "a.xls" else (900_000, 400)
    write_workbook(path, {0: ["LL", "PL"], 1: [40, 20], row: {column: 1}})


def write_repeated_string(path):
    if path == "a.xlsx":
        rows = "".join(f'<row><c r="A{n}" t="s"><v>0</v></c></row>' for n in range(1, 200_001))
        write_xlsx_xml(path, rows, LONG_TEXT)
    elif path == "a.parquet":
        column = pa.DictionaryArray.from_arrays(np.zeros(200_000, "int32"), [LONG_TEXT])
        pq.write_table(pa.table({"note": column}), path, store_schema=False)
    else:
        write_workbook(path, [[LONG_TEXT] * 4] * 2000)


def write_repeated_ods_cell(path, row_count, column_count, text):
    write_ods_xml(
        path,
        f'<table:table-row table:number-rows-repeated="{row_count}"><table:table-cell '
        f'table:number-columns-repeated="{column_count}"><text:p>{text}</text:p>'
        "</table:table-cell></table:table-row>",
    )


def write_merged_string(path):
    book = openpyxl.Workbook()
    for index in range(5000):
        book.active.append([None if index else LONG_TEXT, index])
    book.active.merged_cells.add("A1:A5000")
    book.save(path)


@pytest.mark.parametrize(
    ("path", "write", "message"),
    [
        *((path, write_far_cell, "10,000,000 cells") for path in ("a.xlsx", "a.xls", "a.xlsb")),
        *((f"a.{suffix}", write_repeated_string, "characters") for suffix in ("xls", "xlsb")),
        ("a.parquet", write_repeated_string, "characters"),
        ("a.xlsx", write_merged_string, "characters"),
        ("a.ods", lambda path: write_repeated_ods_cell(path, 10**6, 1000, "x"), "cells"),
        ("a.ods", lambda path: write_repeated_ods_cell(path, 10**5, 2, LONG_TEXT), "characters"),
        ("a.ods", lambda path: write_ods_xml(path, "<a/>" * 16_000_000), "tags"),
        ("a.csv", lambda path: Path(path).write_text("1,2\n" * 10**5 + "3," * 400), "cells"),
    ],
)
def test_a_small_file_that_describes_a_huge_table_is_refused(path, write, message):
    write(path)
    with pytest.raises(UserError, match=f"limit of .*{message}"):
        open_table(path)


@pytest.mark.skipif(sys.platform != "linux", reason="RLIMIT_DATA covers mmap only on Linux")
@pytest.mark.parametrize("write", [write_far_cell, write_repeated_string])
def test_the_command_refuses_such_a_workbook_under_1_gb(write):
    write("a.xlsx")
    result = run_installed_command(
        *("describe", "data.path=a.xlsx"),
        status=2,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (10**9, 10**9)),
    )
    assert "limit of" in result.err


@pytest.mark.parametrize(
    ("encoding", "name"),
    [
        *((encoding, "T °C") for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        *(("cp1252", name) for name in ("T °C", "Höhe", "Profondeur forée", "kN/m³")),
        *(("gb18030", name) for name in ("含水率", "桩径", "压缩模量")),
    ],
)
def test_the_documented_encodings_need_no_setting(encoding, name):
    lines = [f"LL;{name}", *(f"{40 + index},5;{index}" for index in range(40))]
    Path("a.csv").write_bytes("\r\n".join(lines).encode(encoding))
    assert list(open_table("a.csv").headers) == ["LL", name]


def test_a_name_missing_from_a_file_of_another_encoding_asks_for_the_encoding():
    Path("a.csv").write_bytes("Глубина;LL\n1,5;40\n3,0;45\n".encode("cp1251"))
    with pytest.raises(UserError, match=r"data.encoding=.*cp1251"):
        read_values(open_table("a.csv"), "Глубина")
    assert read_values(open_table("a.csv", encoding="cp1251"), "Глубина")[0] == [1.5, 3]


@pytest.mark.parametrize("alignment", "<>")
def test_blank_cells_of_aligned_text_stay_in_their_columns(alignment):
    rows = [
        ["Depth (m)", "Cone resistance", "Soil", "LL"],
        ["0.5", "", "fill", ""],
        ["1.0", "2.45", "silty clay", "41"],
        ["1.5", "12.10", "", "38"],
        ["10.0", "", "sand", "22"],
    ]
    lines = ["".join(f"{cell:{alignment}17}" for cell in row).rstrip() for row in rows]
    Path("a.txt").write_text("\n".join(["Sounding 12 at the north abutment", "", *lines]))
    table = open_table("a.txt")
    assert [list(table.text), *table.text.to_numpy().tolist()] == rows


def test_a_short_line_of_unaligned_text_is_refused():
    Path("a.txt").write_text("z qc fs\n1.0 2.0 3.0\n2.0 4.0\n3.0 2.5 3.5\n")
    with pytest.raises(UserError, match="row 3, has 2 values"):
        open_table("a.txt")
