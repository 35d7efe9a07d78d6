"""The distance from a row to its nearest training row, allowing for skew and correlations."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
lazy from scipy.spatial import KDTree

from geoexp.arrays import Floats, Ints
from geoexp.preprocessing.scaling import Scaler

# Added to each variance, so that an exact relation between inputs tolerates rounding.
_RIDGE = 0.01
_MAX_BLOCK_PAIRS = 500_000
# Matrix products are faster than importing and querying a tree, unless both limits favour it.
_MAX_BLOCKS = 50
_MAX_TREE_DIMENSIONS = 12
_THRESHOLD_FOLDS = 10
_MAX_ROWS_PER_FOLD = 500
_THRESHOLD_LEVEL = 0.98
# In standard deviations. Replicates nearly coincide, which would make the threshold too small.
_MIN_THRESHOLD = 0.5


class Neighbourhood:
    """A row's point is (encoded − `centre`) @ `whitening`, where `encoded` has the numeric columns
    after `scaler`, and then a 0 or 1 for each label of `categories`. The distance between two
    points is their rows' Mahalanobis distance.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        numeric_columns: Sequence[str],
        categories: Mapping[str, Sequence[str]],
    ) -> None:
        self.numeric_columns, self.categories = list(numeric_columns), categories
        numbers = frame[self.numeric_columns]
        filled = numbers.fillna(numbers.median().fillna(0)).to_numpy(float)
        self.scaler = Scaler.from_values(filled, "unskewed") if numeric_columns else None
        encoded = pd.DataFrame(self._encode_rows(frame))
        self.centre = encoded.mean().fillna(0).to_numpy()
        # Pairwise, so with missing values it can have negative eigenvalues.
        variances, axes = np.linalg.eigh(encoded.cov().fillna(0).to_numpy())
        self.axis_spreads = np.sqrt(variances.clip(min=0) + _RIDGE)
        self.whitening = axes / self.axis_spreads
        self.points = self.transform_rows(frame)

    def transform_rows(self, frame: pd.DataFrame) -> Floats:
        """A missing number takes its expected value, given the row's other inputs."""
        values = self._encode_rows(frame) - self.centre
        missing_mask, precision = np.isnan(values), self.whitening @ self.whitening.T
        for missing in np.unique(missing_mask[missing_mask.any(1)], axis=0):
            rows, block = (missing_mask == missing).all(1), precision[missing]
            slopes = np.linalg.solve(block[:, missing], -block[:, ~missing])
            values[np.ix_(rows, missing)] = values[np.ix_(rows, ~missing)] @ slopes.T
        return np.asarray(values @ self.whitening)

    def estimate_threshold(self, frame: pd.DataFrame, groups: Ints) -> float:
        """The distance that most held-out rows of the training `frame` stay within.

        A row outside the other groups' ranges fails anyway, so it must not raise the threshold.
        """
        numbers, folds = frame[self.numeric_columns].to_numpy(float), groups % _THRESHOLD_FOLDS
        distances = []
        for fold in np.unique(folds):
            others = numbers[folds != fold]
            is_outside = (numbers < np.fmin.reduce(others)) | (numbers > np.fmax.reduce(others))
            queries = self.points[(folds == fold) & ~is_outside.any(1)]
            sample = queries[:: len(queries) // _MAX_ROWS_PER_FOLD + 1]
            distances += compute_nearest_distances(sample, self.points[folds != fold]).tolist()
        return max(float(np.quantile(distances or [0.0], _THRESHOLD_LEVEL)), _MIN_THRESHOLD)

    def _encode_rows(self, frame: pd.DataFrame) -> Floats:
        numbers = frame[self.numeric_columns].to_numpy(float)
        indicators = [
            pd.Index(labels).get_indexer(frame[name])[:, None] == np.arange(len(labels))
            for name, labels in self.categories.items()
        ]
        return np.hstack([self.scaler.transform(numbers) if self.scaler else numbers, *indicators])


def compute_nearest_distances(queries: Floats, points: Floats) -> Floats:
    block_count = len(queries) * len(points) // _MAX_BLOCK_PAIRS + 1
    if block_count > _MAX_BLOCKS and points.shape[1] <= _MAX_TREE_DIMENSIONS:
        return np.asarray(KDTree(points).query(queries)[0])
    half_norms = (points**2).sum(1) / 2
    minima = [
        (half_norms - block @ points.T).min(1) for block in np.array_split(queries, block_count)
    ]
    return np.asarray(np.sqrt((2 * np.concatenate(minima) + (queries**2).sum(1)).clip(min=0)))
