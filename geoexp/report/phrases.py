"""Phrases that captions, the finding and the methods share."""

import re
from collections.abc import Iterable

from geoexp.report.comparison import Comparison
from geoexp.report.formatted_table import SCORE_NAMES
from geoexp.results.record import RunRecord

SCORE_DEFINITIONS = {
    "r2": "R², coefficient of determination",
    "rmse": "RMSE, root-mean-square error",
    "mae": "MAE, mean absolute error",
    "mape": "MAPE, mean absolute percentage error",
    "log_rmse": "RMSE of ln, root-mean-square error of the natural logarithms",
    "bias": "bias, mean of measured/predicted",
    "cov": "CoV, coefficient of variation of measured/predicted",
    "a20": "a20, share of rows with measured/predicted from 0.8 to 1.2",
    "coverage": "coverage, share of rows inside the 90 % prediction interval",
    "width": "width, mean width of that interval",
    "auc": "AUC, area under the ROC curve",
    "mcc": "MCC, Matthews correlation coefficient",
    "brier": "Brier score, mean squared error of the probabilities",
    "unsafe": "unsafe, share of rows put in a better class than their own",
}


def join_words(items: Iterable[str]) -> str:
    *others, last = items
    # A name such as "Mesri, recalibrated" would read as two.
    if len(others) > 1 and any(", " in item for item in (*others, last)):
        return f"{'; '.join(others)}; and {last}"
    return f"{', '.join(others)} and {last}" if others else last


def format_count(count: int, noun: str) -> str:
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|ch)$", r"\1e", noun)) + "s"
    return f"{count:,} {noun if count == 1 else plural}"


def format_percent(share: float) -> str:
    return f"{100 * share:.0f} %"


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]


def define_scores(comparison: Comparison, names: Iterable[str]) -> list[str]:
    """A table's note that spells out its abbreviations, or none."""
    definitions, scorer = SCORE_DEFINITIONS.copy(), comparison.scorer
    if scorer.positive_class:
        label = comparison.labels.rename_column(scorer.positive_class)
        definitions["miss_rate"] = f"miss rate, share of class ‘{label}’ that is put in another"
    if len(scorer.classes) > 2:
        definitions["auc"] += ", averaged over each class against the others"
    text = "; ".join(definitions[name] for name in names if name in definitions)
    return [f"{text if text.startswith('a20') else capitalize_first(text)}."] if text else []


def describe_evaluation(comparison: Comparison, record: RunRecord) -> str:
    plan, data = record.config.evaluation, record.metrics.data
    fold_count = len(record.metrics.folds) // plan.repeats
    text = {
        "kfold": f"{fold_count}-fold cross-validation",
        "holdout": f"a holdout of {100 * plan.test_size:.3g} %",
        "leave_one_group_out": f"leave-one-group-out cross-validation ({fold_count} folds)",
        "predefined": f"cross-validation on {fold_count} predefined folds",
        "external": "validation on an external data set",
    }[plan.name]
    if plan.name == "predefined" and fold_count == 1:
        text = "a predefined split into training and test rows"
    if data.groups < data.rows and plan.name != "external":
        text += f", keeping each {comparison.labels.rename_column(data.grouping)} whole"
    return text + (f", repeated {plan.repeats} times" if plan.repeats > 1 else "")


def describe_intervals(comparison: Comparison) -> str:
    is_grouped = comparison.data.groups < comparison.data.rows
    return f"with 95 % intervals{f' by {comparison.grouping}' if is_grouped else ''} in brackets"


def describe_exclusions(comparison: Comparison) -> list[str]:
    """Two sentences on the rows that have no prediction, or nothing."""
    if not (counts := comparison.exclusions):
        return []
    reasons = []
    for reason, count in counts.items():
        subject, verb, rest = reason.partition(" is ")
        reasons.append(f"{comparison.labels.rename_column(subject)}{verb}{rest} ({count:,})")
    reasons = reasons if len(reasons) <= 6 else [*reasons[:5], "others"]
    rows = format_count(comparison.best.get_rows("test")["row"].nunique(), "test row")
    subject = "All models were scored on the same" if len(comparison.entries) > 1 else "There were"
    left_out = format_count(sum(counts.values()), "row")
    return [f"{subject} {rows}. Left out were {left_out}: {'; '.join(reasons)}."]


def get_score_noun(name: str) -> str:
    """A score's name inside a sentence."""
    heading = {"log_rmse": "RMSE of logarithms"}.get(name, SCORE_NAMES[name])
    return heading[0].lower() + heading[1:] if name.startswith(("macro", "accuracy")) else heading
