"""What an estimator's fit receives and reports."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from geoexp.arrays import Floats, Ints

type TrialRunner = Callable[[dict[str, Any], bool], Trial]


@dataclass(frozen=True)
class TrainingRows:
    """For classification, `y` holds indices below `class_count`; for regression that is 0."""

    X: Floats
    y: Any
    weights: Floats
    groups: Ints
    class_count: int = 0
    validation: TrainingRows | None = None

    def select_rows(self, indices: Ints) -> TrainingRows:
        X, y = self.X[indices], self.y[indices]
        return TrainingRows(X, y, self.weights[indices], self.groups[indices], self.class_count)

    @property
    def strata(self) -> Ints | None:
        return self.y if self.class_count else None


@dataclass(frozen=True)
class Trial:
    """A candidate's predictions on held-out rows. A pruned candidate was stopped early."""

    predicted: Floats
    is_pruned: bool = False


@dataclass(frozen=True)
class FitDescription:
    """What a fitted estimator reports about itself.

    `fitted_constants` names the `constants` that were estimated. `chosen_settings` were selected
    by `fit`, and stay fixed in the refits that calibrate intervals. `method` is a noun phrase for
    a paper's methods, with only what this fit did, and `libraries` the distributions that it used.
    """

    constants: dict[str, float] = field(default_factory=dict)
    fitted_constants: list[str] = field(default_factory=list)
    chosen_settings: dict[str, Any] = field(default_factory=dict)
    assumptions: list[str] = field(default_factory=list)
    convergence: list[float] = field(default_factory=list)
    unreported_settings: tuple[str, ...] = ()
    method: str = ""
    libraries: tuple[str, ...] = ()
    predicts_median: bool = False
