"""Declared trends are kept by `auto` and the trees, and reported where other models break them."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import geoexp
from tests.helpers import (
    read_bundled_table,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)

FAST = ["evaluation=holdout", "evaluation.intervals=false"]
CUSTOM = ["case=custom", "data.target=y", "case.physics.monotone={x: 1}"]


def make_contrary_piles():
    """Noisy capacities that rise with the set over most of its range, and ignore the drop."""
    rows, rng = read_bundled_table("pile")[:120], np.random.default_rng(0)
    capacity = 4000 * rows["D"] * (2 + np.sin(rows["S"] / 3)) * rng.lognormal(0, 0.2, len(rows))
    return rows[["D", "W", "H", "S", "L"]].assign(Qu=capacity)


def make_wave_rows():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.uniform(0, 10, 150), "z": rng.uniform(1, 2, 150)})
    return rows.assign(y=10 + rows["x"] + 3 * np.sin(rows["x"]) + rng.normal(0, 0.3, 150))


def compute_steps(run, rows, name, grid, output="predicted"):
    points = rows.iloc[np.arange(20).repeat(len(grid))].assign(**{name: np.tile(grid, 20)})
    predicted = geoexp.load(run).predict(points.reset_index(drop=True))[output]
    return np.diff(predicted.to_numpy().reshape(20, -1))


@pytest.mark.parametrize(
    "settings",
    [
        [],
        ["prepare.target_transform=log"],
        ["data.derived_columns={E: W*H/(S+1), F: S/L}", "data.features=[D,W,H,S,L,E,F]"],
    ],
)
def test_auto_falls_strictly_with_the_set_and_rises_with_the_drop(settings):
    rows = make_contrary_piles()
    run = train_run("run", "case=pile", write_input_csv(rows, "rows.csv"), *FAST, *settings)
    assert (compute_steps(run, rows, "S", np.append(0, np.geomspace(0.001, 100, 60))) < 0).all()
    assert (compute_steps(run, rows, "H", np.geomspace(0.05, 5, 60)) > 0).all()
    assert pd.read_csv(run / "tables" / "wrong_way.csv").empty


@pytest.mark.parametrize(
    "model",
    [
        ["model=auto"],
        ["model=rf", "model.trees=20"],
        ["model=xgb"],
        ["model=gp", "model.learner=sklearn.tree.DecisionTreeRegressor"],
    ],
)
def test_users_trend_is_kept(model):
    rows = make_wave_rows()
    run = train_run("run", *CUSTOM, write_input_csv(rows, "rows.csv"), *FAST, *model)
    assert pd.read_csv(run / "tables" / "wrong_way.csv").empty
    predictions = pd.read_csv(run / "predictions.csv")
    assert predictions["predicted"].corr(predictions["observed"]) > 0.8


@pytest.mark.parametrize("model", ["auto", "xgb"])
def test_trend_of_two_classes_is_that_of_the_positive_class(model):
    rows = make_wave_rows()
    rows["y"] = np.where(rows["y"] > 14, "failed", "stable")
    settings = [write_input_csv(rows, "rows.csv"), f"model={model}", "data.positive_class=failed"]
    run = train_run("run", *CUSTOM, *FAST, *settings)
    steps = compute_steps(run, rows, "x", np.linspace(-2, 12, 60), "p_failed")
    assert steps.min() >= -1e-7 and steps.sum(1).min() > 0.5


def test_table_says_where_an_unconstrained_model_breaks_the_trend():
    run = train_run(
        "run", *CUSTOM, write_input_csv(make_wave_rows(), "rows.csv"), *FAST, "model=gp"
    )
    violations = pd.read_csv(run / "tables" / "wrong_way.csv")
    # The slope 1 + 3·cos(x) is negative from 1.9 to 4.4, and from 8.2 to the end at 10.
    assert violations["from"].median() == pytest.approx(1.9, abs=0.5)
    assert violations["to"].median() == pytest.approx(10, abs=0.5)
    assert "falls as x rises for 75 of 75" in Path(run, "report.html").read_text()


def test_trend_of_an_unknown_column_is_a_usage_error():
    path = write_input_csv(make_wave_rows().rename(columns={"x": "xx"}), "rows.csv")
    assert "Did you mean 'xx'" in run_expecting_usage_error(*CUSTOM, path, "model=linear")
