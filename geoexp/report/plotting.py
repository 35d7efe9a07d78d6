"""The style of every figure, and its export for print."""

import logging
import re
import textwrap
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullLocator

from geoexp.report.fonts import DEFAULT_FAMILIES, find_missing_characters, register_fallback_fonts
from geoexp.report.markup import has_markup, split_spans

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLORS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#999999")
MARKERS = "os^DvP<Xh"
# In inches: one column of a journal, and both.
COLUMN_WIDTH, PAGE_WIDTH = 3.5, 7.0
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_STYLE: Any = {
    "font.size": 9,
    "figure.labelsize": 9,
    "axes.titlesize": 9,
    # Fixed, because the automatic position measures every tick label on each draw.
    "axes.titley": 1.0,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "legend.frameon": False,
    "lines.linewidth": 1.2,
    "lines.markersize": 3,
    "mathtext.fontset": "stix",
    "pdf.fonttype": 42,
    # A $ in the user's column name is a dollar sign.
    "text.parse_math": False,
}


@dataclass(frozen=True)
class FigureSpec:
    name: str
    caption: str
    draw: Callable[[Figure], None]
    synthetic: bool

    def save_files(self, directory: Path) -> frozenset[str]:
        """Writes a PNG and a PDF, and returns the characters that no installed font has."""
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing from font")
            figure, text = self._create_figure(DEFAULT_FAMILIES)
            if missing := find_missing_characters(text, DEFAULT_FAMILIES):
                fallbacks = register_fallback_fonts(missing)
                figure, _ = self._create_figure((*DEFAULT_FAMILIES, *fallbacks))
                missing = find_missing_characters("".join(missing), fallbacks)
            # With a layout engine attached, each savefig lays out and draws the figure twice.
            ConstrainedLayoutEngine().execute(figure)
            figure.set_layout_engine(None)
            figure.savefig(directory / f"{self.name}.png", pil_kwargs={"compress_level": 3})
            _merge_rasters(figure)
            figure.savefig(directory / f"{self.name}.pdf", metadata={"CreationDate": None})
        return missing

    def _create_figure(self, families: tuple[str, ...]) -> tuple[Figure, str]:
        """The figure, and all its text."""
        matplotlib.rcParams["font.family"] = list(families)
        figure = Figure(dpi=300, layout="constrained")
        FigureCanvasAgg(figure)
        self.draw(figure)
        if self.synthetic:
            figure.suptitle("Synthetic data", x=0.995, ha="right", color=COLORS[1], size=9)
        texts = figure.findobj(Text)
        for text in texts:
            if has_markup(text.get_text()):
                text.set(text=_format_mathtext(text.get_text()), parse_math=True)
        return figure, "".join(text.get_text() for text in texts)


def _format_mathtext(text: str) -> str:
    return "".join(
        rf"${'_' if script == 'sub' else '^'}{{\text{{{re.sub(r'[$\\]', '', span)}}}}}$"
        if script
        else span.replace("$", r"\$")
        for script, span in split_spans(text)
    )


def _merge_rasters(figure: Figure) -> None:
    """Consecutive rasterized lines share one image; otherwise each allocates a full page."""
    for line in [line for axes in figure.axes for line in axes.lines if line.get_rasterized()]:
        line.remove()
        figure.add_artist(line)


def create_panels(
    figure: Figure, count: int, column_count: int = 3, height: float = 2.5
) -> list[Axes]:
    column_count = min(column_count, count) if count != 4 or column_count != 3 else 2
    row_count = ceil(count / column_count)
    width = COLUMN_WIDTH if column_count == 1 else PAGE_WIDTH
    figure.set_size_inches(width, 0.3 + height * row_count)
    grid = figure.add_gridspec(row_count, column_count)
    panels = [figure.add_subplot(grid[index]) for index in range(count)]
    for axes in panels:
        axes.locator_params(nbins=5 if column_count < 3 else 4)
    return panels


def get_color(index: int) -> str:
    return COLORS[index % len(COLORS)]


def get_marker(index: int) -> str:
    return MARKERS[index % len(MARKERS)]


def wrap_text(text: str, width: int = 30) -> str:
    return textwrap.fill(text, width, max_lines=3, placeholder="…")


def set_category_ticks(axis: Axis, names: Iterable[Any], width: int = 30, **style: Any) -> None:
    """One tick for each name, at 0, 1, ..."""
    labels = [_format_mathtext(wrap_text(str(name), width)) for name in names]
    axis.set_ticks(range(len(labels)), labels, parse_math=True, **style)


def set_log_scale(axes: Axes, axis_names: str, is_compact: bool = False) -> None:
    """For `x`, `y` or `xy`, once the data or the limits are set.

    Matplotlib's own labels are mathematics, which is switched off, and its minor ticks are slow.
    """
    for name in axis_names:
        axes.set(**{f"{name}scale": "log"})
        axis = getattr(axes, f"{name}axis")
        low, high = np.log10(sorted(axis.get_view_interval()))
        # In decades. A compact axis has room for half as many labels.
        span = (high - low) * (1.5 if is_compact else 1)
        multiples = [1] if span > 2.3 else [1, 2, 5] if span > 0.8 else list(range(1, 10))
        multiples = [1, 3] if is_compact and 1.5 < span <= 2.7 else multiples
        axis.set_major_locator(LogLocator(subs=tuple(multiples), numticks=8))
        axis.set_minor_locator(NullLocator())
        is_extreme = low < -4 or high > 6
        axis.set_major_formatter(FuncFormatter(_format_power if is_extreme else _format_decimal))
        if is_extreme:
            # STIX lacks most superscript digits.
            axis.set_tick_params(labelfontfamily="DejaVu Serif", labelsize=7.5)


def _format_decimal(value: float, _: object) -> str:
    return np.format_float_positional(value, 3, fractional=False, trim="-")


def _format_power(value: float, _: object) -> str:
    multiple, power = f"{value:.0e}".split("e")
    prefix = "" if multiple == "1" else f"{multiple}×"
    return f"{prefix}10{str(int(power)).translate(_SUPERSCRIPTS)}"


def add_legend(figure: Figure, extra: Iterable[Artist] = ()) -> None:
    """Below the panels, or to the right of a narrow figure. A single series needs no legend."""
    entries: dict[str, Artist] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        entries |= dict(zip(labels, handles, strict=True))
    keys = {str(artist.get_label()): artist for artist in extra}
    if len(entries := entries | keys) > 1 or keys:
        width, height = figure.get_size_inches()
        labels = [wrap_text(label, int(15 * width)) for label in entries]
        column_width = 0.45 + 0.057 * max(
            len(line) for label in labels for line in label.split("\n")
        )
        row_count = ceil(len(entries) / max(1, int(width / column_width)))
        # More rows than this would take much of a narrow figure's height.
        is_beside = row_count > 3 and width + column_width <= PAGE_WIDTH
        figure.legend(
            list(entries.values()),
            labels,
            loc="outside right center" if is_beside else "outside lower center",
            ncols=1 if is_beside else ceil(len(entries) / row_count),
            columnspacing=1.2,
            handlelength=1.6,
            handletextpad=0.5,
        )
        if is_beside:
            figure.set_size_inches(width + column_width, max(height, 0.21 * len(entries)))
        else:
            figure.set_size_inches(width, height + 0.19 * row_count)
