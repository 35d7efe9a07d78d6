"""A size above its limit is refused before any training."""

import pytest

from tests.helpers import run_expecting_usage_error

SIZES = list(range(1, 31))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (["model=rf", "model.trees=1000000000"], "model.trees=1000000000"),
        (["model=xgb", "model.depth=1000000000"], "less than or equal to 100."),
        (["model=bpnn", "model.members=1000000000"], "model.members"),
        (["model=gru", "model.units=1000000000"], "model.units"),
        (["model=bpnn", "model.hidden=[500,500,500,500,500,500,500,500]"], "model.trainer=adam"),
        (["model=pso_rf", "optimizer.iterations=1000000000"], "the maximum is 100,000."),
        (["model=pso_rf", "optimizer.population=5000"], "times optimizer.iterations is 25,000"),
        (["model=pso_bpnn", "optimizer.population=9000", "model.hidden=500"], "is at most 3,"),
        (["model=linear", "prepare.imputations=1000000000"], "the maximum is 100."),
        (["model=rf", "model.compare={trees: [10, 1000000000]}"], "model.compare.trees="),
        (
            ["model=xgb", f"model.compare={{trees: {SIZES}, depth: {SIZES}, subsample: {SIZES}}}"],
            "model.compare is 27,000",
        ),
        (
            ["model=pso_rf", "model.space={trees: {low: 1, high: 1000000000, integer: true}}"],
            "model.space.trees=",
        ),
        (["model=pso_rf", "model.space={trees: {choices: [5, 1000000]}}"], "model.space.trees="),
        (
            [
                "model=linear",
                "model.learner=sklearn.ensemble.ExtraTreesRegressor",
                "+model.n_estimators=1000000000",
            ],
            "the maximum is 10,000.",
        ),
    ],
)
def test_size_above_its_limit_is_a_usage_error(settings, expected):
    assert expected in run_expecting_usage_error("case=pile", "n_jobs=1", *settings)
