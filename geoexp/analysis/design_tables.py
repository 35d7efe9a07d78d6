"""The held-out values behind φ, and each step from them to φ."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import ndtr

from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.prediction.resistance import MIN_SITES, FactorDerivation
from geoexp.results.result_table import ResultTable, make_result_table


def make_design_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    predictor, sites = result.final.predictor, result.setup.table.sites
    held_out, design, training = predictor.held_out, predictor.design, predictor.training
    if not (held_out and design) or sites is None or not predictor.can_give_phi:
        return
    mask, index = predictor.design_mask, training.frame.index
    if len(np.unique(held_out.sites[mask])) < MIN_SITES:
        return
    columns = {"site": sites[index], "observed": training.y, "predicted": held_out.predicted}
    rows = pd.DataFrame(columns).assign(row=index)[mask]
    caption = "Predictions for held-out sites, on the rows that count for φ"
    yield make_result_table("design_predictions", caption, rows, printed=False)

    factors = (rows["observed"] / rows["predicted"]).to_numpy()
    derivation = FactorDerivation.from_model_factors(factors, held_out.sites[mask], design)
    steps = _list_steps(derivation, len(factors))
    if factor := predictor.calibration.resistance_factor:
        exceeded = np.sum(factors < factor.phi)
        steps += [
            ("Resistance factor", "φ = min(φ₁, φ₂)", factor.phi),
            ("Rows whose factored resistance exceeds the capacity", "N(M < φ)", exceeded),
        ]
    caption = "From tables/design_predictions.csv to φ, with M = observed/predicted and x = ln M"
    if not mask.all():
        caption += f". {np.sum(~mask):,} rows that would get no design value are left out"
    # As text, so that a report keeps the digits that a check by hand needs.
    frame = pd.DataFrame(
        [(step, f"{formula} = {value:.6g}") for step, formula, value in steps],
        columns=["step", "calculation"],
    )
    yield make_result_table("design_steps", caption, frame)


def _list_steps(derivation: FactorDerivation, row_count: int) -> list[tuple[str, str, float]]:
    variance, loads = derivation.variance, derivation.loads
    between_quantile, within_quantile = variance.compute_student_quantiles(ndtr(loads.beta))
    return [
        ("Rows", "N", row_count),
        ("Sites, each of n rows", "K", variance.site_count),
        ("Mean of the sites' means of x", "μ", variance.mean),
        ("Variance of those means, with divisor K − 1", "B", variance.between),
        ("Mean of the sites' variances of x, with divisor n", "W", variance.within),
        ("Bias", "λ = exp(μ + (B + W)/2)", derivation.bias),
        ("CoV", "V = √(exp(B + W) − 1)", derivation.cov),
        ("Reliability index", "β", loads.beta),
        ("Student's quantile at Φ(β), with K − 1 degrees of freedom", "tB", between_quantile),
        ("Degrees of freedom of W", "ν = (Σ(1 − 1/n))² / Σ((n − 1)/n²)", variance.within_degrees),
        ("Student's quantile at Φ(β), with ν degrees of freedom", "tW", within_quantile),
        ("Variance of ln load", "q = ln(1 + VD² + VL²)", loads.log_variance),
        ("Factored load over mean load", "g = (γD·r + γL)/(λD·r + λL)", loads.factored_to_mean),
        ("Margin", "m = √(tB²·B·(1 + 1/K) + tW²·W + β²·q)", derivation.margin),
        ("Lognormal factor", "φ₁ = g·exp(μ + q/2 − m)", derivation.lognormal_phi),
        (
            "Expected share of rows with M < φ",
            "p = Φ((ln g + q/2 − β·√(B + W + q))/√(B + W))",
            derivation.expected_rate,
        ),
        ("Largest count that agrees with p", "c = 95 % point of Bin(N, p)", derivation.max_count),
        ("Largest factor within that count", "φ₂ = (c + 1)th smallest M", derivation.count_limit),
    ]
