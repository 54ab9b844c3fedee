"""The density's gradient against differences, and the sampler against posteriors known exactly."""

import itertools

import numpy as np
import pytest
from scipy import special, stats
from support.brms_models import MODELS, model_and_priors, model_data

import rtwin as r
from rtwin.brms import centring
from rtwin.brms.chain import ChainRun
from rtwin.brms.default_priors import model_priors
from rtwin.brms.densities import parse_density
from rtwin.brms.fit import Brmsfit, Draws
from rtwin.brms.model import build_model
from rtwin.brms.observations import OBSERVATIONS
from rtwin.brms.parameters import Parameters
from rtwin.brms.posterior import Posterior
from rtwin.brms.sampler import maths, nuts
from rtwin.brms.sampler.density import VALUES
from rtwin.brms.settings import Settings
from rtwin.brms.starts import first_guess
from rtwin.brms.variables import named_draws

pytestmark = pytest.mark.filterwarnings("ignore::rtwin.RWarning")

RESPONSES = {
    "gaussian": "share",
    "student": "share",
    "lognormal": "reaction",
    "bernoulli": "yes",
    "binomial": "hits | trials(size)",
    "poisson": "count",
    "negbinomial": "spread",
    "beta": "share",
}
FAMILIES_AND_LINKS = [(name, link) for name, kind in OBSERVATIONS.items() for link in kind.links]
PRIORS = {
    "normal(1, 2)": stats.norm(1, 2),
    "std_normal()": stats.norm(),
    "student_t(4, -1, sqrt(2))": stats.t(4, -1, 2**0.5),
    "cauchy(0, 2.5)": stats.cauchy(0, 2.5),
    "double_exponential(1, 1.0/2)": stats.laplace(1, 0.5),
    "logistic(1, 2)": stats.logistic(1, 2),
    "exponential(3)": stats.expon(scale=1 / 3),
    "gamma(2, 3)": stats.gamma(2, scale=1 / 3),
    "chi_square(3)": stats.chi2(3),
    "inv_gamma(3, 2)": stats.invgamma(3, scale=2),
    "lognormal(-1, 0.5)": stats.lognorm(0.5, scale=np.exp(-1)),
    "weibull(2, 3)": stats.weibull_min(2, scale=3),
    "beta(2, 5)": stats.beta(2, 5),
    "uniform(-1, 3)": stats.uniform(-1, 4),
}


def warmed_chain(model, priors, prior_only=False):
    posterior = Posterior(Parameters(model, priors, prior_only))
    run = ChainRun(posterior, first_guess(posterior), Settings(1, 101, 100, 1, 5), 0)
    run.run(np.empty((1, posterior.parameters.n_values)))
    return run


def assert_gradient_is_right(run):
    position = run.chain.state[nuts.POSITION]
    assert run.evaluate()
    gradient, differences = run.chain.state[nuts.GRADIENT].copy(), []
    for k, middle in enumerate(position.copy()):
        sides = []
        for position[k] in (middle + 1e-5, middle - 1e-5, middle):
            run.evaluate()
            sides.append(run.density)
        differences.append((sides[0] - sides[1]) / 2e-5)
    np.testing.assert_allclose(gradient, differences, rtol=1e-5, atol=1e-6)


def assert_follows(draws, distribution):
    """Thinned draws are nearly independent, so the test of Kolmogorov and Smirnov applies."""
    assert stats.kstest(np.asarray(draws)[::10], distribution.cdf).pvalue > 1e-3


@pytest.mark.parametrize("name", MODELS)
def test_the_gradient_of_each_reference_model(name):
    assert_gradient_is_right(warmed_chain(*model_and_priors(name), name == "prior_only"))


