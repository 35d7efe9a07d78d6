"""Draws a result table as its chart describes."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from geoexp.report.formatted_table import capitalize_heading
from geoexp.report.plotting import (
    COLORS,
    PAGE_WIDTH,
    add_legend,
    create_panels,
    get_color,
    get_marker,
    set_category_ticks,
    set_log_scale,
    wrap_text,
)
from geoexp.report.response_figure import draw_response_curves
from geoexp.results.result_table import Chart

_LINE_STYLES = ("-", "--", ":")
# More bands than this would hide each other, so only the highlighted series has one.
_MAX_BANDS = 3


def draw_chart(chart: Chart, table: pd.DataFrame, figure: Figure) -> None:
    functions = {
        "curves": _draw_curves,
        "bars": _draw_bars,
        "boxes": _draw_boxes,
        "swarm": _draw_swarm,
        "response": draw_response_curves,
    }
    functions[chart.kind](chart, table, figure)


def _group_rows(table: pd.DataFrame, column: str | None) -> Iterator[tuple[str, pd.DataFrame]]:
    for name, rows in table.groupby(column, sort=False) if column else [("", table)]:
        yield str(name), rows


def _draw_curves(chart: Chart, table: pd.DataFrame, figure: Figure) -> None:
    parts = list(_group_rows(table, chart.panel))
    series = [name for name, _ in _group_rows(table, chart.series)]
    banded = [name for name in series if len(series) <= _MAX_BANDS or name == chart.highlight]
    first_column = (*chart.lines, *chart.points)[0]
    y_label = chart.y_label or ("" if first_column == "value" else first_column)
    height = 2.9 if chart.reference == "diagonal" and len(parts) < 3 else 2.5
    panels = create_panels(figure, len(parts), height=height)
    for axes, (title, part) in zip(panels, parts, strict=True):
        part = part[part[chart.x] > 0] if "x" in chart.log else part
        _draw_reference(axes, chart)
        # Points are measurements, which all series share.
        for column in chart.points:
            x, y = part[[chart.x, column]].dropna().drop_duplicates().to_numpy().T
            size = 3.5 if len(x) < 50 else 1.5
            axes.plot(x, y, "o", color="black", ms=size, mfc="none", mew=0.5, label=column)
        for name, rows in _group_rows(part, chart.series):
            _draw_series(axes, chart, rows, name, series.index(name), name in banded)
        axes.set(
            title=wrap_text(title),
            xlabel=chart.x_label or capitalize_heading(chart.x),
            ylabel=wrap_text(y_label, 45),
        )
        if pd.api.types.is_integer_dtype(table[chart.x]):
            axes.locator_params("x", integer=True)
        if chart.band and chart.reference != "diagonal" and "y" not in chart.log:
            _limit_to_lines(axes, chart, part)
        set_log_scale(axes, chart.log)
    has_band = banded and chart.band and table[chart.band[0]].notna().any()
    label = chart.band_label + (" of the best model" if len(banded) < len(series) else "")
    color = get_color(series.index(banded[0])) if len(banded) == 1 else "grey"
    key: Artist = Patch(color=color, alpha=0.2, lw=0, label=label)
    if chart.markers:
        key = Line2D([], [], color=color, alpha=0.6, ls="", marker="|", ms=9, label=label)
    add_legend(figure, [key] if has_band else [])


def _limit_to_lines(axes: Axes, chart: Chart, rows: pd.DataFrame) -> None:
    """One very wide interval would flatten the lines, so it runs off the axes."""
    values = rows[list(chart.lines)].to_numpy(float)
    low, high = (rows[name] for name in chart.band or ())
    if (margin := (high - low).median()) > 0:
        bottom = np.nanmin([*low.clip(lower=np.nanmin(values) - margin), *values.ravel()])
        top = np.nanmax([*high.clip(upper=np.nanmax(values) + margin), *values.ravel()])
        axes.set_ylim(bottom - 0.04 * (top - bottom), top + 0.04 * (top - bottom))


def _draw_reference(axes: Axes, chart: Chart) -> None:
    if chart.reference == "diagonal":
        axes.plot([0, 1], [0, 1], ":", color="grey", lw=0.8)
        axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), aspect="equal")
    elif chart.reference is not None:
        axes.axhline(chart.reference, ls=":", color="grey", lw=0.8)


def _draw_series(
    axes: Axes, chart: Chart, rows: pd.DataFrame, name: str, series_index: int, has_band: bool
) -> None:
    for index, column in enumerate(chart.lines):
        line = rows.dropna(subset=column).sort_values(chart.x, kind="stable")
        x, color = line[chart.x], get_color(series_index + index)
        style = _LINE_STYLES[(index + series_index // len(COLORS)) % len(_LINE_STYLES)]
        marker = get_marker(series_index + index) if chart.markers else ""
        axes.plot(
            x,
            line[column],
            ls=style,
            marker=marker,
            color=color,
            label=name or _label_line(chart, column),
        )
        if chart.band and has_band and index == 0:
            low, high = line[list(chart.band)].to_numpy(float).T
            if chart.markers:
                axes.vlines(x, low, high, color=color, lw=0.7, alpha=0.6)
            else:
                axes.fill_between(x, low, high, color=color, alpha=0.15, lw=0)


def _label_line(chart: Chart, column: str) -> str:
    """A chart's only line is named by its axis."""
    return column if len(chart.lines) + len(chart.points) > 1 else ""


