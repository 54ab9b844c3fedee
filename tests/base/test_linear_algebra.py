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


@pytest.mark.parametrize("shape", [(25_003, 3), (900, 14), (40, 36), (280, 280), (4, 7), (1, 3)])
def test_qr_of_long_wide_and_large_matrices(r_oracle, rng, shape):
    x, y = rng.normal(size=shape), rng.normal(size=(shape[0], 5))
    x[: shape[1]] += 40 * np.eye(min(shape), shape[1])
    ours = r.qr(x)
    r_oracle.assert_same("qr(x)", ours, x=x, model=True)
    r_oracle.assert_same("qr.Q(qr(x))", r.qr_Q(ours), model=True)
    r_oracle.assert_same("qr.coef(qr(x), y)", r.qr_coef(ours, y), y=y, model=True)
    r_oracle.assert_same("qr.coef(qr(x), y[, 1])", r.qr_coef(ours, y[:, 0]), model=True)
    if shape[0] < 1000:
        r_oracle.assert_same("qr.Q(qr(x), TRUE)", r.qr_Q(ours, True), model=True)


def test_qr_of_columns_that_need_no_reflection(r_oracle, rng):
    tall = rng.normal(size=(12_000, 3))
    for x in (np.triu(rng.normal(size=(280, 280))) + 30 * np.eye(280), tall * 1e160, tall * 1e-160):
        r_oracle.assert_same("qr(x)", r.qr(x), x=x, model=True)
    for x in (tall * [1, 0, 1], np.zeros((4, 2))):
        r_oracle.assert_same("qr.Q(qr(x))", r.qr_Q(r.qr(x)), x=x, model=True)


@pytest.mark.parametrize("size", [3, 40, 70, 210])
def test_triangles_and_determinants_of_each_size(both, rng, size):
    square = rng.normal(size=(size, size)) / size + np.eye(size)
    both.call(r.det, square[::-1])
    both.call(r.det, square * (np.arange(size) != 1))
    both.call(r.chol2inv, square)
    for upper_tri, transpose in [(True, False), (True, True), (False, False)]:
        both.call(r.backsolve, square, square, upper_tri=upper_tri, transpose=transpose)
    square[1, 1] = 0
    both.call(r.backsolve, square, square)
    both.call(r.chol2inv, square)
    both.check()
