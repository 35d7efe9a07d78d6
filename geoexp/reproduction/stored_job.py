"""A stored run's job, made runnable from any directory and without trusting its author."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from geoexp.config.catalog import list_options, use_config_dir
from geoexp.config.job import Job
from geoexp.config.messages import format_validation_error
from geoexp.config.yaml_io import read_yaml
from geoexp.data.source_files import FRAME_PATH
from geoexp.errors import UserError
from geoexp.estimators.registry import ESTIMATOR_PATHS
from geoexp.paths import expand_path

PATH_KEYS = ("data.path", "evaluation.path", "evaluation.folds_from", "case.layers")


def read_stored_job(directory: Path, overrides: Mapping[str, Any], trust: bool) -> Job:
    """`overrides` has `n_jobs`, and those of `PATH_KEYS` whose files have moved."""
    tree = read_yaml(directory / "config.yaml")
    stored = _validate_job(tree, directory)
    if stored.model.learner not in ESTIMATOR_PATHS and not trust:
        raise UserError(
            f"The model of {directory} is the class {stored.model.learner}, and training it runs "
            "that class's code. If you trust where the run came from, add --trust."
        )
    if trust and stored.config_dir and Path(stored.config_dir).is_dir():
        use_config_dir(stored.config_dir)
    tree = stored.model_dump(mode="json") | {"n_jobs": overrides.get("n_jobs", -1)}
    for key in PATH_KEYS:
        section, name = key.split(".")
        recorded = tree[section][name]
        tree[section][name] = overrides.get(key) or _locate_path(recorded, key, stored, directory)
    # A stored download could name any address, and any file to write.
    data_file = list_options("data", None).get(stored.data.name or "")
    tree["data"]["downloads"] = read_yaml(data_file).get("downloads", []) if data_file else []
    return _validate_job(tree, directory)


def _validate_job(tree: dict[str, Any], directory: Path) -> Job:
    try:
        return Job.model_validate(tree)
    except ValidationError as error:
        cause = format_validation_error(error, Job)
        raise UserError(f"Cannot use {directory / 'config.yaml'}: {cause}") from error


def _locate_path(recorded: Any, key: str, job: Job, directory: Path) -> Any:
    """A relative path starts from where the job ran, or from where its project is now."""
    if not recorded:
        return recorded
    if not isinstance(recorded, str):
        return [_locate_path(path, key, job, directory) for path in recorded]
    directory = directory.resolve()
    bases = [*directory.parents, Path.cwd()]
    if job.invocation:
        origin = Path(job.invocation.working_directory)
        is_moved = not directory.is_relative_to((origin / expand_path(job.out or "runs")).resolve())
        bases.insert(len(bases) if is_moved else 0, origin)
    for path in (base / expand_path(recorded) for base in bases):
        if path.exists():
            return str(path)
    cause = "a DataFrame" if recorded == FRAME_PATH else f"{recorded}, which is not there now"
    raise UserError(f"The run in {directory} read {cause}. Name the file with {key}=FILE.")
