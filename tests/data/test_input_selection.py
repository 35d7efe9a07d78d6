import numpy as np
import pandas as pd
import pytest

from geoexp.errors import UserError
from tests.data.loading import load_frame, load_settings

ROW_COUNT = 60


@pytest.fixture
def rows():
    rng = np.random.default_rng(2)
    return pd.DataFrame(
        {
            "e": rng.uniform(0.5, 1.6, ROW_COUNT).round(2),
            "qt (kPa)": rng.uniform(600, 2500, ROW_COUNT).round(),
            "sv (kPa)": rng.uniform(30, 300, ROW_COUNT).round(),
            "y": rng.lognormal(3.5, 0.5, ROW_COUNT).round(1),
        }
    )


LEAKS = {
    "logarithm": lambda t: np.log10(t["y"]).round(2),
    "root": lambda t: np.sqrt(t["y"]).round(1),
    "other unit": lambda t: (t["y"] / 6.895).round(1),
    "saturating": lambda t: (t["y"] / (30 + t["y"])).round(2),
    "logarithm with a typing error": lambda t: np.log(t["y"]).round(2) + (t.index == 7),
    "ratio": lambda t: (t["y"] / t["sv (kPa)"]).round(2),
    "percentage": lambda t: (100 * t["y"] / t["qt (kPa)"]).round(1),
    "ratio to 1 + e": lambda t: (t["y"] / (1 + t["e"])).round(1),
    "product with porosity": lambda t: (t["y"] * t["e"] / (1 + t["e"])).round(1),
    "cone factor": lambda t: ((t["qt (kPa)"] - t["sv (kPa)"]) / t["y"]).round(1),
    "difference": lambda t: (t["sv (kPa)"] - t["y"]).round(),
    "consistency": lambda t: pd.cut(t["y"], [0, 25, 50, 999], labels=["soft", "firm", "stiff"]),
}


@pytest.mark.parametrize("kind", LEAKS)
def test_a_column_computed_from_the_target_is_no_input(rows, kind):
    rows.insert(0, "x", LEAKS[kind](rows))
    table = load_frame(rows)
    assert table.inputs == ("e", "qt (kPa)", "sv (kPa)")
    assert any("'x'" in note and "data.features" in note for note in table.notes)


def test_a_name_can_show_the_leak_and_data_features_overrules_it(rows):
    rows = rows.rename(columns={"y": "su"}).assign(**{"su/p0": rows["e"][::-1].to_numpy()})
    assert "su/p0" not in load_frame(rows, target="su").inputs
    assert load_frame(rows, "data.features=[e,su/p0]", target="su").inputs == ("e", "su/p0")


def test_finer_copies_of_the_classes_are_no_inputs(rows):
    rating = np.random.default_rng(0).permutation(np.linspace(21, 80, ROW_COUNT)).round()
    classes = pd.cut(rating, [20, 40, 60, 80], labels=["IV", "III", "II"]).astype(str)
    subclasses = classes + np.where(rows.index % 2, "a", "b")
    table = load_frame(rows.assign(y=classes, RMR=rating, zone=subclasses))
    assert table.inputs == ("e", "qt (kPa)", "sv (kPa)")


def test_strong_measured_inputs_are_kept(rows):
    rng = np.random.default_rng(3)
    depth, blows = np.arange(1, ROW_COUNT + 1), rng.integers(3, 40, ROW_COUNT)
    kind = rng.integers(0, 3, ROW_COUNT)
    for name, values, y in (
        ("Depth", depth, 5 * depth + rng.normal(0, 1, ROW_COUNT)),
        ("N", blows, 6 * blows + rng.normal(0, 2, ROW_COUNT)),
        (
            "soil",
            np.array(["peat", "clay", "till"])[kind],
            30 * kind + rng.normal(20, 3, ROW_COUNT),
        ),
        ("Rigidity index", 50 * (1 + kind), rows["y"]),
        ("y (initial)", rows["y"], rows["y"] * rng.lognormal(0, 0.05, ROW_COUNT)),
    ):
        changed = rows.assign(**{name: values, "y": np.round(y, 1)})
        assert len(load_frame(changed).inputs) == 4, name


def test_no_input_of_the_measured_tables_is_dropped(measured):
    paths = sorted((measured.parent / "suite").glob("*.csv"))
    assert len(paths) == 13
    for path in paths:
        table = load_settings("case=custom", f"data.path={path}", "data.target=target")
        assert list(table.inputs) == list(pd.read_csv(path, nrows=0).columns[:-3]), path.name


def test_class_codes_need_a_task_and_counts_do_not(rows):
    rows["y"] = rows.index % 4
    with pytest.raises(UserError, match=r"0, 1, 2, 3\. Set data\.task=classification"):
        load_frame(rows)
    assert load_frame(rows, "data.task=classification").classes == ("0", "1", "2", "3")
    assert load_frame(rows.rename(columns={"y": "Blows"}), target="Blows").classes == ()


def test_rows_without_any_input_are_left_out(rows):
    rows.iloc[[4, 9], :3] = np.nan
    table = load_frame(rows)
    assert len(table.frame) == ROW_COUNT - 2 and "Left out rows 6, 11: no input." in table.notes


def test_many_incomplete_inputs_share_one_note(rows):
    rows["w"] = rows["e"].sample(frac=1, random_state=0).to_numpy()
    for count, name in enumerate(["e", "qt (kPa)", "sv (kPa)", "w"], 1):
        rows.loc[10 * count : 11 * count - 1, name] = np.nan
    (note,) = (note for note in load_frame(rows).notes if "filled" in note)
    assert note.endswith("e on 1, qt (kPa) on 2, sv (kPa) on 3, w on 4 rows.")
