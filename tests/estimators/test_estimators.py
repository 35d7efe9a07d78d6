import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.datasets import make_classification, make_friedman1
from sklearn.decomposition import PCA
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import scale
from sklearn.svm import SVC, SVR

import geoexp
from geoexp.config.model import Prepare
from geoexp.dataset import Dataset
from geoexp.estimators.bekker import Bekker, BekkerRate
from geoexp.estimators.driving import Danish, Hiley
from geoexp.estimators.forest import Forest
from geoexp.estimators.support_vectors import SupportVectorClassifier, SupportVectorRegressor
from geoexp.preprocessing.pca import PrincipalComponents
from geoexp.preprocessing.preprocessor import Preprocessor

X, Y = make_friedman1(150, 5, noise=1, random_state=0)
# Quarters with a power of two as their maximum, which the trees' scaling leaves exact.
Y = np.append(32, (4 * Y[1:]).round() / 4)


def test_forests_are_scikit_learns_tree_for_tree():
    reference = RandomForestRegressor(20, min_samples_leaf=2, random_state=3).fit(X[:100], Y[:100])
    estimator = Forest(trees=20, leaf=2, random_state=3).fit(X[:100], Y[:100])
    assert estimator.predict(X) == approx(reference.predict(X), rel=1e-6)
    assert estimator.feature_importances_ == approx(reference.feature_importances_)
    reference = RandomForestClassifier(20, random_state=3).fit(X[:100], Y[:100] > 14)
    estimator = Forest(task="classification", trees=20, random_state=3).fit(X[:100], Y[:100] > 14)
    assert estimator.predict_proba(X) == approx(reference.predict_proba(X), abs=1e-6)


def test_forests_that_share_trees_in_a_search_equal_refitted_ones():
    trial = Forest().create_trial_runner(
        *(
            Dataset(X[part], Y[part], np.arange(150)[part])
            for part in (slice(100), slice(100, None))
        )
    )
    for trees, leaf in [(30, 1), (10, 1), (45, 1), (20, 4)]:
        refit = RandomForestRegressor(trees, min_samples_leaf=leaf, random_state=0)
        expected = refit.fit(X[:100], Y[:100]).predict(X[100:])
        assert trial({"trees": trees, "leaf": leaf}, True).predicted == approx(expected, rel=1e-6)


def test_support_vector_regression_is_scikit_learns():
    reference = SVR(C=4, gamma=0.2, tol=0.01).fit(scale(X), scale(Y))
    expected = reference.predict(scale(X)) * Y.std() + Y.mean()
    assert SupportVectorRegressor(C=4, gamma=0.2).fit(X, Y).predict(X) == approx(expected, abs=0.05)


@pytest.mark.parametrize("classes", [2, 4])
def test_support_vector_classes_are_scikit_learns(classes):
    X, y = make_classification(200, 6, n_informative=4, n_classes=classes, random_state=0)
    expected = SVC(gamma=0.2, break_ties=True).fit(scale(X), y).predict(scale(X))
    assert (SupportVectorClassifier(gamma=0.2).fit(X, y).predict(X) == expected).all()


def test_principal_components_are_scikit_learns():
    mixed = pd.DataFrame(X[:, :3] @ np.random.default_rng(0).normal(size=(3, 7)) + X[:, 3:4] / 9)
    estimator, reference = PrincipalComponents.from_values(mixed), PCA().fit(scale(mixed))
    shares = estimator.make_frames()["pca_variance"]["contribution (%)"]
    assert list(shares) == approx(100 * reference.explained_variance_ratio_, abs=1e-6)
    scores = estimator.transform(mixed).to_numpy()
    assert abs(scores[:, :2]) == approx(abs(scale(reference.transform(scale(mixed))[:, :2])))


def make_plate_tests(sizes, m=0.0):
    Z, b, V = (a.ravel() for a in np.meshgrid(np.linspace(2, 60, 15), sizes, [15.0, 30, 45]))
    P = (12 / (b / 1000) + 900) * (V / 30) ** m * (Z / 1000) ** 0.8
    return pd.DataFrame({"P": P, "b": b, "V": V}), Z


