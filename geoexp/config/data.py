"""The `data` settings: the source of a table, and how to read it."""

from typing import Literal

from pydantic import FiniteFloat, NonNegativeFloat, PositiveInt

from geoexp.config.case import StrictModel, Task


class Download(StrictModel):
    file: str
    url: str
    sha256: str


class Data(StrictModel):
    name: str | None = None
    about: str = ""
    case: str | None = None
    synthetic: bool = False
    credit: str = ""
    caveats: str = ""
    downloads: tuple[Download, ...] = ()
    path: str | tuple[str, ...] | None = None
    target: str | None = None
    features: tuple[str, ...] | None = None
    group: str | None = None
    curve: str | None = None
    task: Task | None = None
    positive_class: str | None = None
    derived_columns: dict[str, str] = {}
    filter: str | None = None
    within: NonNegativeFloat | None = None
    columns: dict[str, str] = {}
    units: dict[str, str] = {}
    replace: dict[str, FiniteFloat | None] = {}
    categorical: tuple[str, ...] = ()
    sheet: str | None = None
    header: PositiveInt | None = None
    decimal: Literal[".", ","] | None = None
    encoding: str | None = None
