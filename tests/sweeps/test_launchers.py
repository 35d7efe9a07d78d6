"""A job that dies, and a sweep that is stopped, under each launcher."""

import os
import signal
import sys
from pathlib import Path

import pandas as pd
import psutil
import pytest

from tests.helpers import GEOEXP, run_command, run_expecting_usage_error, run_installed_command
from tests.processes import (
    have_exited,
    read_run_ids,
    start_process,
    wait_until,
    write_faulty_model,
)

# Stand-ins for SLURM's commands. Job 0 has died by the time that sacct is asked.
SLURM_COMMANDS = {
    "sbatch": """cp "$1" submitted.sh
for index in 0 1; do
  SLURM_JOB_ID=7$index SLURM_ARRAY_JOB_ID=7 SLURM_ARRAY_TASK_ID=$index bash submitted.sh
done > slurm.log 2>&1 &
echo Submitted batch job 7""",
    "srun": f'while [ "$1" != "{sys.executable}" ]; do shift; done; exec "$@"',
    "sacct": "printf 'JobID|State|NodeList\\n7_0|FAILED|n1\\n7_1|RUNNING|n1\\n'",
}


def test_dead_jobs_stop_no_other():
    faults = "model.fault=sigkill,os_exit,system_exit,exception,none"
    result = run_installed_command(
        "-m", *write_faulty_model(), faults, "n_jobs=1", "out=sweep", status=1
    )
    for message in (
        "fault=sigkill failed: its process was killed by SIGKILL",
        "fault=os_exit failed: its process exited with status 0",
        "fault=system_exit failed: its process exited with status 0",
        "fault=exception failed: ValueError: no convergence",
    ):
        assert message in result.err and message in Path("sweep/report.html").read_text()
    assert "Traceback" not in result.err and "fitting" not in result.out
    assert len(pd.read_csv("sweep/table.csv")) == 1


def test_a_model_that_exits_fails_a_single_run():
    arguments = [*write_faulty_model(), "model.fault=system_exit", "n_jobs=1"]
    assert "SystemExit(0)" in run_command(*arguments, status=1).err


def test_submitit_local_obeys_n_jobs_and_outlasts_a_dead_job():
    sweep = ["-m", *write_faulty_model(), "model.fault=block,sigkill", "n_jobs=1", "out=sweep"]
    with (
        Path("err.txt").open("w") as err,
        start_process(GEOEXP, *sweep, "hydra/launcher=submitit_local", stderr=err) as process,
    ):
        wait_until(Path("fits.log").exists)
        assert len(list(Path("sweep").rglob("*_submitted.pkl"))) == 1
        descendants = psutil.Process(process.pid).children(recursive=True)
        Path("release").touch()
        assert process.wait() == 1 and have_exited(descendants)
    assert "fault=sigkill failed" in Path("err.txt").read_text()
    assert len(pd.read_csv("sweep/table.csv")) == 1
    assert not list(Path("sweep").rglob("*_submitted.pkl"))


def test_a_slurm_array_gets_its_settings_and_outlasts_a_dead_job(tmp_path, monkeypatch):
    Path("bin").mkdir()
    for name, script in SLURM_COMMANDS.items():
        Path("bin", name).write_text(f"#!/bin/bash\n{script}\n")
        Path("bin", name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    launcher = ["hydra/launcher=submitit_slurm", "hydra.launcher.partition=cpu"]
    sweep = ["-m", *write_faulty_model(), "model.fault=sigkill,none", "n_jobs=1", "out=sweep"]
    result = run_command(*sweep, *launcher, "hydra.launcher.mem_gb=2", status=1)
    assert "fault=sigkill failed" in result.err and len(read_run_ids("sweep")) == 1
    script = Path("submitted.sh").read_text()
    assert "--partition=cpu" in script and "--mem=2GB" in script and "--array=0-1" in script


@pytest.mark.parametrize(
    ("launcher", "signal_number"), [("joblib", signal.SIGKILL), ("submitit_local", signal.SIGTERM)]
)
def test_a_stopped_sweep_leaves_no_process(launcher, signal_number):
    sweep = ["-m", *write_faulty_model(), "model.fault=block", "n_jobs=1", "out=sweep"]
    # As for a shell's background job.
    ignore_sigint = ["sh", "-c", 'trap "" INT; exec "$@"', "sh"]
    with start_process(*ignore_sigint, GEOEXP, *sweep, f"hydra/launcher={launcher}") as process:
        wait_until(Path("fits.log").exists)
        descendants = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal_number)
        assert process.wait(timeout=120) != 0 and len(descendants) >= 2
        wait_until(lambda: have_exited(descendants))


@pytest.mark.parametrize(
    "overrides",
    [
        ["hydra/launcher=nothing"],
        ["hydra.launcher.n_jobs=two"],
        ["hydra.sweep.dir=x"],
        ["hydra/launcher=submitit_local", "hydra.launcher.partition=cpu"],
    ],
)
def test_a_wrong_launcher_setting_is_a_usage_error(overrides):
    key = overrides[-1].partition("=")[0]
    assert key in run_expecting_usage_error("-m", "model=mean", *overrides)
