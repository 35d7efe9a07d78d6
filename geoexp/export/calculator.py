"""The columns of the workbook's calculator: inputs, results, and the working between them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from geoexp.data.derived import list_dependencies, list_source_columns
from geoexp.export.grid import (
    Grid,
    format_box_cox,
    format_clip,
    format_inverse_box_cox,
    format_number,
    format_range,
    format_text,
    require_number,
)
from geoexp.export.model_formulas import add_model_output
from geoexp.export.range_formulas import RangeFormulas, format_check
from geoexp.expressions import Expression
from geoexp.prediction.goal import QUANTITIES, get_training_values
from geoexp.prediction.predictor import Predictor
lazy from geoexp.export.site_formulas import SiteFormulas
lazy from geoexp.prediction.site_update import UpdatedSite

_NOTHING = "NA()"


@dataclass(frozen=True)
class Calculator:
    """The grid has a column for the row's name, then `inputs`, then `result_count` results."""

    grid: Grid
    inputs: list[str]
    input_range: str
    result_count: int

    @classmethod
    def from_predictor(
        cls, predictor: Predictor, expressions: list[Expression], site: UpdatedSite | None
    ) -> Self:
        grid, specs, domain = Grid(), predictor.schema.specs, predictor.domain
        names = [*domain.training, *(name for item in expressions for name in item.variables)]
        names += domain.assumed_columns.assumptions
        names = list(
            dict.fromkeys(n for name in names for n in (*list_dependencies(name, specs), name))
        )
        inputs = [name for name in names if not specs[name].formula]
        grid.add_column("name", None)
        cells = {name: grid.add_column(specs[name].format_heading(name), None) for name in inputs}
        input_range, headings = format_range(list(cells.values())), _list_results(predictor)
        results = {name: grid.add_column(heading, None) for name, heading in headings.items()}
        builder = _Builder(grid, predictor, cells, results)
        formulas = builder.make_results(names, expressions, site)
        for index, name in enumerate(results, len(inputs) + 1):
            grid.columns[index] = headings[name], formulas[name]
        return cls(grid, inputs, input_range, len(results))


def _list_results(predictor: Predictor) -> dict[str, str]:
    """Each result's heading, by its name in the output of `predict`."""
    if predictor.target.classes:
        names = ["predicted", "in_range", "reason"]
    else:
        names = ["predicted", "lower", "upper", "in_range"]
        names += ["phi", "factored", "reason"] if predictor.design else ["reason"]
    names += ["trained_on"] if predictor.is_synthetic else []
    unit = predictor.target.unit
    return {name: f"{name} ({unit})" if unit and name in QUANTITIES else name for name in names}


