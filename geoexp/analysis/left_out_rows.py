"""The rows for which a formula gives no number, and the reasons."""

from collections.abc import Iterator

import pandas as pd

from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.experiment.external import find_external_rows, restore_row_numbers
from geoexp.results.result_table import ResultTable, make_result_table


def make_left_out_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    """With an external test file, each file has its own table, since their row numbers overlap."""
    reasons = pd.concat([result.setup.left_out, *(fold.left_out for fold in result.folds)])
    reasons = reasons[~reasons.index.duplicated()].sort_index()
    is_training = ~find_external_rows(reasons.index) & bool(result.setup.job.evaluation.path)
    frame = pd.DataFrame({"row": restore_row_numbers(reasons.index), "reason": reasons.to_numpy()})
    for name, mask in (("left_out", ~is_training), ("left_out_of_training", is_training)):
        if mask.any():
            caption = "Rows that the formula cannot compute, which are neither fitted nor scored"
            yield make_result_table(name, caption, frame[mask], printed=False)
