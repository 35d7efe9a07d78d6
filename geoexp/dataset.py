"""The rows that a model is trained on."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from geoexp.arrays import Ints

# The column that identifies the points of one curve, for the retention models.
CURVE_COLUMN = "(curve)"
_LARGE_ROW_COUNT, _LARGE_GROUP_COUNT = 1000, 100


@dataclass(frozen=True)
class Dataset:
    """Input columns, targets, and each row's group and site. Classes are encoded from 0."""

    frame: pd.DataFrame
    y: Any
    groups: Ints
    sites: Ints | None = None

    @property
    def is_large_sample(self) -> bool:
        """Whether further held-out rows would barely change a comparison or a quantile."""
        return len(self.y) >= _LARGE_ROW_COUNT and len(np.unique(self.groups)) >= _LARGE_GROUP_COUNT

    def select_rows(self, indices: Ints) -> Dataset:
        sites = None if self.sites is None else self.sites[indices]
        return Dataset(self.frame.iloc[indices], self.y[indices], self.groups[indices], sites)

    def sample_rows(self, max_rows: int | None, seed: int) -> Dataset:
        order = np.random.default_rng(seed).permutation(len(self.y))
        return self.select_rows(np.sort(order[:max_rows]))
