"""Numbers as text, to the digits that a reader can rely on."""

from decimal import ROUND_HALF_EVEN, Context
from typing import Any

import numpy as np
import pandas as pd

_DIGIT_COUNT = 3


def format_value(
    value: Any, digit_count: int = _DIGIT_COUNT, rounding: str = ROUND_HALF_EVEN
) -> str:
    """A float to `digit_count` significant digits, a flag as yes or no, and nothing for NaN."""
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if not isinstance(value, float):
        return str(value)
    rounded = Context(digit_count, rounding).create_decimal(f"{value:.12g}")
    return f"{rounded:f}" if -5 < rounded.adjusted() < 9 else f"{rounded:e}"


def format_inputs(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.astype(object).map(format_value, digit_count=6)
