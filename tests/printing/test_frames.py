"""The text of factors, data frames and tibbles, of their summaries and of ``str``."""

import numpy as np
import pytest
from support.frames import printed, random_column, random_frame, same_output
from support.same_call import assert_same_text

import rtwin as r

ROUNDS = 40
CALLS = [
    ("factor(1:40)", "r.print(r.factor(range(1, 41)))"),
    ("ordered(character())", "r.print(r.ordered())"),
    ("print(f, quote = TRUE, max.levels = 2)", "r.print(f, quote=True, max_levels=2)"),
    ("print(f, max.levels = 0)", "r.print(f, max_levels=0)"),
    ("print(d, right = FALSE, na.print = '-')", "r.print(d, right=False, na_print='-')"),
    ("print(d, quote = TRUE)", "r.print(d, quote=True)"),
    ("print(d, max = 13)", "r.print(d, max=13)"),
    ("d[0, ]", "r.print(d[:0])"),
    ("d[1, 0]", "r.print(d.iloc[:1, :0])"),
    ("mtcars", "r.print(r.data('mtcars'))"),
    ("format(d, nsmall = 2)", "r.print(r.format(d, nsmall=2))"),
    ("tb[0, ]", "r.print(tb[:0])"),
    ("tb[0]", "r.print(tb[[]])"),
    (
        "print(tibble::as_tibble(iris), n = 3, width = 40)",
        "r.print(r.as_tibble(r.data('iris')), n=3, width=40)",
    ),
    ("print(tibble::as_tibble(w), n = Inf)", "r.print(r.as_tibble(w), n=np.inf)"),
    (
        "tibble::as_tibble(as.data.frame(diag(150)))",
        "r.print(r.as_tibble(r.as_data_frame(np.eye(150))))",
    ),
    (
        "tibble::tibble(a = c(0.1 + 0.2, 99.99, 1e-5, -Inf), b = c(1e-300, 9.999e20, 0, NA))",
        "r.print(r.tibble(a=[0.1 + 0.2, 99.99, 1e-5, -np.inf], b=[1e-300, 9.999e20, 0, NA]))",
    ),
    ("tibble::glimpse(d)", "r.glimpse(d)"),
    ("tibble::glimpse(iris)", "r.glimpse(r.data('iris'))"),
    *[(f"str({name})", f"r.str({name})") for name in ["v", "m", "tab", "hair", "tb", "day", "o"]],
    ("str(NULL)", "r.str(None)"),
    ("str(numeric())", "r.str(np.empty(0))"),
    ("str(d[0, 1:5])", "r.str(d.iloc[:0, :5])"),
    ("str(data.frame())", "r.str(r.data_frame())"),
    ("str(table(g))", "r.str(r.table(g=g))"),
    ("str(summary(y))", "r.str(r.summary(y))"),
    ("str(strrep('a', 200))", "r.str('a' * 200)"),
    (
        "str(list(1, list(p = v, qq = NULL, d = d, l = list())))",
        "r.str([1, {'p': v, 'qq': None, 'd': d, 'l': []}])",
    ),
    ("str(list(a = list(b = 1)), max.level = 1)", "r.str({'a': {'b': 1}}, max_level=1)"),
    ("str(as.list(y), list.len = 2)", "r.str(r.as_list(y), list_len=2)"),
    ("str(w, vec.len = 2)", "r.str(w, vec_len=2)"),
    ("str(m, give.attr = FALSE)", "r.str(m, give_attr=False)"),
    ("str(t.test(y))", "r.str(r.t_test(y, data_name='y'))"),
    *[
        (f"summary({name})", f"r.print(r.summary({name}))")
        for name in ["b", "s", "f", "m", "day", "tab", "hair"]
    ],
    ("summary(NULL)", "r.print(r.summary(None))"),
    ("summary(table(g))", "r.print(r.summary(r.table(g)))"),
    ("summary(d[0, 1:5])", "r.print(r.summary(d.iloc[:0, :5]))"),
    ("summary(factor(s), maxsum = 4)", "r.print(r.summary(r.factor(s), maxsum=4))"),
    ("summary(mt, digits = 2)", "r.print(r.summary(mt, digits=2))"),
    (
        "summary(list(y = 1:20, d = d, f = f, l = list(s)))",
        "r.print(r.summary({'y': range(20), 'd': d, 'f': f, 'l': [s]}))",
    ),
]


@pytest.fixture(autouse=True)
def _restored_options():
    saved = r.options()
    yield
    r.options(saved)


@pytest.mark.parametrize(("r_code", "python_code"), CALLS)
def test_calls(r_oracle, r_code, python_code):
    same_output(r_oracle, r_code, python_code)


def random_frames(r_oracle, seed, **sizes):
    """Frames, each with new options that are set on both sides."""
    rng = np.random.default_rng(seed)
    for _ in range(ROUNDS):
        options = {
            "width": int(rng.choice([80, 80, 47, 120])),
            "digits": int(rng.choice([7, 7, 4])),
        }
        r_oracle.eval("invisible(options(given))", given=options)
        r.options(options)
        yield random_frame(rng, **sizes)


SHOWN = {
    "x": lambda x: r.print(x),
    "print(x, digits = 3, row.names = FALSE)": lambda x: r.print(x, digits=3, row_names=False),
    "tibble::as_tibble(x)": lambda x: r.print(r.as_tibble(x)),
    "print(tibble::as_tibble(x), width = Inf)": lambda x: r.print(r.as_tibble(x), width=np.inf),
    "tibble::glimpse(x)": lambda x: r.glimpse(x),
    "str(x)": lambda x: r.str(x),
    "summary(x)": lambda x: r.print(r.summary(x)),
    "write.csv(x)": lambda x: r.write_csv(x),
}


@pytest.mark.parametrize("r_code", SHOWN)
def test_random_frames(r_oracle, r_code):
    for frame in random_frames(r_oracle, len(r_code), columns=20):
        assert_same_text(r_oracle.text(r_code, x=frame), printed(SHOWN[r_code], frame))


def test_random_vectors(r_oracle):
    rng = np.random.default_rng(4)
    for _ in range(ROUNDS * 3):
        x = random_column(rng, rng.integers(1, 40))
        assert_same_text(r_oracle.text("str(x)", x=x), printed(r.str, x))
        assert_same_text(r_oracle.text("factor(x)", x=x), printed(r.print, r.factor(x)))


@pytest.mark.parametrize("name", r.data())
def test_data_sets(r_oracle, name):
    r_oracle.eval("x <- get(name); if (is.data.frame(x)) x <- data.frame(x)", name=name)
    x = r.data(name)
    ours = printed(r.print, x) + printed(r.str, x) + printed(r.print, r.summary(x))
    assert_same_text(r_oracle.text("x; str(x); summary(x)"), ours)
