"""Scores models on a directory of tables, with the folds that each table gives."""

import io
from collections.abc import Iterator
from contextlib import redirect_stderr
from pathlib import Path
from time import process_time

import numpy as np
import pandas as pd

import geoexp
from scripts.bench.shell import use_scratch_directory

_ROLE_COLUMNS = ["target", "group", "fold"]
_SETTINGS = (
    "case=custom data.target=target data.group=group evaluation=predefined evaluation.column=fold "
    "evaluation.intervals=false n_jobs=1"
)


def score_suite(directory: Path, models: list[str], settings: list[str]) -> Iterator[str]:
    """Each CSV file has its inputs and the columns `target`, `group` and `fold`.

    The error is the RMSE or the error rate, pooled over the held-out rows. The seconds are the
    CPU time of the whole run. Several models are also compared with the last one.
    """
    paths = sorted(directory.resolve().glob("*.csv"))
    if not paths:
        raise SystemExit(f"tables={directory} holds no CSV file.")
    errors = np.zeros((len(paths), len(models)))
    yield f"{'table':24}" + "".join(f"{model:>22}" for model in models)
    with use_scratch_directory():
        for path, table_errors in zip(paths, errors, strict=True):
            line = f"{path.stem:24}"
            for index, model in enumerate(models):
                start_time = process_time()
                table_errors[index] = _compute_error(path, [f"model={model}", *settings])
                line += f"{table_errors[index]:13.5g} {process_time() - start_time:6.1f} s"
            yield line
    if len(models) > 1:
        ratios = np.exp(np.log(errors / errors[:, -1:]).mean(0))
        yield f"{'geometric mean ratio':24}" + "".join(f"{r:13.3f}{'':9}" for r in ratios)


def _compute_error(path: Path, settings: list[str]) -> float:
    inputs = pd.read_csv(path, nrows=0).columns.drop(_ROLE_COLUMNS)
    data = [f"data.path={path}", f"data.features={list(inputs)}"]
    with redirect_stderr(io.StringIO()):
        run = geoexp.run(*_SETTINGS.split(), *data, *settings)
    scores = run.table.iloc[0]
    return float(scores["test_rmse"] if "test_rmse" in scores else 1 - scores["test_accuracy"])
