"""From the arguments of one command to the jobs that it asks for."""

import shlex
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from os import PathLike
from pathlib import Path
from typing import Any

from geoexp.config.catalog import use_config_dir
from geoexp.config.job import Invocation, Job
from geoexp.errors import IncompatibleModelError, UserError
from geoexp.planning.compose import UnknownSettingError, compose_files, compose_job, merge_files
from geoexp.planning.overrides import MAX_JOBS, parse_override


@dataclass
class Plan:
    """`launcher` holds Hydra's own overrides, and `skipped` the reason for each omitted job."""

    is_sweep: bool
    launcher: list[str]
    jobs: list[Job] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def make_plan(
    arguments: Sequence[str], multirun: bool = False, directory: str | PathLike[str] | None = None
) -> Plan:
    if config_dir := use_config_dir(directory):
        merge_files.cache_clear()  # a notebook's user may have edited the files since
    launcher = [text for text in arguments if text.lstrip("+").startswith(("hydra/", "hydra."))]
    is_sweep = multirun or any(text.lstrip("+").startswith("experiment=") for text in arguments)
    if launcher and not is_sweep:
        raise UserError(
            f"'{launcher[0]}' is for sweeps. Add -m; name a run's directory with out=DIR."
        )
    overrides = [
        parse_override(text, is_sweep, config_dir) for text in arguments if text not in launcher
    ]
    values_by_key = {override.key: override.values for override in overrides}
    added_keys = {override.key for override in overrides if override.is_addition}

    plan = Plan(is_sweep, launcher)
    unknown: dict[str, list[UnknownSettingError]] = {}
    runs = list(islice(_expand_runs(values_by_key, config_dir), MAX_JOBS + 1))
    if len(runs) > MAX_JOBS:
        raise UserError(f"The sweep has more than the maximum of {MAX_JOBS:,} jobs. Split it.")
    jobs_by_settings = {}
    for values, run_keys in runs:
        try:
            job = _compose_known_settings(values, run_keys, added_keys, config_dir, unknown)
        except IncompatibleModelError as reason:
            plan.skipped.append(str(reason))
        else:
            jobs_by_settings[job.model_dump_json()] = job
    # A launcher's settings are not recorded, since its set-up commands can hold credentials.
    words = ["geoexp", *(["-m"] if multirun else []), *(t for t in arguments if t not in launcher)]
    words += ["--config-dir", str(directory)] if directory else []
    invocation = Invocation(command=shlex.join(words), working_directory=str(Path.cwd()))
    plan.jobs = [
        job.model_copy(update={"invocation": invocation}) for job in jobs_by_settings.values()
    ]
    for key, errors in unknown.items():
        if key in values_by_key and len(errors) == len(runs):
            raise errors[0]
    if not plan.jobs:
        raise UserError(plan.skipped[0])
    return plan


def _compose_known_settings(
    values: dict[str, Any],
    run_keys: Collection[str],
    added_keys: set[str],
    config_dir: str | None,
    unknown: dict[str, list[UnknownSettingError]],
) -> Job:
    """A shared setting reaches the models that have it. The others record it in `unknown`."""
    while True:
        try:
            return compose_job(values, added_keys, config_dir)
        except UnknownSettingError as error:
            if error.key in run_keys:
                raise
            unknown.setdefault(error.key, []).append(error)
            del values[error.key]


def _expand_runs(
    values_by_key: Mapping[str, tuple[Any, ...]], config_dir: str | None
) -> Iterator[tuple[dict[str, Any], Collection[str]]]:
    """Each run's values, and the keys that a study gives to that run alone."""
    for combination in product(*values_by_key.values()):
        arguments = dict(zip(values_by_key, combination, strict=True))
        if arguments.get("experiment") is None:
            yield arguments, ()
            continue
        study = compose_files(arguments, config_dir).get("study", {})
        runs = [
            {"label": label} | _parse_arguments(arguments)
            for label, arguments in study.get("runs", {}).items()
        ]
        # Naming a model narrows a study to that model's runs, or runs it under the study's split.
        if "model" in arguments:
            runs = [run for run in runs if run.get("model") == arguments["model"]]
        for run in runs or [{}]:
            yield _parse_arguments(study.get("common", ())) | run | arguments, run.keys()


def _parse_arguments(arguments: Sequence[str]) -> dict[str, Any]:
    return {override.key: override.values[0] for override in map(parse_override, arguments)}
