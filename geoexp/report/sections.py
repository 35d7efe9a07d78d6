"""The report of one run, or of many."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from geoexp.config.job import OutputOptions
from geoexp.report.breakdown import make_breakdown_tables
from geoexp.report.class_tables import make_class_tables
from geoexp.report.comparison import Comparison
from geoexp.report.design import make_design_tables
from geoexp.report.equations import make_equations
from geoexp.report.figures import make_comparison_figures
from geoexp.report.finding import write_finding
from geoexp.report.formats import render_terminal, render_terminal_text
from geoexp.report.grouping import compare_runs
from geoexp.report.labels import Labels, split_unit
from geoexp.report.methods import write_methods, write_provenance
from geoexp.report.page import Section, write_page
from geoexp.report.tables import (
    make_detail_tables,
    make_main_table,
    make_published_tables,
    make_score_frame,
)
from geoexp.results.record import RunRecord
from geoexp.results.result_table import ResultTable
from geoexp.storage.directories import make_directory_name

# Format 1 stored these, summed over repeats. They are now computed from the predictions.
_SUPERSEDED_TABLES = ("classes", "confusion")


def write_run_report(record: RunRecord, directory: Path) -> None:
    (comparison,) = compare_runs([record])
    section = make_section(comparison)
    section.title = f"{record.metrics.model}, {section.title}"
    scores = make_score_frame(comparison)
    write_page(section.title, [section], scores, directory, record.config.output_options)


def write_comparison(
    runs: Mapping[Path, RunRecord],
    directory: Path,
    options: OutputOptions,
    problems: Sequence[str] = (),
    link_base: Path | None = None,
    labels: Labels | None = None,
) -> list[Comparison]:
    """Links to the runs are relative to `link_base`, where `directory` will be published."""
    comparisons = compare_runs(list(runs.values()), labels)
    sections = [make_section(comparison) for comparison in comparisons]
    if len(comparisons) > 1:
        for index, (section, comparison) in enumerate(zip(sections, comparisons, strict=True), 1):
            section.prefix = make_directory_name(str(index), comparison.first.metrics.case) + "_"
    if labels:
        labels.check_names(_list_known_names(list(runs.values()), sections))
    study = comparisons[0].first.config.study
    title = "Comparison" if len(sections) > 1 else study.about if study else sections[0].title
    scores = pd.concat(map(make_score_frame, comparisons))
    links = [
        (run.name, Path(os.path.relpath(run, link_base or directory), "report.html").as_posix())
        for run in runs
    ]
    write_page(title, sections, scores, directory, options, problems, links)
    return comparisons


def format_terminal_summary(comparisons: Sequence[Comparison]) -> str:
    """Each main table, the design values and the paper's figures if any, and the finding."""
    parts = []
    for comparison in comparisons:
        parts.append(f"{comparison.title}\n{render_terminal(make_main_table(comparison))}")
        tables = [*make_design_tables(comparison), *make_published_tables(comparison)]
        parts += [render_terminal(t) for t in tables if t.name in ("design", "published")]
        parts.append(render_terminal_text(write_finding(comparison)) + "\n")
    return "\n".join(parts)


def make_section(comparison: Comparison) -> Section:
    section = Section(
        title=comparison.title,
        synthetic=comparison.data.synthetic,
        main_table=make_main_table(comparison),
        provenance=write_provenance(comparison),
        finding=write_finding(comparison),
        unit=comparison.unit,
        labels=comparison.labels,
        tables=list(make_detail_tables(comparison)),
        equations=list(make_equations(comparison)),
        figures=list(make_comparison_figures(comparison)),
        methods=write_methods(comparison),
        notes=comparison.notes,
    )
    section.add_tables([*make_class_tables(comparison), *make_breakdown_tables(comparison)])
    section.add_tables(_combine_result_tables(comparison))
    return section


def _combine_result_tables(comparison: Comparison) -> Iterator[ResultTable]:
    """The stored tables of each model's first seed, as their `scope` says."""
    by_name: dict[str, dict[str, ResultTable]] = {}
    for entry in comparison.entries:
        for table in entry.records[0].tables:
            if table.metadata.name not in _SUPERSEDED_TABLES:
                by_name.setdefault(table.metadata.name, {})[entry.label] = table
    is_single_run = sum(len(entry.records) for entry in comparison.entries) == 1
    for by_model in by_name.values():
        first = next(iter(by_model.values()))
        metadata = first.metadata
        if is_single_run or metadata.scope == "data":
            yield first
        elif metadata.scope == "best":
            label = next(e.label for e in comparison.rank_entries() if e.label in by_model)
            table = by_model[label]
            caption = f"{table.metadata.caption} ({label})"
            yield replace(table, metadata=table.metadata.model_copy(update={"caption": caption}))
        elif metadata.scope == "models":
            frames = {label: table.frame for label, table in by_model.items()}
            chart = metadata.chart and metadata.chart.model_copy(
                update={"series": "Model", "highlight": comparison.best.label}
            )
            stacked = pd.concat(frames, names=["Model"]).reset_index("Model").reset_index(drop=True)
            caption = metadata.caption
            caption += (
                ". Each model has all the rows that it predicts" if comparison.exclusions else ""
            )
            yield ResultTable(
                metadata.model_copy(update={"chart": chart, "caption": caption}), stacked
            )


def _list_known_names(
    records: Sequence[RunRecord], sections: Sequence[Section]
) -> dict[str, list[str]]:
    """What each field of `Labels` may rename."""
    entries = [entry for comparison in compare_runs(records) for entry in comparison.entries]
    symbols = []
    for record in records:
        metrics, target = record.metrics, record.metrics.target
        symbols += [target.name, *target.classes, *metrics.inputs, metrics.data.grouping]
        symbols += [*record.config.case.columns, record.config.evaluation.breakdown or target.name]
    return {
        "models": [name for entry in entries for name in (entry.label, entry.name)],
        "symbols": [*symbols, *(split_unit(heading)[0] for heading in symbols)],
        "captions": [name for section in sections for name in section.list_names()],
    }
