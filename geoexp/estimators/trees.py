"""Fitted decision trees as flat arrays, which are independent of any library's version."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints
from geoexp.estimators.base import Estimator
from geoexp.estimators.fit_types import TrainingRows
from geoexp.results.result_table import FINAL_MODEL, ResultTable, make_bar_table

# Row and tree pairs in one traversal, sized so that the working arrays stay in the CPU cache.
_BLOCK_SIZE = 30_000
_LEVELS_PER_COMPACTION = 4
# The largest magnitudes that a tree sees. The libraries ignore gaps and gains below about 1e-6.
_MAX_SCALED_INPUT, _MAX_SCALED_TARGET = 2.0**60, 2.0**20


class TreeEstimator(Estimator):
    """Makes trees independent of units, by dividing each column by a part of its largest value.

    The quotients are rounded to float32, so ties between splits also resolve alike in any unit.
    """

    # Format 1 has neither key: its trees read unscaled values.
    input_scale_ = np.ones(1)
    target_scale_ = 1.0

    state_keys: ClassVar[tuple[str, ...]] = ("input_scale", "target_scale")

    def fit_scales(self, rows: TrainingRows) -> None:
        largest = np.abs(rows.X).max(0)
        self.input_scale_ = np.where(largest > 0, largest / _MAX_SCALED_INPUT, 1)
        if not rows.class_count:
            self.target_scale_ = float(np.abs(rows.y).max()) / _MAX_SCALED_TARGET or 1.0

    def scale_inputs(self, X: Floats) -> Floats:
        return np.ascontiguousarray((X / self.input_scale_).clip(-1e38, 1e38), np.float32)

    def scale_rows(self, rows: TrainingRows) -> TrainingRows:
        y = rows.y if rows.class_count else (rows.y / self.target_scale_).astype(np.float32)
        return replace(rows, X=self.scale_inputs(rows.X), y=y)


@dataclass(frozen=True)
class FlatTrees:
    """Concatenated trees in depth-first order, so that a left child follows its parent.

    `right` is relative to the tree's root, and -1 at a leaf. `ends` holds each tree's end offset.
    """

    ends: Ints
    right: Ints
    feature: Ints
    threshold: Floats
    value: Floats

    @classmethod
    def from_sklearn(cls, tree: Any) -> FlatTrees:
        # scikit-learn compares float32 inputs, so a threshold rounded down gives the same split.
        threshold = tree.threshold.astype(np.float32)
        threshold = np.where(
            threshold > tree.threshold, np.nextafter(threshold, -np.inf), threshold
        )
        right, feature = tree.children_right.astype(np.int32), tree.feature.astype(np.int16)
        value = tree.value[:, 0].astype(np.float32)
        return cls(np.array([tree.node_count]), right, feature, threshold, value)

    @classmethod
    def concatenate_trees(cls, trees: list[FlatTrees]) -> FlatTrees:
        ends, *arrays = map(np.concatenate, zip(*(vars(t).values() for t in trees), strict=True))
        return cls(ends.cumsum(), *arrays)

    def __len__(self) -> int:
        return len(self.ends)

    def sum_leaf_values(self, X: Floats, trees: slice = slice(None)) -> Floats:
        """For each row, the sum over `trees` of the value of its leaf."""
        X, roots = np.ascontiguousarray(X, np.float32), np.append(0, self.ends[:-1])[trees]
        total = np.zeros((len(X), self.value.shape[1]))
        for block in np.array_split(roots, min(len(roots), len(roots) * len(X) // _BLOCK_SIZE + 1)):
            total += self.value[self._find_leaves(X, block)].sum(0, dtype=float)
        return total

    def _find_leaves(self, X: Floats, roots: Ints) -> Ints:
        """Leaf indices as (tree, row). All pairs descend together, one level at a time."""
        children, feature = self._traversal_arrays
        nodes, offsets = roots.repeat(len(X)), np.tile(np.arange(len(X)) * X.shape[1], len(roots))
        leaves, active, inputs = nodes.copy(), np.arange(len(nodes)), X.ravel()
        while len(nodes):
            for _ in range(_LEVELS_PER_COMPACTION):
                is_right = inputs.take(offsets + feature.take(nodes)) > self.threshold.take(nodes)
                nodes = children.take(2 * nodes + is_right)
            leaves[active] = nodes
            internal = np.flatnonzero(self.right.take(nodes) >= 0)
            nodes, offsets, active = nodes[internal], offsets[internal], active[internal]
        return leaves.reshape(len(roots), len(X))

    @cached_property
    def _traversal_arrays(self) -> tuple[Ints, Ints]:
        """Interleaved absolute child indices, where a leaf is its own child, and the features."""
        indices, is_leaf = np.arange(len(self.right)), self.right < 0
        right = self.right + np.append(0, self.ends[:-1]).repeat(np.diff(self.ends, prepend=0))
        # A backward edge in a damaged file would make the traversal loop for ever.
        if not (is_leaf | (right > indices)).all():
            raise ValueError("a stored tree has a child index that is not above its parent's")
        children = np.where(is_leaf, indices, [indices + 1, right])
        return children.T.ravel(), self.feature.clip(min=0)


def make_importance_table(names: list[str], importances: Floats) -> ResultTable:
    frame = pd.DataFrame({"input": names, "importance": importances})
    caption = f"Share of the trees' gain that each input brings, {FINAL_MODEL}"
    return make_bar_table("importances", caption, frame.sort_values("importance", ascending=False))
