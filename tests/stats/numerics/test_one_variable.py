import math

import numpy as np
import pytest
from support.same_call import assert_same_text

import rtwin as r

CUBIC = "function(x, a) ((a[1] * x + a[2]) * x + a[3]) * x + sqrt(abs(x - a[4]))"


def cubic(x, a):
    return ((a[0] * x + a[1]) * x + a[2]) * x + math.sqrt(abs(x - a[3]))


def test_optimize_takes_rs_very_steps(r_oracle):
    rng = np.random.default_rng(1)
    for i in range(200):
        inputs = {"a": rng.normal(size=4), "maximum": bool(i % 2), "tol": 10.0 ** -(i % 12)}
        ends = rng.uniform(-4, 4, 2)
        code = f"optimize({CUBIC}, ends, a = a, maximum = maximum, tol = tol)"
        found = r.optimize(cubic, ends, **inputs)
        r_oracle.assert_same(code, found, level="bits", ends=ends, **inputs)


@pytest.mark.filterwarnings("ignore:_NOT_ converged")
def test_uniroot_takes_rs_very_steps(r_oracle):
    rng = np.random.default_rng(2)
    for i in range(240):
        a, ends = rng.normal(size=4), np.sort(rng.uniform(-4, 4, 2))
        how = ["no", "yes", "upX" if a[0] > 0 else "downX"][i % 3]
        inputs = {
            "a": a,
            "extendInt": how,
            "tol": 10.0 ** -(i % 14),
            "maxiter": 100 if i % 7 else 4,
        }
        code = f"uniroot({CUBIC}, ends, a = a, extendInt = extendInt, tol = tol, maxiter = maxiter)"
        if r_oracle.run(code, ends=ends, **inputs).error:
            with pytest.raises(r.RError):
                r.uniroot(cubic, ends, **inputs)
        else:
            found = r.uniroot(cubic, ends, **inputs)
            r_oracle.assert_same(code, found, level="bits", ends=ends, **inputs)


def test_infinite_values_are_replaced_as_in_r(r_oracle):
    found = r.uniroot(lambda x: math.log(x) if x else -math.inf, [0, 3])
    r_oracle.assert_same("uniroot(log, c(0, 3))", found, level="bits")
    with pytest.warns(r.RWarning, match="NA/NaN replaced"):
        found = r.optimize(lambda x: r.NA if x > 2 else x * x, [-3, 6])
    r_oracle.assert_same("optimize(function(x) if (x > 2) NA_real_ else x * x, c(-3, 6))", found)


@pytest.mark.parametrize(
    ("source", "f", "lower", "upper"),
    [
        ("dnorm", r.dnorm, -math.inf, math.inf),
        ("dnorm", r.dnorm, -math.inf, 1.5),
        ("dnorm", r.dnorm, 1.96, -1.96),
        ("function(x) 1 / ((x + 1) * sqrt(x))", lambda x: 1 / ((x + 1) * x**0.5), 0, math.inf),
        ("function(x) x^3 * (1 - x)^7", lambda x: x**3 * (1 - x) ** 7, 0, 1),
        ("function(x) abs(sin(5 * x))", lambda x: abs(math.sin(5 * x)), 0, 3),
        ("function(x) 1 / x", lambda x: 1 / x, 1, math.inf),
        ("function(x) x", lambda x: x, 0, math.inf),
        ("sin", math.sin, 2, 2),
    ],
)
def test_integrate(r_oracle, source, f, lower, upper):
    found = r.integrate(f, lower, upper, stop_on_error=False)
    r_oracle.eval(f"found <- integrate({source}, a, b, stop.on.error = FALSE)", a=lower, b=upper)
    assert_same_text(r_oracle.text("found"), found.console_lines())
    r_oracle.assert_same(
        "found[c(1, 3, 4)]", {k: found[k] for k in ("value", "subdivisions", "message")}
    )


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (lambda: r.integrate(lambda x: 1 / x, 0, 1), "maximum number of subdivisions"),
        (lambda: r.integrate(lambda x: math.inf, 0, 1), "non-finite function value"),
        (lambda: r.integrate(lambda x: [x, x], 0, 1), "wrong length"),
        (lambda: r.integrate(math.sin, r.NA, 1), "a limit is NA"),
        (lambda: r.optimize(math.sin), "either 'interval'"),
        (lambda: r.optimize(math.sin, [0, math.inf]), "must be finite"),
        (lambda: r.uniroot(math.exp, [0, 1]), "not of opposite sign"),
        (lambda: r.uniroot(lambda x: 1, [0, 1], extendInt="yes"), "no sign change"),
        (lambda: r.uniroot(math.sin, [3, 4], maxiter=1, check_conv=True), "converged"),
        (lambda: r.uniroot("sin", [3, 4]), "expected a function"),
    ],
)
def test_bad_input_names_its_cause(call, reason):
    with pytest.raises(r.RError, match=reason):
        call()
