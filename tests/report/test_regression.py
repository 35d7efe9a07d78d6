import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from pytest import approx
from sklearn.metrics import r2_score, root_mean_squared_error

from geoexp.report.grouping import compare_runs
from geoexp.report.sections import make_section
from geoexp.results.result_table import make_result_table
from geoexp.storage.record import read_record
from tests.helpers import (
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)
from tests.report.helpers import draw_figure, load_section, read_markdown_table

FEATURES = "data.features=[effective_stress,plasticity_index]"


@pytest.fixture(scope="module")
def clay():
    """A skewed strength, with a missing input on a fifth of the rows."""
    rng = np.random.default_rng(0)
    stress, index = rng.lognormal(4, 1, 200), rng.uniform(10, 60, 200)
    strength = 0.3 * stress * rng.lognormal(0, 0.3, 200) * (index / 30) ** 0.5
    columns = {
        "effective_stress": stress,
        "plasticity_index": np.where(index % 1 < 0.2, np.nan, index),
    }
    region = rng.choice(["north", "south", ""], 200)
    return pd.DataFrame(columns).assign(su=strength, site=np.arange(200) % 20, region=region)


@pytest.fixture(scope="module")
def runs(tmp_path_factory, clay):
    directory = tmp_path_factory.mktemp("clay")
    common = ["case=custom", write_input_csv(clay, directory / "clay.csv"), "data.target=su"]
    common += ["data.group=site", "model=linear", "evaluation.repeats=2"]
    options = ["evaluation.breakdown=region", "evaluation.learning_curve=true"]
    both = train_run(directory / "both", *common, FEATURES, *options)
    return both, train_run(directory / "one", *common, "data.features=[effective_stress]")


def test_scatter_plots_have_the_scores_of_the_table_and_of_their_points(runs):
    section, scores = load_section(runs[0]), pd.read_csv(runs[0] / "table.csv")
    figure, rows = (
        draw_figure(section, "measured_vs_predicted"),
        pd.read_csv(runs[0] / "predictions.csv"),
    )
    for axes, split in zip(figure.axes, ("test", "train"), strict=True):
        part = rows[rows["split"] == split]
        expected = r2_score(part["observed"], part["predicted"])
        assert expected == approx(scores[f"{split}_r2"].item())
        assert axes.get_title().endswith(f"R² = {expected:.3f}")
        points = np.concatenate([line.get_xdata() for line in axes.lines[1:]])
        assert np.sort(points) == approx(np.sort(part["observed"]))
        assert (axes.get_xscale(), axes.get_yscale()) == ("log", "log")
    title = draw_figure(section, "model_factor").axes[0].get_title()
    assert (
        title == f"Bias = {scores['test_bias'].item():.3f}, CoV = {scores['test_cov'].item():.3f}"
    )


def test_bars_and_the_taylor_diagram_have_the_scores_of_the_table(runs):
    section = load_section(*runs)
    scores = pd.concat(pd.read_csv(run / "table.csv") for run in runs)
    for axes, name in zip(
        draw_figure(section, "score_bars").axes, ("r2", "rmse", "mae"), strict=True
    ):
        assert [bar.get_width() for bar in axes.patches] == approx(list(scores[f"test_{name}"]))
        assert axes.lines[0].get_xdata() == approx(list(scores[f"train_{name}"]))
    (axes,) = draw_figure(section, "taylor_diagram").axes
    x, y = np.concatenate([line.get_xydata() for line in axes.lines[-2:]]).T
    assert x / np.hypot(x, y) == approx(list(scores["test_r"]))
    assert {"0.25", "0.5", "0.75", "1"} <= {text.get_text() for text in axes.texts}


def test_a_symmetric_target_keeps_linear_axes():
    section = load_section(train_run("run", "case=pile", "model=mean"))
    assert draw_figure(section, "measured_vs_predicted").axes[0].get_xscale() == "linear"
    methods = " ".join(section.methods)
    assert not re.search("imput|chosen|physic|PyTorch|XGBoost|logarithm|φ|classes|, or ", methods)


def test_scores_are_broken_down_by_a_column_and_by_imputed_inputs(runs, clay):
    rows = read_test_rows(runs[0]).join(clay.set_axis(clay.index + 2), on="row")
    labels = {
        "breakdown": rows["region"].replace("", "missing"),
        "imputed": rows["plasticity_index"].isna().map({True: "imputed", False: "complete"}),
    }
    for name, label in labels.items():
        table = pd.read_csv(runs[0] / f"tables/{name}.csv", index_col=0)
        assert set(table.index) == set(label)
        for value, part in rows.groupby(label):
            errors = [
                root_mean_squared_error(r["observed"], r["predicted"])
                for _, r in part.groupby("repeat")
            ]
            coverage = part["observed"].between(part["lower"], part["upper"]).mean()
            expected = [len(part) / 2, np.mean(errors), coverage]
            assert list(table.loc[value, ["rows", "rmse", "coverage"]]) == approx(expected)
    count = clay["plasticity_index"].isna().sum()
    assert f"in {count} rows, were imputed by the median" in (runs[0] / "methods.md").read_text()


