"""Reads a second table of measured tests with the schema of the training table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from geoexp.config.data import Data
from geoexp.data.cells import format_row_numbers
from geoexp.data.labels import map_to_classes
from geoexp.data.new_rows import NewRows, read_new_rows
from geoexp.data.source_files import SourceFile
from geoexp.errors import UserError
from geoexp.schema import InputSchema, Target


@dataclass(frozen=True)
class TestRows:
    """The rows that have a target, indexed by their row in the file.

    `frame` has the model's columns and `observed` the target, both in the model's units. `labels`
    has the requested label columns that the file has.
    """

    frame: pd.DataFrame
    observed: pd.Series
    labels: dict[str, pd.Series]
    notes: list[str]


def read_test_rows(
    source: Path | Sequence[Path] | SourceFile | pd.DataFrame,
    schema: InputSchema,
    target: Target,
    label_columns: Sequence[str],
    data: Data,
) -> TestRows:
    required = (target.name, *schema.required)
    rows = read_new_rows(source, schema.model_copy(update={"required": required}), data)
    observed, notes = rows.frame[target.name], list(rows.notes)
    if observed.isna().all():
        raise UserError(
            f"No test has a value of {target.name}. Each test needs its measured value."
        )
    if len(missing_rows := observed.index[observed.isna()]):
        notes.append(f"Left out {format_row_numbers(missing_rows)} of the tests: no {target.name}.")
    observed = observed.dropna()
    if target.classes:
        observed = map_to_classes(observed, target.classes, target.name, notes)
    labels = {
        column: values[observed.index]
        for column in label_columns
        if (values := read_label_column(rows, schema, column, data)) is not None
    }
    return TestRows(
        rows.frame.drop(columns=target.name).loc[observed.index], observed, labels, notes
    )


def read_label_column(
    rows: NewRows, schema: InputSchema, column: str, data: Data
) -> pd.Series | None:
    """The text of a column of `schema.specs`, such as the site; None if `rows` have no value."""
    specs = schema.specs | {column: schema.specs[column].model_copy(update={"text": True})}
    update = {"specs": specs, "required": (), "optional": (column,), "categories": {}}
    labels = read_new_rows(rows.original, schema.model_copy(update=update), data).frame[column]
    return labels.set_axis(rows.frame.index) if labels.count() else None
