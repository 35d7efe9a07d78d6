"""Binds an equation to a table: its columns' names and units, and its published range."""

from dataclasses import replace
from typing import Any

import numpy as np

from geoexp.config.case import Column, PublishedEquation
from geoexp.config.equation_models import get_published_equation
from geoexp.config.job import Job
from geoexp.errors import UserError
from geoexp.estimators.equation import Equation
from geoexp.expressions import Expression
from geoexp.schema import TableSchema
lazy from geoexp.units import convert_values


def bind_equation(estimator: Equation, job: Job, table: TableSchema) -> Equation:
    """A copy whose formula is in the table's names and units."""
    if not estimator.formula:
        return estimator
    expression, validity = Expression.from_text(estimator.formula), None
    expression.check_variables([*expression.variables, *(s.label for s in table.specs.values())])
    if published := get_published_equation(job):
        expression, validity = _convert_units(expression, published, job)
    expression = expression.rename_variables(table.resolved_names)
    if expression.is_condition and not table.target.classes:
        raise UserError(
            f"model.formula is a condition, but {table.target.name} is a number. For two classes, "
            "set data.task=classification."
        )
    validity = None if estimator.free_constants else validity
    source = published.source if published else ""
    return replace(estimator, formula=str(expression), validity=validity, source=source)


def bind_case_equations(job: Job, table: TableSchema) -> dict[str, dict[str, Any]]:
    """For `auto`: the settings of each of the case's equations, with its constants left free."""
    target, is_log = table.target, job.prepare.target_transform == "log"
    if target.name != job.case.target or len(target.classes) > 2 or is_log:
        return {}
    equations = {}
    for name, published in job.case.equations.items():
        expression, _ = _convert_units(Expression.from_text(published.formula), published, job)
        equations[name] = {
            "formula": str(expression),
            "free_constants": published.constants,
            "positive_class": target.positive_index,
        }
    return equations


def _convert_units(
    expression: Expression, published: PublishedEquation, job: Job
) -> tuple[Expression, dict[str, tuple[float, float]]]:
    validity, conversions = dict(published.range), {}
    for name, unit in published.units.items():
        try:
            spec = job.case.columns.get(name, Column())
            offset, unit_value = convert_values(np.array([0.0, 1.0]), unit, spec).tolist()
        except ValueError as error:
            raise UserError(f"case.equations.{job.model.name}.units.{name}: {error}.") from error
        scale = unit_value - offset
        if name in validity:
            validity[name] = offset + scale * validity[name][0], offset + scale * validity[name][1]
        if (offset, scale) == (0, 1):
            continue
        if name == job.case.target:
            text = f"{scale}*x + {offset}" if offset else f"{scale}*x"
            expression = Expression.from_text(text).substitute_variables({"x": expression})
        else:
            text = f"(x - {offset})/{scale}" if offset else f"x/{scale}"
            conversions[name] = Expression.from_text(text).rename_variables({"x": name})
    return expression.substitute_variables(conversions), validity
