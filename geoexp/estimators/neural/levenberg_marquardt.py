"""Levenberg-Marquardt for many least-squares problems at once, each with its own damping."""

from collections.abc import Callable
from typing import Literal, Protocol

import numpy as np

from geoexp.estimators.neural.backend import (
    Array,
    compute_inverse_trace,
    convert_like,
    get_namespace,
    solve_ridge,
)

_INITIAL_DAMPING, _MIN_DAMPING = 1.0, 1e-7
_DAMPING_DECREASE, _DAMPING_INCREASE, _MAX_ATTEMPTS = 0.3, 4.0, 12
# The evidence is re-estimated now and then, and not at once: on the large errors of an untrained
# net it would shrink every weight to zero.
_EVIDENCE_INTERVAL = 4
_INITIAL_PENALTY = 0.1


class Problem(Protocol):
    """`selection` picks the problems that the rows of `weights` belong to."""

    @property
    def counts(self) -> Array: ...

    def compute_squared_error(self, weights: Array, selection: Array) -> Array: ...

    def compute_linearization(self, weights: Array, selection: Array) -> tuple[Array, Array]:
        """The Jacobian as (problem, weight, row), and the residuals as (problem, row)."""


# Called after each epoch with the weights and mean squared errors of all problems, and the
# indices of the active problems. It returns a mask of those that should continue.
EpochCallback = Callable[[Array, Array, Array], Array]


@np.errstate(all="ignore")  # a failed step arrives as NaN, and is then refused
def run_levenberg_marquardt(
    problem: Problem,
    start: Array,
    epochs: int,
    decay: float | Literal["bayesian"] = 0.0,
    *,
    tolerance: float = 1e-6,
    on_epoch: EpochCallback | None = None,
) -> Array:
    """Minimises the mean squared error plus `decay`·|weights|².

    A "bayesian" decay is re-estimated by MacKay's evidence rule.
    """
    xp, weights = get_namespace(start), convert_like(start, start)
    active = xp.arange(len(weights), device=weights.device)
    error = problem.compute_squared_error(weights, active)
    damping = xp.full_like(error, _INITIAL_DAMPING)
    first_penalty = xp.full_like(error, _INITIAL_PENALTY)
    penalty = first_penalty if decay == "bayesian" else decay * problem.counts
    for epoch in range(1, epochs + 1):
        current = weights[active]
        system = _NormalEquations(*problem.compute_linearization(current, active))
        size = (current**2).sum(1)
        if decay == "bayesian" and epoch % _EVIDENCE_INTERVAL == 0:
            effective_count = system.count_effective_weights(penalty[active])
            degrees_of_freedom = (problem.counts[active] - effective_count).clip(min=1)
            estimate = (effective_count / size * error[active] / degrees_of_freedom).clip(1e-6, 1e3)
            penalty[active] = xp.where(xp.isfinite(estimate), estimate, 10 * penalty[active])
        cost = error[active] + penalty[active] * size
        improvement = xp.zeros_like(cost)
        pending = xp.arange(len(active), device=active.device)
        for _ in range(_MAX_ATTEMPTS):
            selection = active[pending]
            proposal = system.compute_step(
                pending, current[pending], penalty[selection], damping[selection]
            )
            new_error = problem.compute_squared_error(proposal, selection)
            decrease = cost[pending] - new_error - penalty[selection] * (proposal**2).sum(1)
            is_better = decrease > 0
            weights[selection[is_better]], error[selection[is_better]] = (
                proposal[is_better],
                new_error[is_better],
            )
            improvement[pending] = decrease
            damping[selection] = (
                damping[selection] * xp.where(is_better, _DAMPING_DECREASE, _DAMPING_INCREASE)
            ).clip(min=_MIN_DAMPING)
            if not len(pending := pending[~is_better]):
                break
        should_continue = improvement > tolerance * cost
        if on_epoch:
            should_continue &= on_epoch(weights, error / problem.counts, active)
        if not len(active := active[should_continue]):
            break
    return weights


class _NormalEquations:
    """Solved in the space of the weights or, by Woodbury's identity, of the rows if smaller."""

    def __init__(self, jacobian: Array, residuals: Array) -> None:
        self.jacobian, self.residuals = jacobian, residuals[..., None]
        self.by_rows = jacobian.shape[2] < jacobian.shape[1]
        self.gram = jacobian.mT @ jacobian if self.by_rows else jacobian @ jacobian.mT
        self.gradient = jacobian @ self.residuals

    def compute_step(
        self, selection: Array, weights: Array, penalty: Array, damping: Array
    ) -> Array:
        """The next weights; NaN where the damping is too small for the precision."""
        is_all = len(selection) == len(self.gram)

        def select_rows(array: Array) -> Array:
            return array if is_all else array[selection]

        ridge = penalty + damping
        gram = select_rows(self.gram)
        if not self.by_rows:
            gradient = select_rows(self.gradient) + (penalty[:, None] * weights)[..., None]
            return weights - solve_ridge(gram, ridge, gradient)[..., 0]
        jacobian, shrink = (
            select_rows(self.jacobian),
            ((penalty / ridge)[:, None] * weights)[..., None],
        )
        through_rows = solve_ridge(gram, ridge, select_rows(self.residuals) - jacobian.mT @ shrink)
        return weights - (shrink + jacobian @ through_rows)[..., 0]

    def count_effective_weights(self, penalty: Array) -> Array:
        """How many weights the data determines: the sum of λ/(λ + penalty) over eigenvalues."""
        trace = compute_inverse_trace(self.gram, penalty)
        return (self.gram.shape[1] - penalty * trace).clip(min=1)
