import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("method", ["fmm", "natural"])
@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 40])
def test_splines_and_their_derivatives(r_oracle, method, size):
    rng = np.random.default_rng(7)
    x, y = rng.permutation(rng.uniform(0.3, 2, size).cumsum()), rng.normal(size=size)
    places = np.concatenate([rng.uniform(-2, x.max() + 2, 30), np.sort(x)[1:], [r.NA]])
    function = r.splinefun(x, y, method)
    r_oracle.run("f <- splinefun(x, y, method)", x=x, y=y, method=method, places=places)
    # Through three points "fmm" gives a parabola, whose third derivative is only rounding error.
    for deriv in range(3 if (size, method) == (3, "fmm") else 4):
        r_oracle.assert_same(f"f(places, {deriv})", function(places, deriv), model=True)
    r_oracle.assert_same("spline(x, y, method = method)", r.spline(x, y, method=method), model=True)


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("kernel", ["box", "normal"])
@pytest.mark.parametrize("bandwidth", [0.01, 0.5, 20])
def test_kernel_regression(r_oracle, kernel, bandwidth):
    rng = np.random.default_rng(7)
    x, y = rng.normal(size=70), rng.uniform(1, 5, 70)
    ours = r.ksmooth(x, y, kernel, bandwidth)
    r_oracle.assert_same("ksmooth(x, y, kernel, h)", ours, x=x, y=y, kernel=kernel, h=bandwidth)


@pytest.mark.parametrize("span", [(-5, 20), (3000, 3050), (5990, 7000), (7000, 8000), (-9, 7000)])
def test_many_places_among_many_knots(r_oracle, span):
    rng = np.random.default_rng(7)
    x, y = np.arange(6000.0), rng.normal(size=6001)
    places = np.append(rng.uniform(*span, 5000), span)
    r_oracle.assert_same("stepfun(x, y)(v)", r.stepfun(x, y)(places), x=x, y=y, v=places)
    for v in (places, np.append(places, r.NA)):
        r_oracle.assert_same("approx(x, y[-1], v)", r.approx(x, y[1:], v), v=v)


def test_natural_basis_beyond_its_boundary(r_oracle):
    x = np.append(np.random.default_rng(7).normal(size=40), r.NA)
    ours = r.c(r.ns(x, 4, Boundary_knots=[-1, 1]))
    r_oracle.assert_same("c(splines::ns(x, 4, Boundary.knots = c(-1, 1)))", ours, x=x, model=True)
