"""Writes a trained model as an .xlsx workbook with live formulas and no macros."""

import io
from collections.abc import Iterable
from math import floor, log10
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from geoexp.errors import UserError
from geoexp.export.calculator import Calculator
from geoexp.export.grid import CONSTANTS_SHEET, POINTS_SHEET, ROW
from geoexp.export.model_formulas import get_model_expressions
from geoexp.export.provenance import describe_calibration, describe_origin, make_tests_table
from geoexp.expressions.excel import MAX_EXCEL_LENGTH
from geoexp.prediction.closed_form import get_closed_form
from geoexp.prediction.goal import QUANTITIES
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.query import Query
from geoexp.results.metrics import RunMetrics

MAX_WORKBOOK_ROWS = 1000
_SPARE_ROW_COUNT = 100
# Wide calculators, those of nets, get fewer spare rows.
_MAX_SPARE_CELLS = 20_000
_MAX_POINT_CELLS = 1_000_000
_INPUT_FILL = PatternFill("solid", fgColor="FFF9E0")
_INSTRUCTIONS = (
    "Type each case in the shaded cells of the sheet Calculator, in the units of the headings. "
    "Copy a row down for more. The working is in the grouped columns right of the results."
)


def write_workbook(query: Query, metrics: RunMetrics, path: Path) -> Path:
    """The calculator starts with the query's rows, and includes the tests of their site."""
    if path.suffix.lower() != ".xlsx":
        raise UserError(f"{path} must end in .xlsx.")
    predictor, frame = query.predictor, query.rows.frame
    expressions = get_model_expressions(predictor, metrics.model)
    if len(frame) > MAX_WORKBOOK_ROWS:
        raise UserError(f"rows= has {len(frame):,} rows; the maximum is {MAX_WORKBOOK_ROWS:,}.")
    if (size := predictor.domain.neighbourhood.points.size) > _MAX_POINT_CELLS:
        raise UserError(
            f"The range check needs the {size:,} values of the training rows, and a workbook takes "
            f"{_MAX_POINT_CELLS:,}."
        )
    site = None
    if query.site_tests:
        if set(query.site_tests.row_sites) != {0}:
            raise UserError(
                f"A workbook has the tests of one {predictor.site_column}, and every row must "
                "belong to it. Export each on its own."
            )
        site = query.site_tests.sites[0]
    calculator, workbook = Calculator.from_predictor(predictor, expressions, site), Workbook()
    workbook.remove(workbook.worksheets[0])
    _write_calculator(workbook.create_sheet("Calculator"), calculator, query)
    _write_about(workbook.create_sheet("About"), query, metrics)
    constants = ([label, *values] for label, values in calculator.grid.constants)
    _write_rows(workbook.create_sheet(CONSTANTS_SHEET), constants)
    workbook[CONSTANTS_SHEET].column_dimensions["A"].width = 30
    sheet = workbook.create_sheet(POINTS_SHEET)
    for column, (label, values) in enumerate(calculator.grid.points, 1):
        for row, value in enumerate([label, *values], 1):
            sheet.cell(row, column, value)
    workbook.save(content := io.BytesIO())
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("xb") as file:
            file.write(content.getvalue())
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}. Choose another name.") from error
    return path


def _write_calculator(sheet: Worksheet, calculator: Calculator, query: Query) -> None:
    columns, inputs = calculator.grid.columns, query.rows.frame.reindex(columns=calculator.inputs)
    names = query.rows.original.iloc[:, 0].astype("str").fillna("")
    is_numeric = pd.to_numeric(names, errors="coerce").notna().any()
    inputs.insert(0, "(name)", None if is_numeric else names.to_numpy())
    _write_rows(sheet, [[heading for heading, _ in columns], *inputs.astype(object).to_numpy()])
    spare_count = max(min(_SPARE_ROW_COUNT, _MAX_SPARE_CELLS // len(columns)), 10)
    visible_count = 1 + len(calculator.inputs) + calculator.result_count
    number_formats = _choose_number_formats(query.predictor)
    for index, (heading, formula) in enumerate(columns, 1):
        text = f'=IF(COUNTA({calculator.input_range})=0,"",IFERROR({formula},""))'
        if len(text) + 3 * text.count(ROW) > MAX_EXCEL_LENGTH:
            raise UserError(f"The formula for '{heading}' is too long for a spreadsheet's cell.")
        for row in range(2, len(inputs) + spare_count + 2):
            cell = sheet.cell(row, index)
            cell.number_format = number_formats.get(heading.split(" (")[0], "General")
            if formula is None:
                cell.fill = _INPUT_FILL
            else:
                cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", text.replace(ROW, str(row)))
        header = sheet.cell(1, index)
        header.font, header.alignment = Font(bold=True), Alignment(wrap_text=True, vertical="top")
        if index <= visible_count:
            sheet.column_dimensions[get_column_letter(index)].width = (
                50 if heading == "reason" else 13
            )
    first, last = map(get_column_letter, (visible_count + 1, len(columns)))
    sheet.column_dimensions.group(first, last, hidden=True)
    sheet.freeze_panes = "B2"


def _choose_number_formats(predictor: Predictor) -> dict[str, str]:
    """By the name of a result. A small training value shows three significant digits."""
    small_value = float(np.quantile(np.abs(predictor.training.y), 0.1)) or 1.0
    decimal_count = max(2 - floor(log10(small_value)), 0)
    pattern = f"{0:.{decimal_count}f}" if decimal_count < 6 else "0.00E+00"
    return dict.fromkeys(QUANTITIES, pattern) | {"phi": "0.000"}


def _write_about(sheet: Worksheet, query: Query, metrics: RunMetrics) -> None:
    predictor, tests = query.predictor, make_tests_table(query)
    facts = describe_origin(metrics, predictor) | describe_calibration(predictor)
    if formula := get_closed_form(predictor):
        facts["Formula"] = str(formula)
    facts["Site tests"] = "none" if tests is None else f"{len(tests)}, listed below"
    rows: list[Iterable[Any]] = [("Use", _INSTRUCTIONS), *facts.items()]
    rows += [("Note", note) for note in query.notes]
    rows += [] if tests is None else [(), tests.columns, *tests.to_numpy()]
    _write_rows(sheet, rows)
    sheet.column_dimensions["A"].width = 38
    for (cell,) in sheet.iter_rows(min_col=2, max_col=2):
        cell.alignment = Alignment(horizontal="left")


def _write_rows(sheet: Worksheet, rows: Iterable[Iterable[Any]]) -> None:
    """Text is stored as text, whatever it starts with."""
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            if isinstance(value, str):
                cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub(" ", value))
                cell.data_type, cell.quotePrefix = "s", value.startswith(("=", "+", "-", "@"))
            elif not pd.isna(value):
                sheet.cell(row, column, value)
