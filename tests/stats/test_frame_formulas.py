"""``xtabs`` and ``aggregate``."""

import pytest
from support.frames import same, same_output

TABLES = [
    ("xtabs(~ wool + tension, w)", 'r.xtabs("~ wool + tension", w)'),
    ("xtabs(breaks ~ ., w, breaks > 20)", 'r.xtabs("breaks ~ .", w, lambda d: d.breaks > 20)'),
    ("xtabs(~ s + b + k, d)", 'r.xtabs("~ s + b + k", d)'),
    ("xtabs(~ s + f, d, addNA = TRUE)", 'r.xtabs("~ s + f", d, addNA=True)'),
    ("xtabs(~ f, d, drop.unused.levels = TRUE)", 'r.xtabs("~ f", d, drop_unused_levels=True)'),
    ("xtabs(k ~ f, d)", 'r.xtabs("k ~ f", d)'),
    ("xtabs(x ~ g, na.rm = TRUE)", 'r.xtabs("x ~ g", env={"x": x, "g": g}, na_rm=True)'),
    ("xtabs(cbind(y, z = y / 3) ~ g, e)", 'r.xtabs("cbind(y, z = y / 3) ~ g", e)'),
    ("xtabs(Freq ~ Eye + Sex, hair)", 'r.xtabs("Freq ~ Eye + Sex", hair)'),
]
FRAMES = [
    (
        "aggregate(breaks ~ wool + tension, w, mean)",
        'r.aggregate("breaks ~ wool + tension", w, r.mean)',
    ),
    ("aggregate(x ~ s + b, data = d, FUN = sum)", 'r.aggregate("x ~ s + b", data=d, FUN="sum")'),
    ("aggregate(y ~ g, data = e, sd)", 'r.aggregate("y ~ g", r.sd, data=e)'),
    ("aggregate(. ~ cyl, mt, median)", 'r.aggregate(". ~ cyl", mt, r.median)'),
    (
        "aggregate(cbind(x, log(k)) ~ f, d, length)",
        'r.aggregate("cbind(x, log(k)) ~ f", d, r.length)',
    ),
    ("aggregate(breaks ~ 1, w, mean)", 'r.aggregate("breaks ~ 1", w, r.mean)'),
    ("aggregate(w, breaks ~ wool, max)", 'r.aggregate(w, "breaks ~ wool", r.max)'),
    ("aggregate(x, list(g), mean, na.rm = TRUE)", "r.aggregate(x, [g], r.mean, na_rm=True)"),
    ("aggregate(d[1:2], list(day = day), sum)", 'r.aggregate(d[["x", "k"]], {"day": day}, r.sum)'),
    (
        "aggregate(y, d[c(3, 5)], sum, drop = FALSE)",
        'r.aggregate(y, d[["b", "f"]], r.sum, drop=False)',
    ),
    ("aggregate(s, list(g), toString)", "r.aggregate(s, [g], r.toString)"),
    ("aggregate(y, g, sum)", "r.aggregate(y, g, r.sum)"),
]


@pytest.mark.parametrize(("r_code", "python_code"), TABLES)
def test_xtabs(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code, strict=False)


@pytest.mark.parametrize(("r_code", "python_code"), FRAMES)
def test_aggregate(r_oracle, r_code, python_code):
    same(r_oracle, r_code, python_code)


def test_longer_answers_print_as_rs_matrix_column(r_oracle):
    same_output(
        r_oracle,
        "aggregate(breaks ~ wool, w, function(v) c(m = mean(v), s = sd(v) / 9))",
        'r.print(r.aggregate("breaks ~ wool", w, lambda v: r.c(m=r.mean(v), s=r.sd(v) / 9)))',
    )
