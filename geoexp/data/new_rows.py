"""Reads the rows to predict, by the same path as training rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from geoexp.config.data import Data
from geoexp.data.columns import ColumnReader
from geoexp.data.derived import list_source_columns
from geoexp.data.formats import open_new_table
from geoexp.data.raw_table import RawTable, format_cells
from geoexp.data.source_files import SourceFile
from geoexp.errors import UserError
from geoexp.schema import InputSchema

MAX_PREDICTION_ROWS = 2_000_000


@dataclass(frozen=True)
class NewRows:
    """`original` is the table as the user gave it, and `frame` has the schema's names and units."""

    original: pd.DataFrame
    frame: pd.DataFrame
    notes: list[str]


def read_new_rows(
    source: pd.DataFrame | Path | Sequence[Path] | SourceFile, schema: InputSchema, data: Data
) -> NewRows:
    formula_sources = [
        column for name in schema.required for column in list_source_columns(name, schema.specs)
    ]
    required = list(dict.fromkeys([*schema.required, *formula_sources]))

    def create_reader(table: RawTable) -> ColumnReader:
        # The model has fixed which columns are categories.
        options = data.model_copy(update={"categorical": ()})
        return ColumnReader(table, schema.specs, options, skip_typical_check=True)

    def has_columns(table: RawTable) -> bool:
        given = [name for name in required if not schema.specs[name].formula]
        return all(map(create_reader(table).has_column, given[:2]))

    if not isinstance(source, pd.DataFrame):
        table = open_new_table(source, schema, data, MAX_PREDICTION_ROWS, has_columns)
        original = format_cells(table.text, table.numbers)
    elif source.empty:
        raise UserError("The frame has no rows.")
    else:
        table = RawTable.from_frame(source.set_axis(range(2, len(source) + 2)), "the frame")
        original = source
    reader, columns = create_reader(table), {}
    for name in dict.fromkeys([*required, *schema.optional]):
        if name in schema.categories and reader.has_column(name):
            columns[name] = reader.read_labels(name, schema.categories[name])
        elif name in required:
            columns[name] = reader.require_column(name)
        else:
            columns[name] = np.nan if (values := reader.read_column(name)) is None else values
    return NewRows(original, pd.DataFrame(columns, table.text.index), table.notes + reader.notes)
