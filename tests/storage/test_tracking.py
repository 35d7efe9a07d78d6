"""What reaches a real MLflow store, and what a user sees when the store fails."""

import json
import os
import shutil
import socket
import sqlite3
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import mlflow
import psutil
import pytest
import requests
from filelock import FileLock
from mlflow import MlflowClient
from pytest import approx

from geoexp.storage.tracking.store import redact_uri
from tests.helpers import (
    GEOEXP,
    ROOT,
    run_command,
    run_installed_command,
    train_run,
    write_input_csv,
)
from tests.processes import QUICK, find_free_port, start_process, wait_for_port

SAVED_RUNS = ROOT / "tests" / "saved" / "format1"


@pytest.fixture(scope="module")
def stored_run(tmp_path_factory):
    return train_run(tmp_path_factory.mktemp("runs") / "run", "model=linear", *QUICK)


@pytest.fixture
def database(stored_run, store, tmp_path, monkeypatch):
    """A store without runs. Copying one takes far less time than creating it."""
    path = tmp_path / "store" / "mlflow.db"
    path.parent.mkdir()
    shutil.copy(store.removeprefix("sqlite:///"), path)
    with closing(sqlite3.connect(path)) as connection, connection:
        connection.execute("UPDATE experiments SET name = 'earlier-' || name")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{path}")
    return path


def list_runs(experiment_name):
    client = MlflowClient(os.environ["MLFLOW_TRACKING_URI"])
    experiment_id = client.get_experiment_by_name(experiment_name).experiment_id
    return [client.get_run(run.info.run_id) for run in client.search_runs([experiment_id])]


def download_artifacts(run):
    uri = os.environ["MLFLOW_TRACKING_URI"]
    path = mlflow.artifacts.download_artifacts(
        run.info.artifact_uri, dst_path=run.info.run_id, tracking_uri=uri
    )
    files = (file for file in Path(path).rglob("*") if file.is_file())
    return {file.relative_to(path).as_posix(): file.read_bytes() for file in files}


def test_a_sweep_is_a_parent_whose_children_have_settings_data_and_models(database, piles):
    custom = ["case=custom", write_input_csv(piles, "lab.csv"), "data.target=Qu"]
    sweep = ["-m", *custom, "data.features=[D,S]", "model=rf", *QUICK, "n_jobs=1", "out=sweep"]
    run_command(*sweep, "model.trees=2,3")
    run_command(*sweep, "model.trees=2,3")
    run_command("log", "sweep")
    runs = {run.info.run_name: run for run in list_runs("geoexp-custom-lab-Qu")}
    parent = runs.pop("sweep")
    assert runs.keys() == {f"custom rf seed=0 model.trees={count}" for count in (2, 3)}
    assert parent.info.status == "FINISHED"
    assert download_artifacts(parent)["table.csv"] == Path("sweep/table.csv").read_bytes()
    for run in runs.values():
        assert run.data.tags["mlflow.parentRunId"] == parent.info.run_id
        (dataset,) = (item.dataset for item in run.inputs.dataset_inputs)
        assert dataset.name == "lab.csv" and run.data.params["data.sha256"].startswith(
            dataset.digest
        )
        assert len(run.outputs.model_outputs) == 1


def test_mlflow_serves_the_logged_model(database, stored_run, piles):
    run_command("log", stored_run)
    (run,) = list_runs("geoexp-pile")
    assert float(run.data.params["case.design.beta"]) > 2
    model_uri = f"models:/{run.outputs.model_outputs[0].model_id}"
    signature = mlflow.models.get_model_info(model_uri).signature
    assert signature.inputs.required_input_names() == ["D", "W", "H", "S", "L"]
    assert "geoexp==" in Path(mlflow.pyfunc.get_model_dependencies(model_uri)).read_text()

    rows = piles[["D", "W", "H", "S", "L"]][:3]
    rows.to_csv("new.csv", index=False)
    expected = run_command("predict", stored_run, "new.csv").rows["predicted"]
    port = find_free_port()
    serve = ["models", "serve", "-m", model_uri, "--env-manager=local", f"--port={port}"]
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with start_process(
        sys.executable, "-m", "mlflow", *serve, env=os.environ | {"PATH": path}
    ) as server:
        wait_for_port(port, server)
        for body in (
            {"dataframe_records": rows.to_dict("records")},
            {"dataframe_split": rows.to_dict("split")},
            {"inputs": rows.to_dict("list")},
        ):
            reply = requests.post(f"http://127.0.0.1:{port}/invocations", json=body)
            assert reply.ok, reply.text
            answers = json.loads(reply.text, parse_constant=pytest.fail)["predictions"]
            assert [answer["predicted"] for answer in answers] == approx(list(expected))
            assert list(answers[0]) == signature.outputs.input_names()


