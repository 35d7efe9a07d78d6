"""Fits a table to a page's width at a readable font size, for LaTeX and Word."""

import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from geoexp.report.formatted_table import FormattedTable
from geoexp.report.markup import split_spans

# In em, as are all widths here: where text cells and headings wrap, from the widest layout down.
_WRAP_LIMITS = ((26, 12), (26, 6), (26, 0), (20, 0), (14, 0), (10, 0), (6, 0))
_CELL_PADDING = 0.75
BOLD_FACTOR = 1.16


@dataclass(frozen=True)
class TablePanel:
    """Some columns of a table, with each one's width without padding."""

    table: FormattedTable
    widths: list[float]

    @property
    def total_width(self) -> float:
        return sum(self.widths) + _CELL_PADDING * len(self.widths)


@lru_cache(4096)
def measure_text(text: str) -> float:
    """An estimate for Computer Modern at 8 pt, which is wider than Times."""
    return sum(_measure_character(item) for _, span in split_spans(text) for item in span)


def wrap_words(text: str, width: float) -> list[str]:
    lines: list[str] = []
    for word in text.split(" "):
        if lines and (word == "%" or measure_text(f"{lines[-1]} {word}") <= width):
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def split_into_panels(table: FormattedTable, max_width: float) -> list[TablePanel]:
    """As few panels as fit `max_width`, of about equal width. Each repeats the key columns."""
    layouts = [
        _split_columns(table, _measure_columns(table, *limits), max_width)
        for limits in _WRAP_LIMITS
    ]
    return min(
        layouts, key=lambda panels: (any(p.total_width > max_width for p in panels), len(panels))
    )


def _split_columns(
    table: FormattedTable, widths: list[float], max_width: float
) -> list[TablePanel]:
    # The leading text columns identify a row.
    key_count = 2 if {0, 1} <= table.text_columns and sum(widths[:2]) < max_width / 2 else 1
    keys, others = list(range(key_count)), list(range(key_count, len(widths)))

    def make_panel(columns: list[int]) -> TablePanel:
        selected = keys + columns
        subset = replace(
            table,
            header=[table.header[index] for index in selected],
            rows=[[row[index] for index in selected] for row in table.rows],
            spans=table.spans and [table.spans[index] for index in selected],
            text_columns=frozenset(
                index for index, column in enumerate(selected) if column in table.text_columns
            ),
        )
        return TablePanel(subset, [widths[index] for index in selected])

    def pack_columns(limit: float) -> list[list[int]]:
        packed: list[list[int]] = [[]]
        for column in others:
            width = sum(widths[index] + _CELL_PADDING for index in (*keys, *packed[-1], column))
            if packed[-1] and width > limit:
                packed.append([])
            packed[-1].append(column)
        return packed

    candidates = [pack_columns(max_width * share) for share in (0.6, 0.7, 0.8, 0.9, 1)]
    column_groups = min(candidates, key=len)
    return list(map(make_panel, column_groups))


def _measure_columns(table: FormattedTable, text_limit: float, heading_limit: float) -> list[float]:
    widths = []
    for column, heading in enumerate(table.header):
        width = max(map(measure_text, wrap_words(heading, heading_limit)))
        for index, row in enumerate(table.rows):
            lines = (
                wrap_words(row[column], text_limit)
                if column in table.text_columns
                else [row[column]]
            )
            factor = BOLD_FACTOR if index == table.best_row else 1
            # Further lines of a cell are indented.
            first, *others = map(measure_text, lines)
            width = max(width, factor * first, *(factor * other + 0.5 for other in others))
        widths.append(width)
    end = 0
    for span, count in table.span_sizes:
        end += count
        widths[end - 1] += max(0, measure_text(span) - sum(widths[end - count : end]))
    return widths


def _measure_character(character: str) -> float:
    if character in ".,:;!'|[]il":
        return 0.3
    if character in " -()fjrstI²³":
        return 0.4
    if character in "%±<>=+−mw" or character.isupper():
        return 0.82
    return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.54
