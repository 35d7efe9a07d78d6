"""Which header of a file gives each column, under the settings `data.columns` and `data.units`."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from geoexp.config.case import Column
from geoexp.config.data import Data
from geoexp.data.headers import Interpretation, ParsedHeader, find_header, parse_header
from geoexp.data.matching import (
    format_setting,
    interpret_mapped_header,
    match_declared_column,
    match_stem,
    match_training_header,
)
from geoexp.data.raw_table import RawTable
from geoexp.errors import UserError, suggest_name
from geoexp.schema import get_source


class HeaderMap:
    """`specs` is shared with the `ColumnReader`, which adds columns to it."""

    def __init__(self, table: RawTable, specs: Mapping[str, Column], data: Data) -> None:
        self.table, self.specs = table, specs
        self._mapped = {
            self._require_name(name): table.require_header(header, f"data.columns.{name}")
            for name, header in data.columns.items()
        }
        self._units: dict[str, str] = {
            source.header: source.unit
            for source in map(get_source, specs.values())
            if source and source.unit is not None
        }
        for name, unit in data.units.items():
            self._units[self.resolve_header(name, "data.units")] = unit

    def get_unit_setting(self, header: str) -> str | None:
        """From `data.units`, or from the training run if its file had the same header."""
        return self._units.get(header)

    def resolve_header(self, name: str, key: str) -> str:
        """The header that the setting `key` means by `name`, which may be a canonical name."""
        if name in self.specs and name not in self.table.headers:
            match = self._match_name(name) or match_stem(name, self.specs, self._list_free(name))
            if match:
                return match.header
        return self.table.require_header(name, key)

    def find_canonical_name(self, header: str) -> str | None:
        for name, spec in self.specs.items():
            source = get_source(spec)
            if source and source.header != header:
                continue
            with suppress(UserError):
                if (match := self.match_column(name)) and match.header == header:
                    return name
        return None

    def match_column(self, name: str) -> Interpretation | None:
        spec, source = self.specs[name], get_source(self.specs[name])
        if spec.formula:
            return None
        if (match := self._match_name(name)) or (source and not source.is_declared):
            return match
        match = match_stem(name, self.specs, self._list_free(name))
        if match is None or spec.text or match.header in self._units:
            return match
        qualifier = match.name.removeprefix(parse_header(match.header).stem).strip(" ()[]（）")
        if qualifier == spec.unit:
            return Interpretation(match.header, name)
        advice = format_setting(f"data.units.{name}", match.unit or spec.unit or "-")
        raise UserError(
            f"Column '{match.header}' may be {name}, but '{qualifier}' is not a known unit. "
            f"If it is {name}, give its unit, as in {advice}."
        )

    def make_missing_error(self, name: str, advice: str, used: Iterable[str]) -> UserError:
        label = self.specs[name].label
        described = name if label in name else f"{name} ({label.lower()})"
        unused = [header for header in self.table.headers if header not in set(used)]
        return UserError(
            f"{self.table.name} has no column for {described}. Name it with "
            f"{format_setting(f'data.columns.{name}', 'COLUMN')}{advice}. "
            + self.table.suggest_header(label or name, unused or self.table.headers)
        )

    def _match_name(self, name: str) -> Interpretation | None:
        spec, source, headers = self.specs[name], get_source(self.specs[name]), self.table.headers
        is_declared, header = source is None or source.is_declared, self._mapped.get(name)
        if source and not header and source.header not in self._mapped.values():
            header = source.header if source.header in headers else None
        if source and header == source.header and not is_declared:
            return headers[source.header].default
        if header is None:
            free = self._list_free(name)
            match = match_training_header(name, self.specs, free)
            if not is_declared:
                return match
            if match is None:
                return match_declared_column(name, self.specs, free)
            header = match.header
        return interpret_mapped_header(name, spec, headers[header])

    def _list_free(self, name: str) -> list[ParsedHeader]:
        """The headers that no other column has taken."""
        sources = (get_source(spec) for other, spec in self.specs.items() if other != name)
        taken = {*self._mapped.values(), *(source.header for source in sources if source)}
        return [parsed for header, parsed in self.table.headers.items() if header not in taken]

    def _require_name(self, name: str) -> str:
        """A trained model's column may be named without the unit of its header."""
        if name in self.specs:
            return name
        if matching_name := find_header(name, {key: parse_header(key) for key in self.specs}):
            return matching_name
        hint = suggest_name(name, self.specs)
        raise UserError(f"data.columns: the case has no '{name}'. {hint}")
