"""A file as people save it gives the values of a clean one, or a message."""

import csv
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlwt
from odf import opendocument
from odf.table import TableRow
from pytest import approx

from geoexp.data.load import load_table
from geoexp.planning.plan import make_plan
from tests.helpers import read_bundled_table, run_expecting_usage_error, write_input_csv

COLUMNS = ["D", "W", "H", "S", "L", "Qu"]
NAMES = {
    "D": ["D", "Diameter", "pile diameter"],
    "W": ["W", "Ram weight", "HAMMER WEIGHT"],
    "H": ["H", " Drop  height"],
    "S": ["S", "Set per blow"],
    "L": ["l", "Length"],
    "Qu": ["Qu", "qu", "Capacity"],
}
# With the size of each in the case's unit.
UNITS = {
    "D": {"m": 1, "mm": 1e-3, "in": 0.0254},
    "W": {"kN": 1, "KN": 1, "t": 9.80665, "kips": 4.4482216153},
    "H": {"m": 1, "cm": 0.01, "ft": 0.3048},
    "S": {"mm": 1, "mm/10 blows": 0.1},
    "L": {"m": 1, "ft": 0.3048},
    "Qu": {"kN": 1, "MN": 1000, "tf": 9.80665},
}


def load_from_settings(*settings):
    return load_table(make_plan(settings).jobs[0])


def make_untidy_rows(clean, rng):
    """Rows of cells with other names and units, a title, missing values and notes."""

    def choose_option(options):
        return list(options)[rng.integers(len(options))]

    order = list(rng.permutation(COLUMNS))
    names, units = ([choose_option(options[name]) for name in order] for options in (NAMES, UNITS))
    values = clean[order] / [UNITS[name][unit] for name, unit in zip(order, units, strict=True)]
    style = choose_option(["{} ({})", "{} [{}]", None])
    head = [list(map(style.format, names, units, strict=True))] if style else [names, units]
    body = values.astype(object).where(values.notna(), choose_option(["", "n/a", "-", "N/A"]))
    body = body.to_numpy().tolist()
    body.insert(5, [])
    title = choose_option(
        [[], [["Load tests, Süd site"], []], [["Project:", "Ring road"], ["2024"], []]]
    )
    notes = choose_option([[], [[], ["Note: restrike after 7 days"]], [["Source: contractor"]]])
    margin = choose_option([[], [""]])
    return [margin + row if row else row for row in title + head + body + notes]


@pytest.fixture
def clean(piles):
    rows = piles.loc[:29, COLUMNS].astype(float)
    rows.loc[3, "L"] = np.nan
    return rows


@pytest.mark.parametrize("seed", range(24))
def test_text_in_any_dialect_gives_the_same_values(clean, seed):
    rng = np.random.default_rng(seed)
    delimiter, decimal = [",.", ";,", ";.", "\t.", "\t,", ",,"][seed % 6]
    thousands = rng.choice(["", "", " ", "." if decimal == "," else ","])

    def format_cell(cell):
        marks = {ord("."): decimal, ord(","): thousands}
        return cell if isinstance(cell, str) else f"{cell:,.8f}".translate(marks)

    encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
    with Path("tests.csv").open("w", encoding=encoding, newline="") as file:
        ending = str(rng.choice(["\n", "\r\n"]))
        writer = csv.writer(file, delimiter=delimiter, lineterminator=ending)
        writer.writerows([map(format_cell, row) for row in make_untidy_rows(clean, rng)])
    actual = load_from_settings("data.path=tests.csv").frame[COLUMNS]
    assert actual.to_numpy() == approx(clean.to_numpy(), rel=1e-6, nan_ok=True)


