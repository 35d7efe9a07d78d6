"""Reads and writes a Predictor, as the model/ directory of a run."""

import json
from dataclasses import asdict
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from geoexp.arrays import Floats
from geoexp.config.case import Design, StrictModel
from geoexp.dataset import Dataset
from geoexp.errors import UserError
from geoexp.estimators.registry import ESTIMATOR_PATHS
from geoexp.prediction.calibration import Calibration, HeldOut
from geoexp.prediction.domain import Domain, DomainSettings
from geoexp.prediction.pipeline import Pipeline
from geoexp.prediction.predictor import Predictor
from geoexp.results.metrics import FORMAT_VERSION
from geoexp.schema import InputSchema, Target
from geoexp.storage.migrations import migrate_model
from geoexp.storage.record import read_versioned_json, write_json
from geoexp.storage.state import deserialize_state, serialize_state

_CHECKED_ROW_COUNT = 50
# Relative to the target's SD, or in probability.
_OUTPUT_TOLERANCE = 1e-4


class Manifest(StrictModel):
    """The schema of model.json. `estimator` is a registered name or a class's import path."""

    format: int = FORMAT_VERSION
    estimator: str
    inputs: InputSchema
    target: Target
    design: Design | None
    synthetic: bool
    monotone: dict[str, int]
    site_column: str | None = None
    domain: DomainSettings
    calibration: Calibration


def write_predictor(predictor: Predictor, directory: Path) -> None:
    directory.mkdir()
    dataset, held_out = predictor.training, predictor.held_out
    threshold = {"distance_threshold": predictor.domain.distance_threshold}
    manifest = Manifest(
        estimator=predictor.estimator_name,
        inputs=predictor.schema,
        target=predictor.target,
        design=predictor.design,
        synthetic=predictor.is_synthetic,
        monotone=dict(predictor.monotone),
        site_column=predictor.site_column,
        domain=predictor.domain.settings.model_copy(update=threshold),
        calibration=predictor.calibration,
    )
    write_json(manifest, directory / "model.json")
    columns = dataset.frame.astype(object).where(dataset.frame.notna(), None)
    training = {
        "columns": columns.to_dict("list"),
        "y": dataset.y,
        "groups": dataset.groups,
        "sites": dataset.sites,
        "held_out": held_out and asdict(held_out),
        "outputs": _predict_checked_rows(predictor.pipeline, dataset),
    }
    arrays: dict[str, Any] = {}
    state = serialize_state(predictor.pipeline, arrays)
    for name, content in (("training.json", training), ("state.json", state)):
        text = json.dumps(content, default=np.ndarray.tolist)
        (directory / name).write_text(text, encoding="utf-8")
    np.savez(directory / "state.npz", allow_pickle=False, **arrays)


def read_predictor(directory: Path, trust: bool = False) -> Predictor:
    """The stored model, verified against its stored outputs. It is never fitted again."""
    stored_manifest = read_versioned_json(directory / "model.json")
    try:
        return _load_predictor(directory, stored_manifest, trust)
    except UserError:
        raise
    except Exception as error:  # a library raises any type on a state that it cannot read
        cause = " ".join(str(error).split())[:200]
        raise UserError(
            f"Cannot load the model in {directory} ({type(error).__name__}: {cause}). Restore its "
            "files, install the library versions in the run's metrics.json, or train again with "
            "the settings in its config.yaml."
        ) from error


def _load_predictor(directory: Path, stored_manifest: dict[str, Any], trust: bool) -> Predictor:
    training, state = (
        json.loads((directory / name).read_text(encoding="utf-8"))
        for name in ("training.json", "state.json")
    )
    stored_manifest, training, state = migrate_model(stored_manifest, training, state)
    manifest = Manifest.model_validate(stored_manifest)
    if manifest.estimator not in ESTIMATOR_PATHS and not trust:
        raise UserError(
            f"This run's model is the class {manifest.estimator}, and loading it runs that "
            "class's code. If you trust where the run came from, add --trust."
        )
    columns = {
        name: pd.Series(values, dtype="str" if name in manifest.inputs.categories else float)
        for name, values in training.pop("columns").items()
    }
    y, groups, outputs = (np.array(training[key]) for key in ("y", "groups", "outputs"))
    sites, held_out = training["sites"] and np.array(training["sites"]), training["held_out"]
    dataset = Dataset(pd.DataFrame(columns), y, groups, sites)
    with np.load(directory / "state.npz", allow_pickle=False) as arrays:
        pipeline = deserialize_state(state, arrays, trust)
    error = np.sqrt(np.mean((_predict_checked_rows(pipeline, dataset) - outputs) ** 2))
    if not error <= _OUTPUT_TOLERANCE * (1 if manifest.target.classes else dataset.y.std()):
        raise ValueError(f"its outputs differ from the stored outputs by an RMS of {error:.3g}")
    return Predictor(
        estimator_name=manifest.estimator,
        schema=manifest.inputs,
        target=manifest.target,
        design=manifest.design,
        is_synthetic=manifest.synthetic,
        pipeline=pipeline,
        training=dataset,
        monotone=manifest.monotone,
        site_column=manifest.site_column,
        domain=Domain(dataset, manifest.inputs, manifest.domain),
        calibration=manifest.calibration,
        held_out=held_out and HeldOut(**{key: np.array(item) for key, item in held_out.items()}),
    )


def _predict_checked_rows(pipeline: Pipeline, dataset: Dataset) -> Floats:
    return pipeline.predict_raw(dataset.frame.iloc[:: ceil(len(dataset.y) / _CHECKED_ROW_COUNT)])