@pytest.mark.parametrize("has_manifest", [True, False])
def test_log_sends_only_what_the_run_wrote(database, stored_run, has_manifest):
    run = Path(shutil.copytree(stored_run if has_manifest else SAVED_RUNS / "pile_rf", "run"))
    Path("private.txt").write_text("private")
    for name in ("notes.txt", "tables/mine.csv", "model/key.json"):
        (run / name).write_text("private")
    (run / "table.csv").unlink()
    (run / "table.csv").symlink_to("../private.txt")
    if has_manifest:
        (run / "table.md").write_text("private")
    run_command("log", run)
    files = download_artifacts(*list_runs("geoexp-pile"))
    assert files["predictions.csv"] == (run / "predictions.csv").read_bytes()
    assert b"private" not in files.values()


def test_the_ui_is_small_and_receives_the_artifacts_of_http_clients(
    database, stored_run, monkeypatch
):
    run_command("log", SAVED_RUNS / "pile_rf")
    port, local_uri = find_free_port(), os.environ["MLFLOW_TRACKING_URI"]
    with start_process(GEOEXP, "ui", "--port", port) as server:
        wait_for_port(port, server)
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://127.0.0.1:{port}")
        run_command("log", stored_run, SAVED_RUNS / "tbm_svm")
        assert "already there" in run_command("log", stored_run).out
        for run in list_runs("geoexp-pile"):
            assert run.info.artifact_uri.startswith("mlflow-artifacts:/")
            assert "metrics.json" in download_artifacts(run)
        processes = [parent := psutil.Process(server.pid), *parent.children(recursive=True)]
        assert sum(process.memory_info().rss for process in processes) < 1e9
        assert not any(local_uri in " ".join(process.cmdline()) for process in processes)
    # Directly, into the experiment that the server created.
    monkeypatch.setenv("MLFLOW_TRACKING_URI", local_uri)
    run_command("log", SAVED_RUNS / "tbm_lstm")
    assert len(list(database.parent.rglob("artifacts/metrics.json"))) == 4


def test_a_silent_server_costs_a_sweep_one_request(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"127.0.0.1:{server.getsockname()[1]}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", f"http://user:s3cret@{address}")
        monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")
        result = run_installed_command("-m", "model=mean", "seed=0,1,2", *QUICK, "out=sweep")
        server.setblocking(False)
        server.accept()[0].close()
        with pytest.raises(BlockingIOError):
            server.accept()
    (message,) = [line for line in result.err.splitlines() if "MLflow" in line]
    assert f"{address}: it did not answer within 1 s" in message and "geoexp log sweep" in message
    files = [path.read_bytes() for path in Path("sweep").rglob("*") if path.is_file()]
    assert not any(b"s3cret" in content for content in [result.err.encode(), *files])


def test_a_store_that_fails_is_named_with_its_cause(database, stored_run, monkeypatch):
    monkeypatch.setenv("MLFLOW_HTTP_REQUEST_TIMEOUT", "1")

    def read_failure(uri=f"sqlite:///{database}"):
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        (line,) = run_command("log", stored_run, status=1).err.splitlines()
        return line

    with FileLock(f"{database}.lock"):
        assert "held its lock" in read_failure()
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert "held its lock" in read_failure()
        connection.execute("UPDATE alembic_version SET version_num = '451aebb31d03'")
        connection.commit()
    assert "mlflow db upgrade" in read_failure()
    database.write_text("not a database, " * 100)
    assert "not an intact SQLite database" in read_failure()
    assert "no directory" in read_failure(str(database.parent))
    assert "refused" in read_failure(f"http://127.0.0.1:{find_free_port()}")


class EchoingHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.send_error(401, explain="s3cret is the wrong password")

    def log_message(self, *_):
        pass


def test_a_servers_reply_is_not_shown(stored_run, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), EchoingHandler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        uri = f"http://user:s3cret@x@127.0.0.1:{server.server_port}"
        monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
        message = run_command("log", stored_run, status=1).err
    assert "401 Unauthorized" in message and "s3cret" not in message


@pytest.mark.parametrize(
    ("uri", "expected"),
    [
        ("http://user:pw@host:5000/path", "http://host:5000/path"),
        ("https://user:p@w/x@host", "https://host"),
        ("https://host/?token=pw", "https://host/"),
        ("https://host/?token=p@w", "https://***"),
        ("postgresql+psycopg://user:p?w@host/db", "postgresql+psycopg://***"),
        ("mssql+pyodbc://host/db;PWD=pw", "mssql+pyodbc://host/db"),
        ("user:pw@host", "host"),
        ("sqlite:////home/a@b/mlflow.db?key=pw", "sqlite:////home/a@b/mlflow.db"),
    ],
)
def test_a_uri_is_shown_without_its_credentials(uri, expected):
    assert redact_uri(uri) == expected


@pytest.mark.parametrize(("scheme", "status"), [("http", 0), ("postgresql", 1)])
def test_the_ui_prints_no_password(scheme, status, monkeypatch):
    address = f"127.0.0.1:{find_free_port()}"
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"{scheme}://user:s3cret@{address}?key=s3cret")
    result = run_command("ui", status=status)
    assert address in result.out + result.err and "s3cret" not in result.out + result.err
