"""The result tables of every run: held-out scores, tuning and preprocessing."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from geoexp.config.job import Job
from geoexp.evaluation.correlation import compute_correlations
from geoexp.experiment.cross_validation import ExperimentResult, FinalResult, FoldResult
from geoexp.results.result_table import (
    FINAL_MODEL,
    ResultTable,
    make_bar_table,
    make_convergence_table,
    make_result_table,
)

_MAX_PRINTED_ROWS = 40


def make_fit_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    yield from _make_held_out_tables(result)
    yield from _make_choice_tables(result)
    yield from _make_preprocessing_tables(result)
    yield from result.final.estimator_tables
    if result.random_predictions is not None:
        caption = "Predictions under a split that ignores the groups"
        yield make_result_table(
            "random_split_predictions", caption, result.random_predictions, printed=False
        )


def _make_held_out_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    table, scorer = result.setup.table, result.setup.scorer
    test = result.predictions[result.predictions["split"] == "test"]
    if table.groups.nunique() < len(table.groups):
        scores = scorer.score_by_column(test, "group").filter(
            ["rmse", "mae", "mape", "bias", "cov", "a20", "coverage", "accuracy", "unsafe"]
        )
        scores.insert(0, "rows", test.groupby("group")["row"].nunique())
        caption = f"Test scores for each {table.grouping}"
        yield make_result_table(
            "groups", caption, scores.reset_index(), printed=len(scores) <= _MAX_PRINTED_ROWS
        )


def _make_choice_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    job, tuning, error_label = result.setup.job, result.final.tuning, result.setup.error_label
    label = "repeat {0.repeat}, fold {0.fold}" if job.evaluation.repeats > 1 else "fold {0.fold}"
    fits: dict[str, FoldResult | FinalResult] = {label.format(f.split): f for f in result.folds}
    fits["all rows"] = result.final
    rows = [{"fit": name} | _make_choice_row(fit, job) for name, fit in fits.items()]
    if (choices := pd.DataFrame(rows)).shape[1] > 1:
        caption = "What each fit chose within its training rows, and its scores on splits of them"
        yield make_result_table("choices", caption, choices, printed=len(rows) <= _MAX_PRINTED_ROWS)
    if not tuning.candidates.empty:
        frame = pd.concat({name: f.tuning.candidates for name, f in fits.items()}, names=["fit"])
        caption = "Every candidate of every search"
        yield make_result_table("candidates", caption, frame.reset_index("fit"), printed=False)
        yield _make_best_candidates_table(tuning.candidates, error_label)
    if tuning.convergence:
        caption = f"Convergence of the search, {FINAL_MODEL}"
        yield make_convergence_table(caption, tuning.convergence, f"inner {error_label}")


def _make_best_candidates_table(candidates: pd.DataFrame, error: str) -> ResultTable:
    best = candidates.dropna(subset="inner error").sort_values("inner error").head(15)
    settings = (
        best.drop(columns=["inner error", "seconds", "status"]).convert_dtypes().astype(object)
    )
    names = [
        ", ".join(f"{name} {value}" for name, value in row.dropna().items())
        for _, row in settings.iterrows()
    ]
    table = pd.DataFrame(
        {"candidate": names, error: best["inner error"], "seconds": best["seconds"]}
    )
    caption = f"The best candidates on inner splits, {FINAL_MODEL}"
    return make_bar_table("best_candidates", caption, table)


def _make_choice_row(fit: FoldResult | FinalResult, job: Job) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name, value in fit.summary.chosen.items():
        value = str(value) if isinstance(value, list) else value
        row |= value if isinstance(value, dict) else {name: value}
    row |= fit.summary.constants
    row |= {f"inner {name}": score for name, score in fit.summary.inner_scores.items()}
    if not fit.tuning.candidates.empty:
        row["search error"] = fit.tuning.candidates["inner error"].min()
        row["on a bound"] = ", ".join(fit.summary.on_bound)
    return row if job.prepare.select_p is None else row | {"inputs": ", ".join(fit.summary.inputs)}


def _make_preprocessing_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    dataset = result.setup.final_dataset
    preprocessor = result.final.predictor.pipeline.fitted_preprocessor
    if preprocessor.options.select_p is not None:
        table = compute_correlations(
            dataset.frame[list(preprocessor.numeric_columns)],
            pd.Series(dataset.y, dataset.frame.index),
        )
        table["selected"] = [
            "yes" if name in preprocessor.selected_ else "no" for name in table.index
        ]
        caption = "Pearson correlation of each candidate input with the target, on all rows"
        yield make_result_table(
            "selection", caption, table.reset_index(names="input"), scope="data"
        )
    if preprocessor.components_:
        tables = preprocessor.components_.make_frames()
        yield make_result_table(
            "pca_variance",
            f"Principal components, {FINAL_MODEL}",
            tables["pca_variance"],
            scope="data",
        )
        caption = "Share of each input's variance in the kept components, and score coefficients"
        yield make_result_table(
            "pca_coefficients", caption, tables["pca_coefficients"], scope="data"
        )
        scores = preprocessor.transform(dataset.frame).reset_index(names="row")
        yield make_result_table("pca_scores", "Component scores of each row", scores, printed=False)
