"""Printed tables as terminal text and Markdown. A user's text stays text in each."""

import re
import textwrap

from tabulate import tabulate

from geoexp.report.formatted_table import FormattedEquation, FormattedTable
from geoexp.report.markup import render_markup, render_plain


def render_terminal(table: FormattedTable) -> str:
    header = list(map(render_plain, table.header))
    if table.spans:
        header = [f"{span}\n{name}" for span, name in zip(table.spans, header, strict=True)]
    rows = [list(map(render_plain, row)) for row in table.rows]
    grid = tabulate(rows, header, disable_numparse=True, colalign=_get_alignment(table))
    caption, *notes = map(render_terminal_text, (table.caption, *table.notes))
    return "\n".join([caption, "", grid, "", *notes]).rstrip() + "\n"


def render_terminal_text(text: str) -> str:
    """Wrapped, but never between a number and its % sign."""
    return textwrap.fill(render_plain(text).replace(" %", "\xa0%"), 100).replace("\xa0%", " %")


def render_markdown(table: FormattedTable) -> str:
    rows = [list(map(escape_markdown, row)) for row in table.rows]
    if table.best_row is not None:
        rows[table.best_row] = [cell and f"**{cell}**" for cell in rows[table.best_row]]
    header = list(map(escape_markdown, table.flat_header))
    grid = tabulate(rows, header, "pipe", disable_numparse=True, colalign=_get_alignment(table))
    caption, *notes = map(escape_markdown, (table.caption, *table.notes))
    return "\n\n".join([f"Table: {caption}", grid, *notes]) + "\n"


def render_markdown_equation(equation: FormattedEquation) -> str:
    caption, *notes = map(escape_markdown, (equation.caption, *equation.notes))
    return "\n\n".join([caption, *(f"$${line}$$" for line in equation.latex), *notes]) + "\n"


def escape_markdown(text: str) -> str:
    def escape_span(span: str) -> str:
        span = re.sub(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", span)
        return span.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")

    return render_markup(text, escape_span, "<sub>%s</sub>", "<sup>%s</sup>")


def _get_alignment(table: FormattedTable) -> list[str]:
    columns = range(len(table.header) if table.rows else 0)
    return ["left" if column in table.text_columns else "right" for column in columns]
