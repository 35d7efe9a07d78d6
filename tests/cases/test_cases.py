import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.physics import retention
from geoexp.planning.plan import make_plan
from tests.helpers import (
    ROOT,
    read_bundled_table,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)

QUICK = ["evaluation=holdout", "evaluation.intervals=false"]
ROWS = {"pile": 282, "pressuremeter": 208, "bevameter": 1488, "tbm": 150, "swcc": 12_800}


def read_result_table(directory, name):
    return pd.read_csv(Path(directory, "tables", f"{name}.csv"))


@pytest.mark.parametrize("case", ROWS)
def test_a_bundled_table_is_what_its_script_makes(case):
    generated = runpy.run_path(str(ROOT / "scripts" / "make_synthetic.py"))["render_csv"](case)
    Path("made.csv").write_text(generated)
    pd.testing.assert_frame_equal(pd.read_csv("made.csv"), read_bundled_table(case), rtol=1e-3)
    assert len(read_bundled_table(case)) == ROWS[case]


def test_the_synthetic_sand_obeys_the_soil_identities():
    sand = read_bundled_table("pressuremeter")
    assert list(sand["rho_d"]) == approx(list(sand["Gs"] / (1 + sand["e"])), rel=0.01)
    assert list(sand["Es"]) == approx(list((1 + sand["e"]) / sand["a"]), rel=0.01)


def test_layers_are_compared_in_their_own_order_and_may_be_the_users():
    settings = ["case=pressuremeter", "model=linear", *QUICK]
    layers = read_result_table(train_run("paper", *settings), "layers")
    assert list(layers["Menard"]) == approx([9.04, 11.19, 9.47, 9.90, 11.02], abs=0.005)
    user_rows = read_bundled_table("pressuremeter")[:7]
    user_rows.drop(columns="Em").to_csv("layers.csv", index=False)
    layers = read_result_table(train_run("mine", *settings, "case.layers=layers.csv"), "layers")
    assert list(layers["Menard"]) == approx(list(0.33 * user_rows["E0"]))
    assert "no file" in run_expecting_usage_error(*settings, "case.layers=absent.csv")


def test_bevameter_study_has_four_parts_and_reports_a_falling_curve():
    rows = read_bundled_table("bevameter")
    rows["Z"] *= np.where(rows["P"] > 150, 0.5, 1)
    settings = [
        "experiment=bevameter_paper",
        "model=rf",
        "model.trees=5",
        "figures=true",
        write_input_csv(rows, "t.csv"),
    ]
    (run,) = train_run("study", *settings).glob("bevameter*")
    parts = pd.read_csv(run / "predictions.csv").groupby("split")["group"].agg(set)
    assert set(parts.index) == {"train", "validation", "test", "unseen"}
    assert sum(map(len, parts)) == 18
    assert list(read_result_table(run, "bekker_by_rate")["V (mm/s)"]) == ["all", "15", "30", "45"]
    assert read_result_table(run, "wrong_way").empty


def test_curve_fits_are_written_with_the_undetermined_flagged():
    wide, wet = np.geomspace(0.1, 1e5, 14), np.geomspace(1e-3, 0.05, 14)
    rows = pd.DataFrame({"soil": np.repeat(["whole", "wet end"], 14), "s": [*wide, *wet], "e": 0.7})
    noise = np.random.default_rng(0).normal(0, 0.003, 28)
    rows["Sr"] = retention.compute_coupled_saturation(rows["s"], 0.7, 3.6, 0.4, 1.5) + noise
    run_command(
        "describe",
        "case=swcc",
        write_input_csv(rows, "t.csv"),
        "data.features=[s,e]",
        "out=d",
        "n_jobs=1",
    )
    fits = read_result_table("d", "curve_parameters").set_index("soil")
    assert list(fits.loc["whole", ["a1", "b1", "n"]]) == approx([3.6, 0.4, 1.5], rel=0.05)
    assert list(fits.loc["whole", ["a (kPa)", "m"]]) == approx(
        [(3.6 / 0.7) ** 2.5, 0.4 / 1.5], 0.05
    )
    assert pd.isna(fits.at["whole", "undetermined"]) and "b1" in fits.at["wet end", "undetermined"]


def test_class_weights_raise_the_recall_of_the_rare_class():
    rows = read_bundled_table("tbm")
    rows = rows.drop(rows.index[rows["rock_class"] == "III"][12:])
    settings = ["case=tbm", write_input_csv(rows, "t.csv"), "model=linear", "model.penalty=10"]
    plain, weighted = (
        read_result_table(
            train_run(f"as-{weight}", *settings, f"model.class_weight={weight}"), "classes"
        )["recall"][1]
        for weight in ("null", "balanced")
    )
    assert weighted > plain + 0.2


def test_an_experiment_is_a_sweep_that_the_users_settings_overrule():
    plan = make_plan(["experiment=pile_paper", "data=pda375", "optimizer.population=7"])
    jobs = {job.model_label: job for job in plan.jobs}
    assert plan.is_sweep and len(jobs) == 16
    assert {(job.seed, job.data.name) for job in plan.jobs} == {(3659418059, "pda375")}
    swarm = jobs["gapso_bpnn"].optimizer
    assert (swarm.population, swarm.cognitive) == (7, 2.286)
    assert jobs["xgb"].model.settings["learning_rate"] == 0.001
