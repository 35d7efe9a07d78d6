"""Whole commands, in units of the time that importing the libraries takes."""

from collections.abc import Iterator
from contextlib import suppress
from statistics import median

import pandas as pd

from geoexp.errors import IncompatibleModelError
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from scripts.bench.comparison import read_synthetic
from scripts.bench.shell import MODELS, time_command, time_python, use_scratch_directory

IMPORTS = "import hydra, torch, sklearn.ensemble, mlflow, pandas, matplotlib.pyplot"


def time_commands() -> Iterator[str]:
    """Each model on its own case, and the other commands."""
    commands = ["--help", "list", "model=typo", "predict first ten.csv"]
    commands += [
        f"case={case} model={model}" for case, models in MODELS.items() for model in models.split()
    ]
    commands += ["describe case=pile", "report first", "predict first million.csv"]
    with use_scratch_directory():
        piles = read_synthetic("pile")[["D", "W", "H", "S", "L"]]
        piles[:10].to_csv("ten.csv", index=False)
        pd.concat([piles] * 3547)[:1_000_000].to_csv("million.csv", index=False)
        yield from _time_each_command(commands)


def time_headline() -> Iterator[str]:
    """The commands that users wait for most. The third needs the data set pda375.

    Each is timed beside a unit of its own, since a virtual machine's speed drifts.
    """
    commands = ["predict first piles.csv", "case=pile model=gapso_bpnn", "case=pile data=pda375"]
    with use_scratch_directory():
        piles = read_synthetic("pile")[["D", "W", "H", "S", "L"]]
        pd.concat([piles] * 2)[:375].to_csv("piles.csv", index=False)
        for arguments in [*commands, "case=swcc model=pso_svr"]:
            pairs = [(time_python("-c", IMPORTS), time_command(arguments)) for _ in range(3)]
            ratios = sorted(cost.seconds / unit.seconds for unit, cost in pairs)
            yield (
                f"{arguments:28} {median(cost.seconds for _, cost in pairs):5.1f} s "
                f"{ratios[1]:5.2f} units ({ratios[0]:.2f} to {ratios[2]:.2f}) "
                f"{max(cost.megabytes for _, cost in pairs):5.0f} MB"
            )


def time_pairs() -> Iterator[str]:
    """Each model on every other case that it can serve."""
    commands = []
    for case, own in MODELS.items():
        for job in make_plan([f"case={case}", "model=glob(*)"], multirun=True).jobs:
            with suppress(IncompatibleModelError):
                if set_up_experiment(job).job.model_label not in own.split():
                    commands.append(f"case={case} model={job.model_label}")
    with use_scratch_directory():
        yield from _time_each_command(commands)


def _time_each_command(commands: list[str]) -> Iterator[str]:
    unit = min(time_python("-c", IMPORTS).seconds for _ in range(3))
    yield f"One unit is {unit:.2f} s."
    for arguments in commands:
        cost = time_command(arguments, status=2 * ("typo" in arguments))
        yield (
            f"{arguments:38} {cost.seconds:5.1f} s {cost.seconds / unit:5.2f} units "
            f"{cost.megabytes:5.0f} MB"
        )
