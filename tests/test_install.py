import os
import subprocess
import sys

from tests.helpers import ROOT
from tests.processes import QUICK


def test_a_built_wheel_runs_outside_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-index"]
    subprocess.run([*pip, "--no-build-isolation", "--target=site", ROOT], check=True)
    script = "import sys, geoexp; print(geoexp.__file__, geoexp.run(*sys.argv[1:]).folder)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path / "site")}
    command = [sys.executable, "-c", script, "model=pso_svr", *QUICK, "n_jobs=1", "out=run"]
    printed = subprocess.check_output(command, env=environment, text=True)
    assert printed.split() == [str(tmp_path / "site" / "geoexp" / "__init__.py"), "run"]
    assert (tmp_path / "run" / "report.html").exists()
    assert not list(tmp_path.rglob("report.log"))
