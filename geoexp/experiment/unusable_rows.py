"""Leaves out the rows that a formula cannot compute, after the folds were made on all rows."""

import re
from collections.abc import Iterator
from dataclasses import fields, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from geoexp.arrays import Mask
from geoexp.data.load import MIN_ROWS
from geoexp.errors import IncompatibleModelError
from geoexp.estimators.formula import Formula
from geoexp.evaluation.splits import Split, encode_labels
from geoexp.expressions import Expression

if TYPE_CHECKING:
    from geoexp.experiment.setup import ExperimentSetup

MIN_TRAINING_ROWS = 4


def exclude_unusable_rows(setup: ExperimentSetup) -> ExperimentSetup:
    """The setup on the other rows, each in the fold that it has in any other model's run."""
    pipeline = setup.make_trainer().pipeline
    estimator, preprocessor = pipeline.estimator, pipeline.preprocessor
    if not isinstance(estimator, Formula):
        return setup
    table, frame = setup.table, setup.dataset.frame
    inputs = (*preprocessor.numeric_columns, *preprocessor.categorical_columns)
    reasons = pd.Series(estimator.explain_unusable_rows(frame, inputs), frame.index, "str")
    is_usable, left_out = (reasons == "").to_numpy(), reasons[reasons != ""]
    notes = [*table.notes, *_make_formula_notes(setup)]
    if left_out.empty:
        return replace(setup, table=replace(table, inputs=inputs, notes=tuple(notes)))

    summary = f"{len(left_out):,} of {len(frame):,} rows: {_count_reasons(left_out)}"
    splits = _restrict_splits(setup.splits, is_usable)
    training_counts = [len(split.parts["train"]) for split in splits]
    if is_usable.sum() < MIN_ROWS or min(training_counts, default=0) < MIN_TRAINING_ROWS:
        raise IncompatibleModelError(
            f"{setup.job.model_label} has too few rows to train and test on, since it cannot "
            f"compute {summary}. Choose other columns, in model.formula or data.features."
        )
    notes.append(f"Left out {summary}. A formula's inputs are never imputed.")
    columns = {
        item.name: values[is_usable]
        for item in fields(table)
        if isinstance(values := getattr(table, item.name), pd.DataFrame | pd.Series)
    }
    dataset = setup.dataset.select_rows(np.flatnonzero(is_usable))
    sites = None if dataset.sites is None else encode_labels(dataset.sites)
    return replace(
        setup,
        table=replace(table, inputs=inputs, notes=tuple(notes), **columns),
        dataset=replace(dataset, groups=encode_labels(dataset.groups), sites=sites),
        splits=splits,
        random_splits=_restrict_splits(setup.random_splits, is_usable),
        left_out=left_out,
    )


def _count_reasons(reasons: pd.Series) -> str:
    return "; ".join(f"{reason} ({count:,})" for reason, count in reasons.value_counts().items())


def _restrict_splits(splits: list[Split], is_usable: Mask) -> list[Split]:
    """Without the parts that become empty, and the splits that lose their test rows."""
    new_indices, restricted = np.cumsum(is_usable) - 1, []
    for split in splits:
        parts = {name: new_indices[rows[is_usable[rows]]] for name, rows in split.parts.items()}
        if len(parts["test"]):
            parts = {name: rows for name, rows in parts.items() if len(rows) or name == "train"}
            restricted.append(replace(split, parts=parts))
    return restricted


def _make_formula_notes(setup: ExperimentSetup) -> Iterator[str]:
    """What may not be as the author of `model.formula` expects."""
    if not (formula := str(setup.job.model.settings.get("formula", ""))):
        return
    if re.search(r"\blog\s*\(", formula):
        yield "In the formula, log is the natural logarithm; log10 has base 10."
    for name, labels in (
        Expression.from_text(formula).rename_variables(setup.table.resolved_names).labels.items()
    ):
        if name in setup.table.specs and setup.table.specs[name].text:
            present = set(setup.table.frame[name].dropna().str.lower())
            for label in dict.fromkeys(label for label in labels if label.lower() not in present):
                yield f"The formula compares {name} with '{label}', which no row has."