def test_bekker_gives_back_the_parameters_of_made_up_curves():
    expected = {"n": 0.8, "kc": 12, "kphi": 900}
    assert Bekker().fit(*make_plate_tests([50, 100, 175])).describe_fit().constants == approx(
        expected, rel=1e-5
    )
    with_rate = BekkerRate().fit(*make_plate_tests([50, 175], m=0.2))
    assert with_rate.describe_fit().constants == approx(expected | {"m": 0.2}, rel=1e-5)
    assert Bekker().fit(*make_plate_tests([100])).describe_fit().constants == approx(
        {"n": 0.8, "k": 1020}, rel=1e-5
    )


def test_bekkers_standard_errors_match_the_scatter_of_repeated_studies():
    rng, (rows, Z) = np.random.default_rng(0), make_plate_tests([50, 100, 175])
    fits = [Bekker().fit(rows, Z + rng.normal(0, 1, len(Z))) for _ in range(60)]
    scatter = pd.DataFrame([fit.describe_fit().constants for fit in fits]).std().to_numpy()
    assert np.mean([fit.errors_ for fit in fits], axis=0) == approx(scatter, rel=0.3)


def test_driving_models_take_the_cases_units_and_calibrate():
    pile = pd.DataFrame({"D": 0.5, "W": 50.0, "H": 1.0, "S": [3.0, 1, 8], "L": 20.0})
    for kind, expected in ((Danish, 3268.5), (Hiley, 1478.2)):
        raw = kind(calibrate=False).fit(pile, np.ones(3))
        assert raw.predict(pile)[0] == approx(expected, abs=0.05)
    capacities = Danish(calibrate=False, efficiency=0.45).fit(pile, np.ones(3)).predict(pile)
    assert Danish().fit(pile, capacities).describe_fit().constants == approx({"efficiency": 0.45})


def fit_preprocessor(frame, y, **rules):
    preprocessor = Preprocessor(tuple(frame), (), (), (), Prepare(**rules), pca=False)
    return preprocessor, *preprocessor.fit_transform(frame, y, np.random.default_rng(0))


def test_outliers_are_dropped_from_training_rows_only_or_clipped():
    frame = pd.DataFrame({"x": [*range(1, 9), 100.0]})
    preprocessor, inputs, _ = fit_preprocessor(frame, np.arange(9), outliers="drop")
    assert list(inputs["x"]) == list(range(1, 9))
    assert list(preprocessor.transform(frame)["x"]) == list(frame["x"])
    # The quartiles are 3 and 7.
    assert fit_preprocessor(frame, np.arange(9), outliers="clip")[1]["x"].max() == 7 + 1.5 * 4


def test_selection_keeps_the_inputs_that_correlate():
    frame = pd.DataFrame({"noise": np.random.default_rng(1).random(150), "signal": X[:, 3]})
    assert list(fit_preprocessor(frame, Y, select_p=0.01)[1]) == ["signal"]


def test_multiple_imputation_follows_the_other_inputs():
    truth = 3 * X[:, 0] + X[:, 1] / 5
    frame = pd.DataFrame({"x": X[:, 0], "gappy": np.where(np.arange(150) < 40, np.nan, truth)})
    preprocessor, completed, _ = fit_preprocessor(frame, Y, impute="multiple")
    for filled in (completed, preprocessor.transform(frame)):
        assert np.abs(filled["gappy"] - truth)[:40].mean() < 0.15


def test_estimators_work_inside_scikit_learn():
    search = GridSearchCV(geoexp.estimator("rf", trees=10), {"leaf": [1, 60]}, cv=3).fit(X, Y)
    assert search.best_params_ == {"leaf": 1}
    classifier = geoexp.estimator("linear", "classification").fit(X, np.where(Y > 14, "b", "a"))
    assert set(classifier.predict(X)) == {"a", "b"}
