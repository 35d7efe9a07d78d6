"""`geoexp solve`, against inverses worked out by algebra."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import geoexp
from tests.helpers import run_command, run_expecting_usage_error, train_run, write_input_csv
from tests.prediction.test_design_values import PILE, simulate_piles, train_on_piles


@pytest.fixture(scope="module")
def pile_run(tmp_path_factory):
    out = tmp_path_factory.mktemp("solve") / "run"
    return train_on_piles(
        simulate_piles([15] * 10), "model=danish", "model.calibrate=false", out=out
    )


@pytest.fixture(scope="module")
def arch_run(tmp_path_factory):
    """y = 100 − (x − 5)² + 10·ratio + z/100, where ratio = top/bottom is a derived column."""
    directory, rng = tmp_path_factory.mktemp("arch"), np.random.default_rng(0)
    ranges = {"x": (0, 8), "top": (1, 9), "bottom": (1, 2), "z": (0, 10)}
    table = pd.DataFrame({name: rng.uniform(*span, 400) for name, span in ranges.items()})
    table["y"] = table.eval("100 - (x - 5) ** 2 + 10 * top / bottom + z / 100") + rng.normal(
        0, 1, 400
    )
    settings = ["case=custom", "data.target=y", "data.derived_columns.ratio=top/bottom"]
    settings += ["model=equation", "model.formula=100 - (x - 5)^2 + 10*ratio + z/100"]
    source = write_input_csv(table, directory / "arch.csv")
    return geoexp.load(train_run(directory / "run", source, *settings, "evaluation.folds=2"))


def solve_file(run, rows, *settings):
    pd.DataFrame(rows).to_csv("rows.csv", index=False)
    return run_command("solve", run.folder, "rows.csv", *settings)


def test_the_set_is_the_danish_formulas_rounded_down(pile_run):
    pile = {name: value for name, value in PILE.items() if name != "S"}
    phi, loads = pile_run.metrics["design"]["phi"], np.array([1100, 1200, 1300])
    rows = [pile | {"load (MN)": load / 1000} for load in loads]
    result = solve_file(pile_run, rows, "find=S", "factored=load").rows
    energy, stiffness = 0.7 * 50 * 1.0, 30e6 * np.pi * 0.45**2 / 4
    exact = 1000 * (energy * phi / loads - np.sqrt(energy * 18 / (2 * stiffness)))
    assert list(result["S"]) == approx(list(np.floor(100 * exact) / 100))
    assert list(result["blows_per_250mm"]) == list(np.ceil(250 / result["S"]))
    assert (result["factored"] >= loads).all() and result["reason"].isna().all()
    assert list(pile_run.predict(result)["factored"]) == approx(list(result["factored"]))


@pytest.mark.parametrize("quantity", ["predicted", "lower", "upper", "factored"])
def test_solving_inverts_predict_with_site_tests(pile_run, quantity):
    pile, tests = (
        pd.DataFrame([PILE]),
        simulate_piles([3], seed=3).drop(columns="site").assign(W=50),
    )
    required = pile_run.predict(pile, tests=tests)[quantity][0]
    result = pile_run.solve(pile.assign(S=7.0), "S", tests=tests, **{quantity: required})
    assert (result["S"][0], result["S (input)"][0]) == (4.0, 7.0)


def test_a_row_without_one_valid_answer_gets_its_reason_and_no_number(pile_run):
    changes = [{"load": 9000}, {"load": 10}, {"D": 2, "load": 1000}, {"L": None, "load": 1000}, {}]
    result = solve_file(pile_run, [PILE | item for item in changes], "find=H", "factored=load")
    assert result.rows[["H", "predicted", "factored"]].isna().all(axis=None)
    expected = ["is at most", "is at least", "D is above", "L is missing", "load is missing"]
    for reason, text in zip(result.rows["reason"], expected, strict=True):
        assert text in reason
    assert "5 of 5 rows have no answer" in result.err


def test_two_answers_and_a_flat_response_give_no_number(arch_run):
    row = pd.DataFrame([{"x": 5.0, "top": 3.0, "bottom": 1.5, "z": 5.0}])
    assert arch_run.solve(row, "x", predicted=104.05)["x"][0] == approx(1, abs=1e-6)
    for find, required, reason in (
        ("x", 116.05, "more than one"),
        ("z", 120.05, "less than a tenth"),
    ):
        result = arch_run.solve(row, find, predicted=required)
        assert np.isnan(result[find][0]) and reason in result["reason"][0]


def test_a_derived_column_follows_the_solved_input(arch_run):
    result = solve_file(arch_run, [{"x": 5, "bottom": 1.5, "z": 5}], "find=top", "predicted=140.05")
    assert result.rows["top"][0] == approx(6, abs=1e-6)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["predicted=100"], "needs find="),
        (["find=x"], "got 0"),
        (["find=x", "lower=1", "upper=2"], "got 2"),
        (["find=Top", "predicted=100"], "Did you mean 'top'?"),
        (["find=x", "factored=100"], "has no design value"),
        (["find=x", "predicted=inf"], "neither a finite number"),
        (["find=x", "predicted=3,000"], "a plain number"),
        (["find=x", "predicted=load"], "no column for load"),
    ],
)
def test_a_wrong_goal_gets_one_message(arch_run, settings, expected):
    pd.DataFrame([{"top": 3, "bottom": 1.5, "z": 5}]).to_csv("rows.csv", index=False)
    assert expected in run_expecting_usage_error("solve", arch_run.folder, "rows.csv", *settings)
