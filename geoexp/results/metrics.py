"""The schema of metrics.json. Its keys are public; see docs/run-folder.md."""

from typing import Annotated, Any

from pydantic import ConfigDict, Field

from geoexp.config.case import StrictModel
from geoexp.results.equation import EquationSummary
from geoexp.results.result_table import TableMetadata
from geoexp.schema import Target

FORMAT_VERSION = 2

# Absent from the file where it is undefined.
OptionalFloat = Annotated[float | None, Field(exclude_if=lambda value: value is None)]


class Score(StrictModel):
    """`sd` is across repeats, and `low` and `high` bound the 95 % interval."""

    value: float
    sd: OptionalFloat = None
    low: OptionalFloat = None
    high: OptionalFloat = None


class DataSummary(StrictModel):
    name: str
    sha256: str
    synthetic: bool
    credit: str
    caveats: str = ""
    rows: int
    groups: int
    grouping: str


class FitSummary(StrictModel):
    """Hyperparameters, fitted constants and selected inputs of one fit."""

    chosen: dict[str, Any]
    on_bound: list[str]
    constants: dict[str, float]
    inner_scores: dict[str, float]
    inputs: list[str]
    outliers_dropped: int


class FoldSummary(FitSummary):
    repeat: int
    fold: str
    scores: dict[str, float]


class ModelDescription(StrictModel):
    """The final model's settings and constants, by how each got its value."""

    fixed_settings: dict[str, Any]
    tuned_settings: list[str]
    fitted_constants: list[str]
    method: str = ""
    libraries: tuple[str, ...] = ()
    imputed_rows: int = 0
    predicts_median: bool = False


class ResistanceFactor(StrictModel):
    """φ with its 95 % interval, and the statistics on held-out sites. `by` is the site column.

    The factored resistance is above the measured capacity on `exceeded` of the `rows`.
    `is_pooled` marks release 0.1.0's φ, which counted rows instead of sites and is unsafe.
    """

    phi: float
    low: OptionalFloat = None
    high: OptionalFloat = None
    bias: float
    cov: float
    r2: OptionalFloat = None
    sites: int
    by: str | None = None
    rows: int | None = None
    exceeded: int | None = None
    is_pooled: bool = False

    @property
    def efficiency(self) -> float:
        """φ/λ: the share of the mean measured capacity that a design may use."""
        return self.phi / self.bias


class SiteScores(StrictModel):
    """Scores with whole sites held out. `by` is the site column."""

    by: str | None
    sites: int
    scores: dict[str, Score]


class RangeCheck(StrictModel):
    """The share of test rows that are in range, and of shuffled rows that are not."""

    held_out_pass: float
    shuffled_fail: float


class RunMetrics(StrictModel):
    """`scores` is keyed by split, then by score name.

    `new_sites` is set where the evaluation's split divides sites. `caught` is the share of each
    class's test rows whose `worst_plausible` is that class or a worse one.
    """

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    format: int = FORMAT_VERSION
    id: str
    fingerprint: str
    file_hashes: dict[str, str] = Field({})
    settings: dict[str, Any] = Field({})
    finished: str
    seconds: float
    case: str
    model: str
    description: ModelDescription
    data: DataSummary
    target: Target
    inputs: list[str]
    scores: dict[str, dict[str, Score]]
    random_split: dict[str, Score] | None
    equation: EquationSummary | None = None
    folds: list[FoldSummary]
    final: FitSummary
    convergence: list[float]
    design: ResistanceFactor | None
    missing_factor_reason: str | None = None
    new_sites: SiteScores | None = None
    range_check: RangeCheck | None = None
    caught: dict[str, float] = Field({})
    notes: list[str]
    prediction_rows: int
    versions: dict[str, str]
    tables: Annotated[list[TableMetadata], Field(alias="exhibits")]
