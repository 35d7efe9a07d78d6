"""Tables of Eq. 6 itself: its fits to measured curves, and its sensitivity to each parameter."""

import numpy as np
import pandas as pd

from geoexp.arrays import Ints
from geoexp.estimators.neural.curve_fit import (
    CurveFits,
    Points,
    compute_paper_parameters,
    get_shape_parameters,
)
from geoexp.evaluation.metrics import Scorer
from geoexp.physics import retention

# A parameter is undetermined if its standard error passes a factor of about 1.6, or 0.5 L/mol.
_MAX_STANDARD_ERROR = 0.5
_PAPERS_STATE = {"void_ratio": 0.7, "temperature": 25.0, "salinity": 0.5}
_PAPERS_PARAMETERS = {"a1": 40.0, "b1": 25.0, "n": 0.5, "b": -23.0, "N": -14.0}
_VARIED = {
    "a1": np.geomspace(0.04, 40_000, 7),
    "b1": np.linspace(5, 65, 7),
    "n": np.linspace(0.08, 1.4, 7).round(2),
    "b": np.linspace(-29, -17, 7),
    "N": np.linspace(-20, -8, 7),
}


def make_fit_table(fits: CurveFits, points: Points, units: Ints) -> pd.DataFrame:
    """One row for each unit: the paper's parameters, their standard errors, and R²."""
    values = compute_paper_parameters(fits.parameters, fits.e)
    b1, n = get_shape_parameters(fits.parameters)
    errors = np.sqrt(np.diagonal(fits.covariance, axis1=1, axis2=2).clip(min=0))
    # ln a1 = ln e + b1·ln scale
    gradient = np.column_stack([b1, b1 * fits.parameters[:, 0]])
    errors[:, 0] = np.sqrt(
        np.einsum("ui,uij,uj->u", gradient, fits.covariance[:, :2, :2], gradient).clip(min=0)
    )
    is_held = np.column_stack(
        [np.zeros((len(b1), 3), bool), fits.salinities < 3, fits.salinities < 2]
    )
    names = np.array(values.columns)
    table = pd.DataFrame({"points": np.bincount(units)})
    for name, error, held in zip(names, errors.T, is_held.T, strict=True):
        table[name] = values[name]
        table[f"{name} SE"] = np.where(
            held, np.nan, error * (1 if name in ("b", "N") else values[name])
        )
    table["air entry (kPa)"], table["slope"] = retention.compute_air_entry_and_slope(
        fits.parameters[:, 0], b1, n
    )
    rows = pd.DataFrame({"observed": points.Sr, "predicted": fits.fitted})
    table[["r2", "rmse"]] = (
        Scorer()
        .score_by_column(rows.assign(unit=units), "unit")
        .sort_index()[["r2", "rmse"]]
        .to_numpy()
    )
    table["undetermined"] = [
        " ".join(names[flags]) for flags in ~(errors < _MAX_STANDARD_ERROR) & ~is_held
    ]
    table["held at 0"] = [" ".join(names[flags]) for flags in is_held]
    return table


def compute_sensitivity() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The paper's one-at-a-time study: the curves, and each one's air-entry value and slope."""
    curves, summary = [], []
    suction = np.geomspace(1e-2, 1e9, 100)
    e, T, C = _PAPERS_STATE.values()
    for name, values in _VARIED.items():
        for step, value in enumerate(values, 1):
            a1, b1, n, b, N = (_PAPERS_PARAMETERS | {name: value}).values()
            Sr = retention.compute_coupled_saturation(suction, e, a1, b1, n, T, C, b, N)
            panel = f"{name} from {values[0]:g} to {values[-1]:g}"
            curves.append(
                pd.DataFrame(
                    {
                        "varied": panel,
                        "value": value,
                        "step": f"step {step}",
                        "s (kPa)": suction,
                        "Sr": Sr,
                    }
                )
            )
            scale = (
                retention.compute_log_scale(e, a1, b1)
                + retention.compute_temperature_shift(T)
                + retention.compute_salinity_shift(C, b, N)
            )
            summary.append((name, value, *retention.compute_air_entry_and_slope(scale, b1, n)))
    return pd.concat(curves), pd.DataFrame(
        summary, columns=["parameter", "value", "air entry (kPa)", "slope"]
    )
