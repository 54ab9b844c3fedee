"""Making, choosing from and joining data frames."""

import numpy as np
import pandas as pd
import pytest
from support.frames import WORDS, printed, random_column, same
from support.same_call import assert_same_text

import rtwin as r
from rtwin.core.pandas_values import frame_of_values

CALLS = [
    ("data.frame(x, k, b, s, f, day)", "r.data_frame(x=x, k=k, b=b, s=s, f=f, day=day)"),
    (
        'data.frame(`a b` = 1:6, `2` = "z", a.b = c(TRUE, NA))',
        'r.data_frame({"a b": range(1, 7), "2": "z", "a.b": [True, NA]})',
    ),
    ("data.frame(`a b` = 1, check.names = FALSE)", 'r.data_frame({"a b": 1}, check_names=False)'),
    ("data.frame()", "r.data_frame()"),
    ("data.frame(x, z = 1:4)", "r.data_frame(x=x, z=range(4))"),
    ("data.frame(v, z = 3)", "r.data_frame(v=v, z=3)"),
    ("data.frame(v, y)", "r.data_frame(v=v, y=y)"),
    ("data.frame(v, row.names = NULL)", "r.data_frame(v=v, row_names=None)"),
    (
        'data.frame(e, id = 6:1, row.names = "id")',
        'r.data_frame(e, id=range(6, 0, -1), row_names="id")',
    ),
    ("data.frame(y, row.names = g)", "r.data_frame(y=y, row_names=g)"),
    ("data.frame(m, n = m, z = unname(m))", "r.data_frame(m, n=m, z=np.asarray(m))"),
    ("data.frame(unname(m))", "r.data_frame(np.asarray(m))"),
    ("data.frame(e, e, l = list(p = 1, q = 2))", 'r.data_frame(e, e, l={"p": 1, "q": 2})'),
    ("data.frame(s, stringsAsFactors = TRUE)", "r.data_frame(s=s, stringsAsFactors=True)"),
    ("data.frame(tab)", "r.data_frame(tab)"),
    (
        "data.frame(a = numeric(), b = character())",
        "r.data_frame(a=np.empty(0), b=np.empty(0, object))",
    ),
    ("as.data.frame(m)", "r.as_data_frame(m)"),
    ("as.data.frame(unname(m))", "r.as_data_frame(np.asarray(m))"),
    ("as.data.frame(v)", 'r.as_data_frame(v, nm="v")'),
    ("as.data.frame(tb)", "r.as_data_frame(tb)"),
    ('as.data.frame(hair, responseName = "n")', 'r.as_data_frame(hair, responseName="n")'),
    (
        "as.data.frame(table(d$s), stringsAsFactors = FALSE)",
        "r.as_data_frame(r.table(s), stringsAsFactors=False)",
    ),
    ("as.data.frame(list(`a b` = 1:2, z = 3))", 'r.as_data_frame({"a b": range(1, 3), "z": 3})'),
    (
        "data.frame(expand.grid(1:2, s = s[1:4], f = f[1:2]))",
        "r.expand_grid(range(1, 3), s=s[:4], f=f[:2])",
    ),
    (
        "data.frame(expand.grid(list(y, g), stringsAsFactors = FALSE))",
        "r.expand_grid([y, g], stringsAsFactors=False)",
    ),
    (
        'tibble::tibble(y, `a b` = "z", z = y * 2)',
        'r.tibble(y=y, **{"a b": "z"}, z=lambda d: d.y * 2)',
    ),
    ("tibble::tibble(y, z = 1:2)", "r.tibble(y=y, z=[1, 2])"),
    ("tibble::tibble(e, k)", "r.tibble(e, k=k)"),
    ("tibble::as_tibble(mt)", "r.as_tibble(mt)"),
    ('tibble::as_tibble(mt, rownames = "car")', 'r.as_tibble(mt, rownames="car")'),
    ("tibble::as_tibble(m)", "r.as_tibble(m)"),
    ("tibble::as_tibble(tab)", "r.as_tibble(tab)"),
    ("tibble::as_tibble(y)", "r.as_tibble(y)"),
    ('tibble::tribble(~a, ~b, 1, "x", 2, NA)', 'r.tribble("~a", "~b", 1, "x", 2, NA)'),
    ("tibble::rownames_to_column(mt)", "r.rownames_to_column(mt)"),
    ('tibble::column_to_rownames(e, "y")', 'r.column_to_rownames(e, "y")'),
    ("subset(d, b)", "r.subset(d, b)"),
    ("subset(tb, x > 1)", "r.subset(tb, lambda d: d.x > 1)"),
    ("subset(d, k > 1, -x)", "r.subset(d, lambda d: d.k > 1, lambda d: -d.x)"),
    ('subset(mt, select = "hp")', 'r.subset(mt, select="hp")'),
    ("subset(mt, hp > 100, 2, drop = TRUE)", "r.subset(mt, mt.hp > 100, 2, drop=True)"),
    ("subset(d, x)", "r.subset(d, x)"),
    ("subset(x, b)", "r.subset(x, b)"),
    ("subset(f, b)", "r.subset(f, b)"),
    ("subset(m, m[, 1] > 2, a)", "r.subset(m, m[:, 0] > 2, lambda m: m.a)"),
    ("with(list(p = 1, q = 2), p + q)", 'r.with_({"p": 1, "q": 2}, lambda d: d.p + d.q)'),
    (
        "transform(mt, hp = -hp, z = hp * 2, cyl = NULL)",
        "r.transform(mt, hp=lambda d: -d.hp, z=lambda d: d.hp * 2, cyl=None)",
    ),
    ("complete.cases(d)", "r.complete_cases(d)"),
    ("complete.cases(x, f, e)", "r.complete_cases(x, f, e)"),
    ("complete.cases(x, m)", "r.complete_cases(x, m)"),
    ("data.frame(na.omit(d))", "r.na_omit(d)"),
    ("na.omit(k)", "r.na_omit(k)"),
    ("na.omit(cbind(x, y))", "r.na_omit(r.cbind(x=x, y=y))"),
    *[
        (f"{end}({name}, {n})", f"r.{end}({name}, {n})")
        for end in ("head", "tail")
        for name, n in zip(
            ["d", "tb", "mt", "m", "k", "v", "f", "hair"], (2, -2, 9, 2, -1, 1, 3, 2), strict=True
        )
    ],
    ("tail(m, c(2, -1))", "r.tail(m, [2, -1])"),
    ("tail(matrix(1:24, 12))", "r.tail(np.arange(1, 25).reshape(2, 12).T)"),
    ("head(d, c(2, 3))", "r.head(d, [2, 3])"),
    ("head(table(g), 2)", "r.head(r.table(g=g), 2)"),
    ("tail(list(a = 1, b = 2), 1)", 'r.tail({"a": 1, "b": 2}, 1)'),
    (
        'make.names(c("a b", "1a", "_a", ".1", "", "if", "é", "a.b", NA, "..."), TRUE)',
        'r.make_names(["a b", "1a", "_a", ".1", "", "if", "é", "a.b", NA, "..."], True)',
    ),
    ('make.unique(c("a", "a", "a.1", "a"))', 'r.make_unique(["a", "a", "a.1", "a"])'),
    ("merge(e[1:2, ], mt[1:2, ])", "r.merge(e[:2], mt[:2])"),
    ('merge(e, e, "g", suffixes = c("1", "2"))', 'r.merge(e, e, "g", suffixes=["1", "2"])'),
    (
        'merge(d, e, by.x = "x", by.y = "y", all.y = TRUE)',
        'r.merge(d, e, by_x="x", by_y="y", all_y=True)',
    ),
    ('merge(d, e, "z")', 'r.merge(d, e, "z")'),
    ("merge(mt, mt[2:3, ], 0)[-1]", "r.merge(mt, mt[1:3], 0).iloc[:, 1:]"),
]


