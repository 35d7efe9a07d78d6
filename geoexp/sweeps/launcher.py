"""Runs a sweep's jobs in other processes, so that one that dies takes no other with it."""

from collections import deque
from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path

from geoexp.errors import UserError, suggest_name
from geoexp.parallel import count_workers
from geoexp.workers import Worker, WorkerExitError, wait_for_results
lazy from geoexp.sweeps.cluster import create_submitit_launcher

# Yields each task's index as it ends, with its result or the error that stands for it.
type Launcher[T] = Callable[[Sequence[Callable[[], T]]], Generator[tuple[int, T | WorkerExitError]]]

_LOCAL_NAMES = ("joblib", "basic")
_SUBMITIT_NAMES = ("submitit_local", "submitit_slurm")


def create_launcher[T](overrides: Sequence[str], n_jobs: int, log_directory: Path) -> Launcher[T]:
    """From Hydra's overrides. This validates them and starts nothing."""
    settings = dict(text.lstrip("+").partition("=")[::2] for text in overrides)
    name = settings.pop("hydra/launcher", "joblib")
    if name in _SUBMITIT_NAMES:
        return create_submitit_launcher(overrides, count_workers(n_jobs), log_directory)
    if name not in _LOCAL_NAMES:
        hint = suggest_name(name, [*_LOCAL_NAMES, *_SUBMITIT_NAMES])
        raise UserError(f"There is no hydra/launcher '{name}'. {hint}")
    count = settings.pop("hydra.launcher.n_jobs", str(n_jobs))
    if settings:
        raise UserError(
            f"hydra/launcher={name} has no key {next(iter(settings))}. Use n_jobs=, out=."
        )
    if count != "-1" and not (count.isdecimal() and int(count) > 0):
        raise UserError(f"hydra.launcher.n_jobs={count} is not a positive integer or -1.")
    return partial(_run_in_workers, 1 if name == "basic" else count_workers(int(count)))


def _run_in_workers[T](
    worker_count: int, tasks: Sequence[Callable[[], T]]
) -> Generator[tuple[int, T | WorkerExitError]]:
    waiting = deque(range(len(tasks)))
    running: dict[Worker, int] = {}

    def start_task(worker: Worker) -> None:
        running[worker] = waiting.popleft()
        worker.submit_task(tasks[running[worker]])

    try:
        while waiting or running:
            while waiting and len(running) < worker_count:
                start_task(Worker.acquire_idle())
            for worker in wait_for_results(running):
                index = running[worker]
                try:
                    result = worker.get_result()
                except Exception as error:  # also a task that could not be unpickled
                    result = WorkerExitError(error)
                del running[worker]
                if isinstance(result, WorkerExitError):
                    worker.stop_process()
                elif waiting:
                    start_task(worker)
                else:
                    worker.release_process()
                yield index, result
    finally:
        for worker in running:
            worker.stop_process()
