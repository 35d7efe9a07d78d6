"""Runs independent tasks in worker processes, with the same results as in one process."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from inspect import getattr_static
from pathlib import Path
from typing import Any

lazy import loky
lazy from threadpoolctl import threadpool_limits
lazy from tqdm import tqdm

from geoexp.signals import reset_worker_signals

# These take effect only if they are set before the libraries load.
SINGLE_THREAD_ENVIRONMENT = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}
# Seconds for which a spawned worker is kept for the next call, which spares it its imports.
IDLE_TIMEOUT = 300
_WATCHER_NAME = "parent watcher"
# Inherited by forked workers, so that they share the tasks' tables and no task is pickled.
_inherited_tasks: list[Callable[[], Any]] = []


def count_workers(n_jobs: int) -> int:
    return int(loky.cpu_count()) if n_jobs == -1 else n_jobs


@contextmanager
def limit_threads() -> Iterator[None]:
    """One thread: the matrices are small, and a threaded sum depends on the thread count."""
    # torch has its own thread count, which overrides threadpoolctl's.
    torch = sys.modules.get("torch")
    previous_count = torch.get_num_threads() if torch else 0
    with threadpool_limits(1):
        if torch:
            torch.set_num_threads(1)
        try:
            yield
        finally:
            if torch:
                torch.set_num_threads(previous_count)


def run_tasks[T](
    tasks: Sequence[Callable[[], T]],
    n_jobs: int,
    label: str,
    while_waiting: Callable[[], object] | None = None,
) -> list[T]:
    """Each task's result, in order. This process calls `while_waiting` if workers run the tasks."""
    worker_count = min(count_workers(n_jobs), len(tasks))
    # A log file gets a progress bar only for long work, and seldom.
    interval = 0.5 if sys.stderr.isatty() else 15
    tqdm.monitor_interval = 0  # its monitor thread would rule out fork
    if is_worker := multiprocessing.parent_process() is not None:
        tqdm.set_lock(threading.RLock())  # a stopped worker would leak the default semaphore
    progress = tqdm(
        total=len(tasks),
        desc=label,
        delay=interval,
        mininterval=interval,
        miniters=0,
        leave=False,
        # The progress bars of a sweep's workers would overwrite each other.
        disable=is_worker,
    )
    with limit_threads(), progress:
        if worker_count <= 1:
            results = []
            for task in tasks:
                results.append(task())
                progress.update()
            return results
        submit_tasks = _submit_forked if is_fork_safe() else _submit_spawned
        with submit_tasks(tasks, worker_count) as futures:
            if while_waiting:
                while_waiting()
            pending = set(futures)
            while pending:
                done, pending = wait(pending, interval, FIRST_COMPLETED)
                for future in done:
                    future.result()
                progress.update(len(done))
        return [future.result() for future in futures]


def initialize_worker(parent_pid: int, tasks: Sequence[Callable[[], Any]] = ()) -> None:
    _inherited_tasks[:] = tasks
    reset_worker_signals()
    # Collecting the parent's objects would copy the memory that a forked worker shares with it.
    gc.freeze()
    os.environ.update(SINGLE_THREAD_ENVIRONMENT)
    exit_when(lambda: os.getppid() != parent_pid)


def exit_when(is_orphaned: Callable[[], bool]) -> None:
    """Ends this process once `is_orphaned` is true, after a chance to delete temporary files."""

    def watch_parent() -> None:
        while not is_orphaned():
            time.sleep(0.5)
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(2)
        os._exit(1)

    threading.Thread(target=watch_parent, name=_WATCHER_NAME, daemon=True).start()


def is_fork_safe() -> bool:
    """fork saves seconds of imports, but can deadlock if another thread holds a lock."""
    watcher_count = sum(thread.name == _WATCHER_NAME for thread in threading.enumerate())
    threads = Path("/proc/self/task").glob("*")
    return sys.platform == "linux" and len(list(threads)) == 1 + watcher_count


@contextmanager
def _submit_forked[T](tasks: Sequence[Callable[[], T]], count: int) -> Iterator[list[Future[T]]]:
    context = multiprocessing.get_context("fork")
    with ProcessPoolExecutor(count, context, initialize_worker, (os.getpid(), tasks)) as pool:
        try:
            yield [pool.submit(_run_inherited_task, index) for index in range(len(tasks))]
        except BaseException:
            pool.terminate_workers()
            raise


@contextmanager
def _submit_spawned[T](tasks: Sequence[Callable[[], T]], count: int) -> Iterator[list[Future[T]]]:
    """loky's workers do not import the caller's main module, and serve later calls too."""
    pool = loky.get_reusable_executor(
        count,
        timeout=IDLE_TIMEOUT,
        initializer=initialize_worker,
        initargs=(os.getpid(),),
        # loky replaces its workers when an argument changes.
        env=SINGLE_THREAD_ENVIRONMENT | {"GEOEXP_CODE_VERSION": str(get_code_version())},
    )
    try:
        yield [pool.submit(bind_paths(task)) for task in tasks]
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise


def _run_inherited_task(index: int) -> Any:
    return _inherited_tasks[index]()


def get_code_version() -> int:
    """The latest edit of the user's imported modules. An older worker would run stale code."""
    # A plain getattr would import a lazily loaded module.
    files = (getattr_static(module, "__file__", None) for module in list(sys.modules.values()))
    library_roots = (sys.prefix, sys.base_prefix, str(Path(__file__).parent))
    own = (Path(f) for f in files if isinstance(f, str) and not f.startswith(library_roots))
    return max((path.stat().st_mtime_ns for path in own if path.exists()), default=0)


def bind_paths[T](task: Callable[[], T]) -> Callable[[], T]:
    """With the working directory and sys.path, which may have changed since a worker started."""
    return partial(_run_with_paths, task, Path.cwd(), sys.path)


def _run_with_paths[T](task: Callable[[], T], working_directory: Path, paths: list[str]) -> T:
    sys.path[:] = paths
    # Not contextlib.chdir, which fails if the previous directory has been deleted.
    os.chdir(working_directory)
    return task()
