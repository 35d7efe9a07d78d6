"""Parses a header into a name and a unit, and finds the header that a setting names."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from geoexp.errors import UserError
from geoexp.units import is_unit
from geoexp.units.parsing import parse_unit
from geoexp.units.vocabulary import BLOW_NAMES

# One level of nesting, for kJ/(m·K).
_BRACKETS = re.compile(r"[(\[{（【]((?:[^()\[\]{}（）【】]|\([^()]*\))*)[)\]}）】]")
_UNIT_PREFIX = re.compile(r"^(in |en |em |units? ?[:=] ?|单位[:：]?)", re.IGNORECASE)
_SEPARATOR = re.compile(r",? (?:in|en) |[\s,，/_]+")
# The unit in "log k (m/s)" or "sqrt(t)" is the argument's, so no factor converts the column.
_FUNCTION = re.compile(r"-?((log|lg|ln|sqrt|√)(?![a-z])|(exp|tan|sin|cos)\()", re.IGNORECASE)
# "T °C" in Windows-1252 is also valid GB 18030.
_GARBLED_SUFFIX = re.compile(r"(?<=[A-Za-z]) ?[\u4e00-\u9fff]$")
DUPLICATE_SUFFIX = re.compile(r" #\d+$")
_MAX_PARSED_LENGTH = 200


@dataclass(frozen=True)
class Interpretation:
    """One way to split a header. If `is_subscript`, the unit may be an index, as in Q_t."""

    header: str
    name: str
    unit: str = ""
    is_subscript: bool = False


@dataclass(frozen=True)
class ParsedHeader:
    """`default` has a unit only where the header plainly states one. `stem` has no brackets."""

    interpretations: tuple[Interpretation, ...]
    default: Interpretation
    stem: str


type Headers = Mapping[str, ParsedHeader]


@lru_cache(maxsize=4096)
def parse_header(header: str) -> ParsedHeader:
    """Handles "Qu", "Qu (kN)", "Qu [kN]", "Qu, kN", "Qu/kN", "Qu_kN" and "Gravel %"."""
    text = DUPLICATE_SUFFIX.sub("", header)
    whole = Interpretation(header, text)
    if len(text) > _MAX_PARSED_LENGTH:
        return ParsedHeader((whole,), whole, text)
    stem = _strip_separators(_GARBLED_SUFFIX.sub("", _BRACKETS.sub(" ", text))) or text
    splits = [] if _FUNCTION.match(text) else [*_split_brackets(header, text)][-1:]
    if not splits and not _FUNCTION.match(text):
        splits = [*_split_percent(header, text), *_split_suffix(header, text)]
    splits = [(split, is_plain) for split, is_plain in splits if split.name]
    default = next((split for split, is_plain in splits if is_plain), whole)
    # "Length (L)" names a symbol, so the whole header is tried before the unit is.
    first = [whole] if default is whole or default.unit.isupper() else []
    return ParsedHeader((*first, *(split for split, _ in splits)), default, stem)


def normalize_name(name: str) -> str:
    """A name without its letter case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold()) or name


def normalize_symbol(name: str) -> str:
    """As `normalize_name`, but σv differs from σ'v, <0.075 from >0.075, and d1.5 from d15."""
    name = re.sub("[′’´`]", "'", name.casefold())
    name = unicodedata.normalize("NFKC", name).replace("'s ", "s ")
    return re.sub(r"[^\w'<>≤≥.]|_|(?<!\d)\.|\.(?!\d)", "", name) or name


def find_header(name: str, headers: Headers) -> str | None:
    """The header that the user means by `name`, with or without its unit."""
    name = " ".join(name.split())
    if name in headers:
        return name
    spellings = {
        header: (DUPLICATE_SUFFIX.sub("", header), parsed.default.name, parsed.stem)
        for header, parsed in headers.items()
    }
    for normalize in (str, normalize_symbol, normalize_name):
        for index in range(3):
            matches = [h for h in headers if normalize(spellings[h][index]) == normalize(name)]
            if len(matches) > 1:
                raise UserError(
                    f"Columns '{matches[0]}' and '{matches[1]}' both fit {name}. "
                    "Give one of these names in full."
                )
            if matches:
                return matches[0]
    return None


def _split_brackets(header: str, text: str) -> Iterator[tuple[Interpretation, bool]]:
    """Each bracket that holds a unit, alone or after a qualifier: "(static, kN)"."""
    for match in _BRACKETS.finditer(text):
        qualifier, unit = "", match[1].strip()
        if not is_unit(unit):
            *words, unit = re.split(r"[,;，](?!\d) ?", unit)
            qualifier, unit = ", ".join(words), _UNIT_PREFIX.sub("", unit)
        if (parsed := parse_unit(unit)) and not unit.isdigit():
            before, after = _strip_separators(text[: match.start()]), text[match.end() :]
            name = f"{before} ({qualifier}){after}" if qualifier else before + after
            yield Interpretation(header, _strip_separators(name), unit), parsed.is_plain


def _split_percent(header: str, text: str) -> Iterator[tuple[Interpretation, bool]]:
    """Splits "w%" and "% fines", but not "strain at 5 %"."""
    match = re.fullmatch(r"[%％] ?(\D.*)|(.+?)[\s,_/]*(?:\b(?:vol|wt)\W{0,3})?[%％]", text, re.I)
    if match and not re.search(r"(^|[\s=])[\d.,]+$", match[2] or ""):
        yield Interpretation(header, _strip_separators(match[1] or match[2]), "%"), True


def _split_suffix(header: str, text: str) -> Iterator[tuple[Interpretation, bool]]:
    """Only a comma or "in" plainly marks a unit: D/t is a ratio, and e_min a void ratio."""
    for separator in _SEPARATOR.finditer(text):
        name, unit = text[: separator.start()], text[separator.end() :]
        # In "blows/ft" and "blow count per ft", the length is a denominator.
        is_rate = "/" in separator[0] or re.search(r"[\s_]per$", name, re.IGNORECASE)
        if is_rate and BLOW_NAMES.intersection(re.split(r"[\W_]", name.lower())):
            name, unit = re.sub(r"(?i)[\s_]per$", "", name), f"blows/{unit}"
        unit = unit if is_unit(unit) else unit.replace("_", "/")
        parsed = parse_unit(unit)
        is_in_brackets = name.count("(") > name.count(")")
        is_quantity = re.search(r"(^|[\s_])[\d.,]+$", name)
        if not parsed or not parsed.factors or is_in_brackets or is_quantity:
            continue
        is_marked = bool(separator[0].strip(" _/"))
        is_short = len(unit) == 1 or separator[0] + unit.lower() == "/pa"
        is_subscript = not is_marked and is_short and len(name) <= 3 and name.isascii()
        yield Interpretation(header, name, unit, is_subscript), is_marked and parsed.is_plain


def _strip_separators(name: str) -> str:
    return " ".join(name.split()).strip(" ,，/_")
