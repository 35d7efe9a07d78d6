"""Passes the trends of `case.physics.monotone` to the estimators that can keep them."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np
import pandas as pd

from geoexp.config.job import Job
from geoexp.data.derived import compute_derived_columns, list_source_columns
from geoexp.errors import UserError, suggest_name
from geoexp.estimators.base import Estimator
from geoexp.estimators.monotonicity import find_directions
from geoexp.schema import TableSchema

# A derived column's direction is probed on positive values between these powers of ten.
_PROBE_EXPONENTS = (-2, 3)
_PROBE_ROW_COUNT = 29


def get_declared_trends(job: Job, table: TableSchema) -> dict[str, int]:
    """The direction of the target, or of the positive class, along each of the table's columns."""
    case, target, declared = job.case, table.target, job.case.physics.monotone
    numeric = [name for name, spec in (case.columns | table.specs).items() if not spec.text]
    for name in declared.keys() - numeric:
        hint = suggest_name(name, numeric)
        raise UserError(f"case.physics.monotone names '{name}', not a numeric column. {hint}")
    # The case's trends are those of its own target, not of another of its columns.
    is_other_column = case.target not in (None, target.name) and target.name in case.columns
    if is_other_column and not case.columns[target.name].restates_target:
        return {}
    if declared and len(target.classes) > 2:
        raise UserError(
            f"case.physics.monotone needs a numeric target or two classes, and {target.name} has "
            f"{len(target.classes)}."
        )
    return {name: trend for name, trend in declared.items() if name in table.specs}


def constrain_estimator(estimator: Estimator, job: Job, table: TableSchema) -> Estimator:
    """A copy with the trends as its constraints, unless the user has set `model.monotone`."""
    declared, target = get_declared_trends(job, table), table.target
    trends = _find_derived_trends(declared, table) | declared
    # An estimator's constraints refer to the second of two classes.
    sign = -1 if target.classes and target.positive_class == target.classes[0] else 1
    monotone = {name: sign * trend for name, trend in trends.items() if name in table.inputs}
    settings = {item.name: getattr(estimator, item.name) for item in fields(estimator)}
    changes: dict[str, Any] = {}
    if monotone and settings.get("monotone", False) is None:
        changes["monotone"] = monotone
    if physics := settings.get("physics"):
        # A physical member cannot be fitted to the logarithm that the other members receive.
        update: dict[str, Any] = {"members": ()} if job.prepare.target_transform == "log" else {}
        update |= {"monotone": monotone} if physics == job.case.physics else {}
        changes["physics"] = physics.model_copy(update=update)
    return replace(estimator, **changes)


def _find_derived_trends(declared: Mapping[str, int], table: TableSchema) -> dict[str, int]:
    """The trend of each derived input that follows all the trends of its sources."""
    trends: dict[str, int] = {}
    rng = np.random.default_rng(0)
    for name in table.inputs:
        sources = list_source_columns(name, table.specs)
        if source_trends := {source: declared[source] for source in sources if source in declared}:
            exponents = rng.uniform(*_PROBE_EXPONENTS, (_PROBE_ROW_COUNT, len(sources)))
            directions = find_directions(
                lambda rows, name=name: compute_derived_columns(rows, table.specs)[name].to_numpy(),  # type: ignore[misc]
                pd.DataFrame(10**exponents, columns=sources),
                source_trends,
            )
            trends |= {name: directions.pop()} if len(directions) == 1 else {}
    return trends
