"""The numbers behind histograms, box plots, bar plots, quantile plots and legends."""

import numpy as np
import pytest

import rtwin as r


def samples(seed, count=120):
    rng = np.random.default_rng(seed)
    found = r.RList()
    for i in range(count):
        n = int(rng.choice([1, 2, 3, 5, 8, 20, 101, 500]))
        x = [rng.normal(size=n), rng.poisson(2, n), rng.standard_cauchy(n), rng.random(n).round(1)][
            i % 4
        ]
        x = x * 10.0 ** rng.integers(-3, 5) + rng.choice([0, 0, 100])
        found.append(np.append(x, [r.NA, np.inf, -np.inf][: i % 7 if i % 7 < 4 else 0]))
    return found


@pytest.mark.parametrize("breaks", ["Sturges", "Scott", "FD", 1, 7, 30])
@pytest.mark.parametrize("right", [True, False])
def test_hist(r_oracle, breaks, right):
    xs = r.RList(x for x in samples(1) if len(x) > 4)
    ours = r.RList(r.hist(x, breaks, right=right, plot=False) for x in xs)
    code = "lapply(xs, function(x) hist(x, breaks, right = right, plot = FALSE))"
    r_oracle.assert_same(code, ours, xs=xs, breaks=breaks, right=right)


def test_hist_with_given_breaks(r_oracle):
    x = np.arange(11) * 0.1
    for breaks in ([0, 0.3, 1], [1, 0.7, 0.6, 0], np.arange(11) / 10):
        ours = r.hist(x, breaks, plot=False)
        r_oracle.assert_same("hist(x, b, plot = FALSE)", ours, x=x, b=np.array(breaks))
    assert repr(ours).strip() == r_oracle.text("hist(x, b, plot = FALSE)").strip()
    r_oracle.assert_same("x <- 3; hist(x, plot = FALSE)", r.hist(3, plot=False))
    assert list(r.hist([1, 2, 2, 4, 4, 6, 7, 8, 13]).counts) == [3, 2, 1, 2, 0, 0, 1]
    with pytest.raises(r.RError, match="some 'x' not counted"):
        r.hist(x, [0, 0.5, 1], include_lowest=False)
    with pytest.warns(r.RWarning, match="AREAS"):
        r.hist(x, [0, 0.3, 1], freq=True)


@pytest.mark.parametrize("coef", [0, 0.5, 1.5])
def test_boxplot_stats(r_oracle, coef):
    xs = samples(2)
    ours = r.RList(r.boxplot_stats(x, coef) for x in xs)
    r_oracle.assert_same("lapply(xs, boxplot.stats, coef)", ours, xs=xs, coef=coef)


@pytest.mark.parametrize(
    ("code", "call"),
    [
        ("boxplot(d$y)", lambda d: r.boxplot(d["y"])),
        ("boxplot(d$y, d$x)", lambda d: r.boxplot(d["y"], d["x"])),
        ("boxplot(d[1:2])", lambda d: r.boxplot(d[["x", "y"]])),
        ("boxplot(as.matrix(d[1:2]))", lambda d: r.boxplot(r.as_matrix(d[["x", "y"]]))),
        ("boxplot(y ~ g * h, d)", lambda d: r.boxplot("y ~ g * h", d)),
        (
            "boxplot(y ~ g, d, subset = g != 'a')",
            lambda d: r.boxplot("y ~ g", data=d, subset="g != 'a'"),
        ),
        ("boxplot(list(a = 1, b = c(2, 4)))", lambda d: r.boxplot({"a": 1, "b": [2, 4]})),
        (
            "boxplot(c(a = 1, b = 2, c = 2, d = 3, e = 50))",
            lambda d: r.boxplot(r.c(a=1, b=2, c=2, d=3, e=50)),
        ),
    ],
)
def test_boxplot(r_oracle, code, call):
    d = r_oracle.eval("""pdf(NULL); set.seed(3)
    d <- data.frame(x = rt(60, 2), y = c(NA, rexp(59)^2), g = gl(3, 20, 60, letters[1:3]), h = 1:2)
    """)
    r_oracle.assert_same(code, call(d))
    r_oracle.assert_same("par('usr')", r.par("usr"))


def test_barplot(r_oracle):
    rng = np.random.default_rng(4)
    r_oracle.eval("pdf(NULL)")
    for i in range(150):
        shape = (rng.integers(1, 5), rng.integers(1, 5))[: 1 + i % 2]
        arguments = {"height": rng.normal(1, size=shape), "beside": bool(rng.integers(2))}
        arguments |= {"horiz": bool(rng.integers(2)), "width": rng.random(rng.integers(1, 3)) + 0.1}
        if i % 3 == 0:
            arguments["space"] = rng.random(1 + (len(shape) == 2 and arguments["beside"]))
        if i % 5 == 0:
            arguments |= {
                "height": abs(arguments["height"]),
                "log": "x" if arguments["horiz"] else "y",
            }
        elif i % 7 == 0:
            arguments["offset"] = 2
        ours = r.RList([r.barplot(**arguments), r.par("usr")])
        r_oracle.assert_same("list(do.call(barplot, a), par('usr'))", ours, model=True, a=arguments)


def test_quantile_plots(r_oracle):
    xs = samples(5, 40)
    ours = r.RList(r.qqnorm(x, plot_it=False) for x in xs)
    r_oracle.assert_same("lapply(xs, qqnorm, plot.it = FALSE)", ours, xs=xs)
    xs = r.RList(x[np.isfinite(x)] for x in xs)
    ours = r.RList(r.qqplot(x, np.arange(9.0), plot_it=False) for x in xs)
    r_oracle.assert_same("lapply(xs, qqplot, 0:8, plot.it = FALSE)", ours, model=True, xs=xs)


@pytest.mark.parametrize(
    "arguments",
    [
        {"x": "topright", "lty": 1},
        {"x": "bottom", "fill": 2, "horiz": True, "inset": 0.1},
        {"x": "left", "pch": 1, "lwd": 2, "cex": 0.75, "ncol": 2, "y_intersp": 1.5},
        {"x": 2, "y": 8, "pch": 1, "title": "10000000000000", "xjust": 0.5},
        {"x": "center", "lty": 1, "fill": 1, "seg_len": 4, "text_width": 3, "x_intersp": 2},
    ],
)
def test_legend_geometry(r_oracle, arguments):
    r.plot(range(1, 11))
    ours = r.legend(legend=["1", "1000", "10"], **arguments)
    code = "pdf(NULL); plot(1:10); do.call(legend, c(a, list(legend = c('1', '1000', '10'))))"
    r_oracle.assert_same(code, ours, a={k.replace("_", "."): v for k, v in arguments.items()})


def test_perspective(r_oracle):
    z = np.random.default_rng(6).random((4, 5))
    for arguments in (
        {},
        {"theta": 130, "phi": -20, "d": 2, "r": 5, "expand": 0.3, "scale": False},
    ):
        view = r.persp(z, **arguments)
        code = "pdf(NULL); (p <- do.call(persp, c(list(z), as.list(a))))"
        r_oracle.assert_same(code, view, model=True, z=z, a=arguments or None)
        r_oracle.assert_same("trans3d(1:2, 0, 0.5, p)", r.trans3d([1, 2], 0, 0.5, view))
