"""Long vectors take paths of their own: repeated objects, hashing, threads, text in bulk."""

import pickle

import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r

WORDS = ["ash", "Birch tree", " élm ", "", "a/b/", "0x1f", "12", "straße", "r,a,,b"]


def strings(rng, kind):
    """Repeats of few objects, of many, equal strings that are not one object, or no repeats."""
    many = [f"{word}{number}" for word in WORDS for number in range(300)]
    pools = {"few": WORDS, "with NA": [*WORDS, r.NA], "skewed": WORDS * 1500 + many, "many": many}
    chosen = np.array(pools.get(kind, WORDS), object)
    chosen = chosen[rng.integers(len(chosen), size=3000)]
    return np.array([f"{text}." for text in chosen], object) if kind == "copies" else chosen


@pytest.mark.parametrize("kind", ["few", "with NA", "skewed", "many", "copies"])
def test_strings(both, rng, kind):
    s = strings(rng, kind)
    for x in (s, s[::-2], r.matrix(s, ncol=3), r.setNames(s, s[::-1])):
        for function in (r.nchar, r.nzchar, r.toupper, r.trimws, r.basename, r.dirname):
            both.call(function, x)
        both.call(r.nchar, x, "bytes")
        both.call(r.substr, x, 2, 4)
        both.call(r.set_substr, x, 2, 4, "XY")
        both.call(r.startsWith, x, "a")
        both.call(r.equal, x, "ash")
        both.call(r.gsub, "[aeiou]", "_", x)
        both.call(r.grep, "a.", x, value=True)
        both.call(r.match, x, WORDS[::-1])
    for function in (r.unique, r.duplicated, r.anyDuplicated, r.sort, r.order, r.sQuote):
        both.call(function, s)
    both.call(r.strrep, s, 2)
    both.call(r.strtoi, s, 16)
    both.call(r.strsplit, s, ",")
    both.call(r.regexpr, "[aeiou].", s)
    both.call(r.gregexpr, "[aeiou].", s[:600])
    both.call(r.sprintf, "%s: %d%% %.2f", s, np.arange(len(s)), 2.5)
    both.check()


def test_strings_that_were_pickled(both, rng):
    s = pickle.loads(pickle.dumps(strings(rng, "with NA")))
    for function in (r.nchar, r.toupper, r.unique, r.duplicated, r.paste, r.sort):
        both.call(function, s)
    for function, other in ((r.match, s[::-1]), (r.setNames, s), (r.endsWith, "h"), (r.equal, "")):
        both.call(function, s, other)
    both.check()


def test_equal_strings_give_items_that_share_nothing():
    for items in (r.strsplit(["a b", "a b"], " "), r.gregexpr("a", ["aa", "aa"])):
        assert not np.shares_memory(*items)


def test_doubles_as_text(both, rng):
    wide = rng.normal(size=3000) * 10.0 ** rng.integers(-6, 17, 3000)
    short = rng.integers(1, 2000, 3000) * 10.0 ** rng.integers(-7, 14, 3000)
    ties = (rng.integers(10**5, 10**6, 3000) * 10 + 0.5) / 10.0 ** rng.integers(0, 10, 3000)
    edges = np.outer(10.0 ** np.arange(-5, 17), [1, 1 - 1e-16, 1 - 4e-8, 1 - 6e-8, 0.9, -1]).ravel()
    special = np.array([0, -0.0, r.NA, np.nan, np.inf, -np.inf, 1e308, 5e-324] * 2)
    whole = rng.integers(-20, 20, 500).astype(float)
    for x in (wide, short, ties, edges, special, whole, whole * 1e4, whole.astype(np.int64)):
        both.call(r.cat, x)
        both.call(r.as_character, x)
    both.check()


def test_text_as_doubles(both, rng):
    numbers = rng.normal(size=3000) * 10.0 ** rng.integers(-30, 30, 3000)
    texts = [f"{x:.{rng.integers(20)}{rng.choice(['e', 'f', 'g'])}}" for x in numbers]
    for odd in (r.NA, "", "1e", "1d5", "1-2", "1.2.3", "+.5", "1\n", "1e5000", "-1e-5000", "1e400"):
        for count in (5, len(texts)):
            both.call(r.as_numeric, np.array([odd, *texts[:count], odd], object))
    both.check()


def test_hashing(both, rng, kernel_form):  # noqa: F811
    for size in (0, 1, 40, 5000):
        doubles = rng.choice([*rng.normal(size=size), 0, -0.0, r.NA, np.nan, np.inf], size)
        for x in (doubles, rng.integers(-(10**9), 10**9, size), rng.integers(-5, 50, size)):
            both.call(r.match, x[::-1], x[::3])
            both.call(r.duplicated, x, fromLast=True)
            both.call(r.anyDuplicated, np.append(x, x[-1:]))
    both.check()


def test_mathematics_in_threads(both, rng):
    x = rng.normal(size=400_001)
    both.call(r.sin, x)
    both.call(r.log, np.append(np.abs(x), -1))
    both.call(r.power, np.abs(x), x)
    both.check()


def test_binding_doubles(both, rng):
    shapes = [(), (3,), (1,), (0,), (6,), (3, 3), (3, 2), (2, 3), (3, 0), (1, 1)]
    for _ in range(60):
        given = [rng.normal(size=shapes[i] or None) for i in rng.integers(len(shapes), size=3)]
        for function in (r.cbind, r.rbind):
            both.call(function, *given)
            both.call(function, given[0], b=given[1])
    both.check()
