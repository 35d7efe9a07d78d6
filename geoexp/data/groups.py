"""Chooses the groups: the sets of rows that no split may divide."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from geoexp.config.case import Case
from geoexp.data.column_names import Scope, classify_column, is_coordinate_name
from geoexp.data.columns import ColumnReader
from geoexp.data.identifiers import Identifiers
from geoexp.data.replicates import find_replicates
from geoexp.data.roles import format_labels, format_missing_rows, require_labels
from geoexp.evaluation.splits import encode_rows, join_groups

_MIN_STRETCHES, _MAX_STRETCHES = 5, 20
_OVERRIDE = "data.group=COLUMN names other groups, and data.group=none makes each row a group."


@dataclass(frozen=True)
class Grouping:
    """`description` names one group in a sentence. `column` holds `labels`, if any column does."""

    labels: pd.Series
    description: str
    column: str | None = None


def choose_default_grouping(
    reader: ColumnReader,
    case: Case,
    identifiers: Identifiers,
    inputs: pd.DataFrame,
    notes: list[str],
) -> Grouping | None:
    """Groups from a label column, else from chainage or coordinates. None if no column serves."""
    rows = inputs.index
    if name := _choose_label_column(reader, case, identifiers, rows):
        if name in case.groups and reader.source[name].casefold() == name.casefold():
            return Grouping(require_labels(reader, name, rows), name, name)
        labels = _complete_labels(format_labels(reader.require_column(name)), rows, name, notes)
        if name not in case.groups and labels.nunique() > 0.8 * len(rows):
            # Labels that hardly repeat number the rows, and so also the replicates.
            joined = join_groups(labels, find_replicates(inputs))
            labels = labels.groupby(joined).transform("first") if joined.max() > 0 else labels
        notes.append(
            f"Took '{reader.source[name]}' as the group: {labels.nunique():,} groups. {_OVERRIDE}"
        )
        return Grouping(labels, name, name)
    for header, positions in identifiers.chainages.items():
        if (labels := _cut_stretches(positions[rows])).nunique() > 1:
            notes.append(
                f"Took {labels.nunique()} stretches of '{header}' as the groups. {_OVERRIDE}"
            )
            return Grouping(labels, f"stretch of {reader.headers[header].default.name}")
    headers = [h for h, parsed in reader.headers.items() if is_coordinate_name(parsed.default.name)]
    if len(headers) > 1:
        cells = pd.concat(map(reader.raw_table.format_column, headers), axis=1).loc[rows]
        labels = label_by_first_row(encode_rows(cells), rows)
        if 1 < labels.nunique() < len(rows):
            notes.append(f"Took rows with equal {' and '.join(headers)} as one group. {_OVERRIDE}")
            return Grouping(labels, "location")
    return None


def group_replicates(inputs: pd.DataFrame, notes: list[str]) -> Grouping:
    codes = find_replicates(inputs)
    labels = label_by_first_row(codes, inputs.index)
    if codes.max() == encode_rows(inputs).max():
        return Grouping(labels, "set of identical inputs")
    notes.append(
        f"Kept rows with nearly equal inputs together: {labels.nunique():,} groups. {_OVERRIDE}"
    )
    return Grouping(labels, "set of replicates")


def label_by_first_row(codes: np.ndarray, rows: pd.Index) -> pd.Series:
    return rows.to_series().groupby(codes).transform("first").astype("str")


def _choose_label_column(
    reader: ColumnReader, case: Case, identifiers: Identifiers, rows: pd.Index
) -> str | None:
    """The widest scope wins; then the case's own column; then the fewest groups."""
    scopes = {
        reader.register_column(header, "data.group", text=True): scope
        for header, scope in identifiers.scopes.items()
    }
    for name in filter(reader.has_column, case.groups):
        scope = classify_column(name, [], is_numeric=True)
        scopes[name] = Scope.SAMPLE if scope is None else scope
    ranks = {}
    for name, scope in scopes.items():
        labels = _complete_labels(format_labels(reader.require_column(name)), rows, name, [])
        if 1 < labels.nunique() < len(rows):
            blank_share = (labels == "unknown").mean()
            order = case.groups.index(name) if name in case.groups else len(case.groups)
            ranks[name] = (blank_share > 0.5, scope, order, blank_share > 0.1, labels.nunique())
    return min(ranks, key=ranks.__getitem__, default=None)


def _complete_labels(labels: pd.Series, rows: pd.Index, name: str, notes: list[str]) -> pd.Series:
    """Labels for `rows`, without blanks. `labels` covers the whole table."""
    if not (missing_rows := format_missing_rows(labels[rows])):
        return labels[rows]
    if pd.notna(labels.iloc[0]) and labels.dropna().is_unique and labels.isna().mean() > 1 / 3:
        notes.append(f"Took each label in '{name}' to hold for the empty cells under it.")
        return labels.ffill()[rows]
    notes.append(f"'{name}' is empty on {missing_rows}, which form one group.")
    return labels[rows].fillna("unknown")


def _cut_stretches(positions: pd.Series) -> pd.Series:
    """Consecutive stretches with about equal numbers of positions, labelled by their ends."""
    position_count = positions.nunique()
    stretch_count = np.clip(round(position_count**0.5), _MIN_STRETCHES, _MAX_STRETCHES)
    stretches = (positions.rank(method="dense") - 1) * stretch_count // max(position_count, 1)
    ends = positions.groupby(stretches).agg(["min", "max"])
    names = {index: f"{start:.10g} to {end:.10g}" for index, start, end in ends.itertuples()}
    return stretches.map(names).astype("str").fillna("unknown")
