"""The TBM paper's analysis: shares of classes and lithologies in training and test rows."""

from collections.abc import Iterator

import pandas as pd

from geoexp.cases.base import CaseAnalysis
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.results.result_table import Chart, ResultTable, make_result_table


class TunnelAnalysis(CaseAnalysis):
    def analyze_results(self, result: ExperimentResult) -> Iterator[ResultTable]:
        parts, frame = result.setup.splits[0].parts, self.table.frame
        for name in frame.columns.intersection([self.table.target, "lithology"]):
            shares = pd.DataFrame(
                {
                    part: 100 * frame[name].iloc[rows].value_counts(normalize=True)
                    for part, rows in parts.items()
                }
            )
            table = shares.fillna(0).sort_index().reset_index(names=name)
            chart = Chart(kind="bars", x=name, lines=tuple(parts), y_label="Share of rows (%)")
            caption = f"Shares of {name.replace('_', ' ')} in the first split, in per cent"
            yield make_result_table(f"{name}_shares", caption, table, chart=chart, scope="data")
