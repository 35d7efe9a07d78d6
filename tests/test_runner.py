import json
import sqlite3
from pathlib import Path

import pandas as pd
import yaml
from mlflow import MlflowClient
from pytest import approx
from sklearn.metrics import mean_absolute_percentage_error, r2_score

import geoexp
from tests.helpers import (
    read_test_rows,
    run_command,
    run_expecting_usage_error,
    run_installed_command,
    train_run,
    write_input_csv,
)


def read_metrics(directory):
    return json.loads(Path(directory, "metrics.json").read_text())


def test_the_command_writes_a_whole_run_and_nothing_else(tmp_path, store):
    result = run_installed_command("case=pile", "model=gapso_bpnn", "model.members=2")
    assert [path.name for path in tmp_path.iterdir()] == ["runs"]
    (directory,) = (tmp_path / "runs").iterdir()
    assert {path.name for path in directory.iterdir()} == {
        *("config.yaml", "metrics.json", "predictions.csv", "report.html"),
        *("table.md", "table.csv", "table.tex", "table.docx", "figures", "tables", "model"),
        *("methods.md", "methods.tex", ".geoexp"),
    }
    assert "Warning" not in result.err and "Run folder" in result.err
    for name in ("table.md", "table.csv", "table.tex", "report.html", "tables/choices.csv"):
        assert "synthetic" in (directory / name).read_text().lower()

    rows, table = read_test_rows(directory), pd.read_csv(directory / "table.csv").iloc[0]
    assert sorted(rows["row"]) == list(range(2, 284))
    assert (rows.groupby("group")["fold"].nunique() == 1).all()
    assert ((rows["lower"] > 0) & (rows["lower"] < rows["predicted"])).all()
    pair = rows["observed"], rows["predicted"]
    assert table["test_r2"] == approx(r2_score(*pair))
    assert table["test_mape"] == approx(mean_absolute_percentage_error(*pair))
    assert f"{table['test_r2']:.3f}" in result.out

    client = MlflowClient(store)
    experiment = client.get_experiment_by_name("geoexp-pile").experiment_id
    (run,) = client.search_runs(
        [experiment], f"tags.`geoexp.id` = '{read_metrics(directory)['id']}'"
    )
    assert run.data.metrics["test_r2"] == approx(table["test_r2"])
    assert run.data.params["optimizer.name"] == "gapso"
    assert len(run.data.params["data.sha256"]) == 64 and "version.torch" in run.data.tags
    assert len(client.get_metric_history(run.info.run_id, "fold_r2")) == 5
    assert len(client.get_metric_history(run.info.run_id, "convergence")) == 25
    assert "report.html" in [file.path for file in client.list_artifacts(run.info.run_id)]


def test_results_depend_on_the_seed_and_not_on_the_cores():
    settings = ["model=pso_bpnn", "model.members=1", "evaluation.repeats=2", "evaluation.folds=2"]
    settings += ["evaluation.inner_folds=2", "optimizer.iterations=3", "figures=false"]
    first = read_test_rows(train_run("a", *settings, "seed=3659418059"))
    run_installed_command(*settings, "seed=3659418059", "n_jobs=2", "out=b")
    pd.testing.assert_frame_equal(first, read_test_rows("b"), rtol=0, atol=0)
    # The command forks its workers. This process has threads, so it spawns them.
    run_command(*settings, "seed=3659418059", "n_jobs=2", "out=spawned")
    pd.testing.assert_frame_equal(first, read_test_rows("spawned"), rtol=0, atol=0)
    assert first.groupby("row")["predicted"].nunique().min() == 2
    assert first.groupby("row")["fold"].nunique().max() == 2

    columns = ["row", "repeat", "fold"]
    same_seed = train_run("c", "model=mean", *settings[2:4], "seed=3659418059")
    assert read_test_rows(same_seed)[columns].equals(first[columns])
    assert not read_test_rows(train_run("d", "model=mean", *settings[2:4]))[columns].equals(
        first[columns]
    )


def test_rows_with_the_same_inputs_stay_on_one_side(piles):
    twice = pd.concat([piles[:40]] * 2).drop(columns=["site", "pile"])
    rows = read_test_rows(train_run("run", write_input_csv(twice, "twice.csv"), "model=linear"))
    assert (rows.groupby((rows["row"] - 2) % 40)["fold"].nunique() == 1).all()


def test_given_folds_keep_their_names_and_may_not_divide_a_group(piles):
    settings = ["model=mean", "evaluation=predefined", "evaluation.column=part"]
    by_site = piles.assign(part=piles["site"].str[-1].astype(int).mod(2).map({0: "N", 1: "S"}))
    assert set(
        read_test_rows(train_run("run", write_input_csv(by_site, "a.csv"), *settings))["fold"]
    ) == {"N", "S"}
    assert "divide a group" in run_expecting_usage_error(
        write_input_csv(piles.assign(part=piles.index % 2), "b.csv"), *settings
    )


