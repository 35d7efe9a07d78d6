"""What a report says about new sites and the resistance factor."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from geoexp.report.comparison import Comparison, ModelRuns
from geoexp.report.formatted_table import NO_VALUE, FormattedTable, format_interval, format_number
from geoexp.report.phrases import join_words
from geoexp.results.metrics import ResistanceFactor
from geoexp.results.record import RunRecord

_LOAD_STATISTICS = (
    "the target reliability index is {beta:g}, the ratio of dead to live load {dead_to_live:g}, "
    "the load factors {dead_factor:g} and {live_factor:g}, the load biases {dead_bias:g} and "
    "{live_bias:g}, and the loads' coefficients of variation {dead_cov:g} and {live_cov:g}"
)


def summarize_design(entry: ModelRuns) -> pd.Series:
    """The mean over seeds. A φ of release 0.1.0, or one that some seed lacks, is NaN."""
    rows = []
    for record in entry.records:
        sites, factor = record.metrics.new_sites, _get_valid_factor(record)
        r2 = sites.scores["r2"].value if sites and "r2" in sites.scores else np.nan
        rows.append((r2, *((factor.phi, factor.efficiency) if factor else (np.nan, np.nan))))
    return pd.Series(np.mean(rows, axis=0), ["new_sites_r2", "phi", "phi_over_bias"])


def make_main_columns(comparison: Comparison) -> tuple[dict[tuple[str, str], list[str]], list[str]]:
    """The main table's cells by span and heading, and their notes."""
    summary = pd.DataFrame(map(summarize_design, comparison.entries))
    columns, notes = {}, []
    if summary["new_sites_r2"].notna().any():
        columns["New sites", "R²"] = [format_number(value, 3) for value in summary["new_sites_r2"]]
        notes.append("Test rows share sites with training rows; new sites are held out whole.")
    if summary["phi"].notna().any():
        columns["New sites", "φ/λ"] = [format_number(v, 2) for v in summary["phi_over_bias"]]
        notes.append("φ/λ, resistance factor over bias: the higher, the more economical a design.")
    return columns, notes


def write_design_finding(comparison: Comparison) -> Iterator[str]:
    best = summarize_design(comparison.best)
    if pd.notna(best["new_sites_r2"]):
        r2 = format_number(best["new_sites_r2"], 3)
        yield f"Those rows share sites with the training rows; on new sites its R² is {r2}."
    summary = pd.DataFrame(map(summarize_design, comparison.entries))
    if summary["phi"].isna().all():
        return

    def format_factors(row: pd.Series) -> str:
        return f"a φ of {row['phi']:.2f} and a φ/λ of {row['phi_over_bias']:.2f}"

    winner = comparison.entries[index := int(summary["phi_over_bias"].idxmax())]
    factors = format_factors(summary.loc[index])
    if len(comparison.entries) == 1:
        yield f"For design it has {factors}."
    elif winner is comparison.best:
        yield f"It is also best for design, with {factors}."
    else:
        other = format_factors(best) if pd.notna(best["phi"]) else "no φ"
        yield f"For design, {winner.label} is best, with {factors};"
        yield f"{comparison.best.label} has {other}."


def describe_design_method(comparison: Comparison) -> Iterator[str]:
    factors = {
        entry.label: (factor, design)
        for entry in comparison.entries
        if (factor := _get_valid_factor(entry.records[0]))
        and (design := entry.records[0].config.case.design)
    }
    if not factors:
        return
    _, design = next(iter(factors.values()))
    values = join_words(
        f"{factor.phi:.2f} for ‘{label}’ ({factor.sites} sites)"
        for label, (factor, _) in factors.items()
    )
    yield (
        "The resistance factor φ was calibrated on the ratios of measured to predicted capacity at "
        "held-out sites, each weighted equally, by the first-order second-moment method with "
        "lognormal resistance and load, widened for the number of sites. In it, "
        f"{_LOAD_STATISTICS.format(**dict(design))}. This gave a φ of {values}."
    )


def make_design_tables(comparison: Comparison) -> Iterator[FormattedTable]:
    runs = [
        (entry.label, record.config.seed, factor, design)
        for entry in comparison.entries
        for record in entry.records
        if (factor := record.metrics.design) and (design := record.config.case.design)
    ]
    if not runs:
        return
    rows = pd.DataFrame(
        {"Model": label, "Seed": str(seed)} | _format_factor(factor) | {"β": f"{design.beta:g}"}
        for label, seed, factor, design in runs
    )
    rows = rows.drop(columns="Seed") if rows["Model"].is_unique else rows
    *_, factor, design = runs[0]
    notes = [
        "λ and CoV, mean and coefficient of variation of the lognormal fit to measured/predicted; "
        "exceeded, held-out rows whose factored resistance is above the measured capacity.",
        f"In the first-order second-moment method, {_LOAD_STATISTICS.format(**dict(design))}.",
        "If the capacities come from dynamic tests, φ leaves out their error against static ones.",
    ]
    if factor.by != design.sites[0]:
        notes.append(
            f"The data names no sites, so rows with one value of {factor.by} stand in for a site. "
            "If a site used several, φ is too high."
        )
    reasons = {
        f"{entry.label} has no φ: {reason.rstrip('.')}.": None
        for entry in comparison.entries
        for record in entry.records
        if (reason := record.metrics.missing_factor_reason)
    }
    notes[:0] = reasons
    if any(factor.is_pooled for *_, factor, _ in runs):
        notes.append(
            "A superseded φ is from geoexp 0.1.0 and may be unsafe. Train that model again."
        )
    caption = "LRFD resistance factor φ, from the rows of held-out sites that get a design value"
    yield FormattedTable("design", caption, list(rows), rows.to_numpy().tolist(), notes=notes)


def _format_factor(factor: ResistanceFactor) -> dict[str, str]:
    def format_optional(value: float | None, decimals: int) -> str:
        return NO_VALUE if value is None else format_number(value, decimals)

    return {
        "φ": format_number(factor.phi, 3) + (" (superseded)" if factor.is_pooled else ""),
        "95 % interval": format_interval(factor.low or np.nan, factor.high or np.nan, 2),
        "λ": format_number(factor.bias, 3),
        "CoV": format_number(factor.cov, 3),
        "φ/λ": format_optional(None if factor.is_pooled else factor.efficiency, 2),
        "R²": format_optional(factor.r2, 3),
        "Sites": str(factor.sites),
        "Exceeded": NO_VALUE if factor.exceeded is None else f"{factor.exceeded} of {factor.rows}",
    }


def _get_valid_factor(record: RunRecord) -> ResistanceFactor | None:
    factor = record.metrics.design
    return factor if factor and not factor.is_pooled else None
