"""Tables, and functions applied by group."""

import subprocess
import sys

import numpy as np
import pytest
from support.frames import random_column, same

import rtwin as r

CALLS = [
    *[(f"table({name})", f"r.table({name}={name})") for name in ("x", "k", "b", "s", "f", "day")],
    ("table(d$s, d$f)", "r.table(d.s, d.f)"),
    ("table(d[3:5])", "r.table(d.iloc[:, 2:5])"),
    ("table(list(g, s))", "r.table([g, s])"),
    ("table(NULL)", "r.table(None)"),
    ("table(g, 1:2)", "r.table(g, [1, 2])"),
    (
        'table(g, s, dnn = c("G", "S"), useNA = "ifany")',
        'r.table(g, s, dnn=["G", "S"], useNA="ifany")',
    ),
    ('table(g, useNA = "always")', 'r.table(g=g, useNA="always")'),
    ("table(c(1, NaN, NA))", "r.table([1, np.nan, NA])"),
    ("table(c(1, NaN, NA), exclude = NULL)", "r.table([1, np.nan, NA], exclude=None)"),
    ('table(c(NA, NaN, 1), useNA = "ifany")', 'r.table([NA, np.nan, 1], useNA="ifany")'),
    ("table(x, exclude = 1)", "r.table(x=x, exclude=1)"),
    ('table(f, exclude = c("lo", NA))', 'r.table(f=f, exclude=["lo", NA])'),
    ("as.table(m)", "r.as_table(m)"),
    ("as.table(y)", "r.as_table(y)"),
    ("prop.table(tab)", "r.prop_table(tab)"),
    ("prop.table(tab, 1)", "r.prop_table(tab, 1)"),
    ("prop.table(table(f, g), 1)", "r.prop_table(r.table(f=f, g=g), 1)"),
    ('proportions(hair, c("Sex", "Hair"))', 'r.proportions(hair, ["Sex", "Hair"])'),
    ("prop.table(m, 2)", "r.prop_table(m, 2)"),
    ("prop.table(v)", "r.prop_table(v)"),
    ("prop.table(tab, 3)", "r.prop_table(tab, 3)"),
    ("margin.table(tab)", "r.margin_table(tab)"),
    ("margin.table(tab, 2)", "r.margin_table(tab, 2)"),
    ("marginSums(hair, c(3, 1))", "r.marginSums(hair, [3, 1])"),
    ("split(y, f)", "r.split(y, f)"),
    ("split(v, c(2, 1, 2))", "r.split(v, [2, 1, 2])"),
    ("split(y, 1:4)", "r.split(y, range(1, 5))"),
    ("split(f, list(g, b), drop = TRUE)", "r.split(f, [g, b], drop=True)"),
    ("split(d, f)", "r.split(d, f)"),
    ("split(tb, ~ b)", 'r.split(tb, "~ b")'),
    ("unsplit(split(y, f), f)", "r.unsplit(r.split(y, f), f)"),
    ("unsplit(split(e, g), g)", "r.unsplit(r.split(e, g), g)"),
    ("tapply(y, list(f, g), sum)", "r.tapply(y, [f, g], r.sum)"),
    (
        "tapply(k, d[c(3, 5)], length, default = 0L)",
        'r.tapply(k, d[["b", "f"]], r.length, default=np.int64(0))',
    ),
    ("tapply(y, list(f, g))", "r.tapply(y, [f, g])"),
    ("tapply(y, 1:2, sum)", "r.tapply(y, [1, 2], r.sum)"),
    ("ave(y, f)", "r.ave(y, f)"),
    ("ave(k, g, b, FUN = seq_along)", "r.ave(k, g, b, FUN=r.seq_along)"),
    ("ave(v)", "r.ave(v)"),
    ("stack(list(b = 1:2, a = 3))", 'r.stack({"b": range(1, 3), "a": 3})'),
    ("stack(d[c(1, 2, 5)])", 'r.stack(d[["x", "k", "f"]])'),
]
# R's value has a class or a dim that changes nothing, and that ours lacks.
LOOSE = [
    ("addmargins(tab)", "r.addmargins(tab)"),
    ("addmargins(table(g))", "r.addmargins(r.table(g=g))"),
    ("addmargins(hair, 2:3)", "r.addmargins(hair, [2, 3])"),
    ("addmargins(tab, 1, mean)", "r.addmargins(tab, 1, r.mean)"),
    ("addmargins(tab, 2, list(All = sum))", 'r.addmargins(tab, 2, {"All": r.sum})'),
    ("addmargins(m)", "r.addmargins(m)"),
    ("tapply(x, f, mean, na.rm = TRUE)", 'r.tapply(x, f, "mean", na_rm=True)'),
    ("tapply(y, list(G = g), max)", 'r.tapply(y, {"G": g}, r.max)'),
    ("tapply(y, f, range)", "r.tapply(y, f, r.range)"),
    ("tapply(s, g, toString)", "r.tapply(s, g, r.toString)"),
    ("by(y, f, mean)", 'r.by(y, f, r.mean, data_name="f")'),
    ("by(w$breaks, w[2:3], mean)", 'r.by(w.breaks, w[["wool", "tension"]], r.mean)'),
    ("by(e, f, summary)", 'r.by(e, f, r.summary, data_name="f")'),
    ("by(m, c(1, 1, 2, 2), colMeans)", "r.by(m, [1, 1, 2, 2], r.colMeans)"),
]


@pytest.mark.parametrize(("r_code", "python_code"), CALLS)
def test_calls(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code)


@pytest.mark.parametrize(("r_code", "python_code"), LOOSE)
def test_calls_but_for_attributes(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code, strict=False)


def test_random_tables(r_oracle):
    rng = np.random.default_rng(2)
    for _ in range(60):
        n = rng.choice([5, 400])
        kinds = rng.choice(["logical", "integer", "text", "factor"], rng.integers(1, 3))
        columns = {f"v{i}": random_column(rng, n, kind) for i, kind in enumerate(kinds)}
        use = str(rng.choice(["no", "ifany", "always"]))
        ours = r.table(columns, useNA=use)
        r_oracle.assert_same("table(columns, useNA = use)", ours, columns=columns, use=use)


def test_a_table_of_vectors_does_not_load_pandas():
    code = "import sys, rtwin as r; r.print(r.prop_table(r.table([1, 2], ['a', 'b'])))"
    code += (
        "; r.tapply([1, 2], [1, 1], r.mean); r.str(r.head([1])); assert 'pandas' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True, capture_output=True)
