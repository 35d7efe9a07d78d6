"""Builds the expression of a linear model."""

from collections.abc import Mapping

from geoexp.expressions.expression import Expression
from geoexp.expressions.nodes import Name, make_call, make_number


def make_linear_expression(intercept: float, slopes: Mapping[str, float]) -> Expression:
    """`intercept` plus each variable times its slope, without those whose slope is 0."""
    products = [make_call("*", make_number(b), Name(name)) for name, b in slopes.items() if b]
    constant = make_number(intercept)
    return Expression(make_call("+", constant, *products) if products else constant)
