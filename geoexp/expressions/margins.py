"""A condition or a factor of safety as a continuous margin, which is positive where it holds."""

from geoexp.expressions.evaluation import Columns
from geoexp.expressions.expression import Expression
from geoexp.expressions.nodes import Call, Name, Node, Number, make_call
from geoexp.expressions.operators import is_condition

# Keeps the logarithm of a side defined on a new row where that side is not positive.
_MIN_SIDE = Number(1e-300)


def make_condition(expression: Expression) -> Expression:
    """A quantity is a factor of safety, whose event occurs below 1."""
    if expression.is_condition:
        return expression
    return Expression(make_call("<", expression.result, Number(1.0)), expression.terms)


def make_margin(condition: Expression, columns: Columns) -> Expression:
    """For a > b: ln(a/b) if both sides are positive throughout `columns`, else a - b."""
    margins: dict[str, Node] = {}

    def convert_node(node: Node) -> Node:
        match node:
            case Name(name) if name in margins:
                return margins[name]
            case Call("and" | "or" as operator, operands):
                return make_call(
                    "min" if operator == "and" else "max", *map(convert_node, operands)
                )
            case Call("not", (operand,)):
                return make_call("negate", convert_node(operand))
            case Call("<" | "<=" | ">" | ">=" as operator, sides):
                values = (
                    Expression(side, condition.terms).evaluate_rows(columns) for side in sides
                )
                if not any((side <= 0).any() for side in values):
                    sides = tuple(make_call("ln", make_call("max", s, _MIN_SIDE)) for s in sides)
                larger, smaller = sides if ">" in operator else sides[::-1]
                return make_call("+", larger, make_call("negate", smaller))
        return make_call("where", node, Number(1.0), make_call("negate", Number(1.0)))

    for name, node in condition.terms:
        if is_condition(node) or (isinstance(node, Name) and node.name in margins):
            margins[name] = convert_node(node)
    return Expression(convert_node(condition.result), condition.terms)
