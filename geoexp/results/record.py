"""Everything that a report needs of one run."""

from dataclasses import dataclass

import pandas as pd

from geoexp.config.job import Job
from geoexp.results.metrics import RunMetrics
from geoexp.results.result_table import ResultTable
lazy from geoexp.evaluation.metrics import Scorer


@dataclass(frozen=True)
class RunRecord:
    config: Job
    metrics: RunMetrics
    predictions: pd.DataFrame
    tables: list[ResultTable]

    @property
    def scorer(self) -> Scorer:
        return Scorer.from_target(self.metrics.target, self.config.evaluation.metric)

    def get_table(self, name: str) -> ResultTable | None:
        return next((table for table in self.tables if table.metadata.name == name), None)
