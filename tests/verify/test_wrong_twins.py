"""The harness can fail: each right twin passes, and one small change to it is caught."""

import pytest
from support.twins import said, statuses

IMPORTS = "import numpy as np\nimport rtwin as r\n"

# The R code, a right twin, the change that breaks it, and what the report must then say.
FAULTS = {
    "n for n - 1": (
        "x <- runif(15)\nv <- var(x)",
        "x = r.runif(15)\nv = x.var(ddof=1)",
        ("ddof=1", "ddof=0"),
        ["v: the values differ; relative gap 0.067, allowed 1e-12", "doc.R:2 and", "doc.py:4"],
    ),
    "one extra draw": (
        "x <- runif(3)",
        "x = r.runif(3)[:3]",
        ("runif(3)", "runif(4)"),
        ["generator: Python made 1 more uniform draw than R"],
    ),
    "draws left out": (
        "invisible(rnorm(3e5))",
        "r.rnorm(300_000)",
        ("300_000", "10"),
        ["generator: R made 599,980 more uniform draws than Python"],
    ),
    "another seed": ("set.seed(1)", "r.set_seed(1)", ("(1)", "(2)"), ["by another seed"]),
    "NaN for NA": (
        "x <- c(1, NA)",
        "x = np.array([1, r.NA])",
        ("r.NA", "np.nan"),
        ["x[2]", "R:      NA\n  Python: NaN"],
    ),
    "one element in 100,000": (
        "x <- runif(1e5)",
        "x = r.runif(100_000)\nx[77_776] *= 1",
        ("*= 1", "*= 1 + 1e-10"),
        ["x[77777]: 1 of 100000 elements differ"],
    ),
    "a transposed square matrix": (
        "m <- matrix(1:4, 2)",
        "m = np.array([[1, 2], [3, 4]]).T",
        (".T", ""),
        ["m[2, 1]", "R:      2\n  Python: 3"],
    ),
    "a transposed matrix": (
        "m <- matrix(0, 2, 3)",
        "m = np.zeros((2, 3))",
        ("2, 3", "3, 2"),
        ["shapes"],
    ),
    "a missing variable": (
        "a <- 1\ntrue.mean <- 2",
        "a = 1\ntrue_mean = 2",
        ("true_mean", "mean"),
        ["Python has no variable true_mean"],
    ),
    "a missing function": (
        "a <- 1\nf <- sqrt",
        "a = 1\nf = np.sqrt",
        ("f = np.sqrt", "f = 2"),
        ["not callable"],
    ),
    "an empty chunk": ("1 + 1", "r.print(2)", ("r.print(2)", ""), ['"[1] 2"', "(nothing more)"]),
    "a different curve": (
        "curve(dnorm(x), -3, 3)",
        "r.curve(lambda x: r.dnorm(x, sd=1), -3, 3)",
        ("sd=1", "sd=1.001"),
        ["plot call 1 (xy)$y[1]"],
    ),
    "a missing line": (
        "plot(1:3)\nabline(h = 2)",
        "r.plot([1, 2, 3])\nr.abline(h=2)",
        ("r.abline(h=2)", ""),
        ["the plot calls differ", "2 calls: xy, abline"],
    ),
    "no warning": (
        "x <- qnorm(2)",
        "x = r.qnorm(2)",
        ("r.qnorm(2)", "np.nan"),
        ["only R warned", "NaNs produced"],
    ),
    "lost names": ("x <- c(a = 1, b = 2)", "x = r.c(a=1, b=2)", ("a=1, b=2", "1, 2"), ["names(x)"]),
    "numbers for truth values": (
        "x <- 1:2 > 1",
        "x = [False, True]",
        ("False, True", "0, 1"),
        ["types"],
    ),
    "a wrong formula": ("f <- y ~ x + z", "f = 'y~x+z'", ("+z", "*z"), ["expressions differ"]),
}


@pytest.mark.parametrize(("r_code", "twin", "change", "expected"), FAULTS.values(), ids=FAULTS)
def test_fault_is_caught(check, r_code, twin, change, expected):
    right = check(r_code, IMPORTS + twin)
    assert (statuses(right), right.exit_status) == ({"document": "same"}, 0), said(right)
    wrong = check(r_code, IMPORTS + twin.replace(*change))
    assert (statuses(wrong), wrong.exit_status) == ({"document": "different"}, 1)
    for text in expected:
        assert text in said(wrong)


def test_a_change_through_an_alias_is_caught(check):
    result = check(
        "## ---- a\nx <- c(1, 2)\n## ---- b\ny <- x\ny[1] <- 0",
        "# %% a\nx = [1, 2]\n# %% b\ny = x\ny[0] = 0",
    )
    assert statuses(result) == {"a": "same", "b": "different"}
    assert "x[1]: changed in Python only" in said(result)


def test_a_variable_assigned_its_old_value_is_compared_again(check):
    result = check("## ---- a\nn <- 1\n## ---- b\nn <- 1", "# %% a\nn = 2\n# %% b\n")
    assert statuses(result) == {"a": "different", "b": "different"}


def test_later_chunks_get_rs_generator(check):
    result = check(
        "## ---- a\ninvisible(runif(1))\n## ---- b\nx <- runif(2)",
        IMPORTS + "# %% a\nr.runif(2)\n# %% b\nx = r.runif(2)",
        seed=-5,
    )
    assert statuses(result) == {"a": "different", "b": "same"}


def test_a_missing_chunk_is_a_difference(check):
    result = check("## ---- a\nx <- 1\n## ---- b\ninvisible(x)", "# %% a\nx = 1")
    assert statuses(result) == {"a": "same", "b": "different"}
    assert "no chunk" in said(result)


def test_definitions_alone_do_not_pass(check):
    result = check("f <- function() 1", "def f(): return 2")
    assert (statuses(result), result.exit_status) == ({"document": "unchecked"}, 1)
