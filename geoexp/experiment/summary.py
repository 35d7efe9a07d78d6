"""Summarizes an experiment's results as RunMetrics."""

import platform
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import numpy as np
import pandas as pd

from geoexp.config.job import Job
from geoexp.estimators.fit_types import FitDescription
from geoexp.evaluation.metrics import Scorer
from geoexp.experiment.cross_validation import (
    ExperimentResult,
    FinalResult,
    FoldResult,
    divides_sites,
)
from geoexp.experiment.equation_summary import summarize_equation
from geoexp.experiment.range_check import measure_range_check
from geoexp.results.metrics import (
    DataSummary,
    FoldSummary,
    ModelDescription,
    RunMetrics,
    Score,
    SiteScores,
)
from geoexp.results.result_table import ResultTable

_LIBRARIES = (
    "geoexp", "numpy", "pandas", "scipy", "scikit-learn", "torch", "xgboost", "xgboost-cpu",
    "optuna", "pyswarms", "hydra-core", "mlflow",
)  # fmt: skip


def summarize_experiment(
    result: ExperimentResult, tables: Sequence[ResultTable], seconds: float
) -> RunMetrics:
    setup, final, random_rows = result.setup, result.final, result.random_predictions
    job, table, scorer = setup.job, setup.table, setup.scorer
    fit = final.predictor.pipeline.fitted_estimator.describe_fit()
    sizes = {"rows": len(table.frame), "groups": table.groups.nunique()}
    calibration, test_rows = final.predictor.calibration, result.test_rows
    factor = calibration.resistance_factor
    trend_notes = [
        f"{item.metadata.caption}; see tables/wrong_way.csv."
        for item in tables
        if item.metadata.name == "wrong_way" and not item.frame.empty
    ]
    return RunMetrics(
        id=uuid.uuid4().hex,
        fingerprint=setup.fingerprint,
        file_hashes=setup.file_hashes,
        settings=job.dump_result_settings(),
        finished=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(seconds, 2),
        case=job.case.name,
        model=job.model_label,
        description=_describe_model(job, final, fit),
        data=DataSummary(**asdict(table.source), **sizes, grouping=table.grouping),
        target=setup.schema.target,
        inputs=[table.format_heading(name) for name in table.inputs],
        scores=_score_splits(result.predictions, scorer),
        random_split=None if random_rows is None else _score_splits(random_rows, scorer)["test"],
        equation=summarize_equation(setup, final.predictor),
        folds=[_summarize_fold(fold, scorer) for fold in result.folds],
        final=final.summary,
        convergence=list(filter(np.isfinite, fit.convergence or final.tuning.convergence)),
        design=factor and factor.model_copy(update={"by": table.site_column}),
        missing_factor_reason=calibration.missing_factor_reason,
        new_sites=_score_new_sites(result),
        range_check=measure_range_check(final.predictor, test_rows),
        caught=_compute_caught_shares(test_rows, scorer),
        notes=[*table.notes, *fit.assumptions, *_make_notes(result), *trend_notes],
        prediction_rows=len(result.predictions),
        versions=_get_versions(),
        tables=[table.metadata for table in tables],
    )


def _describe_model(job: Job, final: FinalResult, fit: FitDescription) -> ModelDescription:
    estimator = final.predictor.pipeline.fitted_estimator
    hidden = {*fit.fitted_constants, *fit.unreported_settings, *estimator.get_inactive_settings()}
    hidden |= {name.partition(".")[0] for name in final.tuning.settings}
    settings = {"pca": job.model.pca, "class_weight": job.model.class_weight} | job.model.settings
    return ModelDescription(
        fixed_settings={name: value for name, value in settings.items() if name not in hidden},
        tuned_settings=[name for name in final.tuning.settings if name not in fit.chosen_settings],
        fitted_constants=fit.fitted_constants,
        method=fit.method,
        libraries=fit.libraries,
        imputed_rows=int(final.find_imputed_rows(final.predictor.training.frame).sum()),
        predicts_median=final.predictor.pipeline.fits_logarithm or fit.predicts_median,
    )


def _score_splits(predictions: pd.DataFrame, scorer: Scorer) -> dict[str, dict[str, Score]]:
    return {
        str(split): {
            name: Score(**score.dropna())
            for name, score in scorer.summarize_scores(rows, split != "train").iterrows()
        }
        for split, rows in predictions.groupby("split", sort=False)
    }


def _score_new_sites(result: ExperimentResult) -> SiteScores | None:
    setup, predictor = result.setup, result.final.predictor
    held_out = predictor.held_out
    if not held_out or setup.dataset.sites is None or not divides_sites(setup):
        return None
    columns = {"observed": predictor.training.y, "predicted": held_out.predicted}
    rows = pd.DataFrame(columns).assign(group=held_out.sites, repeat=0, split="test").dropna()
    scores = _score_splits(rows, setup.scorer)["test"]
    return SiteScores(by=setup.table.site_column, sites=rows["group"].nunique(), scores=scores)


def _compute_caught_shares(test_rows: pd.DataFrame, scorer: Scorer) -> dict[str, float]:
    if "worst_plausible" not in test_rows:
        return {}
    rows = test_rows.dropna(subset="worst_plausible")
    observed, worst = (scorer.encode_classes(rows[key]) for key in ("observed", "worst_plausible"))
    shares = pd.Series(worst >= observed).groupby(observed).mean()
    return {scorer.classes[index]: share for index, share in shares.items()}


def _summarize_fold(fold: FoldResult, scorer: Scorer) -> FoldSummary:
    scores = scorer.score_rows(fold.predictions.query("split == 'test'")).dropna().to_dict()
    labels: dict[str, Any] = {"repeat": fold.split.repeat, "fold": str(fold.split.fold)}
    return FoldSummary(**labels, scores=scores, **dict(fold.summary))


def _make_notes(result: ExperimentResult) -> Iterator[str]:
    setup, final = result.setup, result.final
    job, table, calibration = setup.job, setup.table, final.predictor.calibration
    fits = [*(fold.summary for fold in result.folds), final.summary]
    for name, count in Counter(name for fit in fits for name in fit.on_bound).items():
        yield f"The chosen {name} is on a bound of its range in {count} of {len(fits)} fits."
    max_rows = job.model.search_rows
    if max_rows and len(table.frame) > max_rows and not final.tuning.candidates.empty:
        yield f"The search fitted on {max_rows:,} rows at most; see model.search_rows."
    if count := max(fit.outliers_dropped for fit in fits):
        yield f"Up to {count} training rows were dropped as outliers in a fit; no test row was."
    if any(np.ptp(setup.dataset.groups[split.parts["train"]]) == 0 for split in setup.splits):
        yield (
            f"A fold trains on one {table.grouping} only, so its inner splits divide it, and its "
            "test rows have no prediction interval."
        )
    if job.evaluation.name == "external":
        share = 1 - result.test_rows["in_range"].mean()
        yield f"{100 * share:.0f} % of the external rows are out of range."
    if reason := calibration.missing_factor_reason:
        yield f"No resistance factor: {reason}."


def _get_versions() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for name in _LIBRARIES:
        # xgboost is installed under one of two names.
        with suppress(PackageNotFoundError):
            versions[name] = version(name)
    return versions
