"""Chooses the inputs: those that the user or the case lists, or else every suitable column."""

from collections.abc import Collection, Iterable

import numpy as np
import pandas as pd

from geoexp.config.case import Case, Column
from geoexp.data.column_names import fold_name, is_controlled_quantity_name
from geoexp.data.columns import ColumnReader
from geoexp.data.derived import list_dependencies, list_source_columns
from geoexp.data.identifiers import Identifiers
from geoexp.data.roles import MAX_CATEGORIES
from geoexp.data.target_leaks import find_target_leaks
from geoexp.errors import UserError

_DATE = r"\d{4}-\d\d-\d\d.*|\d\d?[./-]\d\d?[./-]\d{2,4}"
_SPLIT_LABEL = r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?"


def register_inputs(reader: ColumnReader, names: Iterable[str], key: str) -> list[str]:
    """Canonical names for `names`. A name that ends in ? is used only if it has values."""
    inputs = []
    for name in names:
        if name.endswith("?") and name not in reader.headers:
            name = name.removesuffix("?")
            values = reader.read_column(name) if name in reader.specs else None
            if not (reader.has_column(name) if values is None else values.count()):
                continue
        inputs.append(reader.register_column(name, key))
    return list(dict.fromkeys(inputs))


def check_inputs(
    reader: ColumnReader, case: Case, inputs: Collection[str], target: str, key: str
) -> None:
    """Refuses listed inputs that are the target, or are made from it."""
    for name in inputs:
        if reason := _get_restatement_reason(reader, case, name, target):
            raise UserError(f"{key}: '{name}' cannot be an input, since {reason}. Remove it.")
    sources = list_source_columns(target, reader.specs)
    if sources and all(source in inputs for source in sources):
        raise UserError(
            f"{key}: the target {target} is computed from {', '.join(sources)}, so a model would "
            "only learn that formula. Remove the input that holds the measured result."
        )


def select_inputs(
    reader: ColumnReader,
    case: Case,
    observed: pd.Series,
    identifiers: Identifiers,
    reserved: Collection[str | None],
) -> tuple[list[str], dict[str, str]]:
    """The suitable columns that are not `reserved`, and the reason for leaving out each other."""
    target = str(observed.name)
    reasons: dict[str, str] = {}
    names = []
    for header in reader.headers:
        reason = identifiers.get_exclusion_reason(header)
        is_label = header in identifiers.scopes
        names.append(reader.register_column(header, "data.features", text=is_label or None))
        reasons |= {names[-1]: reason} if reason else {}
    names += [name for name, spec in reader.specs.items() if spec.formula]
    names = [name for name in dict.fromkeys(names) if name not in reserved]
    for name in names:
        reason = (
            reasons.get(name)
            or _get_restatement_reason(reader, case, name, target)
            or (name in list_dependencies(target, reader.specs) and f"{target} is computed from it")
            or _get_unsuitability_reason(
                reader.require_column(name)[observed.notna()], reader.specs[name]
            )
        )
        reasons |= {name: reason} if reason else {}
    candidates = {name: reader.require_column(name) for name in names if name not in reasons}
    # A table with one candidate can only be meant as a relation between it and the target.
    if len(candidates) > 1:
        reasons |= find_target_leaks(pd.DataFrame(candidates), observed, reader.specs)
    for name in candidates:
        if leaks := [
            source
            for source in list_dependencies(name, reader.specs)
            if source in reasons and source in candidates
        ]:
            reasons.setdefault(name, f"it is computed from '{leaks[0]}'")
    return [name for name in names if name not in reasons], {
        name: reasons[name] for name in names if name in reasons
    }


def _get_restatement_reason(reader: ColumnReader, case: Case, name: str, target: str) -> str | None:
    def is_restatement(column: str) -> bool:
        return column == target or (reader.specs[column].restates_target and target == case.target)

    if is_restatement(name):
        return "it is the target, or restates it"
    dependencies = list_dependencies(name, reader.specs)
    if source := next(filter(is_restatement, dependencies), None):
        return f"it is computed from {source}, which gives the target away"
    return None


def _get_unsuitability_reason(values: pd.Series, spec: Column) -> str | None:
    present = values.dropna()
    distinct_count = present.nunique()
    if distinct_count < 2:
        return "it does not vary"
    if fold_name(spec.label) in ("fold", "split"):
        return "it names folds"
    if spec.text:
        if present.str.fullmatch(_SPLIT_LABEL).all():
            return "it names folds"
        if present.str.fullmatch(_DATE).all():
            return "it holds dates"
        if distinct_count > min(MAX_CATEGORIES, max(len(present) / 2, 5)):
            return "it holds names or notes, not categories"
        return None
    is_counter = (
        distinct_count == len(present) > 0.8 * len(values)
        and bool((present % 1 == 0).all())
        and np.ptp(present) < 1.1 * len(values)
    )
    is_measurement = spec.unit or spec.formula or is_controlled_quantity_name(spec.label)
    return "it is a serial number" if is_counter and not is_measurement else None
