"""`key=value` arguments, with paths and column names taken as typed."""

import re
from dataclasses import dataclass
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Glob, RangeSweep
from hydra.errors import HydraException

from geoexp.config.catalog import CONFIG_GROUPS, list_options
from geoexp.errors import UserError
from geoexp.paths import expand_path

MAX_JOBS = 10_000
# Hydra's grammar rejects brackets, spaces, ~ and non-ASCII text, and expands ${...}.
_TEXT_LISTS = ("data.features", "data.categorical")
TEXT_MAPPINGS = ("data.columns", "data.units", "data.replace", "data.derived_columns")
_SWEPT_TEXT = re.compile(
    r"data\.(path|target|group|curve|sheet|filter)|evaluation\.(column|path)|model\.formula"
)
_PLAIN_TEXT = re.compile(
    r"out|label|case\.layers|evaluation\.(breakdown|folds_from)"
    rf"|data\.(decimal|encoding|positive_class)|({'|'.join(TEXT_MAPPINGS)})\..+"
)
# An apostrophe after a letter is a prime, as in σ'v, and opens no quotation.
_TOKEN = re.compile(r""""[^"]*"|`[^`]*`|(?<![\w)\]])'[^']*'|.""", re.DOTALL)


@dataclass(frozen=True)
class Override:
    """A key with one value, or several to sweep. `is_addition` is Hydra's leading +."""

    key: str
    values: tuple[Any, ...]
    is_addition: bool = False


def parse_override(
    argument: str, is_sweep: bool = False, config_dir: str | None = None
) -> Override:
    written_key, equals, text = argument.partition("=")
    key = written_key.lstrip("+")
    if not equals or not key:
        raise UserError(f"'{argument}' is not a key=value setting. See geoexp --help.")
    values = _parse_values(key, text, is_sweep, config_dir)
    if len(values) > 1 and not is_sweep:
        raise UserError(f"'{argument}' gives several values. Add -m to sweep over them.")
    if not values:
        raise UserError(f"'{argument}' gives no value.")
    return Override(key, tuple(values), is_addition=written_key != key)


def _parse_values(key: str, text: str, is_sweep: bool, config_dir: str | None) -> list[Any]:
    is_path = key.endswith(".path") and expand_path(text).exists()
    is_list = key == "data.path" and text[:1] + text[-1:] == "[]" and not is_path
    if (is_list or key in (*_TEXT_LISTS, *TEXT_MAPPINGS)) and text != "null":
        items = _split_items(text) if text[:1] in "[{" else [text]
        return [_parse_collection(key, item) for item in items]
    if _SWEPT_TEXT.fullmatch(key) and is_sweep and not is_path:
        return [_parse_text(item) for item in _split_items(text)]
    if _SWEPT_TEXT.fullmatch(key) or _PLAIN_TEXT.fullmatch(key):
        return [_parse_text(text)]
    if key == "evaluation.stratify":
        return [{"true": True, "false": False, "none": False}.get(text.lower(), _parse_text(text))]
    try:
        parsed = OverridesParser.create().parse_override(f"key={text}")
        choice = parsed.value()
        if isinstance(choice, Glob) and key in CONFIG_GROUPS:
            return list(choice.filter(list(list_options(key, config_dir))))
        if isinstance(choice, RangeSweep) and not _is_within_limit(choice):
            raise UserError(f"{key}={text} has more than the maximum of {MAX_JOBS:,} values.")
        return (
            list(parsed.sweep_iterator())
            if parsed.is_sweep_override()
            else [_unwrap_string(choice)]
        )
    except (HydraException, RecursionError) as error:
        raise UserError(f"Cannot read '{key}={text}'. Check its brackets and quotes.") from error


def _is_within_limit(sweep: Any) -> bool:
    """Without listing the values, which a step of 0 would do for ever."""
    return bool(abs(sweep.stop - sweep.start) <= MAX_JOBS * abs(sweep.step))


def _unwrap_string(value: Any) -> Any:
    """Hydra wraps a quoted string in an object of its own."""
    return getattr(value, "text", value)


def _parse_collection(key: str, text: str) -> list[str | None] | dict[str, str | None]:
    items = _split_items(text[1:-1] if text[:1] + text[-1:] in ("[]", "{}") else text)
    if key not in TEXT_MAPPINGS:
        return [_parse_text(item) for item in items]
    mapping = {}
    for item in items:
        name, *parts = _split_items(item, ":") or [""]
        if not parts:
            raise UserError(f"{key}: '{item}' has no value. Write {key}={{NAME:VALUE,...}}.")
        mapping[_remove_quotes(name)] = _parse_text(":".join(parts))
    return mapping


def _split_items(text: str, separator: str = ",") -> list[str]:
    """A separator within quotes or brackets separates nothing."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth = max(depth + (token in "([{") - (token in ")]}"), 0)
        if token == separator and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def _remove_quotes(text: str) -> str:
    """In a formula such as "a b"*"c d", the outer quotes are not a pair."""
    text = text.strip()
    return text[1:-1] if re.fullmatch(r"""'.*'|"[^"]*\"""", text) else text


def _parse_text(text: str) -> str | None:
    """A name as typed, less enclosing quotes, and escaped so that OmegaConf expands nothing."""
    if text.strip() == "null":
        return None
    return re.sub(r"(\\*)\$\{", r"\1\1\\${", _remove_quotes(text))
