"""The plots of a table's columns."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

from geoexp.data.table import Table
from geoexp.report.plotting import (
    PAGE_WIDTH,
    FigureSpec,
    create_panels,
    get_color,
    set_category_ticks,
    wrap_text,
)

MAX_PLOTTED_COLUMNS, MAX_MATRIX_COLUMNS = 16, 8
_MAX_POINTS = 1500


def make_data_figures(varying: pd.DataFrame, table: Table) -> Iterator[FigureSpec]:
    """`varying` holds the table's numeric columns that are not constant, the target first."""
    if varying.empty:
        return
    numbers, make_figure = (
        varying.iloc[:, :MAX_PLOTTED_COLUMNS],
        partial(FigureSpec, synthetic=table.source.synthetic),
    )
    sample, r = numbers.sample(min(len(numbers), _MAX_POINTS), random_state=0), numbers.corr()
    caption = "Histograms with the normal curve, and normal Q-Q plots"
    yield make_figure("distributions", caption, partial(_draw_distributions, numbers))
    caption = "Box and violin plots by class" if table.classes else "Box and violin plots"
    yield make_figure("violins", caption, partial(_draw_violins, sample, table))
    if len(r) == 1:
        return
    matrix = partial(_draw_scatter_matrix, sample.iloc[:, :MAX_MATRIX_COLUMNS], r)
    yield make_figure("scatter_matrix", "Scatter matrix, with Pearson's r", matrix)
    yield make_figure("correlations", "Pearson's r", partial(_draw_heat_map, r))
    if not table.classes:
        caption = "Joint density of each column with the target; darker blue is denser"
        yield make_figure("joint_densities", caption, partial(_draw_joint_densities, sample))


def _draw_distributions(numbers: pd.DataFrame, figure: Figure) -> None:
    grid = iter(create_panels(figure, 2 * numbers.shape[1], column_count=4, height=1.45))
    for name, column in numbers.items():
        values, histogram, quantiles = column.dropna(), next(grid), next(grid)
        normal, span = (
            stats.norm(values.mean(), values.std()),
            np.linspace(values.min(), values.max(), 100),
        )
        histogram.hist(values, 20, density=True, color=get_color(5), histtype="stepfilled")
        histogram.plot(span, normal.pdf(span), color="black", lw=0.8)
        histogram.set(xlabel=wrap_text(str(name), 22), yticks=[])
        count = min(len(values), 200)
        shares = (np.arange(count) + 0.5) / count
        quantiles.plot(stats.norm.ppf(shares), normal.ppf(shares), color="black", lw=0.8)
        quantiles.plot(
            stats.norm.ppf(shares),
            np.quantile(values, shares, method="hazen"),
            "o",
            ms=1.5,
            color=get_color(0),
        )
        quantiles.set_xlabel("Normal quantile")
        histogram.locator_params("x", nbins=3)
        quantiles.locator_params(nbins=3)


def _draw_violins(numbers: pd.DataFrame, table: Table, figure: Figure) -> None:
    classes = table.classes or ("",)
    for axes, (name, column) in zip(
        create_panels(figure, numbers.shape[1], 3 if table.classes else 4, 1.7),
        numbers.items(),
        strict=True,
    ):
        for index, label in enumerate(classes):
            values = (
                column[table.observed[column.index] == label] if table.classes else column
            ).dropna()
            if values.nunique() > 1:
                axes.violinplot(
                    values,
                    [index],
                    widths=0.8,
                    showextrema=False,
                    facecolor=(get_color(index), 0.4),
                )
            axes.boxplot(
                values,
                positions=[index],
                widths=0.15,
                medianprops={"color": "black"},
                flierprops={"ms": 2},
            )
        set_category_ticks(axes.xaxis, classes, 10)
        axes.set_ylabel(wrap_text(str(name), 22))


def _draw_scatter_matrix(numbers: pd.DataFrame, r: pd.DataFrame, figure: Figure) -> None:
    """On one pair of axes, with every column scaled to its cell: 64 of their own would be slow."""
    figure.set_size_inches(PAGE_WIDTH, PAGE_WIDTH)
    axes, count = figure.add_subplot(), numbers.shape[1]
    scaled = 0.06 + 0.88 * (numbers - numbers.min()) / (numbers.max() - numbers.min())
    for row, y_name in enumerate(numbers):
        for column, x_name in enumerate(numbers):
            bottom = count - 1 - row
            if column < row:
                axes.plot(
                    column + scaled[x_name],
                    bottom + scaled[y_name],
                    "o",
                    ms=1.5,
                    mew=0,
                    alpha=0.6,
                    color=get_color(0),
                    rasterized=True,
                )
            elif column == row:
                heights, edges = np.histogram(scaled[x_name].dropna(), 15)
                axes.stairs(
                    bottom + 0.9 * heights / heights.max(initial=1),
                    column + edges,
                    baseline=bottom,
                    fill=True,
                    color=get_color(5),
                )
            else:
                axes.text(
                    column + 0.5,
                    bottom + 0.5,
                    f"{r.at[y_name, x_name]:.2f}",
                    ha="center",
                    va="center",
                )
    labels = [
        f"{wrap_text(str(name), 14)}\n{values.min():.3g} to {values.max():.3g}"
        for name, values in numbers.items()
    ]
    axes.set_xticks(np.arange(count) + 0.5, labels, size=7)
    axes.set_yticks(np.arange(count) + 0.5, labels[::-1], size=7)
    for draw in (axes.hlines, axes.vlines):
        draw(range(count + 1), 0, count, color="lightgrey", lw=0.6)
    axes.set(xlim=(0, count), ylim=(0, count))
    axes.tick_params(length=0)


def _draw_heat_map(r: pd.DataFrame, figure: Figure) -> None:
    side = min(PAGE_WIDTH, 2.5 + 0.35 * len(r))
    figure.set_size_inches(side, 0.85 * side)
    axes, names = figure.add_subplot(), [wrap_text(str(name), 22) for name in r]
    figure.colorbar(axes.imshow(r, cmap="RdBu_r", vmin=-1, vmax=1), label="r", shrink=0.7)
    for (row, column), value in np.ndenumerate(r):
        axes.text(
            column,
            row,
            f"{value:.2f}",
            ha="center",
            va="center",
            size=7,
            color="white" if abs(value) > 0.6 else "black",
        )
    axes.set_xticks(range(len(r)), names, rotation=90)
    axes.set_yticks(range(len(r)), names)


def _draw_joint_densities(numbers: pd.DataFrame, figure: Figure) -> None:
    target, *others = numbers
    for axes, name in zip(create_panels(figure, len(others), 4, 1.7), others, strict=True):
        pair = numbers[[name, target]].dropna()
        if len(pair) > 5 and abs(pair.corr().iloc[0, 1]) < 0.9999:
            grid = np.array(np.meshgrid(*np.linspace(pair.min(), pair.max(), 40).T))
            density = stats.gaussian_kde(pair.T)(grid.reshape(2, -1))
            axes.contourf(*grid, density.reshape(grid[0].shape), 8, cmap="Blues")
        axes.plot(
            pair[name], pair[target], "o", ms=1, mew=0, color="black", alpha=0.5, rasterized=True
        )
        axes.set_xlabel(wrap_text(str(name), 22))
        axes.locator_params(nbins=4)
    figure.supylabel(str(target))
