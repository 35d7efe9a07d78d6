"""Test scores within subsets of the rows, from the labels of analysis/row_labels.py."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.formatted_table import choose_decimals
from geoexp.report.phrases import describe_intervals
from geoexp.results.result_table import ResultTable, make_result_table

_MAX_PRINTED_ROWS = 60
_MAX_VALUES, _BIN_COUNT = 12, 4


def make_breakdown_tables(comparison: Comparison) -> Iterator[ResultTable]:
    entries = comparison.entries
    columns = (entry.records[0].config.evaluation.breakdown for entry in entries)
    subjects = {
        "breakdown": f"by {comparison.labels.rename_column(next(filter(None, columns), ''))}",
        "imputed": "with and without imputed inputs",
    }
    for name, subject in subjects.items():
        tables = {entry.label: score_subsets(comparison, entry, name) for entry in entries}
        table = pd.concat(tables, names=["Model"]).reset_index("Model", drop=len(tables) == 1)
        if len(table):
            caption = f"Test scores {subject}, {describe_intervals(comparison)}"
            yield make_result_table(name, caption, table, printed=len(table) <= _MAX_PRINTED_ROWS)


def score_subsets(comparison: Comparison, entry: ModelRuns, name: str) -> pd.DataFrame:
    """A row for each label in the stored table `{name}_labels`; empty if the run has none."""
    stored = [table.frame for run in entry.records if (table := run.get_table(f"{name}_labels"))]
    if not stored:
        return pd.DataFrame()
    scorer, test_rows = comparison.scorer, entry.get_rows("test")
    values = pd.concat(stored).drop_duplicates("row").set_index("row").iloc[:, 0]
    labels = _label_values(values[values.index.isin(test_rows["row"])].sort_values(kind="stable"))
    # R² within a subset mostly reflects its range, so the errors stand in for it.
    metric = "rmse" if scorer.primary_metric == "r2" else scorer.primary_metric
    others = ("auc", "miss_rate", "unsafe") if scorer.classes else ("mape", "bias", "coverage")
    names, results = comparison.filter_scores((metric, *others)), []
    subsets = test_rows.groupby(test_rows["row"].map(labels))
    for label in labels.unique():
        rows = subsets.get_group(label)
        summary = scorer.summarize_scores(rows, with_interval=True).reindex(names)
        result = {values.name: label, "rows": rows["row"].nunique()}
        for score, (value, _, low, high) in summary.iterrows():
            bounds = {f"{score} low": low, f"{score} high": high}
            result |= {score: value} | (bounds if score in (metric, "coverage") else {})
        results.append(result)
    return pd.DataFrame(results)


def _label_values(values: pd.Series) -> pd.Series:
    """A numeric column with many values is cut into bins, each labelled with its range."""
    if pd.api.types.is_numeric_dtype(values):
        is_binned = values.nunique() > _MAX_VALUES
        # By rank, so that a value that many rows share stays in one bin.
        by_bin = values.groupby(
            np.ceil(values.rank(pct=True) * _BIN_COUNT) if is_binned else values
        )
        spread = values.quantile(0.75) - values.quantile(0.25) or values.std()
        decimals = choose_decimals(spread) if is_binned else 30
        ends = by_bin.agg(["min", "max"]).stack().drop_duplicates()
        while decimals < 30 and not ends.round(decimals).is_unique:
            decimals += 1
        low, high = (
            by_bin.transform(name).round(decimals).map("{:.12g}".format, "ignore").astype("str")
            for name in ("min", "max")
        )
        values = low.mask(low != high, low + " to " + high)
    return values.astype("str").fillna("missing")
