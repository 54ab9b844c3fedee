"""Tests of counts, against R on seeded random tables."""

import numpy as np
import pandas as pd
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.same_call import same_call

import rtwin as r

SIDES = ["two.sided", "less", "greater"]
NEAR = {"absolute": 1e-14, "strict": True}


def tables(seed, count, largest=4, means=(1, 3, 12)):
    rng = np.random.default_rng(seed)
    for i in range(count):
        shape = rng.integers(2, largest + 1, 2)
        yield i, rng, rng.poisson(rng.gamma(3, rng.choice(means) / 3, shape)).astype(float)


def test_chisq_test(r_oracle):
    for i, rng, x in tables(1, 60):
        same_call(r_oracle, "chisq_test", {"x": x}, {"correct": i % 3 > 0}, **NEAR)
        options = {"p": rng.random(x.size), "rescale_p": i % 5 > 0} if i % 2 else {}
        same_call(r_oracle, "chisq_test", {"x": x.ravel()}, options, **NEAR)
    for x in (
        [1],
        [1, -1],
        [0, 0],
        [r.NA, 1],
        np.full((2, 2), 5.0),
        np.ones((1, 3)),
        r.c(a=3, b=9),
    ):
        same_call(r_oracle, "chisq_test", {"x": x}, **NEAR)


@pytest.mark.usefixtures("kernel_form")
def test_simulated_p_values_follow_rs_stream(r_oracle):
    options = {"simulate_p_value": True, "B": 60}
    for i, _, x in tables(2, 24, means=(1, 4, 300)):
        same_call(r_oracle, "chisq_test", {"x": x}, options, seed=i, **NEAR)
        same_call(r_oracle, "chisq_test", {"x": x[0] % 20}, options, seed=i, **NEAR)
        same_call(r_oracle, "fisher_test", {"x": x}, options, seed=i)


@pytest.mark.parametrize("function", ["chisq_test", "fisher_test", "mcnemar_test"])
def test_two_factors(r_oracle, function):
    rng = np.random.default_rng(3)
    for size in (2, 3):
        x, y = (rng.choice(np.array(["b", "A", "c"][:size], object), 40) for _ in range(2))
        x[0] = r.NA
        same_call(r_oracle, function, {"x": x, "y": y}, **NEAR)
        same_call(r_oracle, function, {"x": r.table(x, y)}, **NEAR)
        unused = pd.Categorical(y, ["c", "A", "b", "z"])
        same_call(r_oracle, function, {"x": x, "y": unused}, **NEAR)
    if function != "mcnemar_test":
        same_call(r_oracle, function, {"x": pd.DataFrame({"u": [3.0, 9], "v": [8.0, 1]})}, **NEAR)
    gaps = {"x": [1, 2, 1, 2, 2, 3, np.nan], "y": [5, 5, 6, 5, 6, np.nan, 7]}
    same_call(r_oracle, function, gaps, **NEAR)
    same_call(r_oracle, function, {"x": r.table(x)}, **NEAR)


def test_fisher_test_of_two_by_two(r_oracle):
    for i, _, x in tables(4, 90, largest=2, means=(1, 3, 12, 200)):
        options = {"alternative": SIDES[i % 3]} | [
            {},
            {"or_": 2.5},
            {"conf_level": 0.9},
            {"conf_int": False},
        ][i % 4]
        # The limits are roots that R finds only to 1e-4, by the same steps.
        same_call(r_oracle, "fisher_test", {"x": x}, options, strict=True)
    same_call(r_oracle, "fisher_test", {"x": np.array([[3.2, 1], [4, 8.9]])})


def test_fisher_test_of_larger_tables(r_oracle):
    for _, _, x in [
        *tables(5, 60, means=(0.5, 1, 4)),
        *tables(6, 10, 6, (0.7,)),
        *tables(7, 6, 3, (15,)),
    ]:
        same_call(r_oracle, "fisher_test", {"x": x})


def test_a_table_too_large_for_the_exact_test_is_refused():
    with pytest.raises(r.RError, match="simulate_p_value"):
        r.fisher_test(np.full((5, 6), 400))


def test_binom_test(r_oracle):
    rng = np.random.default_rng(8)
    for i in range(120):
        n = int(rng.integers(1, [8, 60, 5000][i % 4 % 3]))
        p = [0.5, 0.25, rng.random(), 1 / 3, float(i % 2)][i % 5]
        x = int(rng.binomial(n, np.clip(p + rng.normal(0, 0.1), 0, 1)))
        test = same_call(
            r_oracle, "binom_test", {"x": [x, n - x]}, {"p": p, "alternative": SIDES[i % 3]}
        )
        assert r.binom_test(x, n, p, SIDES[i % 3]).p_value == test.p_value
    for x, n in ((3.5, 10), (11, 10), (0, 0), (-1, 3)):
        same_call(r_oracle, "binom_test", {"x": x, "n": n})


def test_prop_test(r_oracle):
    rng = np.random.default_rng(9)
    for i in range(120):
        n = rng.integers(1, [6, 80][i % 2], [1, 1, 2, 2, 4][i % 5]).astype(float)
        x = rng.binomial(n.astype(int), 0.4).astype(float)
        options = {"alternative": SIDES[i % 3], "correct": i % 7 > 0}
        options |= {"p": rng.uniform(0.1, 0.9, n.size)} if i % 4 == 0 else {}
        data = {"x": np.column_stack((x, n - x))}
        same_call(r_oracle, "prop_test", data, options, text="p" not in options, **NEAR)
        if n.size > 1:
            same_call(r_oracle, "prop_test", {"x": x, "n": n}, options, text="p" not in options)


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("binom.test(7, 20, 0.2)", lambda: r.binom_test(7, 20, 0.2)),
        ("prop.test(42, 100)", lambda: r.prop_test(42, 100)),
        ("prop.test(k <- 4, 10)", lambda: r.prop_test(4, 10, data_name="k <- 4 out of 10")),
        ("prop.test(42, 100, 0.3)", lambda: r.prop_test(42, 100, 0.3)),
    ],
)
def test_single_counts_name_themselves(r_oracle, code, call):
    assert repr(call()).split() == r_oracle.text(code).split()


def test_mcnemar_test(r_oracle):
    for i, _, x in tables(10, 40, largest=3):
        same_call(r_oracle, "mcnemar_test", {"x": x}, {"correct": i % 4 > 0}, **NEAR)
