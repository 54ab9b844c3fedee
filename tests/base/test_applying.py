import itertools

import numpy as np
import pytest
from support.both_sides import FRAMES, LISTS, NUMBERS, Code, grid

import rtwin as r

FUNCTIONS = [
    Code("function(x) 1", lambda x: 1),
    Code("function(x) x", lambda x: x),
    Code("function(x) c(n = length(x))", lambda x: r.c(n=r.length(x))),
    Code("function(x) c(a = TRUE, b = FALSE)", lambda x: r.c(a=True, b=False)),
    Code("function(x) c('u', 'v')", lambda x: r.c("u", "v")),
    Code("function(x) diag(2)", lambda x: r.diag(2)),
    Code("function(x) NULL", lambda x: None),
    Code("function(x) list(k = 2)", lambda x: r.list(k=2)),
]
PLUS = Code("function(a, b) a + b", r.add)
CUBE = r.array(range(12), r.c(2, 3, 2), {"i": ["a", "b"], "j": None, "k": ["p", "q"]})


def test_sapply(both):
    values = [NUMBERS[3], NUMBERS[6], NUMBERS[9], r.c("u", "v"), LISTS[0], FRAMES[0], None]
    for x, function in itertools.product(values, FUNCTIONS):
        both.call(r.lapply, x, function)
        both.call(r.mapply, function, x)
        for simplify in (True, False, "array"):
            both.call(r.sapply, x, function, simplify=simplify)
        for template in (0, r.c(p=0, q=0)):
            both.call(r.vapply, x, function, template)
    both.check()


def test_dicts_stand_for_named_vectors(r_oracle):
    ours = r.sapply(range(1, 4), lambda i: {"a": i > 1, "b.c": False})
    r_oracle.assert_same("sapply(1:3, function(i) c(a = i > 1, b.c = FALSE))", ours, strict=True)


def test_dicts_are_read_by_key(r_oracle):
    ours = r.sapply([1, 2], lambda i: {"a": 1, "b": 2} if i == 1 else {"b": 2, "a": 1})
    r_oracle.assert_same("rbind(a = c(1, 1), b = c(2, 2))", ours)


def test_replicate_draws_in_order(r_oracle):
    r.set_seed(1)
    ours = r.replicate(3, lambda: r.matrix(r.runif(4), 2))
    r_oracle.assert_same("set.seed(1); replicate(3, matrix(runif(4), 2))", ours, level="bits")
    with pytest.raises(r.RError, match="lambda"):
        r.replicate(3, 0.5)


def test_vectorize(r_oracle):
    def scaled(x, by=2, offsets=0):
        return x * by + r.sum(offsets)

    ours = r.Vectorize(scaled, ["x", "by"])(r.c(a=1, b=2), offsets=[1, 2], by=[3, 4])
    code = """Vectorize(function(x, by = 2, offsets = 0) x * by + sum(offsets), c("x", "by"))"""
    r_oracle.assert_same(f"{code}(c(a = 1, b = 2), offsets = 1:2, by = 3:4)", ours)


def test_folds_and_calls(both):
    for right, accumulate in itertools.product((False, True), repeat=2):
        both.call(r.Reduce, "-", r.c(1, 2, 4), right=right, accumulate=accumulate)
        both.call(r.Reduce, "paste", r.c("a", "b"), "z", right=right, accumulate=accumulate)
    both.call(r.Map, PLUS, r.c(a=1, b=2, c=3), r.c(1, 2))
    both.call(r.mapply, "rep", r.c(1, 2), times=r.c(2, 2), MoreArgs={"each": 2})
    both.call(r.Filter, Code("function(x) x > 1", lambda x: x > 1), NUMBERS[9])
    both.call(r.Filter, "is.numeric", FRAMES[1])
    both.call(r.do_call, "rbind", {"a": r.c(1, 2), "b": r.c(3, 4)})
    both.call(r.do_call, "paste", r.list("a", "b", sep="-"))
    both.call(r.do_call, "seq", {"from": 1, "length.out": 3})
    both.call(
        r.unlist, r.list(a=r.list(r.Tag("b", 1), 2, c=r.list(3, 4)), d=r.list(5, r.c(x=1, y=2)))
    )
    both.check()


