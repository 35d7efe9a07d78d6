import csv
import io
import random
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from geoexp.data.ags.parser import parse_groups
from geoexp.data.ags.refusals import find_refusals
from geoexp.errors import UserError
from tests.data.loading import load_settings
from tests.helpers import run_command, run_expecting_usage_error, train_run

HOLES = ["H1", "H2", "H3", "H4"]


def format_group(name, headings, rows):
    """Each of `headings` is NAME, NAME:unit or NAME:unit:type."""
    fields = [[*heading.split(":"), "", ""][:3] for heading in headings.split()]
    names, units, types = zip(*fields, strict=True)
    lines = [["GROUP", name], ["HEADING", *names], ["UNIT", *units], ["TYPE", *types]]
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([*lines, *(["DATA", *row] for row in rows)])
    return text.getvalue() + "\r\n"


def make_groups(project="P7", unit="kPa", scale=1):
    """Triaxial tests at 2, 5 and 8 m. SPTs at 1.5, 2.75 and 6 m, and a refusal at 8 m."""
    tests = [
        (hole, depth, f"U{depth}", depth + 0.1, (10 * depth + index) * scale)
        for index, hole in enumerate(HOLES)
        for depth in (2, 5, 8)
    ]
    blows = [(1.5, 4, 450), (2.75, 9, 450), (6, 20, 450), (8, 50, 260)]
    spts = [(hole, depth, n + i, pen) for i, hole in enumerate(HOLES) for depth, n, pen in blows]
    contents = [("H1", 2, "U2", 2.4, 31), ("H1", 2.1, "D3", 2.1, 99), ("H1", 5.3, "D4", "", 27)]
    strata = [(hole, *stratum) for hole in HOLES for stratum in ((0, 5.1, 201), (5.1, 9, 220))]
    sample = "LOCA_ID SAMP_TOP:m SAMP_REF SPEC_DPTH:m"
    return {
        "PROJ": format_group("PROJ", "PROJ_ID PROJ_NAME", [(project, f'The "{project}", quay')]),
        "LOCA": format_group("LOCA", "LOCA_ID LOCA_GL:m", zip(HOLES, range(10, 14), strict=True)),
        "GEOL": format_group("GEOL", "LOCA_ID GEOL_TOP:m GEOL_BASE:m GEOL_LEG::PA", strata),
        "ISPT": format_group("ISPT", "LOCA_ID ISPT_TOP:m ISPT_NVAL ISPT_NPEN:mm", spts),
        "LNMC": format_group("LNMC", f"{sample} LNMC_MC:%", contents),
        "TRIT": format_group("TRIT", f"{sample} TRIT_CU:{unit}", tests),
    }


def write_groups(path, groups, *omitted):
    Path(path).parent.mkdir(exist_ok=True)
    text = "".join(text for name, text in groups.items() if name not in omitted)
    Path(path).write_text(text, newline="")
    return path


def load_ags(path, *settings):
    return load_settings("case=custom", f"data.path={path}", "data.target=TRIT_CU", *settings)


def test_headings_join_by_sample_depth_stratum_and_hole():
    features = "data.features=[depth,ISPT_NVAL,LNMC_MC,GEOL_LEG,LOCA_GL]"
    table = load_ags(write_groups("a.ags", make_groups()), features, "data.within=1")
    first_hole = table.frame[:3]
    assert list(first_hole["depth (m)"]) == [2.1, 5.1, 8.1]
    assert list(first_hole["ISPT_NVAL"]) == approx([4, 20, np.nan], nan_ok=True)
    assert list(first_hole["LNMC_MC (%)"]) == approx([31, 27, np.nan], nan_ok=True)
    assert list(first_hole["GEOL_LEG"]) == ["201", "220", "220"]
    assert list(table.frame["LOCA_GL (m)"][::3]) == [10, 11, 12, 13]
    assert list(table.groups[::3]) == HOLES and table.specs[table.target].unit == "kPa"
    assert "LNMC_MC matched 2 of 12 rows: 1 from the same sample, 1 within" in " ".join(table.notes)


