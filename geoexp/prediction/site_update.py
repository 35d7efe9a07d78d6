"""Updates a predictor's values, intervals and φ with the tests of a site."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
lazy from scipy.optimize import isotonic_regression

from geoexp.arrays import Floats
from geoexp.errors import UserError
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.site_calibration import SiteFactor, calibrate_score_limit, has_tested_sites
from geoexp.prediction.site_features import Points
from geoexp.prediction.site_model import SiteModel
from geoexp.prediction.site_process import SitePosterior

REPLAYED_TEST_COUNTS = (1, 2, 3, 5, 10)
MAX_SITE_TESTS = 500
# In prior SDs: a test beyond the first is reported, and a site beyond the second gets no φ.
_UNEXPECTED_SCORE = 2.6
_UNLIKE_SITE_SCORE = 4
_REPORTED_OUTLIER_PROBABILITY = 0.25
_CERTAIN_OUTLIER_PROBABILITY = 0.95
_MAX_OUTLIER_ROUNDS = 10
# Under a declared trend, the updated level rises by at least this share of the model's level.
_MIN_SLOPE = 0.2
_TREND_KNOT_COUNT = 200
_MAX_BLOCK_PAIRS = 200_000


@dataclass(frozen=True)
class _Calibration:
    gain: float
    score_limit: float
    factor: SiteFactor | None
    narrows_interval: bool


class SiteUpdater:
    """Conditions `predictor` on tests. All sites share its site model and its replays."""

    def __init__(self, predictor: Predictor) -> None:
        if predictor.target.classes:
            raise UserError(
                f"tests= updates a numeric target, and {predictor.target.name} has classes. "
                "Add the tests to the training table instead."
            )
        self.predictor = predictor
        self.model = SiteModel.from_predictor(predictor)
        self._calibrations: dict[int, _Calibration] = {}

    def condition_on_tests(self, frame: pd.DataFrame, tests: pd.DataFrame) -> UpdatedSite:
        """`tests` has `measured` and the model's `expected` value for each row of `frame`."""
        if len(tests) > MAX_SITE_TESTS:
            raise UserError(
                f"One site has {len(tests):,} tests; the maximum is {MAX_SITE_TESTS}. "
                "Add them to the training table instead."
            )
        points = self.model.make_points(frame, tests["expected"].to_numpy()).select_rows(None)
        residuals = self.model.scale.transform(tests["measured"].to_numpy()) - points.level
        mask = np.ones(residuals.shape, bool)
        posterior = self.model.process.condition_on_tests(points, residuals, mask)
        scores = posterior.prior_scores[0]
        # The process allows for one outlier, so a larger set of tests sheds them one at a time.
        for _ in range(min(len(tests) // 4, _MAX_OUTLIER_ROUNDS)):
            if posterior.outlier_probabilities.sum() < _CERTAIN_OUTLIER_PROBABILITY:
                break
            mask[0, posterior.outlier_probabilities.argmax()] = False
            posterior = self.model.process.condition_on_tests(points, residuals, mask)
        weights = np.where(mask, 1 - posterior.outlier_probabilities, 0)[0].clip(0, 1)
        is_unexpected = np.abs(scores) > _UNEXPECTED_SCORE
        is_unexpected |= weights < 1 - _REPORTED_OUTLIER_PROBABILITY
        tests = tests.assign(score=scores, weight=weights, is_unexpected=is_unexpected)
        return UpdatedSite(self, posterior, tests, self._calibrate_update(round(weights.sum())))

    def _calibrate_update(self, test_count: int) -> _Calibration:
        count = max((n for n in REPLAYED_TEST_COUNTS if n <= test_count), default=1)
        if count not in self._calibrations:
            predictor, replay = self.predictor, self.model.replay_tests(count)
            limit, factor = np.nan, None
            if predictor.calibration.interval:
                limit = calibrate_score_limit(replay.rows, predictor.calibration.coverage)
            if predictor.design and predictor.calibration.resistance_factor:
                factor = SiteFactor.from_replay(
                    replay.rows, predictor.design_mask, predictor.design
                )
            self._calibrations[count] = _Calibration(
                replay.gain, limit, factor, has_tested_sites(replay.rows)
            )
        return self._calibrations[count]


@dataclass(frozen=True)
class UpdatedSite:
    """`tests` has each test's `measured` and `expected` value, its residual in prior SDs as
    `score`, the probability that it is no outlier as `weight`, and `is_unexpected`.
    """

    updater: SiteUpdater
    posterior: SitePosterior
    tests: pd.DataFrame
    calibration: _Calibration

    @cached_property
    def is_unlike_training_sites(self) -> bool:
        return bool(abs(self.tests["score"].median()) > _UNLIKE_SITE_SCORE)

    @cached_property
    def has_discounted_low_test(self) -> bool:
        """A weak pile that counts as an outlier may be real, so its site earns no higher φ."""
        return bool((self.tests["weight"].lt(0.5) & self.tests["score"].lt(0)).any())

    def update_estimate(self, frame: pd.DataFrame, estimate: pd.DataFrame) -> pd.DataFrame:
        """`estimate`, the predictor's for `frame`, given the tests."""
        model, predictor = self.updater.model, self.updater.predictor
        points = model.make_points(frame, estimate["predicted"].to_numpy())
        means, sds = self._predict_levels(points)
        if self.has_trends:
            # The kernel is additive, so the inputs' part is the same at every level.
            offsets, design_sds = self._predict_levels(self._move_to_level(points, self.test_level))
            means = offsets - self.test_level + points.level
            means += np.interp(points.level, *self.trend_correction)
        else:
            design_sds = sds
        means = points.level + self.calibration.gain * (means - points.level)
        if not self.calibration.narrows_interval:
            sds = np.maximum(sds, np.sqrt(sum(model.process.compute_variances(points))))
        margins = self.calibration.score_limit * sds
        values = model.scale.inverse_transform(np.array([means, means - margins, means + margins]))
        low, high = predictor.pipeline.output_bounds_
        predicted, lower, upper = values.clip(low, high)
        is_guarded = (values[0] < low) & (low > 0)
        return estimate.assign(
            predicted=predicted,
            lower=lower,
            upper=upper,
            phi=self._compute_phi(design_sds, estimate["phi"].to_numpy()),
            is_guarded=estimate["is_guarded"] | is_guarded,
        )

    def _compute_phi(self, sds: Floats, prior_phi: Floats) -> Floats:
        if self.is_unlike_training_sites:
            return np.full(len(sds), np.nan)
        phi = factor.compute_phi(sds) if (factor := self.calibration.factor) else prior_phi
        return np.minimum(phi, prior_phi) if self.has_discounted_low_test else phi

    def _predict_levels(self, points: Points) -> tuple[Floats, Floats]:
        size = _MAX_BLOCK_PAIRS // len(self.tests)
        starts = range(0, len(points.level), size)
        blocks = (points.select_rows(np.s_[None, start : start + size]) for start in starts)
        means, sds = np.concatenate([self.posterior.predict_levels(b) for b in blocks], axis=-1)
        return means[0], sds[0]

    @property
    def has_trends(self) -> bool:
        return self.updater.model.reference is None

    @cached_property
    def test_level(self) -> float:
        return float(np.median(self.posterior.tests.level))

    def _move_to_level(self, points: Points, levels: Floats | float) -> Points:
        levels = np.broadcast_to(levels, points.level.shape)
        magnitude = self.updater.model.scale.compute_magnitude(levels)
        return replace(points, level=levels, magnitude=magnitude)

    @cached_property
    def trend_correction(self) -> tuple[Floats, Floats]:
        """Knots of the level, and a correction at each that keeps the updated level rising."""
        levels = self.updater.model.samples.points.level
        knots = np.linspace(levels.min() - 1, levels.max() + 1, _TREND_KNOT_COUNT)
        points = self.posterior.tests.select_rows((0, np.zeros(len(knots) + 1, int)))
        means = self._predict_levels(
            self._move_to_level(points, np.append(knots, self.test_level))
        )[0]
        curve = means[:-1] - means[-1] + self.test_level
        rising = isotonic_regression(curve - _MIN_SLOPE * knots).x + _MIN_SLOPE * knots
        return knots, rising - knots
