"""Runs the command and prepares its inputs."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from geoexp.cli import main

ROOT = Path(__file__).parents[1]
GEOEXP = str(Path(sys.executable).with_name("geoexp"))


@dataclass
class CommandResult:
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return pd.read_csv(io.StringIO(self.out), keep_default_na=False, na_values=[""])


def run_command(*arguments, status=0):
    """The command in this process, which spares each test the seconds of importing."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        result = CommandResult(
            main([str(argument) for argument in arguments]), out.getvalue(), err.getvalue()
        )
    assert result.status == status, result.err
    return result


def train_run(out, *arguments):
    """Figures take most of a small run's time, so they are drawn only with `figures=true`."""
    figures = [] if "figures=true" in arguments else ["figures=false"]
    run_command(*arguments, *figures, "n_jobs=1", f"out={out}")
    return Path(out)


def run_expecting_usage_error(*arguments):
    """The one line with which the command turns down a user's mistake."""
    result = run_command(*arguments, status=2)
    assert result.out == ""
    assert len(result.err.strip().splitlines()) == 1, result.err
    return result.err


def run_installed_command(*arguments, status=0, **options):
    """The installed command, in a process of its own."""
    process = subprocess.run(
        [GEOEXP, *map(str, arguments)], capture_output=True, text=True, **options
    )
    assert process.returncode == status, process.stderr
    return CommandResult(process.returncode, process.stdout, process.stderr)


def read_bundled_table(case):
    return pd.read_csv(ROOT / "data" / f"{case}_synthetic.csv")


def read_test_rows(directory):
    rows = pd.read_csv(Path(directory, "predictions.csv"))
    return rows[rows["split"] == "test"].reset_index(drop=True)


def write_input_csv(frame, path):
    frame.to_csv(path, index=False)
    return f"data.path={path}"
