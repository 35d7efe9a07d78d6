"""Draws the table of analysis/response_curves.py."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from geoexp.report.plotting import (
    add_legend,
    create_panels,
    get_color,
    get_marker,
    set_category_ticks,
    set_log_scale,
    wrap_text,
)
from geoexp.results.result_table import Chart

_MAX_PANELS = 16
# The share of a panel's height that the data's histogram takes.
_DENSITY_HEIGHT = 0.18
_DENSITY_COLOR = "0.8"


def draw_response_curves(chart: Chart, table: pd.DataFrame, figure: Figure) -> None:
    """All panels have one vertical scale, so that the inputs' effects can be compared."""
    table = table.assign(series=table[chart.series] if chart.series else "Mean prediction")
    series = list(table["series"].unique())
    parts = list(table.groupby("input", sort=False))[:_MAX_PANELS]
    column_count = 4 if len(parts) > 6 else 3
    panels = create_panels(figure, len(parts), column_count, 1.75 if len(parts) > 2 else 2.4)
    for axes, (name, part) in zip(panels, parts, strict=True):
        is_category = part["category"].notna().all()
        part = part.assign(x=pd.factorize(part["category"])[0] if is_category else part["value"])
        for label, rows in part.groupby("series", sort=False):
            index = series.index(label)
            style = get_marker(index) if is_category else "-"
            axes.plot(rows["x"], rows["predicted"], style, color=get_color(index))
        points = part[part["series"] == part.at[part["x"].idxmax(), "series"]]
        _draw_density(axes, points, is_category)
        trend = part["trend"].dropna()
        axes.set_title(f"Declared: {trend.iloc[0]}" if len(trend) else "", size=8)
        axes.set_xlabel(wrap_text(str(name), 24))
        _set_vertical_scale(axes, table["predicted"], "y" in chart.log)
        if is_category:
            rotation = 90 if points["category"].str.len().sum() > 20 else 0
            set_category_ticks(axes.xaxis, points["category"], 12, rotation=rotation)
        elif (points["scale"] == "log").all():
            set_log_scale(axes, "x", is_compact=True)
    figure.supylabel(chart.y_label)
    keys = [Line2D([], [], color=get_color(i), label=label) for i, label in enumerate(series)]
    add_legend(figure, [*keys, Patch(color=_DENSITY_COLOR, label="Density of the data")])


def _set_vertical_scale(axes: Axes, predicted: pd.Series, allows_log: bool) -> None:
    """With room for the density below the curves."""
    low, high = predicted.agg(["min", "max"])
    if allows_log and 0 < 10 * low < high:
        axes.set_ylim(low * (low / high) ** 0.3, high * (high / low) ** 0.05)
        set_log_scale(axes, "y", is_compact=True)
        return
    span = high - low or abs(high) or 1
    ticks = MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, low + span)
    axes.set_ylim(low - 0.3 * span, high + 0.05 * span)
    axes.set_yticks([tick for tick in ticks if -0.1 <= (tick - low) / span <= 1.05])


def _draw_density(axes: Axes, points: pd.DataFrame, is_category: bool) -> None:
    heights = _DENSITY_HEIGHT * points["density"] / points["density"].max()
    style: dict[str, Any] = {"color": _DENSITY_COLOR, "transform": axes.get_xaxis_transform()}
    if is_category:
        axes.bar(points["x"], heights, 0.6, **style)
    else:
        axes.fill_between(points["x"], heights, step="mid", lw=0, **style)
