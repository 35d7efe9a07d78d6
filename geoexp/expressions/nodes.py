"""The syntax tree. `make_call` and `make_number` keep it in one canonical, bounded form."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import isfinite

from geoexp.errors import UserError

MAX_DEPTH = 60
MAX_NODE_COUNT = 20_000
PRINTED_DIGITS = 4
# A number with no more significant digits than this was typed, and is not rounded.
_TYPED_DIGITS = 6

type Node = Number | Name | Label | Call


class ExpressionLimitError(UserError):
    """An expression is too long or too deeply nested."""


@dataclass(frozen=True)
class Number:
    """Never negative: a sign is a `negate` call."""

    value: float


@dataclass(frozen=True)
class Name:
    """A column, a constant or a named term."""

    name: str


@dataclass(frozen=True)
class Label:
    """Text, which can only be compared for equality."""

    text: str


@dataclass(frozen=True)
class Call:
    """`operator` is a key of `OPERATORS`. `a - b` is the sum of `a` and the negated `b`."""

    operator: str
    operands: tuple[Node, ...]
    depth: int
    node_count: int


def make_number(value: float) -> Node:
    if not isfinite(value):
        raise UserError(f"A number in a formula must be finite, and one is {value}.")
    number = Number(abs(float(value)))
    return make_call("negate", number) if value < 0 else number


def make_call(operator: str, *operands: Node) -> Node:
    """Its rewrites change no floating-point result."""
    first = operands[0] if operands else None
    if isinstance(first, Call):
        if first.operator == "negate" == operator:
            return first.operands[0]
        if first.operator == "negate" and operator in ("*", "/"):
            return make_call("negate", make_call(operator, *first.operands, *operands[1:]))
        if first.operator == operator and operator in ("+", "*", "and", "or"):
            operands = (*first.operands, *operands[1:])
    calls = [operand for operand in operands if isinstance(operand, Call)]
    depth = 1 + max((call.depth for call in calls), default=0)
    node_count = 1 + len(operands) + sum(call.node_count - 1 for call in calls)
    check_limits(depth, node_count)
    return Call(operator, operands, depth, node_count)


def check_limits(depth: int = 0, node_count: int = 0) -> None:
    if depth > MAX_DEPTH:
        raise ExpressionLimitError(
            f"The formula is nested more than {MAX_DEPTH} levels deep. Use named terms: "
            "t = ...; result"
        )
    if node_count > MAX_NODE_COUNT:
        raise ExpressionLimitError(
            f"The formula has more than {MAX_NODE_COUNT:,} numbers, names and operations."
        )


def walk_nodes(node: Node) -> Iterator[Node]:
    """`node` and its descendants, in the order of the text."""
    stack = [node]
    while stack:
        yield (node := stack.pop())
        stack += reversed(node.operands) if isinstance(node, Call) else ()


def list_names(node: Node) -> list[str]:
    return [item.name for item in walk_nodes(node) if isinstance(item, Name)]


def replace_names(node: Node, replacements: Mapping[str, Node]) -> Node:
    match node:
        case Name(name):
            return replacements.get(name, node)
        case Call(operator, operands):
            return make_call(operator, *(replace_names(item, replacements) for item in operands))
    return node


def round_numbers(node: Node, digits: int = PRINTED_DIGITS) -> Node:
    """For print."""
    match node:
        case Number(value) if float(f"{value:.{_TYPED_DIGITS}g}") != value:
            return Number(float(f"{value:.{digits}g}"))
        case Call(operator, operands):
            return make_call(operator, *(round_numbers(item, digits) for item in operands))
    return node
