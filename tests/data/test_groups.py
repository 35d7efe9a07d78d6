import numpy as np
import pandas as pd
import pytest

import geoexp
from geoexp.data.column_names import classify_column
from geoexp.data.replicates import find_replicates
from tests.data.loading import load_frame
from tests.helpers import run_command, train_run, write_input_csv


@pytest.fixture
def rows():
    """Six sites, whose target depends on nothing but the site."""
    rng = np.random.default_rng(1)
    sites = np.arange(48) // 8
    inputs = {"w": rng.uniform(15, 60, 48).round(1), "LL": rng.uniform(30, 90, 48).round()}
    y = rng.uniform(20, 200, 6)[sites] + rng.normal(0, 2, 48)
    return pd.DataFrame(inputs | {"y": y.round(1), "site": sites})


def test_names_of_sites_and_boreholes_are_recognized():
    names = """Site No.|SITE_ID|siteName|Name of site|Test site|Project code|Job number|Location
        |B.H. No.|Bore hole|Exploratory hole|CPT ID|Data source|Bohrungsnummer|Projekt-Nr.
        |N° sondage|Nom du site|Nº de sondeo|Código do furo|Sondaj No|Номер скважины|Nr otworu
        |钻孔编号|工程名称|現場名|시추공번호"""
    assert [n for n in names.split("|") if classify_column(n.strip(), [], True) is None] == []


def test_measurements_with_similar_names_are_not_labels():
    names = """Site class|Site period|Hole diameter|Borehole depth|Project type|SPT N|Soil|Soil name
        |Group index|Test type|No. of samples|Rigidity index|Sort|Core recovery|Blow no|Slope"""
    for name in map(str.strip, names.split("|")):
        assert classify_column(name, [], True) is None
        assert classify_column(name, ["clay", "sand"], False) is None


def test_a_site_effect_earns_no_score(rows):
    settings = ["case=custom", write_input_csv(rows, "a.csv"), "data.target=y", "model=rf"]
    metrics = geoexp.load(train_run("run", *settings, "evaluation.intervals=false")).metrics
    assert metrics["data"]["groups"] == 6 and metrics["scores"]["test"]["r2"]["value"] < 0


def test_each_decision_is_reported_and_can_be_overruled(rows):
    table = load_frame(rows)
    assert table.inputs == ("w", "LL")
    assert all(key in " ".join(table.notes) for key in ("data.group=none", "data.features"))
    table = load_frame(rows, "data.group=none", "data.features=[w,site]")
    assert table.inputs == ("w", "site") and table.groups.nunique() == 48


def test_the_project_is_preferred_to_the_borehole_unless_there_is_one(rows):
    rows = rows.assign(Ref=[f"BH-{index // 4}" for index in rows.index])
    assert load_frame(rows).group_column == "site"
    table = load_frame(rows.assign(site=1))
    assert (table.group_column, table.groups.nunique(), table.inputs) == ("Ref", 12, ("w", "LL"))


def test_blank_labels_are_filled_down_or_form_one_group(rows):
    names = rows["site"].map("Yard {}".format)
    first_only = load_frame(rows.assign(site=names.where(rows.index % 8 == 0)))
    assert list(first_only.groups) == list(names)
    scattered = load_frame(rows.assign(site=names.where(rows.index % 16 != 3)))
    assert scattered.groups.nunique() == 7


@pytest.mark.parametrize("header", ["Chainage (m)", "里程"])
def test_neighbouring_chainages_stay_together(rows, header):
    positions = np.random.default_rng(0).permutation(48) * 25 + 900
    stations = [f"DK{position // 1000}+{position % 1000:03}" for position in positions]
    column = positions if header.isascii() else stations
    table = load_frame(rows.drop(columns="site").assign(**{header: column}))
    in_order = table.groups.iloc[np.argsort(positions)]
    assert (in_order != in_order.shift()).sum() == table.groups.nunique() == 7
    assert table.inputs == ("w", "LL")


def test_a_coefficient_of_consolidation_is_no_chainage(rows):
    assert "ch" in load_frame(rows.assign(ch=rows["w"][::-1].to_numpy() / 7)).inputs


@pytest.mark.parametrize(("input_count", "scatter"), [(2, 0.003), (3, 0.005), (8, 0.01)])
def test_near_replicates_stay_together_and_other_rows_apart(input_count, scatter):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        specimens = np.repeat(rng.uniform(20, 60, (20, input_count)), 3, axis=0)
        codes = find_replicates(
            pd.DataFrame(specimens * rng.lognormal(0, scatter, specimens.shape))
        )
        assert (codes.reshape(20, 3) == codes[::3, None]).all() and codes.max() >= 14
        assert find_replicates(pd.DataFrame(rng.uniform(20, 60, (500, input_count)))).max() == 499


def test_a_group_that_is_also_an_input_stays_numeric(rows):
    magnitudes = 6 + rows["site"] * 0.4
    rows = rows.assign(M=magnitudes, y=(30 * magnitudes + rows["w"] / 10).round(1))
    settings = ["data.target=y", "data.features=[M,w]", "data.group=M", "model=linear"]
    train_run("run", "case=custom", write_input_csv(rows, "a.csv"), *settings)
    pd.DataFrame({"M": [6.2, 7.7], "w": 30}).to_csv("new.csv", index=False)
    predicted = run_command("predict", "run", "new.csv").rows["predicted"]
    assert list(predicted) == pytest.approx([189, 234], abs=1.5)


def test_a_piles_site_is_detected_under_any_name(piles):
    table = load_frame(piles.rename(columns={"site": "Baustelle Nr."}), target=None)
    assert list(table.sites) == list(table.groups) == list(piles["site"])


def test_sites_depend_neither_on_pile_names_nor_on_rounded_rams(piles):
    piles = piles.drop(columns="site")
    expected = pd.factorize(piles["W"])[0]
    jitter = np.random.default_rng(0).uniform(-0.4, 0.4, len(piles)).round(1)
    for changed in (piles.assign(pile=piles.index % 9), piles.assign(W=piles["W"] + jitter)):
        assert list(pd.factorize(load_frame(changed, target=None).sites)[0]) == list(expected)
