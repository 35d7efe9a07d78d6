"""Runs on one data set, gathered by model, scored on the same rows and tested against the best."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from geoexp.config.case import Column
from geoexp.evaluation.jackknife import MIN_GROUPS
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.significance import compare_with_best
from geoexp.report.labels import Labels, split_unit
from geoexp.results.metrics import DataSummary
from geoexp.results.record import RunRecord

_SCORE_COLUMNS = ["value", "sd", "low", "high"]
# A positive target gets logarithmic axes if this share of its values is in the lowest quarter of
# its range, and it spans a factor of 10 or more.
_MIN_LOWEST_QUARTER_SHARE = 0.65


@dataclass
class ModelRuns:
    """One model's runs, which differ only in their seed.

    `name` is unique and complete, and `label` is what tables and figures show. `excluded_rows`
    holds, by split, the rows that some model of the comparison does not predict.
    """

    name: str
    label: str
    records: list[RunRecord]
    variant: str = ""
    excluded_rows: Mapping[str, set[int]] = field(default_factory=dict)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        """With each seed's repeats numbered on from the last one's."""
        frames = [record.predictions for record in self.records]
        joined = pd.concat(frames, keys=range(len(frames)), names=["run"])
        joined = joined.reset_index("run").reset_index(drop=True)
        return joined.assign(repeat=joined.groupby(["run", "repeat"]).ngroup())

    def get_rows(self, split: str) -> pd.DataFrame:
        """The rows that are scored."""
        rows = self.predictions[self.predictions["split"] == split]
        return rows[~rows["row"].isin(self.excluded_rows.get(split, ()))]

    @cached_property
    def scores(self) -> dict[str, pd.DataFrame]:
        """For each split, a row for each score, with its value, sd, low and high."""
        record, *others = self.records
        # Format 1 stored bootstrap intervals, which are too narrow.
        if others or record.metrics.format == 1 or any(self.excluded_rows.values()):
            tables = {
                split: record.scorer.summarize_scores(self.get_rows(split), split != "train")
                for split in self.predictions["split"].unique()
            }
        else:
            tables = {
                split: pd.DataFrame(map(dict, scores.values()), scores.keys(), dtype=float)
                for split, scores in record.metrics.scores.items()
            }
        return {split: table.reindex(columns=_SCORE_COLUMNS) for split, table in tables.items()}

    def get_score(self, split: str, name: str) -> pd.Series:
        if split in self.scores and name in self.scores[split].index:
            return self.scores[split].loc[name]
        return pd.Series(np.nan, _SCORE_COLUMNS)

    def get_random_split_score(self, name: str) -> float:
        stored = [record.metrics.random_split or {} for record in self.records]
        return float(np.mean([item[name].value if name in item else np.nan for item in stored]))


@dataclass
class Comparison:
    """`exclusions` counts the rows that are left out, by reason."""

    entries: list[ModelRuns]
    labels: Labels
    exclusions: dict[str, int]

    @property
    def first(self) -> RunRecord:
        return self.entries[0].records[0]

    @property
    def scorer(self) -> Scorer:
        return self.first.scorer

    @property
    def data(self) -> DataSummary:
        """Of the model with the most rows: an equation has only those that it can predict."""
        return max((e.records[0].metrics.data for e in self.entries), key=lambda data: data.rows)

    @property
    def data_name(self) -> str:
        name = self.data.name
        return f"{name} (synthetic)" if self.data.synthetic and "synthetic" not in name else name

    @property
    def title(self) -> str:
        metrics = self.first.metrics
        return f"{metrics.case}: {metrics.target.name} on {self.data_name}"

    @property
    def target_heading(self) -> str:
        """The target's symbol and unit."""
        target = self.first.metrics.target
        return self.labels.rename_column(Column(unit=target.unit).format_heading(target.name))

    @property
    def unit(self) -> str:
        target = self.first.metrics.target
        is_renamed = target.name in self.labels.symbols
        return target.unit or (split_unit(self.target_heading)[1] if is_renamed else "")

    @property
    def grouping(self) -> str:
        return self.labels.rename_column(self.data.grouping)

    @cached_property
    def is_skewed(self) -> bool:
        """Whether the target is positive, and linear axes would put most rows in one corner."""
        values = self.best.predictions["observed"]
        if self.scorer.classes or not 0 < 10 * values.min() <= values.max():
            return False
        return bool((values < values.min() + np.ptp(values) / 4).mean() > _MIN_LOWEST_QUARTER_SHARE)

    @property
    def has_repeats(self) -> bool:
        return any(entry.predictions["repeat"].any() for entry in self.entries)

    @property
    def notes(self) -> list[str]:
        """Each once, under the names of its models unless all have it."""
        models_by_note: dict[str, dict[str, None]] = defaultdict(dict)
        for entry in self.entries:
            for record in entry.records:
                for note in record.metrics.notes:
                    models_by_note[note][entry.label] = None
        return [
            note if len(names) == len(self.entries) else f"{', '.join(names)}: {note}"
            for note, names in models_by_note.items()
        ]

    @cached_property
    def best(self) -> ModelRuns:
        return self.rank_entries()[0]

    def rank_entries(self) -> list[ModelRuns]:
        """From best to worst by the primary metric."""
        sign, metric = 1 if self.scorer.is_higher_better else -1, self.scorer.primary_metric
        values = [entry.get_score("test", metric)["value"] for entry in self.entries]
        return [
            self.entries[index] for index in np.argsort(-sign * np.array(values), kind="stable")
        ]

    @property
    def is_untestable(self) -> bool:
        return bool(self.best.get_rows("test")["group"].nunique() < MIN_GROUPS)

    @cached_property
    def p_values(self) -> dict[str, float]:
        """Holm-adjusted, by label, for each model that shares folds with the best."""
        others = {e.label: e.get_rows("test") for e in self.entries if e is not self.best}
        return compare_with_best(self.best.get_rows("test"), others, self.scorer)

    def filter_scores(self, names: tuple[str, ...]) -> list[str]:
        """Those of `names` that some model has on its test rows, each once."""
        present = {name for entry in self.entries for name in entry.scores["test"].index}
        return [name for name in dict.fromkeys(names) if name in present]
