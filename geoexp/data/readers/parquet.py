"""Reads Parquet."""

from io import BytesIO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow.parquet import ParquetFile

from geoexp.data.raw_table import RawTable
from geoexp.data.readers.sheet import check_characters, check_size
from geoexp.data.source_files import SourceFile
from geoexp.errors import UserError

MAX_VALUES = 50_000_000
MAX_UNCOMPRESSED_BYTES = 500_000_000


def read_parquet_table(file: SourceFile, max_rows: int) -> RawTable:
    _check_limits(file, max_rows)
    frame = pd.read_parquet(BytesIO(file.content))
    frame = frame.reset_index(drop=not any(frame.index.names))
    return RawTable.from_frame(frame.set_axis(range(2, len(frame) + 2)), file.path.name)


def _check_limits(file: SourceFile, max_rows: int) -> None:
    name, metadata = file.path.name, ParquetFile(BytesIO(file.content)).metadata
    check_size(name, metadata.num_rows, metadata.num_columns, max_rows)
    groups = map(metadata.row_group, range(metadata.num_row_groups))
    chunks = [group.column(index) for group in groups for index in range(group.num_columns)]
    if (
        sum(chunk.num_values for chunk in chunks) > MAX_VALUES
        or sum(chunk.total_uncompressed_size for chunk in chunks) > MAX_UNCOMPRESSED_BYTES
    ):
        raise UserError(
            f"{name} has more than the limit of {MAX_VALUES:,} values or "
            f"{MAX_UNCOMPRESSED_BYTES // 10**6} MB uncompressed. Split it."
        )
    # As dictionaries, so that a repeated string is measured without being copied.
    paths = [column.path for column in metadata.schema if column.physical_type == "BYTE_ARRAY"]
    texts = ParquetFile(BytesIO(file.content), read_dictionary=paths).read(paths)
    sizes = (
        pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices), min_count=0).as_py()
        for column in texts.columns
        if pa.types.is_dictionary(column.type)
        for chunk in column.chunks
    )
    check_characters(name, sum(sizes))
