import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.errors import IncompatibleModelError
from geoexp.estimators.power_law import PowerLaw


def make_rows(sd, row_count=200):
    rng = np.random.default_rng(0)
    X = pd.DataFrame({"x": rng.uniform(1, 9, row_count), "t": rng.normal(size=row_count)})
    X["soil"] = rng.choice(["clay", "clay", "silt"], row_count)
    median = 2 * X["x"] ** 0.7 * np.exp(-0.3 * X["t"]) * np.where(X["soil"] == "silt", 1.5, 1)
    return X, median * rng.lognormal(0, sd, row_count), median


def test_exact_law_is_recovered_with_negative_and_categorical_inputs():
    X, y, _ = make_rows(sd=0)
    fitted = PowerLaw().fit(X.assign(square=X["x"] ** 2, constant=3.0), y)
    expected = {"a": 2, "exponent of x": 0.7, "coefficient of t": -0.3}
    assert fitted.constants_ == approx(expected | {"factor for soil = silt": 1.5})
    new_rows = pd.DataFrame({"x": [1, 1, -1], "t": 0, "soil": ["peat", None, "clay"]})
    assert fitted.predict(new_rows) == approx([2, np.nan, np.nan], nan_ok=True)


def test_prediction_is_the_mean_and_not_the_median():
    X, y, median = make_rows(sd=0.8, row_count=20_000)
    assert PowerLaw().fit(X, y).predict(X) / median.to_numpy() == approx(
        np.exp(0.8**2 / 2), rel=0.08
    )


@pytest.mark.parametrize("scale", [1e-10, 1e10])
def test_zeros_are_handled_alike_in_any_unit(scale):
    X, y, _ = make_rows(sd=0.2)
    X.loc[:9, "x"], y[10:12] = 0, 0
    expected = PowerLaw().fit(X, y).predict(X)
    assert expected.min() > 0 and expected.mean() == approx(y.mean())
    scaled = X.assign(x=X["x"] * scale, t=X["t"] / scale)
    assert PowerLaw().fit(scaled, y * scale).predict(scaled) / scale == approx(expected)


def test_negative_target_is_refused():
    X, y, _ = make_rows(sd=0)
    with pytest.raises(IncompatibleModelError, match="target of 0 or more"):
        PowerLaw().fit(X, y - 3)
