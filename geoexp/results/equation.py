"""A run's closed form, with what a reader needs to use it."""

from geoexp.config.case import StrictModel


class EquationVariable(StrictModel):
    """`range` is that of the training rows. A text column has `categories` instead."""

    name: str
    symbol: str
    label: str
    unit: str
    range: tuple[float, float] | None = None
    published_range: tuple[float, float] | None = None
    categories: tuple[str, ...] = ()


class EquationSummary(StrictModel):
    """`formula` is the content of equation.txt. `printed_formula` lacks `minimum` and `maximum`,
    the limits that it applies to its value, and is printed with `digits` significant digits.
    """

    formula: str
    printed_formula: str
    digits: int
    minimum: float | None
    maximum: float | None
    target: EquationVariable
    variables: tuple[EquationVariable, ...]
    source: str
    is_fitted: bool