def test_projects_are_the_groups_and_their_holes_stay_apart():
    write_groups("sites/a.ags", make_groups())
    write_groups("sites/b.AGS", make_groups("P8", "MPa", 0.001), "ISPT")
    table = load_ags("sites", "data.features=[depth,ISPT_NVAL]", "data.within=1")
    assert list(table.groups) == ["P7"] * 12 + ["P8"] * 12
    assert list(table.observed[12:]) == approx(list(table.observed[:12]))
    assert table.frame["ISPT_NVAL"][12:].isna().all()
    assert load_ags("sites", "data.group=LOCA_ID").groups.nunique() == 8


def test_the_files_of_one_project_join_and_repeat_no_row():
    field = write_groups("field.ags", make_groups(), "TRIT")
    draft = write_groups("draft.ags", make_groups(), "ISPT")
    final = write_groups("final.ags", make_groups(), "ISPT")
    table = load_ags(
        f"[{field},{draft},{final}]", "data.features=[depth,ISPT_NVAL]", "data.within=1"
    )
    assert len(table.frame) == 12 and table.frame["ISPT_NVAL"].count() == 8


@pytest.mark.parametrize(
    ("dates", "scale"), [(("2021-03-01", "2020-12-31"), 1), (("", ""), 2), (("2020-01-02",) * 2, 2)]
)
def test_the_last_issue_of_a_project_replaces_the_values_that_it_revises(dates, scale):
    for name, date, factor in zip("ab", dates, (1, 2), strict=True):
        transmission = {"TRAN": format_group("TRAN", "TRAN_ISNO TRAN_DATE", [(1, date)])}
        write_groups(f"issues/{name}.ags", transmission | make_groups(scale=factor))
    table = load_ags("issues")
    expected = [scale * (10 * depth + index) for index in range(4) for depth in (2, 5, 8)]
    assert list(table.observed) == expected
    assert any("12 value(s) that a later issue" in note for note in table.notes)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ({"REP": "N=50 (6,7/9,12,16,13)", "NVAL": "50"}, False),
        ({"REP": "N=30 (25 for 35mm/7,7,8,8)"}, False),
        ({"REP": "4/9", "NPEN": "300", "NVAL": "9"}, False),
        ({"PEN1": "150", "PEN2": "150", "PEN3": "150"}, False),
        ({"PEN1": "35", "PEN3": "150", "PEN5": "150", "NPEN": "335"}, False),
        ({"REP": "N=50 (9,10/50 for 225mm)", "NVAL": "50"}, True),
        ({"REP": "50/215", "NVAL": "50"}, True),
        ({"REP": "Refusal", "NVAL": "100"}, True),
        ({"NVAL": ">50"}, True),
        ({"NPEN": "380", "NVAL": "50"}, True),
        ({"PEN1": "75", "PEN2": "75", "PEN3": "75", "PEN4": "20", "NVAL": "158"}, True),
    ],
)
def test_refusals_are_told_from_complete_tests(cells, expected):
    assert find_refusals(pd.DataFrame([cells]).add_prefix("ISPT_"), {}).item() is expected


def test_a_run_writes_its_join_and_predicts_for_new_holes():
    path = write_groups("a.ags", make_groups())
    settings = ["data.target=TRIT_CU", "data.features=[depth,ISPT_NVAL]", "data.within=1"]
    train_run("run", "case=custom", f"data.path={path}", *settings, "model=linear")
    joined = pd.read_csv("run/tables/ags_join.csv")
    assert list(joined["ISPT_NVAL distance (m)"][:2]) == [0.6, 0.9]
    assert '"1.5","4"' in Path(path).read_text().splitlines()[int(joined["ISPT_NVAL line"][0]) - 1]
    own_rows = run_command("predict", "run", path).rows
    assert own_rows["ISPT_NVAL"].count() == 8
    assert list(own_rows["predicted"]) == approx(list(own_rows["TRIT_CU (kPa)"]), abs=3)
    new_rows = run_command("predict", "run", write_groups("b.ags", make_groups(), "TRIT")).rows
    assert list(new_rows["depth (m)"]) == [1.5, 2.75, 6] * 4 and new_rows["predicted"].count() == 12


