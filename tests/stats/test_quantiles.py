import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.samples import hard_vectors

import rtwin as r


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("kind", range(1, 10))
def test_every_type_has_rs_bits(r_oracle, kind):
    # Fractions such as 7/20 fall on a step, or a rounding error away from it.
    probs = np.concatenate([np.arange(21) * 0.05, np.arange(31) / 30, [1e-5, 0.12345678, r.NA]])
    xs = hard_vectors(kind, 150, longest=130)
    ours = r.RList(r.quantile(x, probs, na_rm=True, type=kind) for x in xs)
    code = "lapply(xs, quantile, probs, na.rm = TRUE, type = kind)"
    r_oracle.assert_same(code, ours, level="bits", xs=xs, probs=probs, kind=kind)


@pytest.mark.parametrize("count", [1, 8, 99, 101, 334])
def test_names(r_oracle, count):
    probs = np.linspace(0, 1, count)
    r_oracle.assert_same("quantile(1:9, p)", r.quantile(range(1, 10), probs), p=probs)


@pytest.mark.parametrize(
    ("code", "function"),
    [
        ("median(x)", r.median),
        ("median(x, TRUE)", lambda x: r.median(x, True)),
        ("IQR(x, TRUE)", lambda x: r.IQR(x, True)),
        ("mad(x)", r.mad),
        ("mad(x, na.rm = TRUE)", lambda x: r.mad(x, na_rm=True)),
        ("fivenum(x)", r.fivenum),
        ("summary(x)", r.summary),
        ("summary(x, digits = 3)", lambda x: r.summary(x, digits=3)),
    ],
)
def test_statistics_have_rs_bits(r_oracle, code, function):
    xs = hard_vectors(4, 300)
    ours = r.RList(map(function, xs))
    r_oracle.assert_same(f"lapply(xs, function(x) {code})", ours, level="bits", xs=xs)


def test_missing_values_and_wrong_probabilities_are_refused():
    with pytest.raises(r.RError, match="missing values"):
        r.quantile([1, r.NA])
    with pytest.raises(r.RError, match="outside"):
        r.quantile([1, 2], 1.1)
