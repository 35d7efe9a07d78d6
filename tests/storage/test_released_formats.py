"""Runs saved by each release open without a refit, and give the results that it gave."""

import pandas as pd
import pytest
import yaml

import geoexp
from geoexp.estimators.registry import ESTIMATOR_PATHS
from geoexp.results.metrics import FORMAT_VERSION
from tests.helpers import ROOT, run_command, run_expecting_usage_error

SAVED_DIRECTORY = ROOT / "tests" / "saved"
# scikit-learn 1.10 cannot read the trees that its 1.9 serialized.
UNREADABLE_RUN = SAVED_DIRECTORY / "format1" / "custom_own_forest"
SAVED_RUNS = sorted(path.parent for path in SAVED_DIRECTORY.glob("format*/*/metrics.json"))


@pytest.mark.parametrize(
    "directory",
    [run for run in SAVED_RUNS if run != UNREADABLE_RUN],
    ids=lambda path: f"{path.parent.name}-{path.name}",
)
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_saved_model_gives_the_released_predictions(directory, monkeypatch):
    monkeypatch.syspath_prepend(SAVED_DIRECTORY / "classes")
    expected = pd.read_csv(directory / "expected.csv")
    result = run_command("predict", directory, directory / "expected.csv", "--trust")
    names = expected.filter(regex="^(predicted|lower|upper|p_.*|vg_.*)$").columns
    pd.testing.assert_frame_equal(result.rows[names], expected[names], rtol=1e-5, atol=1e-7)
    if directory.parent.name != "format1":
        names = expected.filter(["in_range", "factored", "worst_plausible"]).columns
        pd.testing.assert_frame_equal(result.rows[names], expected[names], rtol=1e-5)
        return
    assert not (result.rows["in_range"] & ~expected["in_range"]).any()
    assert result.rows["in_range"].any() == expected["in_range"].any()
    if "factored" in expected and expected["factored"].notna().any():
        assert result.rows["factored"].isna().all()
        reasons = result.rows.loc[result.rows["in_range"], "reason"]
        assert reasons.str.contains("0.1.0 counted rows instead of sites").all()


def test_the_newest_format_has_a_run_of_every_registered_learner():
    paths = SAVED_DIRECTORY.glob(f"format{FORMAT_VERSION}/*/config.yaml")
    learners = {yaml.safe_load(path.read_text())["model"]["learner"] for path in paths}
    assert learners >= ESTIMATOR_PATHS.keys()


def test_a_saved_pile_model_takes_site_tests_and_is_exported():
    run = SAVED_DIRECTORY / "format2" / "pile_danish"
    rows = pd.read_csv(run / "expected.csv")[:4]
    tests = rows[["D", "W", "H", "S", "L"]].assign(Qu=1.2 * rows["predicted"])
    updated = geoexp.load(run).predict(tests.drop(columns="Qu"), tests=tests)
    assert (updated["predicted"] / rows["predicted"]).between(1.05, 1.25).all()
    assert geoexp.load(run).export("calculator.xlsx").exists()


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_report_gives_the_released_scores(version):
    runs = [run for run in SAVED_RUNS if run.parent.name == f"format{version}"]
    run_command("report", *runs, "n_jobs=1", "figures=false", "out=report")
    actual = pd.read_csv("report/table.csv")
    assert len(actual) == len(runs)
    for directory in runs:
        expected = (
            pd.read_csv(directory / "table.csv")
            .filter(regex="^(train|test)_(?!.*_(low|high)$)")
            .iloc[0]
        )
        differences = (actual[expected.index] - expected).abs().max(axis=1, skipna=False)
        assert differences.min() < 1e-9, directory.name


def test_unreadable_third_party_model_is_an_error_that_says_how_to_retrain():
    rows = UNREADABLE_RUN / "expected.csv"
    message = run_expecting_usage_error("predict", UNREADABLE_RUN, rows, "--trust")
    assert "Cannot load the model" in message and "train again" in message
