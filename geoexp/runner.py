"""Runs one job: load, split, fit, score, store, report."""

from functools import partial
from importlib import import_module
from pathlib import Path
from time import perf_counter

from geoexp.analysis.registry import make_analysis_tables
from geoexp.cases import create_case_analysis
from geoexp.config.job import Job
from geoexp.console import print_message
from geoexp.data.source_files import SourceCache
from geoexp.errors import UserError
from geoexp.experiment.cross_validation import run_experiment
from geoexp.experiment.setup import set_up_experiment
from geoexp.experiment.summary import summarize_experiment
from geoexp.parallel import limit_threads
from geoexp.prediction.predictor import Predictor
from geoexp.results.record import RunRecord
from geoexp.storage.directories import (
    check_output_directory,
    choose_directory,
    contains_run,
    create_staging_directory,
    publish_run,
)
from geoexp.storage.predictor import write_predictor
from geoexp.storage.record import is_intact_run, read_record, write_record
from geoexp.storage.tracking.logger import RunLogger
from geoexp.storage.tracking.pyfunc import write_mlflow_files
lazy from geoexp.report.sections import write_run_report


def run_job(job: Job, sources: SourceCache | None = None) -> tuple[Path, RunRecord]:
    """`train_and_store`, and then the run is logged to MLflow."""
    with RunLogger() as logger:
        directory, record = train_and_store(job, sources, logger)
        logger.log_run(directory)
    return directory, record


def train_and_store(
    job: Job, sources: SourceCache | None = None, logger: RunLogger | None = None
) -> tuple[Path, RunRecord]:
    """The run's directory and record. If `job.out` already holds this run, nothing is trained.

    `logger` only prepares its store during the training; the caller logs the run.
    """
    start_time, sources = perf_counter(), sources or SourceCache()
    setup = set_up_experiment(job, sources)
    case_analysis = create_case_analysis(job, setup.table, sources)
    directory = choose_directory(job.out, job.case.name, job.model_label)
    if contains_run(directory, setup.fingerprint):
        if not is_intact_run(directory):
            raise UserError(f"The run in {directory} is damaged. Choose a new directory with out=.")
        print_message(f"{directory} already holds this run.")
        return directory, read_record(directory)
    check_output_directory(directory)

    result = run_experiment(setup, case_analysis.probe_fold, partial(_prepare_output, logger))
    with limit_threads():
        tables = [*case_analysis.analyze_data(), *case_analysis.analyze_results(result)]
        tables += make_analysis_tables(result)
    metrics = summarize_experiment(result, tables, perf_counter() - start_time)
    record = RunRecord(job, metrics, result.stored_predictions, tables)

    return _store_run(record, result.final.predictor, directory), record


def _store_run(record: RunRecord, predictor: Predictor, directory: Path) -> Path:
    with create_staging_directory(directory) as staging_directory:
        write_predictor(predictor, staging_directory / "model")
        write_mlflow_files(predictor, staging_directory / "model")
        write_record(record, staging_directory)
        try:
            write_run_report(record, staging_directory)
        except OSError:
            raise  # a disk that is full or failing cannot be trusted with the other files
        except Exception as error:
            directory = publish_run(staging_directory, directory)
            raise RuntimeError(
                f"The report failed with {error!r}. The model and its scores are in {directory}."
            ) from error
        return publish_run(staging_directory, directory)


def _prepare_output(logger: RunLogger | None) -> None:
    """These steps take seconds, which overlap with the workers' training."""
    if logger:
        logger.prepare_store()
    import_module("geoexp.report.sections")
