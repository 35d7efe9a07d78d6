"""Splits a formula into tokens, and maps typographic operators to their ASCII forms."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from geoexp.errors import UserError

_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NAME_PATTERN = rf"[^\W\d{_SUPERSCRIPTS}](?:[^\W{_SUPERSCRIPTS}]|′)*"
KEYWORDS = ("and", "or", "not", "in", "pi", "π")

_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<word>{NAME_PATTERN})
    |(?P<column>`(?:[^`]|``)++`)
    |(?P<text>"(?:[^"]|"")*+"|'(?:[^']|'')*+')
    |(?P<superscript>[{_SUPERSCRIPTS}]+)
    |(?P<symbol>\*\*|[<>=!]=|<>|&&|\|\||[-+*/^<>=()\[\],;&|−–×·⋅÷≤≥≠])
    |(?P<invalid>\S)""",
    re.VERBOSE,
)
_SYNONYMS = {
    "**": "^", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">=", "−": "-", "–": "-", "×": "*",
    "·": "*", "⋅": "*", "÷": "/", "&": "and", "&&": "and", "|": "or", "||": "or", "π": "pi",
}  # fmt: skip
_EXCERPT_RADIUS = 40


@dataclass(frozen=True)
class Token:
    """`kind` is number, word, column, text or end; for a symbol or a keyword, that itself."""

    kind: str
    text: str
    offset: int


def split_tokens(source: str) -> Iterator[Token]:
    for match in _TOKEN.finditer(source):
        kind, text, offset = str(match.lastgroup), match[0], match.start()
        if kind == "invalid":
            problem = f"the character {text!r} is not allowed. Put such a column name in backticks"
            problem = f"the quote {text} is not closed" if text in "`'\"" else problem
            raise make_syntax_error(source, offset, problem)
        if kind == "superscript":
            yield Token("^", text, offset)
            yield Token("number", "".join(str(_SUPERSCRIPTS.index(c)) for c in text), offset)
        elif kind in ("column", "text"):
            yield Token(kind, text[1:-1].replace(text[0] * 2, text[0]), offset)
        elif kind == "symbol" or text in KEYWORDS:
            yield Token(_SYNONYMS.get(text, text), text, offset)
        else:
            yield Token(kind, text, offset)
    yield Token("end", "", len(source))


def make_syntax_error(source: str, offset: int, problem: str) -> UserError:
    start, end = max(offset - _EXCERPT_RADIUS, 0), offset + _EXCERPT_RADIUS
    excerpt = f"{'...' if start else ''}{source[start:end]}{'...' if end < len(source) else ''}"
    message = f"Cannot read the formula {excerpt!r} at character {offset + 1}: {problem}"
    return UserError(message if message.endswith((".", "?")) else f"{message}.")
