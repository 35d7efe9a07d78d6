"""Joins headings of other groups to the rows of one heading, by sample or by nearest depth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from geoexp.data.ags.investigation import HOLE, PROJECT, HeadingValues, Investigation
from geoexp.data.table import AgsJoin
from geoexp.errors import UserError
from geoexp.units import is_unit

DEPTH = "depth"
DEFAULT_WITHIN = 0.5
# From the most to the least preferred.
_MATCH_KINDS = ("sample", "depth", "hole", "project")
_HOLE_KEYS = ["project", "hole"]


def join_headings(
    investigation: Investigation, anchor: str, headings: Sequence[str], within: float
) -> tuple[pd.DataFrame, AgsJoin, list[str]]:
    """The cells, with a row for each value of `anchor`; their join; and notes. `within` is in m."""
    anchor_values, group_name = (
        investigation.read_heading(anchor),
        investigation.group_names[anchor],
    )
    rows, notes = anchor_values.rows, list(anchor_values.notes)
    if rows.empty:
        raise UserError(" ".join([f"The heading {anchor} has no values.", *notes]))
    notes.insert(0, f"Took a row for each value of {anchor}; data.target names another heading.")
    is_shared = rows.groupby("hole")["project"].transform("nunique") > 1
    holes = rows["hole"].mask(is_shared, rows["project"] + "/" + rows["hole"])
    columns = {PROJECT: rows["project"], HOLE: holes, f"{DEPTH} (m)": rows["depth"]}
    columns[_format_header(anchor_values)] = rows["value"]
    audit = {"row": rows.index.to_series(), "file": rows["file"], "line": rows["line"]} | columns
    own_headings = {
        heading
        for file in investigation.files
        if group_name in file.groups
        for heading in file.groups[group_name].headings
    }
    for heading in dict.fromkeys(headings):
        if heading in (anchor, PROJECT, HOLE):
            continue
        values = investigation.read_heading(
            heading, group_name if heading in own_headings else None
        )
        header = _format_header(values)
        if heading in own_headings:
            columns[header] = audit[header] = values.rows["value"].reindex(rows.index)
            continue
        matches = _match_rows(rows, values.rows, within).reindex(rows.index)
        columns[header] = audit[header] = matches["value"]
        audit[f"{heading} match"] = matches["match"]
        audit[f"{heading} distance (m)"] = matches["distance"]
        audit[f"{heading} line"] = matches["line"].astype("Int64")
        notes += [*values.notes, _describe_matches(heading, matches, within)]
    labels = tuple(header for header in columns if header in investigation.label_headings)
    return pd.DataFrame(columns), AgsJoin(anchor, within, labels, pd.DataFrame(audit)), notes


def _format_header(values: HeadingValues) -> str:
    return f"{values.heading} ({values.unit})" if is_unit(values.unit) else values.heading


def _match_rows(rows: pd.DataFrame, values: pd.DataFrame, within: float) -> pd.DataFrame:
    """For each of `rows` with a match: its value, line, kind of match and distance."""
    left = rows.drop(columns=["file", "line", "value", "base"]).reset_index(names="row")
    right = values.rename(columns={"depth": "top", "specimen": "other_specimen"})
    is_sampled, has_depth, has_hole = (
        right["sample"] != "",
        right["top"].notna(),
        right["hole"] != "",
    )
    located = right[has_depth].drop(columns="sample")
    candidates = {
        "sample": left.merge(right[is_sampled], on=[*_HOLE_KEYS, "sample"]),
        "depth": _pair_by_depth(left.dropna(subset="depth"), located),
        # Only groups that have no depths at all, such as LOCA, describe a whole hole.
        "hole": left.merge(
            right[has_hole & ~has_depth.any()].drop_duplicates(_HOLE_KEYS), on=_HOLE_KEYS
        ),
        "project": left.merge(
            right[~has_hole & ~has_depth].drop_duplicates("project"), on="project"
        ),
    }
    pairs = pd.concat(
        [
            frame.assign(match=kind, rank=_MATCH_KINDS.index(kind))
            for kind, frame in candidates.items()
        ]
    )
    nearest = pairs["depth"].clip(pairs["top"], np.fmax(pairs["base"], pairs["top"]))
    pairs["distance"] = (pairs["depth"] - nearest).abs().round(6).where(pairs["top"].notna())
    pairs = pairs[(pairs["match"] != "depth") | (pairs["distance"] <= within)]
    # A depth on the boundary of two strata is in the lower one.
    pairs = pairs.assign(
        is_above=pairs["base"] <= pairs["depth"],
        is_other_specimen=pairs["specimen"] != pairs["other_specimen"],
    )
    order = ["rank", "distance", "is_above", "is_other_specimen", "top", "line"]
    return pairs.sort_values(order).drop_duplicates("row").set_index("row")


def _pair_by_depth(left: pd.DataFrame, right: pd.DataFrame) -> pd.DataFrame:
    """Each row with the nearest point above and below it in its hole, and with every interval."""
    is_interval = right["base"] > right["top"]
    points = right[~is_interval].drop_duplicates([*_HOLE_KEYS, "top"]).sort_values("top")
    left = left.sort_values("depth")
    neighbors = [
        pd.merge_asof(left, points, left_on="depth", right_on="top", by=_HOLE_KEYS, direction=side)
        for side in ("backward", "forward")
    ]
    return pd.concat([*neighbors, left.merge(right[is_interval], on=_HOLE_KEYS)])


def _describe_matches(heading: str, matches: pd.DataFrame, within: float) -> str:
    labels = {"sample": "from the same sample", "depth": f"within data.within={within:g} m"}
    labels |= {"hole": "by hole", "project": "by project"}
    counts = matches["match"].value_counts()
    kinds = [f"{counts[kind]:,} {labels[kind]}" for kind in _MATCH_KINDS if kind in counts]
    details = ", ".join(kinds) or f"none is within data.within={within:g} m"
    return f"{heading} matched {counts.sum():,} of {len(matches):,} rows: {details}."
