"""Codes such as -999 that stand for a missing value."""

import numpy as np
import pandas as pd

_NINES = [
    float(f"{'9' * digits}{decimals}")
    for digits in range(3, 10)
    for decimals in ("", ".9", ".99", ".999", ".25")
]
_POSITIVE_CODES = [*_NINES, 8888, 88888, 32767, 65535]
_NEGATIVE_CODES = [
    *(-code for code in (*_NINES, 99, 99.9, 99.99, 32767, 32768)),
    *(-int(digit * count) for digit in "1678" for count in (3, 4, 5)),
]
_SMALL_CODES = [-1, -9]
_MIN_DISTINCT_VALUES = 5


def find_sentinels(
    typed: pd.Series, values: pd.Series, training_range: tuple[float, float] | None
) -> pd.Series:
    """The cells that are typed as a usual code, and lie far outside all other values.

    `values` is `typed` in the unit of `training_range`.
    """
    is_code = typed.isin([*_POSITIVE_CODES, *_NEGATIVE_CODES, *_SMALL_CODES])
    if not is_code.any():
        return is_code
    others = values[~is_code].dropna().to_numpy()
    has_evidence = bool(training_range) or len(np.unique(others)) >= _MIN_DISTINCT_VALUES
    others = np.append(others, training_range or ())
    low, high = (others.min(), others.max()) if len(others) else (0, 0)
    for code, cells in values[is_code].groupby(typed[is_code]):
        value, is_repeated = cells.iloc[0], len(cells) > 1
        if code in _SMALL_CODES:
            is_far = has_evidence and is_repeated and value < 0 < low and low - value > high - low
        elif value < 0:
            is_far = value < 5 * min(low, 0)
        else:
            is_far = has_evidence and value > (1.2 if is_repeated else 2) * abs(high)
        is_code[cells.index] = bool(is_far)
    return is_code
