"""The calculation sheet: one printable page with a calculation's inputs, basis and results."""

from decimal import ROUND_FLOOR
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from geoexp.export.provenance import describe_calibration, describe_origin, make_tests_table
from geoexp.export.rounding import format_inputs, format_value
from geoexp.expressions.typesetting import format_mathml
from geoexp.prediction.closed_form import get_closed_form
from geoexp.prediction.goal import QUANTITIES
from geoexp.prediction.query import Query
from geoexp.results.metrics import RunMetrics
from geoexp.storage.csv_io import write_csv
from geoexp.storage.directories import update_directory

SHEET_FILE = "calculation_sheet.html"
RESULTS_FILE = "results.csv"
_MAX_SHEET_ROWS = 5000


def write_calculation_sheet(
    query: Query, results: pd.DataFrame, metrics: RunMetrics, directory: Path, goal: str = ""
) -> None:
    """`results` has a row for each of the query's. `goal` describes what was solved for."""
    predictor = query.predictor
    formula, name = get_closed_form(predictor), predictor.target.name
    symbols = {key: spec.symbol for key, spec in predictor.schema.specs.items() if spec.symbol}
    basis = ({"Solved for": goal} if goal else {}) | describe_calibration(predictor)
    tests = make_tests_table(query)
    basis["Site tests"] = "none" if tests is None else f"{len(tests)}, listed above"
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("geoexp.export", ""), autoescape=True, trim_blocks=True
    )
    page = environment.get_template("sheet.html").render(
        origin=describe_origin(metrics, predictor),
        basis={label: format_value(value) for label, value in basis.items()},
        target=predictor.target,
        formula=formula,
        formula_lines=format_mathml(formula, name, symbols) if formula else [],
        inputs=_make_inputs_table(query),
        tests=tests,
        results=_make_results_table(query, results),
        has_design_value="factored" in results,
        omitted_row_count=max(len(results) - _MAX_SHEET_ROWS, 0),
        results_file=RESULTS_FILE,
        notes=query.notes,
    )
    with update_directory(directory, "calculation") as staging_directory:
        (staging_directory / SHEET_FILE).write_text(page, encoding="utf-8")
        write_csv(query.append_results(results), staging_directory / RESULTS_FILE)


def _make_inputs_table(query: Query) -> pd.DataFrame:
    schema, domain, rows = query.predictor.schema, query.predictor.domain, []
    for name in schema.required:
        spec, bounds = schema.specs[name], domain.ranges.get(name)
        span = " to ".join(format_value(float(x), 4) for x in bounds) if bounds else ""
        span = span or ", ".join(schema.categories.get(name, ()))
        rows.append([name, spec.formula or spec.label, spec.unit, span])
    return pd.DataFrame(rows, columns=["Input", "Meaning", "Unit", "Training range"])


def _make_results_table(query: Query, results: pd.DataFrame) -> pd.DataFrame:
    """The rows as given, any input that was converted or derived, and the rounded results."""
    specs, target = query.predictor.schema.specs, query.predictor.target
    original, frame = (t.head(_MAX_SHEET_ROWS) for t in (query.rows.original, query.rows.frame))
    given = format_inputs(original).set_axis(frame.index)
    numbers = original.apply(pd.to_numeric, errors="coerce").to_numpy(float, na_value=np.nan)
    columns: dict[str, pd.Series] = {}
    for name, values in frame.select_dtypes("number").dropna(axis=1, how="all").items():
        is_given = np.isclose(numbers.T, values, rtol=1e-9, atol=0, equal_nan=True).all(1).any()
        if name in query.predictor.schema.required and not is_given:
            heading = f"{specs[str(name)].format_heading(str(name))}, as read"
            columns[heading] = values.map(format_value, digit_count=6)
    for name, values in results.head(_MAX_SHEET_ROWS).drop(columns="unit").items():
        heading = str(name)
        options: dict[str, Any] = {}
        if name in QUANTITIES:
            heading = specs[target.name].format_heading(heading)
        elif name in frame:
            heading, options = (
                f"{specs[heading].format_heading(heading)}, found",
                {"digit_count": 5},
            )
        options |= {"rounding": ROUND_FLOOR} if name == "factored" else {}
        columns["φ" if name == "phi" else heading] = values.astype(object).map(
            format_value, **options
        )
    return pd.concat([given, pd.DataFrame(columns)], axis=1)
