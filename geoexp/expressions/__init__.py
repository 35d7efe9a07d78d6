"""Formulas as data: parsed without running code, evaluated on arrays, and typeset."""

from geoexp.expressions.expression import Expression
from geoexp.expressions.text import quote_label, quote_name

__all__ = ["Expression", "quote_label", "quote_name"]
