"""A model's closed form gives the model's own predictions."""

import numpy as np
import pytest
from pytest import approx

from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from geoexp.prediction.closed_form import get_closed_form
from tests.helpers import write_input_csv

CUSTOM = "case=custom data.target=Qu data.features=[D,W,S,kind]"


def fit_predictor(settings):
    job = make_plan([*settings.split(), "evaluation.intervals=false"]).jobs[0]
    setup = set_up_experiment(job)
    return setup.make_trainer().fit(setup.dataset).predictor, setup.table.frame


@pytest.fixture
def pile_file(piles):
    piles["kind"] = np.where(piles["D"] > piles["D"].median(), 'thick, "wide"', "thin")
    piles["holds"] = np.where(piles["Qu"] > piles["Qu"].median(), "yes", "no")
    piles["A"] = (piles["D"] ** 2).where(piles.index % 2 == 0)
    piles.loc[:4, "S"], piles.loc[5:7, "kind"] = np.nan, None
    return write_input_csv(piles, "piles.csv")


@pytest.mark.parametrize(
    "settings",
    [
        f"{CUSTOM} model=linear",
        f"{CUSTOM} model=linear prepare.target_transform=log model.scaling=unskewed",
        f"{CUSTOM} model=linear model.pca=true prepare.outliers=clip prepare.fence=0.5",
        f"{CUSTOM} model=power_law prepare.select_p=0.05",
        f"{CUSTOM} model=mean",
        "case=custom data.target=Qu data.derived_columns={E:W*H,r:E/D} data.features=[r,E] "
        "model=power_law",
        "case=pile model=hiley",
        "case=pile model=danish",
    ],
)
def test_closed_form_gives_the_predictions(settings, pile_file):
    predictor, frame = fit_predictor(f"{settings} {pile_file}")
    assert get_closed_form(predictor).evaluate_rows(frame) == approx(
        predictor.predict(frame)["predicted"].to_numpy(), rel=1e-9
    )


@pytest.mark.parametrize(
    "settings", ["case=bevameter model=bekker_rate", "case=pressuremeter model=menard"]
)
def test_closed_form_of_a_physical_model_reads_the_cases_units(settings):
    predictor, frame = fit_predictor(settings)
    values = get_closed_form(predictor).evaluate_rows(frame)
    assert values == approx(predictor.predict(frame)["predicted"].to_numpy(), abs=1e-6)
    assert np.median(values / frame[predictor.target.name]) == approx(1, abs=0.15)


@pytest.mark.parametrize("positive_class", ["yes", "no"])
def test_closed_form_of_a_logistic_regression_holds_for_the_positive_class(
    positive_class, pile_file
):
    predictor, frame = fit_predictor(
        f"case=custom {pile_file} data.target=holds data.features=[D,W,S] model=linear "
        f"data.positive_class={positive_class}"
    )
    is_positive = predictor.predict(frame)["predicted"] == positive_class
    assert list(get_closed_form(predictor).evaluate_rows(frame)) == list(is_positive)


@pytest.mark.parametrize(
    "settings", ["model=rf model.trees=2", "model=linear prepare.impute=multiple"]
)
def test_other_models_have_no_closed_form(settings, pile_file):
    assert get_closed_form(fit_predictor(f"{CUSTOM} {pile_file} {settings}")[0]) is None
