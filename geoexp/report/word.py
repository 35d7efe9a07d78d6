"""Tables and equations as Word documents in a journal's style."""

import itertools
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from xml.sax.saxutils import escape

lazy import docx
lazy from docx.enum.style import WD_STYLE_TYPE
lazy from docx.oxml import parse_xml
lazy from docx.oxml.ns import nsdecls
lazy from docx.shared import Cm, Pt, RGBColor

from geoexp.report.formatted_table import FormattedEquation, FormattedTable
from geoexp.report.markup import replace_minus_signs, split_spans
from geoexp.report.table_layout import TablePanel, split_into_panels

# In points: A4 with margins of 2 cm.
_TEXT_WIDTH, _TABLE_FONT_SIZE, _TEXT_FONT_SIZE = 482, 9, 10
# Where Times New Roman is not installed, its substitute can be this much wider.
_FONT_MARGIN = 1.17
_TWIPS_PER_POINT = 20
_MAX_KEPT_ROWS = 20
# Without the rule, LibreOffice fixes the line's height and crops a fraction.
_SINGLE_LINE = 'w:line="240" w:lineRule="auto"'
_RULE = '<w:{} w:val="single" w:sz="{}" w:color="000000"/>'


def write_word(documents: Mapping[Path, Iterable[FormattedTable | FormattedEquation]]) -> None:
    """Each body is built as XML: python-docx's objects take a millisecond for each cell."""
    document = docx.Document()
    page, body = document.sections[0], document.element.body
    page.page_width, page.page_height = Cm(21), Cm(29.7)
    page.left_margin = page.right_margin = Cm(2)
    # The template's table styles would take most of the time of saving.
    for style in list(document.styles):
        if style.name in ("Normal", "Caption"):
            style.font.name, style.font.size = "Times New Roman", Pt(_TEXT_FONT_SIZE)
            style.font.color.rgb, style.font.bold = RGBColor(0, 0, 0), False
        elif style.type == WD_STYLE_TYPE.TABLE and style.name != "Normal Table":
            style.delete()
    document.core_properties.author = document.core_properties.comments = ""
    for path, items in documents.items():
        parts: list[str] = []
        numbers = itertools.count(1)
        for item in items:
            if isinstance(item, FormattedTable):
                parts += _render_table(item, next(numbers))
            else:
                parts += _render_equation(item)
        body[:-1] = list(parse_xml(f"<w:body {nsdecls('w', 'm')}>{''.join(parts)}</w:body>"))
        document.save(str(path))


def _render_runs(text: str, size: int = _TEXT_FONT_SIZE, is_bold: bool = False) -> str:
    runs = []
    for script, span in split_spans(text.replace("\n", " ")):
        style = f'<w:b w:val="{int(is_bold)}"/><w:sz w:val="{2 * size}"/>'
        if script:
            style += f'<w:vertAlign w:val="{"subscript" if script == "sub" else "superscript"}"/>'
        runs.append(
            f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{escape(span)}</w:t></w:r>'
        )
    return "".join(runs)


def _render_paragraph(
    content: str,
    alignment: str = "left",
    before: int = 2,
    style: str = "",
    keep_next: bool = False,
    is_underlined: bool = False,
) -> str:
    """`before` is the space above, in points."""
    properties = f'<w:pStyle w:val="{style}"/>' if style else ""
    properties += f'<w:keepNext w:val="{int(keep_next)}"/>'
    # Unlike a cell's border, a paragraph's leaves a gap between neighbouring cells.
    properties += f"<w:pBdr>{_RULE.format('bottom', 4)}</w:pBdr>" if is_underlined else ""
    properties += f'<w:spacing w:before="{before * _TWIPS_PER_POINT}" w:after="40" {_SINGLE_LINE}/>'
    return f'<w:p><w:pPr>{properties}<w:jc w:val="{alignment}"/></w:pPr>{content}</w:p>'


