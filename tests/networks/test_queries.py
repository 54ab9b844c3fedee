import collections
import functools
import itertools
import logging
import math
import random
import time

import numpy as np
import pytest

import rtwin as r
from rtwin.lectures import conditional_query, query


def flip(p):
    return r.runif(1) < p


def dice_and_coins():
    red, green = r.sample(6, 1), r.sample(6, 1)
    return {"red": red, "total": red + green, "heads": r.rbinom(1, red + green, 0.5)}


def exactly(function):
    return query("x", model=lambda: {"x": function()}, exact=True)


def test_dice_and_coins_by_brute_force():
    joint = collections.Counter()
    for red, green in itertools.product(range(1, 7), repeat=2):
        joint[red] += math.comb(red + green, 7) / 2 ** (red + green) / 36
    ask = {"model": dice_and_coins, "exact": True}
    assert query({"heads": 7}, **ask) == pytest.approx(joint.total(), rel=1e-14)
    expected = pytest.approx((joint[5] + joint[6]) / joint.total(), rel=1e-14)
    for high in ({"red": [5, 6]}, {"red": lambda red: red > 4}, lambda values: values["red"] >= 5):
        assert conditional_query(high, {"heads": 7}, **ask) == expected


def one_draw_twice():
    u = r.runif(1, -1, 3)
    return u > 0 and not np.float64(2) <= u and u < 2.5


@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (one_draw_twice, 0.5),
        (lambda: flip(0) or (flip(1) and flip(np.int64(2))), 1),
        (lambda: r.less(r.runif(1), 0.3), 0.3),
        (lambda: r.sum(r.runif(4) < 0.5) == 2, 6 / 16),
        (lambda: (np.array([0.1, 0.5]) > r.runif(2)).all(), 0.05),
        (lambda: r.runif(3)[1:][0] >= 0.25, 0.75),
        (lambda: (r.runif(1) > np.array([0.2, 0.7])).sum() == 1, 0.5),
        (lambda: isinstance(r.runif(1), float), 1),
        (lambda: (r.sample(4) != np.arange(1, 5)).all(), 9 / 24),
        (lambda: r.sample(["a", "b", "c"], 2, prob=[1, 2, 3])[1] == "a", 2 / 6 / 4 + 3 / 6 / 3),
        (lambda: len(set(r.sample(3, 2, True, [1, 0, 3]))) == 1, 10 / 16),
        (lambda: r.sum(r.rbinom(2, [1, 2], [0.5, 0.1])) == 3, 0.005),
        (lambda: r.rhyper(1, 3, 2, 2) == 2, 0.3),
        (lambda: r.rmultinom(1, 3, [1, 1, 2])[:, 0].tolist() == [1, 1, 1], 6 / 32),
        (lambda: r.rsignrank(1, 3) == 3, 2 / 8),
        (lambda: r.rwilcox(1, 2, 2) == 2, 2 / 6),
        (lambda: any(flip(0.01) for _ in range(150)), 1 - 0.99**150),
        (lambda: query("thunder", 1) == 1, 0.12),
        (lambda: logging.getLogger("model").warning("flip") or flip(0.2), 0.2),
    ],
)
def test_finite_choices(function, expected):
    r.set_seed(1)
    before = r.random_seed()
    assert exactly(function) == pytest.approx(expected, rel=1e-13)
    assert np.array_equal(r.random_seed(), before)


def swallowing():
    try:
        return r.rnorm(1) > 0
    except BaseException:
        return True


def until_heads():
    return 1 if flip(0.5) else 1 + until_heads()


def gamblers_ruin():
    money = 2
    while 0 < money < 5:
        money += r.sample([-1, 1], 1)
    return money == 5


