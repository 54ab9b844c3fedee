"""`rtwin verify` passes a twin that draws R's data, and fails one that draws other data."""

import json
import subprocess
import sys

from support.plot_gallery import GALLERY

R_INPUTS = """
x <- rnorm(40); y <- x + rnorm(40); w <- rexp(40)^2; k <- rpois(40, 3)
g <- factor(rep_len(c("a", "b", "c"), 40)); h <- factor(rep_len(c("no", "yes"), 40))
m <- matrix(c(3, 5, 2, 4, 1, 6), 2); u <- seq(-2, 2, length.out = 15); z <- outer(u, u^2)
d <- data.frame(x, y, w, g, h, k)
"""
PYTHON_INPUTS = """
from rtwin import *
x = rnorm(40); y = x + rnorm(40); w = rexp(40)**2; k = rpois(40, 3)
g = factor(rep_len(["a", "b", "c"], 40)); h = factor(rep_len(["no", "yes"], 40))
m = matrix([3, 5, 2, 4, 1, 6], 2); u = seq(-2, 2, length_out=15); z = outer(u, u**2)
d = data_frame(x=x, y=y, w=w, g=g, h=h, k=k)
"""

# R, a right twin and a wrong one.
CALLS = [
    ("hist(x)", "hist(x)", "hist(x, 30)"),
    ("hist(x, prob = TRUE)", "hist(x, freq=False)", "hist(x)"),
    ("plot(hist(x, plot = FALSE))", "plot(hist(x, plot=False))", "plot(hist(y, plot=False))"),
    ("n <- median(barplot(k))", "n = median(barplot(k))", "n = median(barplot(k + 1))"),
    ("barplot(m)", "barplot(m)", "barplot(m, beside=True)"),
    ("boxplot(cbind(x, w))", "boxplot(cbind(x, w))", "boxplot(cbind(x, w), range=0)"),
    ("plot(g, y)", "plot(g, y)", "plot(h, y)"),
    ("plot(y ~ x + g, d)", 'plot("y ~ x + g", d)', 'plot("y ~ x", d)'),
    ("plot(d[1:2])", "plot(d.iloc[:, :2])", "plot(d.iloc[:, 1:3])"),
    ("plot(d)", "plot(d)", "plot(d[::-1])"),
    ("pairs(~ x + g, d)", 'pairs("~ x + g", d)', 'pairs("~ x + h", d)'),
    (
        "pairs(cbind(x, y), panel = function(a, b) lines(a, b^2))",
        "pairs(cbind(x, y), panel=lambda a, b: lines(a, b**2))",
        "pairs(cbind(x, y), panel=lambda a, b: lines(a, b))",
    ),
    (
        "plot(x, panel.first = abline(h = 1))",
        "plot(x, panel_first=lambda: abline(h=1))",
        "plot(x, panel_first=lambda: abline(v=1))",
    ),
    ("segments(x, 0, y1 = y)", "segments(x, 0, y1=y)", "segments(x, 1, y1=y)"),
    ("arrows(0, 0, 1, 1)", "arrows(0, 0, 1, 1)", "arrows(1, 1, 0, 0)"),
    ("rect(0, 0, 1, 2)", "rect(0, 0, 1, 2)", "rect(0, 1, 0, 2)"),
    ("polygon(x, y)", "polygon(x, y)", "polygon(y, x)"),
    ("text(x, letters[1:2])", 'text(x, ["a", "b"])', 'text(y, ["a", "b"])'),
    ("qqnorm(x)", "qqnorm(x)", "qqnorm(x, datax=True)"),
    ("qqline(x)", "qqline(x)", "qqline(x, qtype=6)"),
    ("contour(z)", "contour(z)", "contour(z.T)"),
    ("image(list(x = u, y = u, z = z))", "image(dict(x=u, y=u, z=z))", "image(u + 1, u, z)"),
    ("matplot(m)", "matplot(m)", "matplot(m.T)"),
    ("plot(density(x))", "plot(density(x))", "plot(density(x, adjust=2))"),
    ("lines(ecdf(x))", "lines(ecdf(x))", "lines(ecdf(x[1:]))"),
    ("pacf(x)", "pacf(x)", "acf(x)"),
    ("plot(lm(y ~ x, d), 1)", 'plot(lm("y ~ x", d), 1)', 'plot(lm("y ~ x", d), 2)'),
    ("plot(prcomp(cbind(x, y)))", "plot(prcomp(cbind(x, y)))", "plot(prcomp(cbind(x, w)))"),
    ("plot(ts(x, 1990))", "plot(ts(x, 1990))", "plot(ts(x, 1991))"),
    ("lines(ts(x, 1990))", "lines(ts(x, 1990))", "lines(ts(y, 1990))"),
    ("ts.plot(ts(x), ts(y))", "ts_plot(ts(x), ts(y))", "ts_plot(ts(x), ts(w))"),
    (
        "plot(decompose(ts(x, frequency = 4)))",
        "plot(decompose(ts(x, frequency=4)))",
        "plot(decompose(ts(y, frequency=4)))",
    ),
    ("plot(stepfun(u, 0:15))", "plot(stepfun(u, range(16)))", "plot(stepfun(2 * u, range(16)))"),
    ("symbols(x, y, circles = w)", "symbols(x, y, circles=w)", "symbols(y, x, circles=w)"),
    ("sunflowerplot(k, k)", "sunflowerplot(k, k)", "sunflowerplot(k, k + 1)"),
    ("filled.contour(z)", "filled_contour(z)", "filled_contour(z.T)"),
    ("plot(hclust(dist(x)))", "plot(hclust(dist(x)))", "plot(hclust(dist(y)))"),
    ("plot(d[1])", "plot(d.iloc[:, :1])", "plot(d.iloc[:, 1:2])"),
]


def verified(folder, pairs):
    """The report on each pair of R and Python code, run as a chunk."""
    pairs = [(R_INPUTS, PYTHON_INPUTS), *pairs]
    r_chunks = [f"## ---- c{i}\npar(mfrow = c(1, 1))\n{r}\n" for i, (r, _) in enumerate(pairs)]
    twins = [f"# %% c{i}\n{python}\npar(mfrow=(1, 1))\n" for i, (_, python) in enumerate(pairs)]
    (folder / "plots.R").write_text("".join(r_chunks))
    (folder / "plots.py").write_text("".join(twins))
    command = ["-c", "from rtwin.cli import main; main()", "verify", "plots.R", "plots.py"]
    command += ["--seed", "1", "--json", "report.json"]
    subprocess.run([sys.executable, *command], cwd=folder, timeout=300, check=False)
    return json.loads((folder / "report.json").read_text())["documents"][0]["chunks"][1:]


def test_right_twins_pass(tmp_path):
    pairs = [*GALLERY.values(), *(call[:2] for call in CALLS)]
    chunks = verified(tmp_path, pairs)
    assert [chunk["differences"] for chunk in chunks if chunk["differences"]] == []
    not_logged = [name for name, c in zip(GALLERY, chunks, strict=False) if c["status"] != "same"]
    assert not_logged == ["spines", "interaction", "adjusted axes", "tukey"]
    assert [chunk["status"] for chunk in chunks[len(GALLERY) :]] == ["same"] * len(CALLS)


def test_wrong_twins_fail(tmp_path):
    chunks = verified(tmp_path, [call[::2] for call in CALLS])
    assert [chunk["status"] for chunk in chunks] == ["different"] * len(CALLS)
