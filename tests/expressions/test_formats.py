"""Each output format, read by a program other than ours."""

import random
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pandas as pd
import pytest

from geoexp.expressions import Expression
from geoexp.expressions.excel import format_excel
from geoexp.expressions.typesetting import format_latex, format_mathml, format_omml
from geoexp.report.latex import escape_latex
from tests.expressions.random_formulas import make_formula

SPECIAL_FORMULAS = [
    "t = -x^2; where(soil == 'Soft \"clay\" & <$5%>', t, 2^-t) + floor(z) + 1.5e-7",
    "coalesce(`q_c {%}\\`, ln(z), x) + ismissing(`q_c {%}\\`) + ismissing(soil)",
    "(z > 0 and ln(z) > 1) + (soil != 'sand' or sqrt(z) > 0) + tan(radians(45 + y))",
    "2^x^y - (x - y) + (x > y) * (y == 0.6)",
]


def make_expressions(count):
    rng = random.Random(3)
    return list(
        map(
            Expression.from_text, [*SPECIAL_FORMULAS, *(make_formula(rng, 3) for _ in range(count))]
        )
    )


def test_equation_is_typeset_with_symbols_and_rounded_numbers():
    expression = Expression.from_text("r = sp/sv_eff; 0.2345678*sv_eff*r^0.8")
    symbols = {"su": "s_{u}", "sv_eff": "σ′_v"}
    assert format_latex(expression, "su", symbols, escape_latex) == [
        r"r = \frac{\mathrm{sp}}{\sigma '_{\mathrm{v}}}",
        r"s_{\mathrm{u}} = 0.2346 \cdot \sigma '_{\mathrm{v}} \cdot {r}^{0.8}",
    ]
    for format_lines, power_tag in ((format_mathml, "msup"), (format_omml, "sSup")):
        root = ElementTree.fromstring(format_lines(expression, "su", symbols)[1])
        assert "".join(root.itertext()) == "su=0.2346·σ′v·r0.8"
        assert "".join(root.find(f".//{{*}}{power_tag}").itertext()) == "r0.8"


def test_xml_is_well_formed_and_keeps_text_as_text():
    for expression in make_expressions(100):
        for format_lines in (format_mathml, format_omml):
            roots = map(ElementTree.fromstring, format_lines(expression, "<b>", {}))
            text = "".join(part for root in roots for part in root.itertext())
            assert all(label in text for label in ["<b>", *expression.labels.get("soil", ())])


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_latex_compiles_without_a_package():
    lines = [
        rf"\[ {line} \]"
        for expression in make_expressions(100)
        for line in format_latex(expression, "φ_é", {"x": "σ′_v"}, escape_latex)
    ]
    document = [r"\documentclass{article}\begin{document}", *lines, r"\end{document}"]
    Path("equations.tex").write_text("\n".join(document))
    command = ["pdflatex", "-halt-on-error", "-draftmode", "equations.tex"]
    process = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=120)
    assert process.returncode == 0, process.stdout[-1000:]


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_spreadsheet_formulas_give_the_same_values(tmp_path):
    row = {"x": 1.7, "y": 0.6, "z": -2.3, "soil": 'SOFT "clay" & <$5%>', "q_c {%}\\": None}
    references = {name: f"{letter}1" for name, letter in zip(row, "ABCDE", strict=True)}
    expressions, book = make_expressions(300), openpyxl.Workbook()
    book.active.append(list(row.values()))
    for expression in expressions:
        book.active.append([f"={format_excel(expression, references)}"])
    book.save("formulas.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "csv", "formulas.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    cells = pd.read_csv("formulas.csv", header=None, skiprows=1)[0]
    expected = np.array([expression.evaluate_rows(row) for expression in expressions])
    values = pd.to_numeric(cells, errors="coerce").to_numpy()
    # LibreOffice takes odd roots of negative numbers, where we give no number.
    is_defined = np.isfinite(expected)
    assert is_defined.sum() > 200 and np.isnan(values[~is_defined]).mean() > 0.9
    assert values[is_defined] == pytest.approx(expected[is_defined], rel=1e-7, abs=1e-9)


def test_terms_that_cancel_are_printed_with_more_digits():
    columns = {"x": np.array([1e6, 1e6 + 10])}
    assert Expression.from_text("1.23456789*x").choose_digits(columns) == 4
    expression = Expression.from_text("1.23456789*x - 1234560.1")
    (line,) = format_latex(expression, "y", {}, escape_latex, expression.choose_digits(columns))
    assert line == r"y = 1.2345679 \cdot x - 1234560.1"
