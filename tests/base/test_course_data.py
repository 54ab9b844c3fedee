"""Calls that courses make on data sets, tables and dates, and inputs too large to try."""

import itertools

import pandas as pd
import pytest
from support.both_sides import Code

import rtwin as r

DATES = r.as_Date(r.c("2024-03-09", r.NA, "2023-12-31"))


def test_data_frames(both):
    iris, cars = r.data("iris"), r.data("mtcars")
    for frame, function in itertools.product((iris, cars), ("class", "is.numeric", "anyNA")):
        both.call(r.sapply, frame, function)
    for frame, function in itertools.product((iris, cars), (r.as_matrix, r.unique, r.t, r.is_na)):
        both.call(function, frame)
    both.call(r.apply, cars, 2, "range")
    both.call(r.sapply, cars, "quantile")
    both.call(r.sapply, cars, Code("summary", r.summary))
    both.call(r.scale, cars)
    both.call(r.order, iris["Species"], iris["Sepal.Width"], decreasing=True)
    both.call(r.ifelse, r.equal(iris["Species"], "setosa"), iris["Sepal.Width"], 0)
    both.call(r.cbind, 1, r.as_matrix(cars))
    both.call(r.do_call, "rbind", r.split(cars, cars["am"]))
    both.check()


def test_tables(both):
    cars = r.data("mtcars")
    one, two = r.table(cyl=cars["cyl"]), r.table(cyl=cars["cyl"], am=cars["am"])
    functions = (r.t, r.rev, r.sort, r.names, r.dimnames, r.which_max, r.as_vector, r.as_matrix)
    for table in (one, two):
        for function in (*functions, r.cbind, r.unname, r.sqrt, r.class_, r.format, r.unclass):
            both.call(function, table)
        both.call(r.divide, table, 32)
        both.call(r.greater, table, 7)
        both.call(r.apply, table, 1, "sum")
    both.call(r.sweep, two, 1, r.rowSums(two), "/")
    both.call(r.matmul, r.t(two), two)
    both.check()


def test_dates(both):
    for function in (r.rev, r.sort, r.order, r.unique, r.is_na, r.paste, r.as_numeric, r.format):
        both.call(function, DATES)
    both.call(r.range, DATES, na_rm=True)
    both.call(r.c, DATES, DATES)
    both.call(r.rep, DATES, 2)
    both.call(r.add, DATES, 30)
    both.call(r.less, DATES, "2024-01-01")
    both.call(r.at, DATES, r.c(1, 5))
    both.check()


def test_a_series_is_a_vector_without_names(r_oracle):
    x = pd.Series([3.0, 1.0, 2.0], index=[7, 8, 9])
    ours = r.list(r.sort(x), r.at(x, -1), r.add(x, x[::-1]), r.sapply(x, r.sqrt), r.c(x, 4))
    code = "x <- c(3, 1, 2); list(sort(x), x[-1], x + rev(x), sapply(x, sqrt), c(x, 4))"
    r_oracle.assert_same(code, ours, strict=True)


def test_constants(r_oracle):
    ours = r.list(r.pi, r.Inf, r.NaN, r.letters, r.LETTERS, r.month_name, r.month_abb, r.Machine)
    code = "list(pi, Inf, NaN, letters, LETTERS, month.name, month.abb, .Machine[kept])"
    r_oracle.assert_same(code, ours, level="bits", strict=True, kept=list(r.Machine))


@pytest.mark.parametrize(
    "call",
    [
        lambda: r.rep([1, 2], 1e12),
        lambda: r.seq(0, 1, by=1e-12),
        lambda: r.colon(1, 1e15),
        lambda: r.matrix(0, 1e6, 1e6),
        lambda: r.diag(1e6),
        lambda: r.combn(100, 50),
        lambda: r.assign_at([1, 2], 1e15, value=0),
        lambda: r.sprintf("%999999999d", 1),
    ],
)
def test_absurd_sizes_are_refused_at_once(call):
    with pytest.raises(r.RError):
        call()
