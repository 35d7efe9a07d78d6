"""Reads a report's tables and figures back."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from matplotlib.figure import Figure

from geoexp.report.grouping import compare_runs
from geoexp.report.sections import make_section
from geoexp.storage.record import find_runs, read_record


def read_markdown_table(path):
    """The header and the rows, without bold marks."""
    lines = [line for line in Path(path).read_text().splitlines() if line.startswith("|")]
    header, _, *rows = (
        [cell.strip().replace("**", "") for cell in re.split(r"(?<!\\)\|", line)[1:-1]]
        for line in lines
    )
    return [header, *rows]


def load_section(*directories, labels=None):
    records = [read_record(run) for run in find_runs(list(map(Path, directories)))]
    return make_section(*compare_runs(records, labels))


def draw_figure(section, name):
    (spec,) = (item for item in section.figures if item.name == name)
    spec.draw(figure := Figure(layout="constrained"))
    return figure


def compile_latex(parts):
    """Fails on an error, and on anything that is wider than the text."""
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    start = r"\documentclass{article}\usepackage{booktabs}\begin{document}\sloppy "
    Path("paper.tex").write_text(start + "\n\\clearpage\n".join(parts) + r"\end{document}")
    process = subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], capture_output=True, input=b""
    )
    log = process.stdout.decode(errors="replace")
    assert process.returncode == 0, log[-1000:]
    assert "Float too large" not in log
    assert "Overfull" not in log, log[log.index("Overfull") :][:300]
