"""Intervals on scores and the test between models, by simulation against a known truth."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn import metrics

from geoexp.evaluation.metrics import Scorer
from geoexp.evaluation.significance import (
    ALPHA,
    apply_holm_adjustment,
    compare_with_best,
    compute_p_value,
)
from scripts.simulate_scores import (
    measure_interval_coverage,
    measure_star_rate,
    simulate_models,
)
from tests.helpers import train_run


@pytest.mark.parametrize("group_count", [4, 5, 30])
def test_the_interval_of_a_cross_validated_score_covers_the_truth(group_count):
    coverage = measure_interval_coverage(group_count, between_sd=1, draw_count=150)
    assert coverage["rmse"] >= 0.88 and coverage["r2"] >= 0.88


@pytest.mark.parametrize("group_count", [2, 3])
def test_there_is_no_interval_from_under_four_groups(group_count):
    rows = simulate_models(np.random.default_rng(0), group_count, [1])[0]
    assert (
        Scorer().summarize_scores(rows, with_interval=True)[["low", "high"]].isna().all(axis=None)
    )


def test_copies_of_the_rows_do_not_narrow_an_interval():
    rows = simulate_models(np.random.default_rng(0), 30, [1])[0]
    once, copied = (
        Scorer().summarize_scores(pd.concat([rows] * count), with_interval=True).loc["mae"]
        for count in (1, 20)
    )
    assert list(copied[["low", "high"]]) == approx(list(once[["low", "high"]]))


def test_a_perfect_accuracy_on_few_groups_is_uncertain():
    labels = ["a", "b"] * 10
    rows = pd.DataFrame({"observed": labels, "predicted": labels, "group": range(20), "repeat": 0})
    accuracy = Scorer(("a", "b")).summarize_scores(rows, with_interval=True).loc["accuracy"]
    assert accuracy["high"] == approx(1) and 0.7 < accuracy["low"] < 0.9


@pytest.mark.parametrize("class_count", [2, 3])
def test_probability_scores_match_scikit_learn(class_count):
    rng, classes = np.random.default_rng(0), tuple("abc"[:class_count])
    probabilities = rng.multinomial(8, [1 / class_count] * class_count, 90) / 8
    rows = pd.DataFrame(probabilities, columns=[f"p_{name}" for name in classes]).assign(
        observed=rng.choice(classes, 90), predicted=np.array(classes)[probabilities.argmax(1)]
    )
    scorer, blocks = Scorer(classes, positive_class="b"), np.arange(90) % 6
    actual = scorer.compute_jackknife_scores(rows.assign(repeat=0), blocks)
    for index, mask in ((0, blocks >= 0), (3, blocks != 2)):
        y, predicted = rows["observed"][mask], rows["predicted"][mask]
        p = probabilities[mask, 1] if class_count == 2 else probabilities[mask]
        assert actual["auc"][index] == approx(metrics.roc_auc_score(y, p, multi_class="ovr"))
        assert actual["brier"][index] == approx(
            metrics.brier_score_loss(y == "b" if p.ndim == 1 else y, p)
        )
        assert actual["mcc"][index] == approx(metrics.matthews_corrcoef(y, predicted))
        assert actual["miss_rate"][index] == approx(
            1 - metrics.recall_score(y == "b", predicted == "b")
        )


def test_equal_models_are_seldom_starred_and_a_worse_one_usually():
    assert measure_star_rate(30, [1, 1], draw_count=100) <= 0.08
    assert measure_star_rate(30, [1] * 16, draw_count=20) <= 0.1
    assert measure_star_rate(30, [1, 0], draw_count=20) >= 0.8


def test_repeats_of_the_same_folds_are_no_new_evidence_and_other_folds_do_not_pair():
    first, second = simulate_models(np.random.default_rng(0), 12, [1, 0.7])
    repeated = (pd.concat([rows.assign(repeat=n) for n in range(9)]) for rows in (first, second))
    p = compute_p_value(first, second, Scorer())
    assert 0 < p < 1 and compute_p_value(*repeated, Scorer()) == approx(p)
    assert compare_with_best(first, {"other": second.assign(fold=second["group"])}, Scorer()) == {}


def test_holm_steps_down():
    adjusted = apply_holm_adjustment({"a": 0.01, "b": 0.04, "c": 0.03}, 3)
    assert adjusted == approx({"a": 0.03, "c": 0.06, "b": 0.06})


def test_five_folds_tell_the_danish_formula_from_the_learners(measured):
    train_run("o", "-m", "data=pda375", "model=gp,xgb,danish", "evaluation.intervals=false")
    table = pd.read_csv("o/table.csv")
    assert list(table["model"][table["p_holm"] < ALPHA]) == ["danish"]
