"""Parses the text of an AGS 4 file into its groups."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from geoexp.errors import UserError

_DESCRIPTOR = re.compile(r'[\s"]*(GROUP|HEADING|UNIT|TYPE|DATA)[ "]*([,;\t]|$)', re.IGNORECASE)
# The descriptors that may follow each one, by rules 2 and 2b of the format.
_SUCCESSORS = {
    "": ("GROUP",),
    "GROUP": ("HEADING",),
    "HEADING": ("UNIT",),
    "UNIT": ("TYPE",),
    "TYPE": ("DATA", "GROUP"),
    "DATA": ("DATA", "GROUP"),
}


@dataclass
class AgsGroup:
    """`units` and `types` have an entry for each heading, and `lines` one for each of `rows`."""

    headings: list[str] = field(default_factory=list)
    units: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)


class _DamageError(Exception):
    """A violation of the format on the current line."""


def parse_groups(text: str, file_name: str) -> dict[str, AgsGroup]:
    groups: dict[str, AgsGroup] = {}
    group, previous, line_number = AgsGroup(), "", 1
    try:
        for line_number, record in _split_records(text):
            descriptor, *fields = _split_fields(record, len(group.headings))
            if descriptor not in _SUCCESSORS[previous]:
                expected = " or ".join(_SUCCESSORS[previous])
                raise _DamageError(f"found a {descriptor} row where a {expected} row must be")
            previous = descriptor
            if descriptor == "GROUP":
                name = "".join(fields[:1]).strip().upper()
                if not name or name in groups:
                    raise _DamageError(f"the group name '{name}' is empty or repeated")
                group = groups[name] = AgsGroup()
            else:
                _add_row(group, descriptor, fields, line_number)
        if "GROUP" not in _SUCCESSORS[previous]:
            raise _DamageError(f"the file ends before a {_SUCCESSORS[previous][0]} row")
    except (_DamageError, csv.Error) as error:
        raise UserError(
            f"{file_name}, line {line_number}, is not valid AGS 4: {error}. Correct the line, or "
            "export the file again."
        ) from error
    return groups


def _split_records(text: str) -> Iterator[tuple[int, str]]:
    """Each non-empty record and its first line. Remarks in real files contain line breaks."""
    record, first_line = "", 0
    for number, line in enumerate(re.split(r"\r\n|\n|\r", text), 1):
        if _is_unterminated(record) and not _DESCRIPTOR.match(line):
            record += f" {line}".rstrip()
        elif line.strip(' \t,;"\x1a'):
            if record:
                yield first_line, record
            record, first_line = line.strip(), number
    if record:
        yield first_line, record


def _is_unterminated(record: str) -> bool:
    """Whether the last field's quote is open. A stray inch mark inside a field opens nothing."""
    return record.count('"') % 2 == 1 and (not record.endswith('"') or record.endswith('","'))


def _split_fields(record: str, heading_count: int) -> list[str]:
    if not (match := _DESCRIPTOR.match(record)):
        raise _DamageError("it does not start with GROUP, HEADING, UNIT, TYPE or DATA")
    if _is_unterminated(record):
        raise _DamageError("its last field has no closing quote")
    delimiter = match[2] or ","
    fields = next(csv.reader([record], delimiter=delimiter, skipinitialspace=True))
    # Contractors' software often fails to double the quotes inside a field.
    split_fields = record[1:-1].split(f'"{delimiter}"')
    is_misquoted = record.endswith('"') and len(fields) != heading_count + 1 == len(split_fields)
    return [match[1].upper(), *(split_fields if is_misquoted else fields)[1:]]


def _add_row(group: AgsGroup, descriptor: str, fields: list[str], line_number: int) -> None:
    if descriptor == "HEADING":
        # A spreadsheet pads every line to the width of the widest group.
        while fields and not fields[-1]:
            fields.pop()
        group.headings = [heading.strip().upper() for heading in fields]
        if len(set(group.headings)) < len(fields) or "" in group.headings:
            raise _DamageError("a heading is empty or repeated")
        return
    count = len(group.headings)
    if len(fields) < count or any(fields[count:]):
        raise _DamageError(f"it has {len(fields)} values under {count} headings")
    if descriptor == "UNIT":
        group.units = [unit.strip() for unit in fields[:count]]
    elif descriptor == "TYPE":
        group.types = [name.strip() for name in fields[:count]]
    else:
        group.rows.append(fields[:count])
        group.lines.append(line_number)
