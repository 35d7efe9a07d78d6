"""Estimators by stable name. A saved model holds these names, and never a class path of ours."""

from pkgutil import resolve_name

from geoexp.errors import UserError, suggest_name
from geoexp.estimators.base import Estimator
from geoexp.estimators.external import External

# Imported on use, so that a run loads torch or xgboost only if it needs them.
ESTIMATOR_PATHS = {
    name: f"geoexp.estimators.{path}"
    for name, path in {
        "mean": "baselines:Mean",
        "linear": "baselines:Linear",
        "equation": "equation:Equation",
        "power_law": "power_law:PowerLaw",
        "forest": "forest:Forest",
        "boosting": "boosting:Boosting",
        "svr": "support_vectors:SupportVectorRegressor",
        "svm": "support_vectors:SupportVectorClassifier",
        "gaussian_process": "gaussian_process:GaussianProcess",
        "net": "neural.multilayer:Net",
        "cnn": "neural.sequence:Convolutional",
        "recurrent": "neural.sequence:Recurrent",
        "vg_brnn": "neural.retention:TwoStageNet",
        "vg_net": "neural.retention:CurveNet",
        "hiley": "driving:Hiley",
        "winkler": "driving:Winkler",
        "danish": "driving:Danish",
        "modified_hiley": "driving:ModifiedHiley",
        "modified_danish": "driving:ModifiedDanish",
        "menard": "menard:Menard",
        "bekker": "bekker:Bekker",
        "bekker_rate": "bekker:BekkerRate",
        "auto": "auto:Auto",
    }.items()
}


def get_estimator_class(name: str) -> type[Estimator]:
    """The class of a registered name or an import path; `External` if it is no `Estimator`."""
    try:
        cls = resolve_name(ESTIMATOR_PATHS.get(name, name))
    except (ImportError, AttributeError, ValueError) as error:
        raise UserError(
            f"model.learner={name}: {error}. Name a scikit-learn class by its import path, or a "
            f"bundled estimator. {suggest_name(name, ESTIMATOR_PATHS)}"
        ) from error
    return cls if isinstance(cls, type) and issubclass(cls, Estimator) else External
