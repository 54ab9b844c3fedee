import pytest

import rtwin as r
from rtwin.lectures import conditional_query, query, rain_sim

DAYS = """
day <- function() {
    coin <- function(p) runif(1) < p
    a <- coin(0.3); b <- coin(0.2); t <- a && coin(0.4)
    wet <- (a && coin(0.8)) || (b && coin(0.99))
    f <- coin(0.4); s <- f && coin(0.7)
    wet <- (wet && coin(0.8)) || (s && coin(0.9)) || coin(0.1)
    c(Zeus.angry = a, Zeus.crying = b, thunder = t, forgetful = f, sprinkler = s, wet.grass = wet)
}
set.seed(seed); first <- day(); days <- replicate(700, day()); following <- runif(1)
"""


@pytest.mark.parametrize("model", [rain_sim, lambda: rain_sim()])
@pytest.mark.parametrize("given", [[], ["thunder"], ["Zeus.angry", "sprinkler"]])
def test_seeded_numbers_are_rs(r_oracle, given, model):
    r_oracle.eval(DAYS, seed=len(given))
    r.set_seed(len(given))
    r_oracle.assert_same("first", rain_sim(), strict=True)
    found = [conditional_query("wet.grass", given, 700, model=model), r.runif(1)]
    code = """met <- apply(days[unlist(given), , drop = FALSE], 2, all)
        c(sum(days["wet.grass", met]) / sum(met), following)"""
    r_oracle.assert_same(code, found, level="bits", given=given)


def test_exact_answers():
    def wet_given(rain):
        return 1 - (1 - 0.8 * rain) * (1 - 0.4 * 0.7 * 0.9) * 0.9

    crying = 1 - 0.2 * 0.99
    assert query("wet.grass", exact=True) == pytest.approx(wet_given(1 - 0.76 * crying), rel=1e-14)
    for given in ("thunder", "Zeus.angry", ["thunder", "Zeus.angry"]):
        found = conditional_query("wet.grass", given, exact=True)
        assert found == pytest.approx(wet_given(1 - 0.2 * crying), rel=1e-14)


def test_an_unknown_variable_lists_the_known_ones():
    with pytest.raises(r.RError, match=r"'rain'; the variables are Zeus\.angry, Zeus\.crying"):
        query("rain")
