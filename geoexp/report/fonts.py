"""The fonts of figures: Matplotlib's own, then any installed font that has a missing character."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font

# STIX has no layout tables, so embedding it in a PDF takes a quarter of DejaVu's time.
DEFAULT_FAMILIES = ("STIXGeneral", "DejaVu Serif", "DejaVu Sans")


def find_missing_characters(text: str, families: Iterable[str]) -> frozenset[str]:
    missing = {character for character in text if character.isprintable()}
    for family in families:
        if missing:
            missing = _remove_covered(missing, font_manager.get_font(font_manager.findfont(family)))
    return frozenset(missing)


@cache
def register_fallback_fonts(characters: frozenset[str]) -> tuple[str, ...]:
    """The families that cover most of `characters`.

    The system is searched, because Matplotlib's cache omits a font that was installed after it.
    """
    missing = set(characters)
    families: list[str] = []
    for path in sorted(font_manager.findSystemFonts(), key=_rank_font_file):
        # FreeType raises RuntimeError for a file that it cannot read or scale.
        with suppress(RuntimeError, OSError):
            font = FT2Font(path)
            is_usable = font.scalable and "lastresort" not in font.postscript_name.lower()
            if is_usable and (remaining := _remove_covered(missing, font)) != missing:
                font_manager.fontManager.addfont(path)
                missing, families = remaining, [*families, font.family_name]
        if not missing:
            break
    return tuple(families)


def _remove_covered(characters: set[str], font: FT2Font) -> set[str]:
    return {character for character in characters if not font.get_char_index(ord(character))}


def _rank_font_file(path: str) -> tuple[bool, str]:
    return any(style in path.lower() for style in ("bold", "black", "light", "italic")), path
