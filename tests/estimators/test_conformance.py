"""scikit-learn's estimator checks, and our own for estimators that read columns by name."""

import pickle

import numpy as np
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.utils.estimator_checks import parametrize_with_checks

import geoexp
from geoexp.estimators.registry import ESTIMATOR_PATHS, get_estimator_class
from tests.helpers import read_bundled_table

FAST_SETTINGS = {
    "forest": {"trees": 5},
    "boosting": {"trees": 15, "learning_rate": 0.3},
    "net": {"members": 1, "hidden": 3, "epochs": 8, "weight_range": 1},
    "cnn": {"filters": 4, "epochs": 15, "learning_rate": 0.05},
    "recurrent": {"units": 8, "epochs": 25, "learning_rate": 0.05, "dropout": 0},
    "equation": {"formula": "a*`0` + b", "free_constants": {"a": 1, "b": 0}},
    # A fixed blend skips the cross-validation of the members in each of the checks' many fits.
    "auto": {"weights": {"Gaussian process": 0.7, "random forest": 0.3}},
}
CLASSES = {name: get_estimator_class(name) for name in ESTIMATOR_PATHS}
GENERAL_ESTIMATORS = [
    cls(task=task, **FAST_SETTINGS.get(name, {}))
    for name, cls in CLASSES.items()
    if not cls.predicted_column
    # The checks use three classes, and an equation decides between two.
    for task in (cls.tasks if name != "equation" else ["regression"])
]
PHYSICAL_CLASSES = [cls for cls in CLASSES.values() if cls.predicted_column]
CASES_BY_TARGET = {"Qu": "pile", "Em": "pressuremeter", "Z": "bevameter", "Sr": "swcc"}


def get_expected_failures(estimator):
    if estimator.task == "regression":
        return {}
    return {"check_class_weight_classifiers": "class_weight is None or 'balanced', never a dict"}


@parametrize_with_checks(GENERAL_ESTIMATORS, expected_failed_checks=get_expected_failures)
def test_general_estimator_passes_the_checks_of_scikit_learn(estimator, check):
    check(estimator)


@pytest.mark.parametrize("cls", PHYSICAL_CLASSES)
def test_physical_estimator_reads_columns_by_name_and_follows_the_interface(cls):
    target = cls.predicted_column[0]
    rows = read_bundled_table(CASES_BY_TARGET[target])[:200]
    X, y = rows[list(cls.required_columns)], rows[target]
    estimator = cls()
    with pytest.raises(NotFittedError):
        estimator.predict(X)
    settings = estimator.get_params()
    expected = estimator.fit(X, y).predict(X)
    assert expected.shape == y.shape and np.isfinite(expected).all()
    assert estimator.get_params() == settings and not hasattr(estimator, "predict_proba")
    assert clone(estimator).fit(X, y).predict(X) == approx(expected)
    assert pickle.loads(pickle.dumps(estimator)).predict(X) == approx(expected)
    assert estimator.predict(rows.iloc[::-1, ::-1])[::-1] == approx(expected)
    name = cls.required_columns[0]
    incomplete = X.assign(**{name: X[name].mask(X.index < 3)})
    if cls.is_formula:
        assert list(np.flatnonzero(np.isnan(estimator.predict(incomplete)))) == [0, 1, 2]
    else:
        with pytest.raises(ValueError, match=f"Column '{name}' of X contains 3 NaN"):
            estimator.predict(incomplete)
    with pytest.raises(ValueError, match=f"needs a column for {name}"):
        cls().fit(X.rename(columns={name: "other"}), y)


def test_settings_are_validated_in_python_as_on_the_command_line():
    with pytest.raises(geoexp.UserError, match="trees=0 is not allowed"):
        geoexp.estimator("rf", trees=0)
    with pytest.raises(geoexp.UserError, match="Did you mean 'trees'"):
        geoexp.estimator("rf", tres=5)
    with pytest.raises(geoexp.UserError, match="leaf=-1 is not allowed"):
        geoexp.estimator("rf").set_params(leaf=-1).fit(np.eye(3), [1, 2, 3])
