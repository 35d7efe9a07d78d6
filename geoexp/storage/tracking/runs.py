"""Logs run and sweep directories to MLflow. Logging is idempotent, and can be done at any time."""

import re
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from geoexp.results.record import RunRecord
from geoexp.storage.record import METRICS_FILE, read_record
from geoexp.storage.sweep_state import read_sweep_state
from geoexp.storage.tracking import entities
from geoexp.storage.tracking.artifacts import copy_written_files, upload_directory
from geoexp.storage.tracking.pyfunc import enable_signature
from geoexp.storage.tracking.store import get_artifact_root, import_mlflow, open_store

# Format 1 has no manifest. Its report.html embeds the figures, whose names it does not record.
_FORMAT_1_FILES = (
    METRICS_FILE, "config.yaml", "predictions.csv", "report.html",
    "table.csv", "table.docx", "table.md", "table.tex",
    "model/MLmodel", "model/model.json", "model/state.json", "model/state.npz",
    "model/training.json",
)  # fmt: skip


def prepare_store() -> None:
    """The first connection and query take half a second, and creating a store several."""
    with open_store() as client:
        _find_runs(client, "0", "ALL")


def log_run(directory: Path) -> bool:
    """False if the store already had the run. An entry left unfinished is completed."""
    record = read_record(directory)
    metrics = record.metrics
    end_time = int(datetime.fromisoformat(metrics.finished).timestamp() * 1000)
    with open_store() as client:
        run = next(iter(_find_runs(client, metrics.id, "ALL")), None)
        if run and (run.info.status == "FINISHED" or run.info.lifecycle_stage != "active"):
            return False
        run = run or _create_run(client, record, directory, end_time - int(1000 * metrics.seconds))
        run_id = run.info.run_id
        client.log_batch(
            run_id, entities.make_metrics(record, end_time), entities.make_params(record)
        )
        client.log_inputs(run_id, [entities.make_dataset_input(record)])
        tables = [f"tables/{table.name}.csv" for table in metrics.tables]
        with copy_written_files(directory, [*_FORMAT_1_FILES, *tables]) as copy:
            if enable_signature(copy / "model"):
                _log_model(client, run, copy / "model")
            upload_directory(copy, run.info.artifact_uri)
        client.set_terminated(run_id, end_time=end_time)
    return True


def log_sweep(directory: Path) -> None:
    """Adds the comparison to the parent runs of the jobs that were logged from `directory`."""
    if (sweep := read_sweep_state(directory)) is None:
        return
    with open_store() as client, copy_written_files(directory) as copy:
        for run in _find_runs(client, sweep.id, "ACTIVE_ONLY"):
            upload_directory(copy, run.info.artifact_uri)
            client.set_terminated(run.info.run_id, "FAILED" if sweep.failure_count else "FINISHED")


def _find_runs(client: Any, geoexp_id: str, view_type: str) -> list[Any]:
    experiments = client.search_experiments(filter_string="name LIKE 'geoexp-%'")
    return list(
        client.search_runs(
            [experiment.experiment_id for experiment in experiments],
            f"tags.`geoexp.id` = '{re.sub(r'[^0-9a-f]', '', geoexp_id)}'",
            getattr(import_mlflow().entities.ViewType, view_type),
        )
    )


def _create_run(client: Any, record: RunRecord, directory: Path, start_time: int) -> Any:
    """A sweep has a parent run in each experiment of its jobs, since MLflow nests only there."""
    experiment_id = _get_experiment_id(client, entities.make_experiment_name(record))
    tags, name = entities.make_tags(record, directory), record.metrics.model
    directory = directory.resolve()
    sweep = read_sweep_state(directory.parent)
    if sweep and directory.name in sweep.job_names:
        parents = _find_runs(client, sweep.id, "ACTIVE_ONLY")
        parent = next((run for run in parents if run.info.experiment_id == experiment_id), None)
        parent_tags = {"geoexp.id": sweep.id, "geoexp.folder": str(directory.parent)}
        parent = parent or client.create_run(
            experiment_id, start_time, parent_tags, directory.parent.name
        )
        tags["mlflow.parentRunId"] = parent.info.run_id
        name = sweep.job_names[directory.name]
    return client.create_run(experiment_id, start_time, tags, name[:250])


def _log_model(client: Any, run: Any, directory: Path) -> None:
    run_id = run.info.run_id
    if outputs := client.get_run(run_id).outputs.model_outputs:
        model = client.get_logged_model(outputs[0].model_id)
    else:
        model = client.create_logged_model(run.info.experiment_id, "model", run_id)
        client.log_outputs(run_id, [import_mlflow().entities.LoggedModelOutput(model.model_id, 0)])
    upload_directory(directory, model.artifact_location)
    client.finalize_logged_model(model.model_id, "READY")


def _get_experiment_id(client: Any, stem: str) -> str:
    """A deleted experiment keeps its name, so a numbered name is used instead."""
    for number in count(1):
        name = stem if number == 1 else f"{stem}-{number}"
        if (experiment := client.get_experiment_by_name(name)) is None:
            # Without a location, MLflow would put artifacts in the working directory.
            root = get_artifact_root()
            try:
                return str(client.create_experiment(name, root and root.as_uri()))
            except import_mlflow().MlflowException:
                if (experiment := client.get_experiment_by_name(name)) is None:
                    raise
        if experiment.lifecycle_stage == "active":
            break
    return str(experiment.experiment_id)
