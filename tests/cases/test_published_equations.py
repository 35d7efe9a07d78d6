"""The bundled cases' equations against tabulated values, and their documented commands."""

import os
import shlex
from pathlib import Path

import docx
import pandas as pd
import pytest
from pytest import approx
from python_calamine import CalamineWorkbook

from geoexp.expressions import Expression
from geoexp.planning.plan import make_plan
from tests.helpers import run_command
from tests.test_docs import read_code_blocks

BRIEF = ["evaluation.folds=2", "evaluation.intervals=false", "figures=false", "n_jobs=1"]


def get_equation(case, name):
    equation = make_plan([f"case={case}", f"model={name}"]).jobs[0].case.equations[name]
    return Expression.from_text(equation.formula).substitute_variables(equation.constants)


def evaluate_terms(expression, columns):
    terms, result = expression.split_terms()
    for name, term in (terms | {"result": result}).items():
        columns = columns | {name: term.evaluate_rows(columns)}
    return columns


@pytest.mark.parametrize(
    ("name", "row", "expected"),
    [
        ("mesri", {"sp": 100}, 22),
        ("jamiolkowski", {"sv_eff": 100, "OCR": 1}, 23),
        ("jamiolkowski", {"sv_eff": 100, "OCR": 32}, 23 * 16),
        ("cone_factor", {"qnet": 700}, 50),
    ],
)
def test_clay_strength(name, row, expected):
    assert get_equation("clay_strength", name).evaluate_rows(row) == approx(expected)


@pytest.mark.parametrize(
    ("name", "weight_factors", "square_footing"),
    [
        ("vesic", [5.39, 22.40, 109.41], 18 * 18.40 * 1.5774 * 1.1443 + 18 * 22.40 * 0.6),
        ("meyerhof", [2.87, 15.67, 93.69], 1.3 * 1.0866 * (18 * 18.40 + 18 * 15.67)),
    ],
)
def test_footing_matches_the_tabulated_bearing_capacity_factors(
    name, weight_factors, square_footing
):
    """Bowles, Foundation Analysis and Design, Table 4-4."""
    footing = {"B": 2, "D": 1, "LoverB": 1, "gamma": 18, "phi": [20, 30, 40]}
    values = evaluate_terms(get_equation("footing", name), footing)
    assert values["N_q"] == approx([6.40, 18.40, 64.20], abs=0.01)
    assert values["N_gamma"] == approx(weight_factors, abs=0.01)
    assert values["result"][1] == approx(square_footing, rel=1e-3)


def test_liquefaction_matches_the_values_that_its_case_histories_list(measured):
    (path,) = Path(os.environ["GEOEXP_DATA_DIR"], "liquefaction_spt").glob("*.xlsx")
    sheet = CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False)
    header, *rows = sheet.to_python()
    cases = pd.DataFrame(rows, columns=header).apply(pd.to_numeric)
    names = {"M": "M", "amax": "amax", "depth": "Avg Depth", "sv": "Vv", "sv_eff": "V'v"}
    names |= {"N160": "(N1)60", "FC": "FC"}
    values = evaluate_terms(
        get_equation("liquefaction", "idriss_boulanger"),
        {name: cases[column].to_numpy() for name, column in names.items()},
    )
    listed = {"r_d": "rd", "CSR": "CSR", "N": "(N1)60cs", "MSF": "MSF", "K_sigma": "K"}
    # On 15 rows the listed CSR disagrees with the workbook's own inputs.
    for term, column in listed.items():
        assert (abs(values[term] / cases[column] - 1) < 0.03).mean() > 0.9, term


def test_liquefaction_begins_at_the_resistance_of_clean_sand():
    """At M 7.5 and 1 atm, a blow count of 20 resists a cyclic stress ratio of 0.206."""
    layer = {"M": 7.5, "depth": 1, "sv": 101.325, "sv_eff": 101.325, "N160": 20, "FC": 0}
    layer["amax"] = [0.204 / 0.65, 0.208 / 0.65]
    assert list(get_equation("liquefaction", "idriss_boulanger").evaluate_rows(layer)) == [0, 1]


def read_documented_commands():
    blocks = read_code_blocks("docs/cases.md", "sh")
    return [shlex.split(block.replace("\\\n", " "))[1:] for block in blocks]


@pytest.mark.parametrize("case", ["clay_strength", "liquefaction", "footing"])
def test_documented_comparison(case, measured):
    words = next(words for words in read_documented_commands() if f"case={case}" in words)
    subset = ["data.filter=qnet > 0"] if case == "clay_strength" else []
    output = run_command(*words, *BRIEF, *subset, "out=runs")
    scores = pd.read_csv("runs/table.csv")
    assert len(set(scores["model"])) == len(words[-1].split(","))
    assert ("No resistance factor" in output.err + output.out) == (case == "footing")


def test_worked_example_leads_from_the_workbook_to_word(measured):
    (workbook,) = Path(os.environ["GEOEXP_DATA_DIR"], "clay_su_tc304").glob("*.xlsx")
    Path(workbook.name).symlink_to(workbook)
    describe, compare, report = read_documented_commands()[3:]
    for words in (describe, [*compare, *BRIEF], report):
        run_command(*words, "figures=false", "n_jobs=1")
    document = docx.Document("paper/final/table.docx")
    assert "Jamiolkowski et al. (1985)" in [
        cell.text for cell in document.tables[0].columns[0].cells
    ]
    equations = [
        "".join(text.text for text in equation.iter("{*}t"))
        for equation in document.element.iter("{*}oMath")
    ]
    assert len(equations) == 5 and {"su=0.22·σ′p", "su=0.23·σ′v·OCR0.8"} < set(equations)
