"""The one formula type, for prediction, fitting and every output format."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from geoexp.arrays import Floats
from geoexp.errors import UserError, suggest_name
from geoexp.expressions.evaluation import Columns, Evaluator
from geoexp.expressions.nodes import (
    PRINTED_DIGITS,
    Call,
    Label,
    Name,
    Node,
    list_names,
    make_number,
    replace_names,
    round_numbers,
    walk_nodes,
)
from geoexp.expressions.operators import is_condition
from geoexp.expressions.parser import parse_statements
from geoexp.expressions.text import format_node, quote_name

# Relative to a value plus the mean of all.
_ROUNDING_TOLERANCE = 0.002
_MAX_DIGITS = 15


@dataclass(frozen=True)
class Expression:
    """A `result`, and the named `terms` that it needs, each defined before its first use."""

    result: Node
    terms: tuple[tuple[str, Node], ...] = ()

    @staticmethod
    @lru_cache(maxsize=512)
    def from_text(text: str) -> Expression:
        terms, result = parse_statements(text)
        return _make_expression(result, terms.items())

    def __str__(self) -> str:
        """One line that `from_text` reads back as an equal expression."""
        terms = [f"{quote_name(name)} = {format_node(node)}" for name, node in self.terms]
        return "; ".join([*terms, format_node(self.result)])

    @cached_property
    def variables(self) -> tuple[str, ...]:
        """The columns and constants that it reads, in the order of the text."""
        names = (node.name for node in self._walk_nodes() if isinstance(node, Name))
        term_names = dict(self.terms)
        return tuple(name for name in dict.fromkeys(names) if name not in term_names)

    @cached_property
    def required_variables(self) -> tuple[str, ...]:
        """`variables`, without those whose every use is guarded by `coalesce` or `ismissing`."""
        counts = Counter(node for node in self._walk_nodes() if isinstance(node, Name))
        for node in self._walk_nodes():
            match node:
                case Call("coalesce", (*guarded, _)) | Call("ismissing", (*guarded,)):
                    counts.subtract(item for item in guarded if isinstance(item, Name))
        return tuple(name for name in self.variables if counts[Name(name)])

    @cached_property
    def labels(self) -> dict[str, list[str]]:
        """The labels that each variable is compared with."""
        labels: dict[str, list[str]] = {}
        for node in self._walk_nodes():
            match node:
                case Call(operands=(Name(name), Label(text))) if name in self.variables:
                    labels.setdefault(name, []).append(text)
        return labels

    @property
    def is_condition(self) -> bool:
        """Whether the result is true (1) or false (0), and not a quantity."""
        node, terms = self.result, dict(self.terms)
        while isinstance(node, Name) and node.name in terms:
            node = terms[node.name]
        return is_condition(node)

    @property
    def has_jumps(self) -> bool:
        """Whether it rounds or branches, so that its value or margin may be discontinuous."""
        calls = [node for node in self._walk_nodes() if isinstance(node, Call)]
        is_branching = not self.is_condition and any(map(is_condition, calls))
        return is_branching or any(call.operator in ("where", "floor", "ceil") for call in calls)

    def check_variables(self, known_names: Collection[str]) -> None:
        calls = [node for node in self._walk_nodes() if isinstance(node, Call)]
        if "pi" in known_names and any(call.operator == "pi" for call in calls):
            raise UserError(
                "In the formula, pi is ambiguous: write `pi` in backticks for the column, or "
                "3.141592653589793 for the number."
            )
        for name in self.variables:
            if name not in known_names:
                hint = suggest_name(name, [*known_names, *dict(self.terms)])
                if any(c.operator in ("==", "!=") and c.operands[1] == Name(name) for c in calls):
                    hint = f'If it is a label, quote it: "{name}". {hint}'
                raise UserError(f"The formula has the unknown name '{name}'. {hint}")

    def evaluate_rows(self, columns: Columns) -> Floats:
        """A value for each row; NaN where an input is missing or outside the domain."""
        value = Evaluator(columns).evaluate_statements(dict(self.terms), self.result)
        return _broadcast_rows(value.numbers, columns).astype(float)

    def explain_missing(self, columns: Columns) -> Any:
        """For each row, the reason why `evaluate_rows` gives NaN; otherwise an empty string."""
        evaluator = Evaluator(columns, tracks_reasons=True)
        value = evaluator.evaluate_statements(dict(self.terms), self.result)
        return _broadcast_rows(value.reasons, columns).astype(object)

    def evaluate_jacobian(
        self, columns: Columns, constants: Mapping[str, float]
    ) -> tuple[Floats, Floats]:
        """The values, and their exact derivatives with a column for each of `constants`."""
        value = Evaluator(columns, constants).evaluate_statements(dict(self.terms), self.result)
        arrays = [value.numbers, *(value.gradient.get(name, 0.0) for name in constants)]
        stacked = np.stack([_broadcast_rows(array, columns) for array in arrays], axis=-1)
        return stacked[..., 0], stacked[..., 1:]

    def substitute_variables(self, values: Mapping[str, float | Expression]) -> Expression:
        """Replaces variables, all at once. A term is renamed where its name would collide."""
        replacements = {
            name: value if isinstance(value, Expression) else Expression(make_number(value))
            for name, value in values.items()
            if name in self.variables
        }
        used_names = {name for value in replacements.values() for name in value.variables}
        used_names |= set(self.variables) - set(replacements)
        host = _rename_terms(self, used_names)
        parts = {name: _rename_terms(value, used_names) for name, value in replacements.items()}
        nodes = {name: part.result for name, part in parts.items()}
        terms = [term for part in parts.values() for term in part.terms]
        terms += [(name, replace_names(node, nodes)) for name, node in host.terms]
        return _make_expression(replace_names(host.result, nodes), terms)

    def rename_variables(self, names: Mapping[str, str]) -> Expression:
        return self.substitute_variables({old: Expression(Name(new)) for old, new in names.items()})

    def define_terms(self, definitions: Mapping[str, Expression]) -> Expression:
        """Turns variables into named terms. A definition may use those before it."""
        expression = self
        for name, definition in reversed(list(definitions.items())):
            # The empty name is a placeholder that no formula can contain.
            named = Expression(Name(name), ((name, Name("")),)).substitute_variables(
                {"": definition}
            )
            expression = expression.substitute_variables({name: named})
        return expression

    def choose_digits(self, columns: Columns) -> int:
        """The significant digits at which rounding its numbers leaves its values on `columns`."""
        values = self.evaluate_rows(columns)
        tolerance = _ROUNDING_TOLERANCE * np.nan_to_num(np.abs(values)).mean()
        for digits in range(PRINTED_DIGITS, _MAX_DIGITS):
            terms = tuple((name, round_numbers(node, digits)) for name, node in self.terms)
            rounded = Expression(round_numbers(self.result, digits), terms).evaluate_rows(columns)
            if np.allclose(rounded, values, _ROUNDING_TOLERANCE, tolerance, equal_nan=True):
                return digits
        return _MAX_DIGITS

    def split_terms(self) -> tuple[dict[str, Expression], Expression]:
        """Each term and the result on its own, with earlier terms as variables."""
        return {name: Expression(node) for name, node in self.terms}, Expression(self.result)

    def _walk_nodes(self) -> Iterator[Node]:
        for _, node in (*self.terms, ("", self.result)):
            yield from walk_nodes(node)


def _rename_terms(expression: Expression, used_names: set[str]) -> Expression:
    """With term names that are not in `used_names`, to which it adds them."""
    names: dict[str, str] = {}
    for name, _ in expression.terms:
        names[name] = name
        while names[name] in used_names:
            names[name] += "′"
        used_names.add(names[name])
    nodes = {old: Name(new) for old, new in names.items()}
    terms = tuple((names[name], replace_names(node, nodes)) for name, node in expression.terms)
    return Expression(replace_names(expression.result, nodes), terms)


def _make_expression(result: Node, terms: Iterable[tuple[str, Node]]) -> Expression:
    """Without the terms that the result does not need."""
    needed, kept = set(list_names(result)), []
    for name, node in reversed(list(terms)):
        if name in needed:
            needed.update(list_names(node))
            kept.append((name, node))
    return Expression(result, tuple(reversed(kept)))


def _broadcast_rows(values: Any, columns: Columns) -> Any:
    """A formula that reads no column still has a value for each row."""
    if not isinstance(columns, Mapping):
        return np.broadcast_to(values, len(columns))
    return np.broadcast_to(values, np.broadcast_shapes(*map(np.shape, columns.values())))
