import numpy as np
import pytest

import rtwin as r


@pytest.mark.parametrize("size", [1, 2, 3, 5, 8])
def test_decompositions(both, rng, size):
    for turn in range(6):
        tall, y = rng.normal(size=(size + 6, size)), rng.normal(size=size + 6)
        if turn % 2:
            tall = r.set_colnames(tall, r.letters[:size])
        square, positive = tall[:size] + 4 * np.eye(size), r.crossprod(tall)
        for function in (r.solve, r.det, r.eigen, r.svd, r.qr, r.isSymmetric, r.norm, r.qr_solve):
            both.call(function, square)
            both.call(function, positive)
        both.call(r.solve, square, y[:size])
        both.call(r.chol, positive)
        both.call(r.chol2inv, r.chol(positive))
        both.call(r.backsolve, r.chol(positive), y[:size])
        both.call(r.svd, tall)
        both.call(r.svd, tall.T, nu=0)
        both.call(r.qr_solve, tall, y)
        both.call(r.tcrossprod, tall)
    both.check()


def test_signs_of_eigenvectors_in_textbook_matrices(both):
    chain = r.matrix([0.9, 0.5, 0.1, 0.5], 2)
    for x in (r.diag(3), r.matrix([2, 1, 1, 2], 2), r.matrix([1, -0.5, -0.5, 1], 2), chain):
        both.call(r.eigen, x)
        both.call(r.eigen, x, only_values=True)
    both.call(r.eigen, r.cor(r.data("mtcars")))
    both.check()


def test_bad_matrices(both):
    singular, near = r.matrix([1, 2, 2, 4], 2), r.matrix([1, 1, 1, 1 + 3e-16], 2)
    for function in (r.solve, r.chol, r.det):
        for x in (singular, r.matrix(range(6), 2)):
            both.call(function, x)
    both.call(r.solve, near)
    both.call(r.solve, r.matrix("a"))
    both.call(r.eigen, r.matrix([1, r.NA, 2, 3], 2))
    both.check()


def test_qr_of_dependent_columns(r_oracle, rng):
    a, b, y = rng.normal(size=(3, 7))
    x = r.cbind(a=a, twice=2 * a, b=b)
    ours = r.qr(x)
    r_oracle.assert_same("qr(x)[c('rank', 'pivot')]", {"rank": ours.rank, "pivot": ours.pivot}, x=x)
    r_oracle.assert_same("qr.coef(qr(x), y)", r.qr_coef(ours, y), y=y)
    r_oracle.assert_same("qr.Q(qr(x))[, 1:2]", r.qr_Q(ours)[:, :2], model=True)


def test_printed_results(r_oracle):
    x = r.matrix([2, 1, 1, 3], 2)
    for code, ours in (("eigen(x)", r.eigen(x)), ("qr(x)", r.qr(x)), ("rle(c(x))", r.rle(r.c(x)))):
        assert repr(ours).rstrip() == r_oracle.text(code, x=x).rstrip()
