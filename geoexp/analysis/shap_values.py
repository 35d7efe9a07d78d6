"""SHAP values of any model, in the original inputs and units."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
lazy import shap

from geoexp.analysis.explained_output import ExplainedOutput
from geoexp.arrays import Floats
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.optimizers.seeding import seed_global_generator
from geoexp.results.result_table import (
    FINAL_MODEL,
    Chart,
    ResultTable,
    make_bar_table,
    make_result_table,
)

_EXPLAINED_ROWS, _BACKGROUND_ROWS, _COALITIONS = 100, 20, 256


def make_shap_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    job, table = result.setup.job, result.setup.table
    if not job.explain or not (output := ExplainedOutput.from_result(result)).inputs:
        return
    rng = np.random.default_rng(job.seed)
    background, rows = (output.sample_rows(n, rng) for n in (_BACKGROUND_ROWS, _EXPLAINED_ROWS))
    with seed_global_generator(rng):
        values = _compute_shap_values(output, background, rows)
    unit = "probability" if table.classes else table.specs[table.target].unit
    effect = f"SHAP value ({unit})" if unit else "SHAP value"
    by_row = pd.concat(
        pd.DataFrame(
            {
                "row": rows.index,
                "input": table.format_heading(name),
                "value": rows[name],
                "percentile": np.nan if table.specs[name].text else 100 * rows[name].rank(pct=True),
                effect: column,
            }
        )
        for name, column in zip(output.inputs, values.T, strict=True)
    )
    size = by_row[effect].abs().groupby(by_row["input"]).mean().sort_values(ascending=False)
    ranking = size.rename(f"mean |{effect}|").reset_index()
    subject = f" of the probability of class ‘{output.class_name}’" if table.classes else ""
    subject += f" over {len(rows)} rows, {FINAL_MODEL}"
    caption = f"Inputs ranked by their SHAP values{subject}"
    yield make_bar_table("shap_ranking", caption, ranking, scope="best")
    chart = Chart(kind="swarm", x="input", points=(effect,), series="percentile")
    yield make_result_table(
        "shap_values", f"SHAP values{subject}", by_row, chart=chart, scope="best", printed=False
    )


def _compute_shap_values(
    output: ExplainedOutput, background: pd.DataFrame, rows: pd.DataFrame
) -> Floats:
    """shap takes close inputs for equal and small outputs for 0, whatever their unit.

    So it gets each value's index in `pool`, which also serves for categories and missing values,
    and outputs relative to their spread.
    """
    pool = pd.concat([background, rows], ignore_index=True)
    codes = np.column_stack(
        [pd.factorize(pool[name], use_na_sentinel=False)[0] for name in output.inputs]
    )
    first_indices = [np.unique(column, return_index=True)[1] for column in codes.T]
    predictions = output.predict(pool)
    centre, scale = predictions.mean(), predictions.std() or 1

    def predict_codes(coded: Floats) -> Floats:
        columns = zip(output.inputs, first_indices, coded.T.astype(int), strict=True)
        varied = {name: pool[name].array.take(indices[code]) for name, indices, code in columns}
        frame = pool.iloc[np.zeros(len(coded), int)].assign(**varied)
        # A combination outside a formula's domain has no number, and counts as the mean.
        return np.nan_to_num((output.predict(frame) - centre) / scale)

    explainer = shap.KernelExplainer(predict_codes, codes[: len(background)].astype(float))
    sample_count = _COALITIONS + 2 * len(output.inputs)
    explained = codes[len(background) :].astype(float)
    return scale * explainer.shap_values(explained, nsamples=sample_count, l1_reg=0, silent=True)
