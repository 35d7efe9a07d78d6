"""Locates the table in a sheet: its header, and the lines within and below it that are not data."""

import pandas as pd

from geoexp.data.cells import NUMBER_LIKE, format_row_numbers, is_missing, mask_digits
from geoexp.data.header_rows import Header, HeaderFinder
from geoexp.data.raw_table import RawTable, format_cells, make_unique_names
from geoexp.data.readers.sheet import Sheet
from geoexp.errors import UserError

_HEAD_ROWS = 300
_TAIL_ROWS = 20
_RULE = r"[-=_:+*–— ]*"


def find_table(sheet: Sheet, header_row: int | None) -> RawTable:
    typed = sheet.numbers.notna().reindex(
        sheet.text.index, columns=sheet.text.columns, fill_value=False
    )
    used = typed | (sheet.text != "")
    cells = sheet.text.loc[used.any(axis=1), used.any()]
    if len(cells) < 2:
        raise UserError(f"{sheet.name} holds no table. It needs a header row and rows of values.")
    start = max(cells.index.searchsorted(header_row or 0) - _TAIL_ROWS, 0)
    head = format_cells(cells.iloc[start : start + _HEAD_ROWS], sheet.numbers)
    header = HeaderFinder(head).find_header(header_row)
    if header is None and header_row:
        raise UserError(f"data.header={header_row}: {sheet.name} has no column names on that row.")
    if header is None:
        raise UserError(
            f"Found no row of column names in {sheet.name}. Add one, or give its number with "
            "data.header=ROW."
        )
    body = cells.loc[header.rows[-1] + 1 :]
    repeated_rows = _find_repeated_headers(body, head.loc[header.rows], sheet.numbers)
    body = body.drop(repeated_rows)
    note_rows = _find_notes(body, typed, header)
    body = body.drop(note_rows)
    if body.empty:
        raise UserError(
            f"{sheet.name} has a header on row {header.rows[-1]} and no values under it. "
            "data.header=ROW names another row."
        )
    _check_widths(sheet, header, body)

    is_kept = (header.names != "") | used.loc[body.index, body.columns].any()
    names = dict(zip(body.columns[is_kept], make_unique_names(header.names[is_kept]), strict=True))
    text, numbers = (
        grid.filter(names).reindex(body.index).rename(columns=names)
        for grid in (body, sheet.numbers)
    )
    preamble = head.loc[: header.rows[0] - 1]
    skipped_rows = {
        "above the header": cells.loc[: header.rows[0] - 1].index,
        "that repeat the header": repeated_rows,
        "as notes": note_rows,
    }
    notes = [
        f"Left out {format_row_numbers(rows)} {reason}."
        for reason, rows in skipped_rows.items()
        if len(rows)
    ]
    doubts = list(sheet.doubts)
    if header_row is None and len(preamble):
        doubts.append(f"The header is {format_row_numbers(header.rows)}, unless data.header=ROW.")
    lines = [" ".join(filter(None, row)) for row in preamble.to_numpy()]
    return RawTable(sheet.name, text, numbers, sheet.delimiter, sheet.notes + notes, lines, doubts)


def _find_repeated_headers(
    body: pd.DataFrame, header_cells: pd.DataFrame, numbers: pd.DataFrame
) -> pd.Index:
    rows = body.index[:0]
    for _, cells in header_cells.iterrows():
        # One column selects the candidates, so that a large table is not compared whole.
        column = cells.str.count(r"[^\d.]").idxmax()
        candidates = format_cells(body[body[column] == cells[column]], numbers)
        rows = rows.union(candidates.index[(candidates == cells).all(axis=1)])
    return rows


def _find_notes(body: pd.DataFrame, typed: pd.DataFrame, header: Header) -> pd.Index:
    """Headings of one cell, and lines of text under the table. A row with only an id is data."""
    numeric_columns = body.columns[header.is_numeric]
    has_no_number = ~typed.loc[body.index, numeric_columns].any(axis=1)
    for column in numeric_columns:
        has_no_number[has_no_number] = ~body.loc[has_no_number, column].str.fullmatch(NUMBER_LIKE)
    tail = body.tail(_TAIL_ROWS)
    has_key = [any(cell.endswith((":", "：")) for cell in row) for row in tail.to_numpy()]
    rows = body.index[has_no_number].union(tail.index[has_key])
    if rows.empty:
        return rows
    cells = body.loc[rows]
    has_text = ~cells.apply(is_missing)
    counts = (has_text | typed.loc[rows, body.columns]).sum(axis=1)
    first_columns = has_text.to_numpy().argmax(axis=1)
    first = pd.Series(cells.to_numpy()[range(len(rows)), first_columns], rows, dtype="str")

    width = (header.names != "").sum()
    is_sparse = counts < width
    has_colon = first.str.contains(": |:$|：")
    is_key_value = is_sparse & first.str.contains("[:：]$")
    is_text = has_no_number[rows] | is_key_value
    may_be_note = is_text & (is_sparse | has_colon)
    last_data_row = body.index.difference(rows[may_be_note]).max()
    is_trailing = rows > last_data_row
    may_be_note &= is_trailing | (counts == 1)

    # After an empty line, unless the file has one after every row.
    steps = body.index.to_series().diff()
    is_detached = ((steps[rows] > steps.median()) & is_trailing).cummax()
    is_identifier = pd.Series(False, rows)
    for index in set(first_columns[may_be_note]):
        column = body.columns[index]
        if column not in numeric_columns:
            labels = body[column].drop(rows[may_be_note]).head(_HEAD_ROWS)
            is_short = _count_words(first) <= _count_words(labels).to_numpy().max(initial=1) + 1
            has_pattern = mask_digits(first).isin(mask_digits(labels))
            is_label = has_pattern | (is_short & ~has_colon & ~is_detached)
            is_identifier |= (first_columns == index) & is_label
    is_identifier &= ~has_text[numeric_columns].any(axis=1)
    is_rule = has_no_number[rows] & cells.apply(lambda text: text.str.fullmatch(_RULE)).all(axis=1)
    is_rule &= ~typed.loc[rows].any(axis=1)
    return rows[is_rule | (may_be_note & ~is_identifier & (counts > 0))]


def _count_words(text: pd.Series) -> pd.Series:
    """Counts three ideographs as one word."""
    return text.str.count(r"[^ \x{4e00}-\x{9fff}]+|[\x{4e00}-\x{9fff}]{1,3}")


def _check_widths(sheet: Sheet, header: Header, body: pd.DataFrame) -> None:
    """A line with a delimiter too many would shift its values into the wrong columns."""
    if sheet.widths is None:
        return
    width, widths = sheet.widths[header.rows].max(), sheet.widths[body.index]
    is_misaligned = (body.loc[:, body.columns >= width] != "").any(axis=1)
    if sheet.delimiter == " ":
        is_misaligned |= widths != width
    if is_misaligned.any():
        row = is_misaligned.idxmax()
        raise UserError(
            f"{sheet.name}, row {row}, has {widths[row]} values under the {width} column names of "
            f"row {header.rows[-1]}. Name every column, fill every cell, and quote any value that "
            f"holds {sheet.delimiter!r}; data.header=ROW names another row."
        )
