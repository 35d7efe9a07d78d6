from pathlib import Path

import pandas as pd
import pytest

from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from tests.helpers import (
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)

QUICK = ["model=linear", "evaluation.intervals=false"]


def set_up_job(frame, *settings):
    return set_up_experiment(make_plan([write_input_csv(frame, "t.csv"), *settings]).jobs[0])


@pytest.mark.parametrize(
    ("column", "train", "test"),
    [
        ("Subset", "Train", "Test"),
        ("part", "training set", "validation"),
        ("数据集", "训练集", "测试集"),
        ("part", "A", "held-out"),
        ("is_test", 0, 1),
        ("train", "TRUE", "FALSE"),
    ],
)
def test_a_column_of_train_and_test_gives_one_split(piles, column, train, test):
    is_test = piles["site"] > piles["site"][200]
    piles[column] = is_test.map({False: train, True: test})
    (split,) = set_up_job(
        piles, *QUICK, "evaluation=predefined", f"evaluation.column={column}"
    ).splits
    assert list(split.parts["test"]) == list(piles.index[is_test])
    assert list(split.parts["train"]) == list(piles.index[~is_test])


@pytest.mark.parametrize("labels", [("Test 1", "Test 2"), ("Valencia", "Trieste"), (0, 1)])
def test_other_labels_are_folds(piles, labels):
    piles["part"] = (piles["site"] > piles["site"][200]).map(dict(enumerate(labels)).get)
    assert (
        len(set_up_job(piles, *QUICK, "evaluation=predefined", "evaluation.column=part").splits)
        == 2
    )


def test_an_external_file_gives_the_result_of_a_train_and_test_column(piles):
    is_test = piles["site"].isin(piles["site"].unique()[-5:])
    both = piles.assign(part=is_test.map({False: "Train", True: "Test"}))
    settings = ["evaluation=predefined", "evaluation.column=part", "model=linear"]
    expected = read_test_rows(train_run("one", write_input_csv(both, "both.csv"), *settings))

    other = piles[is_test].assign(D=piles["D"] * 1000).rename(columns={"D": "Diameter (mm)"})
    other.to_excel("other.xlsx", index=False)
    data = write_input_csv(piles[~is_test], "train.csv")
    result = run_command(
        data,
        "evaluation=external",
        "evaluation.path=other.xlsx",
        "model=linear",
        "out=two",
        "n_jobs=1",
    )
    actual, names = read_test_rows("two"), ["group", "observed", "predicted", "lower", "upper"]
    pd.testing.assert_frame_equal(actual[names], expected[names])
    assert list(actual["row"]) == list(range(2, len(other) + 2))
    assert "shares no row" in result.err and "out of range" in result.err
    # The saved model has not seen the external rows either.
    predicted = run_command("predict", "two", "other.xlsx").rows["predicted"]
    assert list(predicted) == pytest.approx(list(actual["predicted"]))


def test_rows_and_groups_that_an_external_file_shares_are_reported(piles):
    piles[:3].to_csv("other.csv", index=False)
    notes = set_up_job(
        piles, *QUICK, "evaluation=external", "evaluation.path=other.csv"
    ).table.notes
    assert "shares 3 of its 3 rows" in " ".join(notes) and piles["site"][0] in " ".join(notes)


@pytest.mark.parametrize("dropped", [[], ["site", "pile"]], ids=["named groups", "no groups"])
@pytest.mark.parametrize("kind", ["kfold", "holdout"])
def test_a_revision_keeps_each_earlier_row_in_its_fold(piles, dropped, kind):
    piles, settings = piles.drop(columns=dropped), [*QUICK, f"evaluation={kind}"]
    first = read_test_rows(train_run("first", write_input_csv(piles[:200], "a.csv"), *settings))
    revised = piles.sample(frac=1, random_state=0)
    setup = set_up_job(revised, *settings, "evaluation.folds_from=first", "seed=5")
    folds = {i: str(s.fold) for s in setup.splits for i in revised.index[s.parts["test"]]}
    expected = dict(zip(first["row"] - 2, first["fold"].astype(str), strict=True))
    assert {index: fold for index, fold in folds.items() if index < 200} == expected
    assert len(folds) > len(expected)


@pytest.mark.parametrize(
    ("common", "rare", "expected"),
    [
        ("Yes", "No", "Yes"),
        (1, 0, "1"),
        ("liquefied", "non-liquefied", "liquefied"),
        ("A", "B", "B"),
    ],
)
def test_the_default_positive_class(common, rare, expected):
    frame = pd.DataFrame({"x": [n * n % 37 for n in range(18)], "y": [common, common, rare] * 6})
    settings = ["case=custom", "data.target=y", "data.task=classification", *QUICK]
    assert set_up_job(frame, *settings).schema.target.positive_class == expected
    chosen = set_up_job(
        frame, *settings, f"data.positive_class={rare}"
    ).schema.target.positive_class
    assert chosen == str(rare)


def test_a_metric_of_the_other_task_is_rejected():
    assert "log_rmse" in run_expecting_usage_error("evaluation.metric=auc", *QUICK)
    assert not Path("runs").exists()
