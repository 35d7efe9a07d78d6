"""Workers that outlive a call. A second thread makes this process spawn them, and not fork."""

import importlib
import os
import threading
from pathlib import Path

import pytest

from geoexp.parallel import run_tasks
from geoexp.sweeps.launcher import create_launcher


@pytest.fixture(autouse=True)
def second_thread():
    finished = threading.Event()
    threading.Thread(target=finished.wait).start()
    yield
    finished.set()


def run_in_sweep(task):
    ((_, result),) = create_launcher([], 1, Path("logs"))([task])
    return result


def run_as_fold(task):
    return run_tasks([task, task], 2, "test")[0]


def test_a_second_sweep_reuses_the_worker_in_the_new_working_directory(tmp_path, monkeypatch):
    first, second = tmp_path / "first", tmp_path / "second"
    first.mkdir()
    monkeypatch.chdir(first)
    first_pid = run_in_sweep(os.getpid)
    second.mkdir()
    monkeypatch.chdir(second)
    first.rmdir()
    assert run_in_sweep(os.getpid) == first_pid != os.getpid()
    assert run_in_sweep(os.getcwd) == str(Path.cwd())


@pytest.mark.parametrize("run_task", [run_in_sweep, run_as_fold])
def test_a_worker_never_runs_code_that_has_since_been_edited(run_task, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    name = f"edited_for_{run_task.__name__}"
    for value in (1, 22):
        Path(f"{name}.py").write_text(f"def get_value():\n    return {value}\n")
        module = importlib.reload(importlib.import_module(name))
        assert run_task(module.get_value) == value
