"""Samples against R, bit for bit, with the state that they leave."""

import numpy as np
import pytest
from support.distribution_forms import in_both_forms
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r

pytestmark = pytest.mark.filterwarnings("ignore::rtwin.RWarning")

_RANDOM = np.random.default_rng(8)
WEIGHTS = {
    "few": _RANDOM.random(7),
    "tied": np.rint(_RANDOM.random(150) * 4),
    "many": np.rint(_RANDOM.random(400) * 5),
    "skewed": _RANDOM.random(600) ** 40,
}
CALLS = {
    "equal": [
        "sample(1)",
        "sample(700)",
        "sample(5.5)",
        "sample(5.5, 40, T)",
        "sample(9, 0)",
        "sample(9, 1)",
        *[f"sample({n}, 60, T)" for n in (1, 6, 2**15, 2**15 + 1, 2**16, 2**31 - 1, 2**31, 4e15)],
        "sample(1e7, 50)",
        "sample(2e7, 900)",
        "sample(1e12, 50)",
        "sample_int(100, 50, useHash=T)",
    ],
    "weighted": [
        "sample(7, 1, F, few)",
        "sample(7, 7, F, few)",
        "sample(7, 90, T, few)",
        "sample(150, 300, T, tied)",
        "sample(150, 100, F, tied)",
        "sample(400, 900, T, many)",
        "sample(400, 1, F, many)",
        "sample(600, 300, T, skewed)",
        "sample(600, 600, F, skewed)",
    ],
}


@pytest.fixture(autouse=True)
def default_kinds():
    yield
    r.set_seed(None, "default", "default", "default")


@pytest.mark.parametrize("sample_kind", ["Rejection", "Rounding"])
@in_both_forms(CALLS, compiled_by_default=CALLS)
def test_positions_are_rs(r_oracle, case, sample_kind, kernel_form):  # noqa: F811
    r.set_seed(7, sample_kind=sample_kind)
    r_oracle.eval(f"suppressWarnings(set.seed(7, sample.kind = '{sample_kind}'))")
    r_oracle.eval("invisible(list2env(weights, globalenv()))", weights=WEIGHTS)
    for call in CALLS[case]:
        ours = eval(f"r.{call}", {"r": r, "T": True, "F": False, **WEIGHTS})
        r_oracle.assert_same(call.replace("_", "."), ours, level="bits", strict=True)
    r_oracle.assert_same(".Random.seed", r.random_seed())


@pytest.mark.parametrize(
    "x",
    [
        "letters",
        "'one'",
        "0.5",
        "TRUE",
        "c(a = 4)",
        "c(a = 1.5, b = NA, c = 3)",
        "c(1L, NA, 3L)",
        "c(TRUE, FALSE, NA)",
        "factor(c('u', 'v', 'u'), c('v', 'u', 'w'))",
        "matrix(1:6, 2)",
        "table(c(1, 1, 2, 3))",
        "list(a = 1, b = 'two', c = 1:3)",
        "list(1, 'two')",
        "data.frame(a = 1:2, b = c(0.5, 1), c = c('x', 'y'))",
        "as.Date('2020-01-01') + 0:4",
        "character(0)",
    ],
)
def test_any_vector_is_permuted_as_in_r(r_oracle, x):
    r.set_seed(2)
    r_oracle.assert_same(f"set.seed(2); sample({x})", r.sample(r_oracle.eval(x)), level="bits")


@pytest.mark.parametrize(
    ("x", "in_r"),
    [
        (range(10, 0, -3), "c(10L, 7L, 4L, 1L)"),
        (range(4, 5), "4L"),
        (["H", "T"], "c('H', 'T')"),
        ((0, 1), "c(0, 1)"),
        (np.array(["ab", "c"]), "c('ab', 'c')"),
    ],
)
@pytest.mark.parametrize("size", [1, 9])
def test_python_sequences(r_oracle, x, in_r, size):
    r.set_seed(2)
    ours = r.sample(x, size, replace=True)
    r_oracle.assert_same(f"set.seed(2); sample({in_r}, {size}, TRUE)", ours, strict=True)


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ((3, 4), "larger than the population"),
        (([], 1, True), "empty"),
        ((3, -1), "'size'"),
        ((3, 1e15, True), "'size'"),
        ((1e14,), "'size'"),
        ((1e16, 1), "first argument"),
        ((3, 1, r.NA), "'replace'"),
        ((3, 1, True, [1, 1]), "incorrect number"),
        ((3, 1, True, [1, -1, 1]), "negative"),
        ((3, 1, True, [1, r.NA, 1]), "NA in"),
        ((3, 1, True, [0, 0, 0]), "no positive"),
        ((3, 2, False, [0, 0, 1]), "too few positive"),
    ],
)
def test_bad_arguments_are_named(arguments, reason):
    with pytest.raises(r.RError, match=reason):
        r.sample(*arguments)


def test_the_weights_are_left_alone():
    weights = np.array([1.0, 3.0, 2.0])
    r.sample(3, prob=weights)
    assert weights.tolist() == [1, 3, 2]
