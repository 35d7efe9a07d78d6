"""One job from one value for each key: Hydra composes the files, and pydantic checks them."""

import re
from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import compose, initialize_config_dir
from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException
from pydantic import ValidationError

from geoexp.config.catalog import CONFIG_GROUPS, list_options
from geoexp.config.equation_models import find_equation_model
from geoexp.config.job import Job
from geoexp.config.messages import format_validation_error
from geoexp.config.model import Model
from geoexp.config.yaml_io import read_yaml
from geoexp.errors import IncompatibleModelError, UserError, suggest_name
from geoexp.paths import CONFIG_DIRECTORY
from geoexp.planning.overrides import TEXT_MAPPINGS
lazy from geoexp.estimators.registry import get_estimator_class

# A population of weights is scored in one tensor operation, so its budget can be much larger.
_WEIGHT_SEARCH = {"population": 40, "iterations": 25}
_MAX_INTERPOLATIONS = 24


class UnknownSettingError(UserError):
    """A `model.` key that this model lacks, though another in the sweep may have it."""

    def __init__(self, key: str, message: str) -> None:
        super().__init__(message)
        self.key = key


def compose_files(values: Mapping[str, Any], config_dir: str | None) -> dict[str, Any]:
    """The files chosen by the group keys among `values`, merged and not yet resolved."""
    choices = [
        (group, str(values[group])) for group in CONFIG_GROUPS if values.get(group) is not None
    ]
    return deepcopy(merge_files(tuple(choices), config_dir))


def compose_job(values: Mapping[str, Any], added_keys: set[str], config_dir: str | None) -> Job:
    """`added_keys` holds the keys written with a leading +, which a model's YAML need not have."""
    tree = compose_files(values, config_dir)
    if values.get("data.path"):
        tree["data"] = {}
    for group in ("case", "model"):
        tree[group].setdefault("name", values.get(group))
    _check_model_keys(values, added_keys, tree["model"])
    for key, value in values.items():
        if key not in CONFIG_GROUPS:
            _set_value(tree, key, deepcopy(value))
    tree = _resolve_interpolations(tree)
    _exclude_fixed_settings(values, tree["model"])
    try:
        job = Job.model_validate(tree | {"config_dir": config_dir})
    except ValidationError as error:
        raise UserError(format_validation_error(error, Job)) from error
    if job.data.case not in (None, job.case.name):
        raise IncompatibleModelError(
            f"data={job.data.name} belongs to case={job.data.case}, not {job.case.name}. "
            "Change one of the two."
        )
    job = _add_default_settings(job)
    return _resolve_budget(_resolve_search_mode(job, is_explicit="model.search" in values))


def _set_value(tree: Any, key: str, value: Any) -> None:
    """`OmegaConf.update` is slow for a large sweep, and splits a column's name at a dot."""
    is_column_key = key.startswith(tuple(f"{name}." for name in TEXT_MAPPINGS))
    *sections, name = key.split(".", 2) if is_column_key else re.split(r"[.\[\]]+", key.rstrip("]"))
    try:
        for section in sections:
            index = int(section) if isinstance(tree, list) else section
            if isinstance(tree, dict) and not isinstance(tree.get(index), dict | list):
                tree[index] = {}
            tree = tree[index]
        tree[int(name) if isinstance(tree, list) else name] = value
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(f"Cannot set {key}: a list in it has no such index.") from error


def _resolve_interpolations(tree: dict[str, Any]) -> dict[str, Any]:
    # Each level of nesting can multiply the size.
    if (count := repr(tree).count("${")) > _MAX_INTERPOLATIONS:
        raise UserError(
            f"The settings have {count} interpolations; the maximum is {_MAX_INTERPOLATIONS}."
        )
    # The case's columns are most of the tree, and slow to wrap for each job of a large sweep.
    is_referenced = re.search(r"\$\{[^}]*\b(columns\b|case\})", repr(tree))
    columns = tree["case"].get("columns", {})
    if is_detached := not is_referenced and "${" not in repr(columns):
        tree = tree | {"case": tree["case"] | {"columns": {}}}
    try:
        resolved: Any = (
            OmegaConf.to_container(OmegaConf.create(tree), resolve=True) if count else tree
        )
    except OmegaConfBaseException as error:
        raise UserError(f"Cannot apply the settings: {str(error).splitlines()[0]}") from error
    if is_detached:
        resolved["case"]["columns"] = columns
    return cast(dict[str, Any], resolved)


