"""Finds candidate inputs that were computed from the target.

A computed column agrees with its formula to within the rounding of the cells, while a measured
input scatters by more than that, even if its correlation is strong.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints
from geoexp.config.case import Column
from geoexp.data.column_names import fold_name

_MAX_ROWS = 400
_MIN_ROWS = 8
_MAX_NUMERIC_CLASSES = 12
# Allows for typing errors, and for cells that were rounded twice.
_MAX_OUTLIER_SHARE = 0.05
_TOLERANCE_FACTOR = 1.2
_MAX_CHANCE = 1e-3
_MIN_MONOTONE_ROWS = 20
_MAX_CUT_SPACING = 1.8
_MAX_PAIRED_COLUMNS = 60
_MAX_DIFFERENCE_COLUMNS = 20
_SIGN_PAIRS = ((1, 1), (1, -1), (-1, 1))
_FUNCTION = r"(?:log|lg|ln|sqrt|exp|tan|sin|cos|inv|norm\w*|√)(?:_?(?:10|2|e))?"
_RATIO_NAME = re.compile(r"/|ratio|rapport|relaci|raz[aã]o|verh[aä]ltnis|norm|比|^(rf|fr)\b", re.I)


@dataclass(frozen=True)
class _Term:
    """Values computed from `columns`, and the largest error that rounding can give each."""

    columns: tuple[str, ...]
    values: Floats
    errors: Floats
    is_compound: bool = False


def find_target_leaks(
    candidates: pd.DataFrame, target: pd.Series, specs: Mapping[str, Column]
) -> dict[str, str]:
    """The reason for each column of `candidates` that gives the target away."""
    rows = target.dropna().index
    target_name = specs[str(target.name)].label or str(target.name)
    is_numeric = not specs[str(target.name)].text
    has_classes = not is_numeric or target.nunique() <= min(_MAX_NUMERIC_CLASSES, len(rows) / 3)
    reasons = {}
    for name in candidates:
        label, present = specs[name].label or name, candidates.loc[rows, name].dropna()
        if label == target_name or _is_target_formula(label, target_name):
            reasons[name] = f"its name shows that it restates {target_name}"
        elif has_classes and _determines_classes(present, target[present.index]):
            reasons[name] = f"it is a copy, or a finer copy, of the classes of {target_name}"
        elif is_numeric and _is_function(_sample_rows(present), target):
            reasons[name] = f"it is a function of {target_name}, apart from rounding"
    if is_numeric:
        numeric = candidates.drop(columns=list(reasons)).select_dtypes("number").loc[rows]
        reasons |= _find_identities(_sample_rows(numeric), target, specs)
    return reasons


def _sample_rows[T: (pd.Series, pd.DataFrame)](rows: T) -> T:
    return rows.sample(_MAX_ROWS, random_state=0).sort_index() if len(rows) > _MAX_ROWS else rows


def _is_target_formula(name: str, target_name: str) -> bool:
    """Whether `name` is like "log Cc" or "su/σv". One letter is too ambiguous in a ratio: w/c."""
    symbol = re.escape(target_name)
    pattern = rf"^(?i:{_FUNCTION})[\s_(]*{symbol}\)?$"
    if len(fold_name(target_name)) > 1:
        pattern += rf"|[/*×·]\s*\(?{symbol}(?![\w'′])|(?<!\w){symbol}\)?\s*[/*×·^]"
    return bool(re.search(pattern, name))


def _determines_classes(values: pd.Series, classes: pd.Series) -> bool:
    """Whether each label, or each interval of a number, has one class, beyond chance."""
    if classes.nunique() < 2:
        return False
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > 4 * classes.nunique():
        return _is_binning(classes, values)
    chance = float((classes.value_counts(normalize=True) ** 2).sum())
    majority_counts = classes.groupby([values, classes]).size().groupby(level=0).max()
    repeat_count = len(values) - values.nunique()
    return bool(
        len(values) - majority_counts.sum() <= 0.02 * repeat_count
        and repeat_count >= len(values) / 3
        and chance**repeat_count < _MAX_CHANCE
    )


def _is_function(values: pd.Series, target: pd.Series) -> bool:
    target = target[values.index]
    if len(values) < _MIN_ROWS or min(values.nunique(), target.nunique()) < 2:
        return False
    if not pd.api.types.is_numeric_dtype(values):
        return _is_binning(values, target)
    is_binning = values.nunique() <= min(len(values) / 3, _MAX_NUMERIC_CLASSES)
    if is_binning and _is_binning(values, target):
        return True
    correlation = values.rank().corr(target.rank())
    if abs(correlation) < 0.8:
        return False
    x, y = _make_term(values), _make_term(target)
    if _is_standard_function(x, y):
        return True
    # Any strong input is a function of the target to within a coarse step. A count such as the
    # SPT's N, or an evenly stepped depth, has such steps without being rounded.
    steps = np.diff(np.sort(values))
    is_discrete = bool((values % 1 == 0).all()) or np.allclose(steps, steps[0], atol=0)
    if np.median(x.errors) > (0.002 if is_discrete else 0.08) * values.std():
        return False
    if any(_is_linear(*pair) for pair in product(_list_transforms(x), _list_transforms(y))):
        return True
    # One sorted curve, such as load against settlement, is monotone without being computed.
    is_sorted = values.is_monotonic_increasing or values.is_monotonic_decreasing
    signed = np.sign(correlation) * x.values
    is_monotone = (np.diff(signed[np.lexsort((signed, y.values))]) >= 0).all()
    return bool(is_monotone and len(values) >= _MIN_MONOTONE_ROWS and not is_sorted)


def _is_binning(labels: pd.Series, values: pd.Series) -> bool:
    """Whether `labels` cut `values` into intervals. Real categories overlap, or thin out."""
    ranks = values.groupby(labels).transform("mean").rank(method="dense").to_numpy()
    order = np.lexsort((ranks, values))
    counts = np.unique(ranks, return_counts=True)[1]
    if (
        len(values) < _MIN_MONOTONE_ROWS
        or len(counts) < 2
        or (ranks[order] != np.sort(ranks)).sum() > 2 * (len(values) // 100)
        or np.prod((counts / len(values)) ** (counts - 1)) > _MAX_CHANCE
        # Rounding lets two bins share the value at their boundary, but not most of their rows.
        or (labels.groupby(values).transform("nunique") > 1).mean() > 0.25
    ):
        return False
    # Compares the spacing of the values across each cut with that in the middle of its two bins.
    ends = np.cumsum(counts)

    def get_quantiles(share: float) -> Floats:
        positions = ends - counts + share * counts - 0.5
        return np.interp(positions, np.arange(len(values)), values.to_numpy()[order])

    cut_spans = get_quantiles(0.2)[1:] - get_quantiles(0.8)[:-1]
    middle_spans = get_quantiles(0.7) - get_quantiles(0.3)
    ratios = cut_spans / ((middle_spans[1:] + middle_spans[:-1]) / 2).clip(
        min=np.finfo(float).tiny ** 0.5
    )
    return bool(np.median(ratios) < _MAX_CUT_SPACING)


def _make_term(column: pd.Series) -> _Term:
    """Assumes rounding to the most decimals or significant digits seen, whichever is coarser."""
    values = column.to_numpy(dtype=float)
    is_nonzero = np.isfinite(values) & (values != 0)
    exponents = np.floor(np.log10(np.abs(values[is_nonzero])))
    mantissas = (f"{abs(value):.6e}".partition("e")[0] for value in values[is_nonzero])
    digit_counts = np.array([len(text.rstrip("0")) - 1 for text in mantissas])
    steps = np.full(len(values), 10 ** np.min(exponents - digit_counts + 1, initial=0))
    significant_steps = 10 ** (exponents - digit_counts.max(initial=1) + 1)
    steps[is_nonzero] = np.maximum(steps[is_nonzero], significant_steps)
    return _Term((str(column.name),), values, steps / 2)


def _take_logarithm(term: _Term) -> _Term:
    values = np.where(term.values > 0, term.values, np.nan)
    return replace(term, values=np.log(values), errors=term.errors / values)


def _list_transforms(term: _Term) -> Iterator[_Term]:
    """Lines between these cover changes of unit, powers, logarithms and x/(1 + x)."""
    yield term
    if (term.values > 0).all():
        yield _take_logarithm(term)
        yield _Term(term.columns, 1 / term.values, term.errors / term.values**2)


def _is_standard_function(x: _Term, y: _Term) -> bool:
    """Whether x is a logarithm, a root or a power of y, where units differ by a power of ten."""
    log_x, log_y = _take_logarithm(x), _take_logarithm(y)
    forms = [(log_x, power, np.log(10)) for power in (1, -1, 2, 1 / 2, 1 / 3)]
    forms += [(x, sign / base, np.log(10) / base) for sign in (1, -1) for base in (1, np.log(10))]
    for term, slope, step in forms:
        residuals = term.values - slope * log_y.values
        if (is_present := np.isfinite(residuals)).sum() >= _MIN_ROWS:
            residuals -= round(np.median(residuals[is_present]) / step) * step
            errors = term.errors + abs(slope) * log_y.errors
            if _is_within_rounding(residuals, errors, float(term.values[is_present].std()) / 4):
                return True
    return False


def _is_linear(x: _Term, y: _Term) -> bool:
    x_values, y_values = (term.values / term.values.std() for term in (x, y))
    errors = x.errors / x.values.std() + y.errors / y.values.std()
    weights = 1 / errors
    for _ in range(3):  # refits without the rows that are far off the line
        slope, intercept = np.polyfit(y_values, x_values, 1, w=weights)
        residuals = x_values - slope * y_values - intercept
        ratios = np.abs(residuals) / errors
        weights = np.where(ratios <= max(3 * np.median(ratios), 1), 1 / errors, 0)
    return _is_within_rounding(residuals, errors, 0.25)


def _is_within_rounding(residuals: Floats, errors: Floats, max_error: float) -> bool:
    """If the typical error exceeds `max_error`, agreement proves nothing."""
    is_present = np.isfinite(residuals)
    ratios = np.abs(residuals[is_present]) / errors[is_present]
    is_outlier = ratios > _TOLERANCE_FACTOR
    return bool(
        len(ratios) >= _MIN_ROWS
        and is_outlier.mean() <= _MAX_OUTLIER_SHARE
        and np.median(errors[is_present]) < max_error
    )


def _find_identities(
    candidates: pd.DataFrame, target: pd.Series, specs: Mapping[str, Column]
) -> dict[str, str]:
    """Columns that give the target as a product, ratio, sum or difference with other columns."""
    y = _make_term(target[candidates.index])
    terms = [_make_term(values) for _, values in candidates.iloc[:, :_MAX_PAIRED_COLUMNS].items()]
    reasons: dict[str, str] = {}
    for a, b in (*_find_sums(terms, y), *_find_products(terms, y, specs)):
        columns = [name for name in candidates if name in a.columns + b.columns]
        if reasons.keys().isdisjoint(columns):
            # Of equally likely columns, the last in the file was the one added.
            suspects = a.columns if b.is_compound else reversed(columns)
            name = max(suspects, key=lambda name: _score_as_ratio(specs[name]))
            others = " and ".join(f"'{other}'" for other in columns if other != name)
            reasons[name] = f"with {others}, it gives {target.name} exactly, apart from rounding"
    return reasons


def _find_sums(terms: list[_Term], y: _Term) -> Iterator[tuple[_Term, _Term]]:
    for (a, b), (sign_a, sign_b) in product(combinations(terms, 2), _SIGN_PAIRS):
        spread = min(float(np.nanstd(term.values)) for term in (a, b, y))
        residuals = y.values - sign_a * a.values - sign_b * b.values
        if _is_within_rounding(residuals, y.errors + a.errors + b.errors, spread / 4):
            yield a, b


def _find_products(
    terms: list[_Term], y: _Term, specs: Mapping[str, Column]
) -> Iterator[tuple[_Term, _Term]]:
    """The second factor may be x, 1 + x, (1 + x)/x, or a difference such as qt − σv."""
    factors = terms + [
        _Term(term.columns, term.values + one, term.errors, True)
        for term in terms
        for one in (1, 100)
    ]
    factors += [
        _Term(term.columns, 1 + 1 / term.values, term.errors / term.values**2, True)
        for term in terms
        if not (term.values <= 0).any()
    ]
    factors += [
        _Term(a.columns + b.columns, np.abs(a.values - b.values), a.errors + b.errors, True)
        for a, b in combinations(terms[:_MAX_DIFFERENCE_COLUMNS], 2)
    ]
    y, factors = _take_logarithm(y), [_take_logarithm(factor) for factor in factors]
    values = np.array([factor.values for factor in factors])
    errors = np.array([factor.errors for factor in factors])
    for a, (power_a, power_b) in product(factors[: len(terms)], _SIGN_PAIRS):
        residuals = y.values - power_a * a.values - power_b * values
        total_errors = y.errors + a.errors + errors
        for index in _list_constant_rows(residuals, total_errors):
            b, is_present = factors[index], np.isfinite(residuals[index])
            if a.columns[0] in b.columns or is_present.sum() < _MIN_ROWS:
                continue
            # Units differ by powers of ten. Any other constant counts only for a named ratio.
            offset = float(np.median(residuals[index, is_present]))
            if not _RATIO_NAME.search(specs[a.columns[0]].label):
                offset = round(offset / np.log(10)) * np.log(10)
            spread = min(float(term.values[is_present].std()) for term in (a, y))
            if _is_within_rounding(residuals[index] - offset, total_errors[index], spread / 4):
                yield a, b


def _list_constant_rows(values: Floats, errors: Floats) -> Ints:
    """A quick screen: the rows of a matrix whose neighbouring entries mostly agree."""
    excess = np.abs(np.diff(values)) - _TOLERANCE_FACTOR * (errors[:, 1:] + errors[:, :-1])
    return np.flatnonzero((excess > 0).sum(axis=1) <= (excess <= 0).sum(axis=1) / 3)


def _score_as_ratio(spec: Column) -> tuple[bool, bool]:
    """Of the columns in an identity, the ratio or the dimensionless one was the one computed."""
    return bool(_RATIO_NAME.search(spec.label)), spec.unit in ("", "%")
