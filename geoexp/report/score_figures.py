"""Figures of scores and counts, with the values of the tables."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from geoexp.report.class_tables import count_mean_confusion
from geoexp.report.comparison import Comparison
from geoexp.report.formatted_table import format_score_heading, get_display_factor
from geoexp.report.plotting import (
    add_legend,
    create_panels,
    get_color,
    get_marker,
    set_category_ticks,
    wrap_text,
)

_MAX_ANNOTATED_CLASSES = 15
_GREY = "0.7"


def draw_score_bars(comparison: Comparison, figure: Figure) -> None:
    entries, positions = comparison.entries, range(len(comparison.entries))
    names = _choose_scores(comparison)
    colors = [get_color(0) if entry is comparison.best else _GREY for entry in entries]
    panels = create_panels(figure, len(names), height=0.5 + 0.24 * len(entries))
    for axes, name in zip(panels, names, strict=True):
        factor = get_display_factor(name)
        scores = factor * pd.DataFrame([entry.get_score("test", name) for entry in entries])
        axes.barh(positions, scores["value"], 0.7, color=colors)
        bounds = scores["low"], scores["high"]
        label = "95 % interval" if scores["low"].notna().any() else ""
        axes.hlines(positions, *bounds, color="black", lw=0.8, label=label)
        trained = [factor * entry.get_score("train", name)["value"] for entry in entries]
        axes.plot(trained, positions, "D", color=get_color(1), label="Training rows")
        set_category_ticks(axes.yaxis, [e.label if axes is panels[0] else "" for e in entries], 40)
        axes.set_xlabel(format_score_heading(name, comparison.unit))
        axes.set_ylim(len(entries) - 0.4, -0.6)
        axes.locator_params("x", nbins=4)
        # One very poor model would compress the axis for all the others.
        if name == "r2":
            axes.set_xlim(max(-1, min(0, scores[["value", "low"]].min(axis=None))), 1.02)
        elif 0 < (edge := 3 * scores["value"].median()) < axes.get_xlim()[1]:
            axes.set_xlim(0, edge)
    best = Patch(color=get_color(0), label="Best model, test rows")
    add_legend(figure, [best, Patch(color=_GREY, label="Other models, test rows")])


def draw_scores_by_repeat(comparison: Comparison, figure: Figure) -> None:
    names = _choose_scores(comparison)[: 3 if comparison.scorer.classes else 2]
    panels = create_panels(figure, len(names))
    for index, entry in enumerate(comparison.entries):
        scores = comparison.scorer.score_by_column(entry.get_rows("test"), "repeat")
        style: dict[str, Any] = {
            "marker": get_marker(index),
            "color": get_color(index),
            "label": entry.label,
        }
        for axes, name in zip(panels, names, strict=True):
            values = get_display_factor(name) * scores.reindex(columns=names)[name]
            axes.plot(scores.index + 1, values, lw=0.8, **style)
            axes.set(xlabel="Repeat", ylabel=format_score_heading(name, comparison.unit))
            axes.locator_params("x", integer=True)
    add_legend(figure)


def draw_confusion_matrix(comparison: Comparison, figure: Figure) -> None:
    entries = comparison.entries
    classes = list(map(comparison.labels.rename_column, comparison.scorer.classes))
    height = max(2.3 if len(entries) in (1, 2, 4) else 1.9, 0.25 * len(classes))
    panels = create_panels(figure, len(entries), height=height)
    is_crowded = sum(map(len, classes)) > (30 if len(entries) < 3 else 22)
    for axes, entry in zip(panels, entries, strict=True):
        counts = count_mean_confusion(entry)
        shares = 100 * counts / counts.sum(1, keepdims=True).clip(min=1e-9)
        image = axes.pcolormesh(
            *[np.arange(len(classes))] * 2, shares, cmap="Blues", vmin=0, vmax=100
        )
        decimals = int((counts % 1).any())
        for (row, column), count in np.ndenumerate(counts):
            if len(classes) <= _MAX_ANNOTATED_CLASSES:
                color = "white" if shares[row, column] > 60 else "black"
                text = f"{count:.{decimals}f}"
                axes.text(column, row, text, ha="center", va="center", color=color, size=8)
        set_category_ticks(axes.xaxis, classes, 14, rotation=90 if is_crowded else 0)
        set_category_ticks(axes.yaxis, classes, 14)
        axes.set(xlabel="Predicted class", ylabel="Observed class")
        axes.set(title=wrap_text(entry.label), ylim=(len(classes) - 0.5, -0.5))
    figure.colorbar(image, ax=panels, label="Share of the observed class (%)", shrink=0.8)


def draw_radar(comparison: Comparison, figure: Figure) -> None:
    names = ["accuracy", "macro_precision", "macro_recall", "macro_f1"]
    figure.set_size_inches(3.5, 3)
    axes = figure.add_subplot(projection="polar")
    angles = np.linspace(0, 2 * np.pi, len(names) + 1) + np.pi / 4
    for index, entry in enumerate(comparison.entries):
        scores = [entry.get_score("test", name)["value"] for name in [*names, names[0]]]
        style: dict[str, Any] = {
            "marker": get_marker(index),
            "color": get_color(index),
            "label": entry.label,
        }
        axes.plot(angles, scores, lw=0.8, **style)
    axes.set_xticks(angles[:-1], [format_score_heading(name).replace(" ", "\n") for name in names])
    axes.tick_params("x", pad=12)
    axes.set(ylim=(0, 1), yticks=[0.2, 0.4, 0.6, 0.8, 1], rlabel_position=90)
    axes.grid(color="0.85")
    add_legend(figure)


def draw_taylor_diagram(comparison: Comparison, figure: Figure) -> None:
    """On Cartesian axes, in units of the measurements' standard deviation."""
    points = {}
    for entry in comparison.entries:
        spreads = entry.get_rows("test")[["predicted", "observed"]].std()
        angle = np.arccos(np.clip(entry.get_score("test", "r").fillna(0)["value"], -1, 1))
        points[entry.label] = (
            np.nan_to_num(spreads["predicted"] / (spreads["observed"] or np.nan)),
            angle,
        )
    radius = float(np.clip(1.1 * max(spread for spread, _ in points.values()), 1.3, 2))
    is_half = any(angle > np.pi / 2 for _, angle in points.values())
    figure.set_size_inches(6.5 if is_half else 4.2, 3.9)
    axes = figure.add_subplot(aspect="equal")

    def draw_path(path: np.ndarray, **style: Any) -> None:
        is_visible = (abs(path) <= radius * 1.0001) & (is_half | (path.real >= -1e-9))
        axes.plot(np.where(is_visible, path.real, np.nan), path.imag, **style)

    def draw_label(position: complex, text: str, **style: Any) -> None:
        axes.text(position.real, position.imag, text, ha="center", va="center", size=8, **style)

    turn = np.exp(1j * np.linspace(0, np.pi, 361))
    draw_path(radius * turn, color="black", lw=0.8)
    draw_path(turn, color="grey", lw=0.6, ls="--")
    for r in (-0.9, -0.6, -0.3, 0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.99)[0 if is_half else 4 :]:
        direction = np.exp(1j * np.arccos(r))
        draw_path(np.array([0, radius]) * direction, color="0.85", lw=0.5, zorder=0)
        draw_label(1.055 * radius * direction, f"{r:g}".replace("-", "−"))
    draw_label(1.14 * radius * np.exp(0.25j * np.pi), "Correlation, R", rotation=-45)
    for error in (0.25, 0.5, 0.75, 1):
        label = "Centred RMSE / SD of measured" if error == 1 else None
        draw_path(1 + error * turn, color="0.35", lw=0.7, ls=":", label=label)
        box = {"color": "white", "pad": 0.5}
        draw_label(1 + error * np.exp(1.95j), f"{error:g}", color="0.35", bbox=box)
    axes.plot(1, 0, "k*", ms=9, clip_on=False, label="Measured")
    for index, (label, (spread, angle)) in enumerate(points.items()):
        position = min(spread, radius) * np.exp(1j * angle)
        label += " (beyond the scale)" if spread > radius else ""
        style: dict[str, Any] = {
            "color": get_color(index),
            "label": label,
            "zorder": 4,
            "clip_on": False,
        }
        axes.plot(position.real, position.imag, get_marker(index), ms=5.5, **style)
    axes.set(xlim=(-radius if is_half else 0, radius), ylim=(0, radius))
    # An empty title keeps room for the labels above the arc.
    axes.set_title(" ")
    axes.set_xlabel("SD of predicted / SD of measured")
    axes.xaxis.set(major_locator=MaxNLocator(6), major_formatter=lambda x, _: f"{abs(x):g}")
    axes.yaxis.set(major_locator=MaxNLocator(6), visible=not is_half)
    axes.spines["left"].set_visible(not is_half)
    add_legend(figure)


def _choose_scores(comparison: Comparison) -> list[str]:
    defaults: tuple[str, ...] = ("r2", "rmse", "mae")
    if comparison.scorer.classes:
        binary = ("auc", "miss_rate") if len(comparison.scorer.classes) == 2 else ()
        defaults = ("accuracy", *binary, "macro_precision", "macro_recall")
    return comparison.filter_scores((comparison.scorer.primary_metric, *defaults))[:3]
