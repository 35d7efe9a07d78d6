"""Equations through the command."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from tests.helpers import (
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)

CUSTOM = ["case=custom", "data.path=clays.csv", "data.target=Cc", "evaluation.folds=3"]


@pytest.fixture(autouse=True)
def clays(working_directory):
    """File row 5 has no liquid limit, and row 9 one below 10."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"site": np.repeat(list("ABCDEF"), 8), "LL (%)": rng.uniform(25, 90, 48)})
    rows["soil"] = rng.choice(["clay", "silt"], 48)
    rows["Cc"] = 0.008 * (rows["LL (%)"] - 12) * rng.lognormal(0, 0.1, 48)
    rows.loc[[3, 7], "LL (%)"] = np.nan, 8
    write_input_csv(rows, "clays.csv")
    return rows


def test_equation_predicts_exactly_what_it_says(clays):
    train_run("run", *CUSTOM, "model=equation", "model.formula=0.009*(LL-10)")
    rows = run_command("predict", "run", "clays.csv").rows
    assert list(rows["predicted"]) == approx(list(0.009 * (clays["LL (%)"] - 10)), nan_ok=True)
    assert rows["reason"][3] == "LL (%) is missing"
    assert rows["predicted"][7] < 0 and not rows["in_range"][7]
    assert Path("run/equation.txt").read_text() == "0.009*(LL - 10)\n"


def test_comparison_scores_all_models_on_the_same_rows_and_folds():
    formula = ["model.formula=a*ln(LL-10)^b", "model.fit={a:0.1,b:1}"]
    output = run_command(
        "-m", *CUSTOM, "model=equation,linear", *formula, "out=runs", "n_jobs=1", "figures=false"
    )
    assert "the same 46 test rows. Left out were 2 rows" in " ".join(output.out.split())
    (equation,), (linear,) = (Path("runs").glob(f"*_{name}_*") for name in ("equation", "linear"))
    left_out = pd.read_csv(equation / "tables" / "left_out.csv").set_index("row")["reason"]
    assert list(left_out.index) == [5, 9] and "logarithm of zero or a negative" in left_out[9]
    folds, all_folds = (read_test_rows(run).set_index("row")["fold"] for run in (equation, linear))
    assert folds.to_dict() == all_folds.drop([5, 9]).to_dict()

    fits = json.loads((equation / "metrics.json").read_text())["folds"]
    assert len({fit["constants"]["a"] for fit in fits}) == 3
    constants = pd.read_csv("runs/tables/constants.csv")
    assert list(constants["constant"]) == ["a", "b"] and (constants["standard error"] > 0).all()
    document = zipfile.ZipFile("runs/table.docx").read("word/document.xml").decode()
    assert document.count("<m:oMathPara>") >= 2 and "<m:sSup>" in document
    assert "<msup>" in Path("runs/report.html").read_text()

    # The text has commas, quotes and backticks, and is passed on as it is.
    text = (linear / "equation.txt").read_text().strip()
    train_run("again", *CUSTOM, "model=equation", f"model.formula={text}")
    expected, actual = (run_command("predict", run, "clays.csv").rows for run in (linear, "again"))
    assert list(actual["predicted"]) == approx(list(expected["predicted"]), rel=1e-9)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ([], "it needs a formula"),
        (["model.formula=0.009*(LLL-10)"], "Did you mean 'LL"),
        (["model.formula=2*Cc"], "it is the target"),
        (["model.formula=LL>30"], "is a condition, but Cc is a number"),
        (["model.formula=2*soil"], "holds text"),
        (["model.formula=ln(-LL)"], "cannot compute 48 of 48 rows"),
        (["model.formula=a*LL", "model.fit={b:1}"], "no constant 'b'"),
        (["model.formula=__import__('os').getcwd()"], "Cannot read the formula"),
    ],
)
def test_invalid_equation_is_a_usage_error(settings, message):
    assert message in run_expecting_usage_error(*CUSTOM, "model=equation", *settings)


def test_published_equation_is_converted_to_the_cases_units_and_flags_its_range(clays):
    Path("mine/case").mkdir(parents=True)
    Path("mine/case/clay.yaml").write_text("""
        target: su
        inputs: [qt]
        columns: {qt: {unit: kPa}, su: {unit: kPa}}
        equations:
          author:
            formula: k*sqrt(qt)
            constants: {k: 0.05}
            source: Author 2001
            units: {qt: MPa, su: MPa}
            range: {qt: [0, 3]}
    """)
    qt = np.linspace(1000, 4000, 31)
    path = write_input_csv(pd.DataFrame({"qt": qt, "su": qt / 20}), "cones.csv")
    assert "author_recalibrated" in run_command("list", "model", "--config-dir", "mine").out
    train_run("run", "--config-dir", "mine", "case=clay", path, "model=author")
    rows = run_command("predict", "run", "cones.csv").rows.set_index("qt")
    assert list(rows["predicted"][[1000, 4000]]) == approx([50, 100])
    assert list(rows["in_range"]) == list(qt <= 3000)
    assert rows["reason"][4000] == "qt is outside the published range (0 to 3000)"
    assert "Source: Author 2001." in Path("run/equations.md").read_text()


def test_equation_of_another_case_is_refused():
    assert "equation of case=clay_strength" in run_expecting_usage_error(*CUSTOM, "model=mesri")


def test_driving_formula_reads_back_on_a_table_without_its_optional_columns():
    brief = ["case=pile", "evaluation.folds=2", "evaluation.intervals=false"]
    text = (train_run("danish", *brief, "model=danish") / "equation.txt").read_text()
    train_run("again", *brief, "model=equation", f"model.formula={text}")
    Path("piles.csv").write_text("D,W,H,S,L,A,Ep\n0.5,50,1,3,20,,\n0.5,50,1,3,20,0.02,200\n")
    expected, actual = (
        run_command("predict", run, "piles.csv").rows for run in ("danish", "again")
    )
    assert list(actual["predicted"]) == approx(list(expected["predicted"]))
    assert actual["predicted"][1] < actual["predicted"][0]
