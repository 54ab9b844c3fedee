import copy
import pickle

import numpy as np
import pytest

import rtwin as r


@pytest.fixture
def x():
    return r.c(b=2.0, c=3.0, a=1.0)


@pytest.fixture
def m():
    return r.matrix(range(1, 7), 2, dimnames=r.list(["x", "y"], ["a", "b", "c"]))


@pytest.mark.parametrize(
    ("operation", "code"),
    [
        (lambda x: x[::-1], "rev(x)"),
        (lambda x: x[[2, 0]], "x[c(3, 1)]"),
        (lambda x: x[["a", "c"]], "x[c('a', 'c')]"),
        (lambda x: x["c"], "x[['c']]"),
        (lambda x: x[x > 1], "x[x > 1]"),
        (lambda x: 2 * x + np.ones(3), "2 * x + 1"),
        (np.sort, "unname(sort(x))"),
        (lambda x: np.roll(x, 1), "unname(x[c(3, 1, 2)])"),
        (lambda x: x.cumsum(), "unname(cumsum(x))"),
        (lambda x: x.sum(), "sum(x)"),
        (copy.deepcopy, "x"),
        (lambda x: pickle.loads(pickle.dumps(x)), "x"),
    ],
)
def test_names_follow_or_are_dropped(r_oracle, x, operation, code):
    r_oracle.assert_same(code, operation(x), x=x)


@pytest.mark.parametrize(
    ("operation", "code"),
    [
        (lambda m: m.T, "t(m)"),
        (lambda m: m["y", :], "m['y', ]"),
        (lambda m: m[:, ["c", "a"]], "m[, c('c', 'a')]"),
        (lambda m: m[[0, 1], [1, 2]], "m[cbind(1:2, 2:3)]"),
        (lambda m: m.T @ m, "unname(t(m) %*% m)"),
        (lambda m: m.sum(axis=0), "unname(colSums(m))"),
    ],
)
def test_dimnames_follow_or_are_dropped(r_oracle, m, operation, code):
    r_oracle.assert_same(code, operation(m), m=m)


def test_sorting_in_place_leaves_no_stale_names(x):
    x.sort()
    assert x.names is None


def test_an_unknown_name_lists_the_known_ones(x):
    with pytest.raises(KeyError, match=r"'z' among \['b', 'c', 'a'\]"):
        x["z"]


def test_to_pandas(x, m):
    assert x.to_pandas()["c"] == 3
    assert m.to_pandas().loc["y", "b"] == 4


def test_a_logical_with_na_becomes_double_when_a_number_goes_in(r_oracle):
    x = r.c(True, r.NA)
    x[0] = 5
    r_oracle.assert_same("x <- c(TRUE, NA); x[1] <- 5; x", x, strict=True)
