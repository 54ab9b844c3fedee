"""Patterns of positions, character codes, items of lists, and R's synonyms."""

from case import Case

MEDIUM = (30, 100_000)
TEXT = "text <- paste(s, collapse = '')"


def same(function, arguments, sizes=MEDIUM, **options):
    r_name = function.replace("_", ".")
    return Case(function, f"{r_name}({arguments})", f"r.{function}({arguments})", sizes, **options)


CASES = [
    *[
        Case(name, f"{name}(function(v) v > 1, x)", f"r.{name}(lambda v: v > 1, x)", MEDIUM)
        for name in ("Position", "Find")
    ],
    same(
        "modifyList", "a, e", setup="a <- list(p = 1, q = list(z = 2)); e <- list(q = list(v = 3))"
    ),
    same("seq_int", "1, n, 2"),
    same("rep_int", "x, 2"),
    same("sort_int", "x"),
    same("sort_list", "x"),
    same("sequence", "k"),
    same("arrayInd", "k, shape", setup="shape <- c(2, 5)"),
    same("toeplitz", "x", (30, 1000)),
    same("embed", "x, 3"),
    same("strtoi", "digits, 16", setup="digits <- sprintf('%x', 99L * k)"),
    same("utf8ToInt", "text", setup=TEXT),
    same("intToUtf8", "codes", setup="codes <- 64L + k"),
]
