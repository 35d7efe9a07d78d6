"""A paper's methods section, with only what the stored runs did."""

import re
from collections.abc import Iterator
from typing import Any

from geoexp.evaluation.jackknife import assign_blocks
from geoexp.evaluation.significance import VARIANCE_INFLATION
from geoexp.report import phrases
from geoexp.report.comparison import Comparison
from geoexp.report.design import describe_design_method
from geoexp.report.labels import split_unit
from geoexp.report.model_methods import describe_models
from geoexp.report.phrases import format_count, join_words

_LIBRARY_NAMES = {
    "torch": "PyTorch",
    "xgboost": "XGBoost",
    "optuna": "Optuna",
    "pyswarms": "PySwarms",
    "shap": "SHAP",
}
_OPTIMIZER_LIBRARIES = {"pso": "pyswarms", "optuna": "optuna"}


def write_provenance(comparison: Comparison) -> str:
    data = comparison.data
    origin = data.credit or "Supplied by the user."
    origin = "Synthetic: made by a script, and measured by no one." if data.synthetic else origin
    return f"{data.name}: {_describe_size(comparison)}. {origin} SHA-256 {data.sha256}."


def write_methods(comparison: Comparison) -> list[str]:
    """Its paragraphs."""
    parts = (
        _describe_data,
        describe_models,
        _describe_evaluation,
        describe_design_method,
        _describe_software,
    )
    return [text for describe in parts if (text := " ".join(describe(comparison)))]


def _describe_size(comparison: Comparison) -> str:
    data, text = comparison.data, format_count(comparison.data.rows, "row")
    if data.groups == data.rows:
        return text
    # Any other grouping is a symbol or a column's name, which has no plural.
    if re.fullmatch(r"[a-z]{3,}[a-rt-z]", grouping := comparison.grouping):
        return f"{text} from {format_count(data.groups, grouping)}"
    return f"{text} in {format_count(data.groups, 'group')}, one for each {grouping}"


def _describe_data(comparison: Comparison) -> Iterator[str]:
    record, rename, data = (
        comparison.best.records[0],
        comparison.labels.rename_column,
        comparison.data,
    )
    target, options = record.metrics.target, record.config.data
    noun = "synthetic data" if data.synthetic else "data"
    yield f"The {noun} comprised {_describe_size(comparison)}."
    if data.credit:
        # Its further sentences are about the licence, and stay with the provenance.
        yield f"Source: {re.split(r'(?<=[a-z)]{2}\.) (?=[A-Z])', data.credit)[0]}"
    yield from filter(None, [data.caveats])
    if options.filter:
        yield f"Only rows with {options.filter} were used."
    subject = _name_column(
        comparison.target_heading, "" if target.classes else target.label, target.name
    )
    if target.classes:
        classes = join_words(f"‘{rename(name)}’" for name in target.classes)
        subject += f", with the classes {classes}" + (
            ", from best to worst" if target.ordered else ""
        )
    yield f"The target was {subject}."
    if target.positive_class:
        yield f"The positive class was ‘{rename(target.positive_class)}’."
    headings = dict.fromkeys(
        name for e in comparison.entries for name in e.records[0].metrics.inputs
    )
    inputs = []
    for heading in headings:
        column = record.config.case.columns.get(name := split_unit(heading)[0])
        inputs.append(_name_column(rename(heading), column.label if column else "", name))
    if inputs:
        yield f"The input{'s were' if len(inputs) > 1 else ' was'} {join_words(inputs)}."
    if options.derived_columns:
        formulas = (f"{rename(name)} = {text}" for name, text in options.derived_columns.items())
        yield f"The derived columns were {join_words(formulas)}."


def _name_column(heading: str, label: str, name: str) -> str:
    """Its meaning, where the case gives one, then its symbol and unit."""
    if label in ("", name, split_unit(name)[0]) or label.lower() == heading.lower():
        return heading
    is_proper = label[1:2].isupper() or "'s " in label
    return f"the {label if is_proper else label[:1].lower() + label[1:]} {heading}"


