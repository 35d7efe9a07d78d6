"""Tables, equations and text as LaTeX that needs the booktabs package and no other."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from geoexp.report.formatted_table import FormattedEquation, FormattedTable
from geoexp.report.markup import render_markup
from geoexp.report.table_layout import BOLD_FACTOR, TablePanel, split_into_panels, wrap_words

# In points: the text width of the article class, and its two readable sizes for tables.
_TEXT_WIDTH, _SMALL, _FOOTNOTE_SIZE = 345, 9, 8
_MAX_FLOAT_LINES, _HEADER_LINES = 42, 4
_TEXT_COMMANDS = {
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}",
    "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}",
    "*": "{*}", "–": "--", "—": "---", '"': "''", "‰": r"\textperthousand{}", "\xa0": "~",
    "⁄": "/", "∕": "/", "‐": "-", "«": "``", "»": "''", "„": ",,",
    **{character: f"\\{character}" for character in "&%$#_{}"},
}  # fmt: skip
_MATH_COMMANDS = {
    "±": r"\pm", "∓": r"\mp", "−": "-", "·": r"\cdot", "⋅": r"\cdot", "∙": r"\cdot",
    "×": r"\times", "÷": r"\div", "°": r"^\circ", "˚": r"^\circ", "≤": r"\le", "≥": r"\ge",
    "≠": r"\ne", "≈": r"\approx", "∼": r"\sim", "≡": r"\equiv", "∝": r"\propto",
    "∞": r"\infty", "√": r"\surd", "∂": r"\partial", "∇": r"\nabla", "∆": r"\Delta",
    "∑": r"\Sigma", "∅": r"\emptyset", "⌀": r"\emptyset", "⊥": r"\perp", "∥": r"\parallel",
    "∠": r"\angle", "→": r"\to", "′": "'", "ʹ": "'", "´": "'", "″": "''", "ℓ": r"\ell",
    "ϕ": r"\phi", "φ": r"\varphi", "ϵ": r"\epsilon", "ε": r"\varepsilon", "ϑ": r"\vartheta",
    "ϱ": r"\varrho", "ς": r"\varsigma", "λ": r"\lambda", "Λ": r"\Lambda", "ο": "o",
    **{
        letter: rf"\{unicodedata.name(letter).split()[-1].lower()}"
        for letter in "αβγδζηθικμνξπρστυχψω"
    },
    **{letter: rf"\{unicodedata.name(letter).split()[-1].title()}" for letter in "ΓΔΘΞΠΣΥΦΨΩ"},
}  # fmt: skip
_GREEK_AS_LATIN = str.maketrans("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX")
_SCRIPT_COMMANDS = {"<sub>": r"\textsubscript{%s}", "<super>": r"\textsuperscript{%s}"}


def render_latex(table: FormattedTable) -> str:
    """A table that is too wide at 8 pt is split into panels, and a long one into several floats."""
    panels = split_into_panels(table, _TEXT_WIDTH / _FOOTNOTE_SIZE)
    is_narrow = max(panel.total_width for panel in panels) * _SMALL <= _TEXT_WIDTH
    size = r"\small" if is_narrow else r"\footnotesize"
    spare = min(_TEXT_WIDTH - _SMALL * panel.total_width for panel in panels)
    padding = 6 if spare > 6 * max(len(panel.widths) for panel in panels) else 3
    floats: list[list[str]] = [[]]
    line_count = 0
    for panel in panels:
        for tabular, height in _render_tabulars(panel):
            if floats[-1] and line_count + height > _MAX_FLOAT_LINES:
                floats.append([])
                line_count = 0
            floats[-1].append(tabular)
            line_count += height
    caption = rf"\caption{{{escape_latex(table.caption)}}}\label{{tab:{_format_label(table.name)}}}"
    notes = [rf"\par\smallskip{{\raggedright {escape_latex(note)}\par}}" for note in table.notes]
    lines = []
    for index, tabulars in enumerate(floats):
        lines += [
            r"\begin{table}[htbp]",
            r"\setlength{\belowcaptionskip}{4pt}",
            r"\addtocounter{table}{-1}\caption[]{Continued.}" if index else caption,
            rf"\centering{size}\setlength{{\tabcolsep}}{{{padding}pt}}",
            "\n\\par\\medskip\n".join(tabulars),
            *(notes if index == len(floats) - 1 else ()),
            r"\end{table}",
        ]
    return "\n".join(lines) + "\n"


def render_latex_equation(equation: FormattedEquation) -> str:
    *terms, result = equation.latex
    lines = [
        escape_latex(equation.caption),
        *(rf"\[ {term} \]" for term in terms),
        rf"\begin{{equation}}\label{{eq:{_format_label(equation.name)}}}",
        result,
        r"\end{equation}",
        *map(escape_latex, equation.notes),
    ]
    return "\n".join(lines) + "\n"


def escape_latex(text: str) -> str:
    def escape_span(span: str) -> str:
        escaped = "".join(map(_escape_character, unicodedata.normalize("NFC", span)))
        escaped = re.sub(r"(?<![\w-])-(?=\d)", "$-$", escaped)
        escaped = re.sub(r"(?<=[ (])'(?=\w)", "`", escaped)
        return re.sub(r"(?<=\d) (?=\\%)", r"\\,", escaped)

    return render_markup(text, escape_span, *_SCRIPT_COMMANDS.values())


def _escape_character(character: str) -> str:
    """A character without a command, as in CJK and Cyrillic, is left to the document's set-up."""
    if character in _MATH_COMMANDS:
        return f"${_MATH_COMMANDS[character]}$"
    if character in _TEXT_COMMANDS or character.isascii():
        return _TEXT_COMMANDS.get(character, character)
    # Unicode's compatibility forms: scripts, fractions, and signs such as µ, ℃ and Ⅳ.
    kind = unicodedata.decomposition(character).partition(" ")[0]
    if (plain := unicodedata.normalize("NFKC", character)) != character:
        return _SCRIPT_COMMANDS.get(kind, "%s") % "".join(map(_escape_character, plain))
    if unicodedata.category(character) in ("Cf", "Mn") and ord(character) not in range(
        0x400, 0x2000
    ):
        return ""
    return character.translate(_GREEK_AS_LATIN)


