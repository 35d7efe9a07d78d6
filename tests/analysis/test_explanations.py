import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.analysis.response_curves import make_response_curves
from geoexp.analysis.shap_values import make_shap_tables
from geoexp.experiment.cross_validation import run_experiment
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from tests.helpers import write_input_csv


def fit_linear_model(input_scale=1.0, target_scale=1.0):
    """y = 3·k − 2·w + 5 on clay, with a little noise."""
    rng = np.random.default_rng(0)
    k, w, soil = rng.uniform(1, 9, 60), rng.uniform(1, 9, 60), rng.choice(["clay", "sand"], 60)
    y = 30 + 3 * k - 2 * w + 5 * (soil == "clay") + rng.normal(0, 0.01, 60)
    rows = pd.DataFrame({"k": k * input_scale, "w": w, "soil": soil, "y": y * target_scale})
    settings = ["case=custom", write_input_csv(rows, "t.csv"), "data.target=y", "model=linear"]
    settings += ["+case.physics.monotone={k:1}", "explain=true", "evaluation.intervals=false"]
    (job,) = make_plan([*settings, "n_jobs=1"]).jobs
    return run_experiment(set_up_experiment(job), lambda *_: None, lambda: None)


@pytest.mark.parametrize(("input_scale", "target_scale"), [(1, 1), (1e-10, 1e10), (1e10, 1e-10)])
def test_shap_values_are_the_linear_terms_in_any_unit(input_scale, target_scale):
    _, table = make_shap_tables(fit_linear_model(input_scale, target_scale))
    for name, slope in (("k", 3 / input_scale), ("w", -2)):
        rows = table.frame[table.frame["input"] == name]
        offsets = rows["SHAP value"] / target_scale - slope * rows["value"].astype(float)
        assert np.ptp(offsets) < 0.05


def test_response_curves_recover_the_slopes_in_the_inputs_own_units():
    (table,) = make_response_curves(fit_linear_model(input_scale=1e-10))
    curves = dict(list(table.frame.groupby("input")))
    for name, slope in (("k", 3e10), ("w", -2)):
        assert np.polyfit(curves[name]["value"], curves[name]["predicted"], 1)[0] == approx(
            slope, rel=0.01
        )
        assert 0.95 < curves[name]["density"].sum() <= 1
    means = curves["soil"].set_index("category")["predicted"]
    assert means["clay"] - means["sand"] == approx(5, abs=0.05)
    assert set(curves["k"]["trend"]) == {"increasing"} and curves["w"]["trend"].isna().all()
