"""The manual's examples, run as they are printed."""

import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from tests.helpers import ROOT, run_command, run_expecting_usage_error

# Added to a training command, to keep the suite short.
BRIEF = [
    "evaluation.folds=2",
    "evaluation.repeats=1",
    "optimizer.iterations=2",
    "n_jobs=1",
    "figures=false",
]


def read_code_blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


def read_commands(page):
    lines = (line for block in read_code_blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("geoexp ")]


def run_briefly(words):
    return run_command(*words, *(BRIEF if any("=" in word for word in words) else []))


@pytest.fixture(autouse=True)
def bundled_data_link(working_directory):
    Path("data").symlink_to(ROOT / "data")


def test_the_readmes_offline_commands():
    shown = [words for words in read_commands("README.md") if "data=pda375" not in words]
    assert len(shown) >= 5
    for words in shown:
        assert run_briefly(words).out


def test_the_readmes_table_on_measured_data(measured):
    (words,) = [words for words in read_commands("README.md") if "data=pda375" in words]
    assert "LRFD resistance factor" in run_briefly(words).out


def test_a_case_and_models_of_ones_own():
    page = (ROOT / "docs" / "extending.md").read_text()
    for name, content in re.findall(r"^`(mine/\S+)`\n\n```\w+\n(.*?)```", page, re.M | re.S):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content)
    qc, depth = np.random.default_rng(0).uniform([[500], [2]], [[3000], [20]], (2, 60))
    cones = {"BH": np.arange(60) // 10, "qc (kPa)": qc, "Depth": depth, "su": qc / 14 - depth}
    pd.DataFrame(cones).to_csv("cones.csv", index=False)
    *_, predicted = map(run_briefly, read_commands("docs/extending.md"))
    assert list(predicted.rows["predicted"]) == pytest.approx(0.95 * cones["su"], rel=0.01)
    assert "--trust" in run_expecting_usage_error("predict", "runs/shrunk", "cones.csv")
    Path("mine/shrunk.py").write_text("# since changed")
    assert "other settings, data or code" in run_expecting_usage_error(
        *read_commands("docs/extending.md")[2], *BRIEF
    )


def test_the_python_example(capsys):
    (script,) = read_code_blocks("docs/python.md", "python")
    exec(script, {})
    assert "in_range" in capsys.readouterr().out


def test_the_ci_job_passes_on_a_checkout_and_fails_once_its_data_changes(monkeypatch):
    Path("data").unlink()
    shutil.copytree(ROOT / "data", "original/data")
    monkeypatch.chdir("original")
    sweep, _ = read_commands("docs/reproducing.md")
    run_briefly(sweep)
    monkeypatch.chdir("..")
    monkeypatch.chdir(Path("original").rename("checkout"))
    (workflow,) = read_code_blocks("docs/reproducing.md", "yaml")
    _, *words = yaml.safe_load(workflow)["jobs"]["reproduce"]["steps"][-1]["run"].split()
    run_command(*words, "n_jobs=1")
    table = Path("data/pile_synthetic.csv")
    pd.read_csv(table)[1:].to_csv(table, index=False)
    assert "The data has changed" in run_command(*words, "n_jobs=1", status=1).out


def test_links_between_pages_lead_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for target, anchor in re.findall(r"\]\(([^)#]+)#?([^)]*)\)", page.read_text()):
            assert (linked := page.parent / target).exists(), f"{page.name}: {target}"
            if anchor:
                assert f"# {anchor.replace('-', ' ')}\n" in linked.read_text().lower()
