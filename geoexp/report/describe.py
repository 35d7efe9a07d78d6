"""Statistics and plots of a table, before any model."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from geoexp.config.job import OutputOptions
from geoexp.data.table import Table
from geoexp.evaluation.correlation import compute_correlations
from geoexp.report.data_figures import MAX_MATRIX_COLUMNS, MAX_PLOTTED_COLUMNS, make_data_figures
from geoexp.report.formats import render_terminal
from geoexp.report.formatted_table import format_frame
from geoexp.report.page import Section, write_page
from geoexp.results.result_table import Chart, ResultTable, make_result_table


def write_description(
    table: Table, case_tables: Iterable[ResultTable], directory: Path, options: OutputOptions
) -> str:
    """Writes the page, and returns its main table for the terminal."""
    synthetic, source = table.source.synthetic, table.source
    names = list(dict.fromkeys([table.target, *table.inputs, *table.frame]))
    numbers = table.frame[names].select_dtypes("number").rename(columns=table.format_heading)
    summary = compute_statistics(numbers)
    size = f"{len(table.frame):,} rows in {table.groups.nunique():,} groups"
    title = f"{source.name}: {size}"
    section = Section(
        title,
        synthetic,
        format_frame("statistics", f"Statistics of {size}", summary, synthetic),
        provenance=f"{source.name}. {source.credit} SHA-256 {source.sha256}.",
        notes=list(table.notes),
    )
    section.add_tables([*_make_data_tables(table, numbers), *case_tables])

    varying = numbers.loc[:, numbers.nunique() > 1]
    section.figures[:0] = make_data_figures(varying, table)
    if varying.shape[1] > MAX_MATRIX_COLUMNS:
        section.notes.append(
            f"The scatter matrix shows the first {MAX_MATRIX_COLUMNS} columns, and the other plots "
            f"the first {MAX_PLOTTED_COLUMNS}."
        )
    write_page(
        title,
        [section],
        summary.assign(data="synthetic") if synthetic else summary,
        directory,
        options,
    )
    return f"{source.name}\n{render_terminal(section.main_table)}"


def compute_statistics(numbers: pd.DataFrame) -> pd.DataFrame:
    """Skewness and excess kurtosis are the bias-corrected ones that spreadsheets and SPSS give."""
    quartiles = {
        name: numbers.quantile(q)
        for name, q in (("min", 0), ("25 %", 0.25), ("median", 0.5), ("75 %", 0.75), ("max", 1))
    }
    columns = {
        "rows": numbers.count(),
        "missing": numbers.isna().sum(),
        "mean": numbers.mean(),
        "SD": numbers.std(),
    }
    columns |= quartiles | {
        "CV": numbers.std() / numbers.mean().replace(0, np.nan),
        "skewness": numbers.skew(),
        "kurtosis": numbers.kurt(),
    }
    return pd.DataFrame(columns).reset_index(names="column")


def _make_data_tables(table: Table, numbers: pd.DataFrame) -> Iterable[ResultTable]:
    shares = 100 * table.frame.isna().mean().sort_values(ascending=False).rename_axis("column")
    if shares.any():
        chart = Chart(kind="bars", x="column", lines=("missing (%)",))
        missing = shares.reset_index(name="missing (%)")
        yield make_result_table(
            "missing", "Share of rows with no value", missing, chart=chart, printed=False
        )
    if table.classes:
        counts = (
            table.observed.value_counts()
            .reindex(table.classes)
            .rename_axis("class")
            .reset_index(name="rows")
        )
        yield make_result_table("class_counts", "Rows of each class", counts)
    if numbers.shape[1] > 1:
        columns = list(numbers.columns[: 2 * MAX_PLOTTED_COLUMNS])
        pairs = {
            name: compute_correlations(numbers.iloc[:, index + 1 :], numbers[name])
            for index, name in enumerate(columns[:-1])
        }
        all_pairs = pd.concat(pairs, names=["column", "with"]).reset_index()
        yield make_result_table(
            "correlation_pairs",
            "Pearson's r and its p-value for pairs of columns",
            all_pairs,
            printed=False,
        )
        if not table.classes:
            caption = (
                f"Pearson correlation with {columns[0]}. The p-values take rows as independent"
            )
            yield make_result_table(
                "target_correlations", caption, pairs[columns[0]].reset_index(names="column")
            )
