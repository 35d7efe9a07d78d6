"""docs/design.md, run as it is printed."""

import re
from pathlib import Path

import openpyxl
from pytest import approx

from tests.helpers import ROOT, run_command
from tests.test_docs import read_code_blocks, read_commands

PAGE = "docs/design.md"


def test_the_worked_example_leads_to_capacities_criteria_and_a_workbook(measured):
    text = (ROOT / PAGE).read_text(encoding="utf-8")
    for name, content in re.findall(r"^`(\w+\.csv)`\n\n```csv\n(.*?)```", text, re.M | re.S):
        Path(name).write_text(content)
    training, *commands = read_commands(PAGE)
    run_command(*training, "n_jobs=1", "figures=false")
    capacities, criteria, _ = (run_command(*words) for words in commands)
    capacities, criteria = capacities.rows, criteria.rows
    assert capacities["factored"].count() == criteria["S"].count() == 10
    assert list(criteria["factored"]) == approx(list(criteria["load (kN)"]), rel=0.005)
    # A pile is adequate exactly where its measured set meets its criterion.
    is_adequate = capacities["factored"] >= capacities["load (kN)"]
    assert is_adequate.equals(capacities["S (mm)"] <= criteria["S"])
    assert openpyxl.load_workbook("calculator.xlsx")["Calculator"]["A11"].value == "P10"
    (script,) = read_code_blocks(PAGE, "python")
    exec(script, names := {})
    assert list(names["criteria"]["S"]) == list(criteria["S"])
