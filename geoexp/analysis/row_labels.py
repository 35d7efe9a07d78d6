"""Labels of the test rows, by which a report breaks down the scores."""

from collections.abc import Iterator

import pandas as pd

from geoexp.evaluation.scores import SCORE_PROPERTIES
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.experiment.external import restore_row_numbers
from geoexp.results.result_table import ResultTable, make_result_table


def make_row_label_tables(result: ExperimentResult) -> Iterator[ResultTable]:
    setup, table = result.setup, result.setup.table
    test_rows = result.test_rows["row"].drop_duplicates().sort_values()
    is_imputed = result.final.find_imputed_rows(setup.dataset.frame.loc[test_rows])
    if is_imputed.any() and not is_imputed.all():
        labels = is_imputed.map({False: "complete", True: "imputed"})
        yield _make_label_table("imputed", "Whether an input was imputed", "Inputs", labels)
    if column := table.breakdown_column:
        values = table.frame.loc[test_rows, column]
        yield _make_label_table("breakdown", column, table.format_heading(column), values)


def _make_label_table(name: str, subject: str, heading: str, labels: pd.Series) -> ResultTable:
    heading = (
        f"{heading} (label)" if heading in ("row", "rows", "Model", *SCORE_PROPERTIES) else heading
    )
    frame = pd.DataFrame({"row": restore_row_numbers(labels.index), heading: labels})
    return make_result_table(f"{name}_labels", f"{subject}, by test row", frame, printed=False)
