"""The analyses of a finished experiment. Each yields no table where it does not apply."""

from collections.abc import Callable, Iterable

from geoexp.analysis.ags_join import make_join_tables
from geoexp.analysis.design_tables import make_design_tables
from geoexp.analysis.fit_tables import make_fit_tables
from geoexp.analysis.learning_curve import make_learning_curve
from geoexp.analysis.left_out_rows import make_left_out_tables
from geoexp.analysis.response_curves import make_response_curves
from geoexp.analysis.row_labels import make_row_label_tables
from geoexp.analysis.shap_values import make_shap_tables
from geoexp.analysis.site_tests import make_site_test_tables
from geoexp.analysis.trend_violations import make_trend_tables
from geoexp.experiment.cross_validation import ExperimentResult
from geoexp.results.result_table import ResultTable

_ANALYSES: tuple[Callable[[ExperimentResult], Iterable[ResultTable]], ...] = (
    make_fit_tables,
    lambda result: make_join_tables(result.setup.table),
    make_design_tables,
    make_site_test_tables,
    make_trend_tables,
    make_left_out_tables,
    make_row_label_tables,
    make_learning_curve,
    make_response_curves,
    make_shap_tables,
)


def make_analysis_tables(result: ExperimentResult) -> list[ResultTable]:
    return [table for make_tables in _ANALYSES for table in make_tables(result)]
