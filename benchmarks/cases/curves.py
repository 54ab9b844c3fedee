"""Interpolation, kernel estimates, special functions and complex numbers."""

from case import Case, same

MEDIUM = (30, 100_000)
MODEL = {"options": {"model": True}}
KNOTS = "a <- as.numeric(seq_len(n))"

CASES = [
    *[
        same(name, "w, 1.5", MEDIUM, **MODEL)
        for name in ("besselI", "besselJ", "besselK", "besselY")
    ],
    *[same(name, "z", MEDIUM, setup="z <- complex(, x, y)") for name in ("Arg", "Conj")],
    same("complex", "0, x, y", MEDIUM),
    same("polyroot", "x", (5, 20), **MODEL),
    same("spline", "a, x", MEDIUM, setup=KNOTS, **MODEL),
    Case("splinefun", "splinefun(a, x)(w)", "r.splinefun(a, x)(w)", MEDIUM, KNOTS, **MODEL),
    Case("stepfun", "stepfun(a[-1], x)(w)", "r.stepfun(a[1:], x)(w)", MEDIUM, KNOTS),
    same("ksmooth", "x, y, 'normal'", (30, 5000), **MODEL),
    same("kde2d", "x, y", MEDIUM, package="MASS", **MODEL),
    *[
        Case(name, f"c(splines::{name}(x, 5))", f"r.c(r.{name}(x, 5))", MEDIUM, **MODEL)
        for name in ("bs", "ns")
    ],
]
