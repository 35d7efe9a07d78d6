"""Upper limits on the work of a job, checked before any training.

They are not part of the settings' schema, which must also read the runs of earlier releases.
"""

from collections.abc import Iterator
from math import prod
from typing import Any

from pydantic import ValidationError

from geoexp.config.job import Job
from geoexp.errors import UserError
from geoexp.estimators.base import Estimator
from geoexp.estimators.external import External

_MAX_IMPUTATIONS = 100
_MAX_POPULATION = 10_000
_MAX_ITERATIONS = 100_000
_MAX_FITTED_CANDIDATES = 10_000
_MAX_WEIGHT_CANDIDATES = 10_000_000
# A third-party class declares no limits, so its integer settings share these.
_MAX_EXTERNAL_INTEGER = 1_000_000
_EXTERNAL_LIMITS = {"n_estimators": 10_000, "random_state": 2**32 - 1}


def check_job_limits(job: Job, estimator: Estimator) -> None:
    model = job.model
    _check_limit("prepare.imputations", job.prepare.imputations, _MAX_IMPUTATIONS)
    grid_size = prod(map(len, model.compare.values()))
    _check_limit("The number of combinations in model.compare", grid_size, _MAX_FITTED_CANDIDATES)
    if job.optimizer.name != "none":
        population, iterations = job.optimizer.budget.population, job.optimizer.budget.iterations
        _check_limit("optimizer.population", population, _MAX_POPULATION)
        _check_limit("optimizer.iterations", iterations, _MAX_ITERATIONS)
        _check_limit(
            "optimizer.population times optimizer.iterations",
            population * iterations,
            _MAX_WEIGHT_CANDIDATES if model.search == "weights" else _MAX_FITTED_CANDIDATES,
        )
    for prefix, key, value in _list_setting_values(job):
        _check_setting(estimator, prefix, key.partition(".")[0], value)


def _list_setting_values(job: Job) -> Iterator[tuple[str, str, Any]]:
    """Each fixed value, compared value, choice and upper bound, with its section and key."""
    yield from (("model.", key, value) for key, value in job.model.settings.items())
    for key, values in job.model.compare.items():
        yield from (("model.compare.", key, value) for value in values)
    if job.optimizer.name != "none" and job.model.search != "weights":
        for key, dimension in job.model.space.items():
            values = list(dimension.choices) or [dimension.decode_coordinate(1)]
            yield from (("model.space.", key, value) for value in values)


def _check_setting(estimator: Estimator, prefix: str, name: str, value: Any) -> None:
    if isinstance(estimator, External):
        for size in value if isinstance(value, list) else [value]:
            if isinstance(size, int):
                _check_limit(prefix + name, size, _EXTERNAL_LIMITS.get(name, _MAX_EXTERNAL_INTEGER))
        return
    try:
        estimator.validate_settings({name: value}, prefix)
    except UserError as error:
        # Any other invalid candidate fails at once, and the search records it and continues.
        details = error.__cause__.errors() if isinstance(error.__cause__, ValidationError) else []
        for detail in details:
            if detail["type"] in ("less_than_equal", "too_long"):
                raise UserError(
                    f"{prefix}{name}={value} is not allowed. {detail['msg']}."
                ) from error


def _check_limit(name: str, value: int, limit: int) -> None:
    if value > limit:
        raise UserError(f"{name} is {value:,}; the maximum is {limit:,}.")
