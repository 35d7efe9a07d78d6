import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import geoexp
from geoexp.data.load import load_table
from geoexp.planning.plan import make_plan
from tests.helpers import run_expecting_usage_error, train_run

SETS = {
    "pda375": ("pile", "D,W,H,S,L", "pile", "Qu"),
    "compression_index": ("custom", "PL,PI,e0,w", "source", "Cc"),
    "grc1": ("bevameter", "b,P", "test", "Z"),
    "yinsong": ("tbm", "TF,torque,RPM,PR,p", "stretch", "rock_class"),
    "unsoda": (
        "swcc",
        "s,e,finer_2um,finer_20um,finer_50um,finer_200um,finer_500um",
        "study",
        "Sr",
    ),
}


@pytest.mark.parametrize("name", SETS)
def test_a_named_set_loads_as_its_reference_table(name, measured):
    case, inputs, group, target = SETS[name]
    table = load_table(make_plan([f"case={case}", f"data={name}"]).jobs[0])
    reference = pd.read_csv(measured / f"{name}.csv")
    assert table.inputs == tuple(inputs.split(","))
    assert sorted(table.groups.value_counts()) == sorted(reference[group].value_counts())
    for column in [*table.inputs, target]:
        expected = list(np.sort(reference[column]))
        expected = expected if column == "rock_class" else approx(expected, rel=1e-4, abs=1e-5)
        assert list(np.sort(table.frame[column])) == expected


@pytest.mark.parametrize(
    ("case", "name", "columns"),
    [
        ("liquefaction", "liquefaction_spt", {"sv_eff": "sv_eff_kpa", "N160": "n1_60"}),
        ("clay_strength", "clay_su_tc304", {"su": "target", "sv_eff": "sv_eff_kpa", "LL": "ll"}),
        ("footing", "footing_capacity", {"qu": "target", "B": "width_m", "phi": "phi_deg"}),
    ],
)
def test_a_named_set_has_the_rows_and_groups_of_its_suite_table(case, name, columns, measured):
    table = load_table(make_plan([f"case={case}", f"data={name}"]).jobs[0])
    reference = pd.read_csv(measured.parent / "suite" / f"{name}.csv")
    assert list(pd.factorize(table.groups)[0]) == list(pd.factorize(reference["group"])[0])
    for column, reference_column in columns.items():
        is_given = reference[reference_column].notna().to_numpy()
        expected = list(reference[reference_column][is_given])
        assert list(table.frame[column][is_given]) == approx(expected, rel=1e-6)
    if table.classes:
        assert list(table.observed == "yes") == list(reference["target"] == "liquefied")


@pytest.mark.parametrize(
    ("name", "settings", "score", "low", "high"),
    [
        ("pda375", "model=auto", "r2", 0.76, 1),
        ("compression_index", "model=auto", "coverage", 0.87, 0.98),
        ("grc1", "model=bekker", "r2", 0.743, 0.746),
        ("grc1", "model=gwo_dnn", "r2", 0.73, 1),
        ("yinsong", "model=pca_gru", "accuracy", 0.58, 1),
        ("yinsong", "model=linear model.class_weight=balanced", "macro_recall", 0.5, 1),
        ("unsoda", "model=vg_net", "water_content", 0, 0.063),
        ("unsoda", "model=vg_brnn", "water_content", 0, 0.075),
    ],
)
def test_scores_on_the_fixed_folds(name, settings, score, low, high, measured):
    case, inputs, group, target = SETS[name]
    directory = train_run(
        "run",
        *(f"case={case}", f"data.path={measured / name}.csv", f"data.features=[{inputs}]"),
        *(f"data.group={group}", f"data.target={target}", *settings.split()),
        *("evaluation=predefined", "evaluation.column=fold"),
        f"evaluation.intervals={score == 'coverage'}",
    )
    if score == "water_content":
        assert low <= pd.read_csv(directory / "tables" / "water_content.csv")["rmse"][0] <= high
    else:
        assert low <= geoexp.load(directory).metrics["scores"]["test"][score]["value"] <= high


@pytest.fixture
def source(piles, tmp_path, monkeypatch):
    """A local server with made-up tests in the layout of pda375, and the setting that names it."""
    monkeypatch.setenv("GEOEXP_DATA_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    rows = piles.rename(columns={"W": "WM", "Ep": "EP", "Qu": "QM"}).assign(NE=10 * piles["S"])
    text = rows.to_csv(sep="\t", decimal=",", index=False)
    Path("served.md").write_text(f"```\n{text}```\n")
    digest = hashlib.sha256(Path("served.md").read_bytes()).hexdigest()
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    url = f"http://127.0.0.1:{server.server_port}/served.md"
    yield ["data=pda375", f"data.downloads=[{{file: a.md, url: '{url}', sha256: '{digest}'}}]"]
    server.shutdown()
    server.server_close()


def test_a_set_is_downloaded_once(source, piles):
    for _ in range(2):
        assert list(load_table(make_plan(source).jobs[0]).frame["S"]) == approx(list(piles["S"]))
        Path("served.md").unlink(missing_ok=True)


def test_a_download_that_differs_or_fails_says_which_file_to_put_where(source, tmp_path):
    Path("served.md").write_text("something else")
    assert "SHA-256 differs" in run_expecting_usage_error(*source)
    Path("served.md").unlink()
    assert f"served.md and save it as {tmp_path}/cache/pda375/a.md" in run_expecting_usage_error(
        *source
    )
    assert not list(Path("cache").rglob("*.md"))
