"""Tables and equations that are ready to print, and numbers with sensible digits."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import floor, isfinite, log10

import pandas as pd

NO_VALUE = "–"
SYNTHETIC = "Synthetic data: it backs no claim of accuracy."
SCORE_NAMES = {
    "r2": "R²", "rmse": "RMSE", "mae": "MAE", "mape": "MAPE", "mse": "MSE", "r": "R",
    "log_rmse": "RMSE of ln", "bias": "Bias", "cov": "CoV", "a20": "a20", "coverage": "Coverage",
    "width": "Width", "accuracy": "Accuracy", "macro_precision": "Macro precision",
    "macro_recall": "Macro recall", "macro_f1": "Macro F1", "unsafe": "Unsafe", "f1": "F1",
    "auc": "AUC", "mcc": "MCC", "brier": "Brier score", "miss_rate": "Miss rate",
}  # fmt: skip
SCORES_IN_TARGET_UNITS = ("rmse", "mae", "width")


@dataclass(frozen=True)
class FormattedTable:
    """Cells as plain text. `spans` names the group of columns that each belongs to, or is empty."""

    name: str
    caption: str
    header: list[str]
    rows: list[list[str]]
    text_columns: frozenset[int] = frozenset({0})
    spans: list[str] = field(default_factory=list)
    best_row: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def flat_header(self) -> list[str]:
        spans = self.spans or [""] * len(self.header)
        return [f"{span} {name}".strip() for span, name in zip(spans, self.header, strict=True)]

    @property
    def span_sizes(self) -> list[tuple[str, int]]:
        """Each run of equal `spans`, with its column count."""
        return [(span, len(list(run))) for span, run in groupby(self.spans)]


@dataclass(frozen=True)
class FormattedEquation:
    """`text` is the formula as typed. The three typeset forms have an item for each line."""

    name: str
    caption: str
    text: str
    latex: Sequence[str]
    mathml: Sequence[str]
    omml: Sequence[str]
    notes: Sequence[str] = ()


def format_score_heading(name: str, unit: str = "") -> str:
    if name == "mape":
        return "MAPE (%)"
    if unit and name == "mse":
        return f"MSE ({unit})²"
    is_in_unit = unit and name in SCORES_IN_TARGET_UNITS
    return f"{SCORE_NAMES[name]} ({unit})" if is_in_unit else SCORE_NAMES[name]


def get_display_factor(name: str) -> int:
    """MAPE is stored as a fraction and shown in per cent."""
    return 100 if name == "mape" else 1


def choose_decimals(value: float) -> int:
    """Enough for three significant figures."""
    return max(0, 2 - floor(log10(abs(value)))) if value and isfinite(value) else 0


def choose_score_decimals(name: str, values: pd.Series) -> int:
    """One number of decimals for a whole column."""
    if name in (*SCORES_IN_TARGET_UNITS, "mse"):
        return choose_decimals(values[values > 0].min())
    return {"r": 4, "mape": 1}.get(name, 3)


def format_number(value: float, decimals: int | None = None) -> str:
    if pd.isna(value):
        return NO_VALUE
    # In a column with one number of decimals, a far larger value needs fewer.
    own_decimals = choose_decimals(value)
    decimals = own_decimals if decimals is None else decimals
    decimals = own_decimals if abs(value) * 10.0**decimals >= 1e4 else decimals
    is_extreme = abs(value) >= 1e7 or (decimals > 7 and value != 0)
    return f"{value:.2e}" if is_extreme else f"{value:z.{min(decimals, 7)}f}"


def format_interval(low: float, high: float, decimals: int | None) -> str:
    if pd.isna(low):
        return NO_VALUE
    return f"{format_number(low, decimals)} to {format_number(high, decimals)}"


def format_p_value(value: float) -> str:
    return "<0.001" if value < 0.001 else format_number(value, 3)


def format_frame(
    name: str, caption: str, frame: pd.DataFrame, synthetic: bool, unit: str = ""
) -> FormattedTable:
    """Columns `x SD`, or `x low` and `x high`, are printed with column `x`.

    `unit` is that of the scores in the frame.
    """
    suffixes = (" SD", " low", " high")
    attached = {f"{heading}{suffix}" for heading in frame for suffix in suffixes}
    columns: list[list[str]] = []
    header: list[str] = []
    text_columns = set()
    for heading, values in frame.items():
        if heading in attached:
            continue
        if not pd.api.types.is_numeric_dtype(values) or values.dtype == bool:
            text_columns.add(len(columns))
            # A model is named once for its run of rows.
            is_repeated = (values == values.shift()) & (heading == "Model")
            columns.append(list(values.astype("str").fillna("").mask(is_repeated, "")))
        else:
            spreads = {
                key: frame[f"{heading}{key}"] for key in suffixes if f"{heading}{key}" in frame
            }
            columns.append(_format_numbers(str(heading), values, spreads))
        is_score = heading in SCORE_NAMES and len(columns) - 1 not in text_columns
        text = format_score_heading(heading, unit) if is_score else str(heading)
        header.append(capitalize_heading(text))
    rows = [list(row) for row in zip(*columns, strict=True)]
    notes = [SYNTHETIC] if synthetic else []
    return FormattedTable(name, caption, header, rows, frozenset(text_columns), notes=notes)


def capitalize_heading(heading: str) -> str:
    """Only generic nouns: any other heading may be a symbol or the user's column."""
    nouns = {
        "candidate", "class", "column", "fit", "group", "groups", "input", "model", "observed",
        "parameter", "precision", "predicted", "recall", "rows", "seconds", "step", "symbol",
        "tests", "value", "mean", "median", "min", "max", "missing", "skewness", "kurtosis",
        "calculation", "constant", "sites", "standard",
    }  # fmt: skip
    return heading[0].upper() + heading[1:] if heading.split(" ")[0] in nouns else heading


def _format_numbers(heading: str, values: pd.Series, spreads: Mapping[str, pd.Series]) -> list[str]:
    if heading == "p":
        return list(map(format_p_value, values))
    factor, decimals = get_display_factor(heading), None
    if heading in (*SCORE_NAMES, "precision", "recall"):
        decimals = choose_score_decimals(heading, values)
    elif (values.dropna() % 1 == 0).all():
        decimals = 0
    cells = []
    for index, value in enumerate(values):
        spread = {key: factor * column.iloc[index] for key, column in spreads.items()}
        cell = format_number(factor * value, decimals)
        if pd.notna(spread.get(" low")):
            cell += f" ({format_interval(spread[' low'], spread[' high'], decimals)})"
        elif pd.notna(spread.get(" SD")):
            cell += f" ± {format_number(spread[' SD'], decimals)}"
        cells.append(cell)
    return cells
