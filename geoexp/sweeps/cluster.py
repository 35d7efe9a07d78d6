"""Runs a sweep's jobs through submitit, with the settings of Hydra's submitit launchers.

Hydra's own launcher starts every local job at once, and raises at the first that dies.
"""

import os
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import fields
from functools import partial
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
lazy import submitit
lazy from hydra_plugins.hydra_submitit_launcher.config import BaseQueueConf

from geoexp.errors import UserError
from geoexp.parallel import exit_when
from geoexp.paths import CONFIG_DIRECTORY
from geoexp.planning.compose import quote_override
from geoexp.workers import WorkerExitError

_POLL_SECONDS = 0.2

type _Results[T] = Generator[tuple[int, T | WorkerExitError]]


def create_submitit_launcher[T](
    overrides: Sequence[str], worker_count: int, log_directory: Path
) -> Callable[[Sequence[Callable[[], T]]], _Results[T]]:
    directory = f"hydra.sweep.dir={quote_override(str(log_directory.resolve()))}"
    with initialize_config_dir(str(CONFIG_DIRECTORY), "geoexp", version_base="1.3"):
        try:
            config = compose(overrides=[directory, *overrides], return_hydra_config=True)
        except HydraException as error:
            # Without the override's value, which may be a credential in hydra.launcher.setup.
            problem = str(error).strip().splitlines()[0].partition("=")[0].rstrip(".")
            raise UserError(f"{problem}. For SLURM, install geoexp with its slurm extra.") from None
    settings = cast(dict[str, Any], OmegaConf.to_container(config.hydra.launcher, resolve=True))
    if settings.pop("_target_").endswith("LocalLauncher"):
        return partial(_run_locally, settings, worker_count)
    return partial(_run_on_slurm, settings)


def _create_executor(cluster: str, settings: dict[str, Any]) -> Any:
    """submitit takes the keys of one kind of cluster with its name as a prefix."""
    common_keys = {field.name for field in fields(BaseQueueConf)}
    parameters = {
        key if key in common_keys else f"{cluster}_{key}": value for key, value in settings.items()
    }
    options = {key: parameters.pop(key) for key in parameters.keys() & {"slurm_max_num_timeout"}}
    executor = submitit.AutoExecutor(parameters.pop("submitit_folder"), cluster, **options)
    executor.update_parameters(**parameters)
    return executor


def _run_locally[T](
    settings: dict[str, Any], worker_count: int, tasks: Sequence[Callable[[], T]]
) -> _Results[T]:
    executor, waiting = _create_executor("local", settings), deque(enumerate(tasks))
    running: dict[int, Any] = {}
    try:
        while waiting or running:
            while waiting and len(running) < worker_count:
                index, task = waiting.popleft()
                running[index] = executor.submit(_run_local_task, task, os.getpid())
            yield from _collect_results(running)
    finally:
        for job in running.values():
            # `cancel` sends SIGINT, which a background process ignores; the task watches this file.
            job.paths.submitted_pickle.unlink(missing_ok=True)
            job.cancel()
        for job in running.values():
            job.wait()


def _run_on_slurm[T](settings: dict[str, Any], tasks: Sequence[Callable[[], T]]) -> _Results[T]:
    """The array outlives an interrupted command, and a later one finds its results."""
    try:
        running = dict(enumerate(_create_executor("slurm", settings).submit_array(tasks)))
    except Exception as error:  # sbatch is missing, or refused the array
        problem = f"it was not submitted: {' '.join(str(error).split())[:300]}"
        yield from ((index, WorkerExitError(problem)) for index in range(len(tasks)))
        return
    while running:
        yield from _collect_results(running)


def _collect_results(running: dict[int, Any]) -> _Results[Any]:
    """Removes from `running` the jobs that have ended."""
    time.sleep(_POLL_SECONDS)
    for index in [index for index, job in running.items() if job.done()]:
        job = running.pop(index).task(0)
        # On a cluster, submitit allows a network file system 15 s to show the result.
        is_lost = isinstance(job, submitit.LocalJob) and not job.paths.result_pickle.exists()
        if is_lost or job.exception():
            result = WorkerExitError(f"its process ended without a result; see {job.paths.stderr}")
        else:
            result = job.result()
        job.paths.submitted_pickle.unlink(missing_ok=True)  # it holds the data file
        yield index, result


def _run_local_task[T](task: Callable[[], T], sweep_pid: int) -> T:
    submitted_file = submitit.JobEnvironment().paths.submitted_pickle

    def has_sweep_ended() -> bool:
        try:
            os.kill(sweep_pid, 0)
        except OSError:
            return True
        return not submitted_file.exists()

    exit_when(has_sweep_ended)
    return task()
