"""An expression as a spreadsheet formula, in functions that Excel and LibreOffice share."""

from collections.abc import Mapping

from geoexp.expressions.expression import Expression
from geoexp.expressions.nodes import Call, ExpressionLimitError, Label, Name, Node, Number
from geoexp.expressions.operators import (
    COMPARISONS,
    FUNCTIONS,
    Precedence,
    get_precedence,
    is_condition,
)
from geoexp.expressions.text import format_number, quote_label, split_signs

MAX_EXCEL_LENGTH = 8191

_TEMPLATES = {"log2": "LOG({},2)", "floor": "INT({})", "ceil": "(-INT(-({})))"}
_COMPARISON_SYMBOLS = {"==": "=", "!=": "<>"}


def format_excel(expression: Expression, references: Mapping[str, str]) -> str:
    """The formula without its leading "=". `references` has each variable's cell.

    Named terms are inlined, and a condition gives 1 or 0. A spreadsheet reads a blank cell as 0,
    so the caller must guard against blank inputs other than those of `coalesce` and `ismissing`.
    """
    formatter = _Formatter(dict(references))
    for name, node in expression.terms:
        formatter.references[name] = formatter.format_value(node, Precedence.ATOM)
    return formatter.format_value(expression.result)


class _Formatter:
    def __init__(self, references: dict[str, str]) -> None:
        self.references = references

    def format_value(self, node: Node, min_precedence: int = 0) -> str:
        if is_condition(node):
            text = f"IF({self._format_condition(node)},1,0)"
        else:
            text = self._format_quantity(node)
            text = f"({text})" if get_precedence(node) < min_precedence else text
        if len(text) > MAX_EXCEL_LENGTH:
            raise ExpressionLimitError(
                f"The formula exceeds the {MAX_EXCEL_LENGTH:,} characters of a spreadsheet cell."
            )
        return text

    def _format_quantity(self, node: Node) -> str:
        match node:
            case Number(value):
                return format_number(value).upper()
            case Name(name):
                return self.references[name]
            case Call("+", terms):
                return "".join(
                    sign + self.format_value(term, Precedence.NEGATION)
                    for sign, term in split_signs(terms)
                )
            case Call("negate", (operand,)):
                # A spreadsheet reads -x^2 as (-x)^2.
                return f"-{self.format_value(operand, Precedence.ATOM)}"
            case Call("^", operands):
                return "^".join(self.format_value(item, Precedence.ATOM) for item in operands)
            case Call("*" | "/" as operator, (first, *others)):
                factors = (self.format_value(item, Precedence.POWER) for item in others)
                return operator.join([self.format_value(first, Precedence.PRODUCT), *factors])
            case Call("where", (condition, *branches)):
                values = ",".join(map(self.format_value, branches))
                return f"IF({self._format_condition(condition)},{values})"
            case Call("coalesce", (*candidates, default)):
                text = self.format_value(default)
                for cell in map(self.format_value, reversed(candidates)):
                    text = f"IF(ISNUMBER({cell}),{cell},{text})"
                return text
        assert isinstance(node, Call) and node.operator in FUNCTIONS
        template = _TEMPLATES.get(node.operator, f"{node.operator.upper()}({{}})")
        return template.format(",".join(map(self.format_value, node.operands)))

    def _format_condition(self, node: Node) -> str:
        match node:
            case Call(operator, (Name(name), Label(text))):
                test = f"EXACT(LOWER({self.references[name]}),{quote_label(text.lower())})"
                return test if operator == "==" else f"NOT({test})"
            case Call(operator, operands) if operator in COMPARISONS:
                symbol = _COMPARISON_SYMBOLS.get(operator, operator)
                return symbol.join(map(self.format_value, operands))
            case Call("not", (operand,)):
                return f"NOT({self._format_condition(operand)})"
            case Call("ismissing", (operand,)):
                return f"IFERROR(LEN({self.format_value(operand)})=0,TRUE)"
            case Call("and" | "or" as operator, operands):
                # AND and OR fail on any error, even where another operand decides the result.
                tests = list(map(self._format_condition, operands))
                neutral, decided = ("TRUE", "FALSE") if operator == "and" else ("FALSE", "TRUE")
                guarded = ",".join(f"IFERROR({test},{neutral})" for test in tests)
                function = operator.upper()
                undecided = f"{function}({','.join(tests)})"
                return f"IF({function}({guarded})={decided},{decided},{undecided})"
        return f"{self.format_value(node)}<>0"
