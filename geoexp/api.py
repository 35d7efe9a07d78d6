"""The Python interface. See docs/python.md."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic import ValidationError

from geoexp.config.case import Task
from geoexp.config.data import Data
from geoexp.config.messages import format_validation_error
from geoexp.data.source_files import FRAME_PATH, SourceCache
from geoexp.errors import UserError
from geoexp.paths import expand_path
from geoexp.prediction.predictor import Predictor
from geoexp.prediction.query import Query, TableSource
from geoexp.results.record import RunRecord
from geoexp.storage.csv_io import read_csv
from geoexp.storage.predictor import read_predictor
from geoexp.storage.record import METRICS_FILE, find_runs, read_record, read_versioned_json
lazy from geoexp.estimators.base import Estimator
lazy from geoexp.estimators.registry import get_estimator_class
lazy from geoexp.export.calculator import make_example_row
lazy from geoexp.export.sheet import write_calculation_sheet
lazy from geoexp.export.workbook import write_workbook
lazy from geoexp.planning.plan import Plan, make_plan
lazy from geoexp.prediction.goal import Goal, read_inverse_query
lazy from geoexp.prediction.inverse import Solver
lazy from geoexp.runner import run_job
lazy from geoexp.sweeps.executor import run_sweep

type PathLike = str | os.PathLike[str]
type TableLike = pd.DataFrame | PathLike | list[PathLike]


class _OutputDirectory:
    """What a run and a sweep share: a table of scores, which a notebook displays."""

    folder: Path

    @property
    def table(self) -> pd.DataFrame:
        return read_csv(self.folder / "table.csv", ["model"])

    def _repr_html_(self) -> str:
        scores = self.table.filter(regex=r"^(model|data|unit|p_holm|test_(?!.*_(sd|low|high)$).*)$")
        return scores.to_html(index=False, na_rep="", float_format="{:.4g}".format)


@dataclass(frozen=True)
class Run(_OutputDirectory):
    """A finished run. Its files are read on first use."""

    folder: Path
    trust: bool = False

    @cached_property
    def config(self) -> dict[str, Any]:
        return self._record.config.model_dump(mode="json")

    @cached_property
    def metrics(self) -> dict[str, Any]:
        return self._record.metrics.model_dump(mode="json")

    @property
    def predictions(self) -> pd.DataFrame:
        return self._record.predictions

    def predict(
        self,
        rows: TableLike,
        *,
        tests: TableLike | None = None,
        coverage: float | None = None,
        design: Mapping[str, float] | None = None,
        out: PathLike | None = None,
        **reading: Any,
    ) -> pd.DataFrame:
        """`rows` with the prediction's columns appended, updated by the site's `tests`.

        `design` holds keys of `case.design`, and `reading` keys of `data` and `tests_sheet`. `out`
        is a directory for the calculation sheet.
        """
        predictor = self.predictor.apply_options(coverage, design)
        query = Query.from_sources(predictor, *_make_sources(rows, tests, reading))
        results = query.predict(query.rows.frame)
        if out is not None:
            write_calculation_sheet(query, results, self._record.metrics, _to_path(out, "out"))
        return query.append_results(results)

    def solve(
        self,
        rows: TableLike,
        find: str,
        *,
        tests: TableLike | None = None,
        coverage: float | None = None,
        design: Mapping[str, float] | None = None,
        out: PathLike | None = None,
        **settings: Any,
    ) -> pd.DataFrame:
        """`rows` with the value of the input `find` at which each reaches a required result.

        One of `factored`, `predicted`, `lower` and `upper` gives that result, as a number or as the
        header of a column. The other arguments are those of `predict`.
        """
        predictor = self.predictor.apply_options(coverage, design)
        goal, reading = Goal.from_settings(find, settings)
        query = read_inverse_query(predictor, goal, *_make_sources(rows, tests, reading))
        results = Solver(query, goal).solve_rows()
        if out is not None:
            directory = _to_path(out, "out")
            write_calculation_sheet(query, results, self._record.metrics, directory, str(goal))
        return query.append_results(results)

    def export(
        self,
        path: PathLike,
        *,
        rows: TableLike | None = None,
        tests: TableLike | None = None,
        coverage: float | None = None,
        design: Mapping[str, float] | None = None,
        **reading: Any,
    ) -> Path:
        """Writes a workbook that computes `predict` with live formulas, and returns its path.

        It starts with `rows`, or else with one example.
        """
        predictor = self.predictor.apply_options(coverage, design)
        sources = _make_sources(
            make_example_row(predictor) if rows is None else rows, tests, reading
        )
        query = Query.from_sources(predictor, *sources)
        return write_workbook(query, self._record.metrics, _to_path(path, "path"))

    @cached_property
    def _record(self) -> RunRecord:
        return read_record(self.folder)

    @cached_property
    def predictor(self) -> Predictor:
        return read_predictor(self.folder / "model", self.trust)


class Sweep(list[Run], _OutputDirectory):
    """A sweep's runs. `table` is their comparison."""

    def __init__(self, folder: Path, directories: Iterable[Path], trust: bool) -> None:
        super().__init__(Run(directory, trust) for directory in directories)
        self.folder = folder


