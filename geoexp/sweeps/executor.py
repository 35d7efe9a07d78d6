"""Runs many jobs and compares them. A repeated sweep runs only the missing jobs."""

import os
import traceback
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from geoexp.config.catalog import use_config_dir
from geoexp.config.job import Job
from geoexp.console import print_message
from geoexp.data.load import load_table
from geoexp.data.source_files import SourceCache
from geoexp.planning.plan import Plan
from geoexp.report.describe import write_description
from geoexp.report.sections import format_terminal_summary, write_comparison
from geoexp.runner import train_and_store
from geoexp.storage import directories
from geoexp.storage.record import is_intact_run, read_record
from geoexp.storage.sweep_state import SweepState, read_sweep_state, write_sweep_state
from geoexp.storage.tracking.logger import RunLogger
from geoexp.sweeps.jobs import SweepJob, name_jobs, validate_jobs
from geoexp.sweeps.launcher import Launcher, create_launcher


@dataclass(frozen=True)
class SweepResult:
    directory: Path
    runs: list[Path]
    summary: str
    failures: list[str]


# A job's directory and its seconds of training, or the reason why it failed.
type _Outcome = tuple[Path, float] | str


def run_sweep(plan: Plan, sources: SourceCache | None = None) -> SweepResult:
    with RunLogger() as logger:
        return train_and_compare(plan, logger, sources)


def train_and_compare(
    plan: Plan, logger: RunLogger, sources: SourceCache | None = None
) -> SweepResult:
    first_job, sources = plan.jobs[0], sources or SourceCache()
    directory = directories.choose_directory(first_job.out, "sweep")
    directories.check_output_directory(directory, "sweep")
    log_directory = directories.get_state_directory(directory, "sweep")
    launch: Launcher[_Outcome] = create_launcher(plan.launcher, first_job.n_jobs, log_directory)
    jobs, reasons = validate_jobs(plan, directory.resolve(), sources)
    skipped = [f"Skipped: {reason}" for reason in reasons]
    for line in skipped:
        print_message(line)

    with directories.lock_directory(directory, "sweep"):
        state = read_sweep_state(directory) or SweepState()
        state.job_names = name_jobs(jobs, state.job_names)
        write_sweep_state(state, directory)
        finished = {item.fingerprint: item.directory for item in jobs if _is_finished(item)}
        pending = [item for item in jobs if item.fingerprint not in finished]
        print_message(
            f"{len(pending)} jobs to run, {len(finished)} already finished, in {directory}"
        )
        for run_directory in finished.values():
            logger.log_run(run_directory, directory)

        failures = []
        # A job on its own spreads its folds over the cores instead.
        n_jobs = first_job.n_jobs if len(pending) == 1 and not plan.launcher else 1
        tasks = [partial(_try_job, item, n_jobs, sources) for item in pending]
        with closing(launch(tasks)) as results:
            for count, (index, outcome) in enumerate(results, 1):
                name = state.job_names[pending[index].directory.name]
                if isinstance(outcome, tuple):
                    print_message(f"[{count}/{len(tasks)}] {name} finished in {outcome[1]:.0f} s")
                    finished[pending[index].fingerprint] = outcome[0]
                    logger.log_run(outcome[0], directory)
                else:
                    failures.append(f"{name} failed: {outcome}")
                    print_message(f"[{count}/{len(tasks)}] {failures[-1]}")

        runs = [finished[item.fingerprint] for item in jobs if item.fingerprint in finished]
        summary = ""
        if runs:
            problems = sorted(failures) + skipped
            summary = _write_report(runs, directory, problems, jobs[0].job, sources)
            state.failure_count = len(failures)
            write_sweep_state(state, directory)
            logger.log_sweep(directory)
    return SweepResult(directory, runs, summary, failures)


def _is_finished(item: SweepJob) -> bool:
    """Whatever else is at the job's path is set aside."""
    if not os.path.lexists(item.directory):
        return False
    if directories.contains_run(item.directory, item.fingerprint) and is_intact_run(item.directory):
        return True
    new_path = directories.set_aside(item.directory)
    print_message(f"{item.directory.name} is damaged, so it trains again. Moved it to {new_path}")
    return False


def _try_job(item: SweepJob, n_jobs: int, sources: SourceCache) -> _Outcome:
    job = item.job.model_copy(update={"out": str(item.directory), "n_jobs": n_jobs})
    try:
        use_config_dir(job.config_dir)
        directory, record = train_and_store(job, sources)
    except Exception as error:  # one job's failure must not stop the others
        return "".join(traceback.format_exception_only(error)).strip()
    return directory, record.metrics.seconds


def _write_report(
    run_directories: list[Path],
    directory: Path,
    problems: list[str],
    job: Job,
    sources: SourceCache,
) -> str:
    """Returns the tables for the terminal."""
    runs = {path: read_record(path) for path in run_directories}
    with directories.stage_files(directory) as staging_directory:
        comparisons = write_comparison(
            runs, staging_directory, job.output_options, problems, link_base=directory.resolve()
        )
        if job.study:
            (staging_directory / "describe").mkdir()
            table = load_table(job, (), sources)
            write_description(table, [], staging_directory / "describe", job.output_options)
    for note in dict.fromkeys(note for comparison in comparisons for note in comparison.notes):
        print_message(note)
    names_by_id = {record.metrics.id: path.name for path, record in runs.items()}
    for comparison in comparisons:
        print_message(f"Best run: {directory / names_by_id[comparison.best.records[0].metrics.id]}")
    return format_terminal_summary(comparisons)
