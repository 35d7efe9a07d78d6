"""A precedence-climbing parser for `name = term; ...; result`. It never evaluates its input."""

from itertools import pairwise
from math import isfinite

from geoexp.errors import UserError, suggest_name
from geoexp.expressions.nodes import (
    Call,
    ExpressionLimitError,
    Label,
    Name,
    Node,
    Number,
    check_limits,
    make_call,
)
from geoexp.expressions.operators import COMPARISONS, FUNCTIONS, OPERATORS, Precedence
from geoexp.expressions.tokens import Token, make_syntax_error, split_tokens

MAX_LENGTH = 50_000

_FUNCTION_SYNONYMS = {
    "log": "ln", "lg": "log10", "arcsin": "asin", "arccos": "acos", "arctan": "atan",
    "arcsinh": "asinh", "if": "where", "minimum": "min", "maximum": "max", "deg2rad": "radians",
}  # fmt: skip
_EQUALITY_HINT = "'=' names a term, as in 'r = a/b; 2*r'. Compare with '=='"


def parse_statements(source: str) -> tuple[dict[str, Node], Node]:
    """The named terms, and the result."""
    if len(source) > MAX_LENGTH:
        raise ExpressionLimitError(
            f"The formula has {len(source):,} characters; the maximum is {MAX_LENGTH:,}."
        )
    return _Parser(source).parse_statements()


