"""The exported workbook, recalculated by LibreOffice and compared with `predict`."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import geoexp
from tests.helpers import run_command, run_expecting_usage_error, train_run, write_input_csv
from tests.prediction.test_design_values import simulate_piles

LABELS = ['=HYPERLINK("x")', "clay", "sand"]
CLAY = ["case=custom", "data.target=su", "data.group=site"]
# The table, the settings of the run, and whether the workbook has site tests.
RUNS = {
    "danish": ("piles", ["case=pile", "model=danish"], False),
    "danish_tests": ("piles", ["case=pile", "model=danish"], True),
    "linear": ("clay", [*CLAY, "model=linear"], False),
    "linear_tests": ("clay", [*CLAY, "model=linear"], True),
    "power_law": ("clay", [*CLAY, "model=power_law", "data.features=[sv,OCR]"], False),
    "equation": ("clay", [*CLAY, "model=equation", "model.formula=0.25*sv*OCR^0.8"], False),
    "net": ("clay", [*CLAY, "model=brnn", "model.members=2", "model.hidden=[3,2]"], False),
}


def simulate_clay(row_count, seed):
    rng = np.random.default_rng(seed)
    sites = np.arange(row_count) % 8
    clay = pd.DataFrame(
        {"sv": rng.uniform(20, 300, row_count), "w": rng.uniform(20, 80, row_count)}
    )
    clay = clay.assign(sp=clay["sv"] * rng.uniform(1, 4, row_count)).round(1)
    clay["soil"] = rng.choice(LABELS, row_count)
    errors = rng.normal(0, 0.2, 8)[sites] + rng.normal(0, 0.1, row_count)
    clay["su"] = 0.23 * clay["sv"] ** 0.2 * clay["sp"] ** 0.8 * np.exp(errors)
    clay.loc[::7, "w"] = np.nan
    return clay.assign(site=[f"S{site}" for site in sites])


def make_new_rows(table):
    """Rows in range, shuffled rows, and rows that each check must reject."""
    if table == "piles":
        rows = simulate_piles([5] * 6, seed=1).drop(columns="site").assign(A=np.nan, Ep=np.nan)
        rows.loc[3:8, ["D", "S", "A", "Ep"]] = [
            [2.0, 4, np.nan, np.nan],
            [0.45, np.nan, np.nan, np.nan],
            [0.45, 4, 0.014, 210],
            [0.45, 4, 0.16, 33],
            [0.45, 4, np.nan, 210],
            [0.45, 0, np.nan, np.nan],
        ]
        return rows
    rows = simulate_clay(30, seed=1).drop(columns="site")
    rows.loc[3, "soil"], rows.loc[4, "sv"], rows.loc[5, "sp"] = "peat", 1000, np.nan
    rows.loc[20:, "sp"] = rows["sp"].to_numpy()[10:20]
    return rows


@pytest.fixture(scope="module")
def directory(tmp_path_factory):
    return tmp_path_factory.mktemp("export")


@pytest.fixture(scope="module")
def predictions(directory):
    """Exports each run, and returns what `predict` gives for the same rows."""
    piles = simulate_piles([12] * 8).assign(Ep=30.0)
    piles.loc[[5, 17, 29], "Ep"] = 210
    tables, results = {"piles": piles, "clay": simulate_clay(96, seed=0)}, {}
    for name, (table, settings, has_tests) in RUNS.items():
        source = write_input_csv(tables[table], directory / f"{table}.csv")
        derived = ["data.derived_columns.OCR=sp/sv"] if table == "clay" else []
        out = directory / name.removesuffix("_tests")
        run = geoexp.load(train_run(out, source, *settings, *derived, "evaluation.folds=4"))
        rows = make_new_rows(table)
        options = {"tests": rows[:3] if has_tests else None, "coverage": 0.8}
        run.export(directory / f"{name}.xlsx", rows=rows, **options)
        results[name] = run.predict(rows, **options)
    return results


@pytest.fixture(scope="module")
def recalculated_directory(directory, predictions):
    if not (office := shutil.which("soffice")):
        pytest.skip("LibreOffice is not installed")
    profile = f"-env:UserInstallation={(directory / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", "recalculated"]
    subprocess.run(
        [*command, *(f"{name}.xlsx" for name in RUNS)], cwd=directory, check=True, timeout=600
    )
    return directory / "recalculated"


@pytest.mark.parametrize("name", RUNS)
def test_the_recalculated_workbook_agrees_with_predict(name, predictions, recalculated_directory):
    expected = predictions[name]
    sheet = pd.read_excel(recalculated_directory / f"{name}.xlsx", engine="openpyxl")
    sheet = sheet.rename(columns=lambda heading: heading.removesuffix(" (kN)"))[: len(expected)]
    assert 10 < expected["in_range"].sum() < len(expected)
    assert list(sheet["in_range"].astype(bool)) == list(expected["in_range"])
    assert list(sheet["reason"].notna()) == list(expected["reason"] != "")
    # `predict` also imputes an input that no training row lacks, and flags the row.
    is_compared = ~expected["reason"].str.contains("^[^:]*is missing")
    for column in expected.filter(["predicted", "lower", "upper", "factored"]):
        actual = sheet[column].astype(float)
        np.testing.assert_allclose(actual[is_compared], expected[column][is_compared], rtol=1e-7)


def test_the_workbook_has_units_provenance_and_no_formula_from_a_label(directory, predictions):
    workbook = openpyxl.load_workbook(directory / "danish_tests.xlsx")
    assert {"D (m)", "S (mm)", "factored (kN)"} <= {
        cell.value for cell in workbook["Calculator"][1]
    }
    facts = dict(row[:2] for row in workbook["About"].values)
    metrics = geoexp.load(directory / "danish").metrics
    assert facts["Run id"] == metrics["id"]
    assert facts["SHA-256 of the data"] == metrics["data"]["sha256"]
    assert facts["Site tests"] == "3, listed below"
    workbook = openpyxl.load_workbook(directory / "linear.xlsx")
    cells = [cell for sheet in workbook for row in sheet for cell in row if cell.value == LABELS[0]]
    assert len(cells) > 1 and {cell.data_type for cell in cells} == {"s"}


def test_export_keeps_an_existing_file(directory, predictions):
    assert run_command("export", directory / "danish", "new.xlsx").out.strip() == "new.xlsx"
    assert openpyxl.load_workbook("new.xlsx")["Calculator"]["B2"].data_type == "n"
    Path("mine.xlsx").write_text("my work")
    assert "File exists" in run_expecting_usage_error("export", directory / "danish", "mine.xlsx")
    assert Path("mine.xlsx").read_text() == "my work"
    assert "must end in .xlsx" in run_expecting_usage_error("export", directory / "danish", "a.csv")


def test_a_model_without_a_closed_form_says_so():
    settings = ["model=gp", "evaluation.folds=2", "evaluation.intervals=false"]
    train_run("run", *CLAY, write_input_csv(simulate_clay(40, seed=0), "clay.csv"), *settings)
    assert "gp, has no closed form" in run_expecting_usage_error("export", "run", "a.xlsx")
    assert not Path("a.xlsx").exists()
