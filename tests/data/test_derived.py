import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.errors import UserError
from tests.data.loading import load_frame
from tests.helpers import read_bundled_table, run_command, train_run, write_input_csv


@pytest.fixture
def rows():
    rng = np.random.default_rng(4)
    sv, ratio = rng.uniform(40, 200, 40).round(), rng.uniform(1, 4, 40)
    sp = (sv * ratio).round()
    columns = {"depth (m)": rng.uniform(1, 40, 40).round(1), "sv (kPa)": sv, "sp (kPa)": sp}
    soil = np.where(np.arange(40) % 4, "Clay", "Peat")
    return pd.DataFrame(columns | {"soil": soil, "y": 10 * sp / sv + rng.normal(0, 0.2, 40)})


def test_the_saved_model_computes_derived_columns_in_the_training_units(rows):
    formulas = 'data.derived_columns={ratio:"sp/sv",OCR:"max(ratio,1)"}'
    settings = ["data.target=y", "data.features=[OCR]", formulas, "model=linear"]
    train_run("run", "case=custom", write_input_csv(rows, "a.csv"), *settings)
    new_rows = pd.DataFrame({"sv (kPa)": [100, 50], "sp (MPa)": [0.2, 0.15], "OCR": 1})
    new_rows.to_csv("new.csv", index=False)
    assert list(run_command("predict", "run", "new.csv").rows["predicted"]) == approx(
        [20, 30], 0.02
    )


def test_a_column_made_from_the_target_is_never_an_input(rows):
    formulas = 'data.derived_columns={a:"y/sv",b:"a+depth"}'
    assert load_frame(rows, formulas).inputs == ("depth (m)", "sv (kPa)", "sp (kPa)", "soil")
    with pytest.raises(UserError, match=r"'b' cannot be an input.*computed from y"):
        load_frame(rows, formulas, "data.features=[sv,b]")


def test_a_derived_target_does_not_take_its_sources_as_inputs(rows):
    formula = 'data.derived_columns={ratio:"y/sv"}'
    table = load_frame(rows, formula, target="ratio")
    assert list(table.observed) == approx(list(rows["y"] / rows["sv (kPa)"]))
    assert table.inputs == ("depth (m)", "sp (kPa)", "soil")
    with pytest.raises(UserError, match="only learn that formula"):
        load_frame(rows, formula, "data.features=[y,sv]", target="ratio")


def test_a_row_outside_a_formulas_domain_is_reported(rows):
    rows.loc[3, "sv (kPa)"] = 0
    table = load_frame(rows, 'data.derived_columns={OCR:"sp/sv"}')
    assert table.frame["OCR"].isna().sum() == 1
    assert any(note.startswith("OCR has no value on row 5") for note in table.notes)


def test_a_filter_keeps_row_numbers_and_skips_the_cells_of_other_rows(rows):
    rows = rows.astype({"sp (kPa)": str})
    rows.loc[0, "sp (kPa)"] = "disturbed"
    table = load_frame(rows, 'data.filter=depth < 30 and soil == "clay"')
    expected = rows.index[(rows["depth (m)"] < 30) & (rows["soil"] == "Clay")]
    assert list(table.frame.index) == list(expected + 2)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("data.filter=dept < 30", "Did you mean 'depth'"),
        ("data.filter=depth + 1", "not a condition"),
        ("data.filter=depth > 99", "no row"),
        ('data.filter=soil == "cley"', "Did you mean 'Clay'"),
        ('data.derived_columns={a:"soil*2"}', "data.derived_columns.a"),
        ('data.derived_columns={y:"y*2"}', "reads y itself"),
    ],
)
def test_a_faulty_expression_names_its_cause(rows, setting, message):
    with pytest.raises(UserError, match=message):
        load_frame(rows, setting)


def test_a_case_rule_fills_empty_cells_but_never_reads_the_target():
    rows = read_bundled_table("pressuremeter")
    blanked = rows.assign(Es=rows["Es"].mask(rows.index < 3))
    table = load_frame(blanked, "case=pressuremeter", target=None)
    assert list(table.frame["Es"][:3]) == approx(list(((1 + rows["e"]) / rows["a"])[:3]))
    table = load_frame(blanked, "case=pressuremeter", target="a")
    assert table.frame["Es"].isna().sum() == 3
