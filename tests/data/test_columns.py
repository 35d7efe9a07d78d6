"""Names, units, codes and labels: in training, and by the same schema at predict."""

import re
import shlex
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.config.data import Data
from geoexp.data.load import load_table
from geoexp.data.new_rows import read_new_rows
from geoexp.errors import UserError
from geoexp.planning.plan import make_plan
from geoexp.schema import InputSchema
from tests.data.workbooks import Percent, write_workbook
from tests.helpers import read_bundled_table, run_command, train_run, write_input_csv

GRAVITY = 9.80665


@cache
def make_job(*settings):
    return make_plan(settings).jobs[0]


def load_frame(frame, *settings):
    return load_table(make_job(write_input_csv(frame, "a.csv"), *settings))


def load_custom(columns, *settings):
    """`columns` are inputs, beside a target y and an input x of noise."""
    frame = pd.DataFrame(columns)
    noise = np.random.default_rng(0).uniform(1, 9, (2, len(frame))).round(2)
    frame = frame.assign(x=noise[0], y=noise[1])
    return load_frame(frame, "case=custom", "data.target=y", "data.group=none", *settings)


def read_for_prediction(table, rows, **settings):
    """Through JSON, as a saved model keeps its schema."""
    texts = [name for name in table.inputs if table.specs[name].text]
    categories = {name: tuple(table.frame[name].dropna().unique()) for name in texts}
    schema = InputSchema(specs=table.specs, required=table.inputs, categories=categories)
    schema = InputSchema.model_validate_json(schema.model_dump_json())
    source = rows if isinstance(rows, Path) else pd.DataFrame(rows).assign(x=5)
    return read_new_rows(source, schema, Data(**settings)).frame


def list_advised_settings(error):
    return [
        shlex.split(text)[0] for text in re.findall(r"'data\.[^']+'|data\.\S*[^\s.;]", str(error))
    ]


def make_values(low, high, row_count=20):
    return np.random.default_rng(1).uniform(low, high, row_count).round(1)


@pytest.fixture
def clean(piles):
    return piles.loc[:29, ["D", "W", "H", "S", "L", "Qu"]].astype(float)


@pytest.mark.parametrize(
    ("header", "size"),
    [
        *((header, 1) for header in ("Capacity (static)", "Q_ult", "Qu (2019)", "Qu_kN")),
        *((header, 1000) for header in ("Qu [×10³ kN]", "Qu (1000 kN)", "Qu/MN", "Qu, MN")),
        *((header, GRAVITY) for header in ("Qu (MT)", "capacity_t", "承载力（吨）")),
        *((header, GRAVITY) for header in ("Qu (PDA, tonf)", "Qu (t) at failure", "Qu in tonnes")),
    ],
)
def test_a_header_gives_the_unit_that_it_plainly_states(clean, header, size):
    rows = clean.assign(Qu=clean["Qu"] / size).rename(columns={"Qu": header})
    assert list(load_frame(rows, f"data.target={header}").observed) == approx(list(clean["Qu"]))


@pytest.mark.parametrize(
    ("header", "settings"),
    [
        ("R_t", ["data.target=R_t"]),
        ("Qu ×10³", ["data.target=Qu ×10³"]),
        ("Load (kips at failure)", ["data.target=Load (kips at failure)"]),
        ("Qu (k)", ["data.target=Qu (k)"]),
        ("Qu (103 kN)", ["data.target=Qu (103 kN)"]),
        ("Qu (tons)", []),
        ("Qu (quintals)", []),
    ],
)
def test_a_doubtful_unit_asks_for_a_setting_that_works(clean, header, settings):
    rows = clean.rename(columns={"Qu": header})
    with pytest.raises(UserError, match=re.escape(header)) as error:
        load_frame(rows, *settings)
    table = load_frame(rows, *settings, list_advised_settings(error.value)[0])
    assert list(table.observed) == list(clean["Qu"])


@pytest.mark.parametrize("header", ["Blows/in", "Blow count per inch", "N (blows/25.4 mm)"])
def test_a_blow_count_gives_the_set(clean, header):
    rows = clean.assign(S=25.4 / clean["S"]).rename(columns={"S": header})
    assert list(load_frame(rows, f"data.columns.S={header}").frame["S"]) == approx(list(clean["S"]))


