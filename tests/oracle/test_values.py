"""Values cross between R and Python whole."""

import datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rtwin.core.lists import RList
from rtwin.core.missing import NA, is_na_scalar
from rtwin.oracle import Opaque

ROUND_TRIPS = [
    "NULL",
    "c(1.5, NA, NaN, Inf, -0, 5e-324)",
    "c(1L, NA, .Machine$integer.max)",
    "7L",
    "c(TRUE, NA, FALSE)",
    "c('a', NA, 'NA', '', 'é漢😀', 'say \"x\"\\n')",
    "c(NA_character_, NA)",
    "c(1i, NA)",
    "as.raw(0:3)",
    "character()",
    "integer()",
    "list()",
    "c(a = 1, 2, a = 3)",
    "c(a = NA, b = 2L)",
    "matrix(1:6, 2)",
    "matrix(c('a', NA), 1, dimnames = list(NULL, c('x', 'y')))",
    "array(1:24 / 2, 2:4, list(a = 1:2, b = NULL, c = letters[1:4]))",
    "table(g = c(1, 1, 2))",
    "table(mtcars$cyl, mtcars$am)",
    "summary(c(1, 2, 7))",
    "scale(matrix(c(1, 2, 4, 9), 2))",
    "factor(c('b', NA, 'a'), levels = c('b', 'unused', 'a'))",
    "ordered(c('lo', 'hi'), c('lo', 'hi'))",
    "as.Date(c('2020-02-29', NA))",
    "as.POSIXct(c('2020-03-29 01:30:00.25', NA), tz = 'Europe/Paris')",
    "list(1, 2)",
    "list(a = 1, b = list(NULL, 'x'), c = 1:3)",
    "list(a = 1, 2, a = 3)",
    "iris",
    "mtcars[3:1, ]",
    "airquality[c(5, 2), ]",
    "iris[0, ]",
    "data.frame(l = c(NA, TRUE), d = as.Date(c(NA, '2001-01-01')), x = c(NA, 1))",
    "data.frame(s = c('a', NA), stringsAsFactors = FALSE)",
    "structure(data.frame(a = 1:2), class = c('tbl_df', 'tbl', 'data.frame'))",
]


def test_values_return_to_r_identical(r_oracle):
    for code in ROUND_TRIPS:
        value = r_oracle.eval(code)
        assert r_oracle.eval(f"identical(x, {code}, num.eq = FALSE)", x=value) is True, code
        r_oracle.assert_same(code, value, level="bits", strict=True)


def test_r_values_take_the_library_forms(r_oracle):
    got = r_oracle.eval(
        "list(d = 1.5, i = 2L, l = TRUE, s = 'x', na = NA, m = matrix(1:6, 2),"
        " v = c(a = 1L, b = NA),"
        " chr = c('a', NA), plain = list(1, 2), f = sum, formula = y ~ x, frame = iris[2:3, ])"
    )
    assert [type(got[name]) for name in "dils"] == [float, np.int64, bool, str]
    assert is_na_scalar(got["na"])
    assert got["m"].tolist() == [[1, 3, 5], [2, 4, 6]]
    assert (got["v"].storage, got["v"].names.tolist()) == ("integer", ["a", "b"])
    assert got["chr"].dtype == object
    assert is_na_scalar(got["chr"][1])
    assert type(got["plain"]) is RList
    assert (got["f"], got["formula"]) == (Opaque("function"), "y ~ x")
    assert got["frame"].index.tolist() == [1, 2]


def test_python_values_take_r_types(r_oracle):
    cases = [
        (3, "3"),
        (np.int64(3), "3L"),
        (np.array([2**31, 1]), "c(2^31, 1)"),
        (np.array([-(2**31)]), "-2^31"),
        (range(1, 4), "1:3"),
        ([1, 2.5], "c(1, 2.5)"),
        ([True, NA], "c(TRUE, NA)"),
        ([True, float("nan")], "c(1, NaN)"),
        (("a", NA), "c('a', NA)"),
        ([1, "a"], "list(1, 'a')"),
        (np.arange(6.0).reshape(2, 3), "matrix(0:5 + 0, 2, byrow = TRUE)"),
        (np.ma.array([1.0, 2.0], mask=[False, True]), "c(1, NA)"),
        (datetime.date(2020, 1, 2), "as.Date('2020-01-02')"),
        (pd.Series([1.0, None], index=["a", "b"]), "c(a = 1, b = NA)"),
        (pd.array([1, None]), "c(1L, NA)"),
    ]
    for value, code in cases:
        assert r_oracle.eval(f"identical(x, {code})", x=value) is True, code


def test_a_string_stays_data(r_oracle):
    text = '"); stop("run"); ("'
    assert r_oracle.eval("nchar(x)", x=text) == len(text)


def test_what_r_cannot_hold_is_refused(r_oracle):
    with pytest.raises(ValueError, match="NUL"):
        r_oracle.eval("x", x="a\0b")
    with pytest.raises(TypeError, match="no value for a Python set"):
        r_oracle.eval("x", x={1})


def test_latin1_arrives_as_text(r_oracle):
    assert r_oracle.eval("iconv('é', 'UTF-8', 'latin1')") == "é"


@settings(max_examples=50, deadline=None, derandomize=True, database=None)
@given(
    numbers=st.lists(st.floats(), min_size=1),
    text=st.text(st.characters(min_codepoint=1, codec="utf-8")),
)
def test_any_double_and_any_text_survive(r_oracle, numbers, text):
    r_oracle.assert_same("list(x, s)", [np.array(numbers), text], x=numbers, s=text, level="bits")
