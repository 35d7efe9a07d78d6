"""One or more AGS files as one set of values, each located by project, hole, sample and depth."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from geoexp import units
from geoexp.config.case import Column
from geoexp.data.ags.parser import AgsGroup, parse_groups
from geoexp.data.ags.refusals import BLOW_COUNT_HEADINGS, find_refusals
from geoexp.data.column_names import fold_name
from geoexp.errors import UserError

PROJECT, HOLE = "PROJ_ID", "LOCA_ID"
_SAMPLE_KEYS = ("SAMP_REF", "SAMP_TYPE", "SAMP_ID")
# Identifiers, abbreviations and dates, which can look like numbers.
_LABEL_TYPES = ("ID", "PA", "PT", "PU", "DT", "RL", "YN")
_LABEL_SUFFIXES = ("_ID", "_REF", "_TESN", "_HAM", "_CRED")
_DEPTH_SUFFIXES = ("_DPTH", "_TOP", "_FROM", "_OTOP")


@dataclass(frozen=True)
class AgsFile:
    """`line_offset` makes line numbers unique across files."""

    name: str
    project: str
    groups: dict[str, AgsGroup]
    line_offset: int


@dataclass(frozen=True)
class HeadingValues:
    """The non-empty cells of one heading, indexed by line number plus their file's offset.

    The columns of `rows` are file, line, project, hole, sample, specimen, depth, base and value.
    """

    heading: str
    unit: str
    rows: pd.DataFrame
    notes: list[str]


class Investigation:
    """`group_names` gives the group that holds each heading. `label_headings` hold no numbers."""

    def __init__(self, texts: Sequence[tuple[str, str]]) -> None:
        """`texts` has each file's name and text."""
        self.files: list[AgsFile] = []
        project_names: dict[str, str] = {}
        line_offset = 0
        for name, text in texts:
            groups = parse_groups(text, name)
            project = _identify_project(groups, name, project_names)
            self.files.append(AgsFile(name, project, groups, line_offset))
            line_offset += max((line for g in groups.values() for line in g.lines), default=0)
        self.group_names: dict[str, str] = {}
        self.label_headings: set[str] = set()
        for file in self.files:
            for name, group in file.groups.items():
                # A key such as SAMP_TOP recurs in every child group, but belongs to its own.
                for heading, kind in zip(group.headings, group.types, strict=True):
                    if kind in _LABEL_TYPES or heading.endswith(_LABEL_SUFFIXES):
                        self.label_headings.add(heading)
                    if heading.startswith(f"{name}_") or heading not in self.group_names:
                        self.group_names[heading] = name
        self.read_heading = cache(self._read_heading)

    def _read_heading(self, heading: str, group_name: str | None = None) -> HeadingValues:
        group_name = group_name or self.group_names[heading]
        unit, parts, refusal_count = "", [], 0
        for file in self.files:
            group = file.groups.get(group_name)
            if group is None or heading not in group.headings:
                continue
            cells = make_cell_frame(group)
            file_units = dict(zip(group.headings, group.units, strict=True))
            rows = _locate_rows(cells, file_units, file).assign(value=cells[heading])
            if heading in BLOW_COUNT_HEADINGS:
                is_refusal = find_refusals(cells, file_units)
                refusal_count, rows = refusal_count + is_refusal.sum(), rows[~is_refusal]
            rows = rows[rows["value"] != ""]
            file_unit = file_units[heading] if len(rows) else ""
            unit = unit or file_unit
            if file_unit and not units.is_same_unit(file_unit, unit):
                rows["value"] = _convert_cells(rows["value"], file_unit, unit, file, heading)
            parts.append(rows.set_axis(rows.index + file.line_offset))
        rows = pd.concat(parts)
        # Issues of one project's file repeat its rows, as one file's replicates may do too.
        keys = ["project", "hole", "sample", "specimen", "depth", "value"]
        occurrence = rows.groupby(["file", *keys], dropna=False).cumcount()
        is_revised = self._find_revised_rows(rows, keys[:-1])
        is_repeat = rows[keys].assign(occurrence=occurrence).duplicated() & ~is_revised
        notes = [
            f"{heading}: left out {count:,} {reason}."
            for count, reason in (
                (refusal_count, "refusal(s), whose blow count is only a lower bound"),
                (is_repeat.sum(), "value(s) that an earlier file of the project has"),
                (is_revised.sum(), "value(s) that a later issue of the project revises"),
            )
            if count
        ]
        return HeadingValues(heading, unit, rows[~is_repeat & ~is_revised], notes)

    def _find_revised_rows(self, rows: pd.DataFrame, location: list[str]) -> pd.Series:
        """The values that the last issue with their `location` does not have there.

        Issues are ordered by TRAN_DATE, and then as the files were given.
        """
        issues = sorted(self.files, key=lambda file: _read_issue_date(file.groups))
        rank = rows["file"].map({file.name: index for index, file in enumerate(issues)})
        ranked = rows.assign(rank=rank)
        last_of_location, last_of_value = (
            ranked.groupby(keys, dropna=False)["rank"].transform("max")
            for keys in (location, [*location, "value"])
        )
        return last_of_value < last_of_location