def run(
    *settings: str, data: pd.DataFrame | None = None, config_dir: PathLike | None = None
) -> Run:
    """One run, from the command line's `key=value` settings. `data` replaces `data.path`."""
    plan, sources = _plan_jobs(settings, False, data, config_dir)
    if plan.is_sweep:
        raise UserError("experiment= defines a sweep. Call geoexp.sweep instead of geoexp.run.")
    return Run(run_job(plan.jobs[0], sources)[0], trust=True)


def sweep(
    *settings: str, data: pd.DataFrame | None = None, config_dir: PathLike | None = None
) -> Sweep:
    """A sweep's runs. If a job fails, this raises once the others have finished."""
    result = run_sweep(*_plan_jobs(settings, True, data, config_dir))
    if result.failures:
        raise RuntimeError(f"{' '.join(result.failures)} The other runs are in {result.directory}.")
    return Sweep(result.directory, result.runs, trust=True)


def estimator(model: str, task: Task = "regression", **settings: Any) -> Estimator:
    """A bundled model as an unfitted scikit-learn estimator, without its optimizer or PCA."""
    _check_type(model, str, "model", "a model's name")
    config = make_plan(["case=custom", f"model={model}"]).jobs[0].model
    cls = get_estimator_class(config.learner)
    return cls(**cls.validate_settings(config.settings | settings | {"task": task}))


def load(folder: PathLike, trust: bool = False) -> Run | Sweep:
    """A stored run or sweep. It predicts with a user-defined class only if `trust` is true."""
    path = _to_path(folder, "folder")
    _check_type(trust, bool, "trust", "True or False")
    return Sweep(path, find_runs([path]), trust) if _is_sweep(path) else open_run(path, trust)


def open_run(directory: Path, trust: bool) -> Run:
    """For the commands that need one run's model."""
    if _is_sweep(directory):
        example = find_runs([directory])[0]
        raise UserError(f"{directory} holds several runs. Name one, such as {example}.")
    read_versioned_json(directory / METRICS_FILE)
    return Run(directory, trust)


def _is_sweep(directory: Path) -> bool:
    return not (directory / METRICS_FILE).exists() and any(directory.glob(f"[!.]*/{METRICS_FILE}"))


def _plan_jobs(
    settings: tuple[str, ...], is_sweep: bool, data: object, config_dir: PathLike | None
) -> tuple[Plan, SourceCache]:
    for setting in settings:
        _check_type(setting, str, "A setting", "a 'key=value' string; a frame goes in data=")
    sources = SourceCache()
    if data is not None:
        _check_type(data, pd.DataFrame, "data", "a DataFrame; a file goes in 'data.path=FILE'")
        if any(setting.startswith(("data.path=", "data=")) for setting in settings):
            raise UserError("data= and a 'data.path=' or 'data=' setting both name the table.")
        sources.add_frame(data)
        settings = (*settings, f"data.path={FRAME_PATH}")
    if config_dir is not None:
        config_dir = _to_path(config_dir, "config_dir")
    return make_plan(settings, is_sweep, config_dir), sources


def _make_sources(
    rows: TableLike, tests: TableLike | None, reading: dict[str, Any]
) -> tuple[TableSource, TableSource | None]:
    """`sheet` and `header` locate the table of `rows`; the other keys apply to `tests` too."""

    def make_source(table: TableLike, name: str, settings: dict[str, Any]) -> TableSource:
        try:
            options = Data(**settings)
        except ValidationError as error:
            raise UserError(format_validation_error(error, Data, "data.")) from error
        if isinstance(table, list):
            return TableSource([_to_path(path, name) for path in table], options)
        source = table if isinstance(table, pd.DataFrame) else _to_path(table, name)
        return TableSource(source, options)

    location = {"sheet": reading.pop("tests_sheet", None), "header": None}
    tests_source = None if tests is None else make_source(tests, "tests", reading | location)
    return make_source(rows, "rows", reading), tests_source


def _to_path(value: PathLike, name: str) -> Path:
    _check_type(value, str | os.PathLike, name, "a path")
    return expand_path(os.fspath(value))


def _check_type(value: object, expected_type: Any, name: str, description: str) -> None:
    if not isinstance(value, expected_type):
        raise UserError(f"{name} has type {type(value).__name__}. It must be {description}.")