def test_a_set_for_several_blows_asks_whether_it_is_their_total(clean):
    rows = clean.rename(columns={"S": "Set, last 10 blows (cm)"})
    setting = "data.columns.S=Set, last 10 blows (cm)"
    with pytest.raises(UserError, match="total") as error:
        load_frame(rows, setting)
    table = load_frame(rows, setting, list_advised_settings(error.value)[1])
    assert list(table.frame["S"]) == approx(list(clean["S"]))


def test_a_ratio_or_a_subscript_is_not_taken_for_a_column_with_a_unit(clean):
    rows = clean.assign(**{"L/D": 40.0, "D/t": 30.0, "S_min": 1.0})
    assert load_frame(rows).frame[list(clean)].to_numpy() == approx(clean.to_numpy())


def test_an_unknown_unit_does_not_let_a_default_replace_the_column():
    rows = read_bundled_table("swcc")[:60].rename(columns={"T": "T (Grad Réaumur)"})
    with pytest.raises(UserError, match=r"data\.units\.T="):
        load_frame(rows, "case=swcc")


def test_data_units_overrules_the_header_and_the_model_remembers_it(clean):
    rows = clean.assign(W=clean["W"] / GRAVITY).rename(columns={"W": "W (kN)"})
    table = load_frame(rows, "data.units.W=t")
    assert list(table.frame["W"]) == approx(list(clean["W"]))
    assert list(read_for_prediction(table, rows)["W"]) == approx(list(clean["W"]))
    assert list(read_for_prediction(table, clean)["W"]) == list(clean["W"])
    in_kilograms = read_for_prediction(table, clean.assign(W=5000), units={"W": "kg"})
    assert in_kilograms["W"].iloc[0] == approx(5 * GRAVITY)


@pytest.mark.parametrize(("header", "size"), [("Pressure head (m)", -GRAVITY), ("s (kPa)", -1)])
def test_a_negative_head_is_a_suction(header, size):
    rows = read_bundled_table("swcc")[:60]
    table = load_frame(rows.assign(s=rows["s"] / size).rename(columns={"s": header}), "case=swcc")
    assert list(table.frame["s"]) == approx(list(rows["s"]))


@pytest.mark.parametrize(
    ("trained", "scale", "new", "value", "expected"),
    [
        ("w", 1, "w (%)", 75, 75),
        ("w", 0.01, "w (%)", 30, 0.3),
        ("w%", 1, "W", 30, 30),
        ("Clay, %", 1, "clay [-]", 0.3, 30),
        ("w (%)", 1, "w", "30 %", 30),
        ("Load (kN)", 1, "load_tf", 2, 2 * GRAVITY),
        ("Load", 1, "Load (kN)", 30, 30),
        ("depth_m", 1, "Depth (ft)", 100, 30.48),
        ("N (blows/300mm)", 1, "N (blows/ft)", 30.48, 30),
        ("qc (tip) (MPa)", 1, "qc (tip) [kPa]", 30000, 30),
    ],
)
def test_new_rows_may_give_a_column_in_another_way(trained, scale, new, value, expected):
    table = load_custom({trained: scale * make_values(15, 45)})
    assert read_for_prediction(table, {new: [value]})[trained].iloc[0] == approx(expected)


@pytest.mark.parametrize(
    ("trained", "new"),
    [
        (["N(60)"], "n"),
        (["N", "n"], "n"),
        (["σ′v"], "σv"),
        (["<0.075"], ">0.075"),
        (["e"], "e_min"),
        (["e_min"], "e"),
        (["θ (100 kPa)"], "θ (10 kPa)"),
        (["log k (m/s)"], "log k (cm/s)"),
        (["qc (tip)"], "qc (shaft)"),
    ],
)
def test_a_similar_name_does_not_replace_a_missing_input(trained, new):
    columns = {name: make_values(15, 45) + index for index, name in enumerate(trained)}
    table = load_custom(columns, f"data.features=[{trained[0]},x]")
    with pytest.raises(UserError, match=f"no column for {re.escape(trained[0])}"):
        read_for_prediction(table, {new: [30]})


def test_a_unit_that_the_training_values_contradict_asks():
    table = load_custom({"Load": make_values(500, 2500)})
    with pytest.raises(UserError, match="states no unit"):
        read_for_prediction(table, {"Load (MN)": [1.5]})
    assert read_for_prediction(table, {"Load (MN)": [1.5]}, units={"Load": "-"}).iloc[0, 0] == 1.5


