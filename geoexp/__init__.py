"""An experiment runner for machine learning in geotechnics. See docs/python.md."""

from pathlib import Path

from geoexp.errors import UserError

# Lazy, so that `geoexp --help` loads no heavy library.
lazy from geoexp.api import Run, estimator, load, run, sweep
lazy from geoexp.estimators.base import Estimator
lazy from geoexp.storage.predictor import read_predictor
lazy from geoexp.storage.tracking.pyfunc import PyFuncModel

__all__ = ["Estimator", "Run", "UserError", "estimator", "load", "run", "sweep"]


def _load_pyfunc(path: str) -> PyFuncModel:
    """MLflow's entry point, named by a saved model's MLmodel file."""
    return PyFuncModel(read_predictor(Path(path)))
