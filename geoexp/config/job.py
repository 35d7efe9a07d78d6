"""The schema of a job. A key that is not here, or in a model's YAML, is a mistake."""

from typing import Annotated, Any, Literal

from pydantic import Field, PositiveInt

from geoexp.config.case import Case, StrictModel
from geoexp.config.data import Data
from geoexp.config.evaluation import Evaluation
from geoexp.config.model import Model, Optimizer, Prepare


class PublishedTable(StrictModel):
    caption: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


class Study(StrictModel):
    """A paper's study: the overrides of all runs and of each, and the figures that it prints."""

    about: str
    common: tuple[str, ...] = ()
    runs: dict[str, tuple[str, ...]]
    published: dict[str, dict[str, float]] = {}
    tables: tuple[PublishedTable, ...] = ()


class Invocation(StrictModel):
    """The command line that planned a job, and the directory that its relative paths start from."""

    command: str
    working_directory: str


class OutputOptions(StrictModel):
    """The keys of a job that also apply where a report is written without training."""

    n_jobs: int = -1
    figures: bool = True


class Job(StrictModel):
    case: Case
    data: Data = Data()
    prepare: Prepare = Prepare()
    model: Model
    optimizer: Optimizer
    evaluation: Evaluation
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    out: str | None = None
    n_jobs: PositiveInt | Literal[-1] = -1
    device: Annotated[str, Field(pattern=r"^(cpu|cuda(:\d+)?)$")] = "cpu"
    explain: bool = False
    figures: bool = True
    label: str | None = None
    study: Study | None = None
    config_dir: str | None = None
    invocation: Invocation | None = None

    @property
    def model_label(self) -> str:
        """The name in tables. `model=rf optimizer=pso` is pso_rf."""
        prefix = "" if self.optimizer.name == "none" else f"{self.optimizer.name}_"
        return self.label or prefix + self.model.name

    @property
    def output_options(self) -> OutputOptions:
        return OutputOptions(n_jobs=self.n_jobs, figures=self.figures)

    def dump_result_settings(self) -> dict[str, Any]:
        """The settings that can change a result."""
        exclude = {"out", "study", "config_dir", "invocation", *OutputOptions.model_fields}
        return self.model_dump(mode="json", exclude=exclude)
