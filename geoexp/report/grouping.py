"""Groups runs into comparisons, names their models and finds the rows that all of them predict."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from geoexp.config.flatten import flatten_settings
from geoexp.errors import UserError
from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.labels import Labels
from geoexp.report.markup import parse_markup, render_plain
from geoexp.results.record import RunRecord

_IGNORED_SETTINGS = {
    "seed", "explain", "label", "data.path", "evaluation.breakdown", "evaluation.learning_curve",
}  # fmt: skip
# Longer settings are replaced by a number in a model's label, and given in a table's note.
_MAX_VARIANT_LENGTH = 28


def compare_runs(records: Sequence[RunRecord], labels: Labels | None = None) -> list[Comparison]:
    """One comparison for each case, data set and target."""
    labels = labels or Labels()
    by_data: dict[tuple[Any, ...], list[RunRecord]] = defaultdict(list)
    for record in records:
        metrics, data = record.metrics, record.config.data
        target = metrics.target
        table = (metrics.data.sha256, data.sheet, data.filter, data.positive_class)
        by_data[metrics.case, *table, target.name, target.unit, target.classes].append(record)
    comparisons = []
    for same_data in by_data.values():
        entries = list(_group_by_model(same_data))
        order = {name: index for index, name in enumerate(labels.models)}
        if all(entry.label in order for entry in entries):
            entries.sort(key=lambda entry: order[entry.label])
        _rename_models(entries, labels)
        all_labels = labels.add_case_symbols(same_data[0].config.case)
        comparisons.append(Comparison(entries, all_labels, _exclude_unpredicted_rows(entries)))
    return comparisons


def _group_by_model(records: Sequence[RunRecord]) -> Iterator[ModelRuns]:
    """In the order of `records`."""
    by_name: dict[str, dict[str, dict[int, RunRecord]]] = defaultdict(lambda: defaultdict(dict))
    for record in records:
        by_seed = by_name[record.metrics.model][repr(_flatten_job(record))]
        # Of two runs with the same settings and seed, the later is used.
        previous = by_seed.get(record.config.seed, record)
        by_seed[record.config.seed] = max(record, previous, key=lambda run: run.metrics.finished)
    for name, by_settings in by_name.items():
        variants = [[runs[seed] for seed in sorted(runs)] for runs in by_settings.values()]
        texts = _describe_differences([_flatten_job(runs[0]) for runs in variants])
        is_long = max(map(len, texts)) > _MAX_VARIANT_LENGTH
        for number, (runs, text) in enumerate(zip(variants, texts, strict=True), 1):
            full_name = f"{name} ({text})" if text else name
            yield ModelRuns(full_name, f"{name} {number}" if is_long else full_name, runs, text)


def _describe_differences(variants: Sequence[dict[str, Any]]) -> list[str]:
    keys = dict.fromkeys(key for variant in variants for key in variant)
    differing = [key for key in keys if len({repr(variant.get(key)) for variant in variants}) > 1]
    return [
        ", ".join(f"{key.removeprefix('model.')}={variant.get(key)}" for key in differing)
        for variant in variants
    ]


def _flatten_job(record: RunRecord) -> dict[str, Any]:
    return {
        key: value
        for key, value in flatten_settings(record.config.dump_result_settings()).items()
        if key not in _IGNORED_SETTINGS and not key.endswith(".about")
    }


def _rename_models(entries: Sequence[ModelRuns], labels: Labels) -> None:
    for entry in entries:
        if (label := labels.models.get(entry.label, labels.models.get(entry.name))) is not None:
            entry.label, entry.variant = parse_markup(label), ""
    label, count = Counter(entry.label for entry in entries).most_common(1)[0]
    if count > 1 and labels.models:
        raise UserError(f"{count} models are named '{render_plain(label)}'. Names must differ.")


def _exclude_unpredicted_rows(entries: Sequence[ModelRuns]) -> dict[str, int]:
    """Sets each entry's `excluded_rows`, and counts the rows left out by their first reason."""
    # The row numbers of an external test file repeat those of the training file.
    is_external = all(entry.records[0].config.evaluation.name == "external" for entry in entries)
    excluded: dict[str, set[int]] = {}
    for split in entries[0].predictions["split"].unique():
        frames = [
            e.predictions[(e.predictions["split"] == split) | (not is_external)] for e in entries
        ]
        row_sets = [set(frame["row"].unique()) for frame in frames]
        excluded[split] = set.union(*row_sets) - set.intersection(*row_sets)
    reasons: dict[int, str] = {}
    for entry in entries:
        entry.excluded_rows = excluded
        if entry.get_rows("test").empty:
            raise UserError(
                f"No test row is predicted by all of {', '.join(e.name for e in entries)}, so they "
                "cannot be compared. Report fewer models with geoexp report RUN..."
            )
        if table := entry.records[0].get_table("left_out"):
            reasons = dict(zip(table.frame["row"], table.frame["reason"], strict=True)) | reasons
    reasons = dict.fromkeys(excluded["test"], "not in every model's data") | reasons
    return dict(Counter(reasons.values()).most_common())
