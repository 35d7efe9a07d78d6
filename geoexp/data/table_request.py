"""The columns that a command asks of a source, for formats that are not yet one table."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from geoexp.config.case import Column
from geoexp.config.data import Data
from geoexp.data.derived import list_source_columns
from geoexp.errors import UserError
from geoexp.expressions import Expression
from geoexp.schema import InputSchema
lazy from geoexp.config.job import Job


@dataclass(frozen=True)
class TableRequest:
    """Names as the user typed them. The first of `row_names` that has values picks the rows."""

    row_names: Sequence[str]
    required_names: Sequence[str]
    optional_names: Sequence[str]
    within: float | None


def make_training_request(job: Job, formula_names: Iterable[str]) -> TableRequest:
    case, data, evaluation = job.case, job.data, job.evaluation
    target = data.target or case.target or ""
    formulas = [*data.derived_columns.values(), *filter(None, [data.filter])]
    names = [*(data.features or ()), *data.columns.values(), *formula_names, target]
    names += [name for text in formulas for name in _list_variables(text)]
    settings = (
        data.group,
        data.curve,
        evaluation.column,
        evaluation.stratify,
        evaluation.breakdown,
    )
    names += [name for name in settings if isinstance(name, str)]
    optional = [name.removesuffix("?") for name in names if name.endswith("?")]
    row_names = [data.columns.get(target, target), *_list_aliases([target], case.columns)]
    row_names += _list_variables(data.derived_columns.get(target, ""))
    return TableRequest(
        row_names,
        [name for name in names if name not in data.derived_columns],
        [*optional, *_list_aliases(case.columns, case.columns)],
        data.within,
    )


def make_prediction_request(schema: InputSchema, data: Data) -> TableRequest:
    """The rows are those of the training run's heading or, if it has no values, of an input's."""
    specs = schema.specs
    sources = {name: spec.source for name, spec in specs.items() if spec.source}
    headers = {name: source.header for name, source in sources.items()} | data.columns
    anchors = {name: source.within for name, source in sources.items() if source.within is not None}
    names = [*anchors, *schema.required]
    names += [source for name in names for source in list_source_columns(name, specs)]
    row_names = [*(headers.get(name, name) for name in names), *_list_aliases(names, specs)]
    return TableRequest(
        [data.target] if data.target else row_names,
        [data.target] if data.target else [],
        [*headers.values(), *_list_aliases(specs, specs)],
        next(iter(anchors.values()), None) if data.within is None else data.within,
    )


def _list_aliases(names: Iterable[str], specs: Mapping[str, Column]) -> list[str]:
    return [alias for name in names if name in specs for alias in specs[name].aliases]


def _list_variables(text: str) -> tuple[str, ...]:
    try:
        return Expression.from_text(text).variables
    except UserError:
        return ()  # reported with its setting's name once the table is open
