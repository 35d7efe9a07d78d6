"""Applies `data.derived_columns` and `data.filter`, whose names are as the user types them."""

from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd

from geoexp.config.case import Column
from geoexp.data.cells import format_row_numbers
from geoexp.data.columns import ColumnReader
from geoexp.data.derived import evaluate_rows, list_dependencies
from geoexp.data.headers import parse_header
from geoexp.errors import UserError, suggest_name
from geoexp.expressions import Expression


def register_derived_columns(reader: ColumnReader, formulas: dict[str, str]) -> None:
    """Adds a spec with a `formula` for each. A formula may read the columns defined before it."""
    for heading, text in formulas.items():
        key, parsed = f"data.derived_columns.{heading}", parse_header(heading).default
        formula, name = _resolve_expression(reader, text, key), parsed.name
        spec = reader.specs.get(name, Column(label=name, unit=parsed.unit))
        if any(name in (var, *list_dependencies(var, reader.specs)) for var in formula.variables):
            raise UserError(f"{key}: the formula reads {name} itself. Give the column a new name.")
        if parsed.unit not in ("", spec.unit):
            raise UserError(
                f"{key}: the case has {name} in {spec.unit}. Write the formula for that unit."
            )
        reader.specs[name] = spec.model_copy(update={"formula": str(formula)})


def explain_derived_columns(reader: ColumnReader, rows: pd.Index) -> Iterator[str]:
    """A note for each formula, with the rows whose values lie outside its domain."""
    for name, spec in reader.specs.items():
        if spec.formula:
            formula = Expression.from_text(spec.formula)
            sources = _read_variables(reader, formula).loc[rows].dropna()
            undefined = sources[evaluate_rows(formula, sources).isna()]
            yield f"Derived {name} = {formula}."
            if len(undefined.index):
                reason = formula.explain_missing(undefined)[0]
                yield f"{name} has no value on {format_row_numbers(undefined.index)}: {reason}."


def filter_rows(reader: ColumnReader, text: str) -> tuple[pd.Index, list[str]]:
    """The rows on which the condition `text` is true, and notes on the others."""
    condition = _resolve_expression(reader, text, "data.filter")
    if not condition.is_condition:
        raise UserError(f"data.filter: '{text}' is not a condition, such as \"depth < 30\".")
    values = evaluate_rows(condition, _read_variables(reader, condition))
    rows = values.index[values == 1]
    if rows.empty:
        raise UserError(f"data.filter: no row of {reader.raw_table.name} satisfies {condition}.")
    note = f"data.filter kept {len(rows):,} of {len(values):,} rows, those with {condition}."
    if values.isna().any():
        note += f" It has no value on {format_row_numbers(values.index[values.isna()])}."
    return rows, [note]


def _resolve_expression(reader: ColumnReader, text: str, key: str) -> Expression:
    """The expression over canonical names."""
    with _prefix_errors(key):
        expression = Expression.from_text(text)
        names = [parsed.default.name for parsed in reader.headers.values()]
        typed_names = filter(reader.has_column, expression.variables)
        expression.check_variables([*names, *reader.specs, *typed_names])
    expression = expression.rename_variables(
        {name: reader.register_column(name, key) for name in expression.variables}
    )
    with _prefix_errors(key):
        columns = _read_variables(reader, expression)
        expression.evaluate_rows(columns.head(1))  # raises if text is used as a number
    for name, labels in expression.labels.items():
        known = [str(label) for label in columns[name].dropna().unique()]
        for label in labels:
            if label.casefold() not in map(str.casefold, known):
                raise UserError(
                    f"{key}: '{name}' has no label '{label}'. {suggest_name(label, known)}"
                )
    return expression


def _read_variables(reader: ColumnReader, expression: Expression) -> pd.DataFrame:
    columns = {name: reader.require_column(name) for name in expression.variables}
    return pd.DataFrame(columns, reader.raw_table.text.index)


@contextmanager
def _prefix_errors(key: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{key}: {error}") from error
