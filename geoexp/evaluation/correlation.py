"""Pearson's correlation with its p-value."""

import numpy as np
import pandas as pd
from scipy.special import betainc


def compute_correlations(columns: pd.DataFrame, other: pd.Series) -> pd.DataFrame:
    """For each column against `other`: r, its adjusted square and two-sided p, and the pairs."""
    with np.errstate(divide="ignore", invalid="ignore"):
        r = columns.corrwith(other)
    pairs = columns[other.notna()].count()
    p = betainc((pairs - 2) / 2, 0.5, (1 - r**2).clip(0, 1))
    adjusted = 1 - (1 - r**2) * (pairs - 1) / (pairs - 2).where(pairs > 2)
    return pd.DataFrame({"r": r, "adjusted R²": adjusted, "p": p, "pairs": pairs})
