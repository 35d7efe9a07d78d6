"""Matches a file's headers to the columns of a case, or of a trained model."""

import shlex
from collections.abc import Callable, Iterable, Mapping, Sequence

from geoexp.config.case import Column
from geoexp.data.headers import (
    DUPLICATE_SUFFIX,
    Interpretation,
    ParsedHeader,
    normalize_name,
    normalize_symbol,
    parse_header,
)
from geoexp.errors import UserError
from geoexp.schema import get_source
from geoexp.units import is_convertible


def format_setting(key: str, value: str) -> str:
    """`key=value`, quoted for a shell where it must be."""
    return shlex.quote(f"{key}={value}")


def match_declared_column(
    name: str, specs: Mapping[str, Column], headers: Iterable[ParsedHeader]
) -> Interpretation | None:
    """The one header that has the name, the label or an alias of a case's column."""
    spec, spellings = specs[name], _list_spellings(name, specs[name])
    keys, reserved = _make_keys(name, spec), _list_reserved_names(name, specs)
    matches: list[Interpretation] = []
    for parsed in headers:
        matches += [
            item
            for item in parsed.interpretations
            if item.name not in reserved
            and normalize_name(item.name) in keys
            and (item is parsed.default or not item.unit or _has_compatible_unit(item, spec))
        ][:1]
    if spec.text:
        matches = [m for m in matches if normalize_name(m.name) == normalize_name(name)] or matches
    if len({normalize_name(match.name) for match in matches}) == 1:
        matches = [match for match in matches if match.name in spellings] or matches
    return _get_only_match(name, [m for m in matches if not m.is_subscript] or matches)


def match_stem(
    name: str, specs: Mapping[str, Column], headers: Iterable[ParsedHeader]
) -> Interpretation | None:
    """A header that would match but for text in brackets, which may be an unknown unit."""
    keys, reserved = _make_keys(name, specs[name]), _list_reserved_names(name, specs)
    matches = [
        parsed.default
        for parsed in headers
        if normalize_name(parsed.stem) in keys and parsed.stem not in reserved
    ]
    return _get_only_match(name, matches)


def match_training_header(
    name: str, specs: Mapping[str, Column], headers: Sequence[ParsedHeader]
) -> Interpretation | None:
    """The header that differs from the training file's in unit, letter case or spacing at most."""
    if (source := get_source(specs[name])) is None or DUPLICATE_SUFFIX.search(source.header):
        return None
    trained = parse_header(source.header)
    reserved = _list_reserved_names(name, specs) | set(source.homonyms)

    def has_same_name(
        item: Interpretation, parsed: ParsedHeader, normalize: Callable[[str], str]
    ) -> bool:
        return normalize(item.name) == normalize(trained.default.name) and (
            item is parsed.default or _has_compatible_unit(item, specs[name])
        )

    for normalize in (str, normalize_symbol):
        matches: list[Interpretation] = []
        for parsed in headers:
            matches += [
                item
                for item in parsed.interpretations
                if item.name not in reserved - {trained.default.name}
                and (has_same_name(item, parsed, normalize) or find_suffix_unit(trained, item))
            ][:1]
        if matches:
            return _get_only_match(name, matches)
    return None


def find_suffix_unit(trained: ParsedHeader, match: Interpretation) -> str:
    """The unit of a training header such as depth_m, if `match` is the same name in another."""
    for item in trained.interpretations:
        if (
            item is not trained.default
            and not (item.is_subscript or item.unit[:1].isdigit())
            and normalize_symbol(item.name) == normalize_symbol(match.name)
            and _has_compatible_unit(match, Column(unit=item.unit))
        ):
            return item.unit
    return ""


def interpret_mapped_header(name: str, spec: Column, parsed: ParsedHeader) -> Interpretation:
    """The interpretation of a header that the user, or the training file, gave for a column."""
    match = match_declared_column(name, {name: spec}, [parsed])
    if match or parsed.default.unit:
        return match or parsed.default
    compatible = (item for item in parsed.interpretations if _has_compatible_unit(item, spec))
    return next(compatible, parsed.default)


def is_known_name(text: str, name: str, spec: Column) -> bool:
    return normalize_name(text) in _make_keys(name, spec)


def _has_compatible_unit(item: Interpretation, spec: Column) -> bool:
    is_unit_known = bool(spec.unit or spec.range)
    return is_unit_known and not spec.text and bool(item.unit) and is_convertible(item.unit, spec)


def _get_only_match(name: str, matches: Sequence[Interpretation]) -> Interpretation | None:
    if len(matches) > 1:
        first, second = (match.header for match in matches[:2])
        raise UserError(
            f"Columns '{first}' and '{second}' both fit {name}. "
            f"Choose one with {format_setting(f'data.columns.{name}', first)}."
        )
    return matches[0] if matches else None


def _list_spellings(name: str, spec: Column) -> set[str]:
    return {name, spec.label or name, *spec.aliases, *spec.aliases_needing_unit}


def _make_keys(name: str, spec: Column) -> set[str]:
    texts = _list_spellings(name, spec)
    variants = (variant for text in texts for variant in (text, text + name, name + text))
    return set(map(normalize_name, variants)) - {normalize_name(name + name)}


def _list_reserved_names(name: str, specs: Mapping[str, Column]) -> set[str]:
    """An exact name wins over one in another letter case: E0 is a modulus, not e0."""
    spellings = set().union(*(_list_spellings(*item) for item in specs.items()))
    return spellings - _list_spellings(name, specs[name])
