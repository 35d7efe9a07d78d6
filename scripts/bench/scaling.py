"""Every model and command on fresh synthetic tables, at the usual size and at ten times that."""

import io
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr
from functools import partial
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd

import geoexp
from scripts.bench.shell import MODELS, time_command, use_scratch_directory
from scripts.make_synthetic import TABLES

SIZES = (1, 10)


def time_scaling() -> Iterator[str]:
    """A cell has the command's seconds, those of the same call from Python, and the memory."""
    with use_scratch_directory():
        geoexp.run("out=warm")
        for case, models in MODELS.items():
            for size in SIZES:
                table, data = make_table(case, size), f"case={case} data.path=table.csv"
                table.to_csv("table.csv", index=False)
                yield f"{case}, {len(table):,} rows: describe {format_timing(f'describe {data}')}"
                for model in models.split():
                    settings, out = f"{data} model={model}", f"{case}{size}/{model}"
                    trained = format_timing(
                        f"{settings} out={out}", partial(geoexp.run, *settings.split())
                    )
                    predict = partial(geoexp.Run(Path(out)).predict, table)
                    predicted = format_timing(f"predict {out} table.csv", predict)
                    yield f"  {model:16} train {trained}   predict {predicted}"
                yield f"  report on all of them  {format_timing(f'report {case}{size}')}"


def make_table(case: str, size: int) -> pd.DataFrame:
    """Draws from other seeds than the bundled table's, each with groups of its own."""
    draws = [TABLES[case](np.random.default_rng(seed)) for seed in range(size)]
    for number, draw in enumerate(draws):
        for name in draw.columns.intersection(["site", "pile", "test", "stretch", "soil"]):
            draw[name] = f"{number}-" + draw[name].astype("str")
    return pd.concat(draws, ignore_index=True).assign(origin="synthetic")


def format_timing(arguments: str, call: Callable[[], object] | None = None) -> str:
    cost, in_python = time_command(arguments), "–"
    if call:
        started = perf_counter()
        with redirect_stderr(io.StringIO()):
            call()
        in_python = f"{perf_counter() - started:.2f}"
    return f"{cost.seconds:6.1f} s {in_python:>7} s {cost.megabytes:5.0f} MB"