def _create_category_axes(figure: Figure, names: pd.Series, spacing: float) -> Axes:
    (axes,) = create_panels(figure, 1, height=0.6 + spacing * len(names))
    if names.astype("str").str.len().max() > 16:
        figure.set_figwidth(0.75 * PAGE_WIDTH)
    set_category_ticks(axes.yaxis, names)
    axes.set_ylim(len(names) - 0.5, -0.5)
    return axes


def _draw_bars(chart: Chart, table: pd.DataFrame, figure: Figure) -> None:
    table, count = table.head(25), len(chart.lines)
    axes = _create_category_axes(figure, table[chart.x], 0.1 + 0.13 * count)
    for index, column in enumerate(chart.lines):
        offsets = np.arange(len(table)) + 0.8 * (index - (count - 1) / 2) / count
        axes.barh(offsets, table[column], 0.8 / count, color=get_color(index), label=column)
    axes.set_xlabel(chart.y_label or chart.lines[0])
    add_legend(figure)


def _draw_boxes(chart: Chart, table: pd.DataFrame, figure: Figure) -> None:
    (axes,) = create_panels(figure, 1)
    values = {name: rows[chart.points[0]] for name, rows in _group_rows(table, chart.x)}
    axes.boxplot(
        list(values.values()), tick_labels=list(values), medianprops={"color": get_color(0)}
    )
    axes.set_ylabel(chart.y_label or chart.points[0])


def _draw_swarm(chart: Chart, table: pd.DataFrame, figure: Figure) -> None:
    effect = table[chart.points[0]]
    order = effect.abs().groupby(table[chart.x]).mean().nlargest(25).index.to_series()
    axes = _create_category_axes(figure, order, 0.3)
    figure.set_size_inches(0.75 * PAGE_WIDTH, max(2.4, figure.get_figheight()))
    bins = (60 * (effect - effect.min()) / (np.ptp(effect) or 1)).round()
    palette = colormaps["coolwarm"].with_extremes(bad="black")
    for index, name in enumerate(order):
        rows = table[table[chart.x] == name]
        # Points in one bin stack alternately above and below the line.
        rank = rows.groupby(bins).cumcount()
        offset = (rank + 1) // 2 * (-1) ** rank
        offset = offset * min(0.07, 0.4 / max(offset.abs().max(), 1))
        dots = axes.scatter(
            effect[rows.index],
            index + offset,
            7,
            rows[chart.series],
            cmap=palette,
            plotnonfinite=True,
            vmin=0,
            vmax=100,
            lw=0,
        )
    axes.axvline(0, color="grey", lw=0.6, zorder=0)
    axes.set_xlabel(chart.points[0])
    label = "Percentile of the input's value"
    label += "\n(black: missing or a category)" if table[chart.series].isna().any() else ""
    figure.colorbar(dots, label=label, aspect=30)
