"""Factors and intervals."""

import numpy as np
import pandas as pd
import pytest
from support.frames import random_column, random_doubles, same

import rtwin as r

CALLS = [
    *[(f"factor({name})", f"r.factor({name})") for name in ("x", "k", "b", "s", "f", "o", "day")],
    (
        'levels(factor(c("placebo", "Treated", "control")))',
        'r.levels(r.factor(["placebo", "Treated", "control"]))',
    ),
    ("factor()", "r.factor()"),
    ("factor(NA)", "r.factor(NA)"),
    (
        "factor(c(1, NaN, NA, Inf, 1e5, 0.1 + 0.2, 0.3))",
        "r.factor([1, np.nan, NA, np.inf, 1e5, 0.1 + 0.2, 0.3])",
    ),
    ("factor(c(100000L, 2L))", "r.factor(np.array([100000, 2]))"),
    ("factor(m)", "r.factor(m)"),
    ("factor(k, levels = c(3, 1, 7))", "r.factor(k, levels=[3, 1, 7])"),
    ("factor(k, levels = c(3, 3))", "r.factor(k, levels=[3, 3])"),
    ('factor(b, c(TRUE, FALSE), c("yes", "no"))', 'r.factor(b, [True, False], ["yes", "no"])'),
    ('factor(g, labels = c("x", "y", "x"))', 'r.factor(g, labels=["x", "y", "x"])'),
    ('factor(g, labels = "L")', 'r.factor(g, labels="L")'),
    ("factor(g, labels = 1:2)", "r.factor(g, labels=[1, 2])"),
    ('factor(g, exclude = "v")', 'r.factor(g, exclude="v")'),
    ("factor(o, ordered = FALSE)", "r.factor(o, ordered=False)"),
    ("as.factor(d$f)", "r.as_factor(d.f)"),
    ('ordered(g, c("w", "v", "u"))', 'r.ordered(g, ["w", "v", "u"])'),
    ("as.ordered(f)", "r.as_ordered(f)"),
    ("levels(x)", "r.levels(x)"),
    ("nlevels(d$f)", "r.nlevels(d.f)"),
    ('`levels<-`(f, c("a", "b", "a", "z"))', 'r.set_levels(f, ["a", "b", "a", "z"])'),
    ('`levels<-`(f, c("a", NA, "b"))', 'r.set_levels(f, ["a", NA, "b"])'),
    ('`levels<-`(f, "a")', 'r.set_levels(f, "a")'),
    (
        '`levels<-`(f, list(H = "hi", L = c("lo", "mid")))',
        'r.set_levels(f, {"H": "hi", "L": ["lo", "mid"]})',
    ),
    ("droplevels(d[2:3, ])", "r.droplevels(d.iloc[1:3])"),
    ('relevel(f, "hi")', 'r.relevel(f, "hi")'),
    ("relevel(f, 2)", "r.relevel(f, 2)"),
    ('relevel(f, "top")', 'r.relevel(f, "top")'),
    ('relevel(o, "v")', 'r.relevel(o, "v")'),
    ('relevel(g, "v")', 'r.relevel(g, "v")'),
    ("factor(reorder(g, y))", "r.reorder(g, y)"),
    (
        "levels(reorder(f, x, max, na.rm = TRUE, decreasing = TRUE))",
        "r.levels(r.reorder(f, x, r.max, na_rm=True, decreasing=True))",
    ),
    ('gl(2, 3, 11, c("no", "yes"), TRUE)', 'r.gl(2, 3, 11, ["no", "yes"], True)'),
    ("gl(3, 2, 3)", "r.gl(3, 2, 3)"),
    ("interaction(f, g, b)", "r.interaction(f, g, b)"),
    ('interaction(f, g, drop = TRUE, sep = ":")', 'r.interaction(f, g, drop=True, sep=":")'),
    ("interaction(e, lex.order = TRUE)", "r.interaction(e, lex_order=True)"),
    ("cut(x, 3)", "r.cut(x, 3)"),
    ("cut(c(5, 5), 2)", "r.cut([5, 5], 2)"),
    ("cut(c(0, 0), 2)", "r.cut([0, 0], 2)"),
    ("cut(x, c(1, -Inf, 1.0001, 1e5, Inf))", "r.cut(x, [1, -np.inf, 1.0001, 1e5, np.inf])"),
    ("cut(x, c(1, 1 + 1e-13, 20))", "r.cut(x, [1, 1 + 1e-13, 20])"),
    ("cut(x, c(1, 2, 10), FALSE)", "r.cut(x, [1, 2, 10], False)"),
    (
        'cut(x, c(0, 2, 10), c("s", "l"), ordered_result = TRUE)',
        'r.cut(x, [0, 2, 10], ["s", "l"], ordered_result=True)',
    ),
    ("cut(x, c(1, 1, 2))", "r.cut(x, [1, 1, 2])"),
    ("cut(x, 1)", "r.cut(x, 1)"),
    ("cut(s, 2)", "r.cut(s, 2)"),
]


@pytest.mark.parametrize(("r_code", "python_code"), CALLS)
def test_calls(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code)


@pytest.mark.parametrize("length", [7, 3000])
def test_factors_of_random_vectors(r_oracle, length):
    rng = np.random.default_rng(length)
    for _ in range(30):
        x = random_column(rng, length)
        r_oracle.assert_same("factor(x)", r.factor(x), strict=True, x=x)


def test_a_rare_string_and_equal_strings_that_are_different_objects(r_oracle):
    x = np.array(["common"] * 5000, object)
    x[[7, 1234, 4999]] = ["rare", "".join(["com", "mon"]), r.NA]
    r_oracle.assert_same("factor(x)", r.factor(x), x=x)


def test_random_cuts(r_oracle):
    rng = np.random.default_rng(1)
    for _ in range(150):
        x = random_doubles(rng, rng.choice([9, 1200]))
        limits = np.unique([*rng.choice(x, 4), x.max() + abs(x.max()) + 1])
        breaks = int(rng.integers(2, 25)) if rng.random() < 0.5 else limits
        low, right = (rng.random(2) < 0.5).tolist()
        ours = r.cut(x, breaks, include_lowest=low, right=right)
        code = "cut(x, breaks, include.lowest = low, right = right)"
        r_oracle.assert_same(code, ours, x=x, breaks=breaks, low=low, right=right)


def test_categoricals_made_by_pandas_have_levels_as_text():
    assert r.levels(pd.Categorical([2.0, 1e5])).tolist() == ["2", "1e+05"]
    assert r.levels(pd.cut([1, 2], [0, 1, 2])).tolist() == ["(0, 1]", "(1, 2]"]


def test_na_as_a_level_is_refused():
    with pytest.raises(r.RError, match="useNA"):
        r.factor(["a", r.NA], exclude=None)
