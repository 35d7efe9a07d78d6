"""Reads and writes the files of a run directory. See docs/run-folder.md."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import pandas as pd
import yaml
from pydantic import BaseModel, ValidationError

from geoexp.config.job import Job
from geoexp.config.yaml_io import read_yaml
from geoexp.errors import UserError
from geoexp.results.metrics import FORMAT_VERSION, RunMetrics
from geoexp.results.record import RunRecord
from geoexp.results.result_table import ResultTable, TableMetadata
from geoexp.storage.csv_io import read_csv, write_csv
from geoexp.storage.manifest import is_unchanged, read_manifest
from geoexp.storage.migrations import migrate_metrics

# Written last, so that a directory that has it is complete.
METRICS_FILE = "metrics.json"


def write_record(record: RunRecord, directory: Path) -> None:
    config = record.config.model_dump(mode="json")
    text = yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
    (directory / "config.yaml").write_text(text, encoding="utf-8")
    write_csv(record.predictions, directory / "predictions.csv")
    if equation := record.metrics.equation:
        (directory / "equation.txt").write_text(equation.formula + "\n", encoding="utf-8")
    write_json(record.metrics, directory / METRICS_FILE)


def write_json(content: BaseModel, path: Path) -> None:
    text = json.dumps(content.model_dump(), indent=1, ensure_ascii=False, allow_nan=False)
    path.write_text(text + "\n", encoding="utf-8")


def read_versioned_json(path: Path) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(path.read_bytes())
        version = int(content["format"])
    except (OSError, ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise UserError(
            f"{path.parent} is not a finished run: {path.name} is missing or damaged. "
            "Name the directory that a run printed when it ended."
        ) from error
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has format {version}; the maximum is {FORMAT_VERSION}. Upgrade geoexp."
        )
    return content


def read_record(directory: Path) -> RunRecord:
    stored_metrics = read_versioned_json(directory / METRICS_FILE)
    with _report_damage(directory, "config.yaml"):
        config = read_yaml(path := directory / "config.yaml")
        # The defaults would silently replace the settings that a truncated file has lost.
        if "config_dir" not in config or not path.read_bytes().endswith(b"\n"):
            raise ValueError("it is cut short")
        job = Job.model_validate(config)
    with _report_damage(directory, METRICS_FILE):
        metrics = RunMetrics.model_validate(migrate_metrics(stored_metrics, config))
        datetime.fromisoformat(metrics.finished)
    with _report_damage(directory, "predictions.csv"):
        predictions = _read_predictions(directory / "predictions.csv", metrics)
    tables = []
    for metadata in metrics.tables:
        with _report_damage(directory, name := f"tables/{metadata.name}.csv"):
            tables.append(_read_table(directory / name, metadata, metrics.data.synthetic))
    return RunRecord(job, metrics, predictions, tables)


def is_intact_run(directory: Path) -> bool:
    """True if the record is readable and the model's files are as they were written."""
    try:
        read_record(directory)
    except UserError:
        return False
    return all(
        is_unchanged(directory, name, sha256)
        for name, sha256 in read_manifest(directory).items()
        if name.startswith("model/")
    )


def find_runs(directories: Sequence[Path]) -> list[Path]:
    """The finished runs in `directories` and their subdirectories."""
    if not directories:
        raise UserError("Name at least one directory of finished runs.")
    runs_by_path: dict[Path, Path] = {}
    for directory in directories:
        runs = [
            run
            for run in (path.parent for path in sorted(directory.rglob(METRICS_FILE)))
            if any((run / name).exists() for name in ("config.yaml", "predictions.csv"))
            and not any(part.startswith(".") for part in run.relative_to(directory).parts)
        ]
        if not runs:
            raise UserError(f"There is no finished run in {directory}. Name a run or a sweep.")
        runs_by_path |= {run.resolve(): run for run in runs}
    return list(runs_by_path.values())


@contextmanager
def _report_damage(directory: Path, name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = str(error)
        if isinstance(error, ValidationError):
            first_error = error.errors()[0]
            cause = f"{'.'.join(map(str, first_error['loc']))}: {first_error['msg']}"
        raise UserError(
            f"{directory / name} is damaged: {' '.join(cause.split())[:300].rstrip('.')}. Restore "
            "the file, or train again: a sweep with the same out=, a single run with a new one."
        ) from error


def _read_predictions(path: Path, metrics: RunMetrics) -> pd.DataFrame:
    classes, outcome_columns = metrics.target.classes, ["observed", "predicted"]
    frame = read_csv(
        path, ["group", "fold", "worst_plausible", *(outcome_columns if classes else [])]
    )
    _check_columns(frame, ["row", "group", "repeat", "fold", "split", *outcome_columns])
    if len(frame) != metrics.prediction_rows:
        raise ValueError(f"it has {len(frame)} rows, not {metrics.prediction_rows}")
    numeric_columns = ["row", "repeat", "lower", "upper", *(f"p_{name}" for name in classes)]
    _check_numeric(frame.filter(numeric_columns + ([] if classes else outcome_columns)))
    if frame[["row", "repeat", "split", "observed"]].isna().any(axis=None):
        raise ValueError("row, repeat, split or observed has an empty cell")
    if set(frame["split"]) != metrics.scores.keys():
        raise ValueError(f"its splits are not {', '.join(metrics.scores)}")
    if classes and not frame[outcome_columns].isin(classes).all(axis=None):
        raise ValueError(f"it has a class other than {', '.join(classes)}")
    return frame


def _read_table(path: Path, metadata: TableMetadata, is_synthetic: bool) -> ResultTable:
    frame = read_csv(path, metadata.text_columns)
    if is_synthetic:  # the last column is the mark that the report adds
        _check_columns(frame, ["data origin"])
        frame = frame.iloc[:, :-1]
    if chart := metadata.chart:
        _check_columns(frame, [chart.x, *chart.lines, *chart.points, chart.series, chart.panel])
        _check_numeric(frame[[*chart.lines, *chart.points]])
    return ResultTable(metadata, frame)


def _check_columns(frame: pd.DataFrame, names: Sequence[str | None]) -> None:
    if missing := [name for name in names if name and name not in frame]:
        raise ValueError(f"it has no column '{missing[0]}'")


def _check_numeric(frame: pd.DataFrame) -> None:
    if len(frame) and (names := list(frame.select_dtypes(exclude=["number", "bool"]))):
        raise ValueError(f"column '{names[0]}' holds text instead of numbers")
