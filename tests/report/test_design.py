from dataclasses import replace

import numpy as np
import pandas as pd
from pytest import approx

from geoexp.report.finding import write_finding
from geoexp.report.grouping import compare_runs
from geoexp.storage.record import read_record
from tests.helpers import ROOT, train_run, write_input_csv
from tests.report.helpers import load_section


def test_new_sites_and_the_best_model_for_design_are_in_the_table_and_the_finding(piles):
    # With single piles as the groups, the evaluation's split divides sites.
    common = ["case=pile", write_input_csv(piles, "piles.csv"), "data.group=none"]
    runs = [train_run(name, *common, f"model={name}") for name in ("linear", "danish")]
    section, records = load_section(*runs), [read_record(run).metrics for run in runs]
    table = pd.DataFrame(section.main_table.rows, columns=section.main_table.flat_header)
    expected = [record.new_sites.scores["r2"].value for record in records]
    assert list(table["New sites R²"].astype(float)) == approx(expected, abs=5e-4)
    ratios = [record.design.phi / record.design.bias for record in records]
    assert list(table["New sites φ/λ"].astype(float)) == approx(ratios, abs=5e-3)
    winner = records[np.argmax(ratios)]
    assert f"φ/λ of {max(ratios):.2f}" in section.finding and "on new sites" in section.finding
    assert f"{winner.design.phi:.2f} for ‘{winner.model}’" in " ".join(section.methods)
    (design,) = (table for table in section.tables if table.name == "design")
    assert f"{records[0].design.exceeded} of {records[0].design.rows}" in design.rows[0]

    # The most accurate model is not the best for design once its φ is cut.
    (comparison,) = compare_runs([read_record(run) for run in runs])
    best, other = comparison.rank_entries()
    metrics = best.records[0].metrics
    metrics = metrics.model_copy(update={"design": metrics.design.model_copy(update={"phi": 0.05})})
    best.records[0] = replace(best.records[0], metrics=metrics)
    finding = write_finding(comparison)
    assert f"For design, {other.label} is best" in finding
    assert f"{best.label} has a φ of 0.05" in finding


def test_the_phi_of_release_0_1_0_is_marked_and_never_recommended():
    section = load_section(ROOT / "tests/saved/format1/pile_danish")
    (design,) = (table for table in section.tables if table.name == "design")
    assert "superseded" in design.rows[0][1] and "φ" not in section.finding
