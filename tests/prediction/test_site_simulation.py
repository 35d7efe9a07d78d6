"""Rates after site tests, against a known truth. `pytest -s` prints those in docs/design.md.

A pile's capacity is the Danish formula's, times a lognormal factor of its site and one of its own.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from geoexp.prediction.site_update import SiteUpdater
from tests.helpers import write_input_csv
from tests.prediction.test_simulated_sites import LOAD_VARIANCE, MEAN_LOAD

TABLE_COUNT = 10
NEW_SITE_COUNT = 8
SIZES = {"60 4 4 3 3 3": [60, 4, 4, 3, 3, 3], "5 of 10": [10] * 5, "30 of 10": [10] * 30}


def draw_piles(rng, ram_weights):
    """The piles, with the median capacity as `Qu`."""
    ranges = {"D": (0.3, 0.6), "H": (0.6, 1.4), "S": (1, 8), "L": (10, 26)}
    piles = pd.DataFrame({n: rng.uniform(*span, len(ram_weights)) for n, span in ranges.items()})
    piles["W"] = ram_weights
    energy, stiffness = 0.7 * piles["W"] * piles["H"], 30e6 * np.pi * piles["D"] ** 2 / 4
    return piles.assign(
        Qu=energy / (piles["S"] / 1000 + np.sqrt(energy * piles["L"] / 2 / stiffness))
    )


def simulate_rates(sizes, between, within, test_counts):
    rng, sites = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)
    piles = draw_piles(rng, np.linspace(30, 80, len(sizes))[sites])
    table = write_input_csv(piles.assign(site=[f"S{site}" for site in sites]), "piles.csv")
    setup = set_up_experiment(make_plan(["case=pile", table, "model=danish"]).jobs[0])
    rates = []
    for _ in range(TABLE_COUNT):
        errors = rng.normal(0, between, len(sizes))[sites] + rng.normal(0, within, len(sites))
        dataset = replace(setup.dataset, y=piles["Qu"].to_numpy() * np.exp(errors))
        predictor = setup.make_trainer().fit(dataset, refit_count=5).predictor
        updater = SiteUpdater(predictor)
        for _ in range(NEW_SITE_COUNT):
            new = draw_piles(rng, np.full(20, rng.uniform(30, 80)))
            medians = new.pop("Qu") * np.exp(rng.normal(0, between))
            prior = predictor.estimate_values(new)
            measured = medians * np.exp(rng.normal(0, within, len(new)))
            tests = pd.DataFrame({"measured": measured, "expected": prior["predicted"]})
            for count in test_counts:
                estimate = prior
                if count:
                    site = updater.condition_on_tests(new[:count], tests[:count])
                    estimate = site.update_estimate(new, prior)
                logs = np.log(estimate[["predicted", "lower", "upper"]].div(medians, axis=0))[10:]
                log_load = logs["predicted"] + np.log(estimate["phi"][10:] * MEAN_LOAD)
                failure = ndtr((log_load - LOAD_VARIANCE / 2) / np.sqrt(within**2 + LOAD_VARIANCE))
                coverage = ndtr(logs["upper"] / within) - ndtr(logs["lower"] / within)
                rates.append([count, failure.mean(), coverage.mean(), estimate["phi"].mean()])
    frame = pd.DataFrame(rates, columns=["tests", "failure", "coverage", "phi"])
    return frame.groupby("tests").mean()


@pytest.mark.parametrize(
    ("name", "scatter"), [*((name, (0.3, 0.2)) for name in SIZES), ("30 of 10", (0.1, 0.3))]
)
def test_failure_rate_and_coverage_hold_after_site_tests(name, scatter):
    rates = simulate_rates(SIZES[name], *scatter, test_counts=[0, 1, 3, 10])
    print(f"\n{name}, SD {scatter}:\n{rates.round(4)}")
    assert (rates["failure"][1:] <= 0.015).all()
    assert rates["coverage"][1:].between(0.85, 0.96).all()
    if scatter[0] > scatter[1]:
        assert rates["phi"][3] > 1.15 * rates["phi"][0]
