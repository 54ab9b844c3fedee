import itertools

import numpy as np
import pytest
from support.both_sides import FACTORS, FRAMES, LISTS, NUMBERS, STRINGS, grid, ints

import rtwin as r

INDICES = [
    *(1, 2.9, 0, 8, -1, -9, r.ALL, None, True, False, "a", "new", range(1, 3)),
    *(r.c(3, 1, 1), r.c(-1, -2, 0), r.c(-1, 1), ints(2, r.NA), r.c(True, False)),
    *(r.c(True, r.NA, False), r.rep(True, 7), r.c("b", "z", "z"), FACTORS[0][:2]),
]
TARGETS = [*NUMBERS[3:], 2.5, None, STRINGS[1], FACTORS[0], *LISTS]
MATRICES = [*NUMBERS[-2:], grid(ints(1, r.NA, 3, 4), 2), r.table(["a", "b", "b"], ["x", "y", "x"])]
CUBE = r.array(range(24), r.c(2, 3, 4), [["a", "b"], None, ["p", "q", "r", "s"]])


def test_one_index(both):
    for x, index in itertools.product([*TARGETS, r.table(["a", "b", "b", "c"])], INDICES):
        if x is not LISTS[0]:
            both.call(r.at, x, index)
    for index in (2, -1, "a", r.c(True, False), r.c(1, 1), 0):
        both.call(r.at, LISTS[0], index)
    both.check()


def test_an_index_for_each_axis(both):
    for x, i, j in itertools.product(MATRICES, INDICES, [1, r.ALL, -1, "x"]):
        both.call(r.at, x, i, j)
    for x, drop in itertools.product(MATRICES, (True, False)):
        both.call(r.at, x, 1, r.ALL, drop=drop)
        both.call(r.at, x, grid([1, 2, 2, 1], 2))
        both.call(r.at, x, r.greater(x, 2))
    for indices in itertools.product([1, r.ALL, r.c(2, 1)], repeat=3):
        both.call(r.at, CUBE, *indices)
        both.call(r.assign_at, CUBE, *indices, value=r.c(0.5, 7))
    both.check()


def test_single_items(both):
    for x in (*NUMBERS[3:10], FACTORS[0], *LISTS, *FRAMES, None):
        for index in (1, 2, 9, "a", "b", "x"):
            both.call(r.element, x, index)
        for name in ("a", "b", "x", "none"):
            both.call(r.field, x, name)
    both.call(r.field, {"coefficients": 1.0, "call": 2.0}, "coef")
    both.call(r.field, {"coefficients": 1.0, "call": 2.0}, "c")
    both.call(r.element, LISTS[1], r.c(2, 2))
    both.call(r.element, MATRICES[1], "b", 2)
    both.check()


def test_assignment(both):
    values = [0.5, np.int64(9), "lo", r.c(7, 8), None]
    for x, index, value in itertools.product(TARGETS[::2] + LISTS[:1], INDICES, values):
        both.call(r.assign_at, x, index, value=value)
    both.check()


def test_assignment_in_matrices(both):
    for x, i, value in itertools.product(MATRICES, INDICES[:13], [0.5, True, r.c(7, 8)]):
        both.call(r.assign_at, x, i, r.ALL, value=value)
    for x in MATRICES:
        both.call(r.assign_at, x, grid([1, 2, 2, 1], 2), value=r.c(8, 9))
        both.call(r.assign_at, x, r.greater(x, 2), value=0)
    both.check()


def test_assignment_of_items(both):
    values = [0.5, r.c(7, 8), None, {"k": 1.0}]
    for x, value in itertools.product([*LISTS, None, r.RList(), NUMBERS[9]], values):
        for index in (1, 5, "a", "new"):
            both.call(r.assign_element, x, index, value=value)
        both.call(r.assign_field, x, "a", value=value)
    both.check()


def test_na_takes_the_type_of_what_is_around_it(r_oracle):
    r_oracle.assert_same("c(1L, NA, 3L)", r.assign_at(r.colon(1, 3), 2, value=r.NA), strict=True)
    r_oracle.assert_same(
        "c(a = 1, b = 2)[match(3, 1:2)]", r.at(r.c(a=1, b=2), r.match(3, [1, 2])), strict=True
    )
    r_oracle.assert_same("names(list(a = 1)[1:2])", r.names(r.at({"a": 1}, [1, 2])))
    r_oracle.assert_same("c('a', NA)", r.ifelse(r.c(True, False), "a", r.NA), strict=True)


@pytest.mark.parametrize(
    ("code", "make"),
    [("i > 2", lambda i: i > 2), ("i", np.int64), ("i / 2", lambda i: i / 2), ("paste(i)", str)],
)
@pytest.mark.parametrize("last", [3, 4])
def test_a_vector_of_na_takes_the_type_of_what_fills_it(r_oracle, code, make, last):
    x, m = r.rep(r.NA, 4), r.matrix(nrow=4, ncol=2)
    for i in range(1, last + 1):
        x = r.assign_at(x, i, value=make(i), in_place=True)
        m = r.assign_at(m, i, r.ALL, value=r.rep(make(i), 2), in_place=True)
    loop = f"for (i in 1:{last}) {{ x[i] <- {code}; m[i, ] <- {code} }}"
    r_oracle.eval(f"x <- rep(NA, 4); m <- matrix(nrow = 4, ncol = 2); {loop}")
    r_oracle.assert_same("list(x, m, c(NA, NA))", r.list(x, m, r.c(r.NA, r.NA)), strict=True)


def test_filling_in_place_copies_nothing():
    x = start = r.numeric(1000)
    for i in range(1, 1001):
        x = r.assign_at(x, i, value=i, in_place=True)
    assert x is start
    assert x.tolist() == list(range(1, 1001))


@pytest.mark.parametrize("make", [float, np.int64, str])
def test_appending_in_place_moves_the_vector_rarely(make):
    x, moves = None, 0
    for i in range(1, 2001):
        longer = r.assign_at(x, i, value=make(i), in_place=True)
        moves += not np.may_share_memory(x, longer)
        x = longer
    assert x.tolist() == [make(i) for i in range(1, 2001)]
    assert moves < 20


@pytest.mark.parametrize(
    ("x", "value"),
    [
        (np.ones(2, np.float32), np.float64(0.1)),
        (np.ones(2, np.int8), np.int64(999)),
        (np.array(["a", "b"]), "long"),
    ],
)
def test_a_narrow_dtype_loses_nothing(x, value):
    assert r.assign_at(x, 2, value=value, in_place=True).tolist()[1] == value


def test_a_slice_is_refused():
    with pytest.raises(r.RError, match="colon"):
        r.at([1, 2, 3], slice(1, 2))
