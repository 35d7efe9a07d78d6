"""Parses the text of a unit, such as 10³ kN, kg/cm2 or mm/10 blows, against the vocabulary."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

from geoexp.units.vocabulary import CASED_UNITS, CASELESS_UNITS

_MAX_LENGTH = 60
_TEMPERATURE = re.compile(r"(?:°|o|deg(?:\.|rees?)?) ?([cfс])|°?([cfk])|(c)elsius|(f)ahrenheit")
_TEMPERATURES = {"c": "degC", "с": "degC", "f": "degF", "k": "kelvin"}
# Whole phrases, and what they are in the grammar.
_REWRITES = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in [
        (r"[ _]per[ _]", "/"),
        (r"^per |^/", "1/"),
        (r"^-(?=[a-z])", ""),
        (r"\b1[,.' ]000\b", "1000"),
        (r"^(thousands?( of)?|'?000s?|тыс\.?)(?= |$)", "10^3"),
        (r"^(millions?( of)?|млн\.?)(?= |$)", "10^6"),
        (r"^([km]?[ng]|t)([cm]?m[23])$", r"\1/\2"),
        (r"^mg(?=/m\^?3$)", "Mg"),
        (r"^(-+|–|—|v/v|w/w|д\. ?ед\.?)$", "1"),
        (r"^(vol|wt|gew|mass|masse|ma?)\W{0,3}%$", "%"),
        (r"^% ?(by )?(vol\w*|wt|weight|mass|dry( weight)?|v/v|w/w)\.?$", "%"),
        (r"^log(10)? ?\(?-?cm( ?H2O)?\)?$", "pF"),
        (r"\b(metric|short|long|us)[ -]ton(ne)?s?\b", r"\1_ton"),
        (r"(?<=\w)[ -]force\b", "_force"),
        (r"\b(sq|square)\.? ?(\w+)", r"\2^2"),
        (r"\b(cu|cubic)\.? (\w+)", r"\2^3"),
        (r"(?<=\w) (bgl|b\.g\.l\.|bgs|a?od|a?sl)$", ""),
        (r"(?<=\w)\.(?=$|/)", ""),
    ]
]
_WATER_COLUMN = re.compile(
    r"((?<=\S) ?(of )?(H2O|water|水柱)|(?<=m) ?(w\.?c|ws|c\.?a|ce))$", re.IGNORECASE
)
_POWER_OF_TEN = r"(?:10 ?(?:\^|\*\*) ?\(?|10(?=-)|1(?:\.0)?e|e(?=[-+]))([-+]?\d{1,2})\)?"
SCALE = re.compile(rf"(?:1? ?[×x*] ?)?{_POWER_OF_TEN}|[×x*] ?(10+|0[.,]0*1)\b", re.IGNORECASE)
_BARE_SCALE = re.compile(r"(10+|0[.,]0*1)(?![\d.,/])")
_SEPARATOR = re.compile(r" ?[·⋅•∙×*] ?|(?<=\D)\.|\.(?=\D)|-(?!\d)|(?<=\D) |(?<=[^\d.,]\d) ")
_FACTOR = re.compile(r"(\d+(?:[.,]\d+)?)? ?([^\d\s^+-]*)(?:\^(-?\d)|(-[1-4]|[2-4]))?")
_UPPER_CASE_SYMBOLS = "NJKLWUН"


@dataclass(frozen=True)
class Factor:
    """`name` is as typed, in lower case, and `expression` is its definition for pint."""

    name: str
    expression: str
    power: int = 1


@dataclass(frozen=True)
class Unit:
    """`scale` times the product of `factors`.

    Text that is not `is_plain` is more often part of a name: "Depth (H)", "theta (100 kPa)".
    """

    factors: tuple[Factor, ...]
    scale: float = 1.0
    is_plain: bool = True
    is_water_column: bool = False


def normalize_unit(text: str) -> str:
    text = re.sub("[⁻⁺⁰¹²³⁴-⁹]+", lambda match: f"^{match[0]}", re.sub("[º˚]", "°", text))
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("**", "^")
    return " ".join(text.split())


@lru_cache(maxsize=4096)
def parse_unit(text: str) -> Unit | None:
    """None unless all of `text` is a unit of the vocabulary."""
    if not 0 < len(text) <= _MAX_LENGTH:
        return None
    text = normalize_unit(text)
    if match := _TEMPERATURE.fullmatch(text.lower()):
        factor = Factor(text, _TEMPERATURES[next(filter(None, match.groups()))])
        return Unit((factor,), is_plain=len(text) > 1 or text == "K")
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    if text.lower() == "pf":
        return Unit((Factor("pf", "cm"),), is_water_column=True)
    text, water_count = _WATER_COLUMN.subn("", text)
    scale, is_plain = 1.0, True
    if match := SCALE.match(text) or SCALE.search(text):
        scale = 10.0 ** int(match[1]) if match[1] else float(match[2].replace(",", "."))
        text = (text[: match.start()] + text[match.end() :]).strip(" ·×*,") or "1"
    elif match := _BARE_SCALE.match(text):
        scale, is_plain = float(match[1].replace(",", ".")), False
        text = text[match.end() :].strip()
    if (unit := _parse_quotient(text)) is None:
        return None
    is_plain &= unit.is_plain
    return replace(
        unit, scale=scale * unit.scale, is_plain=is_plain, is_water_column=bool(water_count)
    )


def _parse_quotient(text: str) -> Unit | None:
    factors, scale, is_plain = [], 1.0, True
    for index, side in enumerate(re.sub(r"[()]", "", text).split("/")):
        side = side.strip()
        if index == 0 and (side == "1" or (not side and "/" in text)):
            continue
        for term in _SEPARATOR.split(side):
            match = _FACTOR.fullmatch(term)
            if not term or not match or (match[1] and index == 0):
                return None
            count, name = float((match[1] or "1").replace(",", ".")), match[2]
            expression = CASED_UNITS.get(name) or CASELESS_UNITS.get(name.lower())
            if not count or (name and not expression):
                return None
            scale /= count
            if expression:
                power = int(match[3] or match[4] or 1)
                factors.append(Factor(name.lower(), expression, -power if index else power))
                is_plain &= _is_plain_factor(name, expression, match[4])
    return Unit(tuple(factors), scale, is_plain)


def _is_plain_factor(name: str, expression: str, bare_power: str | None) -> bool:
    """A symbol in the wrong letter case, or with a number (N2, t3), is usually a name."""
    if bare_power and int(bare_power) > 0 and expression not in ("s", "inch", "ft", "yard"):
        return expression.endswith("m") and name.islower()
    return len(name) > 1 or name.isupper() == (name.upper() in _UPPER_CASE_SYMBOLS)
