"""`predict tests=` through the command, on simulated sites whose truth is known."""

import html
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import geoexp
from tests.helpers import ROOT, run_command, run_expecting_usage_error, train_run, write_input_csv
from tests.prediction.test_design_values import PILE, simulate_piles, train_on_piles
from tests.report.helpers import draw_figure, load_section

SITE_FACTOR = 1.5


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("sites") / "run"
    return train_on_piles(simulate_piles([12] * 15), "model=danish", out=out)


@pytest.fixture
def site(run):
    """Eight piles of a site whose capacity is `SITE_FACTOR` times the model's."""
    piles = simulate_piles([8], seed=5).drop(columns=["site", "Qu"]).assign(W=50)
    return piles.assign(Qu=SITE_FACTOR * run.predict(piles)["predicted"], pile=list("abcdefgh"))


def predict_from_files(run, rows, tests, *settings):
    rows.to_csv("rows.csv", index=False)
    tests.to_csv("tests.csv", index=False)
    return run_command("predict", run.folder, "rows.csv", "tests=tests.csv", *settings)


def test_three_tests_correct_the_site_and_narrow_its_intervals(run, site):
    rows = site[3:].drop(columns="Qu")
    before, after = run.predict(rows), predict_from_files(run, rows, site[:3]).rows
    assert list(after["predicted"]) == approx(list(site["Qu"][3:]), rel=0.1)
    assert (after["upper"] / after["lower"]).max() < (before["upper"] / before["lower"]).min()
    assert after["phi"].min() > 1.15 * run.metrics["design"]["phi"]
    assert list(after["factored"].dropna()) == approx(
        list((after["phi"] * after["predicted"]).dropna())
    )
    assert list(run.predict(rows, tests=site[:3])["predicted"]) == approx(list(after["predicted"]))


@pytest.mark.parametrize("factor", [0.1, 0.25, 4, 10, 100])
def test_a_wild_test_is_named_and_moves_the_site_little(run, site, factor):
    tests = site[:3].assign(Qu=site["Qu"] * [1, factor, 1, 1, 1, 1, 1, 1])
    tests["Qu"] = tests["Qu"].clip(upper=200_000)
    result = predict_from_files(run, site[3:], tests)
    assert result.err.count("far from expectation") == 1 and "row 3 (b)" in result.err
    assert list(result.rows["predicted"]) == approx(list(site["Qu"][3:]), rel=0.15)
    if factor < 1:
        assert result.rows["phi"].max() <= run.metrics["design"]["phi"] * (1 + 1e-9)


def test_two_wild_tests_among_eight_are_both_discounted(run, site):
    result = run.predict(site, tests=site.assign(Qu=site["Qu"] * [10, 1, 1, 10, 1, 1, 1, 1]))
    assert list(result["predicted"]) == approx(list(site["Qu"]), rel=0.07)


def test_a_site_unlike_any_in_training_gets_no_design_value(run, site):
    result = run.predict(site, tests=site[:3].assign(Qu=site["Qu"] / 20))
    assert result["factored"].isna().all()
    assert result["reason"][result["in_range"]].str.contains("unlike those of any").all()


def test_declared_trends_hold_against_tests_that_contradict_them(run):
    tests = pd.DataFrame([PILE | {"S": s, "Qu": 600 * s} for s in (2, 3, 4, 5, 6, 7)])
    for name, values, sign in (
        ("S", np.linspace(1, 8, 300), -1),
        ("H", np.linspace(0.6, 1.4, 300), 1),
    ):
        result = run.predict(pd.DataFrame(PILE | {name: values}), tests=tests)
        assert (sign * np.diff(result["predicted"]) > 0).all()
        assert (sign * np.diff(result["factored"].dropna()) > 0).all()


def test_each_site_gets_its_own_tests(run, site):
    rows = pd.concat([site[3:].assign(site=name) for name in ("North", "South", "East")])
    weak = site[:3].assign(site=" south", Qu=site["Qu"] / 2)
    result = predict_from_files(run, rows, pd.concat([site[:3].assign(site="North"), weak]))
    predicted = result.rows["predicted"].to_numpy().reshape(3, -1)
    for values, tests in zip(predicted, (site[:3], weak.drop(columns="site"), None), strict=True):
        assert values == approx(run.predict(site[3:], tests=tests)["predicted"].to_numpy())
    assert list(result.rows["tests"]) == [3] * 10 + [0] * 5
    assert "Not updated: rows 12, 13, 14, 15, 16" in result.err


def test_the_tests_are_read_with_their_own_unit_and_header(run, site):
    tonnes = site[:3].assign(Qu=site["Qu"] / 9.80665).rename(columns={"Qu": "result"})
    rows = site[3:].drop(columns="Qu")
    result = predict_from_files(run, rows, tonnes, "data.columns.Qu=result", "data.units.result=t")
    assert list(result.rows["predicted"]) == approx(
        list(run.predict(rows, tests=site[:3])["predicted"])
    )


