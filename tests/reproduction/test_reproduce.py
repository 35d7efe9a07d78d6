import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
import yaml

from tests.helpers import (
    read_bundled_table,
    run_command,
    run_expecting_usage_error,
    train_run,
    write_input_csv,
)


@pytest.fixture(scope="module")
def stored_project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("original")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        data = write_input_csv(read_bundled_table("pile").drop(columns="origin"), "piles.csv")
        train_run("runs/ridge", data, "model=linear", "model.penalty=1", "evaluation.folds=2")
    return directory


@pytest.fixture
def run(stored_project):
    """A copy of the project, as in a CI job's checkout."""
    return Path(shutil.copytree(stored_project, "checkout"), "runs", "ridge")


def reproduce_run(run, *settings, status=0):
    return run_command("reproduce", run, "n_jobs=1", *settings, status=status).out


def edit_json(path, edit):
    content = json.loads(path.read_text())
    edit(content)
    path.write_text(json.dumps(content))


def test_a_run_records_its_command_and_reproduces_from_another_directory(stored_project):
    run = stored_project / "runs" / "ridge"
    command = yaml.safe_load((run / "config.yaml").read_text())["invocation"]["command"]
    assert command.startswith("geoexp data.path=piles.csv model=linear")
    assert "reproduced" in reproduce_run(run, "tolerance=0")
    assert not list(Path().iterdir())


def test_changed_data_fails_even_if_no_result_changes(run):
    with Path("checkout/piles.csv").open("a") as file:
        file.write("\n")
    output = reproduce_run(run, status=1)
    assert "data has changed" in output and "scores" not in output


def test_data_that_became_unusable_is_a_difference(run):
    Path("checkout/piles.csv").write_text("a,b\n1,2\n")
    assert "data has changed" in reproduce_run(run, status=1)


def test_a_moved_file_is_named_by_its_key(run):
    edited = (run / "config.yaml").read_text().replace("path: piles.csv", "path: gone.csv")
    (run / "config.yaml").write_text(edited)
    assert "data.path=FILE" in run_expecting_usage_error("reproduce", run)
    reproduce_run(run, "data.path=checkout/piles.csv")


def test_edited_settings_and_other_library_versions_are_named(run):
    config = run / "config.yaml"
    config.write_text(config.read_text().replace("penalty: 1", "penalty: 90"))
    edit_json(run / "metrics.json", lambda metrics: metrics["versions"].update(numpy="1.0"))
    output = reproduce_run(run, status=1)
    assert "model.penalty was 1, and is 90" in output and "numpy was 1.0" in output


def test_the_resistance_factor_is_compared_within_the_tolerance(run):
    edit_json(run / "metrics.json", lambda m: m["design"].update(phi=m["design"]["phi"] * 1.01))
    assert "design.phi" in reproduce_run(run, status=1)
    reproduce_run(run, "tolerance=0.02")


def test_one_prediction_is_a_difference_unless_only_scores_are_compared(run):
    rows = pd.read_csv(run / "predictions.csv")
    rows.loc[7, "predicted"] *= 1.01
    rows.to_csv(run / "predictions.csv", index=False)
    assert "'predicted' differs on 1 of" in reproduce_run(run, status=1)
    reproduce_run(run, "only=[r2,rmse]")
    edit_json(run / "metrics.json", lambda metrics: metrics["scores"]["test"]["r2"].update(value=1))
    assert "scores.test.r2.value was 1," in reproduce_run(run, "only=r2", status=1)


def test_a_class_named_by_the_run_is_not_imported_without_trust(run):
    (run / "own_model.py").write_text("open('imported', 'w').close()")
    config = yaml.safe_load((run / "config.yaml").read_text()) | {"config_dir": str(run.resolve())}
    config["model"]["learner"] = "own_model.Model"
    (run / "config.yaml").write_text(yaml.safe_dump(config))
    assert "--trust" in run_expecting_usage_error("reproduce", run)
    assert not Path("imported").exists()


def test_a_sweep_of_classifiers_reproduces():
    train_run("sweep", "-m", "case=tbm", "model=linear,mean", "evaluation.folds=2")
    assert reproduce_run("sweep").count("reproduced") == 2
