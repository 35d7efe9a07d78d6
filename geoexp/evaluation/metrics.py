"""Scores rows of predictions.csv: pooled, by a column, or with intervals by group."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints
from geoexp.evaluation.jackknife import assign_blocks, compute_bounds
from geoexp.evaluation.scores import (
    SCORE_PROPERTIES,
    compute_auc,
    compute_regression_terms,
    score_confusion,
    score_regression,
)
from geoexp.schema import Target


@dataclass(frozen=True)
class Scorer:
    """Scores a numeric target, or `classes`, which run from best to worst if `ordered`.

    `metric` is `evaluation.metric`. Rows that have no prediction are not scored.
    """

    classes: tuple[str, ...] = ()
    ordered: bool = False
    positive_class: str | None = None
    metric: str | None = None

    @classmethod
    def from_target(cls, target: Target, metric: str | None = None) -> Self:
        return cls(target.classes, target.ordered, target.positive_class, metric)

    @property
    def primary_metric(self) -> str:
        return self.metric or ("accuracy" if self.classes else "r2")

    @property
    def is_higher_better(self) -> bool:
        return SCORE_PROPERTIES[self.primary_metric].is_gain

    def encode_classes(self, labels: pd.Series) -> Ints:
        return pd.Index(self.classes).get_indexer(labels)

    def count_confusion(self, rows: pd.DataFrame) -> Floats:
        """Counts, with observed classes down and predicted classes across."""
        observed, predicted, _ = self._extract_arrays(rows.dropna(subset="predicted"))
        return self._count_confusions(observed, predicted, np.zeros(len(observed), int), 1)[0]

    def compute_loss(self, y: Any, output: Floats) -> float:
        """For tuning: `primary_metric` of a pipeline's raw output, as a loss that is 0 at best.

        R² counts as the RMSE, and another score that grows to 1 as its shortfall.
        """
        name = "rmse" if self.primary_metric == "r2" else self.primary_metric
        predicted, extra = (output.argmax(1), output) if self.classes else (output, None)
        scores = self._score_arrays(y, predicted, extra, np.zeros(len(y), int), 1)
        value = scores.get(name, [np.inf])[0]
        return float(1 - value if SCORE_PROPERTIES[name].is_gain else value)

    def score_rows(self, rows: pd.DataFrame) -> pd.Series:
        return self._score_subsets(rows, np.zeros(len(rows), int), 1).iloc[0]

    def score_by_column(self, rows: pd.DataFrame, key: str) -> pd.DataFrame:
        """Scores pooled within each value of column `key`. An undefined score is NaN."""
        codes, labels = pd.factorize(rows[key], use_na_sentinel=False)
        return self._score_subsets(rows, codes, len(labels)).set_axis(pd.Index(labels, name=key))

    def compute_jackknife_scores(self, rows: pd.DataFrame, blocks: Ints) -> pd.DataFrame:
        """The mean over repeats of the scores on all rows, and then without each block in turn."""
        tables = [
            self._score_subsets(rows.iloc[indices], blocks[indices], blocks.max() + 1, True)
            for indices in rows.groupby("repeat").indices.values()
        ]
        return pd.concat(tables).groupby(level=0).mean()

    def summarize_scores(self, rows: pd.DataFrame, with_interval: bool) -> pd.DataFrame:
        """Each score pooled within a repeat: its mean and SD across repeats, and 95 % interval."""
        rows = rows.dropna(subset="predicted")
        by_repeat = self.score_by_column(rows, "repeat").dropna(axis=1, how="all")
        summary = pd.DataFrame({"value": by_repeat.mean(), "sd": by_repeat.std()})
        if with_interval and len(rows):
            estimates = self.compute_jackknife_scores(rows, blocks := assign_blocks(rows["group"]))
            summary[["low", "high"]] = [
                compute_bounds(estimates[name].to_numpy(), SCORE_PROPERTIES[name].scale, blocks)
                for name in summary.index
            ]
        return summary

    def _extract_arrays(self, rows: pd.DataFrame) -> tuple[Any, Any, Floats | None]:
        """The observed and the predicted values, and the probabilities or the bounds if stored."""
        names = [f"p_{name}" for name in self.classes] or ["lower", "upper"]
        extra = rows[names].to_numpy(float) if set(names) <= set(rows) else None
        encode = self.encode_classes if self.classes else lambda column: column.to_numpy(float)
        return encode(rows["observed"]), encode(rows["predicted"]), extra

    def _score_subsets(
        self, rows: pd.DataFrame, codes: Ints, count: int, is_jackknife: bool = False
    ) -> pd.DataFrame:
        if not (is_scored := rows["predicted"].notna().to_numpy()).any():
            return pd.DataFrame(index=range(count + is_jackknife))
        arrays = self._extract_arrays(rows[is_scored])
        scores = self._score_arrays(*arrays, codes[is_scored], count, is_jackknife)
        values = np.column_stack(list(scores.values()))
        return pd.DataFrame(np.where(np.isfinite(values), values, np.nan), columns=list(scores))

    @np.errstate(divide="ignore", invalid="ignore")
    def _score_arrays(
        self,
        observed: Any,
        predicted: Any,
        extra: Floats | None,
        codes: Ints,
        count: int,
        is_jackknife: bool = False,
    ) -> dict[str, Floats]:
        """The scores of each of `count` subsets; or of all rows, and then of each complement."""

        def combine_sums(sums: Floats) -> Floats:
            if not is_jackknife:
                return sums
            # Not a subtraction from the total, which one huge error would reduce to rounding noise.
            return np.tensordot(1 - np.eye(count + 1, count, -1), sums, 1)

        def sum_term(term: Floats) -> Floats:
            return combine_sums(np.bincount(codes, term, count))

        if not self.classes:
            terms = compute_regression_terms(observed, predicted, extra)
            return score_regression({name: sum_term(term) for name, term in terms.items()})
        confusions = combine_sums(self._count_confusions(observed, predicted, codes, count))
        positive_index = self.classes.index(self.positive_class) if self.positive_class else None
        scores = score_confusion(confusions, self.ordered, positive_index)
        if extra is None:
            return scores
        outcomes = np.eye(len(self.classes))[observed]
        # As in scikit-learn, two classes count once.
        squared = ((extra - outcomes) ** 2).sum(1) / (2 if len(self.classes) == 2 else 1)
        scores["brier"] = sum_term(squared) / confusions.sum((1, 2))
        ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in extra.T])
        if is_jackknife:
            subsets = (np.flatnonzero(codes != code) for code in range(-1, count))
        else:
            ends = np.bincount(codes, minlength=count).cumsum()
            subsets = (part for part in np.split(np.argsort(codes), ends[:-1]))
        scores["auc"] = np.array([compute_auc(outcomes[i], ranks[i]) for i in subsets])
        return scores

    def _count_confusions(self, observed: Ints, predicted: Ints, codes: Ints, count: int) -> Floats:
        confusions = np.zeros((count, len(self.classes), len(self.classes)))
        np.add.at(confusions, (codes, observed, predicted), 1)
        return confusions
