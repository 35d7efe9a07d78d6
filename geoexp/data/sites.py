"""The site of each row, for cases that give a design value."""

import numpy as np
import pandas as pd

from geoexp.config.case import Case

# Values differ by rounding if they are within 2.5 %, as tonnes converted with g = 9.81 and 10 are,
# or within both 0.85 units and 6 %.
_CONVERSION_TOLERANCE = 0.025
_ABSOLUTE_TOLERANCE = 0.85
_MAX_ROUNDING_TOLERANCE = 0.06
_MIN_BINNED_VALUE = 10


def assign_sites(
    frame: pd.DataFrame, case: Case, groups: pd.Series, group_column: str | None
) -> tuple[pd.Series | None, str | None]:
    """Each row's site label and the column that gives it; None if no column does.

    The first column of `case.design.sites` with values applies. A numeric one is only a proxy, so
    it yields to a coarser grouping that the case does not declare.
    """
    candidates = case.design.sites if case.design else ()
    column = next((name for name in candidates if name in frame and frame[name].count()), None)
    if column is None:
        return None, None
    is_proxy = pd.api.types.is_numeric_dtype(frame[column])
    sites = merge_rounded_values(frame[column]) if is_proxy else frame[column]
    sites = sites.fillna("unknown")
    is_undeclared = group_column is not None and group_column not in (*case.groups, column)
    if is_proxy and is_undeclared and groups.nunique() < sites.nunique():
        return groups, group_column
    return sites, column


def merge_rounded_values(values: pd.Series) -> pd.Series:
    """A label for each value. Values that differ only by rounding share the label."""
    # Comparing the medians of whole-number bins keeps scatter from chaining 30 to 31.
    bins = values.round().where(values.abs() >= _MIN_BINNED_VALUE, values)
    medians = values.groupby(bins).median()
    magnitude = medians.abs()
    tolerance = np.clip(
        _ABSOLUTE_TOLERANCE, _CONVERSION_TOLERANCE * magnitude, _MAX_ROUNDING_TOLERANCE * magnitude
    )
    clusters = bins.map((medians.diff() >= tolerance).cumsum())
    return values.groupby(clusters).transform("median").map("{:g}".format, na_action="ignore")
