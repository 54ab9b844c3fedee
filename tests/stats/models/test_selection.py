import pytest
from support.model_data import assert_prints, assert_same_text, quietly, random_frame

import rtwin as r

SEARCHES = [
    ("x + z + g + h + u + s", "", {}),
    ("x * g * b + z", ", k = 4", {"k": 4}),
    (
        "1",
        ", ~ x * g + z + u, direction = 'forward'",
        {"scope": "~ x * g + z + u", "direction": "f"},
    ),
    (
        "z + u",
        ", list(lower = ~ u, upper = ~ .^2 + x)",
        {"scope": {"lower": "~u", "upper": "~.^2+x"}},
    ),
    ("x + I(2 * x) + z + o", ", test = 'F'", {"test": "F"}),
    ("z + h", ", ~ . + x + g, test = 'Chisq'", {"scope": "~ . + x + g", "test": "Chisq"}),
]


@pytest.mark.parametrize("seed", [1, 2])
@pytest.mark.parametrize("model", ["lm", "poisson", "gaussian"])
@pytest.mark.parametrize(("side", "code", "arguments"), SEARCHES)
def test_step_takes_and_prints_r_s_path(r_oracle, capsys, side, code, arguments, model, seed):
    d = random_frame(seed)
    if model == "lm":
        start, fit = f"lm(y ~ {side}, d)", r.lm(f"y ~ {side}", d, data_name="d")
    else:
        start = f"glm(count ~ {side}, {model}, d)"
        fit = r.glm(f"count ~ {side}", getattr(r, model), d, data_name="d")
    best = quietly(r.step, fit, **arguments)
    expected = r_oracle.text(f"best <- step({start}{code})", d=d)
    assert_same_text(capsys.readouterr().out, expected)
    assert_prints(r_oracle, "best", best)
    r_oracle.assert_same("best$anova[-1]", best.anova.iloc[:, 1:], model=True)
    assert fit.anova is None


def test_step_writes_out_the_dot(r_oracle):
    best = r.step(r.lm("mpg ~ .", r.data("mtcars"), data_name="mtcars"), trace=0, steps=2)
    assert_prints(r_oracle, "best <- step(lm(mpg ~ ., mtcars), trace = 0, steps = 2); best", best)
    assert_prints(r_oracle, "best$anova", best.anova)


@pytest.mark.parametrize("test", ["none", "F", "Chisq"])
@pytest.mark.parametrize("seed", [2, 3])
def test_single_terms(r_oracle, test, seed):
    d = random_frame(seed)
    r_oracle.eval("a <- lm(y ~ z * h, d); b <- glm(size ~ z * h, Gamma, d); NULL", d=d)
    for name, fit in (("a", r.lm("y ~ z * h", d)), ("b", r.glm("size ~ z * h", r.Gamma, d))):
        ours = quietly(r.add1, fit, "~ . + x * g", test=test)
        assert_prints(r_oracle, f"add1({name}, ~ . + x * g, test = '{test}')", ours)
        assert_prints(
            r_oracle, f"drop1({name}, ~ ., test = '{test}')", r.drop1(fit, "~ .", test=test)
        )
        ours = r.drop1(fit, "z", scale=2, test=test)
        assert_prints(r_oracle, f"drop1({name}, 'z', scale = 2, test = '{test}')", ours)


def test_step_refuses_to_compare_different_rows():
    d = random_frame(2)
    d.loc[0, "u"] = float("nan")
    with pytest.raises(r.RError, match="number of rows in use has changed"):
        r.step(r.lm("y ~ x + u", d), trace=0, k=8)