def _render_tabulars(panel: TablePanel) -> Iterator[tuple[str, int]]:
    """The panel in parts that fit a page, each with its height in lines."""
    table, widths = panel.table, panel.widths
    sides = ["l" if index in table.text_columns else "r" for index in range(len(widths))]

    def render_cell(lines: list[str], column: int, anchor: str, template: str = "%s") -> str:
        separator = r"\\\enspace{}" if anchor == "t" else r"\\"
        text = separator.join(template % escape_latex(line) for line in lines)
        stack = rf"\begin{{tabular}}[{anchor}]{{@{{}}{sides[column]}@{{}}}}{text}\end{{tabular}}"
        return stack if len(lines) > 1 else text

    headings = (
        render_cell(wrap_words(text, 1.001 * widths[column]), column, "b")
        for column, text in enumerate(table.header)
    )
    head = [rf"\begin{{tabular}}{{@{{}}{''.join(sides)}@{{}}}}", r"\toprule"]
    head += [
        *(_render_spans(table) if any(table.spans) else ()),
        _join_cells(headings),
        r"\midrule",
    ]
    foot, height = [r"\bottomrule", r"\end{tabular}"], _HEADER_LINES
    body: list[str] = []
    for index, row in enumerate(table.rows):
        template, factor = (r"\textbf{%s}", BOLD_FACTOR) if index == table.best_row else ("%s", 1)
        cells = [
            wrap_words(text, 1.001 * width / factor) if side == "l" else [text]
            for text, side, width in zip(row, sides, widths, strict=True)
        ]
        body.append(
            _join_cells(render_cell(c, column, "t", template) for column, c in enumerate(cells))
        )
        height += max(map(len, cells))
        if height >= _MAX_FLOAT_LINES and index < len(table.rows) - 1:
            yield "\n".join([*head, *body, *foot]), height
            body, height = [], _HEADER_LINES
    yield "\n".join([*head, *body, *foot]), height


def _render_spans(table: FormattedTable) -> Iterator[str]:
    yield _join_cells(
        rf"\multicolumn{{{count}}}{{c}}{{{escape_latex(span)}}}" for span, count in table.span_sizes
    )
    end = 0
    for span, count in table.span_sizes:
        end += count
        if span:
            yield rf"\cmidrule(l){{{end - count + 1}-{end}}}"


def _join_cells(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def _format_label(name: str) -> str:
    return re.sub(r"[^A-Za-z0-9]+", "-", name)
