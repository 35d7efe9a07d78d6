"""The value of one input at which each row reaches a required result."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from geoexp.arrays import Floats, Ints, Mask
from geoexp.data.derived import compute_derived_columns
from geoexp.errors import UserError
from geoexp.prediction.goal import Goal, get_training_values, list_derived_rules
from geoexp.prediction.query import Query

MAX_SOLVED_ROWS = 20_000
_SET_COLUMN = ("S", "mm")
_SET_STEPS_PER_MM = 100
_BLOW_COUNT_DEPTH = 250
# The grid has this many quantiles of the training values, and as many evenly spaced points.
_GRID_POINT_COUNT = 64
_SECTION_COUNT = 6
_REFINEMENT_COUNT = 9
_MIN_RELATIVE_CHANGE = 0.1
_EQUALITY_TOLERANCE = 1e-9
_MAX_BLOCK_ROWS = 200_000


@dataclass(frozen=True)
class Solver:
    """Scans the input's training range on a grid, and refines a single crossing."""

    query: Query
    goal: Goal

    def solve_rows(self) -> pd.DataFrame:
        """The found input and the predictions there; or a `reason`, and no number."""
        frame, find = self.query.rows.frame, self.goal.find
        if len(frame) > MAX_SOLVED_ROWS:
            raise UserError(
                f"solve takes at most {MAX_SOLVED_ROWS:,} rows, and got {len(frame):,}. "
                "Split the file."
            )
        brackets, reasons = self._find_brackets()
        results = pd.DataFrame({find: np.nan}, frame.index)
        if len(indices := np.flatnonzero(reasons == "")):
            results.iloc[indices, 0] = self._refine_brackets(indices, brackets[indices])
        if (find, self._unit) == _SET_COLUMN:
            # The offset keeps an exact 2.00 mm from falling to 1.99 by a rounding error.
            steps = np.floor(results[find] * _SET_STEPS_PER_MM + 1e-4)
            reasons = reasons.mask(steps == 0, f"{find} would be under 0.01 mm")
            blows = np.ceil(_BLOW_COUNT_DEPTH * _SET_STEPS_PER_MM / steps.where(steps > 0))
            results[find] = steps / _SET_STEPS_PER_MM
            results[f"blows_per_{_BLOW_COUNT_DEPTH}mm"] = blows.astype("Int64")

        # A row without an answer is checked too, since a fault in its inputs is the better reason.
        values = results[find].fillna(self._training_values.median()).to_numpy()
        predictions = self.query.predict(self._set_input(np.arange(len(frame)), values))
        faults = predictions["reason"]
        is_rejected = faults != "" if self.goal.quantity == "factored" else ~predictions["in_range"]
        # Only the checks on combinations of inputs can pass at another value of the input.
        is_final = predictions["in_range"] | self._has_invalid_inputs()
        at_answer = f"where {find} gives the required value, the row is out of range: " + faults
        reasons = reasons.mask(is_rejected & (reasons == ""), at_answer)
        reasons = reasons.mask(is_rejected & is_final, faults)
        results = pd.concat([results, predictions.drop(columns=["in_range", "reason"])], axis=1)
        numbers = results.columns.difference(["unit", "trained_on", "tests"])
        results[numbers] = results[numbers].where(reasons == "", axis=0)
        return results.assign(reason=faults.where(reasons == "", reasons))

    def _has_invalid_inputs(self) -> Mask:
        """Whether another input of the row is missing or beyond its training range."""
        predictor, frame = self.query.predictor, self.query.rows.frame
        given = frame.drop(columns=self.goal.find, errors="ignore")
        masks = [given.filter(predictor.schema.required).isna().any(axis=1)]
        masks += [
            (given[name] < low) | (given[name] > high)
            for name, (low, high) in predictor.domain.ranges.items()
            if name in given
        ]
        return np.asarray(np.any(masks, axis=0))

    def _find_brackets(self) -> tuple[Floats, pd.Series]:
        """For each row, the grid points around its one crossing; or the reason why it has none."""
        index, grid, required = self.query.rows.frame.index, self._grid, self._required_values
        candidates = np.broadcast_to(grid, (len(index), len(grid)))
        predicted, values = self._evaluate_candidates(np.arange(len(index)), candidates)
        is_equal = np.isclose(values, required[:, None], rtol=_EQUALITY_TOLERANCE, atol=0)
        signs = np.where(is_equal, 0, np.sign(values - required[:, None]))
        is_crossed = signs[:, :-1] * signs[:, 1:] < 0
        root_counts, is_exact = is_crossed.sum(1) + is_equal.sum(1), is_equal.any(1)
        starts = np.where(is_exact, is_equal.argmax(1), is_crossed.argmax(1))
        brackets = np.column_stack([grid[starts], grid.take(starts + ~is_exact, mode="clip")])

        find, quantity = self.goal.find, self.goal.quantity
        span = f"{grid[0]:.4g} to {grid[-1]:.4g} {self._unit}".strip()
        span = f"the training range of {find} ({span})"
        reasons = np.full(len(index), "", dtype=object)
        directions = np.where(is_crossed, np.diff(signs), 0).sum(1)
        trend = self.query.predictor.monotone.get(find, 0)
        reasons[directions * trend < 0] = f"the model breaks the declared trend in {find} here"
        reasons[root_counts > 1] = f"more than one answer within {span}"
        for row in np.flatnonzero(root_counts == 0):
            reasons[row] = (
                f"no answer within {span}: {self._describe_miss(values[row], required[row])}"
            )
        low, high = np.fmin.reduce(predicted, axis=1), np.fmax.reduce(predicted, axis=1)
        is_flat = high - low <= _MIN_RELATIVE_CHANGE * np.maximum(np.abs(low), np.abs(high))
        reasons[is_flat] = f"the prediction changes by less than a tenth over {span}"
        reasons[np.isnan(values).all(1)] = f"the model gives no {quantity} value within {span}"
        reasons[np.isnan(required)] = f"{self.goal.required} is missing"
        return brackets, pd.Series(reasons, index, dtype="str")

    def _describe_miss(self, values: Floats, required: float) -> str:
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        side, limit = ("at least", low) if low > required else ("at most", high)
        return (
            f"{self.goal.quantity} is {side} {limit:.5g} {self.query.predictor.target.unit}".strip()
        )

    def _refine_brackets(self, indices: Ints, brackets: Floats) -> Floats:
        """The end of each narrowed bracket at which the requirement is met, as at a tree's step."""
        required, rows = self._required_values[indices, None], np.arange(len(indices))
        for _ in range(_REFINEMENT_COUNT):
            candidates = np.linspace(brackets[:, 0], brackets[:, 1], _SECTION_COUNT + 1, axis=1)
            values = self._evaluate_candidates(indices, candidates)[1]
            is_met = values <= required if self.goal.quantity == "upper" else values >= required
            starts = (is_met[:, :-1] != is_met[:, 1:]).argmax(1)
            brackets = np.column_stack([candidates[rows, starts], candidates[rows, starts + 1]])
        return np.where(is_met[rows, starts], brackets[:, 0], brackets[:, 1])

    def _evaluate_candidates(self, indices: Ints, candidates: Floats) -> tuple[Floats, Floats]:
        """`predicted` and the goal's quantity, for each row of `indices` at each candidate."""
        repeated, values = np.repeat(indices, candidates.shape[1]), candidates.ravel()
        blocks = (np.s_[i : i + _MAX_BLOCK_ROWS] for i in range(0, len(values), _MAX_BLOCK_ROWS))
        estimate = pd.concat(
            self.query.estimate_values(self._set_input(repeated[block], values[block]))
            for block in blocks
        )
        estimate["factored"] = estimate["predicted"] * estimate["phi"]
        predicted, reached = (
            estimate[name].mask(estimate["is_guarded"]).to_numpy(float).reshape(candidates.shape)
            for name in ("predicted", self.goal.quantity)
        )
        return predicted, reached

    def _set_input(self, indices: Ints, values: Floats) -> pd.DataFrame:
        """The rows at `indices`, with the input at `values` and its derived columns recomputed."""
        predictor, given = self.query.predictor, self.query.rows.frame.iloc[indices]
        frame = given.assign(**{self.goal.find: values})
        for name, rule in list_derived_rules(predictor, self.goal.find).items():
            is_derived = given[name].isna() | np.isclose(
                given[name], rule.evaluate_rows(given), atol=0
            )
            frame[name] = np.where(is_derived, rule.evaluate_rows(frame), given[name])
        return compute_derived_columns(frame, predictor.schema.specs)

    @cached_property
    def _grid(self) -> Floats:
        seen, levels = self._training_values, np.linspace(0, 1, _GRID_POINT_COUNT)
        grid = np.union1d(seen.quantile(levels), np.linspace(seen.min(), seen.max(), len(levels)))
        return grid[np.append(np.diff(grid) > 1e-6 * np.abs(grid[1:]), True)]

    @cached_property
    def _required_values(self) -> Floats:
        frame, required = self.query.rows.frame, self.goal.required
        if isinstance(required, str):
            return frame[required].to_numpy(float)
        return np.full(len(frame), required)

    @cached_property
    def _training_values(self) -> pd.Series:
        return get_training_values(self.query.predictor, self.goal.find)

    @property
    def _unit(self) -> str:
        return self.query.predictor.schema.specs[self.goal.find].unit