def test_the_learning_curve_rises_to_the_score_of_the_table(runs):
    curve = pd.read_csv(runs[0] / "tables/learning_curve.csv")
    assert list(curve["groups"]) == [2, 3, 6, 10, 13, 16] and list(curve["rows"]) == [
        20,
        30,
        60,
        100,
        130,
        160,
    ]
    assert curve["r2"].iloc[-1] == approx(pd.read_csv(runs[0] / "table.csv")["test_r2"].item())
    assert curve["mae"].iloc[0] != curve["mae"].iloc[-1]
    assert curve["rmse"].iloc[0] > curve["rmse"].iloc[-1]


def test_models_are_scored_on_the_rows_that_all_of_them_predict(runs):
    full, partial = map(read_record, runs)
    left_out = make_result_table(
        "left_out", "", pd.DataFrame({"row": range(2, 52), "reason": "sp is missing"})
    )
    partial = replace(
        partial, predictions=partial.predictions.query("row >= 52"), tables=[left_out]
    )
    (comparison,) = compare_runs([full, partial])
    rows = full.predictions.query("split == 'test' and row >= 52")
    expected = r2_score(rows["observed"], rows["predicted"])
    assert comparison.entries[0].get_score("test", "r2")["value"] == approx(expected)
    table = make_section(comparison).main_table
    assert "same 150 test rows" in table.notes[0] and "sp is missing (50)" in table.notes[0]
    assert "not paired" not in [row[-1] for row in table.rows]


def test_long_settings_stay_off_the_axes(runs):
    section = load_section(*runs)
    texts = [text.get_text() for text in draw_figure(section, "score_bars").findobj(Text)]
    assert "linear 2" in texts and not any("features" in text for text in texts)
    assert "linear 2: data.features=['effective_stress']." in section.main_table.notes


def test_report_renames_models_symbols_and_captions(runs):
    Path("labels.yaml").write_text("models: {linear 1: Both, linear 2: Overridden}")
    labels = ["labels=labels.yaml", "models.linear 2=Stress $ only", "symbols.su=s_{u} (kPa)"]
    labels += ["symbols.effective_stress=σ′_{v}", "captions.taylor_diagram=Mine, at 100 %"]
    run_command("report", *runs, *labels, "n_jobs=1", "out=report")
    header, *rows = read_markdown_table("report/table.md")
    assert [row[0] for row in rows] == ["Both", r"Stress \$ only"] and "Test RMSE (kPa)" in header
    assert r"Prediction of s\textsubscript{u} (kPa)" in Path("report/table.tex").read_text()
    page = Path("report/report.html").read_text()
    assert "Mine, at 100 %." in page and "σ′<sub>v</sub>" in page and "linear 1" not in page
    for path in Path("report").rglob("?*.*"):
        assert path.suffix in (".png", ".pdf") or "\ufdd0".encode() not in path.read_bytes(), path


@pytest.mark.parametrize(
    ("label", "message"),
    [
        ("models.linaer 1=A", "linear 1"),
        ("symbols.sw=A", "has no 'sw'"),
        ("captions.score=A", "scores"),
        ("models.linear 1=linear 2", "must differ"),
        ("labels=absent.yaml", "absent.yaml"),
    ],
)
def test_a_wrong_label_is_a_usage_error(runs, label, message):
    assert message in run_expecting_usage_error("report", *runs, label, "out=report")


def test_a_numeric_breakdown_has_the_same_quartiles_for_every_model(runs, clay):
    stress = pd.DataFrame({"row": clay.index + 2, "stress": clay["effective_stress"]})
    tables = [make_result_table("breakdown_labels", "", stress)]
    full, partial = (replace(read_record(run), tables=tables) for run in runs)
    partial = replace(partial, predictions=partial.predictions.query("row >= 42"))
    table = make_section(*compare_runs([full, partial])).frames["breakdown"]
    assert list(table["rows"]) == [40] * 8 and table["stress"].nunique() == 4
    edges = [float(label.split(" to ")[1]) for label in table["stress"][:4]]
    expected = clay["effective_stress"][40:].quantile([0.25, 0.5, 0.75, 1], interpolation="lower")
    assert edges == approx(list(expected), abs=0.5)
