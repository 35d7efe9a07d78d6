"""The commands and options beside plain training, at the usual size and at ten times that."""

import csv
from collections.abc import Callable, Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

import numpy as np

import geoexp
from scripts.bench.scaling import SIZES, format_timing, make_table
from scripts.bench.shell import use_scratch_directory

_PILES = "case=pile data.path=piles.csv"
_TRAINING = {
    "auto": _PILES,
    "danish": f"{_PILES} model=danish",
    "equation": f"{_PILES} model=equation model.formula=a*(W*H)^b*D^c model.fit=[a,b,c]",
    "power_law": f"{_PILES} model=power_law",
    "workbook": "case=pile data.path=piles.xlsx model=danish",
    "derived": f"{_PILES} model=linear data.derived_columns={{E:W*H}} data.filter=L>8",
    "external": f"{_PILES} evaluation=external evaluation.path=new.csv",
    "folds_from": f"{_PILES} model=danish evaluation.folds_from=auto",
    "learning_curve": f"{_PILES} evaluation.learning_curve=true",
    "explain": f"{_PILES} explain=true",
    "no_figures": f"{_PILES} model=danish figures=false",
    "ags": "case=custom data.path=site.ags data.target=TRIT_CU data.features=[depth,ISPT_NVAL]",
}


def time_features() -> Iterator[str]:
    """A line has the command's seconds, those of the same call from Python, and the memory."""
    with use_scratch_directory():
        geoexp.run("out=warm")
        for size in SIZES:
            (directory := Path(f"size{size}")).mkdir()
            with chdir(directory):
                yield _write_inputs(size)
                for name, arguments, call in _list_commands():
                    yield f"  {name:22} {format_timing(arguments, call)}"


def _list_commands() -> Iterator[tuple[str, str, Callable[[], object] | None]]:
    for name, settings in _TRAINING.items():
        yield name, f"{settings} out={name}", partial(geoexp.run, *settings.split())
    files = "new.csv tests=tests.csv"
    for model in ("auto", "danish"):
        run = geoexp.Run(Path(model))
        predict = partial(run.predict, "new.csv", tests="tests.csv", out="sheet")
        yield f"predict tests=, {model}", f"predict {model} {files} out=sheet", predict
        solve = partial(run.solve, "new.csv", "S", tests="tests.csv", predicted=3000)
        yield f"solve, {model}", f"solve {model} {files} find=S predicted=3000", solve
    export = partial(run.export, "b.xlsx", rows="new.csv", tests="tests.csv")
    yield "export", f"export danish a.xlsx rows={files}", export
    yield "reproduce", "reproduce auto", None
    yield "report", "report auto danish equation power_law models.auto=Ensemble", None
    sweep = f"{_PILES} model=mean,linear,danish"
    yield "sweep", f"-m {sweep}", partial(geoexp.sweep, *sweep.split())


def _write_inputs(size: int) -> str:
    piles, hole_count = make_table("pile", size), 30 * size
    piles.to_csv("piles.csv", index=False)
    piles.to_excel("piles.xlsx", index=False)
    new = piles.drop(columns=["site", "pile"]).sample(103 * size, random_state=0)
    new[: 3 * size].to_csv("tests.csv", index=False)
    new[3 * size :].to_csv("new.csv", index=False)
    _write_investigation(hole_count)
    return f"{len(piles):,} piles, {100 * size:,} new, {3 * size} tests, {hole_count} holes"


def _write_investigation(hole_count: int) -> None:
    """Ten SPTs and triaxial tests in each hole, with a strength of five times the blow count."""
    rng = np.random.default_rng(0)
    locations = [(f"BH{hole}", depth) for hole in range(hole_count) for depth in range(1, 11)]
    counts = [round(rng.lognormal(np.log(4 + 2 * depth), 0.3)) for _, depth in locations]
    strengths = [round(5 * count * rng.lognormal(0, 0.2)) for count in counts]
    groups = {
        "ISPT": ("ISPT_TOP", "ISPT_NVAL", "", counts),
        "TRIT": ("SAMP_TOP", "TRIT_CU", "kPa", strengths),
    }
    with Path("site.ags").open("w", newline="") as file:
        writer = csv.writer(file, quoting=csv.QUOTE_ALL)
        for name, (depth_heading, heading, unit, values) in groups.items():
            writer.writerows([["GROUP", name], ["HEADING", "LOCA_ID", depth_heading, heading]])
            writer.writerows([["UNIT", "", "m", unit], ["TYPE", "ID", "2DP", "0DP"]])
            writer.writerows(["DATA", *at, v] for at, v in zip(locations, values, strict=True))
