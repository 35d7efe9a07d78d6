"""The sentences with which a report opens."""

from collections.abc import Iterator

import pandas as pd

from geoexp.evaluation.significance import ALPHA
from geoexp.report.breakdown import score_subsets
from geoexp.report.class_tables import compute_mean_class_rates
from geoexp.report.comparison import Comparison
from geoexp.report.design import write_design_finding
from geoexp.report.formatted_table import (
    SCORES_IN_TARGET_UNITS,
    choose_score_decimals,
    format_interval,
    format_number,
    get_display_factor,
)
from geoexp.report.phrases import format_percent, get_score_noun, join_words

# A class is mostly missed below this recall.
_MIN_RECALL = 0.5
_MAX_NAMED = 4


def write_finding(comparison: Comparison) -> str:
    parts = (_describe_missed_classes, _describe_scores, _describe_coverage, write_design_finding)
    return " ".join(sentence for describe in parts for sentence in describe(comparison))


def _describe_missed_classes(comparison: Comparison) -> Iterator[str]:
    if not comparison.scorer.classes:
        return
    best, rename = comparison.best, comparison.labels.rename_column
    rates = compute_mean_class_rates(best).query("rows > 0").set_index("class")["recall"]
    if (missed := rates[rates < _MIN_RECALL].sort_values()).empty:
        return
    named = missed.head(_MAX_NAMED)
    shares = [
        f"{f'only {format_percent(rate)}' if rate else 'none'} of class ‘{rename(name)}’"
        for name, rate in named.items()
    ]
    shares += [f"under half of {len(missed) - _MAX_NAMED} more"] if len(missed) > _MAX_NAMED else []
    subject = f"The best model, {best.label}," if len(comparison.entries) > 1 else best.label
    yield f"{subject} finds {join_words(shares)}."
    caught = pd.DataFrame(record.metrics.caught for record in best.records).mean()
    if set(missed.index) <= set(caught.index):
        shares = [format_percent(caught[name]) for name in named.index]
        yield f"Its worst_plausible class is at least as bad for {join_words(shares)} of such rows."


def _describe_scores(comparison: Comparison) -> Iterator[str]:
    scorer, best = comparison.scorer, comparison.best
    defaults = ("accuracy", "auc", "macro_recall") if scorer.classes else ("r2", "rmse")
    names = comparison.filter_scores((scorer.primary_metric, *defaults))
    if not names:
        return
    scores = join_words(_format_score(comparison, name, name == names[0]) for name in names)
    verb = "does best, with" if len(comparison.entries) > 1 else "reaches"
    yield f"On held-out rows, {best.label} {verb} {scores}."
    if scorer.positive_class and pd.notna(rate := best.get_score("test", "miss_rate")["value"]):
        label = comparison.labels.rename_column(scorer.positive_class)
        if rate <= _MIN_RECALL:
            yield f"It misses {format_percent(rate)} of class ‘{label}’."
    if significant := [name for name, p in comparison.p_values.items() if p < ALPHA]:
        yield f"Its lead over {join_words(significant)} is more than chance."
    if indistinguishable := [name for name, p in comparison.p_values.items() if p >= ALPHA]:
        is_all = len(indistinguishable) == len(comparison.entries) - 1 > 1
        others = "any other model" if is_all else join_words(indistinguishable)
        yield f"These rows cannot tell it from {others}."


def _format_score(comparison: Comparison, name: str, with_interval: bool) -> str:
    value, _, low, high = get_display_factor(name) * comparison.best.get_score("test", name)
    decimals = choose_score_decimals(name, pd.Series([value]))
    unit = comparison.unit if name in SCORES_IN_TARGET_UNITS else "%" if name == "mape" else ""
    article = "a" if name in ("mape", "macro_recall", "macro_f1", "brier") else "an"
    text = f"{article} {get_score_noun(name)} of {format_number(value, decimals)} {unit}".strip()
    has_interval = with_interval and pd.notna(low)
    return (
        f"{text} (95 % interval {format_interval(low, high, decimals)})" if has_interval else text
    )


def _describe_coverage(comparison: Comparison) -> Iterator[str]:
    if pd.isna(coverage := comparison.best.get_score("test", "coverage")["value"]):
        return
    text = f"Its 90 % intervals hold {format_percent(coverage)} of those rows"
    subsets = score_subsets(comparison, comparison.best, "imputed")
    if len(subsets) == 2 and pd.notna(share := subsets["coverage"].iloc[-1]):
        row_count = subsets["rows"].iloc[-1]
        text += f", and {format_percent(share)} of the {row_count:,} with an imputed input"
    yield text + "."
