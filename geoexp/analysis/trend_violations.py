"""Where the saved model moves against a trend of `case.physics.monotone`."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.data.derived import compute_derived_columns
from geoexp.estimators.monotonicity import trace_function
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.results.result_table import ResultTable, make_result_table
from geoexp.training.trends import get_declared_trends

_TRACED_ROW_COUNT = 125
_GRID_LEVELS = np.linspace(0, 1, 30)
# A step of the wrong sign counts if it is above this share of the traced curve's span.
_SPAN_TOLERANCE = 1e-3
_LISTED_ROW_COUNT = 15


def make_trend_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    """Training rows are traced along each input over its range, with their other inputs fixed."""
    setup, pipeline = result.setup, result.final.predictor.pipeline
    frame, specs = setup.table.frame.assign(**setup.dataset.frame), setup.schema.specs
    target = setup.schema.target
    quantity = "probability of the positive class" if target.classes else "prediction"

    def predict_rows(rows: pd.DataFrame) -> Floats:
        output = pipeline.predict_raw(compute_derived_columns(rows, specs))
        if not target.classes:
            return output
        return output[:, target.classes.index(target.positive_class or target.classes[-1])]

    tables, findings = [], []
    for name, trend in get_declared_trends(setup.job, setup.schema).items():
        grid = np.unique(frame[name].dropna().quantile(_GRID_LEVELS).dropna())
        if len(grid) < 2:
            continue
        rows = frame[~setup.dataset.frame.assign(**{name: 0}).duplicated().to_numpy()]
        rows = rows.iloc[:: (len(rows) - 1) // _TRACED_ROW_COUNT + 1]
        values = trace_function(predict_rows, rows, name, grid)
        table = _list_violations(trend * values, grid).set_axis(rows.index).dropna()
        table = table.sort_values("by", ascending=False).reset_index(names="row")
        findings.append(
            f"{'falls' if trend > 0 else 'rises'} as {name} rises for {len(table)} of {len(rows)}"
        )
        table.insert(0, "input", specs[name].format_heading(name))
        tables.append(table.head(_LISTED_ROW_COUNT))
    if tables:
        caption = (
            f"Against the physics, the {quantity} {', and '.join(findings)} rows traced with the "
            "model fitted on all rows"
        )
        yield make_result_table("wrong_way", caption, pd.concat(tables))


def _list_violations(values: Floats, grid: Floats) -> pd.DataFrame:
    """For each row of `values`, the range of `grid` in which it falls, and its total fall."""
    curves, falls = pd.DataFrame(values), -np.diff(values)
    # The second term is above rounding errors, which are all that a flat curve has.
    tolerance = _SPAN_TOLERANCE * (curves.max(axis=1) - curves.min(axis=1))
    tolerance += 1e-9 * curves.abs().max(axis=1)
    is_violation = falls > tolerance.to_numpy()[:, None]
    return pd.DataFrame(
        {
            "from": pd.DataFrame(np.where(is_violation, grid[:-1], np.nan)).min(axis=1),
            "to": pd.DataFrame(np.where(is_violation, grid[1:], np.nan)).max(axis=1),
            "by": np.where(is_violation, falls, 0).sum(1),
        }
    )