@pytest.mark.parametrize(("family", "link"), FAMILIES_AND_LINKS)
@pytest.mark.parametrize("other_link", [None, "log", "identity", "softplus"])
def test_every_family_and_link_has_the_right_density_and_gradient(family, link, other_link):
    others = [f"{dpar} ~ z + (1 | h)" for dpar in OBSERVATIONS[family].others if other_link]
    links = {f"link_{dpar}": other_link or "log" for dpar in ("sigma", "shape", "phi")}
    formula = r.bf(f"{RESPONSES[family]} ~ z + (z | g)", *others)
    model = build_model(formula, model_data(), r.brmsfamily(family, link, **links))
    priors = model_priors(model, None)
    run = warmed_chain(model, priors)
    assert_gradient_is_right(run)

    # What `lp__` holds beyond the priors must be the likelihood that `log_lik` computes apart.
    parameters, values = run.posterior.parameters, run.problem.work[VALUES]
    names, table = named_draws(parameters, values[np.newaxis], run.settings)
    fit = Brmsfit(model, priors, run.settings, Draws(names, table[..., np.newaxis], None), "d")
    draw = dict(zip(names, table[:, 0], strict=True))
    expected = draw["lprior"] + r.log_lik(fit).sum()
    expected += sum(np.log(draw[dpar] - (dpar == "nu")) for dpar in model.scalar_dpars)
    for term in model.groups:
        sds = np.array([draw[name] for name in term.sd_names()])
        effects = np.reshape([draw[name] for name in term.effect_names()], (len(sds), -1))
        rho = draw[term.correlation_names()[0]] if term.has_correlations else 0
        factor = np.array([[1, 0], [rho, np.sqrt(1 - rho**2)]])[: len(sds), : len(sds)]
        standard = np.linalg.solve(factor, effects / sds[:, np.newaxis])
        expected += stats.norm.logpdf(standard).sum() + np.log(sds).sum() + np.log(1 - rho**2)
    assert draw["lp__"] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("text", PRIORS)
def test_each_prior_is_sampled_and_normalised(text):
    arguments = {
        "prior": [r.prior(text, "Intercept")],
        "family": "poisson",
        "iter": 6000,
        "seed": 3,
    }
    fit = r.brm("count ~ 1", model_data(), sample_prior="only", warmup=1000, **arguments)
    draws = r.as_draws_df(fit)
    assert_follows(draws["Intercept"], PRIORS[text])
    np.testing.assert_allclose(
        draws["lprior"], PRIORS[text].logpdf(draws["Intercept"]), 1e-9, 1e-12
    )
    assert_gradient_is_right(warmed_chain(fit.model, fit.prior, prior_only=True))


@pytest.mark.parametrize("text", PRIORS)
@pytest.mark.parametrize(("lower", "upper"), [(0.2, 0.7), (-np.inf, 0.4), (0.9, np.inf)])
def test_a_prior_that_is_cut_off_has_the_right_quantiles(text, lower, upper):
    chances, whole = np.array([0.01, 0.5, 0.9]), PRIORS[text]
    expected = whole.ppf(whole.cdf(lower) + chances * (whole.cdf(upper) - whole.cdf(lower)))
    np.testing.assert_allclose(parse_density(text).quantiles(chances, lower, upper), expected, 1e-9)


def test_a_normal_linear_model_has_its_t_and_inverse_gamma_posterior():
    # Badly scaled and nearly collinear, so that a plain sampler would fail.
    random = np.random.default_rng(1)
    year = 2000 + np.arange(14.0)
    design = np.column_stack([np.ones(14), year, year**2, 1e-6 * random.normal(size=14)])
    y = 1e7 + 3 * year + random.normal(size=14)
    data = {"y": y, "year": year, "tiny": design[:, 3]}
    flat = r.prior("", "Intercept") + r.prior("", "sigma")
    fit = r.brm("y ~ year + I(year^2) + tiny", data, prior=flat, iter=6000, warmup=1000, seed=2)
    q, triangle = np.linalg.qr(design)
    inverse, squares = np.linalg.inv(triangle), np.square(y - q @ (q.T @ y)).sum()
    freedom = 14 - 4 - 1  # a flat prior on sigma costs one
    scales = np.linalg.norm(inverse, axis=1) * np.sqrt(squares / freedom)
    for draws, centre, scale in zip(
        r.fixef(fit, False).T, inverse @ (q.T @ y), scales, strict=True
    ):
        assert_follows(draws, stats.t(freedom, centre, scale))
    assert_follows(r.as_draws_df(fit)["sigma"] ** 2, stats.invgamma(freedom / 2, scale=squares / 2))


