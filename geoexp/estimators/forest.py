"""Random forests and extra trees, grown one scikit-learn tree at a time.

The trees are those of scikit-learn's own forest with the same seed, on the scaled rows. Growing
them here avoids that forest's overhead, most of the cost on small tables, and lets a search share
them between sizes.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Annotated, Any

import numpy as np
import pandas as pd
import sklearn
from pydantic import Field
lazy from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from geoexp.arrays import Floats
from geoexp.dataset import Dataset
from geoexp.estimators.base import Monotone
from geoexp.estimators.fit_types import FitDescription, TrainingRows, Trial, TrialRunner
from geoexp.estimators.sizes import RowCount, TreeCount
from geoexp.estimators.trees import FlatTrees, TreeEstimator, make_importance_table
from geoexp.preprocessing.scaling import compute_group_weights
from geoexp.results.result_table import FINAL_MODEL, ResultTable, make_line_table

# On a large table, trees beyond the first hundred lower the RMSE by under 1 %, for minutes of work.
_LARGE_ROW_COUNT, _TREES, _TREES_IF_LARGE = 2000, 300, 100
_TRIAL_TREES = 40


class Forest(TreeEstimator):
    """`features` is the share of inputs tried at a split: by default all, or for classes √n.

    With `balance_groups`, a group counts as the square root of its row count.
    """

    trees: TreeCount | None = None
    leaf: RowCount = 1
    features: Annotated[float, Field(gt=0, le=1)] | None = None
    extra: bool = False
    balance_groups: bool = False
    monotone: Monotone = None

    state_keys = ("trees", "feature_importances")

    def fit_arrays(self, rows: TrainingRows) -> None:
        trees, importances = [], np.zeros(rows.X.shape[1])
        size = self.trees or (_TREES_IF_LARGE if len(rows.y) > _LARGE_ROW_COUNT else _TREES)
        self.fit_scales(rows)
        for tree in islice(self.grow_trees(rows), size):
            trees.append(FlatTrees.from_sklearn(tree))
            importances += tree.compute_feature_importances()
        self.trees_ = FlatTrees.concatenate_trees(trees)
        self.feature_importances_ = importances / max(importances.sum(), 1e-12)

    def predict_arrays(self, X: Floats) -> Floats:
        total = self.trees_.sum_leaf_values(self.scale_inputs(X))
        return self.average_trees(total, len(self.trees_))

    def describe_fit(self) -> FitDescription:
        count = len(self.trees_)
        method = (
            f"{count} extremely randomized trees"
            if self.extra
            else f"a random forest of {count} trees"
        )
        return FitDescription(
            method=method, libraries=("scikit-learn",), unreported_settings=("trees", "extra")
        )

    def create_trial_runner(self, train: Dataset, test: Dataset) -> TrialRunner:
        """A smaller forest is a prefix of a larger one, so each tree is grown once.

        Where the size is neither set nor searched, a small forest approximates the full one.
        """
        tree_streams: dict[str, tuple[Iterator[Any], list[Floats]]] = {}
        scaled = self.clone_with_settings({})
        rows = scaled.start_fit(train.frame, train.y, train.groups)
        scaled.fit_scales(rows)
        inputs = scaled.scale_inputs(np.asarray(test.frame))

        def run_trial(settings: dict[str, Any], allow_pruning: bool) -> Trial:
            forest = self.clone_with_settings(settings)
            size, key = forest.trees or _TRIAL_TREES, repr(settings | {"trees": None})
            if key not in tree_streams:
                forest.fit_scales(forest.start_fit(train.frame, train.y, train.groups))
                tree_streams[key] = forest.grow_trees(rows), [np.zeros(1)]
            stream, totals = tree_streams[key]
            for tree in islice(stream, max(0, size + 1 - len(totals))):
                leaves = tree.value[tree.apply(inputs), 0]
                totals.append(totals[-1] + leaves.astype(np.float32))
            return Trial(scaled.average_trees(totals[size], size))

        return run_trial

    def make_result_tables(self, X: Any, y: Any, error_label: str) -> Iterator[ResultTable]:
        yield make_importance_table(self.column_names, self.feature_importances_)
        if not self.extra:
            errors = self._compute_out_of_bag_errors(self.make_rows(X, y))
            caption = f"Out-of-bag error against the number of trees, {FINAL_MODEL}"
            yield make_line_table("forest_size", caption, errors, y_label=error_label)

    def _compute_out_of_bag_errors(self, rows: TrainingRows) -> pd.DataFrame:
        X = self.scale_inputs(rows.X)
        total, votes = np.zeros((len(X), self.trees_.value.shape[1])), np.zeros((len(X), 1))
        errors = []
        for index, (_, counts) in enumerate(
            islice(self._draw_bootstrap_samples(rows), len(self.trees_))
        ):
            total[counts == 0] += self.trees_.sum_leaf_values(
                X[counts == 0], slice(index, index + 1)
            )
            votes[counts == 0] += 1
            seen = votes[:, 0] > 0
            mean, y = total[seen] / votes[seen], rows.y[seen]
            losses = (
                mean.argmax(1) != y
                if rows.class_count
                else (mean[:, 0] * self.target_scale_ - y) ** 2
            )
            errors.append(pd.Series(losses).mean() ** (1 if rows.class_count else 0.5))
        name = "error rate" if rows.class_count else "RMSE"
        return pd.DataFrame({"trees": range(1, len(errors) + 1), name: errors})

    def average_trees(self, total: Floats, trees: int) -> Floats:
        if self.task == "regression":
            return total[:, 0] * self.target_scale_ / trees
        return total / total.sum(1, keepdims=True)

    def _draw_bootstrap_samples(
        self, rows: TrainingRows
    ) -> Iterator[tuple[np.random.RandomState, Floats]]:
        """Each tree's generator, and its weight on every row."""
        seeds, generator = np.random.RandomState(self.random_state), np.random.RandomState()
        size = len(rows.X)
        weights = rows.weights * (compute_group_weights(rows.groups) if self.balance_groups else 1)
        while True:
            seed = seeds.randint(np.iinfo(np.int32).max)
            counts = weights
            if not self.extra:
                generator.seed(seed)
                counts = counts * np.bincount(generator.randint(0, size, size), minlength=size)
            generator.seed(seed)
            yield generator, counts

    def grow_trees(self, rows: TrainingRows) -> Iterator[Any]:
        rows = self.scale_rows(rows)
        X = np.asfortranarray(rows.X)
        tree = (DecisionTreeClassifier if rows.class_count else DecisionTreeRegressor)(
            splitter="random" if self.extra else "best",
            min_samples_leaf=self.leaf,
            max_features=self.features or ("sqrt" if rows.class_count else None),
            monotonic_cst=self._get_constraints(self.monotone),
        )
        for generator, counts in self._draw_bootstrap_samples(rows):
            tree.random_state = generator
            with sklearn.config_context(skip_parameter_validation=True, assume_finite=True):
                tree.fit(X, rows.y, sample_weight=counts, check_input=False)
            yield tree.tree_
