"""Plot calls are timed against R's null PDF device: neither side makes a picture."""

from case import Case

SIZES = (30, 100_000)
FEW = (10, 1000)
GRID = "v <- seq_len(ceiling(sqrt(n))); z <- outer(v, v, function(a, b) sin(a / 9) * cos(b / 7))"


def drawn(function, r, python=None, sizes=SIZES, **others):
    """A call whose picture the tests of graphics compare."""
    return Case(function, r, "r." + (python or r), sizes, **{"compare": "nothing", **others})


def added(function, r, python=None, sizes=SIZES):
    """A call that adds to a plot, timed with the empty plot that it needs."""
    both = f"plot.new(); {r}", f"r.plot_new(); r.{python or r}"
    return Case(function, *both, sizes, compare="nothing")


def computed(function, r, python=None, sizes=SIZES, **others):
    return Case(function, r, "r." + (python or r), sizes, **others)


CASES = [
    drawn("plot", "plot(x, y)"),
    drawn("plot", "plot(x, y, col = g, pch = 19)", "plot(x, y, col=g, pch=19)"),
    drawn("plot", "plot(y ~ x, d)", 'plot("y ~ x", d)'),
    drawn("plot", "plot(g)"),
    drawn("plot", "plot(e)", r_setup="e <- ecdf(x)", python_setup="e = r.ecdf(x)"),
    drawn(
        "plot",
        "plot(fit)",
        sizes=(30, 10_000),
        r_setup="fit <- lm(y ~ x, d)",
        python_setup='fit = r.lm("y ~ x", d)',
    ),
    drawn("pairs", "pairs(m)"),
    drawn("matplot", "matplot(m)"),
    drawn("stripchart", "stripchart(x ~ g, d)", 'stripchart("x ~ g", d)'),
    drawn("contour", "contour(z)", setup=GRID),
    drawn("image", "image(z)", setup=GRID),
    drawn("dotchart", "dotchart(x)", sizes=FEW),
    drawn("pie", "pie(w)", sizes=FEW),
    drawn("mosaicplot", "mosaicplot(t)", sizes=FEW, setup="t <- table(g, s)"),
    drawn("interaction_plot", "interaction.plot(g, h, y)", "interaction_plot(g, h, y)"),
    drawn("par", "par(las = 0)", "par(las=0)"),
    added("points", "points(x, y)"),
    added("lines", "lines(x, y)"),
    added("abline", "abline(h = 0.5)", "abline(h=0.5)"),
    added("segments", "segments(x, y, u, w)"),
    added("arrows", "arrows(x, y, u, w)"),
    added("rect", "rect(x, y, u, w)"),
    added("polygon", "polygon(x, y)"),
    added("text", "text(x, y, s)"),
    added("rug", "rug(u)"),
    added("grid", "grid()"),
    added("axis", "axis(1)"),
    added("title", 'title("a")'),
    added("mtext", 'mtext("a")'),
    added("legend", 'legend("top", "a", lty = 1)', 'legend("top", "a", lty=1)'),
    added("qqline", "qqline(x)"),
    computed("curve", "curve(sin, n = n)", "curve(np.sin, n=n)"),
    computed("hist", "hist(x)"),
    computed("hist", "hist(x, plot = FALSE)", "hist(x, plot=False)", (30, 1_000_000)),
    computed("barplot", "barplot(w)", sizes=FEW),
    computed("boxplot", "boxplot(x ~ g, d)", 'boxplot("x ~ g", d)'),
    computed("boxplot_stats", "boxplot.stats(x)", "boxplot_stats(x)"),
    computed("qqnorm", "qqnorm(x)"),
    computed("qqplot", "qqplot(x, y)"),
    computed("persp", "persp(z)", setup=GRID, options={"model": True}),
    computed(
        "trans3d", "trans3d(x, y, u, p)", setup="p <- diag(4) + 0.01", options={"model": True}
    ),
    computed("stem", "stem(x)", compare="text"),
    computed("pretty", "pretty(x)"),
    computed("nclass_Sturges", "nclass.Sturges(x)", "nclass_Sturges(x)"),
    computed("nclass_scott", "nclass.scott(x)", "nclass_scott(x)"),
    computed("nclass_FD", "nclass.FD(x)", "nclass_FD(x)"),
    computed("rgb", "rgb(0, 0.5, 1, 0.2)"),
    computed("rgb", "rgb(u, 0, 1)"),
    computed("gray", "gray(u)"),
    computed("grey", "grey(0.5)"),
    computed("hsv", "hsv(u)"),
    computed("hcl", "hcl(360 * u)"),
    computed("col2rgb", "col2rgb(k)"),
    computed("adjustcolor", "adjustcolor(k, 0.5)"),
    computed("colors", "colors()"),
    computed("palette", "palette()"),
    computed(
        "colorRampPalette",
        'colorRampPalette(c("red", "blue"))(n)',
        'colorRampPalette(["red", "blue"])(n)',
        FEW,
    ),
    *(
        computed(name, f"{name.replace('_', '.')}(n)", f"{name}(n)", FEW)
        for name in (
            "rainbow",
            "heat_colors",
            "terrain_colors",
            "topo_colors",
            "gray_colors",
            "hcl_colors",
        )
    ),
]
