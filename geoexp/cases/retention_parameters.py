"""The two-stage net's parameters for unseen soils, against those fitted to their points."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.estimators.neural.curve_fit import Points, compute_paper_parameters, fit_curves
from geoexp.estimators.neural.retention import REGULARIZATION_STRENGTH, TwoStageNet
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.splits import encode_labels
from geoexp.results.result_table import Chart, ResultTable, make_result_table


def make_parameter_pairs(
    net: TwoStageNet, rows: pd.DataFrame, inputs: pd.DataFrame
) -> pd.DataFrame:
    """A row for each curve and parameter. `inputs` are the net's, for the same points as `rows`."""
    rows = rows.assign(
        soil=encode_labels(rows["soil"]), max_salinity=rows.groupby("soil")["C"].transform("max")
    )
    fits = fit_curves(Points.from_frame(rows), rows["soil"].to_numpy(), REGULARIZATION_STRENGTH)
    curves = rows.drop_duplicates("curve")
    e, soils = curves["e"].to_numpy(), np.where(curves["max_salinity"] > 0, "saline", "plain")

    def melt_parameters(parameters: pd.DataFrame) -> pd.DataFrame:
        parameters.insert(0, "ln a1", np.log(parameters["a1"]))
        return parameters.assign(soils=soils).melt("soils", var_name="parameter")

    pairs = melt_parameters(
        compute_paper_parameters(fits.shift_to_void_ratio(curves["soil"].to_numpy(), e), e)
    )
    predicted = melt_parameters(
        compute_paper_parameters(net.predict_curve_parameters(inputs.loc[curves.index])[0], e)
    )
    pairs = pairs.rename(columns={"value": "observed"}).assign(predicted=predicted["value"])
    return pairs[(pairs["soils"] == "saline") | ~pairs["parameter"].isin(["b", "N"])]


def make_parameter_tables(folds: list[pd.DataFrame]) -> Iterator[ResultTable]:
    keys, names = ["soils", "parameter"], ["r2", "mse", "mae", "rmse"]
    scores = pd.concat(
        Scorer().score_by_column(pairs, "soils")[names].assign(parameter=name)
        for fold in folds
        for name, pairs in fold.groupby("parameter", sort=False)
    )
    table = scores.groupby(keys, sort=False).agg(["mean", "std"])
    table.columns = [f"{name} SD" if kind == "std" else name for name, kind in table.columns]
    table = table.reset_index().sort_values("soils", kind="stable")
    caption = "Predicted against fitted parameters of unseen soils: mean ± SD over folds"
    yield make_result_table("parameter_scores", caption, table, scope="models")

    pairs = pd.concat(folds).query("parameter != 'a1'").rename(columns={"observed": "fitted"})
    pairs["1 : 1"] = pairs["fitted"]
    chart = Chart(
        x="fitted", points=("predicted",), lines=("1 : 1",), y_label="predicted", panel="parameter"
    )
    caption = "Predicted against fitted parameters of unseen soils"
    yield make_result_table("parameters", caption, pairs, chart=chart, printed=False)
