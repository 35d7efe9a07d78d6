"""What a site's own tests are worth: the error on held-out sites after each number of them."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.site_calibration import SiteFactor, calibrate_score_limit, has_tested_sites
from geoexp.prediction.site_model import SiteModel
from geoexp.prediction.site_update import REPLAYED_TEST_COUNTS
from geoexp.results.result_table import Chart, ResultTable, make_result_table

# Only sites of this size are scored, unless fewer than _MIN_SCORED_SITES are that large.
_MIN_SITE_SIZE = 10
_MIN_SCORED_SITES = 5


def make_site_test_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    predictor = result.final.predictor
    if predictor.target.classes or not predictor.held_out:
        return
    if (table := score_site_tests(predictor, SiteModel.from_predictor(predictor))) is not None:
        caption = (
            "Error on held-out sites after a number of their own tests. 'sites' counts those with "
            "more rows than tests; a smaller site is given all of its rows but one"
        )
        chart = Chart(
            x="tests",
            lines=("rmse",),
            y_label=result.setup.error_label,
            x_label="Tests at the site",
            markers=True,
        )
        yield make_result_table("site_tests", caption, table, chart=chart, scope="models")


def score_site_tests(predictor: Predictor, model: SiteModel) -> pd.DataFrame | None:
    """Every row of the table scores the same sites. None if too few sites have two rows."""
    sizes = pd.Series(model.samples.sizes).groupby(model.samples.sites).first()
    if (sizes > 1).sum() < 2:
        return None
    min_size = max(min(_MIN_SITE_SIZE, sizes.nlargest(_MIN_SCORED_SITES).min()), 2)
    sizes, rows = sizes[sizes >= min_size], []
    for count in (0, *REPLAYED_TEST_COUNTS):
        row: dict[str, float] = {"tests": count, "sites": int((sizes > count).sum())}
        if row["sites"]:
            row |= _score_replay(predictor, model.replay_tests(count).rows, count, sizes)
        rows.append(row)
    return pd.DataFrame(rows).filter(["tests", "rmse", "coverage", "phi", "sites"])


def _score_replay(
    predictor: Predictor, replay: pd.DataFrame, test_count: int, sizes: pd.Series
) -> dict[str, float]:
    calibration, design = predictor.calibration, predictor.design
    scored = replay[replay["site"].isin(sizes.index)]
    weights = scored["weight"]
    predicted = scored["predicted" if test_count else "prior"].clip(
        *predictor.pipeline.output_bounds_
    )
    rmse = np.sqrt(np.average((scored["observed"] - predicted) ** 2, weights=weights))
    scores = {"rmse": rmse, "coverage": np.nan}
    if calibration.interval and not test_count:
        lower, upper = calibration.interval.compute_bounds(predicted.to_numpy())
        scores["coverage"] = np.average(scored["observed"].between(lower, upper), weights=weights)
    elif calibration.interval and has_tested_sites(replay):
        limits = {
            fold: calibrate_score_limit(replay[replay["fold"] != fold], calibration.coverage)
            for fold in replay["fold"].unique()
        }
        row_limits = scored["fold"].map(limits)
        is_covered = scored["score"].abs().le(row_limits).astype(float).mask(row_limits.isna())
        scores["coverage"] = np.average(is_covered, weights=weights)
    if design and calibration.resistance_factor:
        factor = (
            SiteFactor.from_replay(replay, predictor.design_mask, design) if test_count else None
        )
        scores["phi"] = (factor or calibration.resistance_factor).phi
    return scores
