"""Mathematical notation for an expression, written through the templates of one markup language."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from geoexp.expressions.expression import Expression
from geoexp.expressions.nodes import Call, Label, Name, Node, Number, round_numbers, walk_nodes
from geoexp.expressions.operators import Precedence, get_precedence
from geoexp.expressions.text import split_signs

# In characters.
_LINE_WIDTH = 64
_GREEK_LETTERS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "eta": "η",
    "theta": "θ", "kappa": "κ", "lambda": "λ", "mu": "μ", "nu": "ν", "xi": "ξ", "rho": "ρ",
    "sigma": "σ", "tau": "τ", "phi": "φ", "chi": "χ", "psi": "ψ", "omega": "ω", "Delta": "Δ",
}  # fmt: skip
_OPERATOR_SYMBOLS = {"-": "−", "==": "=", "!=": "≠", "<=": "≤", ">=": "≥", "*": "·"}
_FENCES = {"abs": "||", "floor": "⌊⌋", "ceil": "⌈⌉"}


@dataclass(frozen=True)
class Markup:
    """Format strings. `escape_text` receives users' text, and `escape_symbol` mathematical signs.

    `variable` is italic, `word` is upright, and `text` keeps its spaces.
    """

    escape_text: Callable[[str], str]
    escape_symbol: Callable[[str], str]
    variable: str
    word: str
    text: str
    number: str
    operator: str
    function: str
    group: str
    fraction: str
    power: str
    subscript: str
    root: str
    fence: str
    case: str
    cases: str


def lay_out_equations(
    expression: Expression, name: str, symbols: Mapping[str, str], markup: Markup, digits: int
) -> Iterator[str]:
    """Each term, then `name` = the result. In `symbols`, "_" starts a subscript."""
    writer = _Writer(markup, symbols)
    for left, node in (*expression.terms, (name, expression.result)):
        relation = "⇔" if Expression(node, expression.terms).is_condition else "="
        yield from writer.write_lines(left, relation, round_numbers(node, digits))


def split_symbol(symbol: str) -> tuple[str, str, str] | None:
    """The base, primes and subscript of `sigma′_v`, `s_{u}` or `d10`; None for other text."""
    match = re.fullmatch(r"([^\W\d_][^\W_]*?)(′*)(?:_\{?([\w,]+)\}?|(\d+))?", symbol)
    if match is None:
        return None
    base, subscript = (_GREEK_LETTERS.get(x, x) for x in (match[1], match[3] or match[4] or ""))
    return base, match[2], subscript


@dataclass(frozen=True)
class _Writer:
    markup: Markup
    symbols: Mapping[str, str]

    def write_lines(self, name: str, relation: str, node: Node) -> list[str]:
        """A long sum or product breaks before an operator."""
        lines, width = [self._write_name(name) + self._write_operator(relation)], 0
        for index, (operand, text) in enumerate(self._write_operands(node)):
            length = sum(map(self._measure_node, walk_nodes(operand))) + 1
            if index and width + length > _LINE_WIDTH:
                # The indent is also the left operand that the leading operator needs.
                lines, width = [*lines, self._write_word(" ")], 0
            lines[-1] += text
            width += length
        return lines

    def _measure_node(self, node: Node) -> int:
        """Its width without its operands."""
        match node:
            case Number(value):
                return len(f"{value:g}")
            case Name(name):
                return len(self.symbols.get(name) or name)
            case Label(text):
                return len(text)
        return (
            0
            if node.operator in ("^", "/")
            else len(node.operands) + len(node.operator.replace("negate", ""))
        )

    def _write_name(self, name: str) -> str:
        markup, symbol = self.markup, self.symbols.get(name) or name
        if (parts := split_symbol(symbol)) is None:
            return markup.text.format(markup.escape_text(symbol))
        base, primes, subscript = map(markup.escape_symbol, parts)
        text = (markup.word if parts[0][1:] else markup.variable).format(base)
        text += markup.word.format(primes) if primes else ""
        if subscript:
            return markup.subscript.format(text, markup.word.format(subscript))
        return markup.group.format(text)

    def _write_operands(self, node: Node) -> Iterator[tuple[Node, str]]:
        """Each operand of a sum or product with the operator before it; any other node whole."""
        match node:
            case Call("+", terms):
                for sign, term in split_signs(terms):
                    text = self._write_node(term, Precedence.NEGATION + bool(sign))
                    yield term, self._write_operator(sign) + text if sign else text
            case Call("*", factors):
                for index, factor in enumerate([f for f in factors if f != Number(1)] or factors):
                    text = self._write_node(factor, Precedence.PRODUCT)
                    yield factor, self._write_operator("*") + text if index else text
            case _:
                yield node, self._write_node(node)

    def _write_node(self, node: Node, min_precedence: int = 0) -> str:
        markup, precedence = self.markup, get_precedence(node)
        match node:
            case Number(value):
                mantissa, _, exponent = f"{value:.15g}".partition("e")
                text = markup.number.format(mantissa)
                if exponent:
                    power = self._write_operator("-") if int(exponent) < 0 else ""
                    power += markup.number.format(abs(int(exponent)))
                    text += self._write_operator("×")
                    text += markup.power.format(markup.number.format(10), power)
                    precedence = Precedence.PRODUCT
            case Name(name):
                text = self._write_name(name)
            case Label(label):
                text = markup.text.format(markup.escape_text(label))
            case Call("+" | "*"):
                text = "".join(part for _, part in self._write_operands(node))
            case Call("negate" | "not" as operator, (operand,)):
                sign = (
                    self._write_operator("-") if operator == "negate" else self._write_word("not ")
                )
                text = sign + self._write_node(operand, precedence)
            case Call("/", operands):
                text = markup.fraction.format(*map(self._write_node, operands))
            case Call("^", (base, exponent)):
                text = markup.power.format(
                    self._write_node(base, Precedence.ATOM), self._write_node(exponent)
                )
            case Call("and" | "or" as operator, operands):
                parts = (self._write_node(operand, Precedence.NOT) for operand in operands)
                text = self._write_word(f" {operator} ").join(parts)
            case Call(operator, operands) if precedence == Precedence.COMPARISON:
                parts = (self._write_node(operand, Precedence.SUM) for operand in operands)
                text = self._write_operator(operator).join(parts)
            case Call(operator, operands):
                text = self._write_function(operator, operands)
                is_closed = operator in ("pi", *_FENCES)
                precedence = Precedence.ATOM if is_closed else Precedence.POWER
                precedence = Precedence.OR if operator == "where" else precedence
        return self._write_fence(text) if precedence < min_precedence else text

    def _write_function(self, operator: str, operands: tuple[Node, ...]) -> str:
        markup = self.markup
        if operator == "radians":
            angle = self._write_node(operands[0], Precedence.ATOM)
            return angle + markup.word.format(markup.escape_symbol("°"))
        arguments = list(map(self._write_node, operands))
        if operator == "pi":
            return self._write_name("π")
        if operator == "sqrt":
            return markup.root.format(*arguments)
        if operator in _FENCES:
            return self._write_fence(arguments[0], _FENCES[operator])
        if operator == "where":
            condition, if_true, if_false = arguments
            first = markup.case.format(if_true, self._write_word("if ") + condition)
            return markup.cases.format(
                first, markup.case.format(if_false, self._write_word("otherwise"))
            )
        name = markup.function.format(operator)
        if operator in ("log10", "log2"):
            base = markup.number.format(operator.removeprefix("log"))
            name = markup.subscript.format(markup.function.format("log"), base)
        return name + self._write_fence(self._write_operator(",").join(arguments))

    def _write_fence(self, content: str, pair: str = "()") -> str:
        left, right = map(self.markup.escape_symbol, pair)
        return self.markup.fence.format(left, content, right)

    def _write_operator(self, operator: str) -> str:
        symbol = _OPERATOR_SYMBOLS.get(operator, operator)
        return self.markup.operator.format(self.markup.escape_symbol(symbol))

    def _write_word(self, word: str) -> str:
        return self.markup.text.format(word.replace(" ", "\N{NO-BREAK SPACE}"))
