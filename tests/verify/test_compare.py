"""What counts as the same value, and as the same text."""

import numpy as np
import pandas as pd
import pytest

from rtwin.core.arrays import labelled
from rtwin.core.missing import NA
from rtwin.verify.rules import Level, Rules
from rtwin.verify.text import compare_text

T_TEST = {"p_value": 0.5, "estimate": 1.0, "extra": 3}
CLASSED = "structure(list(p.value = 0.5, estimate = 1, data.name = 'x', f = sum), class = 'htest')"

SAME = [
    ("1:3", [1.0, 2.0, 3.0], {}),
    ("1", 1 + 9e-13, {}),
    ("0L", -0.0, {"level": "bits"}),
    ("NA_character_", NA, {}),
    ("c(NA, NA)", np.array([NA, NA]), {}),
    ("character()", [], {}),
    ("list(1, 2)", [1, 2], {}),
    ("c(1, 1e-20)", [1, 0], {"model": True}),
    ("table(g = c('a', 'a'))", labelled(np.array([2]), [["a"]]), {}),
    ("data.frame(x = c(NA, NaN))", pd.DataFrame({"x": [np.nan, np.nan]}), {}),
    ("expression(x^2, mu)", ["x ^ 2", "mu"], {}),
    (CLASSED, T_TEST, {}),
]
DIFFERENT = [
    ("1", 1 + 2e-12, {}, "relative gap 2e-12"),
    ("c(1, 1e-20)", [1, 0], {}, r"value\[2\]"),
    ("c(1, Inf)", [1, 1e308], {"model": True, "tolerance": 0.5}, "Inf"),
    ("c(5, Inf)", [1, np.inf], {"model": True}, r"value\[1\]"),
    ("-Inf", np.inf, {}, "-Inf"),
    ("0", -0.0, {"level": "bits"}, "-0"),
    ("1000000L", 1000001, {"tolerance": 0.1}, "1000001"),
    ("NaN", NA, {}, "NaN"),
    ("NA_character_", "NA", {}, '"NA"'),
    ("NA", False, {}, "FALSE"),
    ("NULL", [], {}, "types differ"),
    ("1i", -1j, {}, "values differ"),
    ("1L", 1.0, {"strict": True}, "typeof"),
    ("structure(1, unit = 'm')", 1.0, {"strict": True}, "unit"),
    ("matrix(1)", 1.0, {}, "shapes differ"),
    ("list(a = 1, b = 2)", {"b": 1, "a": 2}, {}, r"names\(value\)\[1\]"),
    ("list(a = list(1, 2:3))", {"a": [1, [2, 4]]}, {}, r"value\$a\[\[2\]\]\[2\]"),
    ("factor(c('a', 'b'))", pd.Categorical(["a", "b"], ["b", "a"]), {}, "levels"),
    ("ordered('a')", pd.Categorical(["a"]), {}, "ordered factor"),
    ("as.Date('1970-01-02')", 1.0, {}, "Date"),
    ("data.frame(x = 1:3)[2:3, , drop = FALSE]", pd.DataFrame({"x": [2, 3]}), {}, "rownames"),
    ("data.frame(x = 1:2)", pd.DataFrame({"x": [1]}), {}, "2 x 1"),
    (CLASSED, {"p_value": 0.5}, {}, r"value\$estimate: Python has no such field"),
    ("1", {1}, {}, "a Python set"),
    ("expression()", 1, {}, "expressions differ"),
    ("sum", sum, {}, "no data to compare"),
]


def test_same_values(r_oracle):
    for code, value, options in SAME:
        r_oracle.assert_same(code, value, **options)


@pytest.mark.parametrize(("code", "value", "options", "message"), DIFFERENT)
def test_different_values(r_oracle, code, value, options, message):
    with pytest.raises(AssertionError, match=message):
        r_oracle.assert_same(code, value, **options)


def test_a_misspelt_option_is_not_taken_for_an_input(r_oracle):
    with pytest.raises(TypeError, match="'levl' is neither"):
        r_oracle.assert_same("1", 1, levl="bits")
    r_oracle.assert_same("x + level", 3, x=1, inputs={"level": 2})


@pytest.mark.parametrize(
    ("r_text", "python_text", "level"),
    [
        ("a \nb\n", "a\nb  \n", Level.BITS),
        ("   Min     Max\n-9e-15 2.5\n", "   Min     Max\n 2e-13 2.5\n", Level.CLOSE),
        ("[1] 0.30000000000000004\n", "[1] 0.3\n", Level.CLOSE),
        ("[1] 1e-20\n", "[1] 1e-15\n", None),
        ("[1] 1e+15\n[1] 0.5\n", "[1] 1e+15\n[1] 0.7\n", None),
        ("[1] 1e+15 3\n", "[1] 1e+15 4\n", None),
        ("t = 9.1, p-value = 1e-15\n", "t = 9.1, p-value = 2e-15\n", None),
        ("[1] 1.0\n", "[1] 1\n", None),
        ("a  1\n", "a 1\n", None),
        ("x1\n", "x2\n", None),
        ("a\n\n", "a\n", None),
        ("1e999 0.5\n", "1e999 0.7\n", None),
        ("", "a\n", None),
    ],
)
def test_text(r_text, python_text, level):
    verdict = compare_text(r_text, python_text, Rules())
    assert (verdict.level, bool(verdict.differences)) == (level, level is None)


def test_an_integrals_error_is_judged_on_the_scale_of_the_integral(r_oracle):
    code = "structure(list(value = 2, abs.error = 1e-10), class = 'integrate')"
    r_oracle.assert_same(code, {"value": 2, "abs.error": 1.0001e-10})
    with pytest.raises(AssertionError, match=r"abs\.error"):
        r_oracle.assert_same(code, {"value": 2, "abs.error": 1.1e-10})
