"""Decides the unit of a file's column, and converts its values to the model's unit."""

import re
from dataclasses import dataclass

import pandas as pd

from geoexp import units
from geoexp.config.case import Column
from geoexp.data.headers import Interpretation, normalize_name, parse_header
from geoexp.data.matching import find_suffix_unit, format_setting, is_known_name
from geoexp.errors import UserError
from geoexp.schema import get_source
from geoexp.units.parsing import normalize_unit, parse_unit
from geoexp.units.vocabulary import BLOW_NAMES

_BLOW_COUNT = re.compile(rf"(\d+)[ _-]?(?:{'|'.join(sorted(BLOW_NAMES))})", re.IGNORECASE)
# Too short to be a qualifier, as in "Qu (k)".
_UNKNOWN_SYMBOL = re.compile(r"[(\[]([a-z]{1,2})[)\]]")
_SCALE_FACTOR = re.compile(r"10 ?\^|[×x*] ?10|/ ?10|\de[-+]?\d")


@dataclass(frozen=True)
class UnitConverter:
    """For the column `name`, which the file gives under the header of `match`."""

    name: str
    spec: Column
    match: Interpretation
    notes: list[str]

    def format_setting(self, unit: str) -> str:
        header = self.match.header
        is_typable = header.isidentifier() or not self._is_declared
        return format_setting(f"data.units.{header if is_typable else self.name}", unit or "-")

    def read_header_unit(self) -> str:
        """The unit that the header states, or "". Raises if the header leaves a doubt."""
        match, spec = self.match, self.spec
        is_dimensionless = units.is_same_unit(match.unit, "")
        if spec.also_as == "head" and is_dimensionless and re.match(r"pf\b", match.name, re.I):
            return "pF"
        if not self._is_declared:
            return match.unit
        # "-" under a length is a placeholder.
        is_placeholder = match.unit and is_dimensionless and not units.is_convertible("-", spec)
        unit = "" if is_placeholder else match.unit
        if match.is_subscript and not units.is_same_unit(unit, spec.unit):
            raise self._make_doubt_error(f"'{unit}' may be a unit or a subscript", unit)
        if not is_known_name(match.name, self.name, spec):
            self._check_name(unit)
        if not unit and normalize_name(match.name) in map(
            normalize_name, spec.aliases_needing_unit
        ):
            example = {"head": "cm", "mass": "kg"}.get(spec.also_as or "", spec.unit)
            example = example if units.is_convertible(example, spec) else spec.unit
            raise UserError(
                f"Column '{match.header}' needs its unit. Give it as in "
                f"{self.format_setting(example)}."
            )
        return unit

    def convert_values(self, values: pd.Series, unit: str) -> pd.Series:
        spec, header = self.spec, self.match.header
        if unit and not spec.unit and not self._is_declared:
            spec = spec.model_copy(update={"unit": self._infer_training_unit(values, unit)})
        if unit and not units.is_same_unit(unit, spec.unit):
            try:
                converted = units.convert_values(values.to_numpy(), unit, spec)
            except ValueError as error:
                raise UserError(
                    f"Column '{header}': {error}. Give its unit as in "
                    f"{self.format_setting(spec.unit)}."
                ) from error
            values = pd.Series(converted, values.index)
            self.notes.append(f"Converted '{header}' from {unit} to {spec.unit or 'a fraction'}.")
        if spec.also_as == "head" and (values < 0).sum() > (values > 0).sum():
            self.notes.append(f"Changed the sign of '{header}': a negative head is a suction.")
            return 0 - values
        return values

    @property
    def _is_declared(self) -> bool:
        source = get_source(self.spec)
        return source is None or source.is_declared

    def _check_name(self, unit: str) -> None:
        """Text that is not plainly a unit is part of the name, unless it hints at another scale."""
        name, spec = self.match.name, self.spec
        if count := _BLOW_COUNT.search(name):
            per_count = f"{unit or spec.unit}/{count[1]} blows"
            if spec.unit and units.is_convertible(per_count, Column(unit="m")):
                raise self._make_doubt_error("it may be the total of those blows", per_count)
        if _SCALE_FACTOR.search(normalize_unit(name)):
            raise self._make_doubt_error("its scale factor is unclear", f"10^3 {spec.unit}".strip())
        if unit:
            return
        for index, word in enumerate(re.findall(r"[^\W\d_]+|%", name)):
            is_symbol = word == "in" or (index == 0 and len(word) < 3)
            if is_symbol or not parse_unit(word) or units.is_same_unit(word, ""):
                continue
            is_same = units.is_same_unit(word, spec.unit) and not re.search(r"\d", name)
            if not is_same and units.is_convertible(word, spec):
                raise self._make_doubt_error(f"'{word}' may be its unit", word)
        if spec.unit and (symbol := _UNKNOWN_SYMBOL.search(name)):
            raise self._make_doubt_error(f"'{symbol[1]}' is not a known unit", spec.unit)
        if spec.unit:
            self.notes.append(f"Took '{self.match.header}' in {spec.unit}: it names no other unit.")

    def _infer_training_unit(self, values: pd.Series, unit: str) -> str:
        """The training file stated no unit, so the magnitudes must show that it was `unit`."""
        source = get_source(self.spec)
        if source is None or units.is_same_unit(unit, ""):
            return unit
        if suffix_unit := find_suffix_unit(parse_header(source.header), self.match):
            return suffix_unit
        if source.header == self.match.header and unit == self.match.unit:
            return unit
        low, high = source.range or (-float("inf"), float("inf"))
        if units.is_same_unit(unit, "%"):
            # Percentages, unless the training values are fractions that these cannot be.
            return "" if high <= 2 and values.max() > 3 * high else unit
        median = values.median()
        if median < low - abs(low) / 2 or median > high + abs(high):
            raise UserError(
                f"Column '{self.match.header}' is in {unit}, with a median of {median:g}. The "
                f"training column '{source.header}' states no unit, and runs from {low:g} to "
                f"{high:g}. If their units are the same, set {self.format_setting('-')}; "
                "otherwise train again with data.units."
            )
        self.notes.append(f"Took '{source.header}' of the training file to be in {unit} too.")
        return unit

    def _make_doubt_error(self, problem: str, unit: str) -> UserError:
        stated = "" if self.match.is_subscript else self.match.unit
        options = dict.fromkeys(map(self.format_setting, (stated or self.spec.unit, unit)))
        return UserError(
            f"Column '{self.match.header}': {problem}. Give its unit, as in {' or '.join(options)}."
        )
