"""The range check and the conditions for a design value, as spreadsheet formulas.

Each formula gives "; " and a reason, or an empty text.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoexp.export.grid import (
    Grid,
    format_number,
    format_range,
    format_scaling,
    format_text,
    require_number,
)
from geoexp.expressions import Expression
from geoexp.expressions.excel import format_excel
from geoexp.prediction.assumptions import MAX_DEPARTURE_DISTANCE
from geoexp.prediction.predictor import Predictor


def format_check(condition: str, reason: str) -> str:
    return f'IF({condition},{format_text(f"; {reason}")},"")'


@dataclass(frozen=True)
class RangeFormulas:
    """`cells` has the cell of each of the domain's columns, and of the target."""

    grid: Grid
    predictor: Predictor
    cells: dict[str, str]

    def add_range_checks(self) -> list[str]:
        """The cells whose texts join to the reason why a row is out of range."""
        grid, domain = self.grid, self.predictor.domain
        singles = [*self._format_single_checks(), self._format_missing_check()]
        cells = grid.add_columns("check of an input", singles)
        combined = []
        for label, term in domain.terms.items():
            value = format_excel(term, self._numbers)
            combined.append(
                f'IFERROR({self._format_bounds(label, value, *domain.term_ranges[label])},"")'
            )
        combined += self._format_distance_checks()
        is_inside = f'{"&".join(cells)}=""'
        formulas = [f'IF({is_inside},{formula},"")' for formula in combined]
        return cells + grid.add_columns(
            "check of a combination", formulas + self._format_departure_checks()
        )

    def format_design_checks(self) -> list[str]:
        """The formulas whose texts join to the reason why a row in range has no design value."""
        checks = [
            format_check(f'{self.cells[name]}=""', f"{name} is missing")
            for name in self.predictor.schema.required
        ]
        if not self.predictor.domain.assumed_columns.allows_incomplete:
            is_departed = f"SUMSQ({','.join(self._departures.values())})>0"
            checks += [
                format_check(
                    f'AND({self.cells[name]}="",{is_departed})',
                    f"{name} is missing, and cannot be assumed",
                )
                for name in self._departures
            ]
        return checks

    def _format_single_checks(self) -> Iterator[str]:
        domain, specs = self.predictor.domain, self.predictor.schema.specs
        for name, labels in domain.categories.items():
            cell, known = self.cells[name], self.grid.add_constants(f"labels of {name}", labels)
            is_new = f'AND({cell}<>"",SUMPRODUCT(1*EXACT({cell},{known}))=0)'
            yield format_check(is_new, f"{name} is a category not seen in training")
        for name, (low, high) in domain.ranges.items():
            check = self._format_bounds(name, self.cells[name], low, high, specs[name].unit)
            yield f'IF(ISNUMBER({self.cells[name]}),{check},"")'

    def _format_bounds(self, name: str, value: str, low: float, high: float, unit: str = "") -> str:
        # The margin covers a spreadsheet's 15 digits.
        limits = (("<", low - 1e-12 * abs(low)), (">", high + 1e-12 * abs(high)))
        tests = [f"{value}{sign}{format_number(x)}" for sign, x in limits if np.isfinite(x)]
        span = f"{low:.4g} to {high:.4g} {unit}" if np.isfinite(low) else f"up to {high:.4g} {unit}"
        reason = f"{name} is outside the training range ({span.strip()})"
        return format_check(f"OR({','.join(tests or ['FALSE'])})", reason)

    def _format_missing_check(self) -> str:
        """A row may lack only inputs that one training row lacks together."""
        training = self.predictor.domain.training
        patterns = np.unique(training.notna().to_numpy(float), axis=0)
        columns = self.grid.add_points("is given", patterns[patterns.any(1)])
        products = (
            f'({self.cells[name]}="")*{c}' for name, c in zip(training, columns, strict=True)
        )
        return format_check(f"SUMPRODUCT(MIN({'+'.join(products)}))>0", "an input is missing")

    def _format_distance_checks(self) -> list[str]:
        domain, grid = self.predictor.domain, self.grid
        neighbourhood, cells = domain.neighbourhood, self._add_encoded_inputs()
        coordinates = grid.add_columns(
            "coordinate",
            [
                f"SUMPRODUCT({format_range(cells)},{grid.add_constants('whitening', column)})"
                for column in neighbourhood.whitening.T
            ],
        )
        points = neighbourhood.points
        distance = grid.format_nearest_distance("training coordinate", coordinates, points)
        cell = grid.add_column("distance to the nearest training row", distance)
        is_far = f"{cell}>{grid.add_constants('maximum distance', domain.distance_threshold)}"
        if limit := domain.settings.max_standardized_distance:
            spreads = neighbourhood.axis_spreads
            scaled = [f"{c}*{format_number(x)}" for c, x in zip(coordinates, spreads, strict=True)]
            distance = grid.format_nearest_distance("standardized", scaled, points * spreads)
            is_far = f"OR({is_far},{distance}>{format_number(limit)})"
        return [format_check(is_far, "far from any training row")]

    def _add_encoded_inputs(self) -> list[str]:
        """Centred, with a missing number at its expected value given the row's other inputs."""
        neighbourhood, grid = self.predictor.domain.neighbourhood, self.grid
        scaler, numeric_cells = (
            neighbourhood.scaler,
            [self.cells[n] for n in neighbourhood.numeric_columns],
        )
        values = [format_scaling(c, scaler, i) for i, c in enumerate(numeric_cells) if scaler]
        flags = [f"1*NOT(ISNUMBER({cell}))" for cell in numeric_cells]
        for name, labels in neighbourhood.categories.items():
            values += [f"1*EXACT({self.cells[name]},{format_text(label)})" for label in labels]
            flags += ["0"] * len(labels)
        centred = [
            f"IF({flag}=1,0,{value}-{format_number(centre)})"
            for flag, value, centre in zip(flags, values, neighbourhood.centre, strict=True)
        ]
        cells = grid.add_columns("encoded input", centred)
        if self.predictor.domain.training[neighbourhood.numeric_columns].notna().all(axis=None):
            return cells
        # With M for the diagonal matrix of flags, the values x solve x·(MPM + I − M) = −known·P·M.
        known, mask = format_range(cells), format_range(grid.add_columns("is missing", flags))
        precision = grid.add_constants(
            "precision", neighbourhood.whitening @ neighbourhood.whitening.T
        )
        identity = np.eye(len(cells))
        unit, ones = (
            grid.add_constants("identity", identity),
            grid.add_constants("ones", identity * 0 + 1),
        )
        outer = f"MMULT({unit}*{mask},{ones})*{mask}"
        system = f"MINVERSE({precision}*{outer}+{unit}*(1-{mask}))"
        solved = f"MMULT(MMULT({known},{precision})*{mask},{system})"
        completed = [
            f"{cell}-SUMPRODUCT({solved}*{grid.add_constants('unit vector', row)})"
            for cell, row in zip(cells, identity, strict=True)
        ]
        return grid.add_columns("completed input", completed)

    def _format_departure_checks(self) -> list[str]:
        if not self._departures:
            return []
        points = self.predictor.domain.assumed_columns.training_departures.to_numpy()
        distance = self.grid.format_nearest_distance(
            "departure", list(self._departures.values()), points
        )
        reason = f"no training row has such a value of {' and '.join(self._departures)}"
        return [f'IFERROR({format_check(f"{distance}>{MAX_DEPARTURE_DISTANCE}", reason)},"")']

    @cached_property
    def _departures(self) -> dict[str, str]:
        departures = {}
        for name, assumption in self.predictor.domain.assumed_columns.assumptions.items():
            assumed = format_excel(Expression.from_text(assumption.value), self._numbers)
            logarithm = f"LN(MAX({self.cells[name]}/({assumed}),1E-9))"
            is_assumed = f"ABS({logarithm})<=LN({format_number(assumption.tolerance)})"
            formula = f"IF(ISNUMBER({self.cells[name]}),IF({is_assumed},0,{logarithm}),0)"
            departures[name] = self.grid.add_column(f"departure of {name}", formula)
        return departures

    @property
    def _numbers(self) -> dict[str, str]:
        return {name: require_number(cell) for name, cell in self.cells.items()}
