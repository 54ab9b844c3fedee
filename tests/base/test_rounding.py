import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401
from support.samples import EDGES

import rtwin as r

pytestmark = pytest.mark.usefixtures("kernel_form")


@pytest.mark.parametrize("function", ["round", "signif"])
def test_ties_and_all_magnitudes(r_oracle, function):
    rng, n = np.random.default_rng(2), 4000
    places = rng.integers(0, 9, n)
    ties = (rng.integers(-(10**5), 10**5, n) * 10 + 5) / 10.0 ** (places + 1)
    exponents = rng.integers(-320, 308, n)
    spread = rng.uniform(-9, 9, n) * 10.0**exponents
    kept = rng.integers(-1, 24, n)
    x = np.concatenate([ties, spread, np.repeat(EDGES, 6), [2.5] * 3])
    digits = np.concatenate(
        [
            places,
            kept if function == "signif" else kept - exponents,
            [0, 2, -2, 400, -400, 1.5] * len(EDGES),
            [r.NA, np.inf, -np.inf],
        ]
    )
    ours = getattr(r, function)(x, digits)
    r_oracle.assert_same(f"{function}(x, d)", ours, level="bits", x=x, d=digits)


@pytest.mark.parametrize("function", ["round", "signif"])
@pytest.mark.parametrize(
    "code",
    [
        "0.15",
        "c(a = 1.25, b = NA)",
        "c(155L, 2345L)",
        "prop.table(table(c(1, 1, 2), c(1, 2, 2)))",
        "data.frame(a = c(1.26, 2.5), b = c(11L, 155L))",
    ],
)
def test_attributes_are_kept(r_oracle, function, code):
    ours = getattr(r, function)(r_oracle.eval(code), 1)
    r_oracle.assert_same(f"{function}({code}, 1)", ours, level="bits", strict=True)
