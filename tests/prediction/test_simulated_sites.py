"""Rates on new sites, against a known truth. `pytest -s` prints those in docs/evaluation.md.

A row's error is a normal effect of its site plus normal noise. The model is the mean of the
training rows, and is refitted on five folds of whole sites.
"""

import numpy as np
import pytest
from pytest import approx
from scipy.special import ndtr, softmax

from geoexp.config.case import Design
from geoexp.prediction.intervals import calibrate_interval
from geoexp.prediction.resistance import FactorDerivation, estimate_resistance_factor
from geoexp.prediction.worst_class import calibrate_class_thresholds, find_worst_plausible

DESIGN = Design(sites=("site",))
DRAW_COUNT = 400
# The SD between sites and within a site.
SCATTERS = [(0.3, 0.2), (0.1, 0.3)]
SIZES = {
    "2 of 20": [20] * 2,
    "3 of 20": [20] * 3,
    "5 of 10": [10] * 5,
    "60 4 4 3 3 3": [60, 4, 4, 3, 3, 3],
    "100 and 9 of 3": [100] + [3] * 9,
    "30 of 10": [10] * 30,
    "30 of 1": [1] * 30,
}
# The default loads: the mean over the factored load, and the variance of the logarithm.
MEAN_LOAD, LOAD_VARIANCE = (1.05 * 2 + 1.15) / (1.25 * 2 + 1.75), np.log(1 + 0.1**2 + 0.2**2)


def simulate_tables(sizes, between, within):
    rng, sites = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    folds = sites % 5
    for _ in range(DRAW_COUNT):
        y = rng.normal(0, between, len(sizes))[sites] + rng.normal(0, within, len(sites))
        yield y, np.array([y[folds != k].mean() for k in range(folds.max() + 1)])[folds], sites


def compute_failure_rate(factored, log_sd):
    """The probability that a lognormal load is above a lognormal capacity whose median is 1."""
    log_load = np.log(factored * MEAN_LOAD) - LOAD_VARIANCE / 2
    return ndtr(log_load / np.sqrt(log_sd**2 + LOAD_VARIANCE))


@pytest.mark.parametrize("scatter", SCATTERS, ids=str)
@pytest.mark.parametrize("name", SIZES)
def test_intervals_cover_new_sites(name, scatter):
    sd, rates = np.hypot(*scatter), []
    for y, held_out, sites in simulate_tables(SIZES[name], *scatter):
        lower, upper = calibrate_interval(y, held_out, sites, False).compute_bounds(y.mean())
        rates.append(ndtr(upper / sd) - ndtr(lower / sd))
    print(f"\n{name}, SD {scatter}: coverage {np.mean(rates):.1%}")
    assert 0.87 <= np.mean(rates) <= (0.98 if len(SIZES[name]) < 5 else 0.95)


@pytest.mark.parametrize("coverage", [0.5, 0.99])
def test_another_coverage_holds_even_beyond_the_sample(coverage):
    rates = []
    for y, held_out, sites in simulate_tables([3] * 10, 0.6, 0.8):
        interval = calibrate_interval(y, held_out, sites, False, coverage)
        rates.append(np.diff(ndtr(interval.compute_bounds(y.mean()))))
    assert 0.3 < (1 - np.mean(rates)) / (1 - coverage) < 1.3


@pytest.mark.parametrize("scatter", SCATTERS, ids=str)
@pytest.mark.parametrize("name", [name for name, sizes in SIZES.items() if len(sizes) >= 5])
def test_designs_fail_no_more_often_than_beta_means(name, scatter):
    rates = []
    for y, held_out, sites in simulate_tables(SIZES[name], *scatter):
        phi = FactorDerivation.from_model_factors(np.exp(y - held_out), sites, DESIGN).phi
        rates.append(compute_failure_rate(phi * np.exp(y.mean()), np.hypot(*scatter)))
    print(f"\n{name}, SD {scatter}: failure rate {np.mean(rates):.2%}")
    # The lower limit rules out a φ that is merely tiny.
    assert (0.006 if len(SIZES[name]) >= 30 else 0.0015) <= np.mean(rates) <= 0.012