@pytest.mark.parametrize(
    ("word", "count"),
    [("NP", 2), ("NP", 16), ("<0.5", 3), (">50", 15), ("50/75mm", 2), ("n.b.", 1)],
)
def test_a_word_among_numbers_asks_and_data_replace_settles_it(word, count):
    columns = {"PI": [word] * count + list(make_values(5, 40, 20 - count))}
    with pytest.raises(UserError, match=f"row 2, column 'PI': '{re.escape(word)}'") as error:
        load_custom(columns)
    as_missing, as_labels = list_advised_settings(error.value)
    assert (
        load_custom(columns, as_missing, "data.features=[PI,x]").frame["PI"].count() == 20 - count
    )
    assert load_custom(columns, as_labels, "data.features=[PI,x]").specs["PI"].text
    table = load_custom(columns, as_missing.replace("null", "0"))
    assert list(read_for_prediction(table, {"PI": [word.lower(), "7"]})["PI"]) == [0, 7]


def test_data_replace_leaves_a_column_of_labels_alone():
    columns = {"side": ["L", "R", "R", "R"] * 5, "N": ["R", *range(10, 48, 2)]}
    frame = load_custom(columns, "data.replace={R:50}").frame
    assert set(frame["side"]) == {"L", "R"} and frame["N"].iloc[0] == 50


@pytest.mark.parametrize("code", [-999, -9999.0, -999.25, -99, 9999, 999.9, -32768])
def test_a_sentinel_is_missing_in_training_and_at_predict(code):
    columns = {"w": [code, *make_values(15, 45, 19)]}
    table = load_custom(columns)
    assert table.frame["w"].count() == 19
    assert read_for_prediction(table, {"w": [code]})["w"].isna().all()
    (setting,) = list_advised_settings(next(note for note in table.notes if "keeps it" in note))
    assert load_custom(columns, setting).frame["w"].iloc[0] == code


@pytest.mark.parametrize(("value", "low", "high"), [(999, 300, 2500), (-99, -80, 200), (-1, 0, 5)])
def test_a_measurement_that_looks_like_a_sentinel_is_kept(value, low, high):
    table = load_custom({"q": [value, *make_values(low, high, 19)]})
    assert table.frame["q"].iloc[0] == value
    assert read_for_prediction(table, {"q": [value]})["q"].iloc[0] == value


@pytest.mark.parametrize("cell", ["－", "—", "―", "／", "#DIV/0!", "N/A"])
def test_placeholders_are_missing(cell):
    assert load_custom({"w": [cell, *make_values(15, 45, 19)]}).frame["w"].count() == 19


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["NA", "SA", "EU", "AF"], {"NA", "SA", "EU", "AF"}),
        (["Na", "Ca", "K", "Ca"], {"Na", "Ca", "K"}),
        (["NA", "clay", "Clay ", "clay"], {"clay"}),
        (["1.0", "2.0", "2", "n/a"], {"1", "2"}),
    ],
)
def test_labels_are_unified_and_na_among_codes_is_one(cells, expected):
    settings = ["data.categorical=[kind]"] if cells[0] == "1.0" else []
    table = load_custom({"kind": cells * 5}, "data.features=[kind,x]", *settings)
    assert set(table.frame["kind"].dropna()) == expected
    new = read_for_prediction(table, {"kind": cells * 5})
    assert list(new["kind"].fillna("")) == list(table.frame["kind"].fillna(""))


def test_numeric_labels_stay_as_typed():
    labels = ["1.0", "1.1", "1.10", "02", "2"]
    table = load_custom({"zone": labels * 4}, "data.target=zone", "data.task=classification")
    assert table.classes == tuple(sorted(labels))


def test_a_text_code_among_numeric_identifiers_makes_them_labels():
    table = load_custom({"rig": np.repeat(["7", "12", "31", "XR2"], 5)}, "data.features=[rig,x]")
    assert set(table.frame["rig"]) == {"7", "12", "31", "XR2"}


def test_a_subclass_is_its_class():
    rows = read_bundled_table("tbm")
    expected, is_third = list(rows["rock_class"]), rows["rock_class"] == "III"
    rows.loc[is_third, "rock_class"] = np.resize(["IIIa", "Ⅲb", "III-1", "3a"], is_third.sum())
    table = load_frame(rows, "case=tbm")
    assert list(table.observed) == expected and any("IIIa as III" in n for n in table.notes)


