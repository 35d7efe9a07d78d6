"""Evaluates a syntax tree on columns. Each step that yields no finite number yields NaN."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from textwrap import shorten
from typing import Any

import numpy as np
lazy import pandas as pd

from geoexp.arrays import Floats
from geoexp.errors import UserError
from geoexp.expressions.nodes import Call, Label, Name, Node, Number, round_numbers
from geoexp.expressions.operators import OPERATORS, Operator
from geoexp.expressions.text import format_node

type Columns = Mapping[str, Any] | pd.DataFrame


@dataclass
class Value:
    """`gradient` has the derivative by each constant that the value depends on."""

    numbers: Any
    gradient: dict[str, Any] = field(default_factory=dict)
    reasons: Any = ""


@dataclass
class Evaluator:
    """Derivatives are propagated for `constants`, and reasons only if `tracks_reasons`."""

    columns: Columns
    constants: Mapping[str, float] = field(default_factory=dict)
    tracks_reasons: bool = False

    def evaluate_statements(self, terms: Mapping[str, Node], result: Node) -> Value:
        self.values = {
            name: Value(np.float64(value), {name: 1.0}) for name, value in self.constants.items()
        }
        self.terms = terms
        self.factorized: dict[str, tuple[Any, Any]] = {}
        with np.errstate(all="ignore"):
            for name, node in terms.items():
                self.values[name] = self._evaluate_node(node)
            return self._evaluate_node(result)

    def _evaluate_node(self, node: Node) -> Value:
        match node:
            case Number(value):
                return Value(np.float64(value))
            case Name(name):
                if name not in self.values:
                    self.values[name] = self._make_input(name, self._read_numbers(name))
                return self.values[name]
            case Call("==" | "!=" as relation, (Name(name), Label(text))):
                matches = self._compare_label(name, text)
                return self._make_input(name, matches if relation == "==" else 1 - matches)
            case Call("ismissing", (Name(name),)) if name not in self.values:
                return Value(np.asarray(pd.isna(self.columns[name]), dtype=float))
        assert isinstance(node, Call)
        operator, operands = OPERATORS[node.operator], list(map(self._evaluate_node, node.operands))
        numbers = np.asarray(operator.compute(*(item.numbers for item in operands)), dtype=float)
        is_valid = np.isfinite(numbers)
        # NumPy gives NaN^0 and NaN < 1 a value.
        for operand in operands if operator.propagates_nan else ():
            is_valid = is_valid & ~np.isnan(operand.numbers)
        numbers = numbers if is_valid.all() else np.where(is_valid, numbers, np.nan)
        reasons = _explain_call(node, operands, is_valid) if self.tracks_reasons else ""
        return Value(numbers, _apply_chain_rule(operator, numbers, operands), reasons)

    def _make_input(self, name: str, numbers: Floats) -> Value:
        if not self.tracks_reasons:
            return Value(numbers)
        return Value(
            numbers, reasons=np.where(np.isnan(numbers), _wrap_text(f"{name} is missing"), "")
        )

    def _read_numbers(self, name: str) -> Floats:
        try:
            numbers = np.asarray(self.columns[name], dtype=float)
        except (TypeError, ValueError) as error:
            raise UserError(
                f"The formula uses '{name}' as a number, but that column holds text. Compare it "
                f'with a label: {format_node(Name(name))} == "label".'
            ) from error
        return np.where(np.isinf(numbers), np.nan, numbers)

    def _compare_label(self, name: str, text: str) -> Floats:
        if name not in self.factorized:
            values = np.asarray(
                self.values[name].numbers if name in self.terms else self.columns[name]
            )
            codes, labels = pd.factorize(values.ravel())
            self.factorized[name] = codes.reshape(values.shape), labels
        codes, labels = self.factorized[name]
        try:
            if labels.dtype.kind in "fiu" and len(labels):
                is_equal = labels == float(text)
            else:
                # As when a table is read, spellings that differ in letter case are one label.
                is_equal = [str(label).lower() == text.lower() for label in labels]
        except ValueError as error:
            raise UserError(
                f"The formula compares '{name}', which holds numbers, with the text {text!r}. "
                "Put a column's name in backticks."
            ) from error
        # A missing value has the code -1.
        return np.append(is_equal, np.nan)[codes]


def _apply_chain_rule(operator: Operator, numbers: Any, operands: list[Value]) -> dict[str, Any]:
    gradient: dict[str, Any] = {}
    if operator.differentiate and any(operand.gradient for operand in operands):
        partials = operator.differentiate(numbers, *(operand.numbers for operand in operands))
        for partial, operand in zip(partials, operands, strict=True):
            for name, derivative in operand.gradient.items():
                # A zero factor wins over the NaN of an unselected branch or an infinite slope.
                product = np.where((partial == 0) | (derivative == 0), 0, partial * derivative)
                gradient[name] = gradient.get(name, 0) + product
    return gradient


def _explain_call(node: Call, operands: list[Value], is_valid: Any) -> Any:
    """The first reason among the operands that were needed, or else the call's own."""
    if is_valid.all():
        return ""
    inherited = [operand.reasons for operand in operands]
    if node.operator == "where":
        inherited[1:] = [np.where(operands[0].numbers == 0, inherited[2], inherited[1])]
    reasons = _make_reason(node, OPERATORS[node.operator].violation)
    if node.operator == "/":
        division = _make_reason(node.operands[1], "is 0, and the formula divides by it")
        reasons = np.where(operands[1].numbers == 0, division, reasons)
    for operand_reasons in reversed(inherited):
        reasons = np.where(operand_reasons == "", reasons, operand_reasons)
    return np.where(is_valid, "", reasons)


def _make_reason(node: Node, violation: str) -> Any:
    text = shorten(format_node(round_numbers(node)), 60, placeholder=" ...")
    return _wrap_text(f"{text} {violation}")


def _wrap_text(text: str) -> Any:
    """As an object array, so that rows share one string."""
    return np.array(text, dtype=object)
