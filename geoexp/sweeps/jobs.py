"""Validates a sweep's jobs before any trains, and gives each a directory and a name."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from geoexp.cases import create_case_analysis
from geoexp.config.flatten import flatten_settings
from geoexp.config.job import Job
from geoexp.data.source_files import SourceCache
from geoexp.errors import IncompatibleModelError, UserError
from geoexp.experiment.setup import ExperimentSetup, set_up_experiment
from geoexp.planning.plan import Plan
from geoexp.storage.directories import make_directory_name
from geoexp.training.build import build_trainer, list_model_columns

_MAX_CACHED_SETUPS = 32
_MAX_SETTINGS_IN_NAME = 3


@dataclass(frozen=True)
class SweepJob:
    job: Job
    fingerprint: str
    directory: Path


def validate_jobs(
    plan: Plan, directory: Path, sources: SourceCache
) -> tuple[list[SweepJob], list[str]]:
    """The distinct runnable jobs, and the reasons why the others are skipped."""
    jobs, reasons = {}, list(plan.skipped)
    setups: dict[object, ExperimentSetup] = {}
    for job in plan.jobs:
        try:
            fingerprint = _validate_job(job, sources, setups)
        except IncompatibleModelError as reason:
            reasons.append(str(reason))
            continue
        words = job.case.name, job.model_label, f"seed{job.seed}", fingerprint[:10]
        jobs[fingerprint] = SweepJob(job, fingerprint, directory / make_directory_name(*words))
    if not jobs:
        raise UserError(reasons[0])
    return list(jobs.values()), list(dict.fromkeys(reasons))


def name_jobs(jobs: Sequence[SweepJob], earlier_names: dict[str, str]) -> dict[str, str]:
    """`earlier_names` and a unique name for each new job, by the name of its directory."""
    jobs_by_model = defaultdict(list)
    for item in jobs:
        jobs_by_model[item.job.case.name, item.job.model_label].append(item)
    names, used_names = dict(earlier_names), set(earlier_names.values())
    for (case, label), items in jobs_by_model.items():
        settings = [flatten_settings(item.job.dump_result_settings()) for item in items]
        keys = _find_distinguishing_keys(settings)
        for item, values in zip(items, settings, strict=True):
            if item.directory.name in names:
                continue
            name = " ".join([case, label, *(f"{key}={values.get(key)}" for key in keys)])
            name += f" ({item.fingerprint[:10]})" if name in used_names else ""
            names[item.directory.name] = name
            used_names.add(name)
    return names


def _validate_job(job: Job, sources: SourceCache, setups: dict[object, ExperimentSetup]) -> str:
    """The job's fingerprint. Jobs that differ only in seed or model share one loaded table."""
    table_settings = job.model_dump_json(include={"case", "data", "evaluation"})
    key = table_settings, list_model_columns(job)
    if key in setups:
        build_trainer(job, setups[key].schema)
        return replace(setups[key], job=job).fingerprint
    setup = set_up_experiment(job, sources)
    create_case_analysis(job, setup.table, sources)
    if len(setups) == _MAX_CACHED_SETUPS:
        setups.popitem()
    setups[key] = setup
    return setup.fingerprint


def _find_distinguishing_keys(settings: Sequence[dict[str, Any]]) -> list[str]:
    """`seed`, and the first keys that each tell more of the jobs apart."""

    def count_distinct(keys: Iterable[str]) -> int:
        return len({repr([values.get(key) for key in keys]) for values in settings})

    keys = ["seed"]
    distinct_count = count_distinct(keys)
    for key in dict.fromkeys(key for values in settings for key in values):
        if distinct_count == len(settings) or len(keys) > _MAX_SETTINGS_IN_NAME:
            break
        if (count := count_distinct([*keys, key])) > distinct_count:
            keys.append(key)
            distinct_count = count
    return keys
