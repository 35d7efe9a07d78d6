"""A trained model as one formula on its input columns, in the target's unit."""

from collections.abc import Mapping

import numpy as np

from geoexp.config.case import Column
from geoexp.expressions import Expression, quote_label, quote_name
from geoexp.expressions.linear import make_linear_expression
from geoexp.expressions.nodes import ExpressionLimitError
from geoexp.prediction.predictor import Predictor
from geoexp.preprocessing.preprocessor import Preprocessor


def get_closed_form(predictor: Predictor, is_bounded: bool = True) -> Expression | None:
    """The formula that gives the predictor's values, or for two classes its positive class.

    A blank input gives no number, unless the model imputed that column in training. Derived columns
    are named terms. Without `is_bounded`, the limits of `get_output_limits` are left out.
    """
    pipeline = predictor.pipeline
    # After multiple imputation, each pattern of blanks has its own coefficients.
    if len(pipeline.members_) > 1:
        return None
    try:
        expression = pipeline.fitted_estimator.get_expression()
        if expression is None:
            return None
        expression = _decode_output(substitute_inputs(expression, predictor), predictor, is_bounded)
        # Parsing applies the limits that `model.formula` has.
        return Expression.from_text(str(expression))
    except ExpressionLimitError:
        return None


def get_output_limits(predictor: Predictor) -> tuple[float, float]:
    """The limits that can change a prediction; infinite where there is none."""
    estimator = predictor.pipeline.fitted_estimator
    if predictor.target.classes or estimator.is_unbounded:
        return -np.inf, np.inf
    low, high = predictor.pipeline.output_bounds_
    # The bundled formulas are never negative, and their floor only keeps 0 out of a logarithm.
    return -np.inf if estimator.is_formula else low, high


def substitute_inputs(expression: Expression, predictor: Predictor) -> Expression:
    """`expression`, in the estimator's inputs, as one in the table's columns."""
    preprocessor = predictor.pipeline.fitted_preprocessor
    if components := preprocessor.components_:
        slopes = components.compute_coefficients() / components.scaling.spread[:, None]
        scores = {
            f"F{number}": make_linear_expression(
                -components.scaling.centre @ column,
                dict(zip(components.names, column, strict=True)),
            )
            for number, column in enumerate(slopes.T, 1)
        }
        expression = expression.substitute_variables(scores)
    has_blanks = predictor.training.frame.isna().any() & (not preprocessor.keeps_raw_values)
    inputs = {}
    for index, name in enumerate(preprocessor.numeric_columns):
        text = _format_limits(quote_name(name), *_get_input_limits(preprocessor, index))
        inputs[name] = (
            f"coalesce({text}, {preprocessor.centre_[index]})" if has_blanks[name] else text
        )
    for name, labels in preprocessor.levels_.items():
        for label in labels:
            text = f"{quote_name(name)} == {quote_label(label)}"
            inputs[f"{name} = {label}"] = f"coalesce({text}, 0)" if has_blanks[name] else text
    expression = expression.substitute_variables(
        {n: Expression.from_text(text) for n, text in inputs.items()}
    )
    return _define_derived_columns(expression, predictor.schema.specs)


def _get_input_limits(preprocessor: Preprocessor, index: int) -> tuple[float, float]:
    name = preprocessor.numeric_columns[index]
    low, high = preprocessor.input_bounds.get(name, (-np.inf, np.inf))
    if preprocessor.options.outliers == "clip":
        return max(low, preprocessor.low_[index]), min(high, preprocessor.high_[index])
    return low, high


def _decode_output(expression: Expression, predictor: Predictor, is_bounded: bool) -> Expression:
    pipeline, target, text = predictor.pipeline, predictor.target, "y"
    if target.classes:
        # Format 1 has no positive class.
        positive_index = target.classes.index(target.positive_class or target.classes[-1])
        text = "y" if positive_index == pipeline.fitted_estimator.positive_index else "not y"
    elif pipeline.fits_logarithm:
        text = f"{pipeline.log_reference_}*exp(y)"
    text = _format_limits(text, *get_output_limits(predictor)) if is_bounded else text
    return Expression.from_text(text).substitute_variables({"y": expression})


def _define_derived_columns(expression: Expression, specs: Mapping[str, Column]) -> Expression:
    definitions = {
        name: _define_derived_columns(Expression.from_text(formula), specs)
        for name in expression.variables
        if (formula := specs[name].formula)
    }
    return expression.define_terms(definitions)


def _format_limits(text: str, low: float, high: float) -> str:
    text = f"max({text}, {low})" if np.isfinite(low) else text
    return f"min({text}, {high})" if np.isfinite(high) else text
