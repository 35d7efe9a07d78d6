"""A classifier's tables and curves, from the test rows of predictions.csv.

Each value is the mean over repeats, as in the main table.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
lazy from scipy.ndimage import uniform_filter1d

from geoexp.arrays import Floats, Ints
from geoexp.evaluation.jackknife import assign_blocks, compute_bounds
from geoexp.evaluation.scores import compute_class_rates
from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.formatted_table import format_number
from geoexp.results.result_table import Chart, ResultTable, make_result_table

_FALSE_POSITIVE_RATES = np.linspace(0, 1, 201)
_SMOOTHING_WINDOW = 15
_MAX_THRESHOLDS, _MAX_CURVE_CLASSES = 1000, 9
_MAX_BINS, _MIN_BIN_ROWS = 10, 40


def make_class_tables(comparison: Comparison) -> Iterator[ResultTable]:
    classes, entries = comparison.scorer.classes, comparison.entries
    if not classes:
        return
    suffix = ", averaged over repeats" if comparison.has_repeats else ""
    rates = pd.concat({e.label: compute_mean_class_rates(e) for e in entries}, names=["Model"])
    rates = rates.reset_index("Model", drop=len(entries) == 1)
    caption = f"Precision, recall and F1 score of each class on the test rows{suffix}"
    yield make_result_table("classes", caption, rates)
    if len(entries) == 1:
        names = [f"predicted {comparison.labels.rename_column(name)}" for name in classes]
        matrix = pd.DataFrame(count_mean_confusion(entries[0]), columns=names)
        matrix.insert(0, "observed", classes)
        yield make_result_table("confusion", f"Confusion matrix of the test rows{suffix}", matrix)
    yield from _make_curve_tables(comparison)


def count_mean_confusion(entry: ModelRuns) -> Floats:
    return _count_confusions(entry).mean(0)


def compute_mean_class_rates(entry: ModelRuns) -> pd.DataFrame:
    confusions = _count_confusions(entry)
    columns = {"rows": confusions.sum(2)} | compute_class_rates(confusions)
    table = pd.DataFrame({name: values.mean(0) for name, values in columns.items()})
    table.insert(0, "class", entry.records[0].scorer.classes)
    return table.assign(rows=pd.to_numeric(table["rows"], downcast="integer"))


def _count_confusions(entry: ModelRuns) -> Floats:
    count = entry.records[0].scorer.count_confusion
    return np.array([count(rows) for _, rows in entry.get_rows("test").groupby("repeat")])


def _make_curve_tables(comparison: Comparison) -> Iterator[ResultTable]:
    """Format 1 stored no probabilities, so its runs have no curves."""
    scorer, best = comparison.scorer, comparison.best
    entries = [
        entry for entry in comparison.entries if f"p_{scorer.classes[0]}" in entry.predictions
    ]
    if not entries:
        return
    is_binary = len(scorer.classes) == 2
    classes = [scorer.positive_class or scorer.classes[1]] if is_binary else scorer.classes
    classes = classes[:_MAX_CURVE_CLASSES]
    shown = f"class ‘{comparison.labels.rename_column(classes[0])}’"
    shown = shown if is_binary else "each class against the others"
    common: dict[str, Any] = {"series": "Model", "band": ("low", "high"), "reference": "diagonal"}
    common |= {"highlight": best.label, "panel": None if is_binary else "class"}

    def stack_curves(compute: Callable[[pd.DataFrame, str], pd.DataFrame]) -> pd.DataFrame:
        curves = {
            (entry.label, name): compute(entry.get_rows("test"), name)
            for entry in entries
            for name in classes
        }
        return pd.concat(curves, names=["Model", "class"]).reset_index(["Model", "class"])

    roc = stack_curves(compute_roc_curve)
    options: dict[str, Any] = common | {
        "x_label": "False positive rate",
        "y_label": "True positive rate",
    }
    if is_binary:
        legend = {
            e.label: f"{e.label} (AUC {format_number(e.get_score('test', 'auc')['value'], 3)})"
            for e in entries
        }
        roc["legend"] = roc["Model"].map(legend)
        options |= {"series": "legend", "highlight": legend.get(best.label)}
    chart = Chart(x="false positive rate", lines=("true positive rate",), **options)
    caption = f"ROC curves of {shown} on the test rows, with pointwise 95 % intervals"
    yield make_result_table("roc", caption, roc, chart=chart, printed=False)

    options = common | {"x_label": "Mean predicted probability", "y_label": "Observed frequency"}
    chart = Chart(x="probability", lines=("frequency",), markers=True, **options)
    caption = (
        f"Calibration of the probability of {shown}, in bins with equal numbers of test rows. "
        "The diagonal is perfect calibration"
    )
    calibration = stack_curves(compute_calibration_curve)
    yield make_result_table("calibration", caption, calibration, chart=chart, printed=False)


def compute_roc_curve(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The true positive rate of class `name` at fixed false positive rates."""
    blocks, curves = assign_blocks(rows["group"]), []
    is_positive, probability = (rows["observed"] == name).to_numpy(), rows[f"p_{name}"].to_numpy()
    for indices in rows.groupby("repeat").indices.values():
        ranks = np.unique(-probability[indices], return_inverse=True)[1]
        ranks = ranks * _MAX_THRESHOLDS // max(ranks.max() + 1, _MAX_THRESHOLDS) + 1
        true_counts, false_counts = (
            _sum_by_jackknife(blocks[indices], blocks.max() + 1, ranks, mask).cumsum(1)
            for mask in (is_positive[indices], ~is_positive[indices])
        )
        with np.errstate(invalid="ignore"):
            rates = (counts / counts[:, -1:] for counts in (false_counts, true_counts))
            curves.append(
                [np.interp(_FALSE_POSITIVE_RATES, *pair) for pair in zip(*rates, strict=True)]
            )
    # A holdout's repeat can lack the class.
    estimates = np.ma.masked_invalid(curves).mean(0).filled(np.nan)
    # The jackknife is erratic on a step function, so the band is from the smoothed curves.
    smoothed = uniform_filter1d(estimates, _SMOOTHING_WINDOW, mode="nearest").clip(0, 1)
    low, high = compute_bounds(smoothed, "proportion", blocks)
    low = np.minimum(np.maximum.accumulate(low), estimates[0])
    high = np.maximum(np.maximum.accumulate(high), estimates[0])
    columns = {"false positive rate": _FALSE_POSITIVE_RATES, "true positive rate": estimates[0]}
    curve = pd.DataFrame(columns | {"low": low, "high": high})
    return pd.concat([curve.iloc[:1] * 0, curve])


