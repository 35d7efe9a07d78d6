"""Opens a job's source as a `ColumnReader`, with its derived columns and its filter applied."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NoReturn

from geoexp.config.case import Case, Column
from geoexp.config.data import Data
from geoexp.config.job import Job
from geoexp.data.column_expressions import filter_rows, register_derived_columns
from geoexp.data.column_names import Scope
from geoexp.data.columns import ColumnReader
from geoexp.data.identifiers import find_identifiers
from geoexp.data.raw_table import RawTable
from geoexp.data.reshape import VALUE_HEADER, reshape_table
from geoexp.data.source_files import SourceCache
from geoexp.data.sources import open_source
from geoexp.data.table import AgsJoin, DataSource
from geoexp.data.table_request import make_training_request
from geoexp.errors import UserError
from geoexp.expressions import Expression

MAX_ROWS = 200_000
_SITE_COLUMN = "site"


def open_reader(
    job: Job, sources: SourceCache, formula_names: Sequence[str]
) -> tuple[ColumnReader, Data, DataSource, AgsJoin | None]:
    """The reader, the `data` settings with the defaults of this table, and its source and join."""
    case, data = job.case, job.data
    value_name = data.target if data.target in case.columns else None
    if case.target and data.target and data.target not in (*case.columns, *data.derived_columns):
        columns = {case.target: data.target} | data.columns
        data = data.model_copy(update={"columns": columns, "target": None})
    target = data.target or case.target or ""
    specs = _make_specs(case, target)

    def create_reader(raw_table: RawTable) -> ColumnReader:
        reader = ColumnReader(raw_table, specs, data)
        register_derived_columns(reader, data.derived_columns)
        return reader

    def has_target(raw_table: RawTable) -> bool:
        reader = create_reader(reshape_table(raw_table, specs, value_name))
        is_derivable = target in reader.specs and reader.read_column(target) is not None
        return is_derivable or reader.has_column(target)

    request = make_training_request(job, formula_names)
    given_table, source, join = open_source(data, sources, request, MAX_ROWS, has_target)
    raw_table = reshape_table(given_table, specs, value_name)
    if VALUE_HEADER in raw_table.headers.keys() - given_table.headers - {*data.columns.values()}:
        _request_value_name(given_table, case)
    if join:
        data = data.model_copy(update={"categorical": (*data.categorical, *join.label_headers)})
    if header := _find_site_header(ColumnReader(raw_table, specs, data), data):
        data = data.model_copy(update={"columns": data.columns | {_SITE_COLUMN: header}})
    reader = create_reader(raw_table)
    if data.filter:
        rows, notes = filter_rows(reader, data.filter)
        filter_headers, reader = reader.source.values(), create_reader(raw_table.select_rows(rows))
        reader.notes += notes
        for header in filter_headers:
            reader.register_column(header, "data.filter")
    if join and data.features is None and not (case.inputs or formula_names):
        reader.notes.append("Took no heading as an input. List some in data.features.")
    return reader, data, source, join


def _request_value_name(table: RawTable, case: Case) -> NoReturn:
    names = [name for name, spec in case.columns.items() if spec.restates_target]
    options = " or ".join(f"data.target={name}" for name in (case.target, *names))
    conversion = (
        f" To train on {case.target} from {names[0]}, set data.columns.{names[0]}={VALUE_HEADER}."
        if names
        else ""
    )
    raise UserError(
        f"{table.name} has a column for each suction, but does not say what the values are. "
        f"Name them with {options}.{conversion}"
    )


def _make_specs(case: Case, target: str) -> dict[str, Column]:
    """The case's columns, without the `derive` rules that would compute an input from `target`."""
    names = (*(name.removesuffix("?") for name in case.inputs), case.target, *case.groups)
    specs = {name: Column() for name in names if name} | case.columns
    for name, spec in specs.items():
        rules = [rule for rule in spec.derive if target not in Expression.from_text(rule).variables]
        specs[name] = spec.model_copy(update={"derive": tuple(rules)})
    return specs


def _find_site_header(reader: ColumnReader, data: Data) -> str | None:
    """The header for a case's `site` column, where its aliases match none or several."""
    if _SITE_COLUMN not in reader.specs or _SITE_COLUMN in data.columns:
        return None
    with suppress(UserError):
        if reader.has_column(_SITE_COLUMN):
            return None
    declared = set(reader.specs)
    label_counts = {
        header: reader.raw_table.format_column(header).nunique()
        for header, scope in find_identifiers(reader).scopes.items()
        if scope is Scope.SITE and reader.register_column(header, "data.group") not in declared
    }
    # The coarsest column that varies.
    return min(label_counts, key=lambda h: (label_counts[h] == 1, label_counts[h]), default=None)
