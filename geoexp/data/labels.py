"""Names of classes, categories and groups, however they were typed."""

import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence

import pandas as pd

from geoexp.data.cells import NUMBER_LIKE, is_missing
from geoexp.data.matching import format_setting
from geoexp.data.raw_table import RawTable
from geoexp.errors import UserError

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X")
# North America, or sodium.
_MISSING_OR_LABEL = ("NA", "Na")
_INTEGER_WITH_ZERO = re.compile(r"^(-?\d+)[.,]0$")
_CLASS_AFFIX = re.compile(r"^(class|grade|klasse|clase|classe) ?|[类级]$")
_SUBCLASS = re.compile(r"([ivx]+)[ _-]?(?:[a-h1-9]|[+-]|上|下)|(\d+)[ _-]?(?:[a-h]|[+-])")


def read_labels(
    table: RawTable, header: str, replace: Mapping[str, float | None], known: Collection[str]
) -> pd.Series:
    """A column's labels, in the spellings of `known` where it has them."""
    cells = table.format_column(header)
    is_absent = is_missing(cells)
    is_doubtful = cells.isin(_MISSING_OR_LABEL)
    if is_doubtful.any() and (
        set(_MISSING_OR_LABEL) & set(known) or _has_short_codes(table, cells[~is_absent])
    ):
        is_absent &= ~is_doubtful
    if null_keys := [key.lower() for key, value in replace.items() if value is None]:
        is_absent |= cells.str.lower().isin(null_keys)
    return _unify_spellings(cells.mask(is_absent), known)


def apply_label_aliases(labels: pd.Series, aliases: Mapping[str, Sequence[str]]) -> pd.Series:
    """Each spelling in `aliases` becomes its canonical label, in any letter case."""
    by_key = {
        _make_label_key(text): label for label, texts in aliases.items() for text in (label, *texts)
    }
    distinct = labels.dropna().unique() if by_key else ()
    return labels.replace({text: by_key.get(_make_label_key(text), text) for text in distinct})


def map_to_classes(
    labels: pd.Series, classes: Sequence[str], header: str, notes: list[str] | None = None
) -> pd.Series:
    """Labels as the case's classes. "Ⅲ", "iii", "Class 3", 3 and the subclass IIIa are all III."""
    known = {str(n): name for n, name in enumerate(_ROMAN, 1) if name in classes}
    known |= {_make_label_key(name): name for name in classes}
    renamed, subclasses = {}, []
    for label in labels.dropna().unique():
        key = _make_label_key(label)
        key = key if key in known else _CLASS_AFFIX.sub("", key)
        if key not in known and (match := _SUBCLASS.fullmatch(key)):
            key = match[1] or match[2]
            subclasses.append(label)
        if key not in known:
            raise UserError(
                f"Row {labels.index[labels == label][0]}, column '{header}': '{label}' is not one "
                f"of the classes {', '.join(classes)}. Correct it, or leave its rows out with "
                f"{format_setting('data.replace', f'{{{label}:null}}')}."
            )
        renamed[label] = known[key]
    if subclasses and notes is not None:
        merged = ", ".join(f"{label} as {renamed[label]}" for label in sorted(subclasses))
        notes.append(f"Read the subclasses in '{header}' as their classes: {merged}.")
    return labels.map(renamed).astype("str")


def _has_short_codes(table: RawTable, labels: pd.Series) -> bool:
    """Whether NA is one code among others, in a file that does not write it for missing numbers."""
    if labels.empty or labels.str.fullmatch(r"[A-Z][A-Za-z]?|[A-Z]{3,5}").mean() < 0.5:
        return False
    return not any(
        cells.isin(_MISSING_OR_LABEL).any()
        and (header in table.numbers or cells.str.fullmatch(NUMBER_LIKE).any())
        for header, cells in table.text.items()
    )


def _unify_spellings(cells: pd.Series, known: Collection[str]) -> pd.Series:
    """Spellings that differ in letter case or spaces become the known or the commonest one."""
    texts = {text: " ".join(text.split()) for text in cells.value_counts().index}
    # 1.0 is the label 1 as a float column writes it, unless it stands beside 1.1.
    if not any(re.fullmatch(r"-?\d+[.,](?!0$)\d+", label) for label in texts.values()):
        texts = {text: _INTEGER_WITH_ZERO.sub(r"\1", label) for text, label in texts.items()}
    by_key = {_make_label_key(label): label for label in known}
    spellings = {
        text: by_key.setdefault(_make_label_key(label), label) for text, label in texts.items()
    }
    return cells.map(spellings).astype("str")


def _make_label_key(label: str) -> str:
    return _INTEGER_WITH_ZERO.sub(r"\1", unicodedata.normalize("NFKC", label).casefold())
