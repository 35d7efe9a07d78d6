"""The schema of a case: its columns, their units and its physics."""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PositiveFloat, model_validator

from geoexp.errors import suggest_name
lazy from geoexp.expressions import Expression

Task = Literal["regression", "classification"]


class StrictModel(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class Column(StrictModel):
    label: str = ""
    symbol: str = ""
    unit: str = ""
    aliases: tuple[str, ...] = ()
    aliases_needing_unit: tuple[str, ...] = ()
    text: bool = False
    label_aliases: dict[str, tuple[str, ...]] = {}
    positive: bool = False
    range: tuple[float, float] | None = None
    typical: tuple[float, float] | None = None
    ceiling: float | None = None
    default: float | None = None
    derive: tuple[str, ...] = ()
    formula: str | None = None
    also_as: Literal["mass", "head"] | None = None
    restates_target: bool = False

    def format_heading(self, name: str) -> str:
        return f"{name} ({self.unit})" if self.unit and self.unit not in name else name


class Physics(StrictModel):
    """The case's physical terms, formulas and trends, for `model=auto`."""

    terms: tuple[dict[str, float], ...] = ()
    features: tuple[str, ...] = ()
    members: tuple[str, ...] = ()
    monotone: dict[str, Literal[-1, 1]] = {}


class Assumption(StrictModel):
    """The formula for a column's value where it is not given. `tolerance` is a ratio."""

    value: str
    tolerance: Annotated[float, Field(gt=1)]


class Design(StrictModel):
    sites: tuple[str, ...]
    assumed: dict[str, Assumption] = {}
    # By label: formulas that must stay within their training range. The target is the prediction.
    limits: dict[str, str] = {}
    beta: PositiveFloat = 2.33
    dead_to_live: PositiveFloat = 2.0
    dead_factor: PositiveFloat = 1.25
    live_factor: PositiveFloat = 1.75
    dead_bias: PositiveFloat = 1.05
    live_bias: PositiveFloat = 1.15
    dead_cov: PositiveFloat = 0.1
    live_cov: PositiveFloat = 0.2


class PublishedEquation(StrictModel):
    """A formula for the case's target. Recalibration refits `constants`.

    `units` has the unit in which the source takes a column or gives the target, where that differs
    from the case's. `range` is each column's range of validity, in the same units.
    """

    about: str = ""
    formula: str
    constants: dict[str, FiniteFloat] = {}
    source: str = ""
    units: dict[str, str] = {}
    range: dict[str, tuple[float, float]] = {}


class Case(StrictModel):
    name: str
    about: str = ""
    task: Task | None = None
    target: str | None = None
    inputs: tuple[str, ...] = ()
    power_law_inputs: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    curve: str | None = None
    axis: str | None = None
    classes: tuple[str, ...] = ()
    columns: dict[str, Column] = {}
    physics: Physics = Physics()
    equations: dict[str, PublishedEquation] = {}
    design: Design | None = None
    extras: str | None = None
    layers: str | None = None

    @model_validator(mode="after")
    def _check_curve_axis(self) -> Self:
        if self.curve and not self.axis:
            raise ValueError("a case with a curve needs an axis, the input that varies along it")
        return self

    @model_validator(mode="after")
    def _check_equations(self) -> Self:
        known = [*self.columns, *self.inputs, *filter(None, [self.target])]
        for name, equation in self.equations.items():
            try:
                Expression.from_text(equation.formula).check_variables(
                    [*known, *equation.constants]
                )
            except ValueError as error:
                raise ValueError(f"in equations.{name}: {str(error).rstrip('.')}") from error
            for column in sorted({*equation.units, *equation.range} - set(known)):
                hint = suggest_name(column, known).rstrip(".")
                raise ValueError(f"equations.{name} names the unknown column '{column}'. {hint}")
        return self
