"""A syntax tree as text that parses back to the same tree."""

import re
from collections.abc import Iterator

from geoexp.expressions.nodes import Call, Label, Name, Node, Number
from geoexp.expressions.operators import FUNCTIONS, Precedence, get_precedence
from geoexp.expressions.tokens import KEYWORDS, NAME_PATTERN


def quote_name(name: str) -> str:
    """`name` as a formula refers to it."""
    is_plain = re.fullmatch(NAME_PATTERN, name) and name not in KEYWORDS
    return name if is_plain else "`" + name.replace("`", "``") + "`"


def quote_label(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def format_number(value: float) -> str:
    """The shortest text that gives the same float."""
    return repr(float(value)).removesuffix(".0")


def split_signs(terms: tuple[Node, ...]) -> Iterator[tuple[str, Node]]:
    """Each term of a sum with the operator before it, which is empty for the first."""
    yield "", terms[0]
    for term in terms[1:]:
        match term:
            case Call("negate", (operand,)):
                yield "-", operand
            case _:
                yield "+", term


def format_node(node: Node, min_precedence: int = 0) -> str:
    precedence = get_precedence(node)
    match node:
        case Number(value):
            text = format_number(value)
        case Name(name):
            text = quote_name(name)
        case Label(label):
            text = quote_label(label)
        case Call("pi"):
            text = "pi"
        case Call(operator, operands) if operator in FUNCTIONS:
            text = f"{operator}({', '.join(map(format_node, operands))})"
        case Call("+", terms):
            parts = (
                f"{sign} {format_node(term, precedence + 1)}" for sign, term in split_signs(terms)
            )
            text = " ".join(parts).lstrip()
        case Call("negate" | "not" as operator, (operand,)):
            text = ("not " if operator == "not" else "-") + format_node(operand, precedence)
        case Call(operator, (first, *others)):
            is_product = precedence == Precedence.PRODUCT
            parts = (format_node(operand, precedence + 1) for operand in others)
            separator = operator if precedence >= Precedence.PRODUCT else f" {operator} "
            text = separator.join([format_node(first, precedence + (not is_product)), *parts])
    return f"({text})" if precedence < min_precedence else text
