"""Units as engineers type them, converted by pint."""

from functools import cache
from math import prod
from typing import Any

import numpy as np
lazy import pint

from geoexp.arrays import Floats
from geoexp.config.case import Column
from geoexp.units.parsing import Unit, normalize_unit, parse_unit
from geoexp.units.vocabulary import AMBIGUOUS_NAMES, BLOW_NAMES

_CANDIDATE_UNITS = (
    "mm", "cm", "m", "µm", "N", "kN", "MN", "kg", "Pa", "kPa", "MPa", "GPa", "%", "fraction",
    "kg/m³", "kN/m³", "1/kPa", "K", "mm²", "cm²", "mmol/L", "m/s", "J",
)  # fmt: skip


class AmbiguousUnitError(ValueError):
    """The unit has the right dimension and more than one size."""


def is_unit(text: str) -> bool:
    return parse_unit(text) is not None


def is_same_unit(first: str, second: str) -> bool:
    """Whether two units are spellings of one, without loading pint."""
    return _make_unit_key(first) == _make_unit_key(second)


def is_convertible(unit: str, column: Column) -> bool:
    try:
        convert_values(np.ones(1), unit, column)
    except ValueError as error:
        return isinstance(error, AmbiguousUnitError)
    return True


def convert_values(values: Floats, unit: str, column: Column) -> Floats:
    """`values` in the column's unit. Raises ValueError for an unknown or incompatible unit."""
    if is_same_unit(unit, column.unit):
        return values
    source = parse_unit("mol/L" if unit == "M" and "mol" in column.unit else unit)
    target = parse_unit(column.unit or "1")
    if source is None:
        raise ValueError(f"'{unit}' is not a known unit")
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        is_head = column.also_as == "head"
        if not target or (converted := _convert_parsed(values, source, target, is_head)) is None:
            raise ValueError(f"'{unit}' cannot be converted to {column.unit or 'a plain number'}")
        if _has_name(source, AMBIGUOUS_NAMES) or _has_name(target, AMBIGUOUS_NAMES):
            raise AmbiguousUnitError("'ton' may be metric or US: write t or short_ton")
        return _round_significant_digits(converted)


def guess_unit(value: float, column: Column) -> str | None:
    """The unit in which an out-of-range value would be closest to the typical range's centre."""
    low, high = column.typical or column.range or (0, 0)
    centre = np.sqrt(max(low, high / 1000) * high)
    distances = {}
    for unit in _CANDIDATE_UNITS:
        try:
            converted = float(convert_values(np.array([value]), unit, column)[0])
        except ValueError:
            continue
        if converted > 0 and low <= converted <= high:
            distances[unit] = abs(np.log(converted / centre))
    return min(distances, key=distances.__getitem__, default=None)


def _convert_parsed(values: Floats, source: Unit, target: Unit, is_head: bool) -> Floats | None:
    registry = _get_registry()
    if _has_name(source, {"pf"}):
        values = 10**values
    if _is_temperature(source) and _is_temperature(target):
        quantity = registry.Quantity(values, source.factors[0].expression)
        return quantity.m_as(target.factors[0].expression)
    if _is_temperature(source) or _is_temperature(target):
        return None
    source_size, target_size = _evaluate_unit(source), _evaluate_unit(target)
    dimensions = {*source_size.dimensionality, *target_size.dimensionality}
    equivalences = [registry.Quantity(1)]
    if "[mass]" in source_size.dimensionality:
        equivalences.append(registry("standard_gravity"))
    if is_head or source.is_water_column or target.is_water_column:
        equivalences.append(registry("standard_gravity * 1000 kg/m**3"))
    # As an acceleration, g is not a gram.
    if ["g"] in ([factor.name for factor in unit.factors] for unit in (source, target)):
        equivalences.append(registry("standard_gravity / g"))
    if "[angle]" in dimensions and len(dimensions) > 1:
        equivalences.append(registry("arc"))
    for equivalence in equivalences:
        for power in (1, -1):
            if (ratio := source_size * equivalence**power / target_size).dimensionless:
                converted = values * ratio.m_as("")
                return np.log10(converted) if _has_name(target, {"pf"}) else converted
    # A blow count is the reciprocal of a set: 12 blows/ft are 25.4 mm a blow.
    product = source_size * target_size
    if _has_name(source, BLOW_NAMES) and product.dimensionless:
        return 1 / (values * product.m_as(""))
    return None


def _evaluate_unit(unit: Unit) -> Any:
    registry = _get_registry()
    factors = (registry.Quantity(registry(f.expression)) ** f.power for f in unit.factors)
    return prod(factors, start=registry.Quantity(unit.scale))


def _has_name(unit: Unit, names: set[str] | frozenset[str]) -> bool:
    return any(factor.name in names for factor in unit.factors)


def _make_unit_key(text: str) -> object:
    unit = parse_unit(text or "1")
    if unit is None or _has_name(unit, {"pf", *AMBIGUOUS_NAMES}):
        return normalize_unit(text)
    return unit.scale, [(f.expression, f.power) for f in unit.factors if f.expression != "1"]


def _is_temperature(unit: Unit) -> bool:
    return [factor.expression for factor in unit.factors] in (["degC"], ["degF"], ["kelvin"])


def _round_significant_digits(values: Floats) -> Floats:
    """Rounds to 12 figures, so that 350 mm is the same number as 0.35 m."""
    is_scalable = np.isfinite(values) & (np.abs(values) > 1e-280)
    magnitude = np.floor(np.log10(np.abs(values), out=np.zeros_like(values), where=is_scalable))
    scale = 10 ** (11 - magnitude)
    return np.round(values * scale) / scale


@cache
def _get_registry() -> Any:
    registry: Any = pint.UnitRegistry()
    # pint takes an angle for a plain number, and would convert % to degrees.
    registry.define("arc = [angle]")
    return registry
