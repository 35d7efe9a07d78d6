"""Describes the saved model's closed form, for equation.txt and the report."""

from math import ceil, isfinite

from geoexp.experiment.external import find_external_rows
from geoexp.experiment.setup import ExperimentSetup
from geoexp.prediction.closed_form import get_closed_form, get_output_limits
from geoexp.prediction.predictor import Predictor
from geoexp.results.equation import EquationSummary, EquationVariable

_MAX_CHECKED_ROWS = 5000


def summarize_equation(setup: ExperimentSetup, predictor: Predictor) -> EquationSummary | None:
    formula, printed = get_closed_form(predictor), get_closed_form(predictor, is_bounded=False)
    if formula is None or printed is None:
        return None
    table, specs = setup.table, predictor.schema.specs
    frame = table.frame[~find_external_rows(table.frame.index)]
    sample = frame.iloc[:: ceil(len(frame) / _MAX_CHECKED_ROWS)]
    estimator = predictor.pipeline.fitted_estimator
    validity = getattr(estimator, "validity", None) or {}

    def describe_variable(name: str) -> EquationVariable:
        spec, values = specs[name], frame.reindex(columns=[name])[name].dropna()
        # A column that no case declares is named by its header, and labelled without its unit.
        symbol = spec.symbol or (name if name in setup.job.case.columns else spec.label or name)
        return EquationVariable(
            name=name,
            symbol=symbol,
            label="" if spec.label == symbol else spec.label,
            unit=spec.unit,
            range=None if spec.text or values.empty else (values.min(), values.max()),
            published_range=validity.get(name),
            categories=tuple(sorted(values.unique())) if spec.text else (),
        )

    derived = [name for name, _ in printed.terms if name in specs and specs[name].formula]
    typed_names = {column: name for name, column in table.resolved_names.items()}
    minimum, maximum = (x if isfinite(x) else None for x in get_output_limits(predictor))
    names = dict.fromkeys([*derived, *printed.variables, *(n for n in validity if n in specs)])
    return EquationSummary(
        formula=str(formula.rename_variables(typed_names)),
        printed_formula=str(printed),
        digits=printed.choose_digits(sample.reindex(columns=printed.variables)),
        minimum=minimum,
        maximum=maximum,
        target=describe_variable(table.target),
        variables=tuple(map(describe_variable, names)),
        source=getattr(estimator, "source", ""),
        is_fitted=not estimator.is_formula or bool(estimator.describe_fit().fitted_constants),
    )
