"""No general model's result depends on the units, or on one odd value of a nearly constant input.

The physical models read columns in the case's units, which the loader converts to.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.errors import IncompatibleModelError
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from tests.experiment.test_every_model import MODELS
from tests.helpers import write_input_csv

SHORTER = {"epochs": 10, "trees": 20, "members": 2}
SETTINGS = [
    "case=custom",
    "data.target=y",
    "evaluation.intervals=false",
    "evaluation.inner_folds=2",
    "optimizer.population=3",
    "optimizer.iterations=2",
]


def make_rows(row_count=100):
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        {
            "k": np.exp(rng.normal(0, 1, row_count)),
            "depth": rng.integers(1, 12, row_count).astype(float),
            "Gs": rng.choice([2.65, 2.66], row_count),
        }
    )
    return rows.assign(y=20 + 8 * np.sqrt(rows["k"]) + 3 * rows["depth"] + rng.random(row_count))


def set_up_model(model, rows, *settings):
    """The experiment, with the classes of the target where the model does no regression."""
    rows = rows.assign(y=np.where(rows["y"] > 47, "high", "low")) if model == "svm" else rows
    settings = [*SETTINGS, f"model={model}", write_input_csv(rows, "rows.csv"), *settings]
    known = make_plan(settings).jobs[0].model.settings
    settings += [f"model.{name}={value}" for name, value in SHORTER.items() if name in known]
    return set_up_experiment(make_plan(settings).jobs[0])


def predict_in_units(setup, input_factor, target_factor):
    """Predictions for 20 held-out rows, converted back to the original unit."""
    dataset, frame = setup.dataset, setup.dataset.frame
    dataset = replace(dataset, frame=frame.assign(k=frame["k"] * input_factor))
    target_factor = 1 if setup.table.classes else target_factor
    dataset = replace(dataset, y=dataset.y * target_factor)
    predictor = setup.make_trainer().fit(dataset.select_rows(np.arange(80))).predictor
    return predictor.pipeline.predict_raw(dataset.frame.iloc[80:]) / target_factor


def check_unit_invariance(setup):
    expected = predict_in_units(setup, 1, 1)
    assert np.ptp(expected) > 0 or setup.job.model.name == "mean"
    for factor in (1e-10, 1e10):
        assert predict_in_units(setup, factor, 1 / factor) == approx(expected, rel=1e-5)


@pytest.mark.parametrize("model", [model for model in MODELS if model != "equation"])
def test_general_model_does_not_depend_on_units_or_on_an_odd_value(model):
    rows = make_rows()
    rows.loc[99, "Gs"] = 2.95
    try:
        setup = set_up_model(model, rows)
    except IncompatibleModelError:
        pytest.skip("a physical model")
    check_unit_invariance(setup)
    pipeline = setup.make_trainer().fit(setup.dataset.select_rows(np.arange(80))).predictor.pipeline
    odd_row = setup.dataset.frame.iloc[99:]
    expected = pipeline.predict_raw(odd_row.assign(Gs=2.66))
    assert pipeline.predict_raw(odd_row) == approx(expected, rel=0.02)


@pytest.mark.parametrize(
    "settings",
    [
        ["prepare.impute=multiple"],
        ["prepare.target_transform=log"],
        ["prepare.outliers=clip", "prepare.select_p=0.05"],
        ["model.learner=sklearn.neighbors.KNeighborsRegressor"],
    ],
)
def test_preprocessing_does_not_depend_on_units(settings):
    rows = make_rows()
    rows["depth"] = (rows["depth"] + 4 * rows["k"]).mask(rows.index % 7 == 0)
    check_unit_invariance(set_up_model("linear", rows, *settings))
