"""A stored table and its chart, so that a report never has to train."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import pandas as pd
from pydantic import Field

from geoexp.config.case import StrictModel

FINAL_MODEL = "for the model fitted on all rows"


class Chart(StrictModel):
    """Columns of the table by role. Each `panel` value gets axes, and each `series` a colour.

    `band` names the bounds around the first of `lines`, which are error bars if it has `markers`.
    Among many series, only the one named by `highlight` has the band.
    `reference` is a horizontal line's value, or `diagonal` for y = x on the unit square.
    """

    kind: Literal["curves", "bars", "boxes", "swarm", "response"] = "curves"
    x: str
    lines: tuple[str, ...] = ()
    points: tuple[str, ...] = ()
    x_label: str = ""
    y_label: str = ""
    series: str | None = None
    panel: str | None = None
    log: Literal["", "x", "y", "xy"] = ""
    band: tuple[str, str] | None = None
    band_label: str = "95 % interval"
    highlight: str | None = None
    markers: bool = False
    reference: float | Literal["diagonal"] | None = None


class TableMetadata(StrictModel):
    """`scope` decides how a comparison shows the table: a `data` table once, `models` tables
    concatenated, a `best` table for the best model that has it, and a `run` table only on its
    run's page. Unless `printed`, it is CSV only. `text_columns` stay text when the CSV is read.
    """

    name: Annotated[str, Field(pattern=r"^\w+$")]
    caption: str
    chart: Chart | None = None
    scope: Literal["run", "data", "models", "best"] = "run"
    printed: bool = True
    text_columns: tuple[str, ...] = ("group",)


@dataclass(frozen=True)
class ResultTable:
    metadata: TableMetadata
    frame: pd.DataFrame


def make_result_table(name: str, caption: str, frame: pd.DataFrame, **options: Any) -> ResultTable:
    text_columns = tuple(frame.select_dtypes("str").columns)
    metadata = TableMetadata(name=name, caption=caption, text_columns=text_columns, **options)
    return ResultTable(metadata, frame.reset_index(drop=True))


def make_line_table(name: str, caption: str, frame: pd.DataFrame, **options: Any) -> ResultTable:
    """A table that is shown only as a chart of its other columns against the first."""
    x, *lines = frame.columns
    chart = Chart(x=x, lines=tuple(lines), **options)
    return make_result_table(name, caption, frame, chart=chart, printed=False)


def make_bar_table(name: str, caption: str, frame: pd.DataFrame, **options: Any) -> ResultTable:
    """A printed table with a bar chart of its second column against the first."""
    chart = Chart(kind="bars", x=frame.columns[0], lines=(frame.columns[1],))
    return make_result_table(name, caption, frame, chart=chart, **options)


def make_convergence_table(caption: str, costs: list[float], cost_label: str) -> ResultTable:
    frame = pd.DataFrame({"iteration": range(1, len(costs) + 1), "best": costs})
    return make_line_table("convergence", caption, frame, y_label=f"Best {cost_label}")
