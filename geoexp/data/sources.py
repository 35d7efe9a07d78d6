"""Where a table comes from: the user's file, a bundled one, or a named download."""

import hashlib
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import pandas as pd
from platformdirs import user_cache_path
lazy import pooch

from geoexp.config.data import Data, Download
from geoexp.data.datasets import CONVERTERS
from geoexp.data.formats import format_file_names, open_files
from geoexp.data.raw_table import RawTable
from geoexp.data.source_files import SourceCache, combine_hashes
from geoexp.data.table import AgsJoin, DataSource
from geoexp.data.table_request import TableRequest
from geoexp.errors import UserError
from geoexp.paths import DATA_DIRECTORY, expand_path


def open_source(
    data: Data,
    sources: SourceCache,
    request: TableRequest,
    max_rows: int,
    has_columns: Callable[[RawTable], bool],
) -> tuple[RawTable, DataSource, AgsJoin | None]:
    """The table, the record of its source, and its join if it comes from AGS files."""
    name, join = data.name, None
    if data.path is None and name and name in CONVERTERS:
        convert = partial(_convert_named_set, name, data.downloads)
        table = RawTable.from_frame(sources.load_named_set(name, convert), name)
        hashes = [download.sha256 for download in data.downloads]
    elif data.path is None and not data.synthetic:
        raise UserError("This case has no table of its own. Name your file with data.path=FILE.")
    else:
        bundled_path = str(DATA_DIRECTORY / f"{name}.csv")
        files = sources.read_files(bundled_path if data.path is None else data.path)
        table, join = open_files(files, data, request, max_rows, has_columns)
        name, hashes = name or format_file_names(files), [file.sha256 for file in files]
    # The bundled tables carry this column, so that they stay marked when named by their path.
    is_marked = "origin" in table.text and bool((table.text["origin"] == "synthetic").any())
    sha256, is_synthetic = combine_hashes(hashes), data.synthetic or is_marked
    return table, DataSource(name, sha256, is_synthetic, data.credit, data.caveats), join


def _convert_named_set(name: str, downloads: Iterable[Download]) -> pd.DataFrame:
    return CONVERTERS[name](*(_fetch_file(name, download) for download in downloads))


def _fetch_file(name: str, download: Download) -> Path:
    directory = expand_path(os.environ.get("GEOEXP_DATA_DIR") or user_cache_path("geoexp"))
    path = directory / name / download.file
    if path.exists():
        # Checked here, since pooch would replace a file that differs, and it may be the user's.
        if _hash_file(path) != download.sha256:
            raise UserError(
                f"{path} is not the published file: its SHA-256 differs. Move it away, and "
                f"geoexp will download it from {download.url}"
            )
        return path
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(download.url, download.sha256, download.file, path.parent)
    except (OSError, ValueError) as error:
        cause = "its SHA-256 differs" if isinstance(error, ValueError) else type(error).__name__
        raise UserError(
            f"Cannot download {name} ({cause}). Get {download.url} and save it as {path}. "
            "GEOEXP_DATA_DIR names another directory."
        ) from error
    return path


def _hash_file(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