def compute_calibration_curve(rows: pd.DataFrame, name: str) -> pd.DataFrame:
    """The frequency of class `name` in quantile bins of its probability."""
    blocks, probability = assign_blocks(rows["group"]), rows[f"p_{name}"].to_numpy()
    bin_count = int(np.clip(rows["row"].nunique() // _MIN_BIN_ROWS, 3, _MAX_BINS))
    edges = np.quantile(probability, np.linspace(0, 1, bin_count + 1)[1:-1])
    bins = np.unique(np.searchsorted(edges, probability), return_inverse=True)[1]
    counts, positives, sums = (
        _sum_by_jackknife(blocks, blocks.max() + 1, bins, weights)
        for weights in (np.ones(len(rows)), (rows["observed"] == name).to_numpy(), probability)
    )
    with np.errstate(invalid="ignore"):
        estimates = positives / counts
    low, high = compute_bounds(estimates, "proportion", blocks)
    columns = {
        "probability": sums[0] / counts[0],
        "frequency": estimates[0],
        "low": low,
        "high": high,
    }
    return pd.DataFrame(columns | {"rows": counts[0] / rows["repeat"].nunique()})


def _sum_by_jackknife(blocks: Ints, block_count: int, bins: Ints, weights: Floats) -> Floats:
    """The sum of `weights` in each bin: over all rows, and then without each block in turn."""
    sums = np.zeros((block_count + 1, bins.max() + 1))
    np.add.at(sums, (blocks + 1, bins), weights)
    return sums.sum(0) - sums