def test_a_random_split_flatters_a_model_that_remembers_groups(piles):
    site_effect = piles.groupby("site")["L"].transform("mean") * 1e4 % 97
    table = piles.assign(code=pd.factorize(piles["site"])[0], y=site_effect + piles["H"])
    settings = ["case=custom", "data.target=y", "data.features=[code,D]", "data.group=site"]
    quick = ["model=rf", "model.trees=20", "evaluation.random_split=true", "figures=false"]
    scores = geoexp.run(write_input_csv(table, "t.csv"), *settings, *quick, "n_jobs=1").table.iloc[
        0
    ]
    assert scores["test_r2"] < 0.3 < 0.9 < scores["random_split_r2"]


def test_a_search_reports_its_choices_fits_nothing_twice_and_survives_failures():
    space = "model.space={penalty: {choices: [-5, 0.1, 100000]}}"
    directory = train_run("run", "model=linear", "optimizer=ga", space, "evaluation.folds=2")
    candidates = pd.read_csv(directory / "tables" / "candidates.csv")
    assert len(candidates) == 9 and not candidates.duplicated(["fit", "penalty"]).any()
    assert candidates.loc[candidates["penalty"] == -5, "status"].str.startswith("failed").all()
    assert [fold["chosen"] for fold in read_metrics(directory)["folds"]] == [{"penalty": 0.1}] * 2


def test_a_choice_on_a_bound_is_noted_and_a_fixed_setting_is_not_searched():
    space = [
        "model.space.leaf.low=50",
        "model.space.leaf.high=51",
        "model.trees=5",
        "model.features=1",
    ]
    directory = train_run("run", "model=rf", "optimizer=grid", *space, "evaluation=holdout")
    assert list(read_metrics(directory)["final"]["chosen"]) == ["leaf"]
    assert any("leaf is on a bound" in note for note in read_metrics(directory)["notes"])


def test_shap_gives_a_formula_the_inputs_that_it_reads():
    directory = train_run(
        "run", "model=winkler", "explain=true", "figures=true", "evaluation=holdout"
    )
    ranking = pd.read_csv(directory / "tables" / "shap_ranking.csv", index_col=0).iloc[:, 0]
    assert ranking.index[0] == "S (mm)"
    assert list(ranking[["D (m)", "L (m)"]]) == approx([0, 0], abs=1e-6)
    assert (directory / "figures" / "shap_values.pdf").exists()


def test_a_run_overwrites_neither_another_nor_the_users_files():
    first = read_metrics(train_run("run", "model=mean"))
    assert "already holds this run" in run_command("model=mean", "out=run").err
    assert "other settings" in run_expecting_usage_error("model=linear", "out=run")
    assert read_metrics("run") == first
    Path("mine").mkdir()
    Path("mine/notes.txt").write_text("keep")
    assert "other files" in run_expecting_usage_error("model=mean", "out=mine")
    assert "other files" in run_expecting_usage_error("-m", "model=mean,linear", "out=mine")
    assert "other files" in run_expecting_usage_error("report", "run", "out=mine")
    assert [path.name for path in Path("mine").iterdir()] == ["notes.txt"]


def test_figures_can_be_left_for_a_later_report():
    run = train_run("run", "model=mean", "evaluation=holdout")
    assert not (run / "figures").exists() and "<img" not in (run / "report.html").read_text()
    run_command("report", run, "out=later", "n_jobs=1")
    assert Path("later/figures/measured_vs_predicted.pdf").exists()
    assert "figures" in run_expecting_usage_error("report", run, "figures=maybe")


def test_the_default_store_is_in_the_users_data_directory(tmp_path, monkeypatch):
    directory = "a b%20c?d#é"
    monkeypatch.delenv("MLFLOW_TRACKING_URI")
    monkeypatch.setattr(
        "geoexp.storage.tracking.store.user_data_path", lambda _: tmp_path / directory
    )
    train_run("run", "model=mean", "evaluation=holdout")
    assert {path.name for path in tmp_path.iterdir()} == {directory, "run"}
    with sqlite3.connect(tmp_path / directory / "mlflow.db") as database:
        assert database.execute("SELECT name, status FROM runs").fetchall() == [
            ("mean", "FINISHED")
        ]
    assert list((tmp_path / directory / "mlflow-artifacts").rglob("report.html"))


def test_cfg_prints_a_preset_as_its_parts():
    preset, spelled = (
        yaml.safe_load(run_command(*words, "--cfg").out)
        for words in (["model=pso_rf"], ["model=rf", "optimizer=pso"])
    )
    preset["model"]["about"] = spelled["model"]["about"]
    assert preset == spelled
