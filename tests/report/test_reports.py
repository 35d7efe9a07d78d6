import re
from pathlib import Path

import docx
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats

from geoexp.report.phrases import join_words
from geoexp.storage.csv_io import read_csv
from tests.helpers import read_bundled_table, run_command, train_run, write_input_csv
from tests.report.helpers import compile_latex, read_markdown_table

AWKWARD = r"=<b>50% $q_c$ & {x}|*#\φ"


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    """With awkward text as the target's name and as a group's."""
    directory = tmp_path_factory.mktemp("report")
    rows = read_bundled_table("pile")[["site", "D", "S", "Qu"]].rename(columns={"Qu": AWKWARD})
    table = write_input_csv(rows.replace("S01", AWKWARD), directory / "t.csv")
    settings = ["case=custom", table, f"data.target={AWKWARD}", "data.group=site", "n_jobs=1"]
    run_command("-m", "model=mean,linear", *settings, f"out={directory / 'sweep'}")
    return directory / "sweep"


def test_the_page_leads_with_the_finding_and_needs_no_other_file(sweep):
    page = (sweep / "report.html").read_text()
    assert page.index("linear does best") < page.index("<table>") < page.index("Methods")
    assert "Holm" in page and "SHA-256" in page
    assert {source[:5] for source in re.findall(r'src="(.*?)"', page)} == {"data:"}
    for name in ("score_bars", "measured_vs_predicted", "taylor_diagram"):
        assert (sweep / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_users_text_stays_text(sweep):
    page = (sweep / "report.html").read_text()
    assert "=&lt;b&gt;50% $q_c$ &amp;" in page and "<b>" not in page
    assert r"=&lt;b&gt;50% \$q_c\$ &amp; {x}\|\*#\\φ" in (sweep / "table.md").read_text()
    assert AWKWARD in docx.Document(sweep / "table.docx").paragraphs[0].text
    predictions = next(sweep.glob("*linear*/predictions.csv"))
    assert f"'{AWKWARD}" in set(pd.read_csv(predictions)["group"])
    assert AWKWARD in set(read_csv(predictions)["group"])


def test_word_holds_a_real_table_with_the_best_in_bold_and_the_beaten_starred(sweep):
    *_, mean, linear = docx.Document(sweep / "table.docx").tables[0].rows
    assert mean.cells[-1].text.endswith("*") and linear.cells[-1].text == "best"
    assert [row.cells[0].paragraphs[0].runs[0].bold for row in (mean, linear)] == [False, True]


def test_the_main_table_starts_with_test_scores_and_gives_mape_in_per_cent(sweep):
    header, *_, linear = read_markdown_table(sweep / "table.md")
    assert header[1] == "Test R²" and header[-2] == "Train R²"
    expected = 100 * pd.read_csv(sweep / "table.csv")["test_mape"].iloc[-1]
    assert float(linear[header.index("Test MAPE (%)")]) == approx(expected, abs=0.05)
    text = (sweep / "table.tex").read_text()
    assert r"\label{tab:scores}" in text and "t.csv" not in text


def test_the_latex_of_a_sweep_compiles(sweep):
    compile_latex(path.read_text() for path in sweep.rglob("*.tex"))


@pytest.mark.parametrize(
    ("case", "column", "own"),
    [("pressuremeter", "Em", {"joint_densities", "missing"}), ("tbm", "UCS", {"violins"})],
)
def test_describe_matches_scipy(case, column, own):
    run_command("describe", f"case={case}", "n_jobs=1", "out=described")
    actual = pd.read_csv("described/table.csv", index_col=0).loc[f"{column} (MPa)"]
    values = read_bundled_table(case)[column]
    expected = [stats.skew(values, bias=False), stats.kurtosis(values, bias=False)]
    assert list(actual[["skewness", "kurtosis"]]) == approx(expected)
    assert actual["CV"] == approx(stats.variation(values, ddof=1))
    pair = pd.read_csv("described/tables/correlation_pairs.csv").iloc[1]
    test = stats.pearsonr(
        *(read_bundled_table(case)[name.split()[0]] for name in pair[["column", "with"]])
    )
    assert (pair["r"], pair["p"]) == approx((test.statistic, test.pvalue))
    freedom = (pair["pairs"] - 1) / (pair["pairs"] - 2)
    assert pair["adjusted R²"] == approx(1 - (1 - test.statistic**2) * freedom)
    figures = {path.stem for path in Path("described/figures").glob("*.png")}
    assert own | {"distributions", "scatter_matrix", "correlations"} <= figures


def test_a_cases_symbols_are_used_in_the_text_and_not_in_stored_tables():
    stress = np.linspace(40, 400, 30)
    rows = pd.DataFrame(
        {"sp (kPa)": stress, "su (kPa)": 0.22 * stress * (1 + 0.1 * np.sin(stress))}
    )
    table = write_input_csv(rows, "clay.csv")
    run = train_run("run", "case=clay_strength", table, "model=mesri", "evaluation.breakdown=sp")
    assert "the undrained strength s<sub>u</sub> (kPa)" in (run / "methods.md").read_text()
    assert pd.read_csv(run / "tables/breakdown_labels.csv").columns[1] == "sp (kPa)"
    assert len(docx.Document(run / "table.docx").element.xpath("//m:oMath")) == 1
    compile_latex(path.read_text() for path in run.rglob("*.tex"))


def test_names_with_commas_are_listed_with_semicolons():
    assert join_words(["a", "b", "c"]) == "a, b and c"
    assert join_words(["a, refitted", "b", "c"]) == "a, refitted; b; and c"
