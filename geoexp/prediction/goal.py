"""What `geoexp solve` is asked for, and how its rows are read."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import isfinite
from numbers import Real
from typing import Any, Literal, Self

import pandas as pd

from geoexp.data.derived import list_dependencies
from geoexp.errors import UserError, suggest_name
from geoexp.expressions import Expression
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.query import Query, TableSource
from geoexp.schema import SchemaColumn

type Quantity = Literal["predicted", "lower", "upper", "factored"]

QUANTITIES: tuple[Quantity, ...] = ("factored", "predicted", "lower", "upper")


@dataclass(frozen=True)
class Goal:
    """`required` is in the target's unit, or is the header of a column with each row's value."""

    find: str
    quantity: Quantity
    required: float | str

    @classmethod
    def from_settings(cls, find: str, settings: Mapping[str, Any]) -> tuple[Self, dict[str, Any]]:
        """The goal, and the settings that are not part of it."""
        given = [name for name in QUANTITIES if name in settings]
        if len(given) != 1:
            raise UserError(
                f"solve needs one of {', '.join(f'{name}=' for name in QUANTITIES)}, "
                f"and got {len(given)}."
            )
        others = dict(settings)
        required = others.pop(given[0])
        if not isinstance(required, str) and not (
            isinstance(required, Real) and isfinite(required)
        ):
            raise UserError(f"{given[0]}={required} is neither a finite number nor a column.")
        if isinstance(required, str) and re.fullmatch(
            r"[-+]?[\d.]+(,[\d.]+|\s*[a-zA-Z]+)", required
        ):
            raise UserError(f"{given[0]}={required}: give a plain number, in the target's unit.")
        return cls(
            str(find), given[0], required if isinstance(required, str) else float(required)
        ), others

    def __str__(self) -> str:
        required = self.required
        value = f"the column {required}" if isinstance(required, str) else f"{required:.12g}"
        return f"{self.find} at which {self.quantity} reaches {value}"


def read_inverse_query(
    predictor: Predictor, goal: Goal, table: TableSource, tests: TableSource | None
) -> Query:
    """The file may lack the input to find, and the columns that are derived from it."""
    _check_goal(predictor, goal)
    schema = predictor.schema
    unknown = {goal.find, *list_derived_rules(predictor, goal.find)}
    unknown |= {n for n in schema.specs if goal.find in list_dependencies(n, schema.specs)}
    formulas = {name for name in unknown if schema.specs[name].formula}
    names = (*schema.required, *schema.optional)
    required = [name for name in schema.required if name not in unknown]
    required += [
        source
        for name in formulas & set(names)
        for source in list_dependencies(name, schema.specs)
        if source not in unknown
    ]
    specs = schema.specs
    if isinstance(column := goal.required, str):
        if column in specs and column != predictor.target.name:
            raise UserError(
                f"{goal.quantity}={column} names another quantity. Give a number, or a column "
                f"with the required {predictor.target.name} of each row."
            )
        target = specs[predictor.target.name]
        specs = {
            column: SchemaColumn(unit=target.unit, also_as=target.also_as, aliases=(column,))
        } | specs
        required.append(column)
    optional = tuple(name for name in names if name not in {*required, *formulas})
    changes = {"specs": specs, "optional": optional}
    schema = schema.model_copy(update=changes | {"required": tuple(dict.fromkeys(required))})
    return Query.from_sources(predictor, table, tests, schema)


def get_training_values(predictor: Predictor, name: str) -> pd.Series:
    """Of a column that the model reads only through a derived one, the minimum and the maximum."""
    if name in predictor.training.frame:
        return predictor.training.frame[name].dropna()
    source = predictor.schema.specs[name].source
    return pd.Series(source and source.range, dtype=float)


def list_derived_rules(predictor: Predictor, source: str) -> dict[str, Expression]:
    """The case's rule for each of the model's columns that it can derive from `source`."""
    schema = predictor.schema
    names = {*schema.required, *schema.optional}
    return {
        name: rule
        for name in sorted(names)
        for rule in map(Expression.from_text, reversed(schema.specs[name].derive))
        if source in rule.variables and set(rule.variables) <= names
    }


def _check_goal(predictor: Predictor, goal: Goal) -> None:
    specs, calibration, target = predictor.schema.specs, predictor.calibration, predictor.target
    if target.classes:
        raise UserError(f"solve needs a numeric target, and {target.name} has classes.")
    read = [
        s for name in predictor.schema.required for s in (*list_dependencies(name, specs), name)
    ]
    names = [
        name
        for name in dict.fromkeys(read)
        if not (
            specs[name].text or specs[name].formula or get_training_values(predictor, name).empty
        )
    ]
    if goal.find not in names:
        hint = suggest_name(goal.find, names)
        raise UserError(f"find={goal.find} is not a numeric input of this model. {hint}")
    if goal.quantity == "factored" and not calibration.resistance_factor:
        cause = calibration.missing_factor_reason or "its case has no design value"
        raise UserError(f"factored= needs a φ, and this model has none: {cause}. Use predicted=.")
    if goal.quantity in ("lower", "upper") and not calibration.interval:
        raise UserError(
            f"{goal.quantity}= needs an interval, and this model has none. Use predicted=."
        )
