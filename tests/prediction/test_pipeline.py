"""The target's transform, its physical bounds and the numerical guards."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.config.model import Prepare
from geoexp.dataset import Dataset
from geoexp.estimators.baselines import Linear
from geoexp.estimators.gaussian_process import GaussianProcess
from geoexp.prediction.pipeline import Pipeline
from geoexp.preprocessing.preprocessor import Preprocessor
from tests.helpers import (
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)

X = np.linspace(1, 5, 40)
CUSTOM = ["case=custom", "data.target=y", "model=linear", "prepare.target_transform=log"]


def predict_guarded(estimator, y, bounds, new_inputs):
    preprocessor = Preprocessor(("x",), (), (), (), Prepare(), pca=False)
    dataset = Dataset(pd.DataFrame({"x": X}), y, np.arange(len(X)))
    pipeline = Pipeline(preprocessor, estimator, 0, bounds).fit(dataset)
    values, is_guarded = pipeline.predict_guarded(pd.DataFrame({"x": new_inputs}))
    return list(values), list(is_guarded)


def test_numerical_floor_flags_its_row():
    values, is_guarded = predict_guarded(Linear(), 10 * X, (0, None), [-1, 0.5, 20])
    assert values == approx([1, 5, 200]) and is_guarded == [True, False, False]


def test_physical_bounds_are_applied_and_flag_no_row():
    values, is_guarded = predict_guarded(Linear(), 10 * X, (0, 100), [-1, 0.5, 20])
    assert values == approx([0, 5, 100]) and not any(is_guarded)


def test_output_limit_of_an_estimator_flags_its_row():
    values, is_guarded = predict_guarded(GaussianProcess(), 10 * X, (0, None), [3, 1000])
    assert values == approx([30, 90], rel=0.01) and is_guarded == [False, True]


@pytest.mark.parametrize("search", [[], ["model.compare={penalty: [1000, 0]}"]])
def test_log_transform_predicts_the_median_in_the_unit_of_the_target(search):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 4, 2000)
    rows = pd.DataFrame({"x": x, "y": 3 * np.exp(x + rng.normal(0, 0.8, len(x)))})
    run = train_run("run", write_input_csv(rows, "rows.csv"), *CUSTOM, *search)
    predicted = run_command("predict", run, "rows.csv").rows["predicted"]
    # The mean is exp(0.8²/2) = 1.38 times the median.
    assert list(predicted) == approx(3 * np.exp(x), rel=0.1)
    test = read_test_rows(run)
    assert test["observed"].between(test["lower"], test["upper"]).mean() == approx(0.9, abs=0.04)


def test_log_transform_refuses_a_target_of_zero():
    path = write_input_csv(pd.DataFrame({"x": np.sin(X), "y": X - 1}), "rows.csv")
    assert "its minimum is 0" in run_expecting_usage_error(path, *CUSTOM, "n_jobs=1")