def make_cell_frame(group: AgsGroup) -> pd.DataFrame:
    cells = pd.DataFrame(group.rows, group.lines, group.headings, dtype="str")
    return cells.apply(lambda column: column.str.strip()) if group.rows else cells


def _read_first_row(groups: dict[str, AgsGroup], name: str) -> dict[str, str]:
    group = groups.get(name, AgsGroup())
    return dict(zip(group.headings, group.rows[0], strict=True)) if group.rows else {}


def _read_issue_date(groups: dict[str, AgsGroup]) -> pd.Timestamp:
    """The earliest possible time if TRAN_DATE is absent, or not in the format's yyyy-mm-dd."""
    text = _read_first_row(groups, "TRAN").get("TRAN_DATE", "")
    date = pd.to_datetime(text.strip()[:10], format="%Y-%m-%d", errors="coerce")
    return pd.Timestamp.min if pd.isna(date) else date


def _identify_project(groups: dict[str, AgsGroup], file_name: str, names: dict[str, str]) -> str:
    """A label that the files of one project share. `names` maps the labels so far to PROJ_NAME."""
    fields = _read_first_row(groups, "PROJ")
    label, name = fields.get(PROJECT, "").strip() or file_name, fields.get("PROJ_NAME", "").strip()
    # Two contractors may use one number, so files with different project names stay apart.
    shorter, longer = sorted(map(fold_name, (names.setdefault(label, name), name)), key=len)
    return label if shorter in longer else f"{label} ({name})"


def _locate_rows(cells: pd.DataFrame, file_units: dict[str, str], file: AgsFile) -> pd.DataFrame:
    def read_depth(heading: str | None) -> pd.Series:
        if heading is None or heading not in cells:
            return pd.Series(np.nan, cells.index)
        text = cells[heading].str.replace(",", ".")
        depth = pd.to_numeric(text, errors="coerce").astype(float)
        if (is_invalid := (text != "") & ~np.isfinite(depth)).any():
            line = is_invalid.idxmax()
            raise UserError(
                f"{file.name}, line {line}: the depth {heading} is '{cells[heading][line]}', "
                "which is not a number. Correct it."
            )
        return _convert_numbers(depth, file_units[heading] or "m", "m", file, heading)

    def find_heading(suffixes: Sequence[str]) -> str | None:
        return next((name for end in suffixes for name in cells if name.endswith(end)), None)

    blank = pd.Series("", cells.index)
    sample, base = blank, read_depth(None)
    if "SAMP_TOP" in cells:
        top = read_depth("SAMP_TOP")
        depth = read_depth("SPEC_DPTH").fillna(top)
        references = [cells.get(key, blank).str.upper() for key in _SAMPLE_KEYS]
        sample = top.round(3).astype("str").fillna("").str.cat(references, sep="|")
    else:
        depth = read_depth(find_heading(_DEPTH_SUFFIXES))
        base = read_depth(find_heading(("_BASE", "_TO")))
    columns = {"file": file.name, "line": cells.index, "project": file.project}
    columns |= {"hole": cells.get(HOLE, blank), "sample": sample}
    columns |= {"specimen": cells.get("SPEC_REF", blank), "depth": depth, "base": base}
    return pd.DataFrame(columns, cells.index)


def _convert_cells(
    cells: pd.Series, unit: str, target_unit: str, file: AgsFile, heading: str
) -> pd.Series:
    """Words such as NP stay as they are."""
    numbers = pd.to_numeric(cells, errors="coerce").astype(float)
    if (is_unclear := numbers.isna() & cells.str.contains(r"\d")).any():
        line = is_unclear.idxmax()
        raise UserError(
            f"{file.name}, line {line}: {heading} is '{cells[line]}', which cannot be converted "
            f"from {unit} to the {target_unit} of the other files. Write a plain number."
        )
    converted = _convert_numbers(numbers, unit, target_unit, file, heading)
    return converted.map("{:.12g}".format).where(numbers.notna(), cells)


def _convert_numbers(
    numbers: pd.Series, unit: str, target_unit: str, file: AgsFile, heading: str
) -> pd.Series:
    if units.is_same_unit(unit, target_unit):
        return numbers
    try:
        converted = units.convert_values(numbers.to_numpy(), unit, Column(unit=target_unit))
    except ValueError as error:
        raise UserError(f"{file.name}, UNIT row of {heading}: {error}. Correct it.") from error
    return pd.Series(converted, numbers.index)