def test_phi_of_very_many_sites_gives_the_target_reliability():
    rng, sites = np.random.default_rng(0), np.arange(20_000) // 2
    observed = np.exp(rng.normal(0, 0.3, 10_000)[sites] + rng.normal(0, 0.2, len(sites)))
    factor = estimate_resistance_factor(observed, np.full(len(sites), 0.8), sites, DESIGN)
    assert compute_failure_rate(0.8 * factor.phi, np.hypot(0.3, 0.2)) == approx(0.0099, rel=0.1)
    assert factor.bias == approx(np.exp(0.13 / 2) / 0.8, rel=0.01)
    assert factor.exceeded / factor.rows == approx(0.027, abs=0.005)


def test_phi_is_lowered_where_the_count_contradicts_it():
    """One pile in sixteen has half its predicted capacity, which no lognormal tail allows."""
    rng, sites = np.random.default_rng(0), np.arange(400) // 10
    observed = rng.lognormal(0, 0.1, 400) * np.where(np.arange(400) % 16, 1, 0.45)
    lognormal_phi = FactorDerivation.from_model_factors(observed, sites, DESIGN).lognormal_phi
    factor = estimate_resistance_factor(observed, np.ones(400), sites, DESIGN)
    assert np.sum(observed < lognormal_phi) == 25
    assert factor.exceeded == np.sum(observed < factor.phi) <= 15


def test_a_model_with_extreme_scatter_gets_no_phi():
    observed, sites = np.random.default_rng(0).lognormal(0, 1.3, 200), np.arange(200) // 10
    reason = estimate_resistance_factor(observed, np.ones(200), sites, DESIGN)
    assert "has an SD of 1.2" in reason and "of 200 held-out rows" in reason


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("beta", [5, 10, 100])
def test_a_reliability_beyond_what_five_sites_can_show_gets_no_phi(beta):
    y, held_out, sites = next(simulate_tables([10] * 5, 0.3, 0.2))
    design = Design(sites=("site",), beta=beta)
    assert "is below 0.001" in estimate_resistance_factor(
        np.exp(y), np.exp(held_out), sites, design
    )


@pytest.mark.parametrize("sizes", [(40, 30, 6), (40, 30, 20)], ids=str)
def test_worst_plausible_catches_each_class_on_new_groups(sizes):
    """Each group has ten rows of one class, and a classifier sees the class through noise."""
    rng, rates, false_alarms = np.random.default_rng(0), [], []

    def draw_rows(group_counts, row_count):
        groups = np.repeat(np.arange(sum(group_counts)), row_count)
        y = np.repeat([0, 1, 2], group_counts)[groups]
        signal = y + rng.normal(0, 0.4, groups.max() + 1)[groups] + rng.normal(0, 0.4, len(y))
        logits = np.log(sizes) - (signal[:, None] - [0, 1, 2]) ** 2 / 0.64
        return y, softmax(logits, axis=1), groups

    y, probabilities, _ = draw_rows([2000] * 3, 1)
    for _ in range(200):
        thresholds = calibrate_class_thresholds(*draw_rows(sizes, 10), coverage=0.9)
        worst = find_worst_plausible(probabilities, thresholds)
        rates.append([np.mean(worst[y == 1] >= 1), np.mean(worst[y == 2] == 2)])
        false_alarms.append(np.mean(worst[y == 0] == 2))
    print(f"\ngroups by class {sizes}: caught {np.mean(rates, axis=0).round(3)}")
    assert np.mean(probabilities[y == 2].argmax(1) == 2) < 0.8
    assert np.mean(rates, axis=0) == approx([0.92, 0.92], abs=0.025)
    assert np.mean(false_alarms) < 0.15
