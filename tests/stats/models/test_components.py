import numpy as np
import pytest
from support.model_data import assert_prints

import rtwin as r


@pytest.mark.parametrize("shape", [(20, 4), (7, 6), (150, 3), (400, 30)])
@pytest.mark.parametrize(
    ("code", "arguments"),
    [
        ("", {}),
        (", scale. = TRUE", {"scale_": True}),
        (", center = FALSE, rank. = 2", {"center": False, "rank_": 2}),
    ],
)
def test_components_have_r_s_signs_and_text(r_oracle, shape, code, arguments):
    rng = np.random.default_rng(shape[0])
    m = rng.normal(size=shape) * np.arange(1, shape[1] + 1) + 2
    fit = r.prcomp(m, **arguments)
    r_oracle.assert_same(f"fit <- prcomp(m{code})", fit, model=True, m=m)
    r_oracle.assert_same("predict(fit, m[1:2, ])", r.predict(fit, m[:2]), model=True)
    assert_prints(r_oracle, "summary(fit)", r.summary(fit))
    assert_prints(r_oracle, "print(fit, digits = 4)", fit, digits=4)


def test_data_frames_and_formulas(r_oracle):
    cars = r.data("mtcars")
    fit = r.prcomp(cars[["mpg", "hp", "wt"]], scale=True)
    assert_prints(r_oracle, 'fit <- prcomp(mtcars[c("mpg", "hp", "wt")], scale = TRUE); fit', fit)
    r_oracle.assert_same("predict(fit, mtcars[1:3, ])", r.predict(fit, cars.iloc[:3]), model=True)
    fit = r.prcomp("~ Ozone + log(Wind)", data=r.data("airquality"))
    r_oracle.assert_same("fit <- prcomp(~ Ozone + log(Wind), airquality); fit$x", fit.x, model=True)
    ours = r.predict(fit, r.data("airquality").iloc[:3])
    r_oracle.assert_same("fit$x[1:3, ]", ours, model=True)


def test_bad_input_is_named():
    with pytest.raises(r.RError, match="must be a numeric matrix"):
        r.prcomp(r.data("iris"))
    with pytest.raises(r.RError, match="infinite or missing"):
        r.prcomp(r.data("airquality"))
    with pytest.raises(r.RError, match="constant/zero column"):
        r.prcomp(np.ones((4, 2)), scale=True)
