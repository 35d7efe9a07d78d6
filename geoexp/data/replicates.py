"""Finds rows whose inputs are equal, or equal within the scatter of repeated measurements."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
lazy from scipy.spatial import KDTree

from geoexp.arrays import Floats, Ints
from geoexp.evaluation.splits import encode_labels, encode_rows

# Candidate tolerances for the largest difference in any input, in standard deviations.
_RADII = np.array([0.006, 0.012, 0.025, 0.05, 0.1, 0.2, 0.3])
# Without replicates, a share of 3^-d of the pairs within 3 radii is within one, in d dimensions.
_OUTER_FACTOR = 3
_MIN_EXCESS_SHARE = 0.3
_MIN_PAIRS = 3
_MIN_GROUPS = 5
_MAX_COUNTED_PAIRS = 5_000_000
_NEIGHBOR_COUNT = 8
_SEPARATION = 100.0


def find_replicates(inputs: pd.DataFrame) -> Ints:
    """A code for each row, shared by identical rows and by near-replicates.

    A tolerance applies only if the pairs within it clearly outnumber those just beyond it, so rows
    that merely sample a range densely stay apart.
    """
    row_codes = encode_rows(inputs)
    points = _scale_inputs(inputs.iloc[np.unique(row_codes, return_index=True)[1]])
    tree, sample = (
        KDTree(points),
        KDTree(points[:: min(len(points) ** 2 // _MAX_COUNTED_PAIRS + 1, len(points) // 50 + 1)]),
    )
    radii = np.concatenate([_RADII, _OUTER_FACTOR * _RADII])
    inner, outer = (sample.count_neighbors(tree, radii, p=np.inf) - sample.n).reshape(2, -1)
    codes: Ints = np.arange(len(points))
    min_share = _MIN_EXCESS_SHARE + _OUTER_FACTOR ** -min(
        inputs.select_dtypes("number").shape[1], 2
    )
    for radius in _RADII[(inner >= 2 * _MIN_PAIRS) & (inner > min_share * outer)]:
        clusters = _link_neighbors(tree, radius)
        by_cluster = pd.DataFrame(points).groupby(clusters)
        extents = (by_cluster.max() - by_cluster.min()).max(axis=1).to_numpy()
        is_compact = extents[clusters] <= _OUTER_FACTOR * radius
        merged = encode_labels(np.where(is_compact, clusters + len(points), codes))
        codes = merged if merged.max() + 1 >= _MIN_GROUPS else codes
    return codes[row_codes]


def _scale_inputs(inputs: pd.DataFrame) -> Floats:
    """Coordinates in which other categories, and missing against present values, are far apart."""
    columns = []
    for _, values in inputs.items():
        if not pd.api.types.is_numeric_dtype(values):
            columns.append(_SEPARATION * encode_labels(values))
            continue
        if values.min() > 0 and values.max() > 100 * values.min():
            values = np.log(values)
            scale = values.std()
        else:
            # Scatter is relative to the value, so it can exceed the spread of a narrow column.
            scale = max(values.std(), 0.25 * values.abs().median())
        scaled = (values - values.min()) / (scale if scale > 0 else 1)
        columns.append(scaled.fillna(-_SEPARATION).to_numpy())
    return np.column_stack(columns)


def _link_neighbors(tree: KDTree, radius: float) -> Ints:
    distances, neighbors = tree.query(
        tree.data, _NEIGHBOR_COUNT, p=np.inf, distance_upper_bound=radius
    )
    is_linked = np.isfinite(distances)
    pairs = (np.nonzero(is_linked)[0], neighbors[is_linked])
    links = coo_array((np.ones(len(pairs[0])), pairs), shape=(tree.n, tree.n))
    return connected_components(links, directed=False)[1]