def test_a_higher_coverage_and_beta_cost_width_and_phi(run, site):
    default = predict_from_files(run, site, site[:3]).rows
    strict = predict_from_files(run, site, site[:3], "coverage=0.99", "case.design.beta=3").rows
    assert strict["predicted"].equals(default["predicted"])
    assert (strict["lower"] < default["lower"]).all()
    assert strict["phi"].max() < 0.9 * default["phi"].max()


def test_the_run_reports_what_tests_are_worth(run):
    table = pd.read_csv(run.folder / "tables" / "site_tests.csv", index_col="tests")
    assert list(table.index) == [0, 1, 2, 3, 5, 10]
    # With an SD of 0.3 between sites and 0.15 within, three tests about halve the error.
    assert 0.35 < table["rmse"][3] / table["rmse"][0] < 0.7
    assert table["coverage"].between(0.84, 0.97).all()
    (line,) = draw_figure(load_section(run.folder), "site_tests").axes[0].lines
    assert list(line.get_ydata()) == approx(list(table["rmse"]))


def test_the_calculation_sheet_has_the_basis_and_keeps_text_as_text(run, site):
    rows = site[3:].assign(pile="<script>=1+1")
    result = predict_from_files(run, rows, site[:3], "out=sheet", "case.design.beta=2.75").rows
    page = Path("sheet", "calculation_sheet.html").read_text(encoding="utf-8")
    assert "<script>" not in page and html.escape("<script>=1+1") in page
    first = result.dropna(subset="factored").iloc[0]
    facts = [run.metrics["id"], run.metrics["data"]["sha256"], "2.75", f"{first['phi']:.3f}"]
    facts += [f"{float(f'{first.predicted:.3g}'):.0f}", f"{site['Qu'][0]:.6g}"]
    for fact in facts:
        assert f"<td>{fact}</td>" in page
    assert "<math" in page
    assert pd.read_csv("sheet/results.csv")["predicted"].equals(result["predicted"])
    Path("mine").mkdir()
    Path("mine", "notes.txt").touch()
    assert "other files" in run_expecting_usage_error("predict", run.folder, "rows.csv", "out=mine")


@pytest.mark.parametrize("scale", [1e-10, 1])
def test_a_signed_target_in_any_unit_learns_a_slope_of_its_site(scale):
    rng, sites = np.random.default_rng(0), np.repeat(np.arange(21), 15)
    table = pd.DataFrame(rng.uniform(-2, 2, (len(sites), 2)), columns=["a", "b"])
    slopes = np.append(rng.normal(0, 0.5, 20), 0.8)[sites]
    noise = rng.normal(0, 0.1, len(sites))
    table = table.assign(y=scale * (2 * table["a"] + slopes * table["b"] + noise), hole=sites)
    settings = ["case=custom", "data.target=y", "data.group=hole", "model=linear"]
    run = geoexp.load(train_run("run", write_input_csv(table[sites < 20], "a.csv"), *settings))
    tests, rows = table[sites == 20][:6], table[sites == 20][6:]
    before, after = (
        run.predict(rows, tests=item)["predicted"] - rows["y"] for item in (None, tests)
    )
    assert (after**2).mean() < 0.1 * (before**2).mean()


def test_a_soils_points_update_its_curve():
    points = pd.read_csv(ROOT / "data" / "swcc_synthetic.csv").drop(columns="origin")
    soils = pd.factorize(points["soil"])[0]
    points["Sr"] = (
        points["Sr"] ** np.random.default_rng(0).lognormal(0, 0.4, soils.max() + 1)[soils]
    )
    points = points[(soils < 50) & (points["C"] == 0)]
    is_new = pd.factorize(points["soil"])[0] >= 35
    settings = ["case=swcc", "model=xgb", "optimizer=none", "evaluation.folds=3"]
    run = geoexp.load(train_run("run", write_input_csv(points[~is_new], "a.csv"), *settings))
    rows = points[is_new].sort_values(["soil", "s"])
    is_test = rows.groupby("soil").cumcount().isin([2, 5])
    before, after = (run.predict(rows, tests=item)["predicted"] for item in (None, rows[is_test]))
    errors = [np.sqrt(((values - rows["Sr"])[~is_test] ** 2).mean()) for values in (before, after)]
    assert errors[1] < 0.85 * errors[0]
    assert after.groupby(rows["soil"]).diff().max() <= 0 and after.between(0, 1).all()


def test_a_run_without_held_out_predictions_says_why_it_takes_no_tests(site):
    train_on_piles(simulate_piles([6] * 5), "model=danish", "evaluation.intervals=false")
    site.to_csv("site.csv", index=False)
    message = run_expecting_usage_error("predict", "run", "site.csv", "tests=site.csv")
    assert "evaluation.intervals=false" in message
