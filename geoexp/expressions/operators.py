"""Every operator and function: its value, its derivative and its domain. NaN means no number."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import reduce
from math import inf
from typing import Any

import numpy as np

from geoexp.expressions.nodes import Call, Node


class Precedence(IntEnum):
    OR = 1
    AND = 2
    NOT = 3
    COMPARISON = 4
    SUM = 5
    NEGATION = 6
    PRODUCT = 7
    POWER = 8
    ATOM = 9


@dataclass(frozen=True)
class Operator:
    """`differentiate` maps the value and the operands to the partial derivative by each operand.

    A `propagates_nan` operator has no value wherever an operand has none. `violation` is the
    reason given where finite operands yield no number.
    """

    compute: Callable[..., Any]
    differentiate: Callable[..., Sequence[Any]] | None = None
    operand_count: tuple[int, float] = (1, 1)
    precedence: Precedence = Precedence.ATOM
    propagates_nan: bool = True
    is_condition: bool = False
    violation: str = "overflows"


def _fold_operands(function: Callable[[Any, Any], Any]) -> Callable[..., Any]:
    return lambda *operands: reduce(function, operands)


def _differentiate_product(value: Any, *factors: Any) -> list[Any]:
    others = (factors[:index] + factors[index + 1 :] for index in range(len(factors)))
    return [reduce(np.multiply, group) for group in others]


def _differentiate_selection(value: Any, *operands: Any) -> list[Any]:
    """1 for the first operand that equals the value."""
    matches = np.array(np.broadcast_arrays(*(operand == value for operand in operands)))
    return list(matches & (matches.cumsum(axis=0) == 1))


def _compute_and(*operands: Any) -> Any:
    """Three-valued: one false operand decides, whatever is missing."""
    is_false = reduce(np.logical_or, [operand == 0 for operand in operands])
    return np.where(is_false, 0.0, 1 + sum(0 * operand for operand in operands))


def _make_function(
    compute: Callable[[Any], Any], derivative: Callable[[Any], Any], violation: str = "overflows"
) -> Operator:
    return Operator(compute, lambda value, x: [derivative(x)], violation=violation)


def _make_comparison(compare: Callable[[Any, Any], Any]) -> Operator:
    return Operator(compare, precedence=Precedence.COMPARISON, is_condition=True)


_NOT_POSITIVE = "takes the logarithm of zero or a negative number"
_BEYOND_ONE = "needs an argument between -1 and 1"

FUNCTIONS = {
    "abs": _make_function(np.abs, np.sign),
    "sqrt": _make_function(
        np.sqrt, lambda x: 0.5 / np.sqrt(x), "takes the square root of a negative number"
    ),
    "exp": _make_function(np.exp, np.exp),
    "ln": _make_function(np.log, np.reciprocal, _NOT_POSITIVE),
    "log10": _make_function(np.log10, lambda x: 1 / (x * np.log(10)), _NOT_POSITIVE),
    "log2": _make_function(np.log2, lambda x: 1 / (x * np.log(2)), _NOT_POSITIVE),
    "sin": _make_function(np.sin, np.cos),
    "cos": _make_function(np.cos, lambda x: -np.sin(x)),
    "tan": _make_function(np.tan, lambda x: np.cos(x) ** -2),
    "asin": _make_function(np.arcsin, lambda x: (1 - x**2) ** -0.5, _BEYOND_ONE),
    "acos": _make_function(np.arccos, lambda x: -((1 - x**2) ** -0.5), _BEYOND_ONE),
    "atan": _make_function(np.arctan, lambda x: 1 / (1 + x**2)),
    "sinh": _make_function(np.sinh, np.cosh),
    "cosh": _make_function(np.cosh, np.sinh),
    "tanh": _make_function(np.tanh, lambda x: np.cosh(x) ** -2),
    "asinh": _make_function(np.arcsinh, lambda x: (1 + x**2) ** -0.5),
    "radians": _make_function(np.radians, lambda x: np.pi / 180),
    "degrees": _make_function(np.degrees, lambda x: 180 / np.pi),
    "floor": Operator(np.floor),
    "ceil": Operator(np.ceil),
    "pi": Operator(lambda: np.pi, operand_count=(0, 0)),
    "min": Operator(_fold_operands(np.minimum), _differentiate_selection, (2, inf)),
    "max": Operator(_fold_operands(np.maximum), _differentiate_selection, (2, inf)),
    "where": Operator(
        lambda condition, a, b: np.where(condition == 0, b, a) + 0 * condition,
        lambda value, condition, a, b: [0, condition != 0, condition == 0],
        (3, 3),
        propagates_nan=False,
    ),
    "coalesce": Operator(
        _fold_operands(lambda a, b: np.where(np.isnan(a), b, a)),
        _differentiate_selection,
        (2, inf),
        propagates_nan=False,
    ),
    "ismissing": Operator(np.isnan, propagates_nan=False, is_condition=True),
}

COMPARISONS = {
    "<": _make_comparison(np.less),
    "<=": _make_comparison(np.less_equal),
    ">": _make_comparison(np.greater),
    ">=": _make_comparison(np.greater_equal),
    "==": _make_comparison(np.equal),
    "!=": _make_comparison(np.not_equal),
}

OPERATORS = {
    **FUNCTIONS,
    **COMPARISONS,
    "+": Operator(
        _fold_operands(np.add), lambda value, *terms: [1] * len(terms), precedence=Precedence.SUM
    ),
    "negate": Operator(np.negative, lambda value, x: [-1], precedence=Precedence.NEGATION),
    "*": Operator(
        _fold_operands(np.multiply), _differentiate_product, precedence=Precedence.PRODUCT
    ),
    "/": Operator(
        np.divide,
        lambda value, a, b: [1 / b, -value / b],
        precedence=Precedence.PRODUCT,
    ),
    "^": Operator(
        np.power,
        lambda value, a, b: [b * a ** (b - 1), value * np.log(np.abs(a) + (a == 0))],
        precedence=Precedence.POWER,
        violation="has a base of 0 or less, or overflows",
    ),
    "not": Operator(lambda x: x == 0, precedence=Precedence.NOT, is_condition=True),
    "and": Operator(
        _compute_and, precedence=Precedence.AND, propagates_nan=False, is_condition=True
    ),
    "or": Operator(
        lambda *operands: 1 - _compute_and(*(1 - np.abs(np.sign(x)) for x in operands)),
        precedence=Precedence.OR,
        propagates_nan=False,
        is_condition=True,
    ),
}


def get_precedence(node: Node) -> Precedence:
    return OPERATORS[node.operator].precedence if isinstance(node, Call) else Precedence.ATOM


def is_condition(node: Node) -> bool:
    return isinstance(node, Call) and OPERATORS[node.operator].is_condition
