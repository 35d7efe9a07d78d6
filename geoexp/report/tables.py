"""A comparison's tables of scores."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from geoexp.evaluation.jackknife import MIN_GROUPS
from geoexp.evaluation.significance import ALPHA
from geoexp.report import design, phrases
from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.formatted_table import (
    NO_VALUE,
    SYNTHETIC,
    FormattedTable,
    choose_score_decimals,
    format_interval,
    format_number,
    format_p_value,
    format_score_heading,
    get_display_factor,
)
from geoexp.report.markup import render_plain

_REGRESSION = ("r2", "rmse", "mae", "mape")
_CLASSIFICATION = ("accuracy", "auc", "macro_precision", "macro_recall", "macro_f1", "unsafe")
# The positive class's miss rate says more than the macro means do.
_BINARY = ("accuracy", "auc", "macro_f1", "miss_rate")
_SPLIT_SPANS = {"test": "Test", "train": "Train", "validation": "Validation", "unseen": "Unseen"}

# Cells by span and heading.
type Columns = dict[tuple[str, str], list[str]]


def make_score_frame(comparison: Comparison) -> pd.DataFrame:
    """Every score at full precision, for table.csv."""
    rows, metric = [], comparison.scorer.primary_metric
    for entry in comparison.entries:
        name = entry.name if entry.variant else render_plain(entry.label)
        row: dict[str, Any] = {"model": name, "case": comparison.first.metrics.case}
        row |= {"data": comparison.data_name, "unit": comparison.unit, "seeds": len(entry.records)}
        for split, scores in entry.scores.items():
            for (score, kind), value in scores.stack().dropna().items():
                row[f"{split}_{score}" + ("" if kind == "value" else f"_{kind}")] = value
        if entry.records[0].metrics.random_split:
            row[f"random_split_{metric}"] = entry.get_random_split_score(metric)
        row |= design.summarize_design(entry).dropna().to_dict()
        row["test_rows"] = entry.get_rows("test")["row"].nunique()
        row |= {"best": entry is comparison.best, "p_holm": comparison.p_values.get(entry.label)}
        rows.append(row)
    return pd.DataFrame(rows).astype({"p_holm": float})


def make_main_table(comparison: Comparison) -> FormattedTable:
    entries, scorer, metric = (
        comparison.entries,
        comparison.scorer,
        comparison.scorer.primary_metric,
    )
    defaults = _BINARY if len(scorer.classes) == 2 else _CLASSIFICATION
    names = comparison.filter_scores((metric, *(defaults if scorer.classes else _REGRESSION)))
    columns = _make_score_columns(comparison, "test", [metric])
    columns["Test", "95 % interval"] = _format_interval_cells(comparison, metric)
    columns |= _make_score_columns(comparison, "test", names)
    columns |= _make_score_columns(comparison, "train", [metric])
    notes = phrases.describe_exclusions(comparison) + phrases.define_scores(comparison, names)
    if comparison.has_repeats:
        notes.append("Mean ± SD across repeats and seeds, each pooled over its rows.")
    design_columns, design_notes = design.make_main_columns(comparison)
    columns, notes = columns | design_columns, notes + design_notes
    if any(entry.records[0].metrics.random_split for entry in entries):
        values = [get_display_factor(metric) * e.get_random_split_score(metric) for e in entries]
        cells = [format_number(value, _choose_decimals(comparison, metric)) for value in values]
        columns["Random split", format_score_heading(metric, comparison.unit)] = cells
        notes.append("The random split ignores the groups, and shows the optimism of doing so.")
    if len(entries) > 1:
        columns["", "p"] = [_format_significance(comparison, entry) for entry in entries]
        notes.append(
            f"* Differs from the best model (bold) at the {100 * ALPHA:g} % level, by a paired "
            "test on the same rows with Holm's adjustment."
        )
    if comparison.is_untestable:
        notes.append(f"Under {MIN_GROUPS} test groups give no interval and show no difference.")
    notes += [f"{e.label}: {e.variant}." for e in entries if e.variant and e.label != e.name]
    plans = dict.fromkeys(phrases.describe_evaluation(comparison, e.records[0]) for e in entries)
    row_count = comparison.best.get_rows("test")["row"].nunique()
    caption = f"Prediction of {comparison.target_heading} for {row_count:,} test rows, "
    caption += f"by {' or '.join(plans)}"
    best = entries.index(comparison.best) if len(entries) > 1 else None
    return _make_table("scores", caption, comparison, columns, notes, best)


def make_detail_tables(comparison: Comparison) -> Iterator[FormattedTable]:
    all_scores: tuple[str, ...] = (*_CLASSIFICATION, "miss_rate", "mcc", "brier", *_REGRESSION)
    all_scores += ("log_rmse",) if comparison.is_skewed else ()
    groups = {
        "intervals": ("Test scores", (comparison.scorer.primary_metric, *all_scores)),
        "reliability": (
            "Model factor and prediction intervals on the test rows",
            ("bias", "cov", "a20", "coverage", "width"),
        ),
    }
    for table, (caption, candidates) in groups.items():
        if names := comparison.filter_scores(candidates):
            columns = _make_score_columns(comparison, "test", names, with_interval=True)
            notes = phrases.define_scores(comparison, names)
            if "coverage" in names and any(
                e.records[0].metrics.new_sites for e in comparison.entries
            ):
                notes.append("The intervals are for new sites, so they cover more of these rows.")
            caption += f", {phrases.describe_intervals(comparison)}"
            yield _make_table(table, caption, comparison, columns, notes)
    names = comparison.filter_scores((*_CLASSIFICATION, *_REGRESSION))
    columns = _make_score_columns(comparison, "train", names)
    caption = "Scores on the training rows, pooled over splits"
    yield _make_table("training_scores", caption, comparison, columns)
    if len(splits := comparison.best.scores) > 2:
        columns, names = {}, comparison.filter_scores(("mse", "r", "accuracy"))
        for split in splits:
            columns |= _make_score_columns(comparison, split, names)
        yield _make_table("parts", "Scores on each part of the split", comparison, columns)
    yield from _make_range_tables(comparison)
    yield from design.make_design_tables(comparison)
    yield from make_published_tables(comparison)


def _make_range_tables(comparison: Comparison) -> Iterator[FormattedTable]:
    checks = [[run.metrics.range_check for run in entry.records] for entry in comparison.entries]
    shares = pd.DataFrame([pd.DataFrame(map(dict, filter(None, row))).mean() for row in checks])
    if not shares.empty:
        headings = {
            "held_out_pass": "Test rows in range",
            "shuffled_fail": "Shuffled rows out of range",
        }
        columns = {
            ("", f"{heading} (%)"): [format_number(100 * share, 1) for share in shares[name]]
            for name, heading in headings.items()
        }
        note = "A shuffled row takes each input from another training row."
        yield _make_table("range_check", "The check of a row's range", comparison, columns, [note])


def make_published_tables(comparison: Comparison) -> Iterator[FormattedTable]:
    if not (study := comparison.first.config.study):
        return
    warning = "The paper's figures are from other data, and cannot be compared like for like."
    entries = [entry for entry in comparison.entries if entry.name in study.published]
    columns = {
        ("", "Model"): [name for entry in entries for name in (entry.label, "")],
        ("", "Source"): ["ours", "paper"] * len(entries),
    }
    for key in dict.fromkeys(key for entry in entries for key in study.published[entry.name]):
        split, name = key.split("_", 1)
        values = (study.published[entry.name].get(key) for entry in entries)
        cells = (NO_VALUE if v is None else f"{get_display_factor(name) * v:g}" for v in values)
        decimals = _choose_decimals(comparison, name)
        our_cells = (_format_score_cell(entry, split, name, decimals) for entry in entries)
        heading = format_score_heading(name, comparison.unit)
        columns[_SPLIT_SPANS[split], heading] = [*chain(*zip(our_cells, cells, strict=True))]
    if entries:
        caption = "Our scores beside the paper's, from other data"
        yield _make_table("published", caption, comparison, columns, [warning])
    for index, table in enumerate(study.tables, 1):
        rows = [list(row) for row in table.rows]
        yield FormattedTable(
            f"published_{index}", table.caption, list(table.columns), rows, notes=[warning]
        )


def _make_table(
    name: str,
    caption: str,
    comparison: Comparison,
    columns: Columns,
    notes: Sequence[str] = (),
    best_row: int | None = None,
) -> FormattedTable:
    """The first column names the models. Spans are dropped where they are all the same."""
    columns = {("", "Model"): [entry.label for entry in comparison.entries]} | columns
    spans, header = map(list, zip(*columns, strict=True))
    return FormattedTable(
        name,
        caption,
        header,
        rows=[list(row) for row in zip(*columns.values(), strict=True)],
        spans=spans if len(set(spans[1:])) > 1 else [],
        best_row=best_row,
        notes=[SYNTHETIC, *notes] if comparison.data.synthetic else list(notes),
    )


def _make_score_columns(
    comparison: Comparison, split: str, names: Sequence[str], with_interval: bool = False
) -> Columns:
    columns = {}
    for name in names:
        decimals = _choose_decimals(comparison, name)
        columns[_SPLIT_SPANS[split], format_score_heading(name, comparison.unit)] = [
            _format_score_cell(entry, split, name, decimals, with_interval)
            for entry in comparison.entries
        ]
    return columns


def _choose_decimals(comparison: Comparison, name: str) -> int:
    """The same in every row and for every split."""
    values = [entry.get_score("test", name)["value"] for entry in comparison.entries]
    return choose_score_decimals(name, pd.Series(values))


def _format_score_cell(
    entry: ModelRuns, split: str, name: str, decimals: int, with_interval: bool = False
) -> str:
    value, sd, low, high = get_display_factor(name) * entry.get_score(split, name).to_numpy()
    cell = format_number(value, decimals)
    if with_interval and not np.isnan(low):
        return f"{cell} ({format_interval(low, high, decimals)})"
    return cell if np.isnan(sd) else f"{cell} ± {format_number(sd, decimals)}"


def _format_interval_cells(comparison: Comparison, name: str) -> list[str]:
    decimals = _choose_decimals(comparison, name)
    decimals = 2 if decimals == 3 and name not in ("rmse", "mae") else decimals
    scores = (get_display_factor(name) * e.get_score("test", name) for e in comparison.entries)
    return [format_interval(score["low"], score["high"], decimals) for score in scores]


def _format_significance(comparison: Comparison, entry: ModelRuns) -> str:
    if entry is comparison.best:
        return "best"
    p = comparison.p_values.get(entry.label)
    return "not paired" if p is None else format_p_value(p) + ("*" if p < ALPHA else "")
