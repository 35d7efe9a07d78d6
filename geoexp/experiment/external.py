"""`evaluation=external`: a second file's rows, appended to the training table as its test part."""

from dataclasses import replace

import numpy as np
import pandas as pd

from geoexp.arrays import Mask
from geoexp.config.data import Data
from geoexp.config.job import Job
from geoexp.data.cells import format_row_numbers
from geoexp.data.source_files import SourceFile
from geoexp.data.table import Table
from geoexp.data.test_rows import read_test_rows
from geoexp.evaluation.splits import encode_rows
from geoexp.schema import InputSchema, Target

# Added to the second file's row numbers, which would otherwise collide with the first's.
_ROW_OFFSET = 10**9


def find_external_rows(numbers: pd.Index) -> Mask:
    return np.asarray(numbers >= _ROW_OFFSET)


def restore_row_numbers[T: (pd.Index, pd.Series)](numbers: T) -> T:
    """Each row's number in its own file."""
    return numbers % _ROW_OFFSET


def append_external_rows(table: Table, target: Target, job: Job, source: SourceFile) -> Table:
    inputs = list(table.inputs)
    schema = InputSchema.from_frame(
        table.frame.drop(columns=table.target), job.case.columns | table.specs, table.inputs
    )
    label_columns = list(filter(None, [table.group_column, table.site_column]))
    rows = read_test_rows(source, schema, target, label_columns, Data())
    frame = pd.concat([table.frame, rows.frame.assign(**{target.name: rows.observed})])
    frame = frame.set_axis(table.frame.index.append(rows.frame.index + _ROW_OFFSET))
    is_test = find_external_rows(frame.index)

    def number_rows(columns: list[str]) -> pd.Series:
        """The number of the second file's first row with the same values."""
        numbers = frame.index[is_test].to_series()
        return numbers.groupby(encode_rows(frame.loc[is_test, columns])).transform("first")

    def append_labels(labels: pd.Series, column: str | None, default: pd.Series) -> pd.Series:
        given = rows.labels.get(column or "")
        added = default if given is None else given.set_axis(default.index).fillna(default)
        return pd.concat([labels, added])

    curves = None
    if table.curves is not None:
        names = [*frame.filter([job.data.curve or job.case.curve]), *inputs]
        curves = number_rows([name for name in dict.fromkeys(names) if name != job.case.axis])
    numbers = number_rows(inputs) if curves is None else curves
    default_labels = "external " + restore_row_numbers(numbers).astype("str")
    groups = append_labels(table.groups, table.group_column, default_labels)
    return replace(
        table,
        frame=frame,
        groups=groups,
        sites=None
        if table.sites is None
        else append_labels(table.sites, table.site_column, default_labels),
        curves=None if curves is None else pd.concat([table.curves, curves]),
        folds=pd.Series(is_test, frame.index).map({False: "train", True: "test"}),
        strata=None,
        notes=(*table.notes, *rows.notes, *_describe_overlap(frame[inputs], groups, source)),
    )


def _describe_overlap(inputs: pd.DataFrame, groups: pd.Series, source: SourceFile) -> list[str]:
    is_test, name = find_external_rows(inputs.index), source.path.name
    codes = pd.Series(encode_rows(inputs), inputs.index)
    shared_rows = restore_row_numbers(inputs.index[is_test & codes.isin(codes[~is_test])])
    shared_groups = groups[is_test & groups.isin(groups[~is_test])].unique()
    notes = []
    if len(shared_rows):
        notes.append(
            f"{name} shares {len(shared_rows):,} of its {is_test.sum():,} rows with the training "
            f"table, by identical inputs ({format_row_numbers(shared_rows)}): they are no "
            "independent test."
        )
    if len(shared_groups):
        notes.append(
            f"{name} shares {len(shared_groups):,} group(s) with the training table "
            f"({', '.join(shared_groups[:8])}), so its scores are not those of new groups."
        )
    return notes or [f"{name} shares no row and no group with the training table."]
