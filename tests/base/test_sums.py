import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.samples import hard_vectors

import rtwin as r

pytestmark = pytest.mark.usefixtures("kernel_form")


@pytest.mark.parametrize(
    ("code", "function"),
    [
        ("sum(x)", r.sum),
        ("sum(x, 0.1, x, na.rm = TRUE)", lambda x: r.sum(x, 0.1, x, na_rm=True)),
        ("prod(x)", r.prod),
        ("prod(x, 0.3, x, na.rm = TRUE)", lambda x: r.prod(x, 0.3, x, na_rm=True)),
        ("cumsum(x)", r.cumsum),
        ("cumprod(x)", r.cumprod),
        ("mean(x)", r.mean),
        ("mean(x, na.rm = TRUE)", lambda x: r.mean(x, na_rm=True)),
        ("mean(x, 0.2)", lambda x: r.mean(x, 0.2)),
        ("mean(x - mean(x), 0.05)", lambda x: r.mean(x - r.mean(x), 0.05)),
        ("mean(x, 0.5, TRUE)", lambda x: r.mean(x, 0.5, True)),
    ],
)
@np.errstate(all="ignore")
def test_reductions_have_rs_bits(r_oracle, code, function):
    xs = hard_vectors(1, 400, longest=120)
    ours = r.RList(map(function, xs))
    r_oracle.assert_same(f"lapply(xs, function(x) {code})", ours, level="bits", xs=xs)


@pytest.mark.parametrize("function", ["sum", "mean", "cumsum", "prod"])
@pytest.mark.parametrize(
    "code",
    ["1:7", "c(TRUE, FALSE, TRUE)", "c(a = 2L, b = NA, c = 3L)", "c(NA, TRUE)", "integer(0)"],
)
def test_whole_numbers_keep_their_type(r_oracle, function, code):
    ours = getattr(r, function)(r_oracle.eval(code))
    r_oracle.assert_same(f"{function}({code})", ours, level="bits")
    if not np.isnan(ours).any():
        r_oracle.assert_same(f"{function}({code})", ours, strict=True)


def test_integer_overflow_is_rs(r_oracle):
    large = np.array([2**31 - 1, 5, -9])
    r_oracle.assert_same("sum(x[1:2])", r.sum(large[:2]), x=large)
    with pytest.warns(r.RWarning, match="integer overflow"):
        r_oracle.assert_same("cumsum(x)", r.cumsum(large), strict=True, x=large)


@pytest.mark.parametrize("function", ["rowSums", "colSums", "rowMeans", "colMeans"])
@pytest.mark.parametrize(
    "code",
    [
        "matrix(c(rnorm(599), NA), 20)",
        "matrix(rnorm(6) > 0, 2, dimnames = list(c('a', 'b'), NULL))",
        "table(a = c(1, 1, 2), b = c('x', 'y', 'y'), c = 1:3)",
        "data.frame(a = c(1.5, NA), b = 1:2)",
    ],
)
def test_margins(r_oracle, function, code):
    x = r_oracle.eval(f"set.seed(1); x <- {code}")
    for na_rm in (False, True):
        ours = getattr(r, function)(x, na_rm=na_rm)
        r_oracle.assert_same(f"{function}(x, na.rm = skip)", ours, level="bits", skip=na_rm)


def test_text_is_refused():
    with pytest.raises(r.RError, match=r"invalid 'type' \(character\)"):
        r.sum(["a"])
    with pytest.warns(r.RWarning, match="not numeric or logical"):
        assert r.mean("a") is r.NA
