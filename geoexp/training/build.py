"""Builds a job's Trainer, or raises with the reason why its model does not apply."""

from dataclasses import fields
from typing import Any

import numpy as np

from geoexp.config.case import Column
from geoexp.config.equation_models import get_published_equation
from geoexp.config.job import Job
from geoexp.config.model import Optimizer
from geoexp.dataset import CURVE_COLUMN
from geoexp.errors import IncompatibleModelError, UserError, suggest_name
from geoexp.estimators.base import Estimator
from geoexp.estimators.equation import Equation
from geoexp.estimators.external import External
from geoexp.estimators.power_law import PowerLaw
from geoexp.estimators.registry import get_estimator_class
from geoexp.evaluation.metrics import Scorer
from geoexp.prediction.pipeline import Pipeline
from geoexp.preprocessing.preprocessor import Preprocessor
from geoexp.schema import TableSchema
from geoexp.training.equations import bind_case_equations, bind_equation
from geoexp.training.limits import check_job_limits
from geoexp.training.trainer import Trainer
from geoexp.training.trends import constrain_estimator
from geoexp.training.tuning import Search


def list_model_columns(job: Job) -> tuple[str, ...]:
    """The case's columns that the model reads, whether or not they are inputs."""
    cls = get_estimator_class(job.model.learner)
    published = get_published_equation(job)
    return (*cls.required_columns, *cls.optional_columns, *(published.range if published else ()))


def list_formula_names(job: Job) -> tuple[str, ...] | None:
    """The variables of `model.formula`, as typed. None if the model is not a formula."""
    cls = get_estimator_class(job.model.learner)
    if issubclass(cls, Equation):
        return cls(**cls.validate_settings(job.model.settings, "model.")).list_variables()
    return () if cls.is_formula else None


def build_trainer(job: Job, table: TableSchema, repeat: int = 0) -> Trainer:
    """Each repeat gets its own seed."""
    model, specs = job.model, table.specs
    seed = int(np.random.SeedSequence([job.seed, repeat]).generate_state(1)[0] >> 1)
    optimizer = None if job.optimizer.name == "none" else job.optimizer
    searches_weights = model.search == "weights"
    estimator = _create_estimator(job, table, seed, optimizer if searches_weights else None)
    if reason := _get_skip_reason(job, estimator, table):
        raise IncompatibleModelError(
            f"{job.model_label} cannot serve case={job.case.name}: {reason}."
        )

    space = {} if searches_weights or not optimizer else model.space
    known = estimator.list_settings()
    for name in (key.partition(".")[0] for key in [*model.compare, *space]):
        if name not in known:
            raise UserError(f"The model has no setting '{name}'. {suggest_name(name, known)}")
    check_job_limits(job, estimator)
    estimator = constrain_estimator(estimator, job, table)
    preprocessor = _create_preprocessor(job, table, estimator)
    spec = specs[table.target.name]
    low = 0.0 if spec.positive else min(spec.range[0], 0.0) if spec.range else None
    pipeline = Pipeline(preprocessor, estimator, len(table.target.classes), (low, spec.ceiling))
    scorer = Scorer.from_target(table.target, job.evaluation.metric)
    search = Search(model.compare, space, optimizer if space else None, model.search_rows, scorer)
    return Trainer(job, table, pipeline, search)


def _create_preprocessor(job: Job, table: TableSchema, estimator: Estimator) -> Preprocessor:
    specs = table.specs
    inputs = list(dict.fromkeys([*table.inputs, *estimator.required_columns]))
    if isinstance(estimator, Equation):
        # A constant reads no column, but a fit needs one.
        inputs = [name for name in estimator.list_variables() if name in specs] or inputs
    elif isinstance(estimator, PowerLaw) and job.data.features is None:
        inputs = [name for name in inputs if name in job.case.power_law_inputs] or inputs
    # A new row may give an assumed column, such as a pile's area, that the training table lacks.
    available = {*specs, CURVE_COLUMN, *(job.case.design.assumed if job.case.design else ())}
    columns = [name for name in estimator.list_columns() if name in available]
    return Preprocessor(
        numeric_columns=tuple(name for name in inputs if not specs[name].text),
        categorical_columns=tuple(name for name in inputs if specs[name].text),
        protected_columns=(*columns, *filter(None, [job.case.axis])),
        passthrough_columns=tuple(name for name in columns if name not in inputs),
        options=job.prepare.model_copy(update={"impute": "median"} if estimator.is_formula else {}),
        pca=job.model.pca,
        keeps_raw_values=estimator.is_formula,
    )


def _create_estimator(
    job: Job, table: TableSchema, seed: int, weight_optimizer: Optimizer | None
) -> Estimator:
    target, model, cls = table.target, job.model, get_estimator_class(job.model.learner)
    names = [item.name for item in fields(cls)]
    if weight_optimizer and "weight_optimizer" not in names:
        raise IncompatibleModelError(
            f"{model.name} has no weights to search. Use model.search=hyperparameters."
        )
    if job.device != "cpu" and "device" not in names:
        raise UserError(f"device={job.device} is for the nets, not {model.name}. Use device=cpu.")
    supplied: dict[str, Any] = {
        "task": "classification" if target.classes else "regression",
        "random_state": seed,
        "class_weight": model.class_weight,
        "weight_optimizer": weight_optimizer,
        "device": job.device,
        "target_column": (target.name, target.unit),
        "target_transform": job.prepare.target_transform,
        "positive_class": target.positive_index,
        "input_minimums": table.minimums,
    }
    supplied = {name: value for name, value in supplied.items() if name in names}
    if "equations" in names and model.settings.get("physics"):
        supplied["equations"] = bind_case_equations(job, table)
    if cls is External:
        return External(path=model.learner, settings=model.settings, **supplied)
    estimator = cls(**supplied | cls.validate_settings(model.settings, "model."))
    return bind_equation(estimator, job, table) if isinstance(estimator, Equation) else estimator


def _get_skip_reason(job: Job, estimator: Estimator, table: TableSchema) -> str | None:
    target, column = table.target, estimator.predicted_column
    if column and column != (target.name, target.unit):
        heading = Column(unit=column[1]).format_heading(column[0])
        return f"it predicts {heading}, and the target is {target.name}"
    if get_published_equation(job) and target.name != job.case.target:
        return f"it predicts {job.case.target}, and the target is {target.name}"
    if isinstance(estimator, Equation) and len(target.classes) > 2:
        return f"a formula decides between 2 classes, and there are {len(target.classes)}"
    if estimator.is_physical and job.model.pca:
        return "it reads columns by name, which model.pca would replace"
    if reason := estimator.get_skip_reason(table.specs):
        return reason
    searched = set(job.model.space) - set(estimator.get_inactive_settings())
    if job.optimizer.name != "none" and job.model.search != "weights" and not searched:
        return "it has no settings left to search, so use optimizer=none"
    return None
