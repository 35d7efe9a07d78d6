import json
import shutil
from pathlib import Path

import mlflow.pyfunc
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import xlogy

import geoexp
from tests.helpers import (
    read_bundled_table,
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)

NEW = "Pile no;Diameter (mm);W;H;S;L;Remark\n007;500;50;1,2;3;20;=1+1\n008;2500;50;1,2;3;20;wide\n"


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Trained, then moved away from where it was made, with its table deleted."""
    directory = tmp_path_factory.mktemp("trained")
    table = write_input_csv(
        read_bundled_table("pile").drop(columns="origin"), directory / "piles.csv"
    )
    train_run(directory / "run", table, "model=rf", "model.trees=30")
    (directory / "piles.csv").unlink()
    return (directory / "run").rename(directory / "moved")


@pytest.fixture
def new():
    Path("new.csv").write_text(NEW)
    return "new.csv"


def test_predict_keeps_the_rows_and_adds_a_design_value_only_in_range(run, new):
    result = run_command("predict", run, new)
    header, first, _ = result.out.splitlines()
    added = "predicted,lower,upper,unit,in_range,reason,factored"
    assert header == f"Pile no,Diameter (mm),W,H,S,L,Remark,{added}"
    assert first.startswith('007,500,50,"1,2",3,20,\'=1+1,') and ",kN,true,," in first
    usual, wide = result.rows.to_dict("records")
    design = geoexp.load(run).metrics["design"]
    assert 0 < usual["lower"] < usual["predicted"] < usual["upper"]
    assert design["by"] == "site" and design["low"] < design["phi"] < design["high"]
    assert usual["factored"] == approx(design["phi"] * usual["predicted"])
    assert not wide["in_range"] and "D is above" in wide["reason"] and np.isnan(wide["factored"])


def test_a_row_within_every_range_can_still_be_far_from_all_rows():
    x = np.linspace(0, 10, 60)
    table = write_input_csv(
        pd.DataFrame({"a": x, "b": x + np.sin(7 * x) / 5, "y": np.sin(x)}), "t.csv"
    )
    run = geoexp.run(
        "case=custom", table, "data.target=y", "model=linear", "n_jobs=1", "figures=false"
    )
    actual = run.predict(pd.DataFrame({"a": [5, 1], "b": [5, 9]}))
    assert list(actual["reason"]) == ["", "far from any training row"]


def test_no_design_value_from_synthetic_data_or_too_few_sites(piles, new):
    result = run_command("predict", train_run("synthetic", "model=linear"), new)
    assert result.rows["factored"].isna().all() and "synthetic" in result.err
    few = write_input_csv(piles.assign(site=pd.factorize(piles["site"])[0] % 4), "few.csv")
    assert (
        run_command("predict", train_run("few", few, "model=linear"), new)
        .rows["factored"]
        .isna()
        .all()
    )


def test_classes_get_probabilities_and_categories_are_checked():
    rows = read_bundled_table("tbm")[["lithology", "UCS", "Kv", "rock_class"]]
    rows.loc[3, "UCS"] = np.nan
    run = train_run(
        "run",
        "case=custom",
        write_input_csv(rows, "t.csv"),
        "data.target=rock_class",
        "model=linear",
    )
    Path("new.csv").write_text("lithology,UCS,Kv\n GRANITE ,110,0.6\nchalk,110,0.6\n")
    actual = run_command("predict", run, "new.csv").rows
    assert list(actual[["p_II", "p_III", "p_IV"]].sum(axis=1)) == approx([1, 1])
    assert list(actual["in_range"]) == [True, False] and "not seen" in actual["reason"][1]


@pytest.mark.parametrize("model", ["vg_brnn", "vg_net"])
def test_a_new_soils_parameters_give_its_predicted_curve(model):
    table = write_input_csv(read_bundled_table("swcc")[7600:8600], "soils.csv")
    run = train_run(
        "run", "case=swcc", table, f"model={model}", "evaluation=holdout", "model.epochs=4"
    )
    soil = "0.89,2.66,0.00074,0.01767,0.03406"
    lines = [f"{s},{soil},{T},{C}" for s in (1, 30, 900) for T, C in ((25, 0), (60, 0.5))]
    Path("new.csv").write_text("\n".join(["s,e,Gs,d10,d30,d60,T,C", *lines]))
    rows = run_command("predict", run, "new.csv").rows
    plain = rows.eval("vg_Sr0 * (1 + (s / vg_a) ** vg_n) ** -vg_m")
    salt = np.exp(rows["vg_b"] * xlogy(rows["C"], rows["C"]) - rows["vg_N"] * rows["C"])
    warmth = (-766.78 + 295.15) / (-766.78 + 273.15 + rows["T"])
    ratio = warmth * rows.eval("(e / vg_a1) ** (1 / vg_b1) * s") / salt
    coupled = rows["vg_Sr0"] * (1 + ratio ** rows["vg_n"]) ** (-rows["vg_b1"] / rows["vg_n"])
    for curve in (plain, coupled):
        assert list(rows["predicted"]) == approx(list(curve), rel=1e-4)


def test_the_model_loads_in_python_and_through_mlflow(run, new):
    frame = pd.DataFrame({"D": [0.5], "W": 50, "H": 1.2, "S": 3, "L": 20}, index=["mine"])
    expected = run_command("predict", run, new).rows["predicted"][0]
    assert geoexp.load(run).predict(frame).at["mine", "predicted"] == approx(expected)
    model = mlflow.pyfunc.load_model(str(run / "model"))
    assert model.predict(frame).at["mine", "predicted"] == approx(expected)


def test_a_missing_column_is_named(run):
    Path("new.csv").write_text("D,W,H,S\n0.5,50,1,3\n")
    assert "no column for L" in run_expecting_usage_error("predict", run, "new.csv")


def test_a_run_from_a_later_release_says_to_upgrade(run, new):
    shutil.copytree(run, "later")
    Path("later/metrics.json").write_text('{"format": 999}')
    assert "Upgrade geoexp" in run_expecting_usage_error("predict", "later", new)


def test_a_class_named_in_a_run_directory_is_not_imported(run, new, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    Path("planted.py").write_text("open('ran', 'w').close()\nclass Model: pass")
    shutil.copytree(run, "sent")
    Path("sent/model/state.json").write_text(
        '{"type": "planted:Model", "parameters": {}, "fitted": {}}'
    )
    assert "Cannot load the model" in run_expecting_usage_error("predict", "sent", new)
    manifest = json.loads(Path("sent/model/model.json").read_text())
    manifest["estimator"] = "planted.Model"
    Path("sent/model/model.json").write_text(json.dumps(manifest))
    assert "--trust" in run_expecting_usage_error("predict", "sent", new)
    assert not Path("ran").exists()


def test_a_model_that_gives_other_outputs_is_an_error_and_is_not_refitted(run, new):
    shutil.copytree(run, "changed")
    path = Path("changed/model/training.json")
    training = json.loads(path.read_text())
    path.write_text(json.dumps(training | {"outputs": [1.01 * x for x in training["outputs"]]}))
    message = run_expecting_usage_error("predict", "changed", new)
    assert "outputs differ" in message and "train again" in message
    Path("changed/model/state.npz").write_bytes(b"")
    assert "Cannot load the model" in run_expecting_usage_error("predict", "changed", new)


def test_ordered_classes_get_the_worst_plausible_class():
    run = train_run("run", "case=tbm", "model=linear")
    write_input_csv(read_bundled_table("tbm"), "new.csv")
    ranks = {"II": 0, "III": 1, "IV": 2}
    rows = run_command("predict", run, "new.csv").rows
    assert (rows["worst_plausible"].map(ranks) >= rows["predicted"].map(ranks)).all()
    assert set(rows["worst_plausible"]) == set(ranks)
    test = read_test_rows(run)
    is_caught = test["worst_plausible"].map(ranks) >= test["observed"].map(ranks)
    caught = is_caught.groupby(test["observed"]).mean().to_dict()
    assert geoexp.load(run).metrics["caught"] == approx(caught) and min(caught.values()) > 0.85
    assert test.filter(like="p_").sum(axis=1).to_numpy() == approx(1)
