"""Each function of one or two values, on every kind of value that R has."""

import itertools

import numpy as np
import pytest
from support.both_sides import EVERYTHING, FACTORS, FRAMES, LISTS, NUMBERS, STRINGS, VECTORS

import rtwin as r

ON_EVERYTHING = """
c unlist list as_list length lengths names unname dim nrow ncol NROW NCOL dimnames rownames
colnames seq_along rev unique duplicated anyDuplicated is_na anyNA typeof mode class_ is_null
is_numeric is_integer is_double is_logical is_character is_list is_function is_atomic is_matrix
is_array is_vector as_numeric as_integer as_character as_vector isTRUE isFALSE paste toString cat
max min range format attributes
"""
ON_VECTORS = """
sort order rank is_unsorted is_nan is_finite is_infinite as_logical which_max t as_matrix matrix
cbind rbind nchar nzchar toupper tolower trimws rle condition seq unclass drop
"""
ON_NUMBERS = """
exp expm1 log log1p log2 log10 sqrt abs sign floor ceiling trunc sin cos tan asin acos atan sinh
cosh tanh asinh acosh atanh not_ any all which which_min cummax cummin diff tabulate diag formatC
prettyNum crossprod tcrossprod scale lower_tri upper_tri
"""
OPERATORS = """
add subtract multiply divide power mod intdiv equal not_equal less greater_equal and_ or_ xor
"""
ON_PAIRS = "c append match is_in union intersect setdiff setequal paste0 identical"


LEFT_OUT = [
    ("crossprod", NUMBERS[4]),  # ?NA: NA with NaN may give either
    ("tabulate", NUMBERS[4]),  # Inf as the number of bins is refused
    *[("format", frame) for frame in FRAMES],  # R marks the columns as AsIs; see tests/frames
]


@pytest.mark.parametrize(
    ("names", "values"),
    [(ON_EVERYTHING, EVERYTHING), (ON_VECTORS, VECTORS + FACTORS), (ON_NUMBERS, NUMBERS)],
    ids=["everything", "vectors", "numbers"],
)
def test_one_value(both, names, values):
    for name, value in itertools.product(names.split(), values):
        if not any(name == own and value is left_out for own, left_out in LEFT_OUT):
            both.call(getattr(r, name), value)
    both.check()


def test_operators(both):
    for name, x, y in itertools.product(OPERATORS.split(), NUMBERS, NUMBERS[1::2]):
        both.call(getattr(r, name), x, y)
    both.check()


def test_operators_on_strings_factors_and_frames(both):
    for function in (r.add, r.equal, r.less_equal, r.greater):
        for x, y in itertools.product(STRINGS + FACTORS, [*STRINGS[:2], "hi", 2.0]):
            both.call(function, x, y)
        for x in FACTORS:
            both.call(function, x, x[::-1])
        for y in (2.0, r.c(1, 2), FRAMES[0]):
            both.call(function, FRAMES[0], y)
    for function in (r.sqrt, r.t, r.as_matrix, r.scale):
        for frame in FRAMES:
            both.call(function, frame)
    both.check()


def test_pairs(both):
    values = [None, *NUMBERS[3:10], NUMBERS[-1], *STRINGS[1:], FACTORS[0]]
    for name, x, y in itertools.product(ON_PAIRS.split(), values, values[::2] + values[-1:]):
        both.call(getattr(r, name), x, y)
    for function, x, y in itertools.product((r.c, r.identical), LISTS, EVERYTHING):
        both.call(function, x, y)
    both.check()


def test_pairs_of_numbers(both):
    functions = (r.cbind, r.rbind, r.pmax, r.pmin, r.max, r.matmul, r.outer, r.all_equal)
    for function, x, y in itertools.product(functions, NUMBERS, NUMBERS[1::2] + NUMBERS[-1:]):
        if not (function is r.matmul and x is NUMBERS[4]):
            both.call(function, x, y)
    both.check()


ARITHMETIC = ("add", "subtract", "multiply", "divide", "power", "mod", "intdiv")
NAMED = [
    r.c(a=0.5),
    r.c(q=2),
    r.c(a=r.NA, b=-1.5, c=2),
    r.setNames(np.array([2, 2**31 - 1, -4]), ["x", "y", "z"]),
    r.c(p=True, q=False, s=True),
    r.table(k=[3, 1, 1, 2]),
    r.matrix([1.5, 2, 3, 4], 2, dimnames=(["a", "b"], None)),
]


def test_numbers_with_names(both):
    plain = [2, np.int64(3), r.NA, np.array([1, 2**31 - 1, 3]), np.array([0.5, np.nan, 2])]
    for x in NAMED:
        for name in "sum mean max min cumsum which_max abs sqrt exp floor as_numeric".split():  # noqa: SIM905
            both.call(getattr(r, name), x)
        for name, y in itertools.product((*ARITHMETIC, "less", "equal"), NAMED + plain):
            if y is not r.NA or name in ("less", "equal"):  # A lone NA has no type.
                both.call(getattr(r, name), x, y)
                both.call(getattr(r, name), y, x)
        for index in (1, 2.9, 4, "b", "x", np.array([-1, -1.5])):
            both.call(r.at, x, index)
            both.call(r.element, x, index)
        for target in plain[3:]:
            both.call(r.assign_at, target, 2, value=r.at(x, 1))
    both.check()


def test_single_values_ranges_and_columns(both):
    singles = [2, -0.5, np.int64(7), np.int64(-1), True, "a", np.nan]
    for x, y in itertools.product(singles, [*singles, None, np.array([9, 10]), STRINGS[1]]):
        for function in (r.c, r.max, r.identical, r.is_in):
            both.call(function, y, x)
            both.call(function, x, y)
    for x in singles[:4]:
        for function in (r.sign, r.as_character, r.pmax):
            both.call(function, x)
    for x in (range(1, 6), range(9, 0, -2), *[column for _, column in FRAMES[0].items()]):
        for function in (r.sum, r.mean, r.min):
            both.call(function, x)
    m = r.matrix(np.arange(12.0), 3)
    ranges = [range(1, 4), range(3, 0, -1), range(1, 5, 2)]
    for index in ([1, 3], (2.5, 2), [2], [1, 4], [0, 1], *ranges):
        for x in (m, m[:, :1], m[:1]):
            both.call(r.at, x, index, r.ALL)
            both.call(r.at, x, r.ALL, index)
        both.call(r.at, m[:, 0], index)
    both.check()
