"""A checked table in the case's units."""

from dataclasses import dataclass

import pandas as pd

from geoexp.config.case import Column


@dataclass(frozen=True)
class DataSource:
    name: str
    sha256: str
    synthetic: bool
    credit: str
    caveats: str


@dataclass(frozen=True)
class AgsJoin:
    """`heading` gave the rows. `audit` has each joined value's line, match and distance."""

    heading: str
    within: float
    label_headers: tuple[str, ...]
    audit: pd.DataFrame


@dataclass(frozen=True)
class Table:
    """`frame` is indexed by the file's row, and holds every column that `specs` describes.

    `grouping` says in words what `groups` are, and `group_column` names the column whose labels
    they are, if there is one. `sites` labels each row's site, from `site_column`, where the case
    gives a design value for this target. `curves` numbers the curve of each row.
    `resolved_names` gives the column for each variable of `model.formula`.
    """

    frame: pd.DataFrame
    specs: dict[str, Column]
    inputs: tuple[str, ...]
    target: str
    classes: tuple[str, ...]
    groups: pd.Series
    grouping: str
    group_column: str | None
    sites: pd.Series | None
    site_column: str | None
    curves: pd.Series | None
    folds: pd.Series | None
    strata: pd.Series | None
    breakdown_column: str | None
    resolved_names: dict[str, str]
    source: DataSource
    join: AgsJoin | None
    notes: tuple[str, ...]

    @property
    def observed(self) -> pd.Series:
        return self.frame[self.target]

    def format_heading(self, name: str) -> str:
        return self.specs[name].format_heading(name)
