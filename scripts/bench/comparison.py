"""One piece of work, done by geoexp and by a peer."""

from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter

import pandas as pd

from geoexp.experiment.setup import ExperimentSetup, set_up_experiment
from geoexp.paths import DATA_DIRECTORY
from geoexp.planning.plan import make_plan


@dataclass(frozen=True)
class Measurement:
    """`error` is of the result, so that lower is better."""

    seconds: float
    error: float


@dataclass(frozen=True)
class PeerComparison:
    """`tolerance` is how much more error geoexp may have, as a share of the peer's."""

    work: str
    peer: str
    target: float
    product: Measurement
    reference: Measurement
    tolerance: float

    @property
    def ratio(self) -> float:
        return self.reference.seconds / self.product.seconds

    @property
    def is_within_tolerance(self) -> bool:
        return self.product.error <= (1 + self.tolerance) * self.reference.error


def measure_time(work: Callable[[], float]) -> Measurement:
    """The best of three, if one is short enough for imports and warming up to matter."""
    measurements: list[Measurement] = []
    while len(measurements) < 3 and sum(item.seconds for item in measurements) < 20:
        started = perf_counter()
        error = float(work())
        measurements.append(Measurement(perf_counter() - started, error))
    return min(measurements, key=lambda item: item.seconds)


def set_up_first_job(*settings: str) -> ExperimentSetup:
    return set_up_experiment(make_plan(settings).jobs[0])


def read_synthetic(case: str) -> pd.DataFrame:
    return pd.read_csv(DATA_DIRECTORY / f"{case}_synthetic.csv")
