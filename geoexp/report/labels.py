"""The names under which a report shows models, columns, classes, tables and figures."""

import re
from collections.abc import Collection, Mapping

import pandas as pd
from pydantic import Field

from geoexp.config.case import Case, StrictModel
from geoexp.errors import UserError, suggest_name
from geoexp.report.markup import parse_markup, render_plain
from geoexp.results.result_table import ResultTable

_CHART_ROLES = ("x", "series", "panel", "x_label", "y_label")


class Labels(StrictModel):
    """Each maps a name to its replacement, which may have `_{subscripts}` and `^{superscripts}`."""

    models: dict[str, str] = Field(default_factory=dict)
    symbols: dict[str, str] = Field(default_factory=dict)
    captions: dict[str, str] = Field(default_factory=dict)

    def add_case_symbols(self, case: Case) -> Labels:
        """The symbols that the case declares, such as `s_u`, where the user gave none."""
        symbols = {
            name: re.sub(r"_([^{}_ ]+)$", r"_{\1}", column.symbol)
            for name, column in case.columns.items()
            if column.symbol
        }
        return self.model_copy(update={"symbols": symbols | self.symbols})

    def rename_column(self, heading: str) -> str:
        """`heading` is a name, or `name (unit)`. A symbol without a unit keeps that unit."""
        name, unit = split_unit(heading)
        if (symbol := self.symbols.get(heading, self.symbols.get(name))) is None:
            return heading
        return parse_markup(f"{symbol} ({unit})" if unit and not split_unit(symbol)[1] else symbol)

    def get_caption(self, name: str, default: str) -> str:
        return parse_markup(self.captions[name]) if name in self.captions else default

    def rename_table(self, table: ResultTable) -> ResultTable:
        """With the symbols in its headings, text cells and chart."""
        if not self.symbols:
            return table
        frame, chart = table.frame.copy(), table.metadata.chart

        def rename_text(text: str) -> str:
            """A whole text, a class that it quotes, or the column in `exponent of COLUMN`."""
            text = re.sub(
                "(?<=‘)[^’]+|(?<=^exponent of ).+", lambda match: self.rename_column(match[0]), text
            )
            return self.rename_column(text)

        for column in frame.select_dtypes("str").columns.drop("Model", errors="ignore"):
            frame[column] = frame[column].map(rename_text, na_action="ignore")
        if not (headings := pd.Index(map(rename_text, frame.columns))).is_unique:
            return ResultTable(table.metadata, frame)
        if chart:
            roles = {
                role: (text := getattr(chart, role)) and rename_text(text) for role in _CHART_ROLES
            }
            roles |= {
                role: tuple(map(rename_text, getattr(chart, role))) for role in ("lines", "points")
            }
            chart = chart.model_copy(update=roles)
        metadata = table.metadata.model_copy(
            update={"chart": chart, "caption": rename_text(table.metadata.caption)}
        )
        return ResultTable(metadata, frame.set_axis(headings, axis=1))

    def check_names(self, known_names: Mapping[str, Collection[str]]) -> None:
        """`known_names` is keyed by field."""
        for field, replacements in self:
            names = list(map(render_plain, known_names[field]))
            for name in replacements:
                if name not in names:
                    raise UserError(
                        f"{field}.{name}: the report has no '{name}'. {suggest_name(name, names)}"
                    )


def split_unit(heading: str) -> tuple[str, str]:
    """The name and the unit of `name (unit)`. The unit is empty if there is none."""
    match = re.fullmatch(r"(.+) \(([^()]+)\)", heading)
    return (match[1], match[2]) if match else (heading, "")
