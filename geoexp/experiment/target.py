"""Describes a table's target, and validates it against the evaluation."""

import re
import shlex
from typing import get_args

from geoexp.config.evaluation import ClassificationMetric, RegressionMetric
from geoexp.config.job import Job
from geoexp.data.table import Table
from geoexp.errors import UserError, suggest_name
from geoexp.expressions.text import quote_label, quote_name
from geoexp.schema import Target

_AFFIRMATIVE = r"1(\.0)?|y|yes|true|pos(itive)?|ja|oui|s[iíì]m?|是|да|fail\w*|un(safe|stable)"
_NEGATIVE = r"0(\.0)?|n|none|false|neg(ative)?|nein|否|нет|safe|stable|(no|not|non)(\b|_).*|non\w+"


def describe_target(job: Job, table: Table) -> Target:
    spec = table.specs[table.target]
    is_ordered = bool(job.case.classes) and table.target == job.case.target
    _check_metric(job.evaluation.metric, table)
    _check_classes(job, table)
    return Target(
        name=table.target,
        label=spec.label or table.target,
        unit=spec.unit,
        classes=table.classes,
        ordered=is_ordered,
        positive_class=_choose_positive_class(job.data.positive_class, table, is_ordered),
    )


def _choose_positive_class(name: str | None, table: Table, is_ordered: bool) -> str | None:
    """Of two classes: the worse, else the one that says that the event occurred, else the rarer."""
    classes = table.classes
    if name is not None and len(classes) != 2:
        raise UserError(
            f"data.positive_class={name} needs two classes; {table.target} has {len(classes)}."
        )
    if name is not None and name not in classes:
        raise UserError(f"data.positive_class={name} is no class. {suggest_name(name, classes)}")
    if name is not None or len(classes) != 2:
        return name

    def rank_class(label: str) -> tuple[int, ...]:
        is_affirmative, is_negative = (
            bool(re.fullmatch(pattern, label.casefold())) for pattern in (_AFFIRMATIVE, _NEGATIVE)
        )
        return is_affirmative - is_negative, -(table.observed == label).sum()

    return classes[-1] if is_ordered else max(reversed(classes), key=rank_class)


def _check_metric(metric: str | None, table: Table) -> None:
    allowed = get_args(ClassificationMetric if table.classes else RegressionMetric)
    if metric not in (None, *allowed):
        raise UserError(
            f"evaluation.metric={metric} does not apply to {table.target}. "
            f"Choose from: {', '.join(allowed)}."
        )
    if metric in ("mape", "log_rmse") and (count := (table.observed <= 0).sum()):
        raise UserError(
            f"evaluation.metric={metric} needs a positive target, and {table.target} is 0 or less "
            f"on {count} row(s). Use evaluation.metric=mae."
        )


def _check_classes(job: Job, table: Table) -> None:
    min_rows = job.evaluation.folds if job.evaluation.name == "kfold" else 2
    min_rows = min(min_rows, table.groups.nunique())
    for name in table.classes:
        groups = table.groups[table.observed == name]
        condition = f"{quote_name(table.target)} != {quote_label(name)}"
        advice = f"Leave it out with {shlex.quote(f'data.filter={condition}')}"
        if len(groups) < 2:
            raise UserError(
                f"Class '{name}' has {len(groups)} row(s), so no split can both train and test on "
                f"it. {advice}."
            )
        if groups.nunique() < 2 <= table.groups.nunique():
            raise UserError(
                f"Class '{name}' occurs in one {table.grouping} only, so no split can both train "
                f"and test on it. {advice}, or name a finer data.group."
            )
        if len(groups) < min_rows:
            raise UserError(
                f"Class '{name}' has {len(groups)} rows, too few for {min_rows} folds. {advice}, "
                f"or set evaluation.folds={len(groups)}."
            )
