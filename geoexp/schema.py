"""The columns that a trained model reads and predicts."""

from collections.abc import Mapping, Sequence
from typing import Self

import pandas as pd
from pydantic import ConfigDict

from geoexp.config.case import Column, StrictModel


class ColumnSource(StrictModel):
    """How the training file gave a column, so that `predict` reads it in the same way.

    `unit` and `replace` are the settings `data.units` and `data.replace`. A column that no case
    declares has an unknown unit unless its header states one. `range` is that of its values.
    `homonyms` are the file's other names that differ from this one in letter case only.
    `within` is `data.within`, for the AGS heading that gave the rows.
    """

    header: str
    is_declared: bool = True
    unit: str | None = None
    replace: dict[str, float | None] = {}
    range: tuple[float, float] | None = None
    homonyms: tuple[str, ...] = ()
    within: float | None = None


class SchemaColumn(Column):
    """A column's declaration, with its `source` once a file has given it."""

    model_config = ConfigDict(from_attributes=True)

    source: ColumnSource | None = None


def get_source(spec: Column) -> ColumnSource | None:
    return spec.source if isinstance(spec, SchemaColumn) else None


class Target(StrictModel):
    """If `ordered`, `classes` run from best to worst. A numeric target has no classes."""

    name: str
    label: str
    unit: str
    classes: tuple[str, ...]
    ordered: bool
    positive_class: str | None = None

    @property
    def positive_index(self) -> int | None:
        return self.classes.index(self.positive_class) if self.positive_class else None


class InputSchema(StrictModel):
    """How to read new rows. They must have the `required` columns, and may lack the `optional`.

    `specs` describes every known column, and `categories` has the labels seen in each text column.
    """

    specs: dict[str, SchemaColumn]
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    categories: dict[str, tuple[str, ...]] = {}

    @classmethod
    def from_frame(
        cls, frame: pd.DataFrame, specs: Mapping[str, Column], required: Sequence[str]
    ) -> Self:
        """The other columns of the training rows in `frame` are optional."""
        return cls(
            specs={name: SchemaColumn.model_validate(spec) for name, spec in specs.items()},
            required=tuple(required),
            optional=tuple(name for name in frame if name not in required),
            categories={n: tuple(frame[n].dropna().unique()) for n in required if specs[n].text},
        )


class TableSchema(StrictModel):
    """The metadata of a training table, without its rows.

    `resolved_names` has the column of each variable of `model.formula`, and `minimums` the least
    value of each numeric input.
    """

    specs: dict[str, Column]
    inputs: tuple[str, ...]
    target: Target
    resolved_names: dict[str, str] = {}
    minimums: dict[str, float] = {}
    site_column: str | None
    is_synthetic: bool
