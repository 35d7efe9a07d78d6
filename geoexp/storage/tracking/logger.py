"""Logs to MLflow beside the training. The run directory is the record, so failure loses nothing."""

import shlex
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Self

from geoexp.console import print_message
from geoexp.errors import TrackingError, UserError
from geoexp.parallel import is_fork_safe
from geoexp.storage.tracking.store import import_mlflow
from geoexp.workers import Worker, WorkerExitError
lazy from geoexp.storage.tracking import runs


class RunLogger:
    """A context manager that waits for its work on exit. After one failure it logs nothing more.

    Where fork is safe, a worker imports MLflow and logs, so neither delays this process.
    """

    def __init__(self) -> None:
        self._worker = Worker() if is_fork_safe() else None
        self._has_failed = self._is_store_in_use = False
        self._retry_directory: Path | None = None
        if self._worker:
            self._worker.submit_task(_preload_modules)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: type | None, *_: object) -> None:
        try:
            # Also without a run to log, since MLflow may be migrating the store's schema.
            if self._is_store_in_use and error_type is not KeyboardInterrupt:
                self._collect_results(is_blocking=True)
        finally:
            if self._worker:
                self._worker.stop_process()

    def prepare_store(self) -> None:
        """Does the slow first steps early. Any failure is reported when a run is logged."""
        if self._worker:
            self._is_store_in_use = True
            self._worker.submit_task(_prepare_store)
        else:
            _preload_modules()

    def log_run(self, directory: Path, sweep_directory: Path | None = None) -> None:
        self._submit_task(partial(_log_run, directory), sweep_directory or directory)

    def log_sweep(self, directory: Path) -> None:
        self._submit_task(partial(_log_sweep, directory), directory)

    def _submit_task(self, task: Callable[[], None], retry_directory: Path) -> None:
        self._retry_directory, self._is_store_in_use = retry_directory, True
        if self._has_failed:
            return
        if self._worker:
            self._worker.submit_task(task)
            self._collect_results(is_blocking=False)
        else:
            self._call_and_report(task)

    def _collect_results(self, is_blocking: bool) -> None:
        while (worker := self._worker) and worker.pending_count and not self._has_failed:
            if not is_blocking and not worker.has_result():
                return
            self._call_and_report(worker.get_result)

    def _call_and_report(self, function: Callable[[], object]) -> None:
        try:
            function()
        except (TrackingError, UserError, WorkerExitError) as error:
            self._has_failed = True
            if self._retry_directory is None:
                return
            is_exit = isinstance(error, WorkerExitError)
            message = f"Cannot log to MLflow: {error}." if is_exit else str(error)
            command = shlex.join(["geoexp", "log", str(self._retry_directory)])
            print_message(f"{message} No result is lost; log later with: {command}")


def _preload_modules() -> None:
    with suppress(Exception):  # the first use of the store reports the cause
        import_mlflow()
        import_module("geoexp.storage.tracking.runs")


# `runs` is imported in the process that runs these, and not where they are submitted.
def _prepare_store() -> None:
    runs.prepare_store()


def _log_run(directory: Path) -> None:
    runs.log_run(directory)


def _log_sweep(directory: Path) -> None:
    runs.log_sweep(directory)
