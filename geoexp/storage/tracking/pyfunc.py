"""A saved model as an MLflow model: its MLmodel file, and the object that MLflow calls."""

import json
import platform
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from geoexp.config.data import Data
lazy from geoexp.prediction.predictor import Predictor
lazy from geoexp.prediction.query import Query, TableSource

# geoexp installs the rest. These can change a prediction.
_REQUIREMENTS = (
    "geoexp", "mlflow", "numpy", "pandas", "scikit-learn", "scipy", "torch", "xgboost",
    "xgboost-cpu",
)  # fmt: skip
_COLUMN_TYPES = {"b": "boolean", "f": "double", "i": "long"}


@dataclass(frozen=True)
class PyFuncModel:
    """The model behind `mlflow.pyfunc.load_model` and `mlflow models serve`."""

    predictor: Predictor

    def predict(self, model_input: Any, params: object = None) -> pd.DataFrame:
        """`model_input` is a frame, or the dict or list of records that a server passes."""
        rows = pd.DataFrame(model_input)
        query = Query.from_sources(self.predictor, TableSource(rows, Data()))
        result = query.predict(query.rows.frame).set_axis(rows.index)
        # The server writes NA as null, and NaN as a token that is not JSON.
        incomplete = [name for name in result.select_dtypes(float) if result[name].hasnans]
        return result.astype(dict.fromkeys(incomplete, "Float64"))


def write_mlflow_files(predictor: Predictor, directory: Path) -> None:
    """Written directly, since MLflow's own writer takes seconds to import and to run."""
    requirements = []
    for name in _REQUIREMENTS:
        with suppress(PackageNotFoundError):  # xgboost is installed under one of two names
            requirements.append(f"{name}=={version(name).partition('+')[0]}\n")
    python = platform.python_version()
    flavor = {
        "loader_module": "geoexp",
        "python_version": python,
        "env": {"virtualenv": "python_env.yaml", "conda": "conda.yaml"},
    }
    pip = ["-r requirements.txt"]
    # MLflow drops every column that a signature does not name, so the run's own copy, which reads
    # any header and unit, keeps it as metadata.
    metadata = {"signature": _make_signature(predictor)}
    files = {
        "MLmodel": {"flavors": {"python_function": flavor}, "metadata": metadata},
        "python_env.yaml": {"python": python, "build_dependencies": ["pip"], "dependencies": pip},
        "conda.yaml": {
            "channels": ["conda-forge"],
            "dependencies": [f"python={python}", "pip", {"pip": pip}],
        },
    }
    for name, content in files.items():
        (directory / name).write_text(yaml.safe_dump(content), encoding="utf-8")
    (directory / "requirements.txt").write_text("".join(requirements), encoding="utf-8")


def enable_signature(directory: Path) -> bool:
    """For a copy that is to be logged. False if it lacks a file, or is of format 1."""
    names = ("MLmodel", "model.json", "state.json", "state.npz", "training.json", "conda.yaml")
    if not all((directory / name).exists() for name in names):
        return False
    content = yaml.safe_load((directory / "MLmodel").read_bytes())
    content |= content.pop("metadata")
    (directory / "MLmodel").write_text(yaml.safe_dump(content), encoding="utf-8")
    return True


def _make_signature(predictor: Predictor) -> dict[str, str]:
    schema = predictor.schema
    inputs = [
        {
            "name": name,
            "type": "string" if schema.specs[name].text else "double",
            "required": name in schema.required and schema.specs[name].default is None,
        }
        for name in dict.fromkeys([*schema.required, *schema.optional])
    ]
    outputs = [
        {"name": name, "type": _COLUMN_TYPES.get(dtype.kind, "string"), "required": True}
        for name, dtype in predictor.predict(predictor.training.frame.head(1)).dtypes.items()
    ]
    return {"inputs": json.dumps(inputs), "outputs": json.dumps(outputs)}
