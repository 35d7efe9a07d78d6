import pandas as pd
import pytest

import geoexp
from tests.helpers import run_expecting_usage_error, write_input_csv

QUICK = ["evaluation.folds=2", "evaluation.intervals=false", "figures=false", "n_jobs=1"]


def test_a_frame_gives_the_result_of_its_file(piles):
    from_file = geoexp.run(write_input_csv(piles, "piles.csv"), "model=linear", *QUICK)
    from_frame = geoexp.run("model=linear", "label=<b>", *QUICK, data=piles)
    pd.testing.assert_frame_equal(from_frame.predictions, from_file.predictions)
    assert from_frame.metrics["data"]["sha256"] == from_file.metrics["data"]["sha256"]
    html = from_frame._repr_html_()
    assert f"{from_file.table['test_r2'][0]:.4g}" in html and "&lt;b&gt;" in html
    with pytest.raises(geoexp.UserError, match="rows has type"):
        from_frame.predict([[1, 2]])
    assert "data.path=FILE" in run_expecting_usage_error("reproduce", from_frame.folder)


def test_a_sweep_takes_a_frame_and_loads_again(piles):
    runs = geoexp.sweep("model=linear,mean", "out=sweep", *QUICK, data=piles)
    loaded = geoexp.load("sweep")
    assert [run.metrics["id"] for run in loaded] == [run.metrics["id"] for run in runs]
    assert list(loaded.table["model"]) == ["linear", "mean"]
    assert "several runs" in run_expecting_usage_error("predict", "sweep", "piles.csv")


@pytest.mark.parametrize(
    "call",
    [
        lambda: geoexp.run({"model": "rf"}),
        lambda: geoexp.run(["model=rf"]),
        lambda: geoexp.sweep("model=rf", data="piles.csv"),
        lambda: geoexp.run("model=rf", config_dir=3),
        lambda: geoexp.load(None),
        lambda: geoexp.load("run", trust="false"),
        lambda: geoexp.estimator(None),
    ],
)
def test_a_wrong_type_of_argument_is_a_user_error(call):
    with pytest.raises(geoexp.UserError, match="has type"):
        call()
