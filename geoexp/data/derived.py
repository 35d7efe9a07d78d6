"""Columns computed from others: a case's `derive` rules, and the user's `data.derived_columns`."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from geoexp.config.case import Column
from geoexp.errors import UserError
from geoexp.expressions import Expression

if TYPE_CHECKING:
    from geoexp.data.columns import ColumnReader


def derive_column(
    reader: ColumnReader, name: str, dependents: tuple[str, ...] = ()
) -> pd.Series | None:
    """The file's column, with its absent values derived; None if the file allows neither.

    `dependents` are the columns being derived from this one. A rule that reads one is skipped.
    """
    spec, index = reader.specs[name], reader.raw_table.text.index
    if spec.formula:
        formula = Expression.from_text(spec.formula)
        columns = {source: reader.require_column(source) for source in formula.variables}
        values = evaluate_rows(formula, pd.DataFrame(columns, index))
        _check_derived_range(reader, name, values, formula)
        return values
    given = reader.read_given_column(name)
    dependents = (*dependents, name)
    for rule in map(Expression.from_text, spec.derive):
        if given is not None and given.notna().all():
            break
        if any(source in dependents or source not in reader.specs for source in rule.variables):
            continue
        try:
            sources = {var: derive_column(reader, var, dependents) for var in rule.variables}
        except UserError:
            if given is None:
                raise
            continue  # an invalid source must not stop a run that has the column itself
        if any(source is None for source in sources.values()):
            continue
        values = evaluate_rows(rule, pd.DataFrame(sources, index))
        if given is None:
            _check_derived_range(reader, name, values, rule)
            note = f"Derived {name} = {rule}."
        else:
            values = values.where(given.isna() & ~_is_out_of_range(values, spec))
            note = f"Derived {name} = {rule} for {values.count():,} empty cell(s)."
        if values.count() and len(dependents) == 1:
            reader.notes.append(note)
        given = values if given is None else given.fillna(values)
    return given


def evaluate_rows(expression: Expression, frame: pd.DataFrame) -> pd.Series:
    return pd.Series(expression.evaluate_rows(frame), frame.index)


def compute_derived_columns(frame: pd.DataFrame, specs: Mapping[str, Column]) -> pd.DataFrame:
    """`frame` with each `formula` column recomputed, where it has that formula's variables."""
    for name in sorted(specs, key=lambda name: len(list_dependencies(name, specs))):
        if text := specs[name].formula:
            formula = Expression.from_text(text)
            if all(source in frame for source in formula.variables):
                frame = frame.assign(**{name: evaluate_rows(formula, frame)})
    return frame


def list_dependencies(name: str, specs: Mapping[str, Column]) -> list[str]:
    """Every column that the `formula` of `name` reads, directly or through other formulas."""
    text = specs[name].formula if name in specs else None
    variables = Expression.from_text(text).variables if text else ()
    nested = (item for var in variables for item in (*list_dependencies(var, specs), var))
    return list(dict.fromkeys(nested))


def list_source_columns(name: str, specs: Mapping[str, Column]) -> list[str]:
    """The columns of the file that the `formula` of `name` needs; empty if it has no formula."""
    return [source for source in list_dependencies(name, specs) if not specs[source].formula]


def _is_out_of_range(values: pd.Series, spec: Column) -> pd.Series:
    low, high = spec.range or (-float("inf"), float("inf"))
    return (values < low) | (values > high) | (spec.positive & (values <= 0))


def _check_derived_range(
    reader: ColumnReader, name: str, values: pd.Series, formula: Expression
) -> None:
    spec = reader.specs[name]
    if (is_invalid := _is_out_of_range(values, spec)).any():
        row = is_invalid.idxmax()
        raise UserError(
            f"{reader.raw_table.name}, row {row}: {formula} gives {name} = {values[row]:.3g} "
            f"{spec.unit}".strip()
            + f", which cannot be. Check the values and units of {', '.join(formula.variables)}."
        )