def _describe_evaluation(comparison: Comparison) -> Iterator[str]:
    record, best = comparison.best.records[0], comparison.best
    runs = [run for entry in comparison.entries for run in entry.records]
    plans = dict.fromkeys(phrases.describe_evaluation(comparison, run) for run in runs)
    seeds = sorted({run.config.seed for run in runs})
    seed_text = f"seed{'s' if len(seeds) > 1 else ''} {join_words(map(str, seeds))}"
    yield f"Performance was estimated by {' or '.join(plans)} ({seed_text})."
    if len(record.metrics.folds) == record.config.evaluation.repeats:
        counts = best.predictions.query("repeat == 0").groupby("split", sort=False).size()
        names = {"train": "training"}
        parts = (f"{count:,} {names.get(split, split)}" for split, count in counts.items())
        yield f"The {'first ' if comparison.has_repeats else ''}split had {join_words(parts)} rows."
    yield "Everything that was learned from the data used the training rows of each split alone."
    yield from phrases.describe_exclusions(comparison)
    text = "Scores were pooled over the test rows"
    yield text + (" of each repeat, and then averaged." if comparison.has_repeats else ".")
    if not comparison.is_untestable:
        groups = best.get_rows("test")["group"]
        block_count, unit = assign_blocks(groups).max() + 1, comparison.grouping
        if block_count < groups.nunique():
            unit = f"of {block_count} sets of whole groups"
        yield (
            f"Their 95 % intervals are from a jackknife that deletes one {unit} at a time, with "
            "Student's quantile."
        )
    if comparison.p_values and not comparison.is_untestable:
        metric = (
            "rmse" if comparison.scorer.primary_metric == "r2" else comparison.scorer.primary_metric
        )
        yield (
            f"Each model was compared with the best by a paired t-test on the jackknife of the "
            f"{phrases.get_score_noun(metric)}, with its variance multiplied by "
            f"{VARIANCE_INFLATION:g} for the training rows that folds share, and with Holm's "
            "adjustment for all pairs of models."
        )
    if comparison.filter_scores(("coverage",)):
        unit = "site" if record.metrics.new_sites else comparison.grouping
        is_grouped = unit == "site" or comparison.data.groups < comparison.data.rows
        yield (
            "The 90 % prediction intervals are conformal, calibrated on cross-validation residuals "
            f"within the training rows{f', keeping each {unit} whole' if is_grouped else ''}."
        )
    if any("worst_plausible" in entry.predictions for entry in comparison.entries):
        yield "The worst plausible class was set to catch 90 % of each class in inner folds."
    yield from _describe_analyses(comparison)


def _describe_analyses(comparison: Comparison) -> Iterator[str]:
    sentences = {
        "learning_curve": "Learning curves were obtained by training again on nested random "
        "subsets of each split's training groups.",
        "response_curves": "Response curves are partial dependences of a model fitted on all rows.",
        "shap_values": "SHAP values were estimated by Kernel SHAP, for a model fitted on all rows.",
    }
    for name, sentence in sentences.items():
        if any(entry.records[0].get_table(name) for entry in comparison.entries):
            yield sentence


def _describe_software(comparison: Comparison) -> Iterator[str]:
    used: dict[str, Any] = {}
    for record in (entry.records[0] for entry in comparison.entries):
        versions = {name.removesuffix("-cpu"): v for name, v in record.metrics.versions.items()}
        names = ["geoexp", "scikit-learn", *record.metrics.description.libraries]
        names += [_OPTIMIZER_LIBRARIES.get(record.config.optimizer.name, "")]
        names += ["shap"] if record.get_table("shap_values") else []
        used |= {f"{_LIBRARY_NAMES.get(n, n)} {versions[n]}": None for n in names if n in versions}
    yield f"The analysis used {join_words(used)}."
