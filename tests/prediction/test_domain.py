"""The range check, on rows whose true support is known."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial.distance import cdist

import geoexp
from geoexp.config.case import Column
from geoexp.dataset import Dataset
from geoexp.prediction.domain import Domain, DomainSettings
from geoexp.prediction.neighbourhood import compute_nearest_distances
from geoexp.schema import InputSchema
from tests.helpers import train_run


def make_domain(frame, y=None, **settings):
    specs = {name: Column(text=values.dtype == "str") for name, values in frame.items()}
    indices = np.arange(len(frame))
    dataset = Dataset(frame, indices if y is None else y, indices // 10)
    schema = InputSchema(specs=specs, required=tuple(frame))
    return Domain(dataset, schema, DomainSettings(target="y", **settings))


def simulate_soils(seed, count=400):
    """Skewed inputs, whose logarithms have correlations of about 0.95."""
    rng = np.random.default_rng(seed)
    values = np.exp(rng.normal(size=(count, 1)) + rng.normal(0, 0.22, (count, 4)))
    return pd.DataFrame(values * [1, 1e-9, 1e6, 30], columns=list("abcd"))


@pytest.mark.parametrize("missing_share", [0, 0.15])
def test_real_rows_pass_and_shuffled_rows_fail(missing_share):
    rng = np.random.default_rng(0)
    training, new = (simulate_soils(seed) for seed in (1, 2))
    domain = make_domain(training.mask(rng.random(training.shape) < missing_share))
    shuffled = new.apply(lambda column: rng.permutation(column))
    assert (domain.check_rows(domain.training.dropna(how="all")) == "").all()
    assert (domain.check_rows(new) == "").mean() > 0.92
    assert (domain.check_rows(shuffled) != "").mean() > 0.8


def test_a_value_must_suit_its_category():
    rng, soil = np.random.default_rng(0), pd.Series(["clay", "sand", "peat"] * 60)
    centres = soil.map({"clay": 50, "sand": 20, "peat": 80})
    domain = make_domain(pd.DataFrame({"soil": soil, "w": centres + rng.normal(0, 4, 180)}))
    rows = pd.DataFrame({"soil": ["sand", "peat", "sand", "peat"], "w": [21, 78, 78, 50]})
    assert list(domain.check_rows(rows) == "") == [True, True, False, False]


def test_terms_are_checked_and_a_predicted_term_has_an_upper_limit():
    frame = pd.DataFrame({"a": np.linspace(1, 10, 50), "b": np.linspace(10, 1, 50)})
    terms = {"energy": "a*b", "stress": "y/a", "absent": "c"}
    domain = make_domain(frame, 2 * frame["a"].to_numpy(), terms=terms, distance_threshold=1e6)
    rows = pd.DataFrame({"a": [9, 5, 5, 5], "b": [9, 6, 6, 6]})
    reasons = domain.check_rows(rows, np.array([1, 1, 9.9, 10.1]))
    assert reasons[0].startswith("energy is above") and list(reasons[1:3]) == ["", ""]
    assert reasons[3] == "stress is above the training range (up to 2)"


@pytest.mark.parametrize("count", [50, 1500, 6000])
def test_nearest_distances_match_scipy(count):
    queries, points = np.random.default_rng(0).normal(size=(2, count, 3))
    expected = cdist(queries[-50:], points).min(1)
    assert compute_nearest_distances(queries, points)[-50:] == approx(expected)


def test_measured_piles_pass_and_a_slender_pile_under_a_heavy_blow_does_not(measured):
    run = geoexp.load(train_run("run", "case=pile", "data=pda375", "model=rf", "model.trees=20"))
    rates = run.metrics["range_check"]
    assert rates["held_out_pass"] >= 0.9 and rates["shuffled_fail"] > 0.3
    pile = run.predict(pd.DataFrame([{"D": 0.14, "W": 72, "H": 2, "S": 1, "L": 21}])).iloc[0]
    assert "stress in MPa is above" in pile["reason"] and np.isnan(pile["factored"])
