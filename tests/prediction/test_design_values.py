"""Design values through the command, on simulated piles whose capacity is known."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

import geoexp
from geoexp.prediction.pipeline import Pipeline
from geoexp.storage.predictor import read_predictor
from tests.helpers import read_test_rows, run_command, train_run, write_input_csv

PILE = {"D": 0.45, "W": 50, "H": 1.0, "S": 4.0, "L": 18.0}


def simulate_piles(sizes, seed=0, effects=None):
    """The Danish capacity of a solid concrete pile, times a site's factor and a pile's."""
    rng, sites = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    ranges = {"D": (0.3, 0.6), "H": (0.6, 1.4), "S": (1, 8), "L": (10, 26)}
    piles = pd.DataFrame({name: rng.uniform(*span, len(sites)) for name, span in ranges.items()})
    piles = piles.round(2).assign(W=np.linspace(30, 80, len(sizes)).round()[sites])
    energy, stiffness = 0.7 * piles["W"] * piles["H"], 30e6 * np.pi * piles["D"] ** 2 / 4
    capacity = energy / (piles["S"] / 1000 + np.sqrt(energy * piles["L"] / (2 * stiffness)))
    effects = rng.normal(0, 0.3, len(sizes)) if effects is None else np.array(effects)
    errors = effects[sites] + rng.normal(0, 0.15, len(sites))
    return piles.assign(Qu=(capacity * np.exp(errors)).round(), site=[f"S{k}" for k in sites])


def train_on_piles(piles, *settings, out="run"):
    table = write_input_csv(piles, f"{out}.csv")
    return geoexp.load(train_run(out, "case=pile", table, *settings))


def predict_variants(run, *changes):
    return run.predict(pd.DataFrame([PILE | change for change in changes]))


@pytest.fixture(scope="module")
def piles():
    """Twelve sites; a few piles are of steel, with no area, and each input is blank once."""
    piles = simulate_piles([40] + [10] * 11).assign(Ep=30.0)
    piles.loc[[45, 56, 67, 78], "Ep"] = 210
    for index, name in enumerate(PILE):
        piles.loc[index, name] = np.nan
    return piles


@pytest.fixture(scope="module", params=["danish", "linear"])
def run(request, piles, tmp_path_factory):
    directory = tmp_path_factory.mktemp("design")
    return train_on_piles(piles, f"model={request.param}", out=directory / "run")


def test_a_pile_with_blank_inputs_gets_no_design_value(run):
    blanks = [dict.fromkeys(names, np.nan) for names in ("", "S", "DWH", "DWHSL")]
    rows = predict_variants(run, *blanks[:3], blanks[3] | {"Ep": 30})
    assert list(rows["factored"].notna()) == [True, False, False, False]
    assert not rows["in_range"][2:].any()
    assert "S is missing" in rows["reason"][1] and "W is missing" in rows["reason"][2]


def test_only_a_section_like_the_training_piles_gets_a_design_value(run):
    solid = [{}, {"A": 0.16}, {"Ep": 35}, {"A": 0.159, "Ep": 30}]
    assert predict_variants(run, *solid)["factored"].notna().all()
    rows = predict_variants(run, {"A": 0.014, "Ep": 210}, {"A": 0.1}, {"Ep": 10}, {"Ep": 210})
    assert rows["factored"].isna().all()
    assert list(rows["in_range"]) == [False, False, False, True]
    assert [reason.split(" is ")[0] for reason in rows["reason"]] == [
        *("A", "A", "Ep", "no design value: A")
    ]


def test_phi_follows_from_the_design_predictions(run):
    rows = pd.read_csv(run.folder / "tables" / "design_predictions.csv")
    # The rows with a blank input and the steel piles, by their lines in the file.
    assert not rows["row"].isin([2, 3, 4, 5, 6, 47, 58, 69, 80]).any()
    x = np.log(rows["observed"] / rows["predicted"]).groupby(rows["site"])
    n, level, q = x.size(), stats.norm.cdf(2.33), np.log(1.05)
    degrees = (1 - 1 / n).sum() ** 2 / ((n - 1) / n**2).sum()
    between = stats.t.ppf(level, len(n) - 1) ** 2 * x.mean().var() * (1 + 1 / len(n))
    within = stats.t.ppf(level, degrees) ** 2 * x.var(ddof=0).mean()
    phi = 4.25 / 3.25 * np.exp(x.mean().mean() + q / 2 - np.sqrt(between + within + 2.33**2 * q))
    design = run.metrics["design"]
    assert design["phi"] == approx(phi) and design["rows"] == len(rows)
    assert design["exceeded"] == (phi * rows["predicted"] > rows["observed"]).sum()
    steps = (run.folder / "tables" / "design_steps.csv").read_text(encoding="utf-8")
    assert f"φ = min(φ₁, φ₂) = {phi:.6g}" in steps


def test_another_beta_or_coverage_needs_no_retraining(piles):
    settings = ["model=danish", "evaluation=holdout"]
    predictor = read_predictor(train_on_piles(piles, *settings).folder / "model")
    retrained = train_on_piles(piles, *settings, "case.design.beta=3", out="retrained")
    frame = pd.DataFrame([PILE])
    before = predictor.predict(frame).iloc[0]
    after = predictor.apply_options(0.95, {"beta": 3}).predict(frame).iloc[0]
    assert after["factored"] == approx(retrained.predict(frame)["factored"][0])
    assert after["factored"] < before["factored"]
    assert after["lower"] < before["lower"] < before["upper"] < after["upper"]
    for options in ({"coverage": 95}, {"design": {"beta": -1}}, {"design": {"sites": ["W"]}}):
        with pytest.raises(geoexp.UserError, match=r"coverage=95|case\.design\."):
            predictor.apply_options(**options)


def test_phi_depends_on_neither_seed_nor_names_nor_order_nor_rounded_rams():
    piles = simulate_piles([30, 20] + [8] * 7).drop(columns="site")
    rng = np.random.default_rng(0)
    renamed = piles.assign(pile=[f"P{index % 30}" for index in range(len(piles))])
    renamed = renamed.assign(W=piles["W"] + rng.uniform(-0.2, 0.2, len(piles)).round(2))
    first = train_on_piles(piles, "model=danish", out="first").metrics
    second = train_on_piles(renamed.sample(frac=1, random_state=0), "model=danish", "seed=5")
    assert second.metrics["design"]["sites"] == first["design"]["sites"] == 9
    assert second.metrics["design"]["phi"] == approx(first["design"]["phi"], rel=0.005)


def test_the_folds_describe_the_saved_model_and_new_sites_are_scored():
    piles = simulate_piles([12] * 15).drop(columns="site")
    run = train_on_piles(piles, "model=rf", "model.trees=20")
    rows, saved, metrics = read_test_rows(run.folder), run.predict(piles), run.metrics
    width = (saved["upper"] - saved["lower"]).mean()
    assert metrics["scores"]["test"]["width"]["value"] == approx(width, rel=0.2)
    assert (rows["factored"] / rows["predicted"]).mean() == approx(metrics["design"]["phi"], 0.2)
    assert (rows["factored"].notna() == rows["in_range"]).all()
    held_out = pd.read_csv(run.folder / "tables" / "design_predictions.csv")
    errors = held_out["observed"] - held_out["predicted"]
    r2 = 1 - (errors**2).mean() / held_out["observed"].var(ddof=0)
    assert metrics["new_sites"]["scores"]["r2"]["value"] == approx(r2)
    assert r2 < metrics["scores"]["test"]["r2"]["value"] - 0.05


def test_a_prediction_at_the_floor_is_flagged_and_does_not_set_phi():
    piles = simulate_piles([12] * 12)
    piles["Qu"] = piles["Qu"] ** 2 / 2500
    run = train_on_piles(piles, "model=linear")
    rows = run.predict(piles)
    at_floor = rows[np.isclose(rows["predicted"], piles["Qu"].min() / 10)]
    assert len(at_floor) >= 3 and at_floor["factored"].isna().all()
    assert at_floor["reason"].str.contains("numerical limit").all()
    held_out = pd.read_csv(run.folder / "tables" / "design_predictions.csv")
    assert len(held_out) < len(piles) and held_out["predicted"].min() > piles["Qu"].min() / 10


def test_one_large_site_leaves_new_sites_safe():
    piles = simulate_piles([60, 4, 4, 3, 3, 3], effects=[0.4, -0.4, 0.2, -0.2, 0.05, -0.05])
    run = train_on_piles(piles, "model=danish")
    write_input_csv(simulate_piles([2] * 300, seed=1), "new.csv")
    rows = run_command("predict", run.folder, "new.csv").rows.dropna(subset="factored")
    assert len(rows) > 200 and 0.1 < (rows["factored"] / rows["Qu"]).median() < 0.5
    assert (rows["factored"] > rows["Qu"]).mean() < 0.03


def test_the_saved_model_reuses_the_folds_where_it_gives_no_phi(monkeypatch):
    sizes, fit = [], Pipeline.fit
    monkeypatch.setattr(Pipeline, "fit", lambda *a: sizes.append(len(a[1].y)) or fit(*a))
    table = write_input_csv(simulate_piles([10] * 10), "piles.csv")
    train_run("run", "case=custom", table, "data.target=Qu", "data.group=site", "model=linear")
    assert len(sizes) == 1 + 5 * (1 + 3)
    held_out = read_predictor(Path("run/model")).held_out
    expected = read_test_rows("run").sort_values("row")["predicted"]
    assert held_out.predicted == approx(expected.to_numpy())


def test_winkler_gets_no_phi_on_measured_piles(measured):
    run = train_run("run", "case=pile", "data=pda375", "model=winkler")
    assert "exceeds the measured capacity on" in geoexp.load(run).metrics["missing_factor_reason"]
    assert run_command("predict", run, Path(measured, "pda375.csv")).rows["factored"].isna().all()
