"""Time series, dates and spectra."""

from case import Case, same

MEDIUM = (48, 100_000)
SERIES = "z <- ts(x, start = c(1990, 3), frequency = 12)"
DATES = "e <- as.Date('2020-01-01') + k; f <- rev(e)"
MODEL = {"options": {"model": True}}

CASES = [
    *[
        same(name, "z", MEDIUM, setup=SERIES)
        for name in "is_ts tsp start end frequency deltat time cycle lag".split()  # noqa: SIM905
    ],
    same("ts", "x, 1990", MEDIUM),
    same("as_ts", "x", MEDIUM),
    same("window", "z, 1991, 1993", MEDIUM, setup=SERIES),
    same("decompose", "z", MEDIUM, setup=SERIES, **MODEL),
    Case("filter", "stats::filter(x, a)", "r.filter(x, a)", MEDIUM, "a <- c(0.25, 0.5, 0.25)"),
    same("arima_sim", "model, n", MEDIUM, setup="model <- list(ar = c(0.5, -0.3), ma = 0.4)"),
    same("Box_test", "x, 5", MEDIUM),
    same("fft", "x", (32, 2**20), **MODEL),
    same("difftime", "e, f", MEDIUM, setup=DATES),
]
