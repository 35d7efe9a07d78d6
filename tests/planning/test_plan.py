from pathlib import Path

import pytest

from geoexp.planning.plan import make_plan
from tests.helpers import run_expecting_usage_error


@pytest.mark.parametrize(
    ("argument", "expected"),
    [
        ("data.features=[q[kPa],σ'v,σ'p,'Clay, %']", ("q[kPa]", "σ'v", "σ'p", "Clay, %")),
        ("data.categorical=[soil type]", ("soil type",)),
        ("data.replace={NP:0,R:50,-999:null}", {"NP": 0, "R": 50, "-999": None}),
        ("data.units.Dia. [x]=kN/m²", {"Dia. [x]": "kN/m²"}),
        ("data.columns={D:Ø (mm),S:a:b}", {"D": "Ø (mm)", "S": "a:b"}),
        (
            'data.derived_columns={OCR:"sp/sv",k:max(a,min(b,2))}',
            {"OCR": "sp/sv", "k": "max(a,min(b,2))"},
        ),
        ('data.filter="a b" < "c, d"', '"a b" < "c, d"'),
        ("data.target=${cost}", "${cost}"),
    ],
)
@pytest.mark.parametrize("is_sweep", [False, True])
def test_names_and_expressions_are_taken_as_typed(argument, expected, is_sweep):
    (job,) = make_plan(["model=mean", argument], is_sweep).jobs
    assert getattr(job.data, argument.partition("=")[0].split(".")[1]) == expected


def test_a_large_sweep_is_planned_without_duplicates():
    jobs = make_plan(["model=mean,linear,mean", "seed=range(1000)"], True).jobs
    assert len({(job.model.name, job.seed) for job in jobs}) == len(jobs) == 2000


@pytest.mark.parametrize(
    "arguments",
    [
        "-m seed=range(1000000000)",
        "-m seed=shuffle(range(1000000000))",
        "-m model.penalty=range(0,1,0.0) model=linear",
        "-m seed=range(9000) evaluation.folds=range(2,9000)",
        "evaluation.folds=30000",
        "evaluation.inner_folds=30000",
    ],
)
def test_a_size_above_its_limit_is_rejected(arguments):
    message = run_expecting_usage_error(*arguments.split())
    assert "maximum" in message or "less than or equal to" in message


@pytest.mark.parametrize(
    "line", ["k{0}: &k{0} [" + "*k{1}," * 9 + "]", "k{0}: " + "${{model.k{1}}}" * 9]
)
def test_exponentially_expanding_yaml_is_rejected(line):
    Path("mine/model").mkdir(parents=True)
    lines = ["learner: mean", "k0: &k0 text", *(line.format(n + 1, n) for n in range(12))]
    Path("mine/model/nested.yaml").write_text("\n".join(lines))
    assert "maximum" in run_expecting_usage_error("--config-dir", "mine", "model=nested")


def test_an_edited_config_file_is_read_again():
    Path("mine/model").mkdir(parents=True)
    for penalty in (1, 2):
        Path("mine/model/ridge.yaml").write_text(f"learner: linear\npenalty: {penalty}")
        assert make_plan(["model=ridge"], directory="mine").jobs[0].model.penalty == penalty
