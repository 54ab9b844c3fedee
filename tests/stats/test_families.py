import numpy as np
import pytest
from support.model_data import assert_prints

import rtwin as r
from rtwin.stats.families import LINKS, VARIANCES


@pytest.mark.parametrize("link", LINKS)
def test_links_keep_r_s_bounds(r_oracle, link):
    family, mu = r.quasi(link), np.array([0.001, 0.2, 0.75, 0.999])
    eta = np.array([0.1, 2, 9, 29, 31, 40, 800])
    eta = eta if link == "1/mu^2" else np.concatenate([-eta, eta])
    r_oracle.assert_same(
        "f <- make.link(link); f$linkfun(mu)", family.linkfun(mu), link=link, mu=mu
    )
    r_oracle.assert_same("f$linkinv(eta)", family.linkinv(eta), eta=eta)
    r_oracle.assert_same("f$mu.eta(eta)", family.mu_eta(eta))


@pytest.mark.parametrize("variance", VARIANCES)
def test_variances_and_deviances(r_oracle, variance):
    family, y, mu = r.quasi(variance=variance), np.array([0.1, 0.5, 1]), np.array([0.3, 0.4, 0.9])
    code = f"f <- quasi(variance = '{variance}'); f$variance(mu)"
    r_oracle.assert_same(code, family.variance(mu), mu=mu)
    r_oracle.assert_same("f$dev.resids(y, mu, 2)", family.dev_resids(y, mu, 2), y=y)


def test_families_print_as_in_r(r_oracle):
    assert_prints(r_oracle, "binomial('probit')", r.binomial("probit"))
    with pytest.raises(r.RError, match="link not recognised"):
        r.binomial("logistic")
