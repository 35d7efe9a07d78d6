import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit, ndtr, ndtri
from sklearn import metrics

from geoexp.report.class_tables import compute_calibration_curve, compute_roc_curve
from tests.helpers import ROOT, run_command, train_run, write_input_csv
from tests.report.helpers import draw_figure, load_section, read_markdown_table

ROW_COUNT = 150


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Class 1.10 grows more likely with a and less likely with b."""
    directory, rng = tmp_path_factory.mktemp("classes"), np.random.default_rng(0)
    rows = pd.DataFrame(rng.normal(size=(ROW_COUNT, 2)), columns=["a", "b"])
    is_positive = rng.random(ROW_COUNT) < expit(2 * rows["a"] - rows["b"] - 0.5)
    rows = rows.assign(y=np.where(is_positive, "1.10", "02"), site=np.arange(ROW_COUNT) % 15)
    settings = ["data.target=y", "data.task=classification", "data.positive_class='1.10'"]
    settings += ["data.group=site", "model=linear", "evaluation.repeats=3", "explain=true"]
    table = write_input_csv(rows, directory / "t.csv")
    return train_run(directory / "run", "case=custom", table, *settings)


def average_over_repeats(run, score):
    rows = pd.read_csv(run / "predictions.csv", dtype={"observed": str, "predicted": str})
    rows = rows.assign(y=rows["observed"] == "1.10", label=rows["predicted"] == "1.10")
    return np.mean([score(part) for _, part in rows.query("split == 'test'").groupby("repeat")], 0)


@pytest.mark.parametrize(
    ("file", "heading", "score"),
    [
        ("table", "Test AUC", lambda r: metrics.roc_auc_score(r["y"], r["p_1.10"])),
        ("table", "Test Miss rate", lambda r: 1 - metrics.recall_score(r["y"], r["label"])),
        ("tables/intervals", "MCC", lambda r: metrics.matthews_corrcoef(r["y"], r["label"])),
        (
            "tables/intervals",
            "Brier score",
            lambda r: metrics.brier_score_loss(r["y"], r["p_1.10"]),
        ),
    ],
)
def test_printed_scores_follow_from_the_predictions(run, file, heading, score):
    header, row = read_markdown_table(run / f"{file}.md")
    actual = float(row[header.index(heading)].split()[0])
    assert actual == approx(average_over_repeats(run, score), abs=5e-4)


def test_class_tables_and_the_figure_count_each_row_once(run):
    expected = average_over_repeats(run, lambda r: metrics.confusion_matrix(r["y"], r["label"]))
    assert pd.read_csv(run / "tables/classes.csv")["rows"].sum() == ROW_COUNT
    assert pd.read_csv(run / "tables/confusion.csv", index_col=0).to_numpy() == approx(expected)
    texts = draw_figure(load_section(run), "confusion_matrix").axes[0].texts
    assert [float(text.get_text()) for text in texts] == approx(expected.ravel(), abs=0.05)


def test_the_roc_figure_has_the_area_of_the_table(run):
    curve = draw_figure(load_section(run), "roc").axes[0].lines[-1]
    expected = pd.read_csv(run / "table.csv")["test_auc"].item()
    assert metrics.auc(*curve.get_data()) == approx(expected, abs=0.003)
    assert curve.get_label() == f"linear (AUC {expected:.3f})"


def test_class_labels_print_as_typed(run):
    run_command("report", run, "n_jobs=1", "out=report")
    assert [row[0] for row in read_markdown_table("report/tables/classes.md")[1:]] == ["02", "1.10"]


def test_shap_and_response_curves_show_the_direction_for_the_positive_class(run):
    values = pd.read_csv(run / "tables/shap_values.csv")
    curves = pd.read_csv(run / "tables/response_curves.csv")
    for table, effect in ((values, "SHAP value (probability)"), (curves, "predicted")):
        r = {name: rows["value"].corr(rows[effect]) for name, rows in table.groupby("input")}
        assert r["a"] > 0.8 and r["b"] < -0.8


def test_curve_intervals_cover_the_truth_with_correlated_groups():
    rng, roc_hits, calibration_hits = np.random.default_rng(1), [], []
    groups = np.arange(25).repeat(10)
    for _ in range(100):
        # Each group shifts its scores; in all, they are N(±0.75, 1), so p is calibrated.
        y = rng.random(250) < 0.5
        z = 1.5 * y - 0.75 + 0.5 * rng.normal(size=25)[groups] + 0.75**0.5 * rng.normal(size=250)
        columns = {"observed": np.where(y, "a", "b"), "p_a": expit(1.5 * z), "group": groups}
        rows = pd.DataFrame(columns).assign(repeat=0, row=range(250))
        roc = compute_roc_curve(rows, "a").iloc[11:-10:10]
        truth = ndtr(1.5 + ndtri(roc["false positive rate"]))
        roc_hits += list(truth.between(roc["low"], roc["high"]))
        bins = compute_calibration_curve(rows, "a")
        calibration_hits += list(bins["probability"].between(bins["low"], bins["high"]))
    assert 0.9 <= np.mean(roc_hits) <= 0.995
    assert 0.9 <= np.mean(calibration_hits) <= 0.995


def test_a_format_1_classifier_reports_without_probabilities():
    section = load_section(
        *(ROOT / "tests/saved/format1" / name for name in ("tbm_svm", "tbm_auto"))
    )
    assert "AUC" not in section.main_table.header and "roc" not in section.frames
    assert draw_figure(section, "radar").axes[0].get_ylim() == (0, 1)


def test_the_finding_leads_with_a_class_that_is_mostly_missed():
    run = train_run("run", "case=tbm", "model=mean")
    assert load_section(run).finding.startswith("mean finds none of class ‘")
