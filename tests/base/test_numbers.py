"""Seeded numbers, for the last bit of sequences, arithmetic and mathematics."""

import itertools

import numpy as np
from support.both_sides import Code, ints
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r

EDGES = np.array([0, -0.0, 1, -1, 2, 3, -3, 0.5, -0.5, 0.1, 1e15, 1e300, np.inf, -np.inf, np.nan])


def test_seq(both, rng):
    for _ in range(150):
        start, stop = np.round(rng.normal(0, 20, 2), rng.integers(0, 3)).tolist()
        step, count = float(rng.choice([0.1, 0.25, 1, 0.03, 7, -0.1])), int(rng.integers(0, 30))
        both.call(r.seq, start, stop, by=step)
        both.call(r.seq, start, stop, length_out=count)
        both.call(r.seq, start, by=step, length_out=count)
        both.call(r.seq, to=stop, by=step, length_out=count)
        both.call(r.seq, to=stop, length_out=count)
        both.call(r.colon, start, stop)
    for a, b, by in itertools.product((1, np.int64(1)), (9, np.int64(9)), (2, np.int64(2), 0)):
        both.call(r.seq, a, b, by)
        both.call(r.seq, a, b, length_out=5)
        both.call(r.seq, a, by=by, length_out=3)
    both.call(r.seq, 0, 1, along_with=r.letters)
    both.call(r.colon, 1, 2.9999999)
    both.check()


def test_rep(both):
    values = [1, "a", r.c(a=1, b=2), ints(1, r.NA), r.factor(["u", "v"]), {"a": 1.0}, np.empty(0)]
    for x, times, each in itertools.product(values, (0, 2.7, r.c(2, 1), -1), (1, 2)):
        both.call(r.rep, x, times, each=each)
        both.call(r.rep, x, length_out=5, each=each)
    both.call(r.rep_len, r.c(a=1, b=2), 3)
    both.check()


def test_mathematics(both, rng, kernel_form):  # noqa: F811
    x = np.append(rng.normal(size=1500) * 10.0 ** rng.integers(-3, 3, 1500), EDGES[:10])
    for function in (r.exp, r.log, r.log10, r.sin, r.atanh):
        both.call(function, x)
    both.call(r.power, np.abs(x), x[::-1].copy())
    both.call(r.power, x, 3)
    both.check()


def test_logarithms_and_remainders(both, rng):
    x, y = np.round(rng.normal(0, 50, (2, 2000)), 1)
    for base in (2, 10, 3.5, r.c(2, 10, 7, 0.5)):
        both.call(r.log, np.abs(x), base)
    for function in (r.mod, r.intdiv, r.atan2):
        both.call(function, x, y / 100)
        both.call(function, np.round(x), np.round(y))
    both.check()


def test_edges(both):
    for function in (r.power, r.mod, r.intdiv, r.divide):
        for x, y in itertools.product(EDGES.tolist(), repeat=2):
            if (function, x, y) != (r.power, -np.inf, 1e300):  # R warns here about a modulus
                both.call(function, x, y)
    for function, x in itertools.product(
        (r.floor, r.ceiling, r.sqrt, r.log, r.exp), EDGES.tolist()
    ):
        both.call(function, x)
    for function in (r.add, r.multiply, r.intdiv, r.mod):
        both.call(function, ints(2**31 - 1, 5, -7), ints(2, 0, 2))
    both.check()


def test_sorting_and_matching_many(both, rng):
    for size in (12, 3000):
        ties = np.round(rng.normal(size=size), 1)
        ties[rng.integers(0, size, 3)] = r.NA
        small, wide = rng.integers(0, 9, size), rng.integers(0, 50, size) * 10**7
        for x in (ties, small, wide, rng.normal(size=size)):
            for decreasing, na_last in itertools.product(
                (False, True), (True, False, r.as_logical(r.NA))
            ):
                both.call(r.order, x, small[::-1].copy(), decreasing=decreasing, na_last=na_last)
                both.call(r.sort, x, decreasing=decreasing, na_last=na_last)
            for ties_method in ("average", "first", "last", "min", "max"):
                both.call(r.rank, x, ties_method=ties_method, na_last="keep")
            both.call(r.match, x, x[size // 2 :])
            both.call(r.unique, x)
            both.call(r.duplicated, x, fromLast=True)
        both.call(r.unique, np.column_stack((small, wide)))
    both.check()


def test_random_ties_draw_as_r_does(r_oracle):
    r.set_seed(3)
    ours = r.rank([2, 1, 2, 2, 1], ties_method="random")
    r_oracle.assert_same("set.seed(3); rank(c(2, 1, 2, 2, 1), ties.method = 'random')", ours)


def test_series(both):
    x = r.c(a=1, b=4, c=4, d=16, e=2)
    for lag, differences in itertools.product((1, 2, 9), (1, 2)):
        both.call(r.diff, x, lag, differences)
    for flags in itertools.product((False, True), repeat=3):
        both.call(r.findInterval, r.c(0, 1, 1.5, 3, 4, r.NA), r.c(1, 2, 3), *flags)
    for after in (0, 2, 9):
        both.call(r.append, x, r.c(z=0), after)
    for values, simplify in itertools.product((4, r.c("a", "b", "c"), x), (True, False)):
        both.call(r.combn, values, 2, simplify=simplify)
    both.call(r.combn, x, 3, Code("sum", r.sum))
    both.call(r.tabulate, r.c(1, 2.5, 7), 3)
    both.call(r.sort, r.c(3, 1, 2), index_return=True)
    both.call(r.sort, r.table(["a", "b", "b"]), decreasing=True)
    both.call(r.range, r.c(1, np.inf, r.NA), finite=True)
    both.call(r.pmin, r.c(1, r.NA, 5), r.c(r.NA, r.NA, 2), na_rm=True)
    for test in (r.c(a=True, b=False), r.c(True, r.NA, False), r.greater(r.diag(2), 0), True):
        for yes, no in ((1, 0), ("y", r.c(1, 2)), (ints(1, 2), False)):
            both.call(r.ifelse, test, yes, no)
    both.check()
