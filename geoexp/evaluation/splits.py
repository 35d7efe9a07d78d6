"""Splits that keep groups whole, and depend on the data and the seed alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from geoexp.arrays import Ints


@dataclass(frozen=True)
class Split:
    """Row positions by part: `train` and `test`, and for some holdouts `validation`, `unseen`."""

    repeat: int
    fold: int | str
    parts: Mapping[str, Ints]


def encode_labels(labels: ArrayLike) -> Ints:
    """Labels as 0, 1, ... in order of first appearance, so that renaming them moves no row."""
    return pd.factorize(np.asarray(labels), use_na_sentinel=False)[0]


def encode_rows(rows: ArrayLike) -> Ints:
    """`encode_labels` for whole rows: identical rows get the same code."""
    return encode_labels(pd.util.hash_pandas_object(pd.DataFrame(rows), index=False))


def join_groups(first: ArrayLike, second: ArrayLike) -> Ints:
    """The finest grouping that divides no group of either."""
    left, right = encode_labels(first), encode_labels(second)
    right = right + left.max() + 1
    links = coo_array((np.ones(len(left)), (left, right)), shape=(right.max() + 1,) * 2)
    return encode_labels(connected_components(links, directed=False)[1][left])


def assign_groups_to_partitions(
    groups: Ints,
    shares: Sequence[float],
    rng: np.random.Generator,
    strata: Ints | None = None,
    fixed: Ints | None = None,
) -> Ints:
    """The part of each row, so that part i gets about `shares[i]` of every stratum.

    Large groups go first, to leave small ones for evening out; the order is jittered so that
    repeats differ. A group keeps its part in `fixed`, where that is not -1.
    """
    strata = np.zeros_like(groups) if strata is None else strata
    counts = np.zeros((groups.max() + 1, strata.max() + 1))
    np.add.at(counts, (groups, strata), 1)
    order = np.argsort(-counts.sum(1) * rng.lognormal(0, 0.5, len(counts)))
    target_counts = np.outer(shares, counts.sum(0).clip(min=1))
    assigned_counts = np.zeros_like(target_counts)
    partition_indices = np.full(len(counts), -1) if fixed is None else fixed.copy()
    is_fixed = partition_indices >= 0
    np.add.at(assigned_counts, partition_indices[is_fixed], counts[is_fixed])
    order = order[~is_fixed[order]]
    empty_partitions = set(range(len(shares))) - set(partition_indices)
    for assigned_count, group in enumerate(order):
        load = ((assigned_counts + counts[group] / 2) / target_counts) @ counts[group]
        part = (
            int(load.argmin())
            if len(order) - assigned_count > len(empty_partitions)
            else min(empty_partitions)
        )
        partition_indices[group] = part
        assigned_counts[part] += counts[group]
        empty_partitions.discard(part)
    return partition_indices[groups]


def make_k_folds(
    groups: ArrayLike, folds: int, rng: np.random.Generator, strata: Ints | None = None
) -> list[tuple[Ints, Ints]]:
    """Training and test positions for each fold. With fewer groups, each group is a fold."""
    group_codes = encode_labels(groups)
    folds = min(folds, int(group_codes.max()) + 1)
    fold_indices = assign_groups_to_partitions(group_codes, [1 / folds] * folds, rng, strata)
    return [
        (np.flatnonzero(fold_indices != k), np.flatnonzero(fold_indices == k)) for k in range(folds)
    ]


def get_inner_groups(groups: ArrayLike | None, inputs: ArrayLike) -> Ints:
    """Groups for a split within training rows.

    Where these are all one group, or none is given, rows with the same inputs stay together.
    """
    if groups is not None and (predefined_folds := encode_labels(groups)).max() > 0:
        return predefined_folds
    row_groups = encode_rows(inputs)
    return row_groups if row_groups.max() > 0 else np.arange(len(row_groups))
