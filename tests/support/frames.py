"""Inputs for the tests of factors, tables and frames, and a call compared in R and Python."""

import contextlib
import io
import warnings

import numpy as np
import pandas as pd
import pytest
from support.same_call import assert_same_text

import rtwin as r
from rtwin.core.arrays import labelled, string_array
from rtwin.core.pandas_values import frame_of_values
from rtwin.core.results import console_lines

INPUTS = """
x <- c(2.5, NA, 1, 10, 1, -3); y <- c(4, 8, 1, 9, 2.5, 7); v <- c(p = 1, q = 2, r = 3)
k <- c(3L, 1L, NA, 3L, 20L, 1L); b <- c(TRUE, NA, FALSE, TRUE, TRUE, NA)
s <- c("b", "A", NA, "a", "B", "b"); g <- c("u", "v", "u", "w", "v", "u")
f <- factor(c("lo", "hi", "hi", NA, "lo", "hi"), c("lo", "mid", "hi")); o <- as.ordered(g)
day <- as.Date("2020-02-27") + c(0, 3, NA, 400, 3, -20000)
d <- data.frame(x, k, b, s, f, day); e <- data.frame(y, g)
tb <- structure(d, class = c("tbl_df", "tbl", "data.frame"))
m <- matrix(c(1.5, 2:12), 4, dimnames = list(NULL, c("a", "b c", "d"))); mt <- mtcars[1:5, 1:4]
w <- warpbreaks; tab <- table(w[2:3]) + 0:5; hair <- HairEyeColor
as.list(globalenv())
"""


def _inputs(r_oracle, r_code):
    if "tb" in r_code:
        r_oracle.eval("library(tibble); NULL")
    return {"r": r, "np": np, "pd": pd, "NA": r.NA, "ALL": slice(None), **r_oracle.eval(INPUTS)}


def same(r_oracle, r_code, python_code, *, text=True, **rules):
    """Both fail, or both give one value, print it alike and agree on whether to warn."""
    namespace = _inputs(r_oracle, r_code)
    before = {name: repr(namespace[name]) for name in ("d", "e", "f") if name in python_code}
    expected = r_oracle.run(f"answer <- {r_code}")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if expected.error:
            with pytest.raises(r.RError):
                eval(python_code, namespace)
            return
        value = eval(python_code, namespace)
    assert bool(caught) == bool(expected.warnings), ([w.message for w in caught], expected.warnings)
    if expected.value is None:
        assert value is None
    else:
        r_oracle.assert_same("answer", value, **{"level": "bits", "strict": True, **rules})
    if text:
        assert_same_text(r_oracle.text("answer"), console_lines(value))
    assert before == {name: repr(namespace[name]) for name in before}


def printed(function, *arguments, **named):
    """The lines that a call writes to the console."""
    with contextlib.redirect_stdout(io.StringIO()) as console:
        function(*arguments, **named)
    return console.getvalue().splitlines()


def same_output(r_oracle, r_code, python_code):
    """Both write the same text."""
    namespace = _inputs(r_oracle, r_code)
    assert_same_text(r_oracle.text(r_code), printed(eval, python_code, namespace))


WORDS = [
    "a",
    "B",
    "ab",
    "Birch",
    "two words",
    "naïve",
    "日本語",
    "x" * 17,
    "long text, " * 4 + "end",
]
ODD_WORDS = ["", " lead", 'say "hi"', "tab\t", "back\\slash", "NA"]


def random_doubles(rng, n):
    scale = 10.0 ** rng.choice([0, 0, 0, 1, 2, 3, 5, -1, -3, -6, 9, 14, -14])
    values = rng.normal(rng.choice([0, 3]), size=n) * scale
    if rng.random() < 0.2:
        values *= 10.0 ** rng.integers(-4, 5, n)
    return values.round(rng.integers(0, 4)) + 0.0 if rng.random() < 0.6 else values


def random_column(rng, n, kind=None):
    """A vector of any of R's types, often with NA."""
    kind = kind or rng.choice(["double"] * 3 + ["integer", "logical", "text", "factor", "date"])
    gaps = rng.random(n) < rng.choice([0, 0.2])
    if kind in ("text", "factor"):
        pool = rng.permutation(WORDS + ODD_WORDS * (rng.random() < 0.2))[: rng.integers(1, 10)]
        words = string_array(rng.choice(pool, n).tolist())
        words[gaps] = r.NA
        return words if kind == "text" else r.factor(words, ordered=rng.random() < 0.3)
    if kind == "date":
        return np.where(gaps, np.datetime64("NaT"), rng.integers(0, 20000, n).astype("M8[D]"))
    if kind == "double":
        return np.where(gaps, r.NA, random_doubles(rng, n))
    high = 2 if kind == "logical" else 10 ** rng.integers(1, 8)
    return labelled(np.where(gaps, r.NA, rng.integers(0, high, n)), storage=kind)


def random_frame(rng, rows=25, columns=12):
    """A frame with names of many lengths."""
    n, count = rng.integers(1, rows), rng.integers(1, columns)
    stems = rng.choice(
        ["x", "x", "age", "weight", "body mass", "größe", "response_time_in_millis"], count
    )
    names = [f"{stem}{number}" for number, stem in enumerate(stems)]
    return frame_of_values(names, [random_column(rng, n) for _ in names])
