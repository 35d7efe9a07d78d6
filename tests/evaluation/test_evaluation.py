import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics

from geoexp.cases.pressuremeter import score_agreement
from geoexp.config.evaluation import Evaluation
from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.outer_splits import make_splits


def compute_scores(observed, predicted, scorer):
    rows = pd.DataFrame({"observed": observed, "predicted": predicted, "all": 0})
    return scorer.score_by_column(rows, "all").iloc[0]


def test_regression_scores_match_scikit_learn():
    y, p = 1e6 + np.random.default_rng(0).lognormal(12, 1, (2, 50))
    actual = compute_scores(y, p, Scorer())
    assert actual["r2"] == approx(metrics.r2_score(y, p))
    assert actual["rmse"] == approx(metrics.root_mean_squared_error(y, p))
    assert actual["mae"] == approx(metrics.mean_absolute_error(y, p))
    assert actual["mape"] == approx(metrics.mean_absolute_percentage_error(y, p))
    assert actual["r"] == approx(stats.pearsonr(y, p).statistic)
    assert actual["cov"] == approx(stats.variation(y / p, ddof=1))


def test_model_factor_is_measured_over_predicted():
    actual = compute_scores([100, 100, 100, 100], [100, 125, 50, 200], Scorer())
    assert (actual["bias"], actual["a20"]) == approx((1.075, 0.5))


def test_scores_match_the_pressuremeter_papers_table_6():
    menard = pd.Series([9.04, 9.47, 9.90, 11.02, 11.19])
    actual = score_agreement(menard, pd.Series([8.86, 9.76, 10.16, 11.76, 11.59])).iloc[0]
    assert list(actual) == approx([0.422, 0.752, 0.988, 0.001], abs=1e-3)


def test_class_scores_match_scikit_learn():
    y, p = np.random.default_rng(0).choice(["II", "III", "IV"], (2, 80))
    actual = compute_scores(y, p, Scorer(("II", "III", "IV"), ordered=True))
    expected = metrics.precision_recall_fscore_support(y, p, average="macro")[:3]
    assert tuple(actual[["macro_precision", "macro_recall", "macro_f1"]]) == approx(expected)
    assert actual["accuracy"] == approx(metrics.accuracy_score(y, p))


def test_rating_rock_better_than_it_is_is_the_unsafe_error():
    scorer = Scorer(("II", "IV"), ordered=True)
    assert (
        compute_scores(["IV", "II", "II", "II"], ["II", "IV", "IV", "II"], scorer)["unsafe"] == 0.25
    )


@pytest.mark.parametrize("seed", range(12))
def test_splits_keep_groups_whole_and_test_each_row_once(seed):
    rng = np.random.default_rng(seed)
    groups = pd.Series(rng.integers(rng.integers(3, 40), size=120).astype(str))
    name = ["kfold", "holdout", "leave_one_group_out"][seed % 3]
    splits = make_splits(Evaluation(name=name), seed, groups, rng.integers(3, size=120), None)
    for split in splits:
        train, test = (groups[split.parts[part]] for part in ("train", "test"))
        assert len(test) and len(train) + len(test) == 120 and not set(train) & set(test)
    if name != "holdout":
        assert sorted(np.concatenate([split.parts["test"] for split in splits])) == [*range(120)]


def test_stratified_folds_share_out_each_class():
    strata = np.repeat([0, 1, 2], [10, 30, 60])
    for split in make_splits(Evaluation(name="kfold"), 0, pd.Series(range(100)), strata, None):
        assert list(np.bincount(strata[split.parts["test"]])) == [2, 6, 12]
