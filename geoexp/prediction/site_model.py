"""What held-out sites show about site tests: the process's variances, and a replay of tests."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil
from typing import Self

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints, Mask
from geoexp.data.derived import list_dependencies
from geoexp.dataset import CURVE_COLUMN
from geoexp.errors import UserError
from geoexp.evaluation.splits import encode_labels
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.site_features import ErrorKind, InputEncoder, Points, TargetScale
from geoexp.prediction.site_process import SiteProcess
from geoexp.prediction.site_reference import ReferenceRegression

_MAX_SITE_COUNT = 100
_MIN_SAMPLE_COUNT = 600
_SAMPLE_SIZE = 20
_FIT_SAMPLE_SIZE = 12
_MIN_FIT_SAMPLE_COUNT = 60
# A site counts for at most this many rows in the variances.
_MAX_FIT_WEIGHT = 24
_FOLD_COUNT = 5
# A site counts for at most this many rows in an error.
_MAX_SITE_WEIGHT = 120
_GAIN_PRIOR_SITES = 0.5
_MIN_GAIN = 0.3


@dataclass(frozen=True)
class SiteSamples:
    """Random samples of held-out rows, each from one site, and padded where `mask` is false.

    A sample has at most one row of each group, so that a restrike does not pass for another pile.
    `rows` are indices of training rows, and `sizes` counts the rows that a sample could draw on.
    """

    points: Points
    observed: Floats
    rows: Ints
    mask: Mask
    sites: Ints
    sizes: Ints


@dataclass(frozen=True)
class Replay:
    """Held-out `rows`, with their `prior` prediction and their `predicted` one after `tests` tests.

    `sd` is on the target scale, `score` is the residual over `sd`, and `size` is the site's number
    of rows. `gain` is the share of the process's correction that is worth applying.
    """

    rows: pd.DataFrame
    gain: float


@dataclass(frozen=True)
class SiteModel:
    """Follows from a predictor's held-out predictions alone, so nothing of it is stored."""

    scale: TargetScale
    encoder: InputEncoder
    reference: ReferenceRegression | None
    samples: SiteSamples

    @classmethod
    def from_predictor(cls, predictor: Predictor) -> Self:
        """Where rows are points of curves, each curve is a site."""
        training, specs = predictor.training, predictor.schema.specs
        if not (held_out := predictor.held_out):
            raise UserError(
                "tests= needs the model's held-out predictions, and it has none: it was saved by "
                "release 0.1.0 or with evaluation.intervals=false. Train it again."
            )
        sites = held_out.sites
        if CURVE_COLUMN in training.frame and training.frame[CURVE_COLUMN].notna().all():
            sites = encode_labels(training.frame[CURVE_COLUMN])
        rows = pd.DataFrame(
            {
                "observed": training.y,
                "predicted": held_out.predicted,
                "site": sites,
                "group": training.groups,
            }
        )
        sources = {name: {name, *list_dependencies(name, specs)} for name in training.frame}
        trend_sources = set().union(*(sources.get(name, ()) for name in predictor.monotone))
        free_inputs = [n for n in predictor.schema.required if not sources[n] & trend_sources]
        is_usable = np.isfinite(held_out.predicted) & ~held_out.is_guarded
        inputs = training.frame.loc[is_usable, free_inputs]
        # φ is a factor, so a design's errors are ratios; those of a share or a saturation are not.
        has_ceiling = np.isfinite(predictor.pipeline.output_bounds_[1])
        errors: ErrorKind | None = "differences" if has_ceiling else None
        errors = "ratios" if predictor.design else errors
        return cls.from_rows(rows[is_usable], inputs, bool(trend_sources), errors)

    @classmethod
    def from_rows(
        cls,
        rows: pd.DataFrame,
        inputs: pd.DataFrame,
        has_trends: bool,
        errors: ErrorKind | None = None,
    ) -> Self:
        """`rows` has `observed`, `predicted`, `site` and `group`, and `inputs` has no input with a
        declared trend. The reference regression keeps no trend, so `has_trends` leaves it out.
        """
        observed, predicted, sites = (rows[n].to_numpy() for n in ("observed", "predicted", "site"))
        scale = TargetScale.from_values(observed, predicted, errors)
        encoder = InputEncoder.from_frame(inputs)
        indices, sizes = _draw_samples(sites, rows["group"].to_numpy())
        mask, indices = indices >= 0, np.where(indices >= 0, indices, indices[:, :1])
        used, positions = np.unique(indices, return_inverse=True)
        encoded, levels = encoder.transform(inputs), scale.transform(predicted[used])
        reference = None
        contrast: Floats = np.zeros(len(used))
        if not has_trends:
            reference = ReferenceRegression.from_rows(encoded, scale.transform(observed), sites)
            contrast = reference.predict_held_out(encoded[used], sites[used]) - levels
        points = Points(levels, scale.compute_magnitude(levels), contrast, encoded[used])
        samples = SiteSamples(
            points=points.select_rows(positions),
            observed=observed[indices],
            rows=rows.index.to_numpy()[indices],
            mask=mask,
            sites=sites[indices[:, 0]],
            sizes=sizes,
        )
        return cls(scale, encoder, reference, samples)

    def make_points(self, frame: pd.DataFrame, predicted: Floats) -> Points:
        inputs, levels = self.encoder.transform(frame), self.scale.transform(predicted)
        reference_levels = self.reference.predict_levels(inputs) if self.reference else levels
        return Points(
            levels, self.scale.compute_magnitude(levels), reference_levels - levels, inputs
        )

    @cached_property
    def process(self) -> SiteProcess:
        return self._fit_process(np.ones(len(self.samples.sites), bool))

    def replay_tests(self, test_count: int) -> Replay:
        """Predicts each sample's other rows from its first `test_count` rows, with variances and a
        gain that come from other sites. A smaller site keeps one row to predict.
        """
        samples, scale = self.samples, self.scale
        counts = np.minimum(samples.mask.sum(1) - 1, test_count)
        is_test = np.arange(_SAMPLE_SIZE) < counts[:, None]
        levels, tests = samples.points.level, np.s_[:, : max(test_count, 1)]
        residuals = scale.transform(samples.observed) - levels
        means, sds = np.empty((2, *levels.shape))
        folds = np.empty(len(levels), int)
        for fold, (indices, process) in enumerate(self._fold_processes):
            points, folds[indices] = samples.points.select_rows(indices), fold
            posterior = process.condition_on_tests(
                points.select_rows(tests), residuals[indices][tests], is_test[indices][tests]
            )
            means[indices], sds[indices] = posterior.predict_levels(points)
        scored = np.nonzero(samples.mask & ~is_test)
        by_sample = {"fold": folds, "site": samples.sites, "size": samples.sizes, "tests": counts}
        rows = pd.DataFrame({name: values[scored[0]] for name, values in by_sample.items()})
        row_counts = rows.groupby("site")["site"].transform("size")
        rows = rows.assign(
            row=samples.rows[scored],
            weight=rows["size"].clip(upper=_MAX_SITE_WEIGHT) / row_counts,
            observed=samples.observed[scored],
            prior=scale.inverse_transform(levels[scored]),
            predicted=scale.inverse_transform(means[scored]),
            sd=sds[scored],
        )
        gains = [_estimate_gain(rows[rows["fold"] != fold]) for fold in range(folds.max() + 1)]
        corrections = np.array(gains)[rows["fold"]] * (means - levels)[scored]
        updated = rows.assign(
            predicted=scale.inverse_transform(levels[scored] + corrections),
            score=(residuals[scored] - corrections) / rows["sd"],
        )
        return Replay(updated, _estimate_gain(rows))

    @cached_property
    def _fold_processes(self) -> list[tuple[Ints, SiteProcess]]:
        """Sites are dealt to the folds in the order of the samples, which is by size."""
        folds = pd.factorize(self.samples.sites)[0] % _FOLD_COUNT
        return [
            (np.flatnonzero(folds == k), self._fit_process(folds != k)) for k in np.unique(folds)
        ]

    def _fit_process(self, is_included: Mask) -> SiteProcess:
        samples = self.samples
        site_count = len(np.unique(samples.sites))
        repeat_count = ceil(_MIN_FIT_SAMPLE_COUNT / site_count)
        indices = np.flatnonzero(is_included[: repeat_count * site_count])
        selection = np.s_[indices, :_FIT_SAMPLE_SIZE]
        points, mask = samples.points.select_rows(selection), samples.mask[selection]
        residuals = self.scale.transform(samples.observed[selection]) - points.level
        weights = samples.sizes[indices].clip(max=_MAX_FIT_WEIGHT) / mask.sum(1) / repeat_count
        return SiteProcess.from_sites(points, residuals, mask, weights)


