"""Headers, notes and rows of statistics, around and within a table."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from geoexp.config.data import Data
from geoexp.data.readers.files import open_file
from geoexp.errors import UserError

BODY = "K1,31.5,48,22\nK2,27.0,41,19\nK3,44.2,63,27\n"


def open_text(text, **settings):
    Path("a.csv").write_text(text, encoding="utf-8")
    return open_file(Path("a.csv"), Data(**settings), 200_000, lambda table: True)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        (",%,%,%\nid,w,LL,PL", "id|w (%)|LL (%)|PL (%)"),
        ("id,w,LL,PL\nUnit,[%],-,(10³ kN)", "id|w (%)|LL|PL (10³ kN)"),
        ("id,w,LL,PL\n\n,%,%,%", "id|w (%)|LL (%)|PL (%)"),
        ("id,w,LL,PL\n--,---,---,---\n,%,%,%", "id|w (%)|LL (%)|PL (%)"),
        ("id,s,h,t", "id|s|h|t"),
        ("id,s,h,t\n,kPa,m,s", "id|s (kPa)|h (m)|t (s)"),
        ("id,w,Limits,\n,,LL,PL", "id|w|LL|PL"),
        ("id,w,Limits (%),\n,,LL,PL", "id|w|LL (%)|PL (%)"),
        ("id,Tests,,\n,w,LL,PL\n,%,%,%", "id|w (%)|LL (%)|PL (%)"),
        (",,Cone,Cup\nid,w,LL,LL", "id|w|Cone LL|Cup LL"),
        ("id,w,Passing,\n,,2,0.075", "id|w|2|0.075"),
        ("soil,1 kPa,33 kPa,1500 kPa", "soil|1 kPa|33 kPa|1500 kPa"),
        ("soil,e,10,33", "soil|e|10|33"),
        ("Depth (m),4.5,Rig,B\nid,w,LL,PL", "id|w|LL|PL"),
        ("Job,Quay,Shift,2\nRig,B,Days,14\n\nid,w,LL,PL", "id|w|LL|PL"),
        (
            "土工试验成果表\n编号,含水率,液限,塑限\n,（%）,（%）,（%）",
            "编号|含水率 (%)|液限 (%)|塑限 (%)",
        ),
        ("id,w,w,LL", "id|w #1|w #2|LL"),
    ],
)
def test_the_header_is_detected_and_joined(head, expected):
    table = open_text(f"{head}\n{BODY}")
    assert list(table.headers) == expected.split("|")
    assert list(table.text.iloc[:, 0]) == ["K1", "K2", "K3"]


@pytest.mark.parametrize("first_row", ["K0,NP,NP,NP", "K0,,,", "K0,,39,", "K0,<5,n/a,-"])
def test_an_incomplete_first_row_is_data(first_row):
    table = open_text(f"id,w,LL,PL\n{first_row}\n{BODY}")
    assert list(table.headers) == ["id", "w", "LL", "PL"] and len(table.text) == 4


def test_a_preamble_as_wide_as_the_table_is_not_its_header():
    table = open_text("Hole;B4\nRig no.;3\n\nSample;LL\nA;40,5\nB;52\nC;38\n")
    assert list(table.headers) == ["Sample", "LL"] and table.preamble == ["Hole B4", "Rig no. 3"]


def test_a_table_without_names_asks_for_its_header():
    with pytest.raises(UserError, match=r"data\.header"):
        open_text(BODY)


def test_repeated_headers_and_notes_are_left_out_and_rows_with_only_an_id_are_kept():
    head = "id,w,LL,PL\n,%,%,%\n"
    text = f"{head}{BODY}K4,,,\nSamples from the second borehole\n{head}{BODY}Extra,,,\n"
    table = open_text(text + "Checked by:,AB\n\nDraft\n")
    assert list(table.text["id"]) == ["K1", "K2", "K3", "K4", "K1", "K2", "K3", "Extra"]


def make_samples(seed, row_count=24):
    rng = np.random.default_rng(seed)
    columns = {"w": rng.uniform(15, 60, row_count), "su": rng.lognormal(4, 0.6, row_count)}
    frame = pd.DataFrame(columns | {"e": rng.uniform(0.5, 1.4, row_count)}).round(2)
    return frame.set_axis(pd.Index([f"B{index}" for index in range(row_count)], name="id"))


@pytest.mark.parametrize(
    "labels",
    [
        {"sum": "Summe"},
        {"sum": ""},
        {"mean": "Média"},
        {"min": "最小值", "max": "最大值", "mean": "平均值", "std": "标准差"},
        {"count": "n", "mean": "Среднее", "skew": "Асимметрия", "median": "Медиана"},
        {"max": "Max."},
    ],
)
@pytest.mark.parametrize("dialect", [{}, {"sep": ";", "decimal": ","}])
def test_statistics_are_left_out_under_any_label(labels, dialect):
    samples = make_samples(len(labels))
    footer = samples.agg(list(labels)).round(2).rename(labels)
    table = open_text(pd.concat([samples, footer]).rename_axis("id").to_csv(**dialect))
    assert list(table.text["id"]) == list(samples.index)
    assert "statistics" in table.notes[0]


def test_a_total_needs_no_label_column():
    samples = make_samples(0)
    rows = pd.concat([samples, samples.agg(["sum"]).round(2)])
    assert len(open_text(rows.to_csv(index=False)).text) == len(samples)


def test_the_mean_under_each_site_is_left_out():
    sites = [make_samples(seed, 8) for seed in range(3)]
    parts = [pd.concat([rows, rows.agg(["mean"]).round(2).set_axis(["Moy."])]) for rows in sites]
    table = open_text(pd.concat(parts).rename_axis("id").to_csv())
    assert list(table.text["id"]) == list(pd.concat(sites).index)


def test_the_total_under_a_large_table_is_left_out():
    samples = make_samples(0, 6000)
    rows = pd.concat([samples, samples.agg(["sum"]).round(2)]).rename_axis("id")
    assert len(open_text(rows.to_csv()).text) == 6000


@pytest.mark.parametrize("label", ["Total", "Mean", "SD", "Maximum"])
def test_no_row_of_data_is_left_out_for_its_name(label):
    for seed in range(8):
        samples = make_samples(seed).rename({"B23": label})
        assert len(open_text(samples.to_csv()).text) == len(samples)
