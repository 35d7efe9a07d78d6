"""Chooses an estimator's settings on splits of the training rows."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from time import perf_counter
from typing import Any

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.config.dimension import Dimension
from geoexp.dataset import Dataset
from geoexp.errors import UserError
from geoexp.evaluation.metrics import Scorer
from geoexp.optimizers import Objective, Optimizer, minimize_objective
from geoexp.prediction.pipeline import Pipeline

type Settings = dict[str, Any]

# On a large first split, a candidate is pruned if its loss exceeds the best one's by this factor.
_PRUNING_RATIO = 1.02


@dataclass(frozen=True)
class Search:
    """First every combination of `compare` is tried. Then `optimizer` searches `space` by stages.

    A candidate is fitted on at most `rows` rows of each inner split, and scored on as many.
    """

    compare: dict[str, list[Any]]
    space: dict[str, Dimension]
    optimizer: Optimizer | None
    rows: int | None
    scorer: Scorer


@dataclass
class TuningResult:
    settings: Settings = field(default_factory=dict)
    on_bound: list[str] = field(default_factory=list)
    candidates: pd.DataFrame = field(default_factory=pd.DataFrame)
    convergence: list[float] = field(default_factory=list)


def tune_pipeline(
    pipeline: Pipeline, search: Search, splits: Sequence[tuple[Dataset, Dataset]]
) -> TuningResult:
    tuning = TuningResult()
    compare = (
        pipeline.estimator.get_open_settings(len(pipeline.preprocessor.numeric_columns))
        | search.compare
    )
    if not compare and not search.optimizer:
        return tuning
    seed = pipeline.estimator.random_state
    subsets = [
        (a.sample_rows(search.rows, seed), b.sample_rows(search.rows, seed)) for a, b in splits
    ]
    evaluator = CandidateEvaluator(pipeline, subsets, search.scorer)
    if compare:
        grid = [dict(zip(compare, values, strict=True)) for values in product(*compare.values())]
        tuning.settings = min(
            grid, key=lambda settings: evaluator.compute_cost(settings, allow_pruning=False)
        )
    rng = np.random.default_rng(seed)
    for stage in sorted({dimension.stage for dimension in search.space.values()}):
        inactive = pipeline.clone_with_settings(tuning.settings).estimator.get_inactive_settings()
        space = {k: d for k, d in search.space.items() if d.stage == stage and k not in inactive}
        if search.optimizer and space:
            _search_stage(space, search.optimizer, evaluator, tuning, rng)
    tuning.candidates = pd.DataFrame(evaluator.log)
    if evaluator.log and not np.isfinite(
        evaluator.compute_cost(tuning.settings, allow_pruning=False)
    ):
        raise UserError(
            f"Every candidate of the search failed; the first with: {evaluator.log[0]['status']}. "
            "Check model.space and model.compare."
        )
    return tuning


def _search_stage(
    space: dict[str, Dimension],
    optimizer: Optimizer,
    evaluator: CandidateEvaluator,
    tuning: TuningResult,
    rng: np.random.Generator,
) -> None:
    def decode_point(point: Floats) -> Settings:
        values = (
            dimension.decode_coordinate(x)
            for dimension, x in zip(space.values(), point, strict=True)
        )
        return tuning.settings | dict(zip(space, values, strict=True))

    def compute_costs(population: Floats) -> Floats:
        return np.array(
            [
                evaluator.compute_cost(decode_point(point), allow_pruning=True)
                for point in population
            ]
        )

    evaluator.start_stage()
    result = minimize_objective(
        Objective(compute_costs, [dimension.levels for dimension in space.values()]), optimizer, rng
    )
    tuning.settings = decode_point(result.position)
    tuning.convergence += result.history
    tuning.on_bound += [name for name in space if space[name].is_on_bound(tuning.settings[name])]


class CandidateEvaluator:
    """A candidate's loss by `scorer`, pooled over the inner splits. None is fitted twice."""

    def __init__(
        self, pipeline: Pipeline, splits: Sequence[tuple[Dataset, Dataset]], scorer: Scorer
    ) -> None:
        if pipeline.class_count and pipeline.estimator.class_weight and not scorer.metric:
            scorer = replace(scorer, metric="macro_recall")
        self.pipeline, self.splits, self.scorer = pipeline, splits, scorer
        self.log: list[Settings] = []
        self._costs: dict[str, float] = {}
        self.start_stage()

    def start_stage(self) -> None:
        """Candidates are pruned only against those of their own stage."""
        self._trials = [self._create_split_runner(*split) for split in self.splits]
        # The best candidate's pooled loss, and its loss on the first split.
        self._best = (np.inf, np.inf)

    def compute_cost(self, settings: Settings, allow_pruning: bool) -> float:
        key = repr(sorted(settings.items()))
        if key not in self._costs:
            started = perf_counter()
            try:
                with warnings.catch_warnings(action="ignore"):
                    cost, status = self._evaluate_candidate(settings, allow_pruning)
            except (ValueError, ArithmeticError, RuntimeError) as error:
                cost, status = np.inf, f"failed: {str(error).splitlines()[0]}"
            self._costs[key] = cost
            score = cost if status == "fitted" else np.nan
            seconds = perf_counter() - started
            self.log.append(settings | {"inner error": score, "seconds": seconds, "status": status})
        return self._costs[key]

    def _evaluate_candidate(self, settings: Settings, allow_pruning: bool) -> tuple[float, str]:
        targets = [held_out.y for _, held_out in self.splits]
        output, is_pruned = self._trials[0](settings, allow_pruning)
        first_loss = self.scorer.compute_loss(targets[0], output)
        loss_ratio = first_loss / max(self._best[1], 1e-300)
        if allow_pruning and len(self.splits) > 1 and self.splits[0][1].is_large_sample:
            is_pruned |= loss_ratio > _PRUNING_RATIO
        if is_pruned and np.isfinite(self._best[0]):
            # Ranked after the best, by its loss ratio on the first split.
            return self._best[0] * max(loss_ratio, 1.005), "stopped early"
        outputs = np.concatenate(
            [output, *(trial(settings, False)[0] for trial in self._trials[1:])]
        )
        if not np.isfinite(outputs).all():
            raise FloatingPointError("its predictions are not finite")
        loss = self.scorer.compute_loss(np.concatenate(targets), outputs)
        if not np.isfinite(loss):
            raise FloatingPointError(f"its {self.scorer.primary_metric} is undefined")
        self._best = min(self._best, (loss, first_loss))
        return loss, "fitted"

    def _create_split_runner(
        self, train: Dataset, held_out: Dataset
    ) -> Callable[[Settings, bool], tuple[Floats, bool]]:
        pipeline = replace(self.pipeline).fit_target_encoding(train.y)
        preprocessor, prepared = pipeline.fit_preprocessor(train)
        inputs = preprocessor.transform(held_out.frame)
        test = Dataset(inputs, pipeline.encode_target(held_out.y), held_out.groups)
        trial_runner = pipeline.estimator.create_trial_runner(prepared, test)

        def run_trial(settings: Settings, allow_pruning: bool) -> tuple[Floats, bool]:
            trial = trial_runner(settings, allow_pruning)
            output = pipeline.decode_output(trial.predicted)[0]
            if pipeline.class_count:
                output = output @ np.eye(pipeline.class_count)[np.unique(prepared.y)]
            return output, trial.is_pruned

        return run_trial