def _estimate_gain(rows: pd.DataFrame) -> float:
    """Least squares in the target's unit, drawn towards 1, which the process alone would give."""
    rows = rows[rows["tests"] > 0]
    errors, corrections = (rows[name] - rows["prior"] for name in ("observed", "predicted"))
    weights, site_count = rows["weight"], max(rows["site"].nunique(), 1)
    prior = _GAIN_PRIOR_SITES * (weights @ errors**2) / site_count
    if not (total := weights @ corrections**2 + prior):
        return 1.0
    return float(np.clip((weights @ (corrections * errors) + prior) / total, _MIN_GAIN, 1))


def _draw_samples(sites: Ints, groups: Ints) -> tuple[Ints, Ints]:
    """Row indices padded with -1, in rounds of one sample a site, and each sample's site size."""
    rng = np.random.default_rng(0)
    members = list(pd.Series(sites).groupby(sites, sort=False).indices.values())
    members = [members[index] for index in rng.permutation(len(members))]
    members.sort(key=lambda rows: min(len(rows), _SAMPLE_SIZE), reverse=True)
    members = members[:_MAX_SITE_COUNT]
    round_count = ceil(_MIN_SAMPLE_COUNT / len(members))
    indices = np.full((round_count, len(members), _SAMPLE_SIZE), -1)
    sizes = np.empty(len(members), int)
    for position, rows in enumerate(members):
        labels = groups[rows] if len(np.unique(groups[rows])) > 1 else rows
        order = np.argsort(labels, kind="stable")
        _, starts, counts = np.unique(labels[order], return_index=True, return_counts=True)
        chosen = rng.random((round_count, len(starts))).argsort(1)[:, :_SAMPLE_SIZE]
        offsets = starts[chosen] + rng.integers(counts[chosen])
        indices[:, position, : chosen.shape[1]] = rows[order[offsets]]
        sizes[position] = len(starts)
    return indices.reshape(-1, _SAMPLE_SIZE), np.tile(sizes, round_count)
