import hashlib
import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

import geoexp
from geoexp.data.source_files import SourceCache
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from geoexp.sweeps.jobs import name_jobs, validate_jobs
from tests.helpers import (
    GEOEXP,
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    run_installed_command,
    train_run,
    write_input_csv,
)
from tests.processes import (
    QUICK,
    read_run_ids,
    read_run_statuses,
    start_process,
    use_new_store,
    wait_until,
    write_faulty_model,
)


def test_a_sweep_compares_each_case_skips_what_cannot_serve_and_resumes():
    sweep = ["case=pile,tbm", "model=mean,danish", "-m", "seed=0,1", "n_jobs=1", "out=sweep"]
    sweep.append("figures=false")
    result = run_command(*sweep)
    assert "Skipped: danish cannot serve case=tbm" in result.err and "±" in result.out
    table = pd.read_csv("sweep/table.csv").set_index(["case", "model"])
    assert list(table.index) == [("pile", "mean"), ("pile", "danish"), ("tbm", "mean")]
    assert list(table["best"]) == [False, True, True] and table["p_holm"].iloc[0] < 0.1
    seeds = pd.concat(map(pd.read_csv, Path("sweep").glob("pile_danish*/table.csv")))["test_r2"]
    actual = table.loc[("pile", "danish"), ["test_r2", "test_r2_sd"]]
    assert list(actual) == approx([seeds.mean(), seeds.std()])

    before = read_run_ids("sweep")
    assert "0 jobs to run, 6 already finished" in run_command(*sweep).err
    assert read_run_ids("sweep") == before
    run_command("report", "sweep", "out=again", "n_jobs=1", "figures=false")
    again = pd.read_csv("again/table.csv").set_index(["case", "model"])
    pd.testing.assert_frame_equal(again, table, check_like=True)


def test_a_killed_sweep_resumes_with_the_results_of_one_core(monkeypatch):
    database = use_new_store(monkeypatch)
    sweep = ["-m", "model=rf", "model.trees=20", "seed=0,1,2,3", *QUICK, "n_jobs=2", "out=sweep"]
    with subprocess.Popen([GEOEXP, *sweep], stderr=subprocess.DEVNULL, process_group=0) as first:
        wait_until(lambda: read_run_ids("sweep"))
        os.killpg(first.pid, 9)
    survivors = read_run_ids("sweep")
    assert len(survivors) < 4
    run_installed_command(*sweep)
    assert len(read_run_ids("sweep")) == 4 and survivors.items() <= read_run_ids("sweep").items()
    assert read_run_statuses(database) == ["FINISHED"] * 5 and not list(
        Path("sweep").glob(".partial*")
    )
    alone = train_run("alone", "model=rf", "model.trees=20", "seed=3", *QUICK)
    assert read_test_rows(alone).equals(read_test_rows(next(Path("sweep").glob("*seed3*"))))


def test_a_full_disk_leaves_no_run(tmp_path, monkeypatch):
    def raise_disk_full(*_, **__):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("matplotlib.figure.Figure.savefig", raise_disk_full)
    assert "No space left" in run_command("model=mean", "n_jobs=1", "out=run", status=1).err
    assert not list(tmp_path.iterdir())


def test_a_failed_report_loses_no_model(monkeypatch, piles):
    monkeypatch.setattr("matplotlib.figure.Figure.savefig", lambda *_, **__: 1 / 0)
    with pytest.raises(RuntimeError, match=r"ZeroDivisionError.* are in run"):
        train_run("run", "model=mean", *QUICK, "figures=true")
    assert geoexp.load("run").predict(piles)["predicted"][0] == approx(piles["Qu"].mean())


def test_eight_runs_at_once_all_land_in_a_new_store(monkeypatch):
    database = use_new_store(monkeypatch)
    # Forked after the imports, so that the eight reach the store together.
    script = """
import multiprocessing, sys
import geoexp.cli.train, geoexp.planning.plan, geoexp.report.sections, geoexp.runner
from geoexp.storage.tracking.store import import_mlflow
import_mlflow()
arguments = ["model=mean", "evaluation=holdout", "figures=false", "n_jobs=1"]
context = multiprocessing.get_context("fork")
runs = [context.Process(target=lambda: sys.exit(geoexp.cli.main(arguments))) for _ in range(8)]
for run in runs:
    run.start()
sys.exit(any([run.join() or run.exitcode for run in runs]))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert len(read_run_ids("runs")) == 8 and read_run_statuses(database) == ["FINISHED"] * 8


def test_a_damaged_job_is_set_aside_and_trained_again():
    sweep = ["-m", "model=mean", "seed=0,1,2,3", *QUICK, "n_jobs=1", "out=sweep"]
    run_command(*sweep)
    before = read_run_ids("sweep")
    *damaged, edited = (Path("sweep", name) for name in before)
    for job, name in zip(
        damaged, ["metrics.json", "predictions.csv", "model/state.npz"], strict=True
    ):
        (job / name).write_bytes((job / name).read_bytes()[:-9])
        (job / "notes.txt").write_text("mine")
    (edited / "table.md").write_text("edited")

    assert "3 jobs to run, 1 already finished" in run_command(*sweep).err
    after = read_run_ids("sweep")
    assert [after[name] == before[name] for name in before] == [False, False, False, True]
    assert len(list(Path("sweep/.geoexp").rglob("notes.txt"))) == 3
    run_command("report", "sweep", "n_jobs=1", "figures=false")


def test_a_running_sweep_locks_its_directory_and_keeps_its_data(piles):
    data = write_input_csv(piles, "piles.csv")
    sha256 = hashlib.sha256(Path("piles.csv").read_bytes()).hexdigest()
    sweep = ["-m", *write_faulty_model(), data, "model.fault=block,none", "n_jobs=1", "out=sweep"]
    with start_process(GEOEXP, *sweep) as first:
        wait_until(Path("fits.log").exists)
        assert "locked by another" in run_expecting_usage_error("-m", "model=mean", "out=sweep")
        write_input_csv(piles[:100], "piles.csv")
        Path("release").touch()
        assert first.wait() == 0
    metrics = [json.loads(path.read_text()) for path in Path("sweep").glob("*/metrics.json")]
    assert [(item["data"]["sha256"], item["data"]["rows"]) for item in metrics] == [
        (sha256, len(piles))
    ] * 2


def test_validation_loads_a_table_once_and_gives_each_job_its_own_fingerprint(monkeypatch):
    plan = make_plan(["model=rf", "model.trees=range(1,21)", "seed=range(10)"], True)
    calls = []
    monkeypatch.setattr(
        "geoexp.sweeps.jobs.set_up_experiment",
        lambda *arguments: calls.append(arguments) or set_up_experiment(*arguments),
    )
    jobs, _ = validate_jobs(plan, Path("sweep"), SourceCache())
    assert len(calls) == 1 and len({item.directory for item in jobs}) == 200
    assert jobs[-1].fingerprint == set_up_experiment(plan.jobs[-1]).fingerprint
    assert name_jobs(jobs, {})[jobs[-1].directory.name] == "pile rf seed=9 model.trees=20"
