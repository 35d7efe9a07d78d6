"""`geoexp log DIR...` and `geoexp ui`."""

import os
import sys
from argparse import Namespace

from geoexp.cli.arguments import split_paths_and_settings
from geoexp.console import print_message
from geoexp.errors import UserError
from geoexp.storage.tracking import store
lazy from geoexp.storage.record import find_runs
lazy from geoexp.storage.tracking.runs import log_run, log_sweep


def run_log(arguments: Namespace) -> int:
    """A damaged run stops no other, and gives status 2."""
    directories, status = find_runs(split_paths_and_settings(arguments.words, ())[0]), 0
    for directory in directories:
        try:
            print(f"{directory}: {'logged' if log_run(directory) else 'already there'}")
        except UserError as error:
            print_message(f"geoexp: {error}")
            status = 2
    for parent in dict.fromkeys(directory.resolve().parent for directory in directories):
        log_sweep(parent)
    return status


def run_ui(mlflow_options: list[str]) -> int:
    uri = store.get_tracking_uri()
    if uri.startswith(("http://", "https://")):
        print(f"MLflow's page is at {store.redact_uri(uri)}")
        return 0
    with store.open_store():  # the server's own error would quote the URI
        pass
    # Other users can read a process's arguments, but not its environment.
    defaults = {
        "MLFLOW_BACKEND_STORE_URI": uri,
        # Each further worker takes 0.3 GB, and the job runner 1.7 GB.
        "MLFLOW_WORKERS": "1",
        "MLFLOW_SERVER_ENABLE_JOB_EXECUTION": "false",
    }
    if root := store.get_artifact_root():
        defaults["MLFLOW_ARTIFACTS_DESTINATION"] = root.as_uri()
        mlflow_options = ["--app-name=geoexp", *mlflow_options]
    command = [sys.executable, "-m", "mlflow", "ui", *mlflow_options]
    return os.execve(sys.executable, command, defaults | dict(os.environ))
