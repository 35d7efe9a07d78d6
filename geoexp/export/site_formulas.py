"""The update by one site's tests, as spreadsheet formulas. It follows `UpdatedSite`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from geoexp.errors import UserError
from geoexp.export.grid import (
    Grid,
    format_box_cox,
    format_clip,
    format_inverse_box_cox,
    format_number,
    format_range,
    format_scaling,
    format_squared_distances,
    format_text,
)
from geoexp.prediction import site_calibration, site_features, site_process, site_reference
from geoexp.prediction.site_update import UpdatedSite

MAX_EXPORTED_TESTS = 50


@dataclass(frozen=True)
class SiteFormulas:
    """`cells` has the cell of each of the model's inputs."""

    grid: Grid
    site: UpdatedSite
    cells: dict[str, str]

    def add_estimate(self, prior: str, prior_phi: str) -> tuple[list[str], str]:
        """The formulas of the value and its bounds before any limit, and that of φ."""
        grid, site, scale = self.grid, self.site, self.site.updater.model.scale
        if len(site.tests) > MAX_EXPORTED_TESTS:
            raise UserError(
                f"There are {len(site.tests)} site tests; a workbook takes {MAX_EXPORTED_TESTS}."
            )
        unit, centre, spread = map(format_number, (scale.unit, scale.centre, scale.spread))
        floored = format_clip(f"1*{prior}", scale.floor or -np.inf, np.inf)
        transformed = format_box_cox(f"{floored}/{unit}", scale.power)
        level = grid.add_column("level", f"({transformed}-{centre})/{spread}")
        correction, sd = self._add_posterior(level)
        design_sd = sd
        if site.has_trends:
            offset, design_sd = self._add_posterior(format_number(site.test_level))
            correction = f"{offset}+{self._format_trend_correction(level)}"
        else:
            weight = format_number(site.posterior.process.contrast_weight)
            correction = f"{correction}+{weight}*({self._format_reference()}-{level})"
        gain = grid.add_constants("gain", site.calibration.gain)
        mean = grid.add_column("level after the tests", f"{level}+{gain}*({correction})")
        if not site.calibration.narrows_interval:
            sd = f"MAX({sd},SQRT({'+'.join(self._format_variances(level))}))"
        levels = [mean]
        if np.isfinite(limit := site.calibration.score_limit):
            margin = f"{grid.add_constants('half-width in SDs', limit)}*{sd}"
            levels += [f"{mean}-{margin}", f"{mean}+{margin}"]
        values = [
            f"{unit}*({format_inverse_box_cox(f'({text})*{spread}+{centre}', scale.power)})"
            for text in levels
        ]
        return values, self._format_phi(design_sd, prior_phi)

    def _add_posterior(self, level: str) -> tuple[str, str]:
        """The formula of the site's correction at `level`, and the cell of its SD."""
        grid, posterior = self.grid, self.site.posterior
        levels, covariances = posterior.tests.level[0], []
        for test_level, (product, distance) in zip(levels, self._test_terms, strict=True):
            covariances.append(
                self._format_kernel(level, format_number(test_level), product, distance)
            )
        row = format_range(grid.add_columns("covariance with test", [*covariances, "1"]))
        site_variance, noise = self._format_variances(level)
        reduction = grid.add_constants("variance reduction", posterior.reduction[0])
        explained = f"SUMPRODUCT(MMULT({row},{reduction})*{row})"
        site_factor, offset, noise_factor = (
            format_number(x.item())
            for x in (posterior.site_factor, posterior.offset_variance, posterior.noise_factor)
        )
        variance = (
            f"MAX({site_factor}*({site_variance})+{offset}-{explained},0)+{noise_factor}*{noise}"
        )
        coefficients = grid.add_constants("coefficients of the tests", posterior.coefficients)
        return f"SUMPRODUCT({row}*{coefficients})", grid.add_column("SD", f"SQRT({variance})")

    def _format_kernel(self, level: str, other_level: str, product: str, distance: str) -> str:
        terms = [
            "1",
            f"{level}*{other_level}",
            _format_matern(f"ABS({level}-{other_level})", site_process.LEVEL_LENGTH),
            product,
            *(_format_matern(distance, length) for length in site_process.INPUT_LENGTHS),
        ]
        variances = self.site.posterior.process.kernel_variances
        return "+".join(f"{format_number(v)}*{t}" for v, t in zip(variances, terms, strict=True))

    def _format_variances(self, level: str) -> tuple[str, str]:
        grid, min_level = self.grid, format_number(self.site.updater.model.scale.min_level)
        magnitude = f"(MAX(1-{level}/{min_level},0)+{site_features.MIN_MAGNITUDE})"
        powers = grid.add_constants("noise powers", site_process.NOISE_POWERS)
        variances = grid.add_constants(
            "noise variances", self.site.posterior.process.noise_variances
        )
        site_variance = self._format_kernel(
            level, level, f"SUMSQ({format_range(self._inputs)})", "0"
        )
        return site_variance, f"SUMPRODUCT({magnitude}^{powers}*{variances})"

    def _format_trend_correction(self, level: str) -> str:
        knots, corrections = self.site.trend_correction
        step, first = format_number(knots[1] - knots[0]), format_number(knots[0])
        position = format_clip(f"({level}-{first})/{step}", 0, len(knots) - 1)
        indices = self.grid.add_constants("knot index", np.arange(len(knots)))
        values = self.grid.add_constants("correction at the knot", corrections)
        gap = f"ABS({self.grid.add_column('position among the knots', position)}-{indices})"
        return f"SUMPRODUCT(({gap}<1)*(1-{gap})*{values})"

    def _format_reference(self) -> str:
        grid, reference = self.grid, self.site.updater.model.reference
        assert reference is not None
        intercept, slopes, weights = np.split(
            reference.fit_weights(), [1, 1 + reference.centres.shape[1]]
        )
        linear = format_number(intercept[0])
        if not slopes.size:
            return f"{linear}+{format_number((reference.whitening @ weights).sum())}"
        squares = format_squared_distances(
            self._inputs, grid.add_points("centre", reference.centres)
        )
        (weight_column,) = grid.add_points("weight", (reference.whitening @ weights)[:, None])
        kernel = _format_matern(f"SQRT({squares})", site_reference.LENGTH)
        linear += (
            f"+SUMPRODUCT({format_range(self._inputs)},{grid.add_constants('slopes', slopes)})"
        )
        return grid.add_column("reference level", f"{linear}+SUMPRODUCT({weight_column}*{kernel})")

    def _format_phi(self, sd: str, prior_phi: str) -> str:
        if self.site.is_unlike_training_sites:
            return "NA()"
        if not (factor := self.site.calibration.factor):
            return prior_phi
        phi = self.grid.add_constants("φ after the site tests", factor.phi)
        ratio = format_clip(
            f"{sd}/{format_number(factor.typical_sd)}", 1, site_calibration.MAX_SD_RATIO
        )
        log_sd, slope = map(format_number, (factor.log_sd, factor.resistance_index))
        phi += f"*EXP(-{slope}*{log_sd}*({ratio}-1))"
        return f"MIN({phi},{prior_phi})" if self.site.has_discounted_low_test else phi

    @cached_property
    def _inputs(self) -> list[str]:
        encoder, values = self.site.updater.model.encoder, []
        for index, (name, median) in enumerate(encoder.medians.items()):
            assert encoder.scaler is not None
            cell, limit = self.cells[str(name)], site_features.MAX_STANDARD_SCORE
            value = f"IF(ISNUMBER({cell}),{cell},{format_number(median)})"
            values.append(format_clip(format_scaling(value, encoder.scaler, index), -limit, limit))
        for name, shares in encoder.category_shares.items():
            values += [
                f"(EXACT({self.cells[name]},{format_text(str(label))})-{format_number(share)})"
                for label, share in shares.items()
            ]
        scaled = [f"{value}/SQRT({encoder.column_count})" for value in values]
        return self.grid.add_columns("site input", scaled or ["0"])

    @cached_property
    def _test_terms(self) -> list[tuple[str, str]]:
        """For each test, the product of its inputs with the row's, and their distance."""
        row, terms = format_range(self._inputs), []
        for number, inputs in enumerate(self.site.posterior.tests.inputs[0], 1):
            test = self.grid.add_constants(f"inputs of test {number}", inputs if inputs.size else 0)
            distance = self.grid.add_column(
                f"distance to test {number}", f"SQRT(SUMPRODUCT(({row}-{test})^2))"
            )
            terms.append((f"SUMPRODUCT({row}*{test})", distance))
        return terms


def _format_matern(distance: str, length: float) -> str:
    scaled = f"{format_number(np.sqrt(3) / length)}*{distance}"
    return f"(1+{scaled})*EXP(-{scaled})"
