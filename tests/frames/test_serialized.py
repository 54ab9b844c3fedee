"""R's serialization format in each of its spellings, whole and damaged."""

import contextlib

import numpy as np
import pytest

import rtwin as r
from rtwin.core.exchange.objects import Opaque

SPELLINGS = [
    "saveRDS(x, file)",
    "saveRDS(x, file, version = 2, compress = 'bzip2')",
    "writeBin(serialize(x, NULL, ascii = NA), file)",
    "writeBin(serialize(x, NULL, xdr = FALSE), file)",
]
# Tabs, and lengths of 9, look like the code that starts a string.
STRINGS = r"""
set.seed(seed)
words <- function(n, signs, lengths) vapply(sample(lengths, n, TRUE),
  function(k) paste(sample(signs, k, TRUE), collapse = ""), "")
odd <- c(NA, "NA", "", "\\?", "a\r\nb", iconv("\u00e9", "UTF-8", "latin1"), strrep("\t", 2313))
x <- list(
  words(3000, c("a", "\t", "\u65e5", "?", "\\", " ", "'"), 0:12), words(500, "\t", 9),
  sample(c(odd, words(300, letters, 1:9)), 2000, TRUE), c(strrep("z", 2e5), paste0("k", 1:300)),
  sample(c("ash", "Elm", NA), 15000, TRUE), rep(NA_character_, 201))
"""
NOT_DATA = """
e <- new.env(); e$self <- e; delayedAssign("later", stop("never"), assign.env = e)
setClass("P", representation(a = "numeric"))
x <- list(e, e, globalenv(), emptyenv(), baseenv(), asNamespace("stats"), sum, `if`, lm, glm,
  compiler::cmpfun(function(x, ...) { for (i in x) switch(i, a = , b = y ~ x); function() x }),
  as.environment("package:stats"), (function(...) environment())(1, 2), quote(a), y ~ x,
  expression(1 + b), new("P", a = 1), new("externalptr"), alist(a = )$a, last = c(a = 1))
"""
COMPACT = """
options(scipen = 100); wide <- as.character(c(1e5, 1e-7)); options(scipen = 0)
x <- list(5:-3, 2^31:(2^31 + 3), as.numeric(1:4), as.character(c(7L, NA)), wide,
  as.character(c(1e5, 1 / 3, NA, NaN, -Inf)), sort(c(b = 3, a = 1)), sort(c(2L, 1L)),
  structure(1:100, dim = c(10L, 10L)), pairlist(a = 1, b = "z"), c(1i, 2), c(NA, NaN, Inf, pi),
  as.raw(c(0, 255)), c(TRUE, NA), character(), list())
"""


@pytest.fixture
def file(tmp_path):
    return tmp_path / "value.rds"


def written(r_oracle, code, spelling, file, **inputs):
    r_oracle.eval(f"{code}\n{spelling}\nNULL", file=str(file), **inputs)
    return r.readRDS(file)


@pytest.mark.parametrize(("seed", "spelling"), list(enumerate(SPELLINGS)))
def test_long_vectors_of_strings(r_oracle, file, seed, spelling):
    ours = written(r_oracle, STRINGS, spelling, file, seed=seed)
    r.saveRDS(ours, file)
    assert r_oracle.eval("identical(readRDS(file), x)") is True


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_compact_vectors(r_oracle, file, spelling):
    ours = written(r_oracle, COMPACT, spelling, file)
    r_oracle.assert_same("x", ours, level="bits", strict=True)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_what_is_not_data_is_passed_over(r_oracle, file, spelling):
    *others, last = written(r_oracle, NOT_DATA, spelling, file)
    assert {type(value) for value in others} == {Opaque}
    r_oracle.assert_same("x$last", last, strict=True)


def test_strings_in_the_encoding_of_another_system(r_oracle, file):
    written(r_oracle, r"x <- rep('\x80', 300)", "saveRDS(x, file, compress = FALSE)", file)
    file.write_bytes(file.read_bytes().replace(b"\5UTF-8", b"\6CP1252"))
    assert set(r.readRDS(file)) == {"€"}


def test_an_empty_workspace(r_oracle, file):
    r_oracle.eval("save(list = character(), file = file)", file=str(file))
    assert r.load(file) == {}


@pytest.mark.parametrize("ascii", [False, True])
def test_damage_never_gives_another_kind_of_error(r_oracle, file, ascii):
    code = "x <- list(iris[1:3, ], paste0('k', 1:250), y ~ x)"
    spelling = "saveRDS(x, file, ascii, version = 2, compress = FALSE)"
    written(r_oracle, code, spelling, file, ascii=ascii)
    whole, rng = file.read_bytes(), np.random.default_rng(1)
    for place in rng.integers(0, len(whole) - 2, 60):
        file.write_bytes(whole[:place])
        with pytest.raises(r.RError, match="damaged"):
            r.readRDS(file)
        file.write_bytes(whole[:place] + rng.bytes(1) + whole[place + 1 :])
        with contextlib.suppress(r.RError):
            r.readRDS(file)
