"""Plots written in R and in Python, over the same inputs."""

INPUTS = """
set.seed(1)
x <- rnorm(40); y <- x + rnorm(40); w <- rexp(40)^2
g <- factor(rep_len(c("a", "b", "c"), 40)); h <- factor(sample(c("no", "yes"), 40, TRUE))
k <- rpois(40, 3)
m <- matrix(c(3, 5, 2, 4, 1, 6), 2, dimnames = list(c("low", "high"), c("A", "B", "C")))
d <- data.frame(x, y, w, g, h, k)
u <- seq(-2, 2, length.out = 15); z <- outer(u, u, function(a, b) exp(-a^2 - b^2 + a * b) + a / 9)
list(x = x, y = y, w = w, g = g, h = h, k = k, m = m, d = d, u = u, z = z)
"""

GALLERY = {
    "scatter": (
        'plot(x, y, col = g, pch = 19, main = "Title", sub = "sub")\n'
        "abline(lm(y ~ x, d), lty = 2)\n"
        'legend("topleft", levels(g), col = 1:3, pch = 19, lty = 1:3, title = "Group"); rug(x)',
        'plot(x, y, col=g, pch=19, main="Title", sub="sub"); abline(lm("y ~ x", d), lty=2)\n'
        'legend("topleft", levels(g), col=[1, 2, 3], pch=19, lty=[1, 2, 3], title="Group"); rug(x)',
    ),
    "hist": (
        'hist(y, freq = FALSE, col = "lightblue"); lines(density(y), lwd = 2)\n'
        'curve(dnorm, add = TRUE, col = "red")',
        'hist(y, freq=False, col="lightblue", data_name="y"); lines(density(y), lwd=2)\n'
        'curve(dnorm, add=True, col="red")',
    ),
    "boxplot": ("boxplot(w ~ g, d, col = 2:4)", 'boxplot("w ~ g", d, col=[2, 3, 4])'),
    "barplot": (
        "barplot(m, beside = TRUE, legend.text = TRUE)",
        "barplot(m, beside=True, legend_text=True)",
    ),
    "plotmath": (
        "curve(dnorm, -3, 3, xlab = expression(hat(beta)[1] %+-% sigma^2), las = 1,\n"
        '  ylab = expression(paste("Density ", f(x), " in $")), main = bquote(mu == .(1 / 3)))\n'
        "text(0, 0.1, expression(frac(1, sqrt(2 * pi)) ~ e^{-x^2 / 2}))\n"
        "text(-2, 0.3, expression(bar(x) == sum(x[i], i == 1, n)))",
        'curve(dnorm, -3, 3, xlab=expression("hat(beta)[1] %+-% sigma^2"), las=1,\n'
        '  ylab=expression(\'paste("Density ", f(x), " in $")\'),\n'
        '  main=bquote("mu == .(a)", a=1/3))\n'
        'text(0, 0.1, expression("frac(1, sqrt(2 * pi)) ~ e^{-x^2 / 2}"))\n'
        'text(-2, 0.3, expression("bar(x) == sum(x[i], i == 1, n)"))',
    ),
    "contour": (
        "image(u, u, z); contour(u, u, z, add = TRUE)",
        "image(u, u, z); contour(u, u, z, add=True)",
    ),
    "stacked": (
        "barplot(m, horiz = TRUE, legend.text = TRUE, las = 1)",
        "barplot(m, horiz=True, legend_text=True, las=1)",
    ),
    "bars by formula": (
        "barplot(y ~ h + g, d, subset = !duplicated(paste(g, h)), beside = TRUE)",
        'barplot("y ~ h + g", d, subset=~duplicated(paste(g, h)), beside=True)',
    ),
    "notched": (
        "boxplot(x, y, notch = TRUE, horizontal = TRUE, varwidth = TRUE)",
        "boxplot(x, y, notch=True, horizontal=True, varwidth=True)",
    ),
    "log": (
        'plot(w, log = "y", type = "b"); grid(); abline(h = 1, v = 10, col = 2:3)',
        'plot(w, log="y", type="b"); grid(); abline(h=1, v=10, col=[2, 3])',
    ),
    "shapes": (
        'plot(1:3, type = "n", asp = 1); polygon(c(1, 2, 3), c(1, 3, 1), col = "gold")\n'
        "rect(1, 2, 1.5, 3, density = 10); arrows(3, 3, 2.2, 2.5, code = 3); segments(1, 1.5, 3)\n"
        'text(c(2, 2), c(2, 2), c("up", "left"), pos = 3:2); mtext("margin", 4)',
        'plot([1, 2, 3], type="n", asp=1); polygon([1, 2, 3], [1, 3, 1], col="gold")\n'
        "rect(1, 2, 1.5, 3, density=10); arrows(3, 3, 2.2, 2.5, code=3); segments(1, 1.5, 3)\n"
        'text([2, 2], [2, 2], ["up", "left"], pos=[3, 2]); mtext("margin", 4)',
    ),
    "qqnorm": ("qqnorm(w); qqline(w)", "qqnorm(w); qqline(w)"),
    "qqplot": ("qqplot(x, w[1:9])", "qqplot(x, w[:9])"),
    "density": ("plot(density(x))", "plot(density(x))"),
    "ecdf": ("plot(ecdf(k))", "plot(ecdf(k))"),
    "acf": ("acf(x)", "_ = acf(x)"),
    "table": ("plot(table(k))", "plot(table(k))"),
    "factor": ("plot(g)", "plot(g)"),
    "by factor": ("plot(y ~ g, d)", 'plot("y ~ g", d)'),
    "formula": (
        "plot(y ~ log(w), d, subset = x > 0, col = g); points(x ~ y, d, pch = 3)",
        'plot("y ~ log(w)", d, subset="x > 0", col=g); points("x ~ y", d, pch=3)',
    ),
    "function": ("plot(sin, -3, 3)", "plot(sin, -3, 3)"),
    "matplot": (
        'matplot(u, z[, c(2, 8, 12)], type = "b"); matlines(u, z[, 5])',
        'matplot(u, z[:, [1, 7, 11]], type="b"); matlines(u, z[:, 4])',
    ),
    "stripchart": (
        'stripchart(y ~ g, d, method = "jitter", vertical = TRUE, col = 1:3)',
        'stripchart("y ~ g", d, method="jitter", vertical=True, col=[1, 2, 3])',
    ),
    "stack": ('stripchart(k, method = "stack")', 'stripchart(k, method="stack")'),
    "pairs": (
        'pairs(d[1:4], main = "Pairs", lower.panel = panel.smooth)',
        'pairs(d.iloc[:, :4], main="Pairs", lower_panel=panel_smooth)',
    ),
    "lm": (
        "par(mfrow = c(2, 2)); plot(lm(y ~ x + w, d))",
        'par(mfrow=(2, 2)); plot(lm("y ~ x + w", d))',
    ),
    "glm": (
        "par(mfrow = c(2, 2)); plot(glm(k ~ x, poisson, d))",
        'par(mfrow=(2, 2)); plot(glm("k ~ x", "poisson", d))',
    ),
    "persp": (
        'persp(u, u, z, theta = 30, phi = 25, col = "lightblue", shade = 0.5, expand = 0.6)',
        'persp(u, u, z, theta=30, phi=25, col="lightblue", shade=0.5, expand=0.6)',
    ),
    "biplot": ("biplot(prcomp(d[1:3]))", "biplot(prcomp(d.iloc[:, :3]))"),
    "mosaic": ("plot(table(g, h))", "plot(table(g, h))"),
    "spines": ("plot(h ~ g, d)", 'plot("h ~ g", d)'),
    "pie": ("pie(m[1, ])", "pie(m[0, :])"),
    "dotchart": ("dotchart(m[1, ])", "dotchart(m[0, :])"),
    "interaction": ("interaction.plot(g, h, y)", "interaction_plot(g, h, y)"),
    "dendrogram": (
        'plot(hclust(dist(x[1:12])), xlab = "")',
        "plot(hclust(dist(x[:12])))",
    ),
    "series": ("plot(ts(x, 1990, frequency = 4), ylab = 'x')", "plot(ts(x, 1990, frequency=4))"),
    "steps": (
        "plot(stepfun(1:3, 0:3), main = '')",
        "plot(stepfun([1, 2, 3], [0, 1, 2, 3]), main='')",
    ),
    "symbols": (
        "symbols(x, y, circles = w, inches = 0.3)",
        "symbols(x, y, circles=w, inches=0.3)",
    ),
    "text of a formula": (
        "plot(y ~ x, d); text(y ~ x, d, labels = g, pos = 3, subset = x > 0)",
        'plot("y ~ x", d); text("y ~ x", d, labels=d.g, pos=3, subset="x > 0")',
    ),
    "adjusted axes": (
        "plot.new(); axis(1, padj = -4); axis(2, hadj = 1, padj = 4); axis(4, las = 1, hadj = 2.5)",
        "plot_new(); axis(1, padj=-4); axis(2, hadj=1, padj=4); axis(4, las=1, hadj=2.5)",
    ),
    "tukey": ("plot(TukeyHSD(aov(y ~ g, d)))", 'plot(TukeyHSD(aov("y ~ g", d)))'),
    "layout": (
        "layout(matrix(c(1, 1, 2, 3), 2), widths = 2:1); par(oma = c(0, 0, 2, 0))\n"
        'plot(x, type = "h"); plot(1:4, type = "s"); plot(1:3, pch = c("a", "$", "."))\n'
        'title("Outer", outer = TRUE)',
        "layout([[1, 2], [1, 3]], widths=(2, 1)); par(oma=(0, 0, 2, 0))\n"
        'plot(x, type="h"); plot([1, 2, 3, 4], type="s"); plot([1, 2, 3], pch=["a", "$", "."])\n'
        'title("Outer", outer=True)',
    ),
    "two scales": (
        'plot(x, type = "l", bty = "l"); par(new = TRUE)\n'
        "plot(w, axes = FALSE, ann = FALSE, col = 2); axis(4, col.axis = 2)",
        'plot(x, type="l", bty="l"); par(new=True)\n'
        "plot(w, axes=False, ann=False, col=2); axis(4, col_axis=2)",
    ),
}


class Names(dict):
    """Variables, and behind them all of rtwin."""

    def __missing__(self, name):
        import rtwin

        return getattr(rtwin, name)