@dataclass(frozen=True)
class _Builder:
    grid: Grid
    predictor: Predictor
    cells: dict[str, str]
    results: dict[str, str]

    def make_results(
        self, names: list[str], expressions: list[Expression], site: UpdatedSite | None
    ) -> dict[str, str]:
        grid, predictor, results = self.grid, self.predictor, self.results
        specs, cells = predictor.schema.specs, dict(self.cells)
        numbers = [cell for name, cell in cells.items() if not specs[name].text]
        has_text = "+".join([f"ISTEXT({cell})" for cell in numbers] or ["0"]) + ">0"
        for name in names:
            if text := specs[name].formula:
                formula = grid.add_expression(Expression.from_text(text), self._guard_cells(cells))
                cells[name] = grid.add_column(specs[name].format_heading(name), formula)
            elif (default := specs[name].default) is not None:
                formula = f'IF({cells[name]}="",{format_number(default)},{cells[name]})'
                cells[name] = grid.add_column(f"{name} or its default", formula)
        formula, guards = add_model_output(grid, predictor, expressions, self._guard_cells(cells))
        output = grid.add_column("model output", f"IF({has_text},{_NOTHING},{formula})")
        formulas = self._make_class(output) if predictor.target.classes else None
        if formulas is None:
            formulas, limit_guards = self._make_estimate(output, cells, site)
            guards += limit_guards

        ranges = RangeFormulas(
            grid, predictor, cells | {predictor.target.name: results["predicted"]}
        )
        joined = grid.add_column("failed checks", "&".join(ranges.add_range_checks()))
        is_guarded = f"OR({','.join(guards or ['FALSE'])})"
        fallback = format_check(is_guarded, "the prediction is at or beyond a numerical limit")
        fallback = (
            f'IF(ISNUMBER({output}),{fallback},"; the model gives no value for these inputs")'
        )
        faults = f'IF({has_text},"; an input is not a number",IF({joined}="",{fallback},{joined}))'
        fault = grid.add_column("out of range", faults)
        reason = f"MID({fault},3,2000)"
        if "factored" in results:
            checks = [*ranges.format_design_checks(), *self._format_phi_checks(site)]
            causes = grid.add_column("no design value", "&".join(checks))
            withheld = f'IF({causes}="","","no design value: "&MID({causes},3,2000))'
            reason = f'IF({fault}="",{withheld},{reason})'
            formulas["phi"] = f'IF({results["reason"]}="",{formulas["phi"]},"")'
            formulas["factored"] = f"{require_number(results['phi'])}*{results['predicted']}"
        return formulas | {
            "in_range": f'{fault}=""',
            "reason": reason,
            "trained_on": '"synthetic data"',
        }

    def _guard_cells(self, cells: dict[str, str]) -> dict[str, str]:
        specs = self.predictor.schema.specs
        return {
            name: f'IF({cell}="",{_NOTHING},{cell})' if specs[name].text else require_number(cell)
            for name, cell in cells.items()
        }

    def _make_class(self, output: str) -> dict[str, str]:
        target = self.predictor.target
        positive = target.positive_class or target.classes[-1]
        negative = next(name for name in target.classes if name != positive)
        return {"predicted": f"IF(1*{output}>0.5,{format_text(positive)},{format_text(negative)})"}

    def _make_estimate(
        self, output: str, cells: dict[str, str], site: UpdatedSite | None
    ) -> tuple[dict[str, str], list[str]]:
        """The formulas of `Predictor.estimate_values`, and the conditions for a guard's value."""
        grid, pipeline, calibration = self.grid, self.predictor.pipeline, self.predictor.calibration
        (low, high), predicted = pipeline.output_bounds_, require_number(output)
        guards = [f"{output}<{format_number(low)}"] if low > 0 else []
        if pipeline.estimator.is_unbounded:
            guards = [f"{output}<>{format_clip(output, low, high)}"]
        else:
            predicted = format_clip(predicted, low, high)
        factor = calibration.resistance_factor
        phi = grid.add_constants("φ without site tests", factor.phi) if factor else _NOTHING
        bounds: list[str] = []
        if site:
            prior = grid.add_column("prediction without site tests", predicted)
            (value, *bounds), phi = SiteFormulas(grid, site, cells).add_estimate(prior, phi)
            updated = grid.add_column("prediction with site tests", value)
            predicted = format_clip(require_number(updated), low, high)
            guards += [f"{updated}<{format_number(low)}"] if low > 0 else []
        elif interval := calibration.interval:
            centre = format_box_cox(require_number(self.results["predicted"]), interval.power)
            width = grid.add_constants("half-width of the interval", interval.half_width)
            bounds = [
                format_inverse_box_cox(f"{centre}{sign}{width}", interval.power) for sign in "-+"
            ]
        lower, upper = [format_clip(bound, low, high) for bound in bounds] or [_NOTHING] * 2
        return {"predicted": predicted, "lower": lower, "upper": upper, "phi": phi}, guards

    def _format_phi_checks(self, site: UpdatedSite | None) -> list[str]:
        if not self.predictor.calibration.resistance_factor:
            return [
                format_text(f"; there is no φ: {self.predictor.calibration.missing_factor_reason}")
            ]
        if site and site.is_unlike_training_sites:
            return [format_text("; the site's tests are unlike those of any training site")]
        return []


def make_example_row(predictor: Predictor) -> pd.DataFrame:
    """The most central of the training rows that lack the fewest inputs, under its headings."""
    frame, specs = predictor.training.frame, predictor.schema.specs
    missing_counts = frame[list(predictor.schema.required)].isna().sum(axis=1)
    distances = np.linalg.norm(predictor.domain.neighbourhood.points, axis=1)
    row = frame.iloc[np.lexsort([distances, missing_counts])[:1]]
    sources = {s for name in row if name in specs for s in list_source_columns(name, specs)}
    row = row.assign(**{n: get_training_values(predictor, n).median() for n in sources - set(row)})
    names = [name for name in row if name in specs and not specs[name].formula]
    return row[names].rename(columns=lambda name: specs[name].format_heading(name))
