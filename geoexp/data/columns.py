"""Matches, parses, converts and validates one column at a time."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache

import pandas as pd

from geoexp import units
from geoexp.config.case import Column
from geoexp.config.data import Data
from geoexp.data.cells import format_row_numbers
from geoexp.data.column_types import is_numeric_column
from geoexp.data.column_units import UnitConverter
from geoexp.data.derived import derive_column
from geoexp.data.header_map import HeaderMap
from geoexp.data.headers import find_header, normalize_symbol
from geoexp.data.labels import apply_label_aliases, map_to_classes, read_labels
from geoexp.data.numbers import NumberParser
from geoexp.data.raw_table import RawTable
from geoexp.data.sentinels import find_sentinels
from geoexp.errors import UserError
from geoexp.expressions import Expression
from geoexp.schema import ColumnSource, SchemaColumn, get_source


class ColumnReader:
    """Reads the columns in `specs` by canonical name. `register_column` adds an undeclared one.

    Reading a column records its source in `specs`. New rows are read with a trained model's
    `specs`, and with `skip_typical_check`: they may be atypical but must be within `range`.
    """

    def __init__(
        self,
        raw_table: RawTable,
        specs: Mapping[str, Column],
        data: Data,
        skip_typical_check: bool = False,
    ) -> None:
        self.raw_table, self.headers = raw_table, raw_table.headers
        self.specs = dict(specs)
        self.skip_typical_check = skip_typical_check
        self.notes: list[str] = []
        self.source: dict[str, str] = {}
        sources = filter(None, map(get_source, specs.values()))
        saved = {key: value for source in sources for key, value in source.replace.items()}
        self.numbers = NumberParser(raw_table, data.decimal, saved | data.replace)
        self.read_column = cache(self._read_column)
        self.read_given_column = cache(self._read_given_column)
        self._header_map = HeaderMap(raw_table, self.specs, data)
        self._categorical_headers = {
            self._header_map.resolve_header(name, "data.categorical") for name in data.categorical
        }
        for header in self._categorical_headers:
            if name := self._header_map.find_canonical_name(header):
                self.specs[name] = self.specs[name].model_copy(update={"text": True})

    def register_column(self, name: str, key: str, text: bool | None = None) -> str:
        """The canonical name of the column that the setting `key` calls `name`."""
        if name in self.specs:
            return name
        header = self.raw_table.require_header(name, key)
        if canonical_name := self._header_map.find_canonical_name(header):
            return canonical_name
        match = self.headers[header].default
        text = not self.is_numeric(header) if text is None else text
        unit = self._header_map.get_unit_setting(header)
        if unit is None:
            unit = "" if text else self.numbers.parse_cells(header).unit or match.unit
        self.specs[header] = SchemaColumn(
            label=match.name,
            unit="" if unit.strip("-–—") == "" else unit,
            text=text,
            source=ColumnSource(header=header, is_declared=False),
        )
        return header

    def is_numeric(self, header: str) -> bool:
        """Whether the file's column holds numbers, under `data.replace` and `data.categorical`."""
        return header not in self._categorical_headers and is_numeric_column(self.numbers, header)

    def has_column(self, name: str) -> bool:
        """Whether the file has a column with the canonical name or header `name`."""
        if name in self.specs:
            return bool(self.specs[name].formula or self._header_map.match_column(name))
        return find_header(name, self.headers) is not None

    def require_column(self, name: str, advice: str = "") -> pd.Series:
        if (values := self.read_column(name)) is not None:
            return values
        rules = [Expression.from_text(rule) for rule in self.specs[name].derive]
        alternatives = "".join(f", or give {', '.join(rule.variables)}" for rule in rules)
        raise self._header_map.make_missing_error(name, alternatives + advice, self.source.values())

    def read_labels(self, name: str, known: Iterable[str] = ()) -> pd.Series:
        """Any column of the file as labels, in the spellings of `known` where it has them."""
        if (match := self._header_map.match_column(name)) is None:
            raise self._header_map.make_missing_error(name, "", self.source.values())
        self._record_source(name, match.header)
        known = [*known, *(["NA"] if match.header in self._categorical_headers else [])]
        labels = read_labels(self.raw_table, match.header, self.numbers.replace, known)
        return apply_label_aliases(labels, self.specs[name].label_aliases)

    def read_classes(self, name: str, classes: Sequence[str]) -> pd.Series:
        """A text column as the case's `classes`."""
        labels = self.require_column(name)
        return map_to_classes(labels, classes, self.source[name], self.notes)

    def _read_column(self, name: str) -> pd.Series | None:
        """A column in its canonical unit: read, derived or its default. None if unavailable."""
        spec, values = self.specs[name], derive_column(self, name)
        if spec.default is None or (values is not None and values.notna().all()):
            return values
        if values is None:
            self.notes.append(f"Took {name} = {spec.default:g} {spec.unit}, as no column gives it.")
            return pd.Series(spec.default, self.raw_table.text.index)
        header = self.source.get(name, name)
        self.notes.append(f"Took {spec.default:g} for the empty cells of '{header}'.")
        return values.fillna(spec.default)

    def _read_given_column(self, name: str) -> pd.Series | None:
        """The file's own column, in its canonical unit."""
        if (match := self._header_map.match_column(name)) is None:
            return None
        spec, header = self.specs[name], match.header
        if spec.text:
            return self.read_labels(name)
        self.source[name] = header
        typed, cell_unit = self.numbers.parse_column(header)
        converter = UnitConverter(name, spec, match, self.notes)
        setting = self._header_map.get_unit_setting(header)
        unit = setting if setting is not None else cell_unit or converter.read_header_unit()
        values = self._mask_sentinels(typed, converter.convert_values(typed, unit), spec, header)
        self._check_range(typed, values, converter)
        if not (unit or self.skip_typical_check):
            self._check_typical(values, converter)
        value_range = (values.min(), values.max()) if values.count() else None
        self._record_source(name, header, unit=setting, range=value_range)
        return values

    def _record_source(self, name: str, header: str, **fields: object) -> None:
        self.source[name] = header
        spec, own_name = self.specs[name], self.headers[header].default.name
        names = {parsed.default.name for parsed in self.headers.values()} - {own_name}
        homonyms = [text for text in names if normalize_symbol(text) == normalize_symbol(own_name)]
        fields |= {"replace": self.numbers.replace, "homonyms": tuple(sorted(homonyms))}
        source = (get_source(spec) or ColumnSource(header=header)).model_copy(update=fields)
        self.specs[name] = SchemaColumn.model_validate(dict(spec) | {"source": source})

    def _mask_sentinels(
        self, typed: pd.Series, values: pd.Series, spec: Column, header: str
    ) -> pd.Series:
        source = get_source(spec)
        is_code = find_sentinels(typed, values, source.range if source else None)
        is_code &= ~typed.isin(list(self.numbers.replace.values()))
        for code, cells in typed[is_code].groupby(typed[is_code]):
            self.notes.append(
                f"Took {code:.12g} in '{header}' as missing, on {format_row_numbers(cells.index)}. "
                f"{self.numbers.format_replacements({f'{code:.12g}': code})} keeps it."
            )
        return values.mask(is_code)

    def _check_range(self, typed: pd.Series, values: pd.Series, converter: UnitConverter) -> None:
        spec, match = converter.spec, converter.match
        low, high = spec.range or (-float("inf"), float("inf"))
        is_out_of_range = (values < low) | (values > high) | (spec.positive & (values <= 0))
        if is_out_of_range.any():
            row = is_out_of_range.idxmax()
            bounds = f"from {low:g} to {high:g}" if spec.range else "above 0"
            bounds = f"above 0, up to {high:g}" if spec.positive and spec.range else bounds
            problem = f"cannot be: {spec.label or match.name} runs {bounds} {spec.unit}".strip()
            is_whole_column = is_out_of_range.sum() > 0.5 * values.count()
            advice = is_whole_column and _suggest_unit(typed[row], converter)
            advice = advice or self.numbers.advise_missing(match.header, row)
            raise self.numbers.make_cell_error(match.header, row, f"{problem}. {advice}")

    @staticmethod
    def _check_typical(values: pd.Series, converter: UnitConverter) -> None:
        spec = converter.spec
        if spec.typical is None or pd.isna(median := values[values != 0].median()):
            return
        if not spec.typical[0] <= median <= spec.typical[1]:
            raise UserError(
                f"Column '{converter.match.header}' has a median of {median:g}, which is unlikely "
                f"in {spec.unit}. {_suggest_unit(median, converter) or 'Check it'}; if it is "
                f"right, set {converter.format_setting(spec.unit)}."
            )


def _suggest_unit(value: float, converter: UnitConverter) -> str | None:
    unit = units.guess_unit(value, converter.spec)
    return unit and f"If the column is in {unit}, set {converter.format_setting(unit)}"
