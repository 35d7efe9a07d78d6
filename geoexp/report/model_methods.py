"""The methods section's paragraph on inputs, preprocessing and models."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.labels import split_unit
from geoexp.report.phrases import capitalize_first, format_count, join_words
from geoexp.results.record import RunRecord

_OPTIMIZERS = {
    "pso": "particle swarm optimization",
    "ga": "a genetic algorithm",
    "gapso": "a hybrid of a genetic algorithm and a particle swarm",
    "gwo": "the grey wolf optimizer",
    "optuna": "a tree-structured Parzen estimator",
    "random": "random search",
    "grid": "grid search",
}


def describe_models(comparison: Comparison) -> Iterator[str]:
    all_inputs = {name for entry in comparison.entries for name in entry.records[0].metrics.inputs}

    def describe_inputs(record: RunRecord) -> Iterator[str]:
        if (inputs := record.metrics.inputs) and set(inputs) != all_inputs:
            names = (split_unit(comparison.labels.rename_column(name))[0] for name in inputs)
            yield f"only {join_words(names)} {'were' if len(inputs) > 1 else 'was'} used"

    for entry in comparison.entries:
        yield from _describe_model(entry)
    yield from _attribute_clauses(comparison, describe_inputs)
    yield from _attribute_clauses(comparison, _describe_preprocessing)


def _attribute_clauses(
    comparison: Comparison, describe: Callable[[RunRecord], Iterator[str]]
) -> Iterator[str]:
    """Each clause as one sentence, which names its models unless it holds for all."""
    labels_by_clause = defaultdict(list)
    for entry in comparison.entries:
        for clause in describe(entry.records[0]):
            labels_by_clause[clause].append(f"‘{entry.label}’")
    for clause, labels in labels_by_clause.items():
        is_shared = len(labels) == len(comparison.entries)
        yield f"{capitalize_first(clause) if is_shared else f'For {join_words(labels)}, {clause}'}."


def _describe_preprocessing(record: RunRecord) -> Iterator[str]:
    prepare, description = record.config.prepare, record.metrics.description
    if prepare.outliers != "keep":
        action = "training rows with inputs" if prepare.outliers == "drop" else "inputs"
        verb = "removed" if prepare.outliers == "drop" else "clipped"
        yield f"{action} beyond {prepare.fence:g} interquartile ranges of the quartiles were {verb}"
    if prepare.select_p is not None:
        yield f"inputs were selected by correlation with the target (p < {prepare.select_p:g})"
    if description.imputed_rows:
        method = "the median of the training rows"
        if prepare.impute == "multiple":
            method = (
                f"chained equations with predictive mean matching ({prepare.imputations} tables)"
            )
        rows = format_count(description.imputed_rows, "row")
        yield f"missing inputs, in {rows}, were imputed by {method}"
    if record.config.model.pca:
        yield "the inputs were replaced by their leading principal components"
    if record.config.model.class_weight:
        yield "classes were weighted inversely to their frequency"
    if description.predicts_median:
        yield (
            "the logarithm of the target was fitted and transformed back without a correction, so "
            "that a prediction is a median, not a mean"
        )


def _describe_model(entry: ModelRuns) -> Iterator[str]:
    job, description = entry.records[0].config, entry.records[0].metrics.description
    # `about` is a title, not a phrase.
    text = (
        f" was {description.method}"
        if description.method
        else f": {job.model.about or job.model.learner}"
    )
    text = f"Model ‘{entry.label}’{text}"
    settings = [
        f"{name.replace('_', ' ')} = {_format_setting(value)}"
        for name, value in description.fixed_settings.items()
        if value and name not in ("pca", "class_weight")
    ]
    yield f"{text}; its settings were {join_words(settings)}." if settings else f"{text}."
    if description.fitted_constants:
        subject = _format_subject(description.fitted_constants, "constant")
        yield f"{subject} fitted to the training rows."
    optimizer = job.optimizer
    search = ""
    if optimizer.name != "none":
        search = f" by {_OPTIMIZERS[optimizer.name]} (population {optimizer.population}, "
        search += f"{format_count(optimizer.budget.iterations, 'iteration')})"
    if job.model.search == "weights" and search:
        yield f"Its starting weights were found{search}."
        search = ""
    if description.tuned_settings:
        plan = job.evaluation
        rows = "the validation rows" if plan.validation_size else f"{plan.inner_folds} inner folds"
        yield f"{_format_subject(description.tuned_settings, 'setting')} chosen{search} on {rows}."


def _format_subject(names: list[str], noun: str) -> str:
    if len(names) > 1 and any(" " in name for name in names):
        return f"Its {len(names)} {noun}s were"
    return (
        f"Its {noun}s {join_words(names)} were" if len(names) > 1 else f"Its {noun} {names[0]} was"
    )


def _format_setting(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return "on" if value is True else str(value)
