import math

import numpy as np
import pytest
from support.kernel_forms import kernel_form  # noqa: F401

import rtwin as r

# Each function is plain arithmetic, so both languages give the very same doubles.
FUNCTIONS = {
    "valley": (
        "function(p, a) a[1] * (p[2] - p[1] * p[1])^2 + (a[2] - p[1])^2",
        lambda p, a: a[0] * square(p[1] - p[0] * p[0]) + square(a[1] - p[0]),
        2,
    ),
    "bowl": (
        "function(p, a) (p[1] - a[2])^2 + a[1] * (p[2] + p[3])^2 + sqrt(1 + (p[3] - p[1])^2)",
        lambda p, a: (
            square(p[0] - a[1]) + a[0] * square(p[1] + p[2]) + math.sqrt(1 + square(p[2] - p[0]))
        ),
        3,
    ),
    "kinked": (
        "function(p, a) if (p[1] < -4) NA else sqrt(abs(p[1] - a[2])) + a[1] * abs(p[2] - p[1])",
        lambda p, a: r.NA if p[0] < -4 else math.sqrt(abs(p[0] - a[1])) + a[0] * abs(p[1] - p[0]),
        2,
    ),
}
CONTROLS = [{}, {}, {"maxit": 7}, {"maxit": 1}, {"fnscale": 30.0}, {"maxit": 40}]


def square(x):
    return x * x


def problems(name, count):
    rng = np.random.default_rng(len(name))
    size = FUNCTIONS[name][2]
    for i in range(count):
        control = dict(CONTROLS[i % len(CONTROLS)])
        if i % 5 == 0:
            control["parscale"] = rng.uniform(0.3, 3, size)
        yield rng.uniform(-3, 3, size), np.array([rng.uniform(1, 100), rng.normal()]), control


@pytest.mark.parametrize("method", ["Nelder-Mead", "BFGS"])
@pytest.mark.parametrize("name", FUNCTIONS)
def test_nash_methods_take_rs_very_steps(r_oracle, name, method):
    source, fn, _ = FUNCTIONS[name]
    for i, (start, a, control) in enumerate(problems(name, 60)):
        control |= [{}, {"reltol": 1e-4}, {"abstol": 1.5}, {"reltol": 1e-15}][i // 15]
        code = f"optim(start, {source}, a = a, method = method, control = control, hessian = TRUE)"
        inputs = {"start": start, "a": a, "method": method, "control": control}
        if r_oracle.run(code, **inputs).error:
            with pytest.raises(r.RError):
                r.optim(start, fn, a=a, method=method, control=control, hessian=True)
            continue
        found = r.optim(start, fn, a=a, method=method, control=control, hessian=True)
        r_oracle.assert_same(code, found, level="bits", **inputs)


@pytest.mark.usefixtures("kernel_form")
@pytest.mark.parametrize("name", ["valley", "bowl"])
def test_bounded_search_takes_as_many_steps_as_r(r_oracle, name):
    source, fn, size = FUNCTIONS[name]
    rng = np.random.default_rng(5)
    same_paths = 0
    for start, a, control in problems(name, 24):
        lower = np.where(rng.random(size) < 0.6, rng.uniform(-2, 0.5, size), -np.inf)
        upper = np.where(rng.random(size) < 0.6, rng.uniform(0.6, 2, size), np.inf)
        inputs = {"a": a, "lower": lower, "upper": upper, "control": control}
        found = r.optim(start, fn, method="L-BFGS-B", **inputs)
        code = f"""optim(start, {source}, a = a, method = "L-BFGS-B", lower = lower,
            upper = upper, control = control)"""
        expected = r_oracle.eval(code, start=start, **inputs)
        assert found["convergence"] == expected["convergence"]
        # The method stops once a step gains less than about 1e-8 of the value, or of 1.
        assert found["value"] == pytest.approx(expected["value"], rel=1e-7, abs=1e-7)
        same_paths += (
            found["counts"][0] == expected["counts"][0]
            and found["message"] == expected["message"]
            and np.allclose(found["par"], expected["par"], rtol=0, atol=1e-8)
        )
    # The linear algebra rounds otherwise than R's, which now and then shifts a step at a bound.
    assert same_paths >= 20


def test_names_gradient_and_printed_text(r_oracle):
    def fn(p):
        return -100 * square(p["b"] - p["a"] * p["a"]) - square(1 - p["a"])

    def gr(p):
        gap = p[1] - p[0] * p[0]
        return [400 * p[0] * gap + 2 * (1 - p[0]), -200 * gap]

    r_oracle.eval("""
        fn <- function(p) -100 * (p["b"] - p["a"] * p["a"])^2 - (1 - p["a"])^2
        gr <- function(p) { gap <- p[2] - p[1] * p[1]
            c(400 * p[1] * gap + 2 * (1 - p[1]), -200 * gap) }; NULL""")
    for method in ("Nelder-Mead", "BFGS"):
        found = r.optim(
            {"a": -1.2, "b": 1}, fn, gr, method=method, control={"fnscale": -1}, hessian=True
        )
        code = f"""optim(c(a = -1.2, b = 1), fn, gr, method = "{method}",
            control = list(fnscale = -1), hessian = TRUE)"""
        r_oracle.assert_same(code, found, level="bits", strict=True)
    r_oracle.assert_same("optimHess(c(a = 1, b = 2), fn)", r.optimHess({"a": 1, "b": 2}, fn))


def test_one_dimension(r_oracle):
    code = "optim(1, function(p) (p - 2)^2 + sqrt(p * p + 1), hessian = TRUE, {})"

    def fn(p):
        return (p - 2) ** 2 + np.sqrt(p * p + 1)

    found = r.optim(1, fn, method="Brent", lower=-5, upper=5, hessian=True)
    r_oracle.assert_same(code.format("method = 'Brent', lower = -5, upper = 5"), found, strict=True)
    with pytest.warns(r.RWarning, match="unreliable"):
        r_oracle.assert_same(code.format(""), r.optim(1, fn, hessian=True))
    with pytest.warns(r.RWarning, match="bounds can only be used"):
        r_oracle.assert_same(code.format("lower = 3"), r.optim(1, fn, lower=3, hessian=True))


@pytest.mark.parametrize(
    ("fn", "options", "reason"),
    [
        (lambda p: math.nan, {}, "cannot be evaluated at initial"),
        (lambda p: math.inf, {"method": "BFGS"}, "not finite"),
        (lambda p: math.inf, {"method": "L-BFGS-B"}, "needs finite values"),
        (lambda p: p, {}, "length 2, not 1"),
        (lambda p: None, {}, "length 0, not 1"),
        (sum, {"method": "SANN"}, "not implemented"),
        (sum, {"control": {"trace": 1}}, "not implemented"),
        (sum, {"control": {"parscale": [1]}}, "wrong length"),
        (sum, {"method": "L-BFGS-B", "lower": 2, "upper": 1}, "no feasible solution"),
        (sum, {"method": "Brent"}, "one-dimensional"),
    ],
)
def test_bad_input_names_its_cause(fn, options, reason):
    with pytest.raises(r.RError, match=reason):
        r.optim([1, 2], fn, **options)
