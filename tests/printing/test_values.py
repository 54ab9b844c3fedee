import numpy as np
import pytest
from support.samples import hard_vectors

import rtwin as r


@pytest.fixture(autouse=True)
def _restore_options():
    saved = r.options()
    yield
    r.options(saved)


def stripped(text):
    return [line.rstrip() for line in text.splitlines()]


@pytest.mark.parametrize(
    "code",
    [
        "NULL",
        "numeric(0)",
        "character(0)",
        "c(TRUE, NA)",
        "c(100000L, NA)",
        "c(1e5, 1e-5, NaN, -Inf)",
        "c(a = 'x', b = NA)",
        r"""c('a\n', '"\\', '\001', 'é日本', NA)""",
        "setNames(1:30, paste0('日本', 1:30))",
        "matrix(0, 0, 3)",
        "matrix(0, 3, 0)",
        "matrix(0, 0, 0)",
        "matrix(1:18, 9)",
        "matrix(c('a', NA, 'cccccc', 'd'), 2)",
        "matrix(c('a', NA, 'c', 'd'), 2, dimnames = list(r = c('x', NA), col = c(NA, 'yy')))",
        "matrix(1:4, 2, dimnames = list(r = NULL, cc = NULL))",
        "matrix(1:4, 2, dimnames = list(rrrrr = c('a', 'b'), c('x', 'y')))",
        "matrix(1:4, 2, dimnames = list(rrr = c('aa', 'b'), c('x', 'y')))",
        "matrix(1:4, 2, dimnames = list(rrr = c('aaa', 'b'), s = NULL))",
        "matrix(1:80 / 7, 2, dimnames = list(rows = c('a', 'b'), columns = NULL))",
        "array(c(1.5, 1000, 3:8), c(2, 2, 2), list(a = c('x', 'y'), b = NULL, c = c('p', 'q')))",
        "array(1:8, c(1, 2, 2, 2))",
        "array(0, c(2, 2, 0))",
        "table(c(1, 1, 2))",
        "table(n = 1:40)",
        "table(x = c(1, NA, 2), useNA = 'ifany')",
        "table(c(1, 2), c(1, 2))",
        "table(1:2, 1:2, 1:2)",
        "table(character(0))",
        "as.table(matrix(c(1.5, NA, 1000, 3), 2))",
        "list()",
        "list(1, 2)",
        "list(a = 1, list(2, `b c` = NULL, list()), `if` = matrix(1))",
        "scale(matrix(c(1, 2, 3, 5), 2))",
        "summary(c(1, NA, 3.14159))",
        "summary(numeric(0))",
        "summary(c(NA, NaN))",
        "summary(c(TRUE, NA))",
    ],
)
def test_values_print_as_in_r(r_oracle, capsys, code):
    r.print(r_oracle.eval(code))
    assert stripped(capsys.readouterr().out) == stripped(r_oracle.text(code))


@pytest.mark.parametrize(
    ("code", "r_arguments", "arguments"),
    [
        ("c(pi, NA)", "digits = 3, na.print = '-'", {"digits": 3, "na_print": "-"}),
        ("c('a', NA)", "quote = FALSE", {"quote": False}),
        ("matrix(c('a', NA, 'cccccc', 'd'), 2)", "right = TRUE", {"right": True}),
        ("matrix(1:4, 2)", "print.gap = 3", {"print_gap": 3}),
        ("1:20", "max = 5", {"max": 5}),
        ("as.list(1:4)", "max = 2", {"max": 2}),
        ("matrix(1:20, 5)", "max = 9", {"max": 9}),
        ("matrix(1:20, 2)", "max = 5", {"max": 5}),
        ("table(1:2, 1:2)", "zero.print = '.'", {"zero_print": "."}),
        ("summary(c(1234.5678, 1))", "digits = 7", {"digits": 7}),
    ],
)
def test_arguments(r_oracle, capsys, code, r_arguments, arguments):
    r.print(r_oracle.eval(code), **arguments)
    expected = r_oracle.text(f"print({code}, {r_arguments})")
    assert stripped(capsys.readouterr().out) == stripped(expected)


@pytest.mark.parametrize("seed", range(12))
def test_numbers_over_magnitudes_widths_and_digits(r_oracle, capsys, seed):
    rng = np.random.default_rng(seed)
    chosen = {"digits": rng.integers(1, 16), "width": rng.integers(20, 130)}
    chosen["scipen"] = rng.choice([0, 0, -2, 3, 100])
    vectors = hard_vectors(seed, 60, longest=14)
    nines = [10.0**k - 10.0**j * f for k in range(-2, 8) for j in (k - 3, 0) for f in (0.4, 0.6)]
    values = r.RList([*vectors, *nines, *map(r.summary, vectors)])
    values += [np.resize(v, (3, 4)) for v in vectors if v.size]
    values += [r.quantile(v, na_rm=True) for v in vectors]
    r.options(**chosen)
    r.print(values)
    r_oracle.eval("options(chosen); NULL", chosen=chosen)
    code = """for (i in seq_along(x)) if (inherits(x[[i]], "summaryDefault"))
        class(x[[i]]) <- c("summaryDefault", "table")
    x"""
    assert stripped(capsys.readouterr().out) == stripped(r_oracle.text(code, x=values))


def test_an_unknown_argument_is_refused():
    with pytest.raises(r.RError, match="no argument 'colour'"):
        r.print(1, colour="red")
