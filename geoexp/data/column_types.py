"""Whether a column that no case declares holds numbers or labels."""

import re

from geoexp.data.cells import UNSUFFIXED_NUMBER
from geoexp.data.numbers import NumberParser

_IDENTIFIER_NAME = re.compile(
    r"(.*[\s_.-])?(id|code|n[or]\.?|n[°º]|name|label|ref\.?|#)|.*(编号|号)"
    r"|(station|sample|specimen|borehole|hole|site|pile|test|batch|lab|source)s?",
    re.IGNORECASE,
)


def is_numeric_column(parser: NumberParser, header: str) -> bool:
    """Whether the column's words, if any, stand among measurements, as NP among indices does."""
    cells = parser.parse_cells(header)
    numbers, words = cells.values.dropna(), cells.words
    # Without a number of its own, a column of L and R stays text under data.replace={R:50}.
    if words.empty or not cells.number_count:
        return cells.number_count > 0
    is_bound = words.str.fullmatch(UNSUFFIXED_NUMBER)
    if not is_bound.any() and _is_identifier(parser, header):
        return False
    words = words[~is_bound]
    return len(numbers) + is_bound.sum() > len(words) or numbers.nunique() > words.nunique()


def _is_identifier(parser: NumberParser, header: str) -> bool:
    """Integers without a unit, that are named as identifiers or come in runs as 101, 101, 102."""
    default, numbers = parser.table.headers[header].default, parser.parse_cells(header).values
    if default.unit or (numbers.dropna() % 1 != 0).any():
        return False
    labels = parser.table.format_column(header)
    run_count = (labels != labels.shift()).sum()
    is_in_runs = run_count == labels.nunique() <= len(labels) / 2 and numbers.nunique() > 2
    return bool(is_in_runs or _IDENTIFIER_NAME.fullmatch(default.name))