def test_conjugate_counts_have_their_beta_and_gamma_posteriors():
    data, long = model_data(), {"iter": 6000, "warmup": 1000, "seed": 4}
    prior = r.prior("beta(2, 3)", "Intercept", lb=0, ub=1)
    fit = r.brm("hits | trials(size) ~ 1", data, r.binomial("identity"), prior, **long)
    misses = (data["size"] - data["hits"]).sum()
    assert_follows(r.fixef(fit, False)[:, 0], stats.beta(2 + data["hits"].sum(), 3 + misses))
    fit = r.brm("count ~ offset(log(w.pos))", data, "poisson", r.prior("", "Intercept"), **long)
    rate = stats.gamma(data["count"].sum(), scale=1 / data["w.pos"].sum())
    assert_follows(np.exp(r.fixef(fit, False)[:, 0]), rate)


def test_crossed_groups_with_known_variances_have_their_normal_posterior():
    data = model_data()[:70]
    prior = [
        r.prior("constant(2)", "sd"),
        r.prior("constant(1.5)", "sigma"),
        r.prior("normal(1, 3)"),
    ]
    formula = "y ~ 0 + x + (1 | g) + (z || h)"
    fit = r.brm(formula, data, prior=prior, iter=6000, warmup=1000, seed=6)
    given = r.standata(fit)
    by_g, by_h = (np.eye(6)[given[name] - 1] for name in ("J_1", "J_2"))
    design = np.column_stack([data["x"], by_g, by_h, by_h * data[["z"]].to_numpy()])
    covariance = np.linalg.inv(design.T @ design / 1.5**2 + np.diag([1 / 9] + [1 / 4] * 18))
    means = covariance @ (design.T @ data["y"] / 1.5**2 + np.eye(19)[0] / 9)
    draws = r.as_draws_df(fit, "^[br]_", regex=True).to_numpy()[:, :19]
    white = np.linalg.solve(np.linalg.cholesky(covariance), (draws - means).T)
    assert_follows(np.square(white).sum(axis=0), stats.chi2(19))
    assert np.abs(white.mean(axis=1)).max() < 4 / np.sqrt(len(draws))


def test_lkj_gives_every_correlation_the_same_beta():
    prior = [r.prior("normal(0, 1)", "sd"), r.prior("lkj(1.5)", "cor")]
    formula = "y ~ (x + z + days | h)"
    fit = r.brm(formula, model_data(), None, prior, sample_prior="only", iter=6000, seed=7)
    correlations = fit.draws.of(fit.draws.chosen("^cor_", regex=True))
    assert len(correlations) == 6
    for draws in correlations:
        assert_follows(draws, stats.beta(2.5, 2.5, -1, 2))


def test_one_gaussian_group_term_is_standardised_exactly():
    run = warmed_chain(*model_and_priors("slopes"))
    start = run.posterior.parameters.n_global
    run.evaluate()
    theta, gradient = run.chain.state[[nuts.THETA, nuts.THETA_GRADIENT], start:]
    np.testing.assert_allclose(gradient, -theta, atol=1e-9)
    assert not centring.can_improve(run.posterior)


@pytest.mark.parametrize("name", ["correlated", "several", "crossed", "nested", "negbinomial"])
def test_the_interpreted_sampler_takes_the_same_steps(name):
    ends = []
    for advance in (nuts.ADVANCE.compiled(), nuts.ADVANCE.interpreted):
        run = warmed_chain(*model_and_priors(name))
        out, reports = np.zeros((1, run.problem.work.shape[1])), np.zeros((2, 6))
        advance(run.problem, run.chain, 1, 1, False, out, reports)
        ends.append(np.append(out, reports))
    np.testing.assert_allclose(*ends, rtol=1e-8, atol=1e-10)


def test_the_quick_functions_are_accurate():
    x = np.linspace(-700, 700, 2001)
    np.testing.assert_allclose(list(map(maths.quick_exp, x)), np.exp(x), 1e-15)
    x = np.logspace(-20, 0, 201)
    np.testing.assert_allclose(list(map(maths.quick_log1p, x)), np.log1p(x), 1e-14)
    x = np.logspace(-8, 8, 161)
    exact = [special.gammaln(x) - np.log(2 * np.pi) / 2, special.digamma(x)]
    np.testing.assert_allclose(np.transpose(list(map(maths.log_gamma, x))), exact, 1e-12, 1e-12)
    for x, k in itertools.product((0.01, 3, 999, 1001, 1e8, 1e15), (0, 1, 40)):
        exact = np.log(x + np.arange(k)).sum(), (1 / (x + np.arange(k))).sum()
        np.testing.assert_allclose(maths.log_rising(x, k), exact, 1e-10, 1e-12)