def test_apply(both):
    for x, function in itertools.product([*NUMBERS[-2:], FRAMES[0], CUBE], FUNCTIONS):
        for margin in (1, 2, r.c(1, 2)):
            both.call(r.apply, x, margin, function)
    both.call(r.apply, CUBE, r.c("k", "i"), "sum")
    for x, margin in itertools.product([*NUMBERS[-2:], FRAMES[0], CUBE], (1, 2)):
        both.call(r.sweep, x, margin, r.c(2, 4), "/")
    both.call(r.outer, NUMBERS[9], range(1, 3), PLUS)
    both.call(r.outer, r.c("a", "b"), range(1, 3), "paste")
    both.call(r.scale, NUMBERS[-1], r.c(1, 2), False)
    both.call(r.scale, NUMBERS[-1], False)
    both.call(r.aperm, CUBE, r.c(2, 3, 1))
    both.call(r.which, r.greater(CUBE, 8), arr_ind=True)
    both.call(r.which, r.greater(NUMBERS[-2], 2), arr_ind=True)
    both.call(r.kronecker, r.diag(2), NUMBERS[-2])
    both.check()


def test_shapes_and_names(both):
    for size, rows, columns in itertools.product((0, 1, 4, 6), (None, 2, 3), (None, 2, 4)):
        extents = {k: v for k, v in (("nrow", rows), ("ncol", columns)) if v}
        both.call(r.matrix, range(size), byrow=size == 6, **extents)
    for x in (NUMBERS[9], NUMBERS[-1], grid([1, 2, 3, 4], 2), {"a": 1.0, "b": "z"}, FRAMES[0]):
        for value in (None, r.c("p", "q"), r.c(7, 8, 9)):
            if value is not None or x is not FRAMES[0]:
                both.call(r.set_names, x, value)
                both.call(r.set_colnames, x, value)
            both.call(r.set_rownames, x, value)
    for x in NUMBERS[-2:]:
        both.call(r.set_dim, x, r.c(1, 6))
        both.call(r.set_dimnames, x, {"p": None, "q": r.c("m", "n")})
        both.call(r.set_diag, x, r.c(0.5, 9))
        both.call(r.cbind, x, z=1, s="a")
        both.call(r.rbind, None, x, last=r.c(u=1, v=2))
    both.call(r.set_attributes, NUMBERS[-1], None)
    both.call(r.set_attr, r.factor(["u", "v"]), "levels", r.c("a", "b"))
    both.call(r.zapsmall, r.c(1234.56789012, 1e-20, r.NA, 0.000456))
    for arg in ("m", "su", None, r.c("mean", "median", "sum"), r.c("a", "b")):
        both.call(r.match_arg, arg, r.c("mean", "median", "sum"))
    both.call(r.set_length, NUMBERS[9], 5)
    both.call(r.diag, 2, 2, 3)
    both.call(r.structure, range(4), unit="m", dim=r.c(2, 2))
    both.call(r.attr, r.scale(NUMBERS[-1]), "scaled:c")
    both.check()


def test_signals(capsys):
    with pytest.raises(r.RError, match=r"^n is 1e\+05$"):
        r.stop("n is ", 100000)
    with pytest.warns(r.RWarning, match="^12$"):
        r.warning(np.array([1, 2]))
    for condition in (False, r.NA, [True, False], 1, r.all_equal(1, 2)):
        with pytest.raises(r.RError, match="condition 2"):
            r.stopifnot(True, condition)
    r.suppressMessages(lambda: r.message("hidden"))
    r.message("a", 1)
    assert capsys.readouterr() == ("", "a1\n")