def _check_model_keys(values: Mapping[str, Any], added: set[str], model: dict[str, Any]) -> None:
    known = {*Model.model_fields, *model}
    for key in [key for key in values if key.startswith("model.") and key not in added]:
        if (name := key.split(".")[1]) not in known:
            known |= _get_default_settings(
                str(values.get("model.learner", model.get("learner")))
            ).keys()
        if name not in known:
            hint = suggest_name(name, sorted(known))
            raise UnknownSettingError(key, f"Model {model['name']} has no setting '{name}'. {hint}")


@cache
def _get_default_settings(learner: str) -> dict[str, Any]:
    """A setting's default is in the estimator's class; a model's YAML only overrides it."""
    return get_estimator_class(learner).get_default_settings()


def _add_default_settings(job: Job) -> Job:
    settings = _get_default_settings(job.model.learner) | job.model.settings
    model = Model(**settings, **{name: getattr(job.model, name) for name in Model.model_fields})
    return job.model_copy(update={"model": model})


def _exclude_fixed_settings(values: Mapping[str, Any], model: dict[str, Any]) -> None:
    """A setting that the user fixed is not then overruled by a search."""
    for section in ("space", "compare"):
        if isinstance(searched := model.get(section), dict):
            fixed = [key for key in searched if f"model.{key.partition('.')[0]}" in values]
            model[section] = {key: searched[key] for key in searched if key not in fixed}


@cache
def merge_files(choices: tuple[tuple[str, str], ...], config_dir: str | None) -> dict[str, Any]:
    if (model := dict(choices).get("model")) and model not in list_options("model", config_dir):
        tree = merge_files(tuple((dict(choices) | {"model": "equation"}).items()), config_dir)
        return tree | {"model": find_equation_model(model, tree["case"], config_dir)}
    for group, name in choices:
        if name not in (known := list_options(group, config_dir)):
            raise UserError(f"There is no {group} '{name}'. {suggest_name(name, known)}")
    # A file's defaults list can include any other, and Hydra would expand its aliases unchecked.
    for path in Path(config_dir).glob("*/*.yaml") if config_dir else ():
        if path.parent.name in CONFIG_GROUPS:
            read_yaml(path)
    search = [f"hydra.searchpath=[{quote_override(f'file://{config_dir}')}]"] if config_dir else []
    try:
        with initialize_config_dir(str(CONFIG_DIRECTORY), version_base="1.3"):
            config = compose("config", [*map("=".join, choices), *search])
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        raise UserError(f"Cannot read the config: {' '.join(str(error).split())[:400]}") from error
    return cast(dict[str, Any], OmegaConf.to_container(config))


def quote_override(text: str) -> str:
    """A value for Hydra's override grammar."""
    return "'" + text.replace("'", "\\'") + "'"


def _resolve_search_mode(job: Job, is_explicit: bool) -> Job:
    """Hundreds of weights are beyond a grid or Optuna, so those search a net's settings."""
    if job.model.search != "weights" or job.optimizer.name not in ("grid", "optuna"):
        return job
    if is_explicit:
        raise IncompatibleModelError(
            f"optimizer={job.optimizer.name} cannot search weights. Use pso or ga."
        )
    model = job.model.model_copy(update={"search": "hyperparameters"})
    return job.model_copy(update={"model": model})


def _resolve_budget(job: Job) -> Job:
    """Fills in an optimizer's population and iterations, which depend on what it searches."""
    if job.optimizer.name == "none":
        return job
    budget = _WEIGHT_SEARCH if job.model.search == "weights" else job.model.budget.model_dump()
    unset = {key: value for key, value in budget.items() if getattr(job.optimizer, key) is None}
    return job.model_copy(update={"optimizer": job.optimizer.model_copy(update=unset)})
