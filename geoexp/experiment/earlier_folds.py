"""`evaluation.folds_from`: the folds that an earlier run gave to this table's groups."""

import json
from pathlib import Path

import pandas as pd

from geoexp.config.evaluation import Evaluation
from geoexp.data.table import Table
from geoexp.errors import UserError
from geoexp.paths import expand_path
from geoexp.storage.record import find_runs, read_record


def read_earlier_partitions(plan: Evaluation, table: Table) -> list[pd.Series]:
    """For each repeat of the earlier run, the fold or the holdout part of each group."""
    if not plan.folds_from:
        return []
    directory = find_runs([expand_path(plan.folds_from)])[0]
    record = read_record(directory)
    rows = record.predictions
    kind = "holdout" if rows["fold"].nunique() == 1 else "kfold"
    if kind != plan.name:
        raise UserError(f"evaluation.folds_from={plan.folds_from} needs evaluation={kind}.")
    if not table.group_column or table.grouping != record.metrics.data.grouping:
        rows = rows.drop(columns="group").merge(_match_rows(directory, rows, table), on="row")
    if not rows["group"].isin(table.groups).any():
        raise UserError(f"evaluation.folds_from={plan.folds_from} has no group of this table.")
    rows, key = (rows, "split") if kind == "holdout" else (rows[rows["split"] == "test"], "fold")
    # If an added row joins two earlier groups, the larger one keeps its fold.
    counts = rows.value_counts(["repeat", "group", key]).reset_index()
    counts = counts.drop_duplicates(["repeat", "group"]).sort_values([key, "group"])
    return [part.set_index("group")[key] for _, part in counts.groupby("repeat")]


def _match_rows(directory: Path, predictions: pd.DataFrame, table: Table) -> pd.DataFrame:
    """Each earlier row's present group, found by its inputs, since row numbers can change."""
    row_numbers = sorted(predictions["row"].unique())
    try:
        training = json.loads((directory / "model" / "training.json").read_bytes())
        inputs = pd.DataFrame(training["columns"], row_numbers).filter(table.inputs)
        names = list(inputs)
        earlier = inputs.astype(table.frame[names].dtypes).assign(**{"(row)": row_numbers})
        present = table.frame[names].assign(**{"(group)": table.groups}).drop_duplicates(names)
        matches = earlier.merge(present, on=names)
    except (OSError, ValueError, LookupError) as error:
        raise UserError(
            f"Cannot match the rows of {directory} to this table ({error}). "
            "Name the column that identifies a group with data.group, in both runs."
        ) from error
    return pd.DataFrame({"row": matches["(row)"], "group": matches["(group)"]})