class _Parser:
    """Quoted text is a `Label` until its context is known. Outside an equality it is a column."""

    def __init__(self, source: str) -> None:
        self.source, self.tokens = source, list(split_tokens(source))
        self.index = self.depth = 0
        self.seen_names: set[str] = set()

    def parse_statements(self) -> tuple[dict[str, Node], Node]:
        terms: dict[str, Node] = {}
        while True:
            name = self._parse_assignment()
            node = self._convert_label(self._parse_operation(Precedence.OR))
            has_separator = self._accept_token(";")
            if self._peek_token().kind == "end":
                # `depth = 3` is a mistyped comparison, but `Cc = 0.009*LL` names the result.
                if name and not terms and not isinstance(node, Call):
                    raise self._make_error(name, _EQUALITY_HINT)
                return terms, node
            if not has_separator:
                raise self._make_unexpected_error("an operator")
            if not name:
                raise self._make_error(self._peek_token(), "only named terms can precede a ';'")
            if name.text in self.seen_names:
                problem = f"the term '{name.text}' is defined twice, or after its first use"
                raise self._make_error(name, problem)
            self.seen_names.add(name.text)
            terms[name.text] = node

    def _parse_assignment(self) -> Token | None:
        name = self._peek_token()
        if name.kind not in ("word", "column") or self._peek_token(1).kind != "=":
            return None
        self.index += 2
        return name

    def _parse_operation(self, min_precedence: int) -> Node:
        self.depth += 1
        # A level of the tree can take an operand and its parentheses.
        check_limits(depth=self.depth // 3)
        node = self._parse_prefix(min_precedence)
        while (precedence := self._peek_precedence()) >= min_precedence:
            if precedence == Precedence.COMPARISON:
                node = self._parse_comparison(node)
            elif self._accept_token("^"):
                node = self._make_call("^", node, self._parse_operation(Precedence.POWER))
            elif self._accept_token("/"):
                node = self._make_call("/", node, self._parse_operation(Precedence.POWER))
            else:
                node = self._parse_chain(node, precedence)
        self.depth -= 1
        return node

    def _parse_chain(self, first: Node, precedence: int) -> Node:
        """A run of one associative operator, as one node."""
        kind, operands = self._peek_token().kind, [first]
        kinds = ("+", "-") if kind in ("+", "-") else (kind,)
        while token := self._accept_token(*kinds):
            operand = self._parse_operation(precedence + 1)
            operands.append(self._make_call("negate", operand) if token.kind == "-" else operand)
        return self._make_call(kinds[0], *operands)

    def _parse_comparison(self, first: Node) -> Node:
        if self._peek_token().kind in ("in", "not"):
            is_negated = self._accept_token("not")
            self._expect_token("in")
            closing = "]" if self._expect_token("(", "[").kind == "[" else ")"
            first = self._convert_label(first)
            tests = [
                self._make_comparison("==", first, item) for item in self._parse_list(closing, 1)
            ]
            node = make_call("or", *tests) if len(tests) > 1 else tests[0]
            return make_call("not", node) if is_negated else node
        operators, operands = [], [first]
        while token := self._accept_token(*COMPARISONS):
            operators.append(token.kind)
            operands.append(self._parse_operation(Precedence.SUM))
        pairs = zip(operators, pairwise(operands), strict=True)
        tests = [self._make_comparison(operator, *pair) for operator, pair in pairs]
        return make_call("and", *tests) if len(tests) > 1 else tests[0]

    def _make_comparison(self, operator: str, left: Node, right: Node) -> Node:
        if operator in ("==", "!="):
            if isinstance(right, Label) and isinstance(left, Name | Label):
                return make_call(operator, self._convert_label(left), right)
            if isinstance(left, Label) and isinstance(right, Name):
                return make_call(operator, right, left)
        return self._make_call(operator, left, right)

    def _parse_prefix(self, min_precedence: int) -> Node:
        if sign := self._accept_token("-", "+"):
            operand = self._convert_label(self._parse_operation(Precedence.POWER))
            return make_call("negate", operand) if sign.kind == "-" else operand
        if min_precedence <= Precedence.NOT and self._accept_token("not"):
            return self._make_call("not", self._parse_operation(Precedence.NOT))
        if self._accept_token("("):
            node = self._parse_operation(Precedence.OR)
            self._expect_token(")")
            return node
        token = self._accept_token("number", "text", "column", "word", "pi")
        if token is None:
            raise self._make_unexpected_error("a number, a name or '('")
        if token.kind == "number":
            if not isfinite(value := float(token.text)):
                raise self._make_error(token, "the number is too large")
            return Number(value)
        if token.kind == "text":
            return Label(token.text)
        if token.kind != "column" and self._accept_token("("):
            return self._parse_function(token)
        return make_call("pi") if token.kind == "pi" else self._make_name(token.text)

    def _parse_function(self, token: Token) -> Node:
        if token.text == "LOG":
            raise self._make_error(token, "LOG is ambiguous. Write ln or log10")
        name = _FUNCTION_SYNONYMS.get(token.text.lower(), token.text.lower())
        if name not in FUNCTIONS:
            raise self._make_error(
                token,
                f"there is no function '{token.text}'. A product needs '*', and a column name with "
                f"brackets needs backticks. {suggest_name(name, FUNCTIONS)}",
            )
        operands, (low, high) = self._parse_list(")"), FUNCTIONS[name].operand_count
        if not low <= len(operands) <= high:
            expected = f"{low} argument(s)" if low == high else f"{low} or more arguments"
            raise self._make_error(token, f"{token.text} takes {expected}, not {len(operands)}")
        return self._make_call(name, *operands)

    def _parse_list(self, closing: str, min_length: int = 0) -> list[Node]:
        if not min_length and self._accept_token(closing):
            return []
        items = [self._parse_operation(Precedence.OR)]
        while self._accept_token(","):
            items.append(self._parse_operation(Precedence.OR))
        self._expect_token(closing)
        return items

    def _make_call(self, operator: str, *operands: Node) -> Node:
        return make_call(operator, *map(self._convert_label, operands))

    def _convert_label(self, node: Node) -> Node:
        if node == Label(""):
            raise self._make_error(self._peek_token(), "a column name is empty")
        return self._make_name(node.text) if isinstance(node, Label) else node

    def _make_name(self, name: str) -> Name:
        self.seen_names.add(name)
        return Name(name)

    def _peek_precedence(self) -> int:
        """Of the infix operator that comes next, or 0."""
        kind = self._peek_token().kind
        if kind in ("in", "not"):
            return Precedence.COMPARISON
        operator = OPERATORS.get("+" if kind == "-" else kind)
        return operator.precedence if operator and kind != "pi" else 0

    def _peek_token(self, lookahead: int = 0) -> Token:
        return self.tokens[self.index + lookahead]

    def _accept_token(self, *kinds: str) -> Token | None:
        if (token := self._peek_token()).kind not in kinds:
            return None
        self.index += 1
        return token

    def _expect_token(self, *kinds: str) -> Token:
        if token := self._accept_token(*kinds):
            return token
        raise self._make_unexpected_error(f"'{kinds[0]}'")

    def _make_unexpected_error(self, expected: str) -> UserError:
        token = self._peek_token()
        actual = "the end" if token.kind == "end" else repr(token.text[:40])
        hint = {"=": _EQUALITY_HINT, ",": "The decimal separator is '.'"}.get(token.kind, "")
        if token.kind in ("word", "number", "column", "pi", "(", "["):
            hint = "A product needs '*', and a column name with spaces needs backticks"
        return self._make_error(token, f"expected {expected}, found {actual}. {hint}".rstrip())

    def _make_error(self, token: Token, problem: str) -> UserError:
        return make_syntax_error(self.source, token.offset, problem)
