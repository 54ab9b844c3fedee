"""What all d, p and q functions share: recycling, attributes, NA and warnings."""

import warnings

import numpy as np
import pandas as pd
import pytest

import rtwin as r


@pytest.mark.parametrize(
    ("x", "mean"),
    [
        ("c(a = 1, b = 2)", "0"),
        ("1", "c(a = 1, b = 2)"),
        ("c(a = 1)", "c(z = 3)"),
        ("1:5", "c(0, 10)"),
        ("c(a = 1, b = 2)", "1:3"),
        ("matrix(1:6, 2, dimnames = list(c('u', 'v'), NULL))", "1:2"),
        ("1:2", "matrix(1:6, 3)"),
        ("table(c('p', 'q', 'q'))", "0"),
        ("c(TRUE, NA, FALSE)", "0"),
        ("c(NA, NaN, NaN)", "c(NaN, NA, 0)"),
        ("numeric(0)", "1:2"),
        ("1:2", "numeric(0)"),
    ],
)
def test_shapes_names_and_na_follow_r(r_oracle, x, mean):
    ours = r.pnorm(r_oracle.eval(x), r_oracle.eval(mean))
    r_oracle.assert_same(f"pnorm({x}, {mean})", ours, level="bits")


def test_any_python_vector_is_taken():
    expected = r.dnorm(np.array([1.0, 3.0]))
    frozen = np.array([1.0, 2.0, 3.0])
    frozen.flags.writeable = False
    narrow = np.array([1, 3], np.float32), np.array([1, 3], np.int8)
    for x in ([1, 3], (1.0, 3.0), range(1, 4, 2), pd.Series([1, 3]), frozen[::2], *narrow):
        assert r.dnorm(x).tolist() == expected.tolist()
    assert type(r.dnorm(1)) is type(r.dnorm([1])) is type(r.dnorm(np.int64(1))) is float


@pytest.mark.parametrize(
    "call",
    [
        "qnorm(2)",
        "dnorm(0, 0, -1)",
        "dbinom(1.5, 3, 0.5)",
        "dbinom(1.5, 3, 2)",
        "dpois(-0.25, 1)",
        "dgamma(1, 2, 4, 0.25)",
        "choose(5, 2.4)",
        "gamma(0)",
        "rnorm(2, 0, -1)",
        "rpois(1, -1)",
        "pnorm(NA)",
    ],
)
def test_warnings_are_rs(r_oracle, call):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        ours = eval(f"r.{call}", {"r": r, "NA": r.NA})
    assert [str(warning.message) for warning in caught] == list(r_oracle.run(call).warnings)
    r_oracle.assert_same(f"suppressWarnings({call})", ours)


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: r.dnorm("1"), "Non-numeric"),
        (lambda: r.dnorm(1, pd.Categorical([1, 2])), "factor"),
        (lambda: r.dgamma(1, 2, rate=2, scale=2), "not both"),
        (lambda: r.dnbinom(1, 2, 0.5, 3), "both specified"),
        (lambda: r.dnbinom(1, 2), "prob"),
    ],
)
def test_bad_arguments_are_named(call, reason):
    with pytest.raises(r.RError, match=reason):
        call()


def test_long_vectors_take_faster_paths_to_the_same_values(r_oracle):
    x = np.random.default_rng(1).normal(size=100_001)
    x[-1] = r.NA
    r_oracle.assert_same("pnorm(x)", r.pnorm(x), level="bits", x=x)
    r_oracle.assert_same("pnorm(x, 1:3)", r.pnorm(x, [1, 2, 3]), level="bits", x=x)
    counts = np.arange(500) % 11 + 3
    r_oracle.assert_same("dbinom(k, 12, 0.4)", r.dbinom(counts, 12, 0.4), k=counts)
    with pytest.warns(r.RWarning, match="NaNs produced"):
        assert np.isnan(r.dbinom(counts, 12, 4)).all()
