"""Calls for which the obvious Python gives another answer than R, each reported by real users."""

import numpy as np
import pytest

import rtwin as r

pytestmark = pytest.mark.filterwarnings("ignore:Chi-squared approximation")

FRAME = """d <- data.frame(
  x = 1:8, y = c(2, 1, 4, 3, 7, 5, 9, 8), z = c(0, 0, 1, 0, 1, 0, 1, 1),
  g = c("a", "a", "a", "b", "a", "b", "b", "b"))"""


def seeded(seed, function, *arguments, **named):
    r.set_seed(seed)
    return function(*arguments, **named)


def signed_ranks():
    with pytest.warns(r.RWarning, match="ties"):
        test = r.wilcox_test([*range(1, 21), -3, -7, -7, -15])
    return [float(test.statistic), test.p_value]


def tukey_p_values():
    groups = r.data_frame(y=[1, 2, 3, 1, 2, 3.2, 9, 10, 11], g=r.gl(3, 3))
    return r.TukeyHSD(r.aov("y ~ g", groups))["g"][:, 3]


CHAINS = r.matrix(np.exp(3 * np.sin(np.arange(1, 401) ** 1.3 / 9)), 100, 4)
TRAPS = {
    "set.seed(2024); runif(2)": lambda _: seeded(2024, r.runif, 2),
    "sapply(c(4, 7), function(k) { set.seed(7); sample(9, k, prob = 1:9)[1:4] })": (
        lambda _: r.cbind(*[seeded(7, r.sample, 9, k, prob=range(1, 10))[:4] for k in (4, 7)])
    ),
    "round(c(0.15, 0.35, 0.45, 0.65), 1)": lambda _: r.round([0.15, 0.35, 0.45, 0.65], 1),
    "sd(c(3, 8, 10, 15))": lambda _: r.sd([3, 8, 10, 15]),
    "mad(c(1, 4, 6, 13, 40))": lambda _: r.mad([1, 4, 6, 13, 40]),
    "qgamma(1e-30, 2.5, lower.tail = FALSE)": lambda _: r.qgamma(1e-30, 2.5, lower_tail=False),
    "phyper(2, 12, 7, 5)": lambda _: r.phyper(2, 12, 7, 5),
    "qbinom(pbinom(0:6, 10, 0.3) * (1 + 2 * 2^-52), 10, 0.3)": lambda _: r.qbinom(
        r.pbinom(range(7), 10, 0.3) * (1 + 2 * 2**-52), 10, 0.3
    ),
    "t.test(c(5, 6, 7, 8), c(1, 9, 14, 20, 26, 31))$p.value": lambda _: (
        r.t_test([5, 6, 7, 8], [1, 9, 14, 20, 26, 31]).p_value
    ),
    "wilcox.test(c(11, 15, 19, 24, 30), c(10, 13, 16, 20, 25))$p.value": lambda _: (
        r.wilcox_test([11, 15, 19, 24, 30], [10, 13, 16, 20, 25]).p_value
    ),
    "with(wilcox.test(c(1:20, -3, -7, -7, -15)), unname(c(statistic, p.value)))": lambda _: (
        signed_ranks()
    ),
    "chisq.test(matrix(c(12, 5, 9, 14, 7, 20), 3, 2))$p.value": lambda _: (
        r.chisq_test(r.matrix([12, 5, 9, 14, 7, 20], 3, 2)).p_value
    ),
    "p.adjust(c(0.01, NA, 0.03, 0.2), 'BH')": lambda _: r.p_adjust([0.01, r.NA, 0.03, 0.2], "BH"),
    "c(sum(c(4, NA)), mean(c(4, NA, 8)))": lambda _: r.c(r.sum([4, r.NA]), r.mean([4, r.NA, 8])),
    "levels(factor(c('placebo', 'Treated', 'control')))": lambda _: r.levels(
        r.factor(["placebo", "Treated", "control"])
    ),
    "anova(lm(y ~ x + g, d))[c('x', 'g'), 'Sum Sq']": lambda d: r.at(
        r.anova(r.lm("y ~ x + g", d)), ["x", "g"], "Sum Sq"
    ),
    "AIC(lm(y ~ x, d))": lambda d: r.AIC(r.lm("y ~ x", d)),
    "coef(glm(z > 0 ~ x, binomial, d))": lambda d: r.coef(r.glm("z > 0 ~ x", r.binomial, d)),
    "hist(c(1, 2, 2, 4, 4, 6, 7, 8, 13), plot = FALSE)$counts": lambda _: (
        r.hist([1, 2, 2, 4, 4, 6, 7, 8, 13], plot=False).counts
    ),
    "lowess(d$x, 10 * d$y)$y[1:3]": lambda d: r.lowess(d.x, 10 * d.y)["y"][:3],
    "coef(glm(cbind(y, 10 - y) ~ x, binomial('cloglog'), d))": lambda d: r.coef(
        r.glm("cbind(y, 10 - y) ~ x", r.binomial("cloglog"), d)
    ),
}


@pytest.mark.parametrize("code", TRAPS)
def test_a_trap_gives_rs_answer(r_oracle, code):
    d = r_oracle.eval(FRAME)
    r_oracle.assert_same(code, TRAPS[code](d))


def test_small_p_values_of_tukey_are_not_clipped(r_oracle):
    groups = "data.frame(y = c(1, 2, 3, 1, 2, 3.2, 9, 10, 11), g = gl(3, 3))"
    # Each is 1 minus a probability, so its last digits are that probability's rounding.
    r_oracle.assert_same(f"TukeyHSD(aov(y ~ g, {groups}))$g[, 4]", tukey_p_values(), model=True)


def test_diagnostics_are_those_of_rs_posterior_package():
    """That package is not in the tests' R, so these are its answers, to ten digits."""
    one_chain = r.matrix(np.sin(np.arange(1, 201) ** 2.0))
    ours = [r.ess_basic(CHAINS), r.ess_bulk(CHAINS), r.rhat(one_chain)]
    assert ours == pytest.approx([189.2013232, 165.6829356, 0.9956756195], rel=5e-10)
    assert r.is_na(r.ess_bulk(r.matrix(1, 100, 4)))
