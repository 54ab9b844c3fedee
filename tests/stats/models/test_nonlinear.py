import pytest
from support.model_data import assert_prints

import rtwin as r

CURVES = [
    ("mpg ~ a * exp(b * wt)", {"a": 40, "b": -0.2}, ""),
    ("mpg ~ a + b/wt", {"a": 1, "b": 10}, ""),
    ("log(hp) ~ top * disp/(half + disp)", {"top": 4, "half": 90}, "cyl"),
    ("mpg ~ k * wt^p", {"k": 5, "p": -2}, ""),
]


@pytest.mark.parametrize(("formula", "start", "weights"), CURVES)
def test_curves(r_oracle, formula, start, weights):
    cars = r.data("mtcars")
    fit = r.nls(formula, cars, start, weights=weights or None, data_name="mtcars")
    r_oracle.eval(
        f"fit <- nls({formula}, mtcars, start{weights and ', weights = cyl'}); 0", start=start
    )
    assert_prints(r_oracle, "fit", fit)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    for name in ("coef", "fitted", "residuals", "vcov", "logLik", "AIC", "deviance", "nobs"):
        r_oracle.assert_same(f"{name}(fit)", getattr(r, name)(fit), model=True)
    r_oracle.assert_same("predict(fit, mtcars[1:3, ])", r.predict(fit, cars.iloc[:3]), model=True)


def test_failures_are_r_s(r_oracle):
    start = {"a": 1, "b": 10, "c": 1}
    for formula in ("mpg ~ a + b/wt^c", "mpg ~ a + b + c * wt"):
        expected = r_oracle.run(f"nls({formula}, mtcars, start)", start=start).error
        with pytest.raises(r.RError) as caught:
            r.nls(formula, r.data("mtcars"), start)
        assert str(caught.value) in expected
