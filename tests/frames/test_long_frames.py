"""Long frames share columns until one is written to; the results must not show it."""

import numpy as np
import pytest

import rtwin as r
from rtwin.core.pandas_values import MANY_ROWS

MAKING = """
set.seed(3); x <- rnorm(n); s <- sample(c("ash", "Elm", NA), n, TRUE)
d <- data.frame(x, k = sample(c(1:3, NA), n, TRUE), s, g = factor(s), id = paste0("r", n:1),
  day = as.Date("2020-01-01") + 1:n %% 9)
list(d = d, x = x)
"""
CALLS = [
    ("cbind(d, z = x, one = 'a')", "r.cbind(d, z=x, one='a')"),
    ("cbind(d[n:1, ], d)", "r.cbind(r.at(d, np.arange(n, 0, -1), r.ALL), d)"),
    ("transform(d, k = x, z = x)", "r.transform(d, k=x, z=x)"),
    ("data.frame(d, row.names = 'id')", "r.data_frame(d, row_names='id')"),
    ("d[c('g', 'x', 'x')]", "r.at(d, ['g', 'x', 'x'])"),
    ("`[[<-`(d, 'k', value = NULL)", "r.assign_element(d, 'k', value=None)"),
    ("`[[<-`(d, 'z', value = x)", "r.assign_element(d, 'z', value=x)"),
    ("`[<-`(d, 2, 's', value = 'fir')", "r.assign_at(d, 2, 's', value='fir')"),
    ("tail(d, c(3, 4))", "r.tail(d, [3, 4])"),
    ("head(d)", "r.head(d)"),
    ("rbind(d, d)", "r.rbind(d, d)"),
    (
        "aggregate(d[1], list(g = d$g), mean)",
        "r.aggregate(r.at(d, 1), {'g': d.g.array}, r.mean)",
    ),
]


def overwrite(frame):
    for place in range(frame.shape[1]):
        frame.iloc[:, place] = frame.iloc[::-1, place].array


@pytest.mark.parametrize("n", [7, MANY_ROWS + 1])
def test_results_are_rs_and_stay_apart_from_arguments(r_oracle, n):
    inputs = r_oracle.eval(MAKING, n=n)
    for r_code, python_code in CALLS:
        d, x = inputs["d"].copy(), inputs["x"].copy()
        namespace = {"r": r, "np": np, "n": n, "d": d, "x": x}
        overwrite(eval(python_code, namespace))
        assert d.equals(inputs["d"]), python_code
        ours = eval(python_code, namespace)
        overwrite(d)
        x[:] = 0
        r_oracle.assert_same(r_code, ours, level="bits", strict=True)


def test_strings_taken_from_a_column_are_a_copy():
    d = r.data_frame(s=["a", "b"])
    r.as_character(d["s"])[0] = "z"
    assert d["s"].tolist() == ["a", "b"]


@pytest.mark.filterwarnings("error")
def test_a_column_is_added_to_a_wide_frame_in_silence(r_oracle):
    wide = r.as_data_frame(np.zeros((300, 120)))
    ours = r.assign_element(wide, "z", value=1)
    r_oracle.assert_same("wide$z <- 1; wide", ours, strict=True, wide=wide)


@pytest.mark.parametrize("kinds", [3, 3000])
def test_levels_of_long_vectors_of_strings(r_oracle, kinds):
    numbers = np.random.default_rng(kinds).integers(0, kinds, 4000)
    apart = np.array([f"{'aB'[k % 2]}{k}" if k else float("nan") for k in numbers.tolist()], object)
    for strings in (apart, apart[numbers]):
        r_oracle.assert_same("factor(s)", r.factor(strings), strict=True, s=strings)
