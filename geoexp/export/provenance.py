"""Where a model came from and what its design value rests on, as labelled facts."""

from importlib.metadata import version

import pandas as pd

from geoexp.export.rounding import format_inputs, format_value
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.query import Query
from geoexp.results.metrics import RunMetrics

SYNTHETIC_WARNING = "This model was trained on synthetic data. Do not design with it."

type Facts = dict[str, str | float]


def describe_origin(metrics: RunMetrics, predictor: Predictor) -> Facts:
    data, target = metrics.data, predictor.target
    facts: Facts = {
        "Warning": SYNTHETIC_WARNING if predictor.is_synthetic else "",
        "Predicts": f"{target.label} ({target.unit})" if target.unit else target.label,
        "Case": metrics.case,
        "Model": metrics.model,
        "Run id": metrics.id,
        "Trained": metrics.finished,
        "Training data": f"{data.name}: {data.rows:,} rows in {data.groups:,} groups",
        "SHA-256 of the data": data.sha256,
        "Credit": data.credit,
        "Caveats": data.caveats,
        "Written by": f"geoexp {version('geoexp')}",
    }
    return {label: value for label, value in facts.items() if value}


def describe_calibration(predictor: Predictor) -> Facts:
    calibration, design = predictor.calibration, predictor.design
    facts: Facts = {}
    if calibration.interval or calibration.class_thresholds:
        facts["Coverage"] = f"{100 * calibration.coverage:g} % of rows at a new site"
    if not design or predictor.target.classes:
        return facts
    if not (factor := calibration.resistance_factor):
        return facts | {"Resistance factor φ": f"None: {calibration.missing_factor_reason}"}
    return facts | {
        "Resistance factor φ, without site tests": factor.phi,
        "Reliability index β": design.beta,
        "Held-out sites behind φ": factor.sites,
        "Mean of measured/predicted, λ": factor.bias,
        "CoV of measured/predicted": factor.cov,
        "Dead load/live load": design.dead_to_live,
        "Load factors, dead and live": f"{design.dead_factor:g} and {design.live_factor:g}",
        "Load biases, dead and live": f"{design.dead_bias:g} and {design.live_bias:g}",
        "Load CoVs, dead and live": f"{design.dead_cov:g} and {design.live_cov:g}",
    }


def make_tests_table(query: Query) -> pd.DataFrame | None:
    if not (site_tests := query.site_tests) or (tests := site_tests.table) is None:
        return None
    specs, target = query.predictor.schema.specs, query.predictor.target
    inputs = format_inputs(site_tests.inputs.loc[tests.index])
    inputs = inputs.rename(columns=lambda name: specs[name].format_heading(name))
    format_heading = specs[target.name].format_heading
    columns = {
        format_heading("measured"): tests["measured"].map(format_value, digit_count=6),
        format_heading("predicted without tests"): tests["expected"].map(format_value),
        "weight": tests["weight"].map("{:.0%}".format),
        "far from expectation": tests["is_unexpected"].map(format_value),
    }
    row_numbers = tests.index.to_series(name="row")
    return pd.concat([row_numbers, inputs, pd.DataFrame(columns)], axis=1)
