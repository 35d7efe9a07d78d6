"""Runs on each file in conf/model, so that a new model joins unasked."""

import json
from contextlib import suppress
from functools import cache
from math import ceil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from geoexp.errors import IncompatibleModelError
from geoexp.experiment.cross_validation import run_experiment
from geoexp.experiment.setup import set_up_experiment
from geoexp.planning.plan import make_plan
from geoexp.training.build import build_trainer
from tests.helpers import (
    ROOT,
    read_bundled_table,
    read_test_rows,
    run_command,
    train_run,
    write_input_csv,
)
from tests.report.helpers import draw_figure, load_section

MODELS = sorted(path.stem for path in (ROOT / "conf" / "model").glob("*.yaml"))
# For each case: its group, its target, and which rows make a small table.
CASES = {
    "pile": ("site", "Qu", slice(90)),
    "pressuremeter": (None, "Em", slice(60)),
    "bevameter": ("test", "Z", slice(None, None, 12)),
    "swcc": ("soil", "Sr", slice(200)),
    "tbm": ("stretch", "rock_class", slice(None)),
}
# Every step that learns from rows is switched on.
SETTINGS = [
    "evaluation=predefined",
    "evaluation.column=fold",
    "evaluation.inner_folds=2",
    "optimizer.population=3",
    "optimizer.iterations=2",
    "prepare.outliers=drop",
    "prepare.select_p=0.5",
]


@cache
def load_schema(case):
    return set_up_experiment(make_plan([f"case={case}", "model=mean"]).jobs[0]).schema


def find_first_case(model):
    if model == "equation":
        return "pile", ["model.formula=a*(W*H)^b*D", "model.fit={a:1,b:1}"]
    for case in CASES:
        job = make_plan([f"case={case}", f"model={model}"]).jobs[0]
        with suppress(IncompatibleModelError):
            build_trainer(job, load_schema(case))
            shorter = {"epochs": 10, "trees": 20, "members": 2}
            return case, [f"model.{k}={v}" for k, v in shorter.items() if k in job.model.settings]
    raise AssertionError(f"{model} serves no case")


def predict_test_rows(*settings):
    """The test rows of predictions.csv, without the cost of a whole run."""
    setup = set_up_experiment(make_plan([*settings, "n_jobs=1"]).jobs[0])
    rows = run_experiment(setup, lambda *_: None, lambda: None).predictions
    Path("after").mkdir()
    rows.to_csv("after/predictions.csv", index=False)
    return read_test_rows("after")


@pytest.mark.parametrize("model", MODELS)
def test_model_leaks_nothing_and_predicts_once_saved(model):
    case, shorter = find_first_case(model)
    group, target, chosen = CASES[case]
    rows = read_bundled_table(case)[chosen].reset_index(drop=True)
    rows["fold"] = (pd.factorize(rows[group])[0] if group else rows.index) % 2
    settings = [f"case={case}", f"model={model}", *SETTINGS, *shorter]
    before = read_test_rows(train_run("before", write_input_csv(rows, "rows.csv"), *settings))

    in_fold = rows["fold"] == 0
    changed = np.random.default_rng(0).permutation(rows.loc[in_fold, target])
    rows = rows if case == "tbm" else rows.astype({target: float})
    rows.loc[in_fold, target] = changed if case == "tbm" else changed * 0.7
    after = predict_test_rows(write_input_csv(rows, "changed.csv"), *settings)
    outputs = before.filter(regex="^(predicted|lower|upper|p_.*|worst_plausible|in_range)$").columns
    same, other = before["fold"] == 0, before["fold"] == 1
    pd.testing.assert_frame_equal(
        before.loc[same, outputs], after.loc[same, outputs], rtol=0, atol=0
    )
    assert not before.loc[other, outputs].equals(after.loc[other, outputs])

    section = load_section("before")
    for figure in section.figures:
        if figure.name in section.frames and figure.name != "site_tests":
            assert draw_figure(section, figure.name).axes[0].has_data()

    result = run_command("predict", "before", "rows.csv")
    in_memory = np.array(json.loads(Path("before/model/training.json").read_text())["outputs"])
    reloaded = result.rows.filter(regex="^p_" if case == "tbm" else "^predicted$").to_numpy()
    assert reloaded[:: ceil(len(rows) / 50)].ravel() == pytest.approx(in_memory.ravel(), rel=1e-6)
