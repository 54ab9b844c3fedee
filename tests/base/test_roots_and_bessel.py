import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r


@pytest.mark.usefixtures("kernel_form")
def test_zeros_come_in_rs_order(both, rng):
    for degree in range(1, 13):
        both.call(r.polyroot, rng.normal(size=degree + 1))
        both.call(r.polyroot, rng.normal(size=degree + 1) + 1j * rng.normal(size=degree + 1))
        both.call(r.polyroot, np.poly(rng.integers(-3, 4, degree // 2 + 1))[::-1])
    for z in ([0, 0, 2, 1, 0], [0, 0, 1], [3], [0, 0], [1, 0, 0, 0, 1], [1, r.NA], [1, r.Inf]):
        both.call(r.polyroot, np.array(z))
    both.call(r.polyroot, np.array([6, -5, 1]) * 1e150)
    both.check()


@pytest.mark.parametrize("order", [0, 1, 0.3, 1.5, 2, 7.25, -0.4, -2])
def test_bessel_functions(both, r_oracle, rng, order):
    x = np.append(rng.uniform(0.5, 30, 12), 1)
    for function in (r.besselI, r.besselK, r.besselJ, r.besselY):
        both.call(function, x, order)
        both.call(function, np.array([2, r.NA, np.nan, -1]), order)
        both.call(function, x[:2], np.array([order, r.NA]))
    wide = np.append(x, [1e-5, 600])
    for name in ("besselI", "besselK") if order >= 0 else ():
        for scaled in (False, True):
            ours = getattr(r, name)(wide, order, scaled)
            r_oracle.assert_same(f"{name}(x, nu, scaled)", ours, x=wide, nu=order, scaled=scaled)
    both.check()


def test_bessel_functions_of_many_points(both, rng):
    x = r.matrix(rng.uniform(0.5, 9, 30_003), 3)
    both.call(r.besselY, x, 0.3)
    both.call(r.besselK, x, 1)
    both.call(r.besselJ, x, rng.uniform(0, 4, x.size))
    both.check()
