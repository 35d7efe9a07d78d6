"""Resolves the target, and the columns that label rows."""

import re

import numpy as np
import pandas as pd

from geoexp.config.case import Case, Task
from geoexp.config.data import Data
from geoexp.data.cells import format_row_numbers, is_missing
from geoexp.data.columns import ColumnReader
from geoexp.data.headers import find_header
from geoexp.errors import UserError, suggest_name

MAX_CATEGORIES = 50
_MAX_CLASS_CODES = 12
# Counts and ratings are ordered, so a regression on them is meaningful.
_ORDERED_NAME = re.compile(
    r"^n$|\b(count|number|no\. of|blows?|spt|grade|level|rating|rank|score)\b", re.I
)


def choose_target(
    reader: ColumnReader, case: Case, data: Data
) -> tuple[str, pd.Series, tuple[str, ...]]:
    """The target's name, its values, and its classes if it has any."""
    if not (requested := data.target or case.target):
        raise UserError(
            f"Name the column to predict with data.target=. {suggest_name('', reader.headers)}"
        )
    task = data.task or (case.task if requested == case.target else None)
    is_task_given = task is not None or requested in case.columns
    if not is_task_given and requested not in reader.specs:
        task = _infer_task(reader, requested)
    name = reader.register_column(requested, "data.target", text=task == "classification")
    if task:
        reader.specs[name] = reader.specs[name].model_copy(
            update={"text": task == "classification"}
        )
    observed = reader.require_column(name, ", or use case=custom").rename(name)
    if not reader.specs[name].text:
        if not is_task_given:
            _check_class_codes(observed, reader)
        return name, observed, ()
    if case.classes and name == case.target:
        observed = reader.read_classes(name, case.classes).rename(name)
        return name, observed, tuple(label for label in case.classes if label in set(observed))
    if observed.nunique() > MAX_CATEGORIES:
        raise UserError(
            f"'{name}' has {observed.nunique()} classes, and the limit is {MAX_CATEGORIES}. "
            "For a number, set data.task=regression."
        )
    return name, observed, tuple(sorted(observed.dropna().unique()))


def register_label_column(reader: ColumnReader, name: str | None, key: str) -> str | None:
    """The canonical name of the column that the setting `key` names, or None if it is unset."""
    if name is None or name == "none":
        return None
    canonical_name = reader.register_column(name, key, text=True)
    reader.require_column(canonical_name)
    return canonical_name


def require_labels(reader: ColumnReader, name: str, rows: pd.Index) -> pd.Series:
    values = reader.require_column(name)[rows]
    if missing_rows := format_missing_rows(values):
        raise UserError(
            f"Column '{reader.source.get(name, name)}' is empty on {missing_rows}. Every row "
            "needs its label: fill it in, under merged cells too."
        )
    return format_labels(values)


def format_labels(values: pd.Series) -> pd.Series:
    """Numbers as labels, so that 7.2 and 7.20 are one."""
    if not pd.api.types.is_numeric_dtype(values):
        return values
    return values.map("{:.12g}".format, na_action="ignore").astype("str")


def format_missing_rows(values: pd.Series) -> str:
    """The rows with no value, in words; empty text if there are none."""
    return format_row_numbers(values.index[values.isna()]) if values.isna().any() else ""


def _infer_task(reader: ColumnReader, requested: str) -> Task | None:
    if (header := find_header(requested, reader.headers)) is None:
        return None
    cells = reader.raw_table.format_column(header)
    is_class = not reader.is_numeric(header) or cells[~is_missing(cells)].nunique() == 2
    return "classification" if is_class else "regression"


def _check_class_codes(observed: pd.Series, reader: ColumnReader) -> None:
    """A few repeated whole numbers may be codes of classes, which must not be regressed."""
    spec, values = reader.specs[str(observed.name)], np.unique(observed.dropna())
    if (
        2 < len(values) <= min(_MAX_CLASS_CODES, observed.count() / 3)
        and (values % 1 == 0).all()
        and (np.ptp(values) < _MAX_CLASS_CODES or len(values) <= observed.count() / 8)
        and not (spec.unit or _ORDERED_NAME.search(spec.label.replace("_", " ")))
    ):
        raise UserError(
            f"The target '{observed.name}' has only the values "
            f"{', '.join(f'{value:g}' for value in values)}. Set data.task=classification if they "
            "are codes of classes, or data.task=regression if they are quantities."
        )
