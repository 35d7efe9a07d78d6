"""Fits every fold, and the final model on all rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Mask
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.splits import Split
from geoexp.experiment.external import restore_row_numbers
from geoexp.experiment.setup import ExperimentSetup
from geoexp.parallel import run_tasks
from geoexp.prediction.calibration import HeldOut
from geoexp.prediction.predictor import Predictor
from geoexp.results.metrics import FitSummary
from geoexp.results.result_table import ResultTable
from geoexp.training.trainer import TrainingResult, get_calibration_sites
from geoexp.training.tuning import TuningResult

# The saved φ rests on refits that keep more of the sites than a fold's refits do.
_MIN_SITE_REFITS = 5

# A case's measurement on a fold's predictor, which is too large to return from the worker.
type FoldProbe = Callable[[Predictor, ExperimentSetup, Split], pd.DataFrame | None]


@dataclass(frozen=True)
class FoldResult:
    """`test_output` is `Pipeline.predict_guarded` of the test rows. `left_out` has the reason
    for each row that the fitted formula cannot compute, which `predictions` lacks.
    """

    split: Split
    predictions: pd.DataFrame
    test_output: tuple[Floats, Mask]
    tuning: TuningResult
    summary: FitSummary
    probe_result: pd.DataFrame | None
    left_out: pd.Series


@dataclass(frozen=True)
class FinalResult:
    predictor: Predictor
    tuning: TuningResult
    summary: FitSummary
    estimator_tables: list[ResultTable]

    def find_imputed_rows(self, frame: pd.DataFrame) -> pd.Series:
        """Whether a numeric input of the model is imputed in each row."""
        preprocessor = self.predictor.pipeline.fitted_preprocessor
        names = [] if preprocessor.keeps_raw_values else preprocessor.selected_
        return frame[names].isna().any(axis=1)


@dataclass(frozen=True)
class ExperimentResult:
    setup: ExperimentSetup
    folds: list[FoldResult]
    final: FinalResult
    predictions: pd.DataFrame
    random_predictions: pd.DataFrame | None

    @property
    def test_rows(self) -> pd.DataFrame:
        return self.predictions[self.predictions["split"] == "test"]

    @property
    def stored_predictions(self) -> pd.DataFrame:
        """`predictions`, with each row numbered as in its own file."""
        return self.predictions.assign(row=restore_row_numbers(self.predictions["row"]))


def run_experiment(
    setup: ExperimentSetup, probe: FoldProbe, while_waiting: Callable[[], object]
) -> ExperimentResult:
    reuses_folds = _can_reuse_folds(setup)
    tasks: list[Callable[[], Any]] = [partial(_fit_all_rows, setup, reuses_folds)]
    tasks += [partial(_fit_fold, setup, split, probe) for split in setup.splits]
    if setup.random_splits:
        evaluation = setup.job.evaluation.model_copy(update={"intervals": False})
        ungrouped = replace(
            setup,
            job=setup.job.model_copy(update={"evaluation": evaluation}),
            table=replace(setup.table, groups=setup.table.frame.index.to_series().astype("str")),
            dataset=replace(setup.dataset, groups=np.arange(len(setup.dataset.y))),
        )
        tasks += [partial(_fit_fold, ungrouped, split, None) for split in setup.random_splits]
    n_jobs = setup.job.n_jobs if setup.job.device == "cpu" else 1
    final, *folds = run_tasks(tasks, n_jobs, setup.job.model_label, while_waiting)
    folds, random_folds = folds[: len(setup.splits)], folds[len(setup.splits) :]
    final = _calibrate_on_folds(final, folds) if reuses_folds else final
    predictions, random_predictions = (
        pd.concat([fold.predictions for fold in results], ignore_index=True) if results else None
        for results in (folds, random_folds)
    )
    return ExperimentResult(setup, folds, final, predictions, random_predictions)


def divides_sites(setup: ExperimentSetup) -> bool:
    """Whether a test row of the evaluation shares its site with a training row."""
    sites = get_calibration_sites(setup.dataset)
    return any(
        np.isin(sites[split.parts["test"]], sites[split.parts["train"]]).any()
        for split in setup.splits
    )


def _can_reuse_folds(setup: ExperimentSetup) -> bool:
    """Whether the first repeat's test rows can calibrate the saved model, which spares its refits.

    φ never rests on them, since they depend on the seed and on the evaluation.
    """
    trainer, target = setup.make_trainer(), setup.schema.target
    gives_phi = setup.dataset.sites is not None and not setup.schema.is_synthetic
    test_count = sum(len(split.parts["test"]) for split in setup.splits if split.repeat == 0)
    is_complete = test_count == len(setup.dataset.y) and not divides_sites(setup)
    return (trainer.needs_calibration or target.ordered) and is_complete and not gives_phi


def _calibrate_on_folds(final: FinalResult, folds: list[FoldResult]) -> FinalResult:
    folds = [fold for fold in folds if fold.split.repeat == 0]
    held_out = HeldOut.from_folds(
        [fold.split.parts["test"] for fold in folds],
        [fold.test_output for fold in folds],
        get_calibration_sites(final.predictor.training),
    )
    result = TrainingResult(final.predictor.apply_held_out(held_out), final.tuning)
    return replace(final, predictor=result.predictor, summary=_summarize_fit(result))


def _fit_fold(setup: ExperimentSetup, split: Split, probe: FoldProbe | None) -> FoldResult:
    parts = {name: setup.dataset.select_rows(indices) for name, indices in split.parts.items()}
    result = setup.make_trainer(split.repeat).fit(parts["train"], parts.get("validation"))
    predictor, table, predictions = result.predictor, setup.table, []
    probabilities = [f"p_{name}" for name in table.classes]
    estimates = {name: predictor.estimate_values(part.frame) for name, part in parts.items()}
    for name, indices in split.parts.items():
        # The other columns are not valid on rows that the model was fitted or tuned on.
        values = estimates[name][["predicted", *probabilities]]
        if name in ("test", "unseen"):
            checks = ["lower", "upper", "worst_plausible", "in_range", "factored"]
            values = predictor.predict(parts[name].frame, estimates[name]).filter(
                [*values, *checks]
            )
            values["in_range"] = values["in_range"].astype("boolean")
        labels = {
            "row": values.index,
            "group": table.groups.iloc[indices],
            "repeat": split.repeat,
            "fold": str(split.fold),
            "split": name,
            "observed": table.observed.iloc[indices],
        }
        predictions.append(pd.DataFrame(labels).join(values))
    test = estimates["test"]
    output = test[probabilities or "predicted"].to_numpy(), test["is_guarded"].to_numpy()
    probe_result = probe(predictor, setup, split) if probe else None
    summary = _summarize_fit(result)
    rows = pd.concat(predictions)
    is_missing = rows["predicted"].isna()
    reasons = pd.Series(dtype="str")
    if is_missing.any():
        frame = setup.dataset.frame.loc[rows.index[is_missing]]
        reasons = predictor.pipeline.explain_invalid_rows(frame)
    return FoldResult(
        split, rows[~is_missing], output, result.tuning, summary, probe_result, reasons
    )


def _fit_all_rows(setup: ExperimentSetup, reuses_folds: bool) -> FinalResult:
    dataset = setup.final_dataset
    refit_count = setup.job.evaluation.inner_folds
    if dataset.sites is not None:
        refit_count = max(refit_count, _MIN_SITE_REFITS)
    result = setup.make_trainer().fit(dataset, refit_count=0 if reuses_folds else refit_count)
    pipeline = result.predictor.pipeline
    rows = pipeline.fit_preprocessor(dataset)[1]
    tables = pipeline.fitted_estimator.make_result_tables(rows.frame, rows.y, setup.error_label)
    predictor = replace(result.predictor, site_column=_choose_site_column(setup))
    return FinalResult(predictor, result.tuning, _summarize_fit(result), list(tables))


def _choose_site_column(setup: ExperimentSetup) -> str | None:
    """The column that names a new row's site. A ram weight or a pile's name does not."""
    table, case = setup.table, setup.job.case
    if table.site_column and table.specs[table.site_column].text:
        return table.site_column
    is_case_grouping = case.groups and table.group_column in (None, *case.groups)
    return case.curve or (case.groups[0] if is_case_grouping else table.group_column)


def _summarize_fit(result: TrainingResult) -> FitSummary:
    predictor, inner_scores = result.predictor, {}
    if (held_out := predictor.held_out) and not predictor.target.classes:
        rows = pd.DataFrame({"observed": predictor.training.y, "predicted": held_out.predicted})
        inner_scores = Scorer().score_rows(rows.dropna()).filter(["r2", "rmse"]).dropna().to_dict()
    return FitSummary(
        chosen=result.tuning.settings,
        on_bound=result.tuning.on_bound,
        constants=predictor.pipeline.fitted_estimator.describe_fit().constants,
        inner_scores=inner_scores,
        inputs=predictor.pipeline.fitted_preprocessor.selected_,
        outliers_dropped=predictor.pipeline.dropped_row_count_,
    )
