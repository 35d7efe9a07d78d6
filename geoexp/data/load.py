"""The table that a job asks for: its target, inputs and groups, checked before any training."""

from collections.abc import Collection, Sequence

import pandas as pd

from geoexp.config.case import Column
from geoexp.config.job import Job
from geoexp.data.cells import format_row_numbers
from geoexp.data.column_expressions import explain_derived_columns
from geoexp.data.columns import ColumnReader
from geoexp.data.curves import assign_curves, find_branch_column
from geoexp.data.groups import Grouping, choose_default_grouping, group_replicates
from geoexp.data.identifiers import Identifiers, find_identifiers
from geoexp.data.input_selection import check_inputs, register_inputs, select_inputs
from geoexp.data.opening import open_reader
from geoexp.data.roles import (
    MAX_CATEGORIES,
    choose_target,
    format_missing_rows,
    register_label_column,
    require_labels,
)
from geoexp.data.sites import assign_sites
from geoexp.data.source_files import SourceCache
from geoexp.data.table import AgsJoin, Table
from geoexp.errors import UserError
from geoexp.schema import get_source

MIN_ROWS = 10
# With more incomplete inputs than this, one note counts their rows instead of listing them.
_MAX_MISSING_NOTES = 3


def load_table(
    job: Job,
    model_columns: Sequence[str] = (),
    sources: SourceCache | None = None,
    formula_names: Sequence[str] | None = None,
) -> Table:
    """`model_columns` are the case's other columns that the model reads where they exist.

    `formula_names` are the variables of `model.formula`, as typed. It is None for a model
    that imputes its inputs.
    """
    case, evaluation = job.case, job.evaluation
    reader, data, source, join = open_reader(job, sources or SourceCache(), formula_names or ())
    target, observed, classes = choose_target(reader, case, data)
    notes = []
    if missing_rows := format_missing_rows(observed):
        notes.append(f"Left out {missing_rows}: no {target}.")

    # Listed inputs are registered before the label columns, so that one that is both stays numeric.
    listed = register_inputs(
        reader, case.inputs if data.features is None else data.features, "data.features"
    )
    resolved_names = {
        name: reader.register_column(name, "model.formula") for name in formula_names or ()
    }
    check_inputs(reader, case, resolved_names.values(), target, "model.formula")
    group = register_label_column(reader, data.group, "data.group")
    fold = register_label_column(reader, evaluation.column, "evaluation.column")
    curve = register_label_column(reader, data.curve, "data.curve")
    if curve is None and case.curve and reader.has_column(case.curve):
        curve = case.curve
    branch = find_branch_column(reader) if case.curve else None
    identifiers = find_identifiers(reader, exclude=reader.source.get(target))

    if data.features is not None:
        inputs = listed
    elif case.inputs:
        inputs = [name for name in (*listed, branch) if name and name != target]
    else:
        inputs, reasons = select_inputs(
            reader, case, observed, identifiers, {target, group, curve, fold}
        )
        notes += [
            f"Did not take '{name}' as an input: {reason}. data.features can name it."
            for name, reason in reasons.items()
        ]
        inputs = inputs or list(resolved_names.values())
    check_inputs(reader, case, inputs, target, "data.features")
    frame = _read_inputs(reader, observed, inputs, notes)
    rows = frame.index

    curves = None
    if curve or case.curve:
        curves = _find_curves(reader, job, frame[inputs], curve, branch, notes)
    grouping = _choose_grouping(reader, job, identifiers, frame[inputs], group, curves, notes)
    stratum, breakdown = (
        reader.register_column(name, f"evaluation.{key}") if isinstance(name, str) else None
        for key, name in (("stratify", evaluation.stratify), ("breakdown", evaluation.breakdown))
    )
    for name in filter(None, (stratum, breakdown)):
        reader.require_column(name)
    needed = {*model_columns, *resolved_names.values(), *(case.design.sites if case.design else ())}
    frame = frame.assign(**_read_other_columns(reader, frame.columns, needed, notes))
    sites, site_column = (
        assign_sites(frame, case, grouping.labels, grouping.column)
        if target == case.target
        else (None, None)
    )
    notes += explain_derived_columns(reader, rows)
    notes += _make_input_notes(reader, frame, inputs, is_imputed=formula_names is None)
    return Table(
        frame=frame,
        specs={name: _record_join(reader.specs[name], join) for name in frame},
        inputs=tuple(inputs),
        target=target,
        classes=classes,
        groups=grouping.labels,
        grouping=grouping.description,
        group_column=grouping.column,
        sites=sites,
        site_column=site_column,
        curves=curves,
        folds=require_labels(reader, fold, rows).rename(fold) if fold else None,
        strata=frame[stratum] if stratum else None,
        breakdown_column=breakdown,
        resolved_names=resolved_names,
        source=source,
        join=join,
        notes=tuple(dict.fromkeys((*reader.raw_table.notes, *reader.notes, *notes))),
    )


