"""An expression and its terms as lines of LaTeX, MathML and Word's OMML, rounded for print."""

import re
from collections.abc import Callable, Mapping
from html import escape

from geoexp.expressions.expression import Expression
from geoexp.expressions.layout import Markup, lay_out_equations
from geoexp.expressions.nodes import PRINTED_DIGITS

_OMML_NAMESPACE = "http://schemas.openxmlformats.org/officeDocument/2006/math"
_LATEX_SYMBOLS = {
    "−": "-", "·": r"\cdot ", "×": r"\times ", "≠": r"\ne ", "≤": r"\le ", "≥": r"\ge ",
    "⇔": r"\iff ", "′": "'", "°": r"{}^{\circ}", "⌊": r"\lfloor ", "⌋": r"\rfloor ",
    "⌈": r"\lceil ", "⌉": r"\rceil ", "_": r"\_",
}  # fmt: skip


def _escape_xml(text: str) -> str:
    """XML cannot hold control characters, even as entities."""
    return escape(re.sub(r"[\x00-\x1f\ufffe\uffff]", " ", text))


_MATHML = Markup(
    escape_text=_escape_xml,
    escape_symbol=_escape_xml,
    variable="<mi>{}</mi>",
    word='<mi mathvariant="normal">{}</mi>',
    text="<mtext>{}</mtext>",
    number="<mn>{}</mn>",
    operator="<mo>{}</mo>",
    function="<mi>{}</mi>",
    group="<mrow>{}</mrow>",
    fraction="<mfrac><mrow>{}</mrow><mrow>{}</mrow></mfrac>",
    power="<msup><mrow>{}</mrow><mrow>{}</mrow></msup>",
    subscript="<msub><mrow>{}</mrow><mrow>{}</mrow></msub>",
    root="<msqrt>{}</msqrt>",
    fence="<mrow><mo>{}</mo><mrow>{}</mrow><mo>{}</mo></mrow>",
    case="<mtr><mtd>{}</mtd><mtd>{}</mtd></mtr>",
    cases="<mrow><mo>{{</mo><mtable>{}{}</mtable></mrow>",
)
_OMML_RUN = "<m:r><m:t>{}</m:t></m:r>"
_OMML_WORD = '<m:r><m:rPr><m:sty m:val="p"/></m:rPr><m:t>{}</m:t></m:r>'
_OMML_TEXT = '<m:r><m:rPr><m:nor/></m:rPr><m:t xml:space="preserve">{}</m:t></m:r>'
_OMML_FENCE = '<m:d><m:dPr><m:begChr m:val="{}"/><m:endChr m:val="{}"/></m:dPr><m:e>{}</m:e></m:d>'
_OMML = Markup(
    escape_text=_escape_xml,
    escape_symbol=_escape_xml,
    variable=_OMML_RUN,
    word=_OMML_TEXT,
    text=_OMML_TEXT,
    number=_OMML_RUN,
    operator=_OMML_RUN,
    function=_OMML_WORD,
    group="{}",
    fraction="<m:f><m:num>{}</m:num><m:den>{}</m:den></m:f>",
    power="<m:sSup><m:e>{}</m:e><m:sup>{}</m:sup></m:sSup>",
    subscript="<m:sSub><m:e>{}</m:e><m:sub>{}</m:sub></m:sSub>",
    root='<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>{}</m:e></m:rad>',
    fence=_OMML_FENCE.format("{0}", "{2}", "{1}"),
    case="<m:mr><m:e>{}</m:e><m:e>{}</m:e></m:mr>",
    cases=_OMML_FENCE.format("{{", "", "<m:m>{}{}</m:m>"),
)


def format_mathml(
    expression: Expression, name: str, symbols: Mapping[str, str], digits: int = PRINTED_DIGITS
) -> list[str]:
    lines = lay_out_equations(expression, name, symbols, _MATHML, digits)
    return [f'<math display="block">{line}</math>' for line in lines]


def format_omml(
    expression: Expression, name: str, symbols: Mapping[str, str], digits: int = PRINTED_DIGITS
) -> list[str]:
    lines = lay_out_equations(expression, name, symbols, _OMML, digits)
    return [f'<m:oMath xmlns:m="{_OMML_NAMESPACE}">{line}</m:oMath>' for line in lines]


def format_latex(
    expression: Expression,
    name: str,
    symbols: Mapping[str, str],
    escape_text: Callable[[str], str],
    digits: int = PRINTED_DIGITS,
) -> list[str]:
    """Math-mode lines that need no package. `escape_text` gives LaTeX for text mode."""

    def escape_character(character: str) -> str:
        if character in _LATEX_SYMBOLS or character.isascii():
            return _LATEX_SYMBOLS.get(character, character)
        command = re.fullmatch(r"\$(\\\w+)\$", text := escape_text(character))
        return f"{command[1]} " if command else rf"\textrm{{{text}}}"

    markup = Markup(
        escape_text=escape_text,
        escape_symbol=lambda symbol: "".join(map(escape_character, symbol)),
        variable="{}",
        word=r"\mathrm{{{}}}",
        text=r"\textrm{{{}}}",
        number="{}",
        operator=" {} ",
        function=r"\mathop{{\mathrm{{{}}}}}\nolimits ",
        group="{}",
        fraction=r"\frac{{{}}}{{{}}}",
        power="{{{}}}^{{{}}}",
        subscript="{}_{{{}}}",
        root=r"\sqrt{{{}}}",
        fence=r"\left{}{}\right{}",
        case="{} & {}",
        cases=r"\left\{{\begin{{array}}{{ll}}{} \\ {}\end{{array}}\right.",
    )
    lines = lay_out_equations(expression, name, symbols, markup, digits)
    return [" ".join(line.replace(r"\mathrm{'}", "'").split()) for line in lines]
