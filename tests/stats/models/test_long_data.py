"""Fits to more rows than one call of BLAS is given."""

import numpy as np
import pandas as pd
import pytest

import rtwin as r


@pytest.fixture
def long_data(r_oracle):
    rng = np.random.default_rng(7)
    x, u, noise = rng.normal(size=(3, 90_001))
    data = pd.DataFrame({"x": x, "u": u, "twice": 2 * x, "y": 1 + x + noise, "b": noise < x})
    r_oracle.run("NULL", d=data)
    return data


def test_least_squares_and_influence(r_oracle, long_data):
    fit = r.lm("y ~ x + twice + u", long_data)
    r_oracle.run("fit <- lm(y ~ x + twice + u, d)")
    for name in ("coef", "resid", "hatvalues", "dfbetas", "covratio"):
        ours = r.unname(getattr(r, name)(fit))
        r_oracle.assert_same(f"unname({name}(fit))", ours, model=True)


def test_scoring(r_oracle, long_data):
    fit = r.glm("b ~ x + u", r.binomial, long_data)
    r_oracle.assert_same("coef(glm(b ~ x + u, binomial, d))", r.coef(fit), model=True)
