"""Subscripts and superscripts inside plain strings.

Only the labels of `geoexp report` are parsed. They are stored with Unicode noncharacters as
delimiters, so a column name that contains `_{` or `^{` stays text.
"""

import re
from collections.abc import Callable, Iterator
from typing import Literal

type Script = Literal["", "sub", "sup"]

_SUBSCRIPT, _SUPERSCRIPT, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_SCRIPTS: dict[str, Script] = {_SUBSCRIPT: "sub", _SUPERSCRIPT: "sup"}
_SPAN = re.compile(f"([{_SUBSCRIPT}{_SUPERSCRIPT}])([^{_END}]*){_END}?")


def parse_markup(text: str) -> str:
    """Encodes each `_{subscript}` and `^{superscript}`."""
    text = re.sub(r"_\{([^{}]+)\}", rf"{_SUBSCRIPT}\1{_END}", text)
    return re.sub(r"\^\{([^{}]+)\}", rf"{_SUPERSCRIPT}\1{_END}", text)


def has_markup(text: str) -> bool:
    return bool(_SPAN.search(text))


def split_spans(text: str) -> Iterator[tuple[Script, str]]:
    """Control characters become spaces: they break rows, terminals and Word's XML alike."""
    first, *others = _SPAN.split(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ufffe\uffff]+", " ", text))
    yield "", first
    for delimiter, script, following in zip(*[iter(others)] * 3, strict=True):
        yield _SCRIPTS[delimiter], script
        yield "", following


def render_markup(text: str, escape: Callable[[str], str], subscript: str, superscript: str) -> str:
    """One line. `subscript` and `superscript` are templates with one `%s`."""
    templates = {"": "%s", "sub": subscript, "sup": superscript}
    spans = split_spans(text.replace("\n", " "))
    return "".join(templates[script] % escape(span) for script, span in spans)


def replace_minus_signs(text: str) -> str:
    """The typographic minus sign for a hyphen that starts a number."""
    return re.sub(r"(?<![^\s(])-(?=\d)", "−", text)


def render_plain(text: str) -> str:
    return render_markup(text, str, "_%s", "^%s")
