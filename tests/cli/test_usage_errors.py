"""A usage error gives exit status 2 and one line, and writes nothing."""

import subprocess
import sys
from pathlib import Path

import pytest
import torch

from tests.helpers import read_bundled_table, run_expecting_usage_error, write_input_csv


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model=gapso_bpn", "Did you mean 'gapso_bpnn'"),
        ("cse=pile", "Did you mean 'case'"),
        ("evaluation.fold=3", "Did you mean 'evaluation.folds'"),
        ("model=rf model.tres=3", "Did you mean 'trees'"),
        ("model=rf model.trees=0", "model.trees=0 is not allowed"),
        ("evaluation.folds=1", "evaluation.folds=1 is not allowed"),
        ("evaluation=predefined", "evaluation.column"),
        ("model=rf,xgb", "Add -m"),
        ("predcit", "Did you mean 'predict'"),
        ("--fast", "geoexp --help"),
        ("data.path=absent.csv", "no file absent.csv"),
        ("data.group=sit", "Did you mean 'site'"),
        ("data.features=[D,Qu]", "is the target"),
        ("case=tbm data=pda375", "belongs to case=pile"),
        ("case=tbm model=hiley", "cannot serve case=tbm"),
        ("case=custom", "data.path=FILE"),
        ("case=tbm case.classes=[true,false]", "Put the word in quotes"),
        ("model=mean optimizer=pso", "no settings left to search"),
        ("model=rf optimizer=pso model.search=weights", "no weights to search"),
        ("model=bpnn optimizer=grid model.search=weights", "cannot search weights"),
        ("model=rf device=cuda", "is for the nets"),
        ("predict nowhere a.csv", "not a finished run"),
        ("report .", "no finished run"),
    ],
)
def test_a_wrong_argument_is_named(arguments, message, tmp_path):
    assert message in run_expecting_usage_error(*arguments.split())
    assert not list(tmp_path.iterdir())


def test_a_gpu_that_does_not_exist():
    device = f"device=cuda:{torch.cuda.device_count()}"
    assert f"{device} needs a GPU" in run_expecting_usage_error("model=bpnn", device)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "is empty"),
        ("a.csv", b"D,W,H\n", "holds no table"),
        ("a.xlsx", b"D,W\n1,2\n", "Cannot read"),
        ("a.parquet", b"D,W\n1,2\n", "Cannot read"),
        ("a.csv", bytes(range(256)) * 9, "not text"),
        ("a.csv", b"D,W\n" + b"1,2\n" * 300_000, "limit of 200,000 rows"),
        ("a.csv", b"x," * 600 + b"\n" + b"1," * 600, "limit of 500 columns"),
    ],
    ids=["empty", "header", "workbook", "parquet", "binary", "long", "wide"],
)
def test_a_file_that_is_no_table_or_too_large(name, content, message):
    Path(name).write_bytes(content)
    assert message in run_expecting_usage_error(f"data.path={name}")


def test_a_formula_without_its_column(piles):
    table = write_input_csv(piles.drop(columns="EMX"), "a.csv")
    assert "needs a column for EMX" in run_expecting_usage_error(table, "model=modified_hiley")


def test_too_few_groups(piles):
    assert "1 group" in run_expecting_usage_error(
        write_input_csv(piles.assign(crew="A"), "a.csv"), "data.group=crew"
    )


def test_a_class_too_rare_for_the_folds():
    rows = read_bundled_table("tbm")
    rows.loc[[0, 99], "rock_class"] = "V"
    assert "Class 'V' has 2 rows, too few for 5 folds" in run_expecting_usage_error(
        "case=tbm", write_input_csv(rows, "a.csv")
    )


@pytest.mark.parametrize("argument", ["--help", "list", "model=nothing", "nokey=1"])
def test_help_lists_and_typing_errors_load_no_heavy_library(argument):
    script = f"import sys, geoexp.cli; geoexp.cli.main(['{argument}']); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "geoexp.cli" in loaded and not {"numpy", "pandas", "torch", "mlflow"} & set(loaded)