@pytest.mark.parametrize("seed", range(9))
def test_workbooks_give_the_same_values(clean, seed):
    rows, path = (
        make_untidy_rows(clean, np.random.default_rng(seed)),
        ["a.xlsx", "a.ods", "a.xls"][seed % 3],
    )
    if path == "a.xls":
        sheet = (book := xlwt.Workbook()).add_sheet("Tests")
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
        book.save(path)
    else:
        with pd.ExcelWriter(path) as book:
            pd.DataFrame([["Read me"], ["Driven in May"]]).to_excel(book, sheet_name="Cover")
            pd.DataFrame(map(dict, map(enumerate, rows))).to_excel(
                book, sheet_name="Tests", header=False, index=False
            )
    actual = load_from_settings(f"data.path={path}").frame[COLUMNS]
    assert actual.to_numpy() == approx(clean.to_numpy(), rel=1e-6, nan_ok=True)


def test_a_cell_merged_down_a_column_holds_for_each_row(clean):
    sheet = (book := openpyxl.Workbook()).active
    units = [None, "m", "kN", "m", "mm", "m", "kN"]
    for row in [["Site", *COLUMNS], units, *([None, *row] for row in clean.dropna().to_numpy())]:
        sheet.append(row)
    sheet["A3"], sheet["A16"], sheet["C3"] = "North", "South", 77
    for span in ("A1:A2", "A3:A15", "A16:A31", "C3:C15"):
        sheet.merge_cells(span)
    book.save("a.xlsx")
    table = load_from_settings("data.path=a.xlsx")
    assert list(table.groups) == ["North"] * 13 + ["South"] * 16
    assert set(table.frame.loc[3:15, "W"]) == {77}


def test_merged_cells_of_an_opendocument_sheet_hold_too(clean):
    rows = clean.dropna().assign(W=[77] * 13 + [40] * 16)
    rows.assign(W=rows["W"].drop_duplicates()).to_excel("a.ods", startrow=2)
    book = opendocument.load("a.ods")
    lines = book.getElementsByType(TableRow)
    for first, count in ((3, 13), (16, 16)):
        lines[first].childNodes[2].setAttribute("numberrowsspanned", count)
    book.save("a.ods")
    assert list(load_from_settings("data.path=a.ods").frame["W"]) == list(rows["W"])


def test_parquet_gives_the_same_values(clean):
    clean.to_parquet("a.parquet")
    assert (
        load_from_settings("data.path=a.parquet")
        .frame[COLUMNS]
        .reset_index(drop=True)
        .equals(clean)
    )


def test_rows_keep_their_line_numbers_and_what_is_left_out_is_listed(clean):
    clean.loc[1, "Qu"] = np.nan
    text = "Ring road\n\n" + clean.assign(crew="A").to_csv(index=False) + "\nChecked in June\n"
    Path("a.csv").write_text(text)
    table = load_from_settings("data.path=a.csv")
    assert list(table.frame.index[:2]) == [4, 6]
    notes = " ".join(table.notes)
    for message in (
        "row 1 above",
        "row 35 as notes",
        "row 5: no Qu",
        "L is missing on row 7",
        "crew",
    ):
        assert message in notes


