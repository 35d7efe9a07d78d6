"""How `auto` weighs its members and limits their extrapolation."""

import numpy as np
import pandas as pd
import pytest

import geoexp
from geoexp.config.case import Physics
from geoexp.estimators.auto import Auto
from geoexp.expressions import Expression
from geoexp.planning.plan import make_plan
from tests.helpers import read_bundled_table, run_installed_command, train_run, write_input_csv
from tests.processes import QUICK

FOOTING_INPUTS = ["B", "D", "LoverB", "gamma", "phi"]


def test_smooth_member_leads_on_a_smooth_function():
    rng = np.random.default_rng(0)
    X = rng.uniform(-1, 1, (400, 3))
    y = np.sin(2 * X[:, 0]) + X[:, 1] * X[:, 2]
    model = Auto().fit(X[:200], y[:200])
    assert model.weights_["Gaussian process"] > 0.9 and model.score(X[200:], y[200:]) > 0.99


def test_prediction_does_not_depend_on_the_seed():
    rows = read_bundled_table("pile")[:60]
    X, y = rows[["D", "W", "H", "S", "L"]], rows["Qu"]
    first, second = (Auto(random_state=seed).fit(X, y).predict(X) for seed in (1, 2))
    assert (first == second).all()


@pytest.mark.parametrize(("group_count", "is_used"), [(5, False), (20, True)])
def test_trend_uses_group_level_inputs_only_given_enough_groups(group_count, is_used):
    rng, groups = np.random.default_rng(0), np.arange(100) % group_count
    X = np.column_stack([rng.normal(size=100), rng.normal(size=(group_count, 4))[groups]])
    model = Auto(weights={"trend": 1}).fit(X, X.sum(1), groups)
    assert (model.predict(X + np.eye(5)[1]) != model.predict(X)).any() == is_used


def test_term_that_cannot_follow_both_trends_is_left_out():
    rows = pd.DataFrame(np.random.default_rng(0).uniform(1, 2, (40, 2)), columns=["H", "S"])
    physics = Physics(terms=({"H": 1, "S": 1}, {"H": -1, "S": 1}), monotone={"H": 1, "S": -1})
    model = Auto(physics=physics).fit(rows, rows["H"] * rows["S"])
    assert model.terms_ == [{"H": -1, "S": 1}]
    assert (np.diff(model.predict(rows.assign(H=1.5).sort_values("S"))) < 0).all()


def make_footings(row_count=60):
    """Made-up footings whose pressure is 0.7 of Meyerhof's, with 5 % of noise."""
    rng = np.random.default_rng(0)
    low, high = [0.3, 0, 1, 15, 30], [3, 2, 4, 20, 44]
    rows = pd.DataFrame(rng.uniform(low, high, (row_count, 5)), columns=FOOTING_INPUTS)
    equation = make_plan(["case=footing"]).jobs[0].case.equations["meyerhof"]
    exact = 0.7 * Expression.from_text(equation.formula).evaluate_rows({**rows, "a": 1, "b": 1})
    return rows.assign(qu=exact * rng.lognormal(0, 0.05, row_count))


def test_cases_equation_leads_where_it_is_true_and_one_with_a_jump_is_left_out():
    rows = make_footings(260)
    data = write_input_csv(rows[:60], "footings.csv")
    run = geoexp.load(train_run("run", "case=footing", data, *QUICK))
    weights = run.metrics["final"]["chosen"]["weights"]
    assert weights["meyerhof"] > 0.8 and "vesic" not in weights
    errors = run.predict(rows[60:][FOOTING_INPUTS])["predicted"] / rows["qu"][60:] - 1
    assert errors.abs().median() < 0.05
    # Vesić's depth factor falls where D passes B.
    depths = pd.DataFrame({"B": 1, "D": [0.999, 1.001], "LoverB": 1, "gamma": 18, "phi": 35})
    assert run.predict(depths)["predicted"].is_monotonic_increasing


def test_other_members_predict_where_an_equation_has_no_value():
    rows = pd.DataFrame({"x": np.linspace(1, 9, 40)})
    equations = {"root": {"formula": "a*sqrt(x - 2)", "free_constants": {"a": 1}}}
    equations |= {"narrow": {"formula": "sqrt(x - 8)"}, "void": {"formula": "a*ln(-x)"}}
    equations["void"]["free_constants"] = {"a": 1}
    model = Auto(equations=equations).fit(rows, 3 * np.sqrt((rows["x"] - 2).clip(lower=0)))
    assert model.weights_["root"] > 0.5 and not {"narrow", "void"} & model.weights_.keys()
    assert model.predict(pd.DataFrame({"x": [1.5, 6]})) == pytest.approx([0, 6], abs=0.3)


@pytest.mark.parametrize("case", ["pile", "tbm"])
def test_predict_imports_neither_torch_nor_xgboost(case, monkeypatch):
    run = train_run("run", f"case={case}", "evaluation=holdout", "evaluation.intervals=false")
    read_bundled_table(case)[:3].to_csv("rows.csv", index=False)
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    lines = run_installed_command("predict", run, "rows.csv").err.splitlines()
    packages = {line.rpartition("|")[2].strip().partition(".")[0] for line in lines}
    assert "numpy" in packages and not packages & {"torch", "xgboost"}
