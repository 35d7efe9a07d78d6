"""Starts real processes, and a model that fails or blocks on request."""

import json
import os
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psutil

QUICK = ["evaluation.folds=2", "evaluation.intervals=false", "figures=false"]
_FAULTY_MODEL = """
import os, pathlib, signal, sys, time
from sklearn.dummy import DummyRegressor

class Faulty(DummyRegressor):
    def __init__(self, fault="none"):
        super().__init__()
        self.fault = fault

    def fit(self, X, y):
        with open("fits.log", "a") as log:
            print(os.getpid(), file=log)
        print("fitting")
        match self.fault:
            case "sigkill": os.kill(os.getpid(), signal.SIGKILL)
            case "os_exit": os._exit(0)
            case "system_exit": sys.exit(0)
            case "exception": raise ValueError("no convergence")
        while self.fault == "block" and not pathlib.Path("release").exists():
            time.sleep(0.05)
        return super().fit(X, y)
"""


def write_faulty_model():
    """The arguments that select it. `model.fault=block` waits for a file named release."""
    Path("mine/model").mkdir(parents=True)
    Path("mine/faulty.py").write_text(_FAULTY_MODEL)
    Path("mine/model/faulty.yaml").write_text("learner: faulty.Faulty\nfault: none\n")
    return ["--config-dir", "mine", "model=faulty", *QUICK]


def use_new_store(monkeypatch):
    database = Path.cwd() / "store" / "mlflow.db"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{database}")
    return database


def read_run_statuses(database):
    with closing(sqlite3.connect(database)) as connection:
        return [status for (status,) in connection.execute("SELECT status FROM runs")]


def read_run_ids(directory):
    files = sorted(Path(directory).glob("[!.]*/metrics.json"))
    return {file.parent.name: json.loads(file.read_text())["id"] for file in files}


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@contextmanager
def start_process(*command, **options):
    """In a process group of its own, which is killed on exit."""
    arguments = [str(word) for word in command]
    with subprocess.Popen(arguments, process_group=0, text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def have_exited(processes):
    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.status() != psutil.STATUS_ZOMBIE

    return not any(map(is_running, processes))


def find_free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_for_port(port, process):
    def is_listening():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    wait_until(is_listening)
