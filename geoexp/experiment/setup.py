"""Loads and validates everything that a job needs, before any training."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cache, cached_property
from inspect import getfile
from pathlib import Path
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from geoexp.arrays import Ints
from geoexp.config.job import Job
from geoexp.data.load import load_table
from geoexp.data.source_files import SourceCache
from geoexp.data.table import Table
from geoexp.dataset import CURVE_COLUMN, Dataset
from geoexp.errors import UserError
from geoexp.estimators.registry import ESTIMATOR_PATHS
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.outer_splits import make_splits
from geoexp.evaluation.splits import Split, encode_labels
from geoexp.experiment.earlier_folds import read_earlier_partitions
from geoexp.experiment.external import append_external_rows, find_external_rows
from geoexp.experiment.target import describe_target
from geoexp.experiment.unusable_rows import MIN_TRAINING_ROWS, exclude_unusable_rows
from geoexp.paths import PACKAGE_DIRECTORY
from geoexp.prediction.resistance import MIN_SITES
from geoexp.schema import TableSchema
from geoexp.training.build import build_trainer, list_formula_names, list_model_columns
from geoexp.training.trainer import Trainer

_MAX_STRATA = 20


@dataclass(frozen=True)
class ExperimentSetup:
    """`dataset.frame` holds only the columns that the model may read, and so never the target."""

    job: Job
    table: Table
    schema: TableSchema
    dataset: Dataset
    splits: list[Split]
    random_splits: list[Split]
    # By key, for the settings other than `data` that name a file.
    file_hashes: dict[str, str]
    # The reason for each row of the file that a formula cannot compute, and `table` lacks.
    left_out: pd.Series = field(default_factory=lambda: pd.Series(dtype="str"))

    @property
    def final_dataset(self) -> Dataset:
        """The rows of the saved model: all but those of an external test file."""
        return self.dataset.select_rows(np.flatnonzero(~find_external_rows(self.table.frame.index)))

    @property
    def scorer(self) -> Scorer:
        return Scorer.from_target(self.schema.target, self.job.evaluation.metric)

    @property
    def error_label(self) -> str:
        table = self.table
        return "error rate" if table.classes else table.specs[table.target].format_heading("RMSE")

    def make_trainer(self, repeat: int = 0) -> Trainer:
        return build_trainer(self.job, self.schema, repeat)

    @cached_property
    def fingerprint(self) -> str:
        """Equal for runs with the same settings, data and code."""
        job = self.job
        content = [
            job.dump_result_settings(),
            self.table.source.sha256,
            self.file_hashes,
            _hash_source_code(),
        ]
        digest = hashlib.sha256(json.dumps(content, sort_keys=True).encode())
        if job.model.learner not in ESTIMATOR_PATHS:
            digest.update(Path(getfile(resolve_name(job.model.learner))).read_bytes())
        return digest.hexdigest()


def set_up_experiment(job: Job, sources: SourceCache | None = None) -> ExperimentSetup:
    sources = sources or SourceCache()
    table = load_table(job, list_model_columns(job), sources, list_formula_names(job))
    target, file_hashes = describe_target(job, table), {}
    for key, path in (("evaluation.path", job.evaluation.path), ("case.layers", job.case.layers)):
        if path:
            file_hashes[key] = sources.read_file(path).sha256
    if job.evaluation.path:
        table = append_external_rows(table, target, job, sources.read_file(job.evaluation.path))
    numbers = table.frame[list(table.inputs)].select_dtypes("number")
    schema = TableSchema(
        specs=table.specs,
        inputs=table.inputs,
        target=target,
        resolved_names=table.resolved_names,
        minimums=numbers[~find_external_rows(table.frame.index)].min().dropna().to_dict(),
        site_column=table.site_column,
        is_synthetic=table.source.synthetic,
    )
    inputs = build_trainer(job, schema).pipeline.preprocessor
    columns = [*inputs.numeric_columns, *inputs.categorical_columns, *inputs.passthrough_columns]
    # These limit a design value's validity, whether or not the model reads them.
    assumed = job.case.design.assumed if job.case.design else {}
    columns += [name for name in assumed if name in table.frame and name not in columns]
    # Site tests update one curve at a time, whatever the model.
    columns += [CURVE_COLUMN] if table.curves is not None and CURVE_COLUMN not in columns else []
    frame = table.frame.assign(**{CURVE_COLUMN: np.nan if table.curves is None else table.curves})
    y = table.observed.to_numpy()
    y = Scorer(table.classes).encode_classes(table.observed) if table.classes else y
    sites = None
    if table.sites is not None and table.sites.nunique() >= MIN_SITES:
        sites = encode_labels(table.sites)
    dataset = Dataset(frame.filter(columns), y, encode_labels(table.groups), sites)
    earlier_partitions = read_earlier_partitions(job.evaluation, table)
    if earlier_partitions:
        content = pd.concat(earlier_partitions).to_csv().encode()
        file_hashes["evaluation.folds_from"] = hashlib.sha256(content).hexdigest()
    splits = _make_outer_splits(job, table, earlier_partitions)
    return exclude_unusable_rows(ExperimentSetup(job, table, schema, dataset, *splits, file_hashes))


def _make_outer_splits(
    job: Job, table: Table, earlier_partitions: list[pd.Series]
) -> tuple[list[Split], list[Split]]:
    """The grouped splits, and those that ignore the groups if `evaluation.random_split` is set."""
    plan, strata = job.evaluation, _make_strata(job, table)
    splits = make_splits(plan, job.seed, table.groups, strata, table.folds, earlier_partitions)
    if (row_count := min(len(split.parts["train"]) for split in splits)) < MIN_TRAINING_ROWS:
        raise UserError(
            f"A split of evaluation={plan.name} has {row_count} training rows; the minimum is "
            f"{MIN_TRAINING_ROWS}. Hold out fewer, or name a finer grouping with data.group."
        )
    if not plan.random_split:
        return splits, []
    fold_count = len(splits) // plan.repeats
    if plan.name not in ("kfold", "holdout"):
        test_size = len(splits[0].parts["test"]) / len(table.frame)
        update = {"name": "kfold", "folds": min(fold_count, 10)}
        plan = plan.model_copy(
            update=update if fold_count > 1 else {"name": "holdout", "test_size": test_size}
        )
    return splits, make_splits(plan, job.seed, table.frame.index.to_series(), strata)


def _make_strata(job: Job, table: Table) -> Ints | None:
    if table.strata is None:
        return encode_labels(table.observed) if table.classes and job.evaluation.stratify else None
    if table.strata.nunique() > _MAX_STRATA and pd.api.types.is_numeric_dtype(table.strata):
        return encode_labels(pd.qcut(table.strata, 5, labels=False, duplicates="drop"))
    return encode_labels(table.strata)


@cache
def _hash_source_code() -> str:
    sources = (path.read_bytes() for path in sorted(PACKAGE_DIRECTORY.rglob("*.py")))
    return hashlib.sha256(b"".join(sources)).hexdigest()
