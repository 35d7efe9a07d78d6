"""`geoexp key=value ...`: one run or a sweep."""

import sys
from argparse import Namespace
from contextlib import redirect_stdout
from typing import Any

lazy import yaml

from geoexp.console import print_message
from geoexp.storage.tracking.logger import RunLogger
lazy from geoexp.config.job import Job
lazy from geoexp.planning.plan import Plan, make_plan
lazy from geoexp.report.grouping import compare_runs
lazy from geoexp.report.sections import format_terminal_summary
lazy from geoexp.runner import train_and_store
lazy from geoexp.sweeps.executor import train_and_compare


def run_train(arguments: Namespace) -> int:
    plan = make_plan(arguments.words, arguments.multirun, arguments.config_dir)
    if arguments.cfg:
        exclude: Any = {"study": True, "invocation": True, "case": {"columns"}}
        settings = [job.model_dump(mode="json", exclude=exclude) for job in plan.jobs]
        print(yaml.safe_dump_all(settings, sort_keys=False, allow_unicode=True), end="")
        return 0
    # After planning, so that the logger's worker shares the libraries which that has imported.
    with RunLogger() as logger:
        return _run_sweep(plan, logger) if plan.is_sweep else _run_job(plan.jobs[0], logger)


def _run_job(job: Job, logger: RunLogger) -> int:
    with redirect_stdout(sys.stderr):  # a user-defined model may print
        directory, record = train_and_store(job, logger=logger)
    logger.log_run(directory)
    for note in record.metrics.notes:
        print_message(note)
    try:
        print(format_terminal_summary(compare_runs([record])), end="", flush=True)
    finally:
        print_message(f"\nRun folder: {directory}")
    return 0


def _run_sweep(plan: Plan, logger: RunLogger) -> int:
    result = train_and_compare(plan, logger)
    try:
        print(result.summary, end="", flush=True)
    finally:
        for failure in result.failures:
            print_message(failure)
        if result.runs:
            print_message(f"Report: {result.directory / 'report.html'}")
    return 1 if result.failures else 0