NAMES = [
    "w", "W", "Gravel", "qc (tip)", "qc (shaft)", "N(20)", "n", "pF", "σ′v", "σv", "含水率",
    "e_min", "Q_t", "D/t", "log k", "<0.075", "a, b", "predicted", "θ (33 kPa)", "T", "h",
]  # fmt: skip
STYLES = [
    "{}", "{}", "{} (kN)", "{} [%]", "{} %", "{}%", "{}, %", "{}_m", "{} (10³ kN)", "{} [-]",
    "{} (tons)", "{} (blargs)", "{}/MPa", "{} in kg/cm2", "{} (pF)", "{} (°C)",
]  # fmt: skip


def write_arbitrary_table(seed):
    """A file with arbitrary headers and cell formats. Returns its path, and the values shown."""
    rng = np.random.default_rng(seed)
    path = ["a.csv", "a.xlsx", "a.csv", "a.ods", "a.csv", "a.xls"][seed % 6]
    names = rng.choice(NAMES, 4)
    headers = [str(rng.choice(STYLES)).format(name) for name in names]
    values = rng.uniform(3, 90, (24, 4)).round(1)
    target = (values @ [1, 2, -1, 0.5] + 200).round(6)
    mark = "," if seed % 4 == 0 else "."

    def format_text(value, suffix=""):
        return str(value).replace(".", mark) + suffix

    formats = [format_text, lambda value: format_text(value, "%")]
    formats += [lambda value: format_text(value, " kPa")]
    if path != "a.csv":
        formats += [float, float, lambda value: Percent(value / 100)]
    columns = [list(map(formats[rng.integers(len(formats))], column)) for column in values.T]
    rows = [[*headers, "y"], *zip(*columns, map(format_text, target), strict=True)]
    if path == "a.csv":
        pd.DataFrame(rows).to_csv(path, sep=";", header=False, index=False)
    else:
        escape = (lambda text: text.replace("<", "&lt;")) if path == "a.ods" else str
        write_workbook(path, [list(map(escape, rows[0])), *rows[1:]])
    return path, values, target


@pytest.mark.parametrize("seed", range(24))
def test_training_and_predict_read_the_values_that_any_file_shows(seed):
    path, values, _ = write_arbitrary_table(seed)
    settings = ["case=custom", f"data.path={path}", "data.target=y", "data.group=none"]
    table = load_table(make_job(*settings))
    assert table.frame[list(table.inputs)].to_numpy() == approx(values)
    assert read_for_prediction(table, Path(path)).to_numpy() == approx(values)


@pytest.mark.parametrize("seed", range(100, 103))
def test_a_saved_model_gives_its_own_values_on_its_training_file(seed):
    path, _, target = write_arbitrary_table(seed)
    settings = ["case=custom", f"data.path={path}", "data.target=y", "model=linear"]
    run = train_run("run", *settings, "evaluation=holdout", "evaluation.intervals=false")
    rows = run_command("predict", run, path).rows
    assert list(rows["predicted"]) == approx(target, rel=1e-3) and rows["in_range"].all()


def test_predict_takes_the_reading_settings_and_answers_every_row():
    rng = np.random.default_rng(0)
    kind, load = np.resize([1, 2, 3], 30), rng.uniform(100, 900, 30).round()
    rows = pd.DataFrame({"soil type": kind, "Load (kN)": load})
    rows["y"] = np.array([0, 50, 10, 30])[kind] + load / 10
    settings = ["case=custom", write_input_csv(rows, "a.csv"), "data.target=y", "model=linear"]
    run = train_run("run", *settings, "data.categorical=[soil type]", "data.replace={none:0}")
    lines = ["case,soil type,F", "Mean,2,0.5", "Seismic,,", "Maximum,1.0,X", "Total,3,none"]
    Path("new.csv").write_text("\n".join(lines))
    reading = ["data.columns.Load=F", "data.units.F=MN", "data.replace={X:0.8}"]
    answers = run_command("predict", run, "new.csv", *reading).rows.set_index("case")
    assert list(answers.index) == ["Mean", "Seismic", "Maximum", "Total"]
    assert list(answers["predicted"].drop("Seismic")) == approx([60, 130, 30], rel=0.01)
    assert "missing" in answers.loc["Seismic", "reason"]
