"""A worker process whose death affects no other, unlike those of a process pool."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

lazy from loky.backend import get_context

from geoexp.console import configure_streams
from geoexp.parallel import (
    IDLE_TIMEOUT,
    SINGLE_THREAD_ENVIRONMENT,
    bind_paths,
    get_code_version,
    initialize_worker,
    is_fork_safe,
)
from geoexp.signals import interrupt_on_termination

_EXIT_TIMEOUT = 5
_idle_workers: list[Worker] = []


class WorkerExitError(RuntimeError):
    """The process ended before it returned a result."""


class Worker:
    """Runs picklable tasks in order. A task's exception is raised again, and ends the worker."""

    def __init__(self) -> None:
        self.connection, child_connection = multiprocessing.Pipe()
        options: dict[str, Any] = {
            "target": _serve_tasks,
            "args": (child_connection, os.getpid()),
            "daemon": True,
        }
        self._is_forked, self._code_version = is_fork_safe(), get_code_version()
        # loky's processes do not import the caller's main module.
        self._process = (
            multiprocessing.get_context("fork").Process(**options)
            if self._is_forked
            else get_context("loky").Process(**options, env=SINGLE_THREAD_ENVIRONMENT)
        )
        self._process.start()
        child_connection.close()
        self.pending_count = 0

    @classmethod
    def acquire_idle(cls) -> Worker:
        """An idle worker that is up to date, or else a new one."""
        with suppress(IndexError):
            while worker := _idle_workers.pop():
                if worker.is_reusable:
                    return worker
                worker.stop_process()
        return cls()

    def release_process(self) -> None:
        if not self.is_reusable:
            self.stop_process()
            return
        _idle_workers.append(self)
        timer = threading.Timer(IDLE_TIMEOUT, self._stop_if_idle)
        timer.daemon = True
        timer.start()

    @property
    def is_reusable(self) -> bool:
        """Only a spawned worker is worth keeping, since it takes seconds to start."""
        is_current = self._code_version == get_code_version()
        return not self._is_forked and is_current and self._process.is_alive()

    def _stop_if_idle(self) -> None:
        with suppress(ValueError):
            _idle_workers.remove(self)
            self.stop_process()

    def submit_task(self, task: Callable[[], object]) -> None:
        self.pending_count += 1
        with suppress(ConnectionError):  # get_result reports the cause
            self.connection.send(bind_paths(task))

    def has_result(self) -> bool:
        return self.connection.poll() or not self._process.is_alive()

    def get_result(self) -> Any:
        """Waits for the oldest pending task."""
        wait_for_results([self])
        self.pending_count -= 1
        try:
            is_received = self.connection.poll()
            result, error = self.connection.recv() if is_received else (None, None)
        except EOFError, OSError:
            is_received = False
        if not is_received:
            self.stop_process()
            raise WorkerExitError(_describe_exit(self._process.exitcode))
        if error is not None:
            raise error
        return result

    def stop_process(self) -> None:
        """SIGTERM first, so that a task can delete its temporary files."""
        self._process.terminate()
        self._process.join(_EXIT_TIMEOUT)
        if self._process.is_alive() and (pid := self._process.pid):
            os.kill(pid, signal.SIGKILL)  # loky's processes have no kill method
            self._process.join()
        self.connection.close()


def wait_for_results(workers: Collection[Worker]) -> list[Worker]:
    """Those of `workers` that have a result or have died; at least one."""
    while not (ready := [worker for worker in workers if worker.has_result()]):
        # With a timeout, since a dead worker's own children may keep its pipe open.
        wait([worker.connection for worker in workers], 1)
    return ready


def _serve_tasks(connection: Connection, parent_pid: int) -> None:
    # A daemon is ended at its parent's exit, but may not start workers for its folds.
    multiprocessing.current_process().daemon = False
    configure_streams()
    sys.stdout = sys.stderr
    initialize_worker(parent_pid)
    while True:
        try:
            task = connection.recv()
            with interrupt_on_termination():
                result = task()
        except EOFError, KeyboardInterrupt:
            signal.raise_signal(signal.SIGTERM)
        except Exception as error:
            connection.send((None, error))
            return
        connection.send((result, None))


def _describe_exit(exit_code: int | None) -> str:
    if exit_code is None or exit_code >= 0:
        return f"its process exited with status {exit_code}"
    name = signal.Signals(-exit_code).name
    hint = ", possibly for lack of memory" if name == "SIGKILL" else ""
    return f"its process was killed by {name}{hint}"
