from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.errors import UserError
from tests.data.loading import load_frame, load_settings
from tests.helpers import run_command, train_run, write_input_csv

SUCTIONS = np.array([1, 4, 12, 35, 110, 400, 1500])


def compute_saturation(suction, scale):
    return (1 + (suction / scale) ** 1.6) ** -0.375


@pytest.fixture
def loops():
    """Each soil dries along a scale of 60 kPa, and is then wetted along one of 8 kPa."""
    points = [
        (f"K{soil}", 0.6 + soil / 30, branch, suction, compute_saturation(suction, scale).round(3))
        for soil in range(8)
        for branch, scale, suctions in (("Drying", 60, SUCTIONS), ("Wetting", 8, SUCTIONS[::-1]))
        for suction in suctions
    ]
    return pd.DataFrame(points, columns=["soil", "e", "path", "s", "Sr"])


def test_drying_and_wetting_are_predicted_apart(loops):
    settings = ["data.features=[s,e,path]", "model=vg_brnn", "evaluation=holdout"]
    path = write_input_csv(loops, "a.csv")
    train_run("run", "case=swcc", path, *settings, "evaluation.intervals=false")
    pd.DataFrame({"e": 0.7, "s": 35, "path": ["drying", "wetting"]}).to_csv("new.csv", index=False)
    predicted = run_command("predict", "run", "new.csv").rows["predicted"]
    assert list(predicted) == approx(compute_saturation(35, np.array([60, 8])), abs=0.03)


def test_a_branch_is_detected_by_its_labels_or_by_the_reversal(loops):
    grading = {"Gs": 2.7, "d10": 0.01, "d30": 0.03, "d60": 0.1}
    table = load_frame(loops.assign(**grading), "case=swcc", target=None)
    assert "path" in table.inputs and (table.curves.nunique(), table.groups.nunique()) == (16, 8)
    unlabelled = load_frame(
        loops.drop(columns="path"), "case=swcc", "data.features=[s,e]", target=None
    )
    assert unlabelled.curves.nunique() == 16


def make_wide_table(headers):
    values = compute_saturation(np.array([9.80665, 98.0665, 980.665]), np.arange(20, 26)[:, None])
    return pd.DataFrame(0.4 * values, columns=headers).round(4).assign(e=np.linspace(0.7, 0.8, 6))


@pytest.mark.parametrize(
    ("headers", "settings"),
    [
        (["pF 2", "pF 3.0", "pF4"], ["data.columns.theta=value"]),
        (["θ at -100 cm", "θ at -1,000 cm", "θ at -10,000 cm"], []),
        (["theta_9.80665kPa", "theta_98.0665kPa", "theta_0.980665MPa"], []),
    ],
)
def test_a_column_for_each_suction_becomes_points(headers, settings):
    wide = make_wide_table(headers)
    frame = load_frame(wide, "case=swcc", "data.features=[s,e]", *settings, target=None).frame
    assert list(frame["s"]) == approx([9.80665, 98.0665, 980.665] * 6)
    assert list(frame["theta"]) == approx(list(wide[headers].to_numpy().ravel()))


def test_unnamed_values_are_asked_for_and_predict_reads_the_same_layout():
    wide = make_wide_table(["10 kPa", "100 kPa", "1000 kPa"])
    settings = ["case=swcc", write_input_csv(wide, "a.csv"), "data.features=[s,e]"]
    with pytest.raises(UserError, match=r"data\.target=theta"):
        load_settings(*settings)
    train_run("run", *settings, "data.target=theta", "model=linear")
    assert len(run_command("predict", "run", "a.csv").rows) == 18


@pytest.mark.parametrize(
    ("preamble", "area", "size"),
    [
        ("Plate diameter = 10 cm", np.pi * 0.05**2, 50),
        ("Plate width (mm),40\nPlate length (mm),250", 0.01, 40),
    ],
)
def test_a_logged_force_becomes_a_pressure(preamble, area, size):
    loads = 0.02 * np.arange(1, 13) ** 0.9
    readings = pd.DataFrame({"t (s)": range(12), "Load (kN)": loads, "Sinkage": range(1, 13)})
    Path("log.csv").write_text(f"{preamble}\n\n{readings.to_csv(index=False)}")
    frame = load_settings("case=bevameter", "data.path=log.csv").frame
    assert list(frame["P"]) == approx(list(loads / area)) and set(frame["b"]) == {size}
