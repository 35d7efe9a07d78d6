"""Output directories that users edit, and run directories that they damage."""

import random
import re
import shutil
import signal
import subprocess
from pathlib import Path

import pandas as pd
import pytest

from geoexp.cli import main
from tests.helpers import (
    GEOEXP,
    ROOT,
    run_command,
    run_expecting_usage_error,
    train_run,
)
from tests.processes import QUICK, start_process, wait_until, write_faulty_model


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    directory = tmp_path_factory.mktemp("runs")
    return [train_run(directory / model, f"model={model}", *QUICK) for model in ("linear", "mean")]


def test_a_second_report_keeps_edits_and_links_and_removes_stale_files(runs):
    run_command("report", *runs, "out=paper", "n_jobs=1")
    first_figures = {path.name for path in Path("paper/figures").iterdir()}
    Path("paper/table.tex").write_text("edited")
    Path("paper/figures/mine.png").write_text("mine")
    Path("outside").mkdir()
    Path("outside/table.md").write_text("outside")
    Path("paper/table.md").unlink()
    Path("paper/table.md").symlink_to("../outside/table.md")
    shutil.rmtree("paper/tables")
    Path("paper/tables").symlink_to("../outside")

    for _ in range(2):
        result = run_command("report", runs[0], "out=paper", "n_jobs=1")
        assert "table.new.tex" in result.err and Path("paper/table.tex").read_text() == "edited"
        assert [path.read_text() for path in Path("outside").iterdir()] == ["outside"]
        new_names = {path.name for path in Path("paper").glob("*.new*")}
        assert new_names == {"table.new.tex", "table.new.md", "tables.new"}
    run_command("report", runs[0], "out=clean", "n_jobs=1")
    expected = {path.name for path in Path("clean/figures").iterdir()}
    assert {path.name for path in Path("paper/figures").iterdir()} == expected | {"mine.png"}
    assert first_figures - expected
    assert Path("paper/table.new.tex").read_text() == Path("clean/table.tex").read_text()


def test_a_run_is_kept_whatever_appears_in_its_directory():
    arguments = [*write_faulty_model(), "model.fault=block", "n_jobs=1"]
    options = {"stderr": subprocess.PIPE}
    with (
        start_process(GEOEXP, *arguments, "out=added", **options) as added,
        start_process(GEOEXP, *arguments, "out=taken", **options) as taken,
    ):
        wait_until(
            lambda: Path("fits.log").exists() and Path("fits.log").read_text().count("\n") > 1
        )
        for path in map(Path, ("added/.DS_Store", "added/notes.txt", "taken/table.md")):
            path.parent.mkdir(exist_ok=True)
            path.write_text("mine")
        Path("release").touch()
        directories = [
            re.search(r"Run folder: (.+)", process.communicate()[1])[1]
            for process in (added, taken)
        ]
    assert directories[0] == "added" and directories[1].startswith("taken/")
    assert all(Path(directory, "metrics.json").exists() for directory in directories)
    assert Path("taken/table.md").read_text() == Path("added/notes.txt").read_text() == "mine"


def test_sigterm_while_writing_leaves_no_training_rows():
    with start_process(GEOEXP, "model=mean", "n_jobs=2", "out=runs/run") as process:
        wait_until(lambda: list(Path("runs").glob(".partial-*/model/training.json")))
        process.send_signal(signal.SIGTERM)
        assert process.wait() == 1
    assert not list(Path("runs").iterdir())


@pytest.mark.parametrize(
    "setting", ["n_jobs=two", "n_jobs=0", "out=~nosuchuser/x", "out=" + "x" * 300]
)
def test_an_invalid_output_setting_is_a_usage_error(runs, setting):
    run_expecting_usage_error("report", runs[0], setting)
    run_expecting_usage_error("model=mean", setting)
    run_expecting_usage_error("-m", "model=mean", setting)


def resave_with_semicolons(content, generator):
    return content.replace(b",", b";").replace(b".", b",")


DAMAGES = {
    "truncated": lambda content, generator: content[: generator.randrange(len(content) - 2)],
    "emptied": lambda content, generator: b"",
    "semicolons": resave_with_semicolons,
    "overwritten": lambda content, generator: generator.randbytes(200) + b"\n",
    "other_json": lambda content, generator: b'{"format": 2}\n',
}
READ_FILES = {
    "predict": r"metrics\.json|model/(model|state|training)\..*",
    "report": r"metrics\.json|config\.yaml|predictions\.csv",
    "log": r"metrics\.json|config\.yaml|predictions\.csv",
}


def test_each_damaged_file_gives_one_message_or_is_not_needed(runs, capsys):
    run, generator = Path(shutil.copytree(runs[0], "run")), random.Random(0)
    pd.read_csv(ROOT / "data" / "pile_synthetic.csv")[:3].to_csv("new.csv", index=False)
    commands = {
        "predict": ["new.csv"],
        "report": ["n_jobs=1", "figures=false", "out=report"],
        "log": [],
    }
    for path in sorted(path for path in run.rglob("*") if path.is_file()):
        content, name = path.read_bytes(), path.relative_to(run).as_posix()
        for command, arguments in commands.items():
            is_needed = re.fullmatch(READ_FILES[command], name)
            # A report that succeeds is slow, so only a sample of those runs.
            if command == "report" and not is_needed and generator.random() > 0.1:
                continue
            for damage in DAMAGES if is_needed else [generator.choice(list(DAMAGES))]:
                if (command, name, damage) == ("predict", "metrics.json", "other_json"):
                    continue
                path.write_bytes(DAMAGES[damage](content, generator))
                status, output = main([command, "run", *arguments]), capsys.readouterr()
                assert status in ((2,) if is_needed else (0, 2)), (command, name, damage)
                if status == 2:
                    assert len(output.err.splitlines()) == 1 and output.out == ""
        path.write_bytes(content)


def test_a_run_saved_with_a_bom_and_crlf_gives_the_same_report(runs):
    run = Path(shutil.copytree(runs[0], "run"))
    for path in [*run.rglob("*.csv"), run / "metrics.json", run / "config.yaml"]:
        path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    resaved, original = (
        run_command("report", path, "n_jobs=1", "figures=false").out for path in (run, runs[0])
    )
    assert resaved == original


def test_nested_aliases_in_a_stored_config_are_refused(runs):
    run = Path(shutil.copytree(runs[0], "run"))
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    with (run / "config.yaml").open("a") as config:
        config.write("\n".join(["k0: &k0 [x]", *levels]))
    assert "maximum" in run_expecting_usage_error("log", run)
