"""Standard streams that are closed, or that cannot encode Greek letters."""

import io
import os
import subprocess
from pathlib import Path

import pandas as pd

from tests.helpers import GEOEXP, ROOT
from tests.processes import QUICK, read_run_ids, write_faulty_model


def test_results_are_utf8_under_a_windows_code_page(piles):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert "α" in subprocess.check_output([GEOEXP, "list"], env=environment).decode()
    piles.to_csv("φ.csv", index=False)
    command = [GEOEXP, "data.path=φ.csv", "model=danish", *QUICK, "out=φ"]
    assert "φ" in subprocess.check_output(command, env=environment).decode()


def test_a_closed_pipe_costs_no_job():
    read_end, write_end = os.pipe()
    os.close(read_end)
    command = [GEOEXP, "-m", *write_faulty_model(), "seed=0,1", "n_jobs=2", "out=sweep"]
    subprocess.run(command, stdout=write_end, stderr=write_end)
    os.close(write_end)
    assert len(read_run_ids("sweep")) == 2 and Path("sweep/table.csv").exists()


def test_a_closed_standard_error_puts_no_remark_into_a_csv(piles):
    piles[:3].assign(L=99).to_csv("new.csv", index=False)
    run = ROOT / "tests" / "saved" / "format1" / "pile_danish"
    command = [GEOEXP, "predict", run, "new.csv"]
    expected = subprocess.run(command, capture_output=True, check=True)
    output = subprocess.check_output(["sh", "-c", '"$@" 2>&-', "sh", *command])
    assert expected.stderr and output == expected.stdout
    assert len(pd.read_csv(io.BytesIO(output))) == 3
