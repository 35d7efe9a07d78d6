"""The held-out score against the number of training groups."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from geoexp.arrays import Ints
from geoexp.errors import UserError
from geoexp.evaluation.splits import Split
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.experiment.setup import ExperimentSetup
from geoexp.parallel import run_tasks
from geoexp.report.formatted_table import format_score_heading
from geoexp.results.result_table import Chart, ResultTable, make_result_table

# Of each split's training groups. The run's own folds give the last point.
_GROUP_SHARES = (0.1, 0.2, 0.4, 0.6, 0.8)
_MIN_ROWS = 10


def make_learning_curve(result: ExperimentResult) -> Iterator[ResultTable]:
    setup, job = result.setup, result.setup.job
    if not job.evaluation.learning_curve:
        return
    subsets = _choose_subsets(setup)
    tasks = [partial(_predict_test_rows, setup, split) for splits in subsets for split in splits]
    outputs = iter(run_tasks(tasks, job.n_jobs if job.device == "cpu" else 1, "learning curve"))
    points = []
    for splits in subsets:
        predictions = [next(outputs) for _ in splits]
        if all(rows is not None for rows in predictions):
            points.append(_summarize_point(setup, splits, pd.concat(predictions)))
    table = pd.DataFrame([*points, _summarize_point(setup, setup.splits, result.test_rows)])
    metric = setup.scorer.primary_metric
    chart = Chart(
        x="groups",
        lines=(metric,),
        band=(f"{metric} low", f"{metric} high"),
        markers=True,
        x_label="Training groups",
        y_label=format_score_heading(metric, setup.schema.target.unit),
    )
    caption = "Test score against the mean number of training groups, with 95 % intervals"
    yield make_result_table("learning_curve", caption, table, chart=chart, scope="models")


def _choose_subsets(setup: ExperimentSetup) -> list[list[Split]]:
    """For each size, every split with a subset of its training groups. The subsets are nested."""
    groups, rng = setup.dataset.groups, np.random.default_rng(setup.job.seed)
    orders = [rng.permutation(np.unique(groups[split.parts["train"]])) for split in setup.splits]
    group_count = min(map(len, orders))

    def select_groups(split: Split, selected: Ints) -> Split:
        train = split.parts["train"]
        return replace(
            split, parts={**split.parts, "train": train[np.isin(groups[train], selected)]}
        )

    counts = {max(1, round(share * group_count)) for share in _GROUP_SHARES} - {group_count}
    subsets = [
        [
            select_groups(split, order[:count])
            for split, order in zip(setup.splits, orders, strict=True)
        ]
        for count in sorted(counts)
    ]
    return [splits for splits in subsets if all(len(s.parts["train"]) >= _MIN_ROWS for s in splits)]


def _predict_test_rows(setup: ExperimentSetup, split: Split) -> pd.DataFrame | None:
    """None where the subset is too small for the model."""
    parts = {name: setup.dataset.select_rows(indices) for name, indices in split.parts.items()}
    trainer, test = setup.make_trainer(split.repeat), split.parts["test"]
    try:
        result = trainer.fit(parts["train"], parts.get("validation"), refit_count=0)
    except UserError, ValueError, FloatingPointError:
        return None
    rows = result.predictor.estimate_values(parts["test"].frame)
    observed, groups = setup.table.observed.iloc[test], setup.table.groups.iloc[test]
    return rows.assign(observed=observed, group=groups, repeat=split.repeat)


def _summarize_point(
    setup: ExperimentSetup, splits: list[Split], rows: pd.DataFrame
) -> dict[str, float]:
    groups, metric = (
        [setup.dataset.groups[s.parts["train"]] for s in splits],
        setup.scorer.primary_metric,
    )
    others = ("accuracy", "auc", "macro_recall") if setup.scorer.classes else ("r2", "rmse", "mae")
    scores = setup.scorer.summarize_scores(rows, with_interval=True).reindex(
        list({metric: 0, **dict.fromkeys(others)})
    )
    point = {
        "groups": round(np.mean([len(np.unique(codes)) for codes in groups])),
        "rows": round(np.mean([len(codes) for codes in groups])),
    }
    bounds = {f"{metric} {side}": scores.at[metric, side] for side in ("low", "high")}
    return point | scores["value"].to_dict() | bounds
