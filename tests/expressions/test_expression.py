import math
import random

import numpy as np
import pandas as pd
import pytest

from geoexp.errors import UserError
from geoexp.expressions import Expression, quote_label, quote_name
from tests.expressions.random_formulas import make_formula

parse = Expression.from_text
FRAME = pd.DataFrame({"x": [4.0, -1.0, 0.0, np.nan], "soil": ["clay", "sand", None, "clay"]})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("-2^2", -4),
        ("2^3^2", 512),
        ("2**-1", 0.5),
        ("8/4/2", 1),
        ("8/4*2", 4),
        ("1 - 2 - 3", -4),
        ("3² − 2×4", 1),
        ("log(exp(2)) + LOG10(1000)", 5),
        ("tan(radians(45))", 1),
        ("1 < 2 < 2", 0),
        ("1 < 2 & 3 > 2", 1),
        ("2 not in [1, 3]", 1),
        ("r = 3; s = r^2; y = s - r;", 6),
        ("where(1 > 2, ln(-1), 7)", 7),
    ],
)
def test_value(text, expected):
    assert parse(text).evaluate_rows({}) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "values", "reasons"),
    [
        ("sqrt(x)", [2, None, 0, None], ["", "sqrt(x) takes the square root", "", "x is missing"]),
        (
            "t = 1/x; 1/t",
            [4, -1, None, None],
            ["", "", "x is 0, and the formula divides", "x is missing"],
        ),
        ("x^0", [1, 1, 1, None], ["", "", "", "x is missing"]),
        ("x > 0 and ln(x) > 0", [1, 0, 0, None], ["", "", "", "x is missing"]),
        ("x < 0 or soil == 'clay'", [1, 1, None, 1], ["", "", "soil is missing", ""]),
        ("where(x < 0, ln(x), 1/x)", [0.25, None, None, None], ["", "ln(x)", "x is 0", "x is m"]),
        ("coalesce(x, 9) + ismissing(soil)", [4, -1, 1, 9], ["", "", "", ""]),
        ("3", [3, 3, 3, 3], ["", "", "", ""]),
    ],
)
def test_row_outside_domain_has_reason_and_no_number(text, values, reasons):
    np.testing.assert_array_equal(parse(text).evaluate_rows(FRAME), np.array(values, dtype=float))
    for actual, expected in zip(parse(text).explain_missing(FRAME), reasons, strict=True):
        assert actual.startswith(expected) and bool(actual) == bool(expected)


@pytest.mark.parametrize("name", ["su (kPa)", "σ'v", "a`b", "and", "pi", "2nd", 'q "x"', "m²"])
def test_any_name_and_label_can_be_quoted(name):
    expression = parse(f"{quote_name(name)} * (kind == {quote_label(name)})")
    assert parse(str(expression)) == expression
    assert list(expression.evaluate_rows({name: [2, 3], "kind": [name, "other"]})) == [2, 0]


def test_quoted_text_outside_an_equality_is_a_column():
    assert parse("'q (kPa)'/2 + (\"soil type\" == 'clay')").variables == ("q (kPa)", "soil type")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "found the end"),
        ("0.009(LL-10)", "needs '\\*'"),
        ("0,22*sp", "decimal separator"),
        ("depth = 3", "Compare with '=='"),
        ("sqr(x)", "Did you mean 'sqrt'"),
        ("LOG(x)", "ambiguous"),
        ("max(x)", "2 or more arguments"),
        ("t = t + 1; t", "after its first use"),
        ("`x", "not closed"),
        ("1e999", "too large"),
        ("x.real", "not allowed"),
        ("__import__('os')", "no function"),
        ("(" * 5000 + "x" + ")" * 5000, "levels deep"),
        ("-" * 5000 + "x", "levels deep"),
        ("x" + "/x" * 5000, "levels deep"),
        ("(" * 25 + "x" + " in (1, 2))" * 25, "20,000"),
        ("x+" * 30_000 + "x", "50,000"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_formula_is_refused(text, message):
    with pytest.raises(UserError, match=message):
        parse(text)


def test_unknown_name_suggests_the_nearest():
    with pytest.raises(UserError, match=r"unknown name 'll'\. Did you mean 'LL'"):
        parse("0.009*(ll - 10)").check_variables(["LL", "PI"])
    with pytest.raises(UserError, match="If it is a label"):
        parse("soil == clay").check_variables(["soil"])
    with pytest.raises(UserError, match="pi is ambiguous"):
        parse("2*pi").check_variables(["pi"])


def test_substitution_captures_no_name():
    expression = parse("t = 2*a; t + b").substitute_variables(
        {"a": parse("t + 1"), "b": parse("t = 5; t*a")}
    )
    assert parse(str(expression)).evaluate_rows({"t": 1, "a": 10}) == 54
    assert (
        str(parse("x - b + a*x^a").substitute_variables({"a": -2, "b": -3})) == "x + 3 - 2*x^(-2)"
    )
    assert str(parse("a - b").rename_variables({"a": "b", "b": "a"})) == "b - a"
    defined = parse("2*r + x").define_terms({"s": parse("x + 1"), "r": parse("s/x")})
    assert str(defined) == "s = x + 1; r = s/x; 2*r + x"


def test_random_formulas_agree_with_python():
    rng, row, compared_count = random.Random(0), {"x": 1.7, "y": 0.6, "z": -2.3}, 0
    namespace = vars(math) | {"ln": math.log} | row
    for _ in range(500):
        expression = parse(text := make_formula(rng))
        assert parse(str(expression)) == expression, text
        value = expression.evaluate_rows(row)
        assert np.isnan(value) == (expression.explain_missing(row) != ""), text
        try:
            expected = float(eval(text, namespace))
        except ArithmeticError, ValueError, TypeError:
            continue
        # Python continues through complex and infinite intermediate values.
        if not np.isnan(value):
            assert value == pytest.approx(expected, rel=1e-6, abs=1e-9), text
            compared_count += 1
    assert compared_count > 300


def test_derivatives_agree_with_finite_differences():
    rng, columns, compared_count = random.Random(1), {"y": [0.6], "z": [-2.3]}, 0
    for _ in range(400):
        expression = parse(make_formula(rng, 3, is_smooth=True))
        low, high = (
            expression.evaluate_rows(columns | {"x": 1.7 + step}) for step in (-1e-6, 1e-6)
        )
        if np.abs(high) < 1e3:
            slope = expression.evaluate_jacobian(columns, {"x": 1.7})[1][0, 0]
            assert slope == pytest.approx((high - low)[0] / 2e-6, rel=1e-4, abs=1e-5), expression
            compared_count += 1
    assert compared_count > 250


def test_random_text_is_parsed_or_refused():
    pieces = [*"x1.e()[],;=<>+-*/^`'\"²π \n\\$é٣", " in ", " not ", " or ", "min(", "soil", "=="]
    rng, parsed_count = random.Random(2), 0
    for _ in range(8000):
        try:
            expression = parse("".join(rng.choices(pieces, k=rng.randint(1, 7))))
            assert parse(str(expression)) == expression
            expression.check_variables(FRAME.columns)
            assert (
                len(expression.evaluate_rows(FRAME)) == len(expression.explain_missing(FRAME)) == 4
            )
            parsed_count += 1
        except UserError:
            continue
    assert parsed_count > 80
