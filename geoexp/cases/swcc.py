"""The SWCC paper's analysis: fitted curves, predicted parameters and families of curves."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from geoexp.arrays import Ints
from geoexp.cases.base import CaseAnalysis
from geoexp.cases.curves import trace_curves
from geoexp.cases.retention_fits import compute_sensitivity, make_fit_table
from geoexp.cases.retention_parameters import make_parameter_pairs, make_parameter_tables
from geoexp.estimators.neural.curve_fit import (
    CurveFits,
    Points,
    compute_van_genuchten_parameters,
    fit_curves,
)
from geoexp.estimators.neural.retention import TwoStageNet
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.splits import Split, encode_labels
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.experiment.setup import ExperimentSetup
from geoexp.physics import retention
from geoexp.physics.soil import compute_volumetric_content
from geoexp.prediction.predictor import Predictor
from geoexp.results.result_table import Chart, ResultTable, make_result_table

_SUCTION = "s (kPa)"
_TRACED_CURVES, _DRAWN_CURVES = 200, 6


class RetentionAnalysis(CaseAnalysis):
    required_columns = ("s", "e")

    @cached_property
    def _rows(self) -> pd.DataFrame:
        """The points that Eq. 6 can take, with the soil and the curve of each numbered from 0."""
        frame = self.table.frame
        rows = pd.DataFrame({"T": retention.ROOM_TEMPERATURE, "C": 0.0}, frame.index)
        rows = rows.assign(
            **frame.filter(["s", "e", "T", "C", "Sr"]), soil=self.table.curves
        ).dropna()
        curve_column = self.job.data.curve or self.job.case.curve
        rows["name"] = (
            frame[curve_column] if curve_column in frame else rows["soil"].map("from row {}".format)
        )
        rows["curve"] = rows.groupby(["soil", "e", "T", "C"], sort=False).ngroup()
        return rows.assign(soil=encode_labels(rows["soil"]))

    @cached_property
    def _curve_fits(self) -> CurveFits:
        return fit_curves(Points.from_frame(self._rows), self._rows["curve"].to_numpy())

    @cached_property
    def _fitted(self) -> pd.DataFrame:
        return self._rows.assign(observed=self._rows["Sr"], fitted=self._curve_fits.fitted)

    def analyze_data(self) -> Iterator[ResultTable]:
        rows, points = self._rows, Points.from_frame(self._rows)
        soil = rows.rename(columns={"soil": "number", "name": "soil"})
        conditions = soil.groupby("curve").first()[["soil", "e", "T", "C"]]
        curve_table = conditions.join(
            make_fit_table(self._curve_fits, points, rows["curve"].to_numpy())
        ).drop(columns=["b", "b SE", "N", "N SE"])
        plain = compute_van_genuchten_parameters(
            self._curve_fits.parameters, curve_table["T"], curve_table["C"]
        )
        curve_table = curve_table.join(plain.rename(columns={"a": "a (kPa)"}))
        undetermined_count = (curve_table["undetermined"] != "").sum()
        caption = (
            f"Eq. 6 fitted to each of {len(curve_table):,} curves alone: median R² "
            f"{curve_table['r2'].median():.3f}, and {undetermined_count:,} with a parameter "
            "that their points do not determine"
        )
        yield make_result_table(
            "curve_parameters", caption, curve_table, scope="data", printed=len(curve_table) <= 30
        )
        fitted = soil[["soil", "e", "T", "C", "s", "Sr"]].assign(fitted=self._curve_fits.fitted)
        if rows["soil"].max() < rows["curve"].max():
            soils: Ints = rows["soil"].to_numpy()
            fits = fit_curves(points, soils)
            soil_table = (
                soil.groupby("number").first()[["soil"]].join(make_fit_table(fits, points, soils))
            )
            caption = "Eq. 6 fitted to each soil's curves together, across e, T and C"
            yield make_result_table(
                "soil_parameters", caption, soil_table, scope="data", printed=len(soil_table) <= 30
            )
            fitted["fitted together"] = fits.fitted
        caption = "The fitted Sr at every measured point"
        yield make_result_table(
            "fitted_curves", caption, fitted.reset_index(names="row"), scope="data", printed=False
        )
        caption = "Eq. 6 fitted to single curves, evenly spaced from the best fit to the worst"
        yield _make_example_table("fit_examples", caption, self._fitted, ("fitted",), "data")
        if self.job.study:
            curves, summary = compute_sensitivity()
            chart = Chart(x=_SUCTION, lines=("Sr",), series="step", panel="varied", log="x")
            caption = (
                "Eq. 6 as one parameter varies from the paper's a1 40, b1 25, n 0.5, b −23, N −14"
            )
            yield make_result_table(
                "sensitivity_curves", caption, curves, chart=chart, scope="data", printed=False
            )
            yield make_result_table(
                "sensitivity",
                "Air-entry value, and fall of Sr per decade, of those curves",
                summary,
                scope="data",
            )

    def probe_fold(
        self, predictor: Predictor, setup: ExperimentSetup, split: Split
    ) -> pd.DataFrame | None:
        net, frame = predictor.pipeline.fitted_estimator, setup.dataset.frame
        unseen = self._rows.index.intersection(frame.index[split.parts["test"]])
        if not isinstance(net, TwoStageNet) or unseen.empty:
            return None
        inputs = predictor.pipeline.fitted_preprocessor.transform(frame.loc[unseen])
        return make_parameter_pairs(net, self._rows.loc[unseen], inputs)

    def analyze_results(self, result: ExperimentResult) -> Iterator[ResultTable]:
        test = result.predictions[result.predictions["split"] == "test"].join(
            self._rows, on="row", how="inner"
        )
        content = test.assign(
            **{
                name: compute_volumetric_content(test[name], test["e"])
                for name in ("observed", "predicted")
            }
        )
        summary = (
            Scorer()
            .summarize_scores(content.drop(columns=["lower", "upper"]), with_interval=True)
            .loc[["rmse"], ["value", "low", "high"]]
        )
        caption = (
            "RMSE in volumetric water content, Sr·e/(1 + e), on test rows, with its 95 % interval"
        )
        yield make_result_table(
            "water_content", caption, summary.rename(columns={"value": "rmse"}), scope="models"
        )

        if probe_result := [
            fold.probe_result for fold in result.folds if fold.probe_result is not None
        ]:
            yield from make_parameter_tables(probe_result)
        caption = "Unseen soils, evenly spaced from the best predicted to the worst"
        unseen = test[test["repeat"] == 0].join(self._fitted["fitted"], on="row")
        yield _make_example_table("unseen_curves", caption, unseen, ("predicted", "fitted"), "run")
        yield from self._make_trace_tables(result)

    def _make_trace_tables(self, result: ExperimentResult) -> Iterator[ResultTable]:
        frame, pipeline = result.setup.dataset.frame, result.final.predictor.pipeline
        suctions = self._rows["s"][self._rows["s"] > 0]
        grid = np.geomspace(suctions.min(), suctions.max(), 60)
        curves = self._rows.drop_duplicates("curve")
        typical = frame.loc[[(curves["e"] - curves["e"].median()).abs().idxmin()]]
        for name in frame.columns.intersection(["e", "T", "C"]):
            if frame[name].nunique() > 1:
                low, high = frame[name].quantile([0.05, 0.95] if name == "e" else [0, 1])
                values = np.linspace(low, high, 4)
                family = trace_curves(
                    pipeline, pd.concat([typical] * 4).assign(**{name: values}), "s", grid
                )
                unit = self.table.specs[name].unit
                table = pd.DataFrame(
                    {
                        "curve": [f"{name} = {v:.3g} {unit}".strip() for v in family[name]],
                        _SUCTION: family["s"],
                        "Sr": family["predicted"],
                    }
                )
                chart = Chart(x=_SUCTION, lines=("Sr",), series="curve", log="x")
                caption = f"Predicted curves of the soil on row {typical.index[0]} as {name} varies"
                yield make_result_table(
                    f"family_{name}", caption, table, chart=chart, printed=False
                )


def _make_example_table(
    name: str, caption: str, points: pd.DataFrame, lines: tuple[str, ...], scope: str
) -> ResultTable:
    """A few curves across the ranking by the first line's error, so that none is cherry-picked."""
    errors = Scorer().score_by_column(points.assign(predicted=points[lines[0]]), "curve")["rmse"]
    ranks = np.unique(np.linspace(0, len(errors) - 1, _DRAWN_CURVES).round().astype(int))
    drawn = pd.concat(
        points[points["curve"] == curve].sort_values("s")
        for curve in errors.sort_values().index[ranks]
    )
    salt = drawn["C"].map(lambda C: f", {C:g} mol/L" if C else "")
    titles = drawn["name"].astype("str") + salt
    # One soil may be drawn at two void ratios or temperatures.
    is_shared = drawn["curve"].groupby(titles).transform("nunique") > 1
    titles = titles.mask(
        is_shared, titles + drawn["e"].map(", e {:g}".format) + drawn["T"].map(", {:g} °C".format)
    )
    table = pd.DataFrame({"soil": titles, _SUCTION: drawn["s"], "measured": drawn["observed"]})
    chart = Chart(
        x=_SUCTION, points=("measured",), lines=lines, y_label="Sr", panel="soil", log="x"
    )
    return make_result_table(
        name, caption, table.join(drawn[list(lines)]), chart=chart, scope=scope, printed=False
    )
