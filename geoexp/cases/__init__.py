"""Tables and figures that are specific to one paper. A case's YAML selects them with `extras`."""

from pkgutil import resolve_name

from geoexp.cases.base import CaseAnalysis
from geoexp.config.job import Job
from geoexp.data.source_files import SourceCache
from geoexp.data.table import Table
from geoexp.errors import UserError, suggest_name

_ANALYSIS_CLASSES = {
    "pressuremeter": "PressuremeterAnalysis",
    "bevameter": "BevameterAnalysis",
    "tbm": "TunnelAnalysis",
    "swcc": "RetentionAnalysis",
}


def create_case_analysis(
    job: Job, table: Table, sources: SourceCache | None = None
) -> CaseAnalysis:
    """The case's analysis, if the table has the target and the inputs that it requires."""
    sources = sources or SourceCache()
    if (name := job.case.extras) is None:
        return CaseAnalysis(job, table, sources)
    if name not in _ANALYSIS_CLASSES:
        raise UserError(
            f"case.extras: there is no '{name}'. {suggest_name(name, _ANALYSIS_CLASSES)}"
        )
    kind: type[CaseAnalysis] = resolve_name(f"{__name__}.{name}:{_ANALYSIS_CLASSES[name]}")
    applies = table.target == job.case.target and set(kind.required_columns) <= set(table.inputs)
    return kind(job, table, sources) if applies else CaseAnalysis(job, table, sources)