@pytest.mark.parametrize(("r_code", "python_code"), CALLS)
def test_calls(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code)


@pytest.mark.parametrize("name", r.data())
def test_data_sets(r_oracle, name):
    code = "x <- get(name); if (is.data.frame(x)) data.frame(x) else x"
    r_oracle.assert_same(code, r.data(name), level="bits", strict=True, name=name)
    assert r.data()[name]


def test_results_share_no_memory():
    x, cars = np.array([1.0, 2.0]), r.data("cars")
    frames = [r.data_frame(x=x), r.tibble(x=x), r.data_frame(cars), r.head(cars), r.data("cars")]
    for frame in frames:
        frame.iloc[0, 0] = -1
    assert x[0] == 1
    assert cars.speed[0] == r.data("cars").speed[0] == 4


def test_frames_are_like_those_of_pandas():
    ours = r.data_frame(x=[1.5, 2], s=["a", r.NA], f=r.factor(["u", "v"]))
    theirs = pd.DataFrame({"x": [1.5, 2], "s": ["a", None], "f": pd.Categorical(["u", "v"])})
    pd.testing.assert_frame_equal(ours, theirs)


def test_random_merges_have_rs_order(r_oracle):
    rng = np.random.default_rng(3)
    for _ in range(150):
        kinds = rng.choice(["number", "text", "factor"], rng.choice([1, 1, 2]))

        def side(name, kinds=kinds):
            n = rng.choice([1, 6, 20, 70])
            keys = [
                rng.integers(0, 14, n) if kind == "number" else random_column(rng, n, "text")
                for kind in kinds
            ]
            keys = [
                r.factor(k, WORDS) if kind == "factor" else k
                for k, kind in zip(keys, kinds, strict=True)
            ]
            return frame_of_values([*"ab"[: len(kinds)], name], [*keys, np.arange(n)])

        x, y = side("x"), side("y")
        left, right, sort = (rng.random(3) < [0.3, 0.3, 0.7]).tolist()
        ours = r.merge(x, y, all_x=left, all_y=right, sort=sort)
        code = "merge(x, y, all.x = left, all.y = right, sort = sort)"
        r_oracle.assert_same(code, ours, x=x, y=y, left=left, right=right, sort=sort)


def test_columns_of_pandas_own_dtypes(r_oracle):
    frame = pd.DataFrame(
        {
            "i": pd.array([1, None], "Int32"),
            "f": np.array([1.5, np.nan], "float32"),
            "o": pd.Series(["a", None], dtype=object),
            "b": [True, None],
            "t": pd.to_datetime(["2020-01-01 10:00", None]),
        }
    )
    assert_same_text(r_oracle.text("rbind(x, x)", x=frame), printed(r.print, r.rbind(frame, frame)))
    with pytest.raises(r.RError, match="column of lists"):
        r.print(pd.DataFrame({"l": [[1, 2], [3, 4]]}))


def test_the_keys_of_a_groupby_print_as_they_are():
    means = r.data("airquality").groupby("Month")[["Temp"]].max()
    assert printed(r.print, means)[1].split() == ["5", "81"]


@pytest.mark.parametrize("rows", [3, 30_000])
def test_a_changed_copy_is_independent_of_its_source(rows):
    source = r.data_frame(x=np.zeros(rows), y=np.zeros(rows))
    changed = r.assign_element(r.assign_at(source, 1, "x", value=1), "z", value=2)
    changed.iloc[0, 1] = 3
    assert changed.iloc[0].tolist() == [1, 3, 2]
    assert source.iloc[0].tolist() == [0, 0]