def _render_equation(equation: FormattedEquation) -> Iterator[str]:
    yield _render_paragraph(_render_runs(equation.caption), before=14, keep_next=True)
    for line in equation.omml:
        yield _render_paragraph(f"<m:oMathPara>{line}</m:oMathPara>", "center", keep_next=True)
    for note in equation.notes:
        yield _render_paragraph(_render_runs(note))


def _render_table(table: FormattedTable, number: int) -> Iterator[str]:
    # A field, which Word renumbers when the table is pasted into a paper.
    digits = _render_runs(str(number), is_bold=True)
    field = rf'<w:fldSimple w:instr="SEQ Table \* ARABIC">{digits}</w:fldSimple>'
    caption = _render_runs("Table ", is_bold=True) + field + _render_runs(f". {table.caption}")
    yield _render_paragraph(caption, before=16, style="Caption", keep_next=True)
    sizes = _TABLE_FONT_SIZE, _TABLE_FONT_SIZE - 1
    layouts = {size: split_into_panels(table, _TEXT_WIDTH / _FONT_MARGIN / size) for size in sizes}
    size = min(sizes, key=lambda size: len(layouts[size]))
    for index, panel in enumerate(layouts[size]):
        # Word joins adjacent tables.
        yield (_render_paragraph("") if index else "") + _render_panel(panel, size)
    for note in table.notes:
        yield _render_paragraph(_render_runs(note, _TABLE_FONT_SIZE))


def _render_panel(panel: TablePanel, size: int) -> str:
    table, column_count = panel.table, len(panel.widths)
    spare_width = _TEXT_WIDTH - _FONT_MARGIN * size * sum(panel.widths)
    padding = min(spare_width / column_count, 24)
    widths = [round(_TWIPS_PER_POINT * (_FONT_MARGIN * size * w + padding)) for w in panel.widths]

    sides = ["left" if index in table.text_columns else "right" for index in range(column_count)]

    def render_cell(text: str, column: int, row: int, properties: str = "") -> str:
        """The header's `row` is -1. A page breaks only after the table, unless it is long."""
        text = replace_minus_signs(text) if sides[column] == "right" else text
        runs = _render_runs(text, size, is_bold=row == table.best_row)
        is_open = row < len(table.rows) - 1 or bool(table.notes)
        paragraph = _render_paragraph(
            runs, sides[column], keep_next=is_open and row < _MAX_KEPT_ROWS
        )
        return f"<w:tc><w:tcPr>{properties}</w:tcPr>{paragraph}</w:tc>"

    heading_style = (
        f'<w:tcBorders>{_RULE.format("bottom", 4)}</w:tcBorders><w:vAlign w:val="bottom"/>'
    )
    headings = (
        render_cell(text, column, -1, heading_style) for column, text in enumerate(table.header)
    )
    rows = [_render_row(_render_spans(table, size), is_header=True)] if any(table.spans) else []
    rows.append(_render_row(headings, is_header=True))
    for index, cells in enumerate(table.rows):
        rows.append(
            _render_row(render_cell(text, column, index) for column, text in enumerate(cells))
        )
    margins = '<w:left w:w="40" w:type="dxa"/><w:right w:w="40" w:type="dxa"/>'
    properties = (
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/>'
        f"<w:tblBorders>{_RULE.format('top', 8)}{_RULE.format('bottom', 8)}</w:tblBorders>"
        f'<w:tblLayout w:type="fixed"/><w:tblCellMar>{margins}</w:tblCellMar>'
    )
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    head = f"<w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    return f"<w:tbl>{head}{''.join(rows)}</w:tbl>"


def _render_spans(table: FormattedTable, size: int) -> Iterator[str]:
    for span, count in table.span_sizes:
        runs = _render_runs(span, size)
        paragraph = _render_paragraph(runs, "center", keep_next=True, is_underlined=bool(span))
        yield f'<w:tc><w:tcPr><w:gridSpan w:val="{count}"/></w:tcPr>{paragraph}</w:tc>'


def _render_row(cells: Iterable[str], is_header: bool = False) -> str:
    properties = "<w:tblHeader/>" if is_header else ""
    return f"<w:tr><w:trPr><w:cantSplit/>{properties}</w:trPr>{''.join(cells)}</w:tr>"
