"""Runs the five papers' studies on a small budget, and stores what `make reproduce-quick` checks.

python scripts/save_studies.py, after a change that is meant to alter results. The data is
synthetic, so the stored scores guard the code and back no claim.
"""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import geoexp
from geoexp.console import suppress_library_warnings
from geoexp.estimators.registry import ESTIMATOR_PATHS
from geoexp.storage.record import read_record

DIRECTORY = Path(__file__).parents[1] / "tests" / "saved" / "studies"
COMMON_SETTINGS = "evaluation.inner_folds=2 evaluation.intervals=false"
SETTINGS = {
    "pile": "optimizer.population=10 optimizer.iterations=3 model.epochs=15",
    "pressuremeter": "optimizer.population=4 optimizer.iterations=2 prepare.imputations=2 "
    "model.weight_range=1",
    "bevameter": "optimizer.population=3 optimizer.iterations=2 model.epochs=40",
    "tbm": "evaluation.repeats=3 model.epochs=20",
    "swcc": "evaluation.folds=2",
}


def store_run(run: geoexp.Run) -> None:
    """Only the parts of the two files that `geoexp reproduce only=` reads."""
    job = read_record(run.folder).config
    is_net = ".neural." in ESTIMATOR_PATHS[job.model.learner]
    directory = DIRECTORY / ("nets" if is_net else "others") / f"{job.case.name}_{job.model_label}"
    directory.mkdir(parents=True)
    excluded = {"out", "study", "invocation", "n_jobs"}
    config = job.model_dump(mode="json", exclude=excluded, exclude_defaults=True)
    text = yaml.safe_dump(config, allow_unicode=True, default_flow_style=None, width=1000)
    (directory / "config.yaml").write_text(text, encoding="utf-8")
    metrics = {key: run.metrics[key] for key in ("format", "data", "versions")}
    metrics["scores"] = {"test": run.metrics["scores"]["test"]}
    (directory / "metrics.json").write_text(json.dumps(metrics) + "\n", encoding="utf-8")


if __name__ == "__main__":
    suppress_library_warnings()
    shutil.rmtree(DIRECTORY, ignore_errors=True)
    for paper, settings in SETTINGS.items():
        with TemporaryDirectory() as out:
            words = f"experiment={paper}_paper {COMMON_SETTINGS} {settings}".split()
            for run in geoexp.sweep(*words, f"out={out}"):
                store_run(run)
