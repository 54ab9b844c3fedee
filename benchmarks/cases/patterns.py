"""Patterns of positions, character codes, items of lists, and R's synonyms."""

from case import Case, same

MEDIUM = (30, 100_000)
TEXT = "text <- paste(s, collapse = '')"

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
    same("abbreviate", "s"),
    Case("set_substr", "`substr<-`(s, 2, 3, 'xyz')", "r.set_substr(s, 2, 3, 'xyz')", MEDIUM),
    same("casefold", "s"),
    same("dirname", "paths", setup="paths <- file.path(s, k)"),
    same("strwrap", "text, 30", (30, 10_000), setup="text <- paste(s, collapse = ' ')"),
    same("deparse", "x", (30, 10_000)),
    same("dput", "x", (30, 10_000), compare="text"),
    same("getElement", "a, 'q'", setup="a <- list(p = 1, q = x)"),
    Case("set_is_na", "`is.na<-`(x, k)", "r.set_is_na(x, k)", MEDIUM),
    Case("outer_product", "x %o% y", "r.outer_product(x, y)", (30, 1000)),
    Case("kronecker_product", "m %x% m", "r.kronecker_product(m, m)", (30, 1000)),
    same("max_col", "m"),
    same("utf8ToInt", "text", setup=TEXT),
    same("intToUtf8", "codes", setup="codes <- 64L + k"),
]
