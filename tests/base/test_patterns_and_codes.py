"""Items of lists, synonyms, patterns of positions and character codes, against R."""

import numpy as np
import pytest
from support.both_sides import BothSides, Code, ints

import rtwin as r

VECTORS = [np.array([3, -1.5, 0, 3]), ints(5, r.NA, -2), r.c(b=2, a=1, c=2), r.c("b", "A", "a")]
ABOVE = Code("function(v) v > 1", lambda v: v > 1)
NESTED = {"a": 1.0, "b": {"c": "x", "d": 2.0}}


@pytest.fixture
def sides(r_oracle):
    sides = BothSides(r_oracle)
    yield sides
    sides.check()


def test_items_of_lists(sides):
    for function in (r.Position, r.Find):
        for x in (np.array([0, 3, 1, 5.0]), r.RList([0.0, 2.0]), np.zeros(2), r.c(a=1, b=4)):
            sides.call(function, ABOVE, x)
            sides.call(function, ABOVE, x, right=True)
    for changes in ({"a": None}, {"b": {"d": None, "e": 3.0}}, {"b": 1.0, "z": "new"}, 2.0):
        sides.call(r.modifyList, NESTED, changes)


def test_synonyms(sides):
    for x in VECTORS:
        sides.call(r.rep_int, x, 2)
        sides.call(r.rep_int, x, np.arange(len(x)))
        for function in (r.sort_int, r.sort_list):
            sides.call(function, x)
            sides.call(function, x, decreasing=True, na_last=True)
        sides.call(r.sort_int, x, index_return=True)
    sides.call(r.seq_int, 2, 9)
    sides.call(r.seq_int, 0, 1, length_out=5)
    sides.call(r.seq_int, 1, 0, 0.25)


def test_patterns_of_positions(sides):
    for x in VECTORS:
        sides.call(r.toeplitz, x)
        for dimension in (0, 1, 2, 9):
            sides.call(r.embed, x, dimension)
    for counts in (3, np.array([2, 0, 3.0]), np.empty(0), -1):
        sides.call(r.sequence, counts)
    sides.call(r.arrayInd, np.array([1, 7, 24]), np.array([2, 3, 4]))
    sides.call(r.arrayInd, np.int64(5), np.array([2, 3]))


def test_character_codes(sides):
    texts = r.c(
        "10", "077", "0xff", "-7", " 12", "12 ", "1_0", "", "zz", r.NA, "99999999999", "0b1", "٣"
    )
    sides.call(r.strtoi, texts)
    for base in (2, 8, 10, 16, 36):
        sides.call(r.strtoi, texts, base)
    for text in ("abc", "Éa→", "", r.c("a", "b")):
        sides.call(r.utf8ToInt, text)
    for codes in (np.array([72, 0, 233, 8594]), ints(72, r.NA), np.empty(0), 55296, 2e6):
        sides.call(r.intToUtf8, codes)
        sides.call(r.intToUtf8, codes, multiple=True)
