"""A model's prediction as spreadsheet formulas: a closed form, or a multilayer net."""

from collections.abc import Iterator

import numpy as np

from geoexp.errors import UserError
from geoexp.estimators.neural.multilayer import Net
from geoexp.export.grid import Grid, format_clip, format_number, format_range, format_scaling
from geoexp.expressions import Expression, quote_name
from geoexp.prediction.closed_form import get_closed_form, substitute_inputs
from geoexp.prediction.predictor import Predictor

MAX_NET_UNITS = 2000
_ACTIVATIONS = {"tanh": "TANH({})", "sigmoid": "(1+TANH(({})/2))/2"}


def get_model_expressions(predictor: Predictor, model_name: str) -> list[Expression]:
    """The closed form alone, or each input of a net."""
    if expression := get_closed_form(predictor, is_bounded=False):
        return [expression]
    pipeline, net = predictor.pipeline, predictor.pipeline.fitted_estimator
    if not isinstance(net, Net) or predictor.target.classes or len(pipeline.members_) > 1:
        raise UserError(
            f"This run's model, {model_name}, has no closed form, so a workbook cannot compute it. "
            "Export an equation, a formula, linear, power_law or a multilayer regression net, "
            "without prepare.impute=multiple. For any model, predict out=DIR writes a calculation "
            "sheet."
        )
    if (unit_count := len(net.weights_) * sum(net.layers_.sizes[1:])) > MAX_NET_UNITS:
        raise UserError(
            f"{model_name} has {unit_count:,} units in all its members, and a workbook takes "
            f"{MAX_NET_UNITS:,}. Train it with a lower model.members or model.hidden."
        )
    names = (Expression.from_text(quote_name(name)) for name in net.column_names)
    return [substitute_inputs(name, predictor) for name in names]


def add_model_output(
    grid: Grid, predictor: Predictor, expressions: list[Expression], references: dict[str, str]
) -> tuple[str, list[str]]:
    """The formula of the output before its limits, and conditions for a guard's value."""
    formulas = [grid.add_expression(expression, references) for expression in expressions]
    pipeline, net = predictor.pipeline, predictor.pipeline.fitted_estimator
    if not isinstance(net, Net):
        return formulas[0], []
    inputs = [grid.add_column(f"input {n}", text) for n, text in enumerate(formulas, 1)]
    # Multiplying by 1 turns the empty text of a failed cell into an error.
    scaled = [format_scaling(f"1*{cell}", net.scaling_, index) for index, cell in enumerate(inputs)]
    features = grid.add_columns("scaled input", [*scaled, *_format_ranks(grid, net, inputs)])
    outputs = grid.add_columns("net", list(_add_members(grid, net, features)))
    mean = (
        f"IF(COUNT({format_range(features)})={len(features)},AVERAGE({format_range(outputs)}),NA())"
    )
    cell = grid.add_column("mean of the nets", mean)
    limits = [format_number(x) for x in net.output_bounds_ if x and np.isfinite(x)]
    guards = [f"ABS({cell}/{limit}-1)<1E-9" for limit in limits]
    if pipeline.fits_logarithm:
        return f"{format_number(pipeline.log_reference_)}*EXP({cell})", guards
    return f"1*{cell}", guards


def _format_ranks(grid: Grid, net: Net, inputs: list[str]) -> Iterator[str]:
    """Each span between two quantiles adds from -1 to 1, by where the value lies."""
    if not net.ranks_:
        return
    for column, knots in zip(net.ranks_.columns, net.ranks_.quantiles, strict=True):
        x, label = f"(1*{inputs[column]})", f"quantiles of input {column + 1}"
        low, high = grid.add_constants(label, knots[:-1]), grid.add_constants(label, knots[1:])
        inside = f"({x}>{low})*({x}<{high})*(2*{x}-{low}-{high})/({high}-{low}+({high}={low}))"
        yield f"SQRT(3)/{len(knots) - 1}*SUMPRODUCT(({x}>={high})-({x}<={low})+{inside})"


def _add_members(grid: Grid, net: Net, features: list[str]) -> Iterator[str]:
    """Adds each member's hidden units, and yields the formula of its output."""
    scaler, layers = net.target_, list(net.layers_.split_weights(net.weights_.astype(float)))
    assert scaler is not None
    for member in range(len(net.weights_)):
        cells = features
        for depth, (matrices, biases) in enumerate(layers, 1):
            label = f"net {member + 1}, layer {depth}"
            sums = [
                f"SUMPRODUCT({format_range(cells)},{grid.add_constants(label, row)})"
                f"+{format_number(bias)}"
                for row, bias in zip(matrices[member], biases[member], strict=True)
            ]
            if depth < len(layers):
                template = _ACTIVATIONS[net.layers_.activation]
                cells = grid.add_columns(f"{label}, unit", [template.format(x) for x in sums])
        value = f"({sums[0]})*{format_number(scaler.spread[0])}+{format_number(scaler.centre[0])}"
        if knee := scaler.knee[0]:
            value = f"SINH({format_clip(value, -30, 30)})*{format_number(knee)}"
        yield format_clip(value, *net.output_bounds_)
