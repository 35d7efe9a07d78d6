"""A scratch directory with an MLflow store, in which whole commands are timed."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from dataclasses import dataclass
from tempfile import TemporaryDirectory
from time import perf_counter

import psutil

# The models of each case's paper. Between them, they name every bundled model.
MODELS = {
    "pile": "auto mean linear gp xgb cnn bpnn pso_bpnn ga_bpnn gapso_bpnn "
    "hiley winkler danish modified_hiley modified_danish",
    "pressuremeter": "auto rf svr pso_rf pso_svr menard",
    "bevameter": "auto bekker bekker_rate dnn gwo_dnn",
    "tbm": "auto rf pca_gru gru lstm svm",
    "swcc": "auto brnn vg_brnn vg_net",
}


@dataclass(frozen=True)
class ResourceUsage:
    seconds: float
    megabytes: float


@contextmanager
def use_scratch_directory() -> Iterator[None]:
    """It starts with one finished run, in `first`, so that the store exists."""
    with TemporaryDirectory() as directory, chdir(directory):
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{directory}/mlflow.db"
        time_command("out=first")
        yield


def time_command(arguments: str, status: int = 0) -> ResourceUsage:
    return time_python("-m", "geoexp", *arguments.split(), status=status)


def time_python(*arguments: str, status: int = 0) -> ResourceUsage:
    """The memory is the peak over all its processes, where pages that they share count once."""
    started, quiet = perf_counter(), subprocess.DEVNULL
    child = psutil.Popen([sys.executable, *arguments], stdout=quiet, stderr=quiet)
    peak = 0
    while child.poll() is None:
        with suppress(psutil.Error):
            processes = [child, *child.children(recursive=True)]
            peak = max(peak, sum(item.memory_full_info().pss for item in processes))
            child.wait(0.25)
    if child.returncode != status:
        raise RuntimeError(f"{arguments} failed")
    return ResourceUsage(perf_counter() - started, peak / 1e6)
