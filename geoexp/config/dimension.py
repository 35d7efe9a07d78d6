"""One dimension of a search space: from a coordinate in [0, 1] to a setting's value."""

from math import exp, log
from typing import Any, Self

from pydantic import FiniteFloat, model_validator

from geoexp.config.case import StrictModel


class Dimension(StrictModel):
    """A range (`low`, `high`) or a list of `choices`. Later stages are searched after earlier."""

    low: FiniteFloat = 0.0
    high: FiniteFloat = 0.0
    integer: bool = False
    log: bool = False
    choices: tuple[Any, ...] = ()
    stage: int = 1

    @model_validator(mode="after")
    def _check_range(self) -> Self:
        if not self.choices and self.low >= self.high:
            raise ValueError("give choices, or a low that is below high")
        if self.log and self.low <= 0:
            raise ValueError("a logarithmic range must start above 0")
        return self

    @property
    def levels(self) -> int | None:
        if self.choices:
            return len(self.choices)
        return int(self.high - self.low) + 1 if self.integer else None

    def decode_coordinate(self, coordinate: float) -> Any:
        if self.choices:
            return self.choices[min(int(coordinate * len(self.choices)), len(self.choices) - 1)]
        # Each integer maps from an interval of equal width, so that the bounds are equally likely.
        low, high = self.low, self.high + self.integer
        if self.log:
            value = low * exp(coordinate * log(high / low))
        else:
            value = low + coordinate * (high - low)
        return int(min(value, self.high)) if self.integer else float(f"{value:.4g}")

    def is_on_bound(self, value: Any) -> bool:
        return not self.choices and value in (self.decode_coordinate(0), self.decode_coordinate(1))
