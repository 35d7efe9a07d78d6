"""`Equation` on frames: its fit, its standard errors and its classes."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import curve_fit
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import geoexp
from geoexp.estimators.equation import Equation
from geoexp.estimators.standard_errors import estimate_standard_errors


def make_power_rows(row_count=80):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.uniform(1, 9, row_count)})
    return X, 3 * X["x"] ** 0.7 * rng.lognormal(0, 0.1, row_count)


def test_fitted_constants_are_those_of_least_squares():
    X, y = make_power_rows()
    fitted = geoexp.estimator("equation", formula="a*(x - c)^b", fit={"a": 1, "b": 1, "c": 0})
    expected = curve_fit(lambda x, a, b, c: a * (x - c) ** b, X["x"], y, [3, 0.7, 0])[0]
    assert list(fitted.fit(X, y).constants_.values()) == approx(expected, abs=1e-3)


def test_fit_to_logarithms_is_a_line_through_them():
    X, y = make_power_rows()
    fitted = Equation(formula="a*x^b", free_constants={"a": 1, "b": 1}, target_transform="log")
    slope, intercept = np.polyfit(np.log(X["x"]), np.log(y), 1)
    assert fitted.fit(X, y).constants_ == approx({"a": np.exp(intercept), "b": slope})


@pytest.mark.parametrize("transform", ["none", "log"])
@pytest.mark.parametrize("formula", ["a*x^b", "a + b*x", "a*(x + b)", "a*x/(x + b)"])
@pytest.mark.parametrize(("x_scale", "y_scale"), [(1e10, 1), (1e-10, 1), (1, 1e10), (1, 1e-10)])
def test_fit_does_not_depend_on_units(formula, transform, x_scale, y_scale):
    X, y = make_power_rows()
    model = Equation(formula=formula, free_constants={"a": 1, "b": 1}, target_transform=transform)
    expected = model.fit(X, y).predict(X)
    # A constant that is added to x has x's unit, and so has its starting value.
    model.set_params(free_constants={"a": 1, "b": x_scale if "x + b" in formula else 1})
    assert model.fit(X * x_scale, y * y_scale).predict(X * x_scale) / y_scale == approx(
        expected, rel=1e-5
    )


def test_standard_errors_match_the_scatter_of_estimates_between_samples():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(12), np.arange(3, 15))
    slopes, errors, row_errors = [], [], []
    for _ in range(1000):
        x = rng.normal(size=12)[groups] + rng.normal(0, 0.3, len(groups))
        y = 2 * x + rng.normal(size=12)[groups] + rng.normal(0, 0.5, len(groups))
        design = np.column_stack([np.ones(len(x)), x])
        solution = np.linalg.lstsq(design, y)[0]
        slopes.append(solution[1])
        errors.append(estimate_standard_errors(design, y - design @ solution, groups)[1])
        row_errors.append(
            estimate_standard_errors(design, y - design @ solution, np.arange(len(x)))[1]
        )
    assert np.sqrt(np.mean(np.square(errors))) == approx(np.std(slopes), rel=0.12)
    assert np.mean(row_errors) < 0.5 * np.std(slopes)


def test_standard_error_of_a_mean_is_that_of_the_group_means():
    X, y = make_power_rows()
    groups = np.arange(80) % 8
    fitted = Equation(formula="a", free_constants={"a": 1}).fit(X, y, groups)
    assert fitted.standard_errors_["a"] == approx(y.groupby(groups).mean().sem())


def test_constants_that_the_rows_cannot_separate_get_no_standard_error():
    fitted = Equation(formula="a*b*x + c", free_constants=dict.fromkeys("abc", 1.0))
    errors = fitted.fit(*make_power_rows()).standard_errors_
    assert np.isnan([errors["a"], errors["b"]]).all() and errors["c"] > 0
    assert "No standard error for a, b" in fitted.describe_fit().assumptions[0]


def make_class_rows(row_count=3000):
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.lognormal(0, 0.5, (row_count, 2)), columns=["load", "strength"])
    has_failed = rng.random(row_count) < expit(4 * np.log(X["load"] / (0.8 * X["strength"])))
    return X, np.where(has_failed, "failed", "stood")


@pytest.mark.parametrize("formula", ["load > k*strength", "k*strength/load"])
def test_condition_or_factor_of_safety_decides_between_two_classes(formula):
    X, y = make_class_rows()
    settings = {"formula": formula, "task": "classification", "positive_class": "failed"}
    given = Equation(constants={"k": 1}, **settings).fit(X, y)
    assert list(given.predict(X) == "failed") == list(X["load"] > X["strength"])
    edge_rows = pd.DataFrame({"load": [1, np.nan], "strength": [1, 1]})
    assert list(given.predict(edge_rows)) == ["stood", None]
    fitted = Equation(free_constants={"k": 1}, **settings).fit(X, y)
    assert fitted.constants_["k"] == approx(0.8, abs=3 * fitted.standard_errors_["k"])
    assert fitted.standard_errors_["k"] < 0.02
    expected = expit(4 * np.log(X["load"] / (0.8 * X["strength"])))
    assert fitted.predict_proba(X)[:, 0] == approx(expected, abs=0.05)


def test_linear_condition_is_a_logistic_regression():
    X, y = make_class_rows()
    formula, start = "a*ln(load) + b*ln(strength) + c > 0", {"a": 1, "b": -1, "c": 0}
    fitted = Equation(formula=formula, free_constants=start, task="classification")
    fitted.set_params(positive_class="failed").fit(X, y)
    peer = LogisticRegression(alpha=0).fit(np.log(X), y == "failed")
    assert list(fitted.constants_.values()) == approx([*peer.coef_[0], *peer.intercept_], rel=0.01)
    assert np.isfinite(list(fitted.standard_errors_.values())).all()


def test_labels_unseen_in_training_are_compared_as_they_are():
    X = pd.DataFrame({"zone": ["1", "2"], "soil": ["clay", "clay"]})
    fitted = Equation(formula="10*(zone == 7) + (soil == 'peat')").fit(X, [1, 2])
    new_rows = pd.DataFrame({"zone": ["7", "8", "1"], "soil": ["Peat", "sand", None]})
    assert fitted.predict(new_rows) == approx([11, 0, np.nan], nan_ok=True)
