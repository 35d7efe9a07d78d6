from pathlib import Path

import docx
import pandas as pd
import pytest
from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

from geoexp.config.job import OutputOptions
from geoexp.report import fonts
from geoexp.report.formatted_table import FormattedTable, format_frame
from geoexp.report.latex import escape_latex, render_latex
from geoexp.report.markup import parse_markup
from geoexp.report.page import Section, write_page
from geoexp.report.word import write_word
from geoexp.results.result_table import make_bar_table
from tests.report.helpers import compile_latex


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("σ′v", r"$\sigma$$'$v"),
        ("D₅₀", r"D\textsubscript{5}\textsubscript{0}"),
        ("MPa⁻¹", r"MPa\textsuperscript{$-$}\textsuperscript{1}"),
        ("ϕ µ", r"$\phi$ $\mu$"),
        ("q_{c}", r"q\_\{c\}"),
        (parse_markup("q_{c}"), r"q\textsubscript{c}"),
    ],
)
def test_symbols_become_latex(text, expected):
    assert escape_latex(text) == expected


def test_latex_compiles_with_every_greek_letter_and_common_symbol():
    greek = [chr(code) for code in (*range(0x391, 0x3AA), *range(0x3B1, 0x3CA)) if code != 0x3A2]
    others = "ϕϑϵϱ′″₀₉ᵤᵥ⁻⁺ⁿ²½µΩ℃Ⅳ±×÷≤≥≠≈∞√∆‰°…–“é”üşığłøß％（\u200bγ̇"
    compile_latex([escape_latex(" ".join([*greek, *others]))])


def test_a_wide_table_keeps_a_readable_font_and_every_cell():
    header = ["Model", *(f"Score {index}" for index in range(14))]
    rows = [["a long name " * 6, *(f"0.{index:03d} ± 0.012" for index in range(14))]]
    text = render_latex(FormattedTable("wide", "Wide", header, rows, best_row=0))
    assert r"\tiny" not in text and r"\scriptsize" not in text
    assert all(text.count(f"0.{index:03d} $") == 1 for index in range(14))
    compile_latex([text])


def test_word_has_real_subscripts_and_minus_signs():
    table = FormattedTable("t", "c", ["x", parse_markup("s_{u}")], [["1-2", "-0.5"]])
    write_word({Path("t.docx"): [table]})
    header, row = docx.Document("t.docx").tables[0].rows
    assert [run.text for run in header.cells[1].paragraphs[0].runs if run.font.subscript] == ["u"]
    assert [cell.text for cell in row.cells] == ["1-2", "−0.5"]


def write_page_with_chinese_labels():
    frame = pd.DataFrame({"soil": ["砂土", "粘土"], "share": [0.4, 0.6]})
    section = Section("t", False, format_frame("t", "t", frame, False), "")
    section.add_tables([make_bar_table("shares", "Shares", frame)])
    fonts.register_fallback_fonts.cache_clear()
    write_page("t", [section], frame, Path.cwd(), OutputOptions(n_jobs=1))
    fonts.register_fallback_fonts.cache_clear()
    return Path("figures/shares.pdf").read_bytes()


def test_figures_use_an_installed_cjk_font(capsys):
    paths = [path for path in font_manager.findSystemFonts() if "emoji" not in path.lower()]
    if not any(FT2Font(path).get_char_index(ord("砂")) for path in paths):
        pytest.skip("no CJK font is installed")
    assert b"LastResort" not in write_page_with_chinese_labels()
    assert "No installed font" not in capsys.readouterr().err


def test_a_missing_font_gives_one_message(monkeypatch, capsys):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    assert b"LastResort" in write_page_with_chinese_labels()
    assert capsys.readouterr().err.count("No installed font has the characters 土砂粘") == 1
    assert "No installed font" in Path("report.html").read_text()


def test_a_long_table_continues_on_further_pages():
    rows = [[f"column {index}", "1.00"] for index in range(120)]
    text = render_latex(FormattedTable("long", "Long", ["Column", "Mean"], rows))
    assert text.count(" & 1.00") == 120 and text.count(r"\label") == 1
    compile_latex([text])
