"""The base class of a case's analysis."""

from collections.abc import Iterator
from typing import ClassVar

import pandas as pd

from geoexp.config.job import Job
from geoexp.data.source_files import SourceCache
from geoexp.data.table import Table
from geoexp.evaluation.splits import Split
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.experiment.setup import ExperimentSetup
from geoexp.prediction.predictor import Predictor
from geoexp.results.result_table import ResultTable


class CaseAnalysis:
    """Created before training, so the constructor validates any additional input."""

    required_columns: ClassVar[tuple[str, ...]] = ()

    def __init__(self, job: Job, table: Table, sources: SourceCache) -> None:
        self.job, self.table, self.sources = job, table, sources

    def analyze_data(self) -> Iterator[ResultTable]:
        """Tables that need no model. `geoexp describe` writes these too."""
        return iter(())

    def probe_fold(
        self, predictor: Predictor, setup: ExperimentSetup, split: Split
    ) -> pd.DataFrame | None:
        """Something measured on one fold's model, handed back in that fold's `probe_result`."""
        return None

    def analyze_results(self, result: ExperimentResult) -> Iterator[ResultTable]:
        return iter(())
