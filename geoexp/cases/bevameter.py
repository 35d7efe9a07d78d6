"""The bevameter paper's analysis: Bekker's parameters by rate, and pressure-sinkage curves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.cases.base import CaseAnalysis
from geoexp.cases.curves import trace_curves
from geoexp.estimators.bekker import Bekker
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.physics.sinkage import compute_motor_speed
from geoexp.results.result_table import Chart, ResultTable, make_result_table

_PAPERS_GEAR_RATIO = 19
# More values than this are readings of a continuous quantity, not settings of the rig.
_MAX_DISCRETE_VALUES = 8


class BevameterAnalysis(CaseAnalysis):
    required_columns = ("P", "b")

    def analyze_data(self) -> Iterator[ResultTable]:
        frame = self.table.frame.dropna(subset=["P", "b"])
        subsets = {"all": frame}
        if "V" in frame and 1 < frame["V"].nunique() <= _MAX_DISCRETE_VALUES:
            subsets |= {f"{rate:g}": rows for rate, rows in frame.groupby("V")}
            rates = np.unique(frame["V"].dropna())
            speeds = pd.DataFrame(
                {
                    "V (mm/s)": rates,
                    "motor speed (rpm)": compute_motor_speed(rates, _PAPERS_GEAR_RATIO),
                }
            )
            caption = f"Motor speed for each rate on the paper's rig, geared 1:{_PAPERS_GEAR_RATIO}"
            yield make_result_table("motor_speed", caption, speeds, scope="data")
        fits = [
            {"V (mm/s)": name} | self._fit_bekker(rows)
            for name, rows in subsets.items()
            if len(rows) > 3 and rows["Z"].any()
        ]
        caption = (
            "Bekker's parameters, overall and for each sinkage rate: kc in kN/m^(n+1), kφ and the "
            "one-plate modulus k in kN/m^(n+2). Standard errors (SE) are clustered by group"
        )
        yield make_result_table("bekker_by_rate", caption, pd.DataFrame(fits), scope="data")

    def analyze_results(self, result: ExperimentResult) -> Iterator[ResultTable]:
        frame, parts = result.setup.dataset.frame, result.setup.splits[0].parts
        if "validation" in parts:
            numbers = (
                self.table.frame[[*self.table.inputs, "Z"]]
                .select_dtypes("number")
                .rename(columns=self.table.format_heading)
            )
            statistics = {
                part: numbers.iloc[rows].agg(["count", "min", "max", "mean", "std"]).T
                for part, rows in parts.items()
            }
            table = (
                pd.concat(statistics, names=["part", "column"]).astype({"count": int}).reset_index()
            )
            yield make_result_table(
                "part_statistics", "Statistics of each part of the first split", table, scope="data"
            )

        points = frame.dropna(subset=["P", "b"]).assign(measured=self.table.observed)
        settings = [
            name
            for name in ("b", "V")
            if name in points and points[name].nunique() <= _MAX_DISCRETE_VALUES
        ]
        if "b" not in settings:
            return
        points = points.dropna(subset=settings).sort_values(settings)
        points["curve"] = points["b"].map("b = {:g} mm".format)
        if "V" in settings:
            points["curve"] += points["V"].map(", {:g} mm/s".format)
        by_curve = points.groupby("curve", sort=False)
        grid = np.linspace(by_curve["P"].min(), by_curve["P"].max(), 60).T
        conditions = by_curve.first().drop(columns="measured")
        traced = trace_curves(result.final.predictor.pipeline, conditions, "P", grid)
        table = pd.concat([points, traced.reset_index()])[["curve", "P", "measured", "predicted"]]
        chart = Chart(
            x="P (kPa)",
            points=("measured",),
            lines=("predicted",),
            y_label="Sinkage (mm)",
            panel="curve",
        )
        caption = "Pressure-sinkage curves, as fitted on all rows"
        table = table.rename(columns={"P": chart.x})
        yield make_result_table(
            "sinkage_curves", caption, table, chart=chart, scope="models", printed=False
        )

    def _fit_bekker(self, rows: pd.DataFrame) -> dict[str, float]:
        estimator = Bekker().fit(rows[["P", "b"]], rows["Z"], self.table.groups[rows.index])
        fitted: dict[str, float] = {}
        for (name, value), error in zip(
            estimator.describe_fit().constants.items(), estimator.errors_, strict=True
        ):
            fitted |= {name: value, f"{name} SE": error}
        return fitted | {"r2": estimator.score(rows[["P", "b"]], rows["Z"])}