GENERATOR, COUNTER, KEPT = np.random.default_rng(), itertools.count(), []


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (lambda: r.runif(1) * 2 < 1, "other than by comparing"),
        (lambda: r.runif(1) < r.runif(1), "other than by comparing"),
        (lambda: bool(r.runif(1)), "other than by comparing"),
        (lambda: math.floor(r.runif(1, 0, 2)), "other than by comparing"),
        (lambda: f"{r.runif(1)}" < "0.5", "other than by comparing"),
        (lambda: np.log(r.runif(1)) < -1, "other than by comparing"),
        (lambda: r.runif(2).sum() < 1, "other than by comparing"),
        (lambda: r.mean(r.runif(2)) < 1, "runif"),
        (lambda: r.qnorm(r.runif(1)) < 1, "runif"),
        (lambda: flip(r.NA), "missing value"),
        (lambda: r.rnorm(1) > 0, "calls rnorm"),
        (lambda: r.rpois(1, 2) > 0, "calls rpois"),
        (swallowing, "calls rnorm"),
        (lambda: r.rbinom(1, 2, 1.5) > 0, "invalid parameters"),
        (lambda: r.set_seed(1) or flip(0.5), "sets the seed"),
        (lambda: r.fisher_test(np.eye(3), simulate_p_value=True).p_value < 1, "calls r2dtable"),
        (lambda: flip(0.5) or random.random() < 1e-9, "Python's random"),
        (lambda: flip(0.5) or GENERATOR.random() < 1e-9, "NumPy generator"),
        (lambda: flip(0.5) or np.random.random() < 1e-9, "NumPy generator"),
        (lambda: flip(0.5) or np.random.default_rng().random() < 1e-9, "system's randomness"),
        (lambda: flip(0.5) or time.time() < 0, "the clock"),
        (lambda: next(COUNTER) % 50 == 0, "same draws differ"),
        (lambda: flip(1 / (2 + next(COUNTER))), "same draws differ"),
        (lambda: KEPT.append(r.runif(1)) or KEPT[0] < 0.5, "keeps a draw"),
        (functools.cache(lambda: flip(0.5)), "same draws differ"),
        (lambda: until_heads() > 2, "recurses|random choices"),
        (gamblers_ruin, "more than"),
        (lambda: r.sum(r.runif(60) < 0.5) > 30, "max_paths"),
        (lambda: r.sample(52)[0] == 1, "max_paths"),
        (lambda: r.rbinom(1, 1e9, 0.5) > 0, "max_paths"),
    ],
)
def test_what_cannot_be_enumerated_is_refused(function, reason):
    r.set_seed(1)
    with pytest.raises(r.RError, match=f"cannot be enumerated: .*({reason})"):
        exactly(function)
    drawn = r.runif(1)
    r.set_seed(1)
    assert drawn == r.runif(1)


def test_a_draw_kept_from_an_exact_query_has_no_value():
    kept = []
    assert exactly(lambda: kept.append(r.runif(1)) or True) == 1
    with pytest.raises(r.RError, match="has no value"):
        float(kept[0])


def test_the_limit_on_paths_is_exact():
    ask = {"model": lambda: {"x": r.sum(r.sample(3, 2, True)) == 2}, "exact": True}
    assert query("x", max_paths=9, **ask) == pytest.approx(1 / 9)
    with pytest.raises(r.RError, match="more than max_paths = 8"):
        query("x", max_paths=8, **ask)


def test_an_impossible_condition():
    with pytest.raises(r.RError, match="probability 0"):
        conditional_query({"red": 1}, {"total": 13}, model=dice_and_coins, exact=True)
    assert math.isnan(conditional_query({"red": 1}, {"total": 13}, 20, model=dice_and_coins))


def test_simulation_gives_rs_numbers(r_oracle):
    r.set_seed(7)
    found = conditional_query(
        {"red": 6}, {"heads": range(5, 13)}, 500, model=dice_and_coins, details=True
    )
    code = """set.seed(7)
        s <- replicate(500, {a <- sample(6, 1); b <- sample(6, 1); c(a, rbinom(1, a + b, 0.5))})
        met <- s[1, s[2, ] >= 5] == 6; p <- mean(met)
        c(p, sqrt(p * (1 - p) / length(met)), length(met), runif(1))"""
    r_oracle.assert_same(code, [float(found), found.standard_error, found.n_met, r.runif(1)])


Pair = collections.namedtuple("Pair", "a b")


@pytest.mark.parametrize(
    "model",
    [
        lambda: r.c(a=flip(0.25), b=3),
        lambda i: Pair(flip(0.25), 3),
        lambda: {"a": r.rbinom(1, 1, 0.25), "b": np.array([3]), "unasked": r.runif(1)},
        lambda: {"a": True if flip(0.25) else r.NA, "b": 3},
    ],
)
def test_ways_to_return_named_values(model):
    assert conditional_query("a", {"b": 3}, model=model, exact=True) == 0.25


@pytest.mark.parametrize("exact", [False, True])
@pytest.mark.parametrize(
    ("event", "given", "model", "reason"),
    [
        ("tails", {"red": 9}, dice_and_coins, "'tails'; the variables are red, total, heads"),
        ("total", (), dice_and_coins, "not logical"),
        ({"red": "6"}, (), dice_and_coins, "cannot be compared"),
        ((), (), dice_and_coins, "names no variable"),
        (3, (), dice_and_coins, "a condition is a name"),
        ("x", (), lambda: flip(0.5), "must return named values"),
        ("x", (), lambda: {"x": r.sample(2) > 1}, "gave 2 values"),
        ("x", (), {"x": True}, "must be a function"),
    ],
)
def test_bad_questions_name_their_cause(event, given, model, reason, exact):
    with pytest.raises(r.RError, match=reason):
        conditional_query(event, given, 5, model=model, exact=exact)
