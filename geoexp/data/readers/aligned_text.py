"""Splits text whose columns are separated by spaces, and in which a blank cell is only spaces."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from geoexp.data.readers.sheet import MAX_COLUMNS

type _Extent = tuple[int, int]

# A unit in brackets belongs to the name before it.
_FIELD = re.compile(r"\"[^\"]*\"|[^\s)\]]+(?: ?[(\[][^()\[\]]*[)\]])*\S*|\S+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_TWO_WORDS = re.compile(r"(?<=[^\W\d]) (?=[^\W\d])")
_NUMBER = re.compile(r"[-+−]?[.,]?\d\S*")
_SAMPLE_LINES = 2000
_MAX_LINE_LENGTH = 10_000


def split_aligned_lines(lines: list[str]) -> Iterator[list[str]]:
    """The fields of each line. One with too few or too many is split by position, if it can be."""
    columns = _find_columns(lines[:_SAMPLE_LINES])
    for line in lines:
        has_brackets = "(" in line or "[" in line or '"' in line
        fields = _FIELD.findall(line) if has_brackets else line.split()
        if columns and fields and (len(fields) != len(columns) or _TWO_WORDS.search(line)):
            fields = _assign_to_columns(line, columns) or fields
        if has_brackets:
            fields = [field.strip('"') for field in fields]
        yield fields


def _find_columns(lines: list[str]) -> list[_Extent]:
    """The runs of character positions that lines of numbers occupy; none if they are unpadded."""
    joined = (_TWO_WORDS.sub("_", line) for line in lines)
    rows = [line for line in joined if 2 * _count_numbers(line) >= len(line.split()) > 0]
    if not any("  " in line.strip() for line in rows):
        return []
    # A title with a number in it would join the columns that it crosses.
    columns = max(_find_runs(rows), _find_runs(rows[len(rows) // 3 :]), key=len)
    field_counts = Counter(len(_FIELD.findall(line)) for line in rows)
    is_aligned = field_counts.most_common(1)[0][0] <= len(columns) <= MAX_COLUMNS
    return columns if is_aligned else []


def _find_runs(lines: list[str]) -> list[_Extent]:
    is_occupied = np.zeros(_MAX_LINE_LENGTH + 2, bool)
    for line in lines:
        for match in _FIELD.finditer(line[:_MAX_LINE_LENGTH]):
            is_occupied[match.start() + 1 : match.end() + 1] = True
    edges = np.flatnonzero(np.diff(is_occupied)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _count_numbers(line: str) -> int:
    return sum(bool(_NUMBER.fullmatch(field)) for field in line.split())


def _assign_to_columns(line: str, columns: list[_Extent]) -> list[str] | None:
    """None unless each phrase, or else each field, is in a column of its own."""
    phrases = _PHRASE.findall(line)
    if len(phrases) == len(columns):
        return phrases
    if len(line) > _MAX_LINE_LENGTH:
        return None
    for pattern in (_PHRASE, _FIELD):
        matches = list(pattern.finditer(line))
        overlaps = [_measure_overlaps(match.span(), columns) for match in matches]
        indices = [lengths.index(max(lengths)) for lengths in overlaps]
        is_joined = any(sum(length > 0 for length in lengths) > 1 for lengths in overlaps)
        is_ordered = all(left < right for left, right in pairwise(indices))
        if is_ordered and not (is_joined and pattern is _PHRASE):
            cells = dict(zip(indices, (match[0] for match in matches), strict=True))
            return [cells.get(index, "") for index in range(len(columns))]
    return None


def _measure_overlaps(extent: _Extent, columns: list[_Extent]) -> list[int]:
    """Negative for a gap, so that the largest belongs to the nearest column."""
    return [min(extent[1], stop) - max(extent[0], start) for start, stop in columns]