def _read_inputs(
    reader: ColumnReader, observed: pd.Series, inputs: list[str], notes: list[str]
) -> pd.DataFrame:
    """The target and the inputs, on the rows that have the target and at least one input."""
    if not inputs:
        raise UserError(" ".join(["The table has no column fit to be an input.", *notes]))
    target, table_name = str(observed.name), reader.raw_table.name
    advice = ", or list the inputs in data.features"
    columns = {name: reader.require_column(name, advice) for name in inputs}
    frame = pd.DataFrame({target: observed} | columns)[observed.notna()]
    if (is_empty := frame[inputs].isna().all(axis=1)).any():
        notes.append(f"Left out {format_row_numbers(frame.index[is_empty])}: no input.")
        frame = frame[~is_empty]
    if len(frame) < MIN_ROWS:
        raise UserError(
            f"{table_name} has too few rows with a value of {target} and of an input: "
            f"{len(frame)}. At least {MIN_ROWS} are needed."
        )
    if frame[target].nunique() < 2:
        raise UserError(f"The target {target} is constant in {table_name}. Choose one that varies.")
    if not (frame[inputs].nunique() > 1).any():
        raise UserError(f"No input varies in {table_name}. List inputs that do in data.features.")
    for name in inputs:
        if reader.specs[name].text and frame[name].nunique() > 10 * MAX_CATEGORIES:
            raise UserError(
                f"Input '{name}' has more than the limit of {10 * MAX_CATEGORIES} categories. "
                "Remove it from data.features."
            )
    return frame


def _find_curves(
    reader: ColumnReader,
    job: Job,
    inputs: pd.DataFrame,
    curve: str | None,
    branch: str | None,
    notes: list[str],
) -> pd.Series:
    """A curve's points share its label, categories and branch; or else all inputs but the axis."""
    axis, rows = job.case.axis, inputs.index
    keys = inputs.drop(columns=axis, errors="ignore") if axis else inputs
    if curve:
        keys = keys.select_dtypes(exclude="number").assign(
            **{curve: require_labels(reader, curve, rows)}
        )
    if branch:
        keys = keys.assign(**{branch: reader.require_column(branch)})
        is_input = branch in inputs
        notes.append(
            f"Took each value of '{branch}' as a curve of its own"
            + (", and as an input." if is_input else ". Add it to data.features to predict each.")
        )
    keys = keys if len(keys.columns) else rows.to_frame()
    return assign_curves(keys, inputs.get(axis or ""), notes)


def _choose_grouping(
    reader: ColumnReader,
    job: Job,
    identifiers: Identifiers,
    inputs: pd.DataFrame,
    group: str | None,
    curves: pd.Series | None,
    notes: list[str],
) -> Grouping:
    if group:
        return Grouping(require_labels(reader, group, inputs.index), group, group)
    if job.data.group == "none":
        return Grouping(inputs.index.to_series().astype("str"), "row")
    if grouping := choose_default_grouping(reader, job.case, identifiers, inputs, notes):
        return grouping
    if curves is not None and curves.nunique() > 1:
        return Grouping(curves.astype("str"), "curve")
    return group_replicates(inputs, notes)


def _read_other_columns(
    reader: ColumnReader, known: Collection[str], needed: Collection[str], notes: list[str]
) -> dict[str, pd.Series]:
    """Every other declared or registered column that the file has, for formulas and reports."""
    columns = {}
    for name in [name for name in reader.specs if name not in known]:
        try:
            is_requested = name in needed or reader.has_column(name)
            if is_requested and (values := reader.read_column(name)) is not None:
                columns[name] = values
        except UserError as error:
            if name in needed:
                raise
            notes.append(f"Left out {name}, which this run does not need. {error}")
    return columns


def _record_join(spec: Column, join: AgsJoin | None) -> Column:
    """Marks the heading that gave the rows, so that `predict` joins a new file in the same way."""
    source = get_source(spec)
    if not (join and source and source.header.split()[0] == join.heading):
        return spec
    return spec.model_copy(update={"source": source.model_copy(update={"within": join.within})})


def _make_input_notes(
    reader: ColumnReader, frame: pd.DataFrame, inputs: list[str], is_imputed: bool
) -> list[str]:
    notes = [
        f"{name} is missing on {missing_rows}, and is filled from the training rows."
        for name in inputs
        if is_imputed and (missing_rows := format_missing_rows(frame[name]))
    ]
    if len(notes) > _MAX_MISSING_NOTES:
        counts = frame[inputs].isna().sum()
        listed = ", ".join(f"{name} on {n:,}" for name, n in counts[counts > 0].items())
        notes = [f"Missing inputs are filled from the training rows: {listed} rows."]
    notes += [f"Read '{name}' as categories." for name in inputs if reader.specs[name].text]
    used = {*reader.source.values(), "origin"}
    if unused := [header for header in reader.headers if header not in used]:
        notes.append(f"Did not use the columns {', '.join(unused)}: nothing asks for them.")
    return notes
