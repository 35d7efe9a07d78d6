"""The fits that are skipped where one held-out split is a large sample."""

import numpy as np
import pandas as pd
import pytest

import geoexp
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from tests.helpers import train_run, write_input_csv


def write_sites(site_count):
    """4,000 rows, with an SD of 1 between sites and of 1 within."""
    rng, sites = np.random.default_rng(0), np.arange(4000) % site_count
    x = rng.uniform(0, 10, 4000)
    y = 2 * x - 10 + rng.normal(size=site_count)[sites] + rng.normal(size=4000)
    data = write_input_csv(pd.DataFrame({"site": sites, "x": x, "y": y}), "rows.csv")
    return ["case=custom", data, "data.target=y", "data.group=site", "model=linear"]


@pytest.mark.parametrize(("site_count", "held_out_share"), [(500, 1 / 3), (50, 1)])
def test_a_fold_calibrates_on_one_refit_only_given_many_groups(site_count, held_out_share):
    setup = set_up_experiment(make_plan(write_sites(site_count)).jobs[0])
    predictor = setup.make_trainer().fit(setup.dataset).predictor
    assert np.isfinite(predictor.held_out.predicted).mean() == pytest.approx(held_out_share, 0.02)
    assert predictor.calibration.interval.half_width == pytest.approx(1.645 * 2**0.5, rel=0.08)


def test_a_search_stops_poor_candidates_and_the_saved_model_holds_out_every_row():
    space = "model.space={penalty: {choices: [0.1, 1000, 100000]}}"
    run = train_run("run", *write_sites(500), "optimizer=grid", space)
    candidates = pd.read_csv(run / "tables" / "candidates.csv")
    assert list(candidates["status"][:3]) == ["fitted", "stopped early", "stopped early"]
    loaded = geoexp.load(run)
    assert loaded.metrics["final"]["chosen"] == {"penalty": 0.1}
    assert np.isfinite(loaded.predictor.held_out.predicted).all()
    assert loaded.table["test_coverage"][0] == pytest.approx(0.9, abs=0.02)