def test_describe_lists_the_numeric_headings():
    path = write_groups("a.ags", make_groups())
    lines = map(str.split, run_command("describe", f"data.path={path}", "n_jobs=1").out.split("\n"))
    by_heading = {words[1]: words for words in lines if len(words) > 1}
    assert by_heading["TRIT_CU"] == ["TRIT", "TRIT_CU", "kPa", "12", "4"]
    assert "GEOL_LEG" not in by_heading


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"H2","11"', '"H2"', "line 12, is not valid AGS 4: it has 1 values under 2 headings"),
        ('"H2","11"', '"H2","11', "line 12, is not valid AGS 4: its last field has no closing"),
        ('"DATA","H2","11"', "H2 was moved", "line 12, is not valid AGS 4: it does not start"),
        ('"UNIT","","m"\r\n', "", "line 9, is not valid AGS 4: found a TYPE row where a UNIT"),
        ('"GROUP","GEOL"', '"GROUP","LOCA"', "line 16, is not valid AGS 4: the group name 'LOCA'"),
        ('"U5","5.1"', '"U5","5.l"', "line 63: the depth SPEC_DPTH is '5.l'"),
        ('"GROUP","PROJ"', '"**PROJ"', "AGS 3"),
        ("TRIT_CU", "TRIT_SU", "Did you mean 'TRIT_SU'"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(old, new, message):
    Path("a.ags").write_text("".join(make_groups().values()).replace(old, new, 1), newline="")
    assert message in run_expecting_usage_error(
        "case=custom", "data.path=a.ags", "data.target=TRIT_CU"
    )


def test_common_deviations_from_the_format_are_read():
    text = format_group("GEOL", "GEOL_DESC GEOL_TOP:m", [("first\nsecond", 1), ("X", 2)])
    text = text.replace('"X"', '"6", then 4" casing"').replace('"1"\r\n', '"1",,,\n,,,,\n')
    group = parse_groups(text, "a.ags")["GEOL"]
    assert group.rows == [["first second", "1"], ['6", then 4" casing', "2"]]
    assert group.lines == [5, 8]


def test_corrupted_text_is_parsed_or_refused():
    text, rng, refusal_count = "".join(make_groups().values()), random.Random(0), 0
    for _ in range(300):
        start = rng.randrange(len(text))
        changed = (
            text[:start]
            + rng.choice(['"', ",", "\n", "\0", ""])
            + text[start + rng.randrange(40) :]
        )
        try:
            groups = parse_groups(changed, "a.ags").values()
        except UserError:
            refusal_count += 1
        else:
            assert all(len(row) == len(group.headings) for group in groups for row in group.rows)
    assert 100 < refusal_count < 300


def test_a_real_investigation(measured):
    path = measured.parent / "raw" / "ags" / "19-0217_PortadownFAS1_AGS_20200717.ags"
    table = load_ags(path, "data.features=[depth,ISPT_NVAL]", "data.within=1.5")
    assert (len(table.frame), table.groups.nunique(), table.observed.sum()) == (39, 9, 5294)


def test_a_gef_sounding_is_read_by_its_quantity_numbers():
    header = """#GEFID= 1, 1, 0
#COLUMNINFO= 1, m, sondeerlengte, 1
#COLUMNINFO= 2, MPa, Puntdruk, 2
#COLUMNINFO= 3, MPa, Lokale wrijving, 3
#COLUMNSEPARATOR= ;
#RECORDSEPARATOR= !
#COLUMNVOID= 2, -9999.0
#REPORTCODE= GEF-CPT-Report, 1, 1, 2
#EOH=
"""
    lines = [f"{n / 50};{-9999 if n == 1 else 2 + n % 7};{0.01 + n % 5 / 90};!" for n in range(40)]
    Path("a.gef").write_text(header + "\n".join(lines))
    table = load_settings("case=custom", "data.path=a.gef", "data.target=qc")
    assert table.inputs == ("depth (m)", "fs (MPa)") and table.groups.nunique() == 10
    assert table.observed[:3].to_dict() == {10: 2, 12: 4, 13: 5}
    Path("a.gef").write_text(header + "0.02;1.5;!")
    with pytest.raises(UserError, match="line 10, is not GEF"):
        load_settings("case=custom", "data.path=a.gef", "data.target=qc")
