"""Figures of a numeric target's predictions. Each shows the rows that the tables score."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.formatted_table import SCORE_NAMES, format_number
from geoexp.report.markup import replace_minus_signs
from geoexp.report.plotting import (
    PAGE_WIDTH,
    add_legend,
    create_panels,
    get_color,
    set_log_scale,
    wrap_text,
)

MAX_POINTS = 20_000
_MAX_VECTOR_POINTS = 2000
_SPLIT_NAMES = {"train": "Training"}

type Limits = tuple[float, float]


def draw_measured_vs_predicted(comparison: Comparison, figure: Figure) -> None:
    shown = {entry.label: (entry, "test") for entry in comparison.entries}
    if len(shown) == 1:
        splits = sorted(comparison.best.scores, key=lambda split: split != "test")
        shown = {_format_split(split): (comparison.best, split) for split in splits}
    panels = create_panels(figure, len(shown), height=2.9 if len(shown) in (1, 2, 4) else 2.45)
    limits = _choose_target_limits(comparison)
    names = ["r2", *({comparison.scorer.primary_metric} & {"log_rmse"})]
    for axes, (title, (entry, split)) in zip(panels, shown.items(), strict=True):
        rows, color = entry.get_rows(split), get_color(int(split == "train"))
        axes.plot(limits, limits, color="black", lw=0.6, zorder=3)
        _draw_points(axes, rows["observed"], rows["predicted"], color, limits)
        axes.set(xlim=limits, ylim=limits, box_aspect=1)
        _set_title(axes, title, entry, split, names)
        set_log_scale(axes, "xy" if comparison.is_skewed else "")
    _label_axes(figure, f"Measured {comparison.target_heading}", _label_predicted(comparison))


def draw_model_factor(comparison: Comparison, figure: Figure) -> None:
    entries = comparison.entries
    panels = create_panels(figure, len(entries), height=2.5 if len(entries) < 3 else 2.1)
    x_limits = _choose_target_limits(comparison)
    parts = [entry.get_rows("test").query("predicted > 0") for entry in entries]
    ratios = [rows["observed"] / rows["predicted"] for rows in parts]
    extent = float(np.exp(np.log(pd.concat(ratios)).abs().quantile(0.999)).clip(2, 100))
    for axes, entry, rows, ratio in zip(panels, entries, parts, ratios, strict=True):
        axes.axhline(1, color="black", lw=0.6, zorder=3)
        predicted = rows["predicted"].clip(*x_limits)
        _draw_points(axes, predicted, ratio, get_color(0), (1 / extent, extent))
        axes.set(xlim=x_limits, ylim=(1 / extent, extent))
        _set_title(axes, entry.label if len(entries) > 1 else "", entry, "test", ["bias", "cov"])
        set_log_scale(axes, "xy")
    _label_axes(figure, _label_predicted(comparison), "Measured / predicted")


def draw_values_by_sample(comparison: Comparison, figure: Figure) -> None:
    best, limits = comparison.best, _choose_target_limits(comparison)
    splits = sorted(set(best.scores) - {"validation"}, key=lambda split: (split != "test", split))
    for axes, split in zip(create_panels(figure, len(splits), 1, 1.7), splits, strict=True):
        rows = best.get_rows(split).drop_duplicates("row").sort_values("predicted")
        rows = rows.set_axis(range(1, len(rows) + 1))
        order = rows.index.to_series()
        if rows["lower"].notna().any():
            style: Any = {"color": get_color(0), "alpha": 0.2, "lw": 0, "label": "90 % interval"}
            bounds = rows[["lower", "upper"]].clip(*limits).to_numpy().T
            axes.fill_between(order, *bounds, rasterized=len(rows) > _MAX_VECTOR_POINTS, **style)
        axes.plot(order, rows["predicted"], color=get_color(0), label="Predicted", zorder=3)
        _draw_points(axes, order, rows["observed"], "black", limits, "Measured")
        axes.set(xlabel=f"{_format_split(split)}, by predicted value", ylim=limits)
        axes.set_ylabel(wrap_text(comparison.target_heading, 28))
        set_log_scale(axes, "y" if comparison.is_skewed else "")
    figure.set_figwidth(PAGE_WIDTH)
    add_legend(figure)


def draw_residuals(comparison: Comparison, figure: Figure) -> None:
    rows = comparison.best.get_rows("test")
    errors = rows["predicted"] - rows["observed"]
    label = f"Predicted − measured ({comparison.unit})".removesuffix(" ()")
    extent = 1.1 * errors.abs().quantile(0.95 if comparison.is_skewed else 1) or 1
    scatter_axes, histogram_axes = create_panels(figure, 2)
    scatter_axes.axhline(0, color="black", lw=0.6, zorder=3)
    x_limits = _choose_target_limits(comparison)
    predicted = rows["predicted"].clip(*x_limits)
    _draw_points(scatter_axes, predicted, errors, get_color(0), (-extent, extent))
    scatter_axes.set(xlabel=_label_predicted(comparison), ylabel=label)
    scatter_axes.set(xlim=x_limits, ylim=(-extent, extent))
    set_log_scale(scatter_axes, "x" if comparison.is_skewed else "")
    shares = np.full(len(errors), 100 / len(errors))
    histogram_axes.hist(
        errors,
        25,
        range=(-extent, extent),
        weights=shares,
        color=get_color(0),
        histtype="stepfilled",
    )
    histogram_axes.set(xlabel=label, ylabel="Share of rows (%)")


def _format_split(split: str) -> str:
    return f"{_SPLIT_NAMES.get(split, split.title())} rows"


def _label_predicted(comparison: Comparison) -> str:
    return wrap_text(f"Predicted {comparison.target_heading}", 45)


def _label_axes(figure: Figure, x_label: str, y_label: str) -> None:
    """The first column and the last panel of each column."""
    for index, axes in enumerate(figure.axes):
        column_count = axes.get_gridspec().ncols  # type: ignore[union-attr]
        if index % column_count == 0:
            axes.set_ylabel(wrap_text(y_label, 36))
        if index + column_count >= len(figure.axes):
            axes.set_xlabel(wrap_text(x_label, 36))


def _set_title(axes: Axes, title: str, entry: ModelRuns, split: str, names: list[str]) -> None:
    values = {SCORE_NAMES[name]: entry.get_score(split, name)["value"] for name in names}
    scores = [f"{name} = {format_number(v, 3)}" for name, v in values.items() if pd.notna(v)]
    axes.set_title(f"{wrap_text(title)}\n{replace_minus_signs(', '.join(scores))}".strip())


def _choose_target_limits(comparison: Comparison) -> Limits:
    """The range of the measurements, widened for the best predictions by at most half of itself."""
    best, is_log = comparison.best, comparison.is_skewed
    transform = np.log if is_log else np.asarray
    low, high = transform(best.predictions["observed"].agg(["min", "max"]).to_numpy())
    predicted = best.get_rows("test")["predicted"]
    predicted = transform((predicted[predicted > 0] if is_log else predicted).to_numpy())
    span = high - low or abs(high) or 1
    margin = span * (0.1 if is_log else 0.5)
    low = max(np.min(predicted, initial=low), low - margin) - 0.03 * span
    high = min(np.max(predicted, initial=high), high + margin) + 0.03 * span
    return (np.exp(low), np.exp(high)) if is_log else (low, high)


def _draw_points(
    axes: Axes, x: pd.Series, y: pd.Series, color: str, limits: Limits, label: str | None = None
) -> None:
    """A point beyond the vertical `limits` is a triangle on that edge."""
    if len(x) > MAX_POINTS:
        x = x.sample(MAX_POINTS, random_state=0)
        y = y[x.index]
    is_many = len(x) > _MAX_VECTOR_POINTS
    size, opacity = (1.9, 0.4) if len(x) > 600 else (3, 0.65)
    style: Any = {"color": color, "alpha": opacity, "mew": 0}
    is_inside = y.between(*limits)
    axes.plot(x[is_inside], y[is_inside], "o", ms=size, rasterized=is_many, label=label, **style)
    for marker, edge, is_beyond in (
        ("v", limits[0], y < limits[0]),
        ("^", limits[1], y > limits[1]),
    ):
        if count := is_beyond.sum():
            axes.plot(x[is_beyond], [edge] * count, marker, ms=4, clip_on=False, **style)
