"""Seeded data frames and formulas, and the comparison of printed text with R's."""

import difflib
import warnings

import numpy as np
import pandas as pd

import rtwin as r
from rtwin.core.results import console_lines

NUMBERS = ["x", "z", "k", "log(w)", "I(x^2)", "poly(u, 2)", "scale(z)", "`my var`"]
FACTORS = ["g", "h", "o", "s", "b", "factor(k > 2)"]


def random_frame(seed, rows=None, gaps=True):
    """Responses y, count, yes and size, and predictors of every kind."""
    rng = np.random.default_rng(seed)
    n = rows or int(rng.integers(40, 90))
    x, z = rng.normal(size=(2, n))
    g = rng.permutation(np.arange(n) % 3)
    frame = pd.DataFrame(
        {
            "y": (1 + x + 0.5 * g + rng.normal(size=n)) * 10.0 ** rng.integers(-5, 7),
            "count": rng.poisson(np.exp(1 + 0.3 * x)),
            "yes": rng.binomial(1, 1 / (1 + np.exp(-0.5 * x))),
            "size": rng.gamma(5, np.exp(0.2 * x)),
            "x": x,
            "z": z * 10.0 ** rng.integers(-2, 3),
            "u": rng.uniform(size=n),
            "w": rng.uniform(0.5, 3, n),
            "k": rng.integers(1, 6, n),
            "my var": rng.normal(size=n),
            "g": pd.Categorical.from_codes(g, ["mid", "low", "high"]),
            "h": pd.Categorical.from_codes(rng.integers(0, 2, n), ["no", "yes", "unused"]),
            "o": pd.Categorical.from_codes(rng.integers(0, 3, n), ["S", "M", "L"], ordered=True),
            "s": rng.choice(["ash", "Birch", "cedar"], n),
            "b": rng.uniform(size=n) < 0.5,
        }
    )
    if gaps and seed % 3 == 0:
        for name in ("y", "x", "g", "s"):
            frame.loc[rng.integers(n), name] = np.nan
    if seed % 4 == 1:
        frame.index = [f"case {i}" for i in range(n)]
    return frame


def random_terms(seed, most=3, operators=("+", "+", "+", "*", ":", "/")):
    """A right-hand side."""
    rng = np.random.default_rng(seed + 1000)
    first, *others = rng.choice(NUMBERS + FACTORS, rng.integers(1, most + 1), replace=False)
    text = first + "".join(f" {rng.choice(list(operators))} {other}" for other in others)
    return text + rng.choice(["", "", "", "", " - 1"])


def assert_same_text(ours, expected):
    """Equal lines, trailing blanks aside."""
    ours, expected = ([line.rstrip() for line in text.split("\n")] for text in (ours, expected))
    assert ours == expected, "\n".join(difflib.unified_diff(expected, ours, "R", "Python", n=1))


def assert_prints(r_oracle, code, value, **arguments):
    """R's text for ``code`` is ours for ``value``."""
    assert_same_text("\n".join([*console_lines(value, **arguments), ""]), r_oracle.text(code))


def quietly(function, *arguments, **named):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", r.RWarning)
        return function(*arguments, **named)
