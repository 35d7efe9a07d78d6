"""Each input's partial dependence, in its own unit, with the data's density."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.analysis.explained_output import ExplainedOutput
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.results.result_table import FINAL_MODEL, Chart, ResultTable, make_result_table

_BACKGROUND_ROWS, _GRID_SIZE, _MAX_CATEGORIES = 150, 30, 12
_TRENDS = {1: "increasing", -1: "decreasing"}


def make_response_curves(result: ExperimentResult) -> Iterator[ResultTable]:
    job, table = result.setup.job, result.setup.table
    if not job.explain:
        return
    output = ExplainedOutput.from_result(result)
    background = output.sample_rows(_BACKGROUND_ROWS, np.random.default_rng(job.seed))
    curves = []
    for name in output.inputs:
        if (values := output.rows[name].dropna()).nunique() < 2:
            continue
        is_text = table.specs[name].text
        grid = _count_categories(values) if is_text else _make_grid(values)
        points = np.tile(grid["category" if is_text else "value"], len(background))
        rows = background.iloc[np.arange(len(background)).repeat(len(grid))].assign(
            **{name: points}
        )
        predictions = pd.DataFrame(output.predict(rows).reshape(-1, len(grid)))
        trend = _TRENDS.get(job.case.physics.monotone.get(name, 0))
        predicted = predictions.mean().to_numpy()
        # A formula also reads the columns that only limit its range of validity.
        if np.ptp(predicted) == 0 and output.pipeline.estimator.is_formula:
            continue
        curves.append(
            grid.assign(input=table.format_heading(name), predicted=predicted, trend=trend)
        )
    if not curves:
        return
    columns = ["input", "value", "category", "predicted", "density", "scale", "trend"]
    frame = pd.concat(curves).reindex(columns=columns).astype({"category": "str", "trend": "str"})
    y_label = (
        f"Probability of ‘{output.class_name}’"
        if table.classes
        else table.format_heading(table.target)
    )
    caption = (
        f"Response to each input, {FINAL_MODEL}: the mean prediction for {len(background)} rows as "
        "that input alone varies between its 1st and 99th percentiles"
    )
    chart = Chart(
        kind="response",
        x="value",
        lines=("predicted",),
        y_label=y_label,
        log="" if table.classes else "y",
    )
    yield make_result_table(
        "response_curves", caption, frame, chart=chart, scope="models", printed=False
    )


def _count_categories(values: pd.Series) -> pd.DataFrame:
    shares = values.value_counts(normalize=True).head(_MAX_CATEGORIES)
    return pd.DataFrame({"category": shares.index, "density": shares.to_numpy()})


def _make_grid(values: pd.Series) -> pd.DataFrame:
    """`density` is the share of the rows that are nearest to each value."""
    low, median, high = values.quantile([0.01, 0.5, 0.99])
    low, high = (low, high) if low < high else (values.min(), values.max())
    is_log = 0 < 20 * low < high and median < low + (high - low) / 4
    grid = np.geomspace(low, high, _GRID_SIZE) if is_log else np.linspace(low, high, _GRID_SIZE)
    inside = values[values.between(low, high)]
    indices = np.searchsorted((grid[1:] + grid[:-1]) / 2, inside)
    density = np.bincount(indices, minlength=_GRID_SIZE) / len(values)
    return pd.DataFrame({"value": grid, "density": density, "scale": "log" if is_log else "linear"})