def test_paths_and_names_work_as_typed(clean, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    clean.columns = ["直径", "q[kPa]", "${H}", "a, b", "φ", "Qu (kN)"]
    clean.to_csv("tests (1), été.csv", index=False)
    features = "data.features=[直径,q[kPa],${H},'a, b',φ]"
    table = load_from_settings(
        "case=custom", "data.path=~/tests (1), été.csv", "data.target=Qu (kN)", features
    )
    assert (*table.inputs, table.target) == tuple(clean.columns)


def test_a_column_can_be_mapped_and_keeps_its_unit(clean):
    renamed = clean.assign(D=clean["D"] * 100).rename(columns={"D": "Size (cm)"})
    table = load_from_settings(write_input_csv(renamed, "a.csv"), "data.columns.D=Size")
    assert list(table.frame["D"]) == approx(list(clean["D"]))


def test_an_exact_name_wins_over_another_letter_case():
    rows = read_bundled_table("pressuremeter").rename(columns={"e": "e0"})
    frame = load_from_settings("case=pressuremeter", write_input_csv(rows, "a.csv")).frame
    assert list(frame["e"]) == list(rows["e0"]) and list(frame["E0"]) == list(rows["E0"])


def test_spellings_of_a_rock_class_are_one_class():
    rows = read_bundled_table("tbm")
    expected, third = list(rows["rock_class"]), rows["rock_class"] == "III"
    rows.loc[third, "rock_class"] = np.resize(["Ⅲ", "III", "iii", "3"], third.sum())
    table = load_from_settings("case=tbm", write_input_csv(rows, "a.csv"))
    assert table.classes == ("II", "III", "IV") and list(table.observed) == expected


@pytest.mark.parametrize("content", ["theta", "w (%)"])
@pytest.mark.parametrize("suction", ["head (cm)", "pF"])
def test_water_content_and_head_become_saturation_and_suction(content, suction):
    rows = read_bundled_table("swcc")[:80]
    head = rows["s"] / 0.0980665
    given = {
        "theta": rows["Sr"] * rows["e"] / (1 + rows["e"]),
        "w (%)": 100 * rows["Sr"] * rows["e"] / rows["Gs"],
        "head (cm)": head,
        "pF": np.log10(head),
    }
    other = rows.drop(columns=["Sr", "s", "Cu", "Cc", "T", "C"])
    other = other.assign(**{name: given[name] for name in (content, suction)})
    frame, names = (
        load_from_settings("case=swcc", write_input_csv(other, "a.csv")).frame,
        ["Sr", "s", "Cu", "Cc"],
    )
    assert frame[names].to_numpy() == approx(rows[names].to_numpy(), rel=1e-3)
    assert set(frame["T"]) == {22} and set(frame["C"]) == {0}


def test_a_custom_table_takes_no_serial_number_or_copy_of_the_target(piles):
    rows = piles[["D", "region", "Qu"]].assign(No=piles.index + 1, tonnes=piles["Qu"] / 9.81)
    rows["region"] = rows["region"].replace("A", "None")
    table = load_from_settings("case=custom", write_input_csv(rows, "a.csv"), "data.target=Qu")
    assert table.inputs == ("D", "region") and set(table.frame["region"]) == {"None", "B"}
    assert load_from_settings("case=custom", "data.path=a.csv", "data.target=region").classes == (
        "B",
        "None",
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.assign(S=t["S"].astype(str).mask(t.index == 4, "<0.5")), "row 6, column 'S'"),
        (
            lambda t: t.assign(L=t["L"].mask(t.index == 0, -3)),
            "row 2, column 'L': '-3.0' cannot be",
        ),
        (lambda t: t.assign(D=t["D"] * 1000), "data.units.D=mm"),
        (lambda t: t.rename(columns={"D": "D (kPa)"}), "'kPa' cannot be converted to m"),
        (lambda t: t.rename(columns={"D": "D (blargs)"}), "not a known unit"),
        (lambda t: t.rename(columns={"W": "W (tons)"}), "metric or US"),
        (lambda t: t.rename(columns={"D": "dia"}).assign(Diameter=0.5), "both fit D"),
        (lambda t: t.drop(columns="L"), "data.columns.L=COLUMN"),
        (lambda t: t.assign(Qu=1000), "constant"),
        (lambda t: t[:5], "too few rows"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(clean, change, message, tmp_path):
    assert message in run_expecting_usage_error(write_input_csv(change(clean), "a.csv"))
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


def test_a_comma_that_could_be_either_mark_must_be_settled():
    rows = pd.DataFrame({"x": np.arange(19) % 7, "y": [f"1,{n}" for n in range(200, 390, 10)]})
    settings = ["case=custom", write_input_csv(rows, "a.csv"), "data.target=y"]
    assert "data.decimal" in run_expecting_usage_error(*settings)
    assert load_from_settings(*settings, "data.decimal=,").observed.iloc[0] == 1.2
    assert load_from_settings(*settings, "data.decimal=.").observed.iloc[0] == 1200
