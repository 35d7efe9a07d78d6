"""Chooses the headings that a command names, and joins them into a table."""

import re
from collections.abc import Sequence

import pandas as pd

from geoexp.data.ags.investigation import Investigation
from geoexp.data.ags.join import DEFAULT_WITHIN, join_headings
from geoexp.data.table import AgsJoin
from geoexp.data.table_request import TableRequest
from geoexp.errors import UserError, suggest_name

_HEADING = re.compile(r"([A-Z0-9]{4}_[A-Z0-9]{1,5})( ?[(\[].*)?", re.IGNORECASE)


def join_requested_headings(
    investigation: Investigation, request: TableRequest
) -> tuple[pd.DataFrame, AgsJoin, list[str]]:
    known = investigation.group_names
    for name in _list_headings(request.required_names):
        if name not in known:
            raise UserError(f"The AGS data has no heading {name}. {suggest_name(name, known)}")
    anchors = [name for name in _list_headings(request.row_names) if name in known]
    anchors.sort(key=lambda name: investigation.read_heading(name).rows.empty)
    if not anchors:
        raise UserError(
            "Name the AGS heading whose values make the rows, as in data.target=ISPT_NVAL. "
            "Without a target, geoexp describe lists the headings."
        )
    names = _list_headings([*request.required_names, *request.optional_names])
    within = DEFAULT_WITHIN if request.within is None else request.within
    return join_headings(investigation, anchors[0], [n for n in names if n in known], within)


def _list_headings(names: Sequence[str]) -> list[str]:
    """The names that have the form of a heading, without any unit."""
    return [match[1].upper() for name in names if (match := _HEADING.fullmatch(name))]
