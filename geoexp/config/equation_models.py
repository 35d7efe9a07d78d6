"""A case's published equations as models: `NAME` as given, and `NAME_recalibrated`."""

from collections.abc import Mapping
from typing import Any

from pydantic import TypeAdapter, ValidationError

from geoexp.config.case import PublishedEquation
from geoexp.config.catalog import list_options
from geoexp.config.job import Job
from geoexp.config.messages import format_validation_error
from geoexp.config.yaml_io import read_yaml
from geoexp.errors import IncompatibleModelError, UserError, suggest_name

_RECALIBRATED = "_recalibrated"


def make_equation_models(case: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Each model's config, by name, from a case's YAML."""
    try:
        equations = TypeAdapter(dict[str, PublishedEquation]).validate_python(
            case.get("equations", {})
        )
    except ValidationError as error:
        message = format_validation_error(error, PublishedEquation, "case.equations.")
        raise UserError(message) from error
    models = {}
    for name, equation in equations.items():
        about = f"{equation.about or name} ({equation.source})".removesuffix(" ()")
        model = {"learner": "equation", "formula": equation.formula}
        models[name] = model | {"name": name, "about": about, "constants": equation.constants}
        if equation.constants:
            about = f"{about}, with {', '.join(equation.constants)} refitted"
            name += _RECALIBRATED
            models[name] = model | {"name": name, "about": about, "fit": equation.constants}
    return models


def list_equation_models(config_dir: str | None) -> dict[str, dict[str, dict[str, Any]]]:
    """`make_equation_models` for each case."""
    cases = list_options("case", config_dir)
    return {name: make_equation_models(read_yaml(path)) for name, path in cases.items()}


def find_equation_model(
    name: str, case: Mapping[str, Any], config_dir: str | None
) -> dict[str, Any]:
    """The config of a model that has no file."""
    if name in (models := make_equation_models(case)):
        return models[name]
    for case_name, others in list_equation_models(config_dir).items():
        if name in others:
            raise IncompatibleModelError(f"model={name} is an equation of case={case_name}.")
    known = [*list_options("model", config_dir), *models]
    raise UserError(f"There is no model '{name}'. {suggest_name(name, known)}")


def get_published_equation(job: Job) -> PublishedEquation | None:
    """The case's entry for the job's model, unless the user has replaced its formula."""
    equations, name = job.case.equations, job.model.name
    equation = equations.get(name) or equations.get(name.removesuffix(_RECALIBRATED))
    return equation if equation and equation.formula == job.model.settings.get("formula") else None
