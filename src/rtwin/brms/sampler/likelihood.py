"""Log likelihoods, up to a constant, and their derivatives in the linear predictors.

``response`` has the rows outcome, trials and weight. ``eta`` and ``score`` have a row for each
distributional parameter, the mean first.
"""

import math

from rtwin.brms.sampler.maths import log_gamma, log_rising, multiply_add, quick_exp, quick_log1p
from rtwin.core.arrays import Doubles, Integers
from rtwin.core.kernels import kernel
from rtwin.core.primitives import atan, exp, expm1, log, log1p

GAUSSIAN, STUDENT, BINOMIAL, POISSON, NEGBINOMIAL, BETA = range(6)
IDENTITY, LOG, LOGM1, INVERSE, SQRT, SOFTPLUS, LOGIT, PROBIT, CLOGLOG, CAUCHIT = range(10)


@kernel
def least_squares(response: Doubles, eta: Doubles, score: Doubles, precision: float) -> float:
    """The sum of squared residuals, for a Gaussian with one sigma and the identity link."""
    total = 0.0
    for i in range(eta.shape[1]):
        residual = response[0, i] - eta[0, i]
        score[0, i] = precision * residual
        total = multiply_add(residual, residual, total)
    return total


@kernel
def log_likelihood(
    family: int, links: Integers, response: Doubles, eta: Doubles, score: Doubles
) -> float:
    """The log likelihood of any family; NaN or -inf outside its parameters' range."""
    if family == BINOMIAL and links[0] == LOGIT:
        return _logistic(response, eta, score)
    if family == POISSON and links[0] == LOG:
        return _log_linear(response, eta, score)
    total = 0.0
    spread = spread_slope = nu = nu_slope = 1.0
    last_nu = constant = constant_slope = 0.0
    for i in range(eta.shape[1]):
        y, weight = response[0, i], response[2, i]
        mu, rest, mu_slope = _inverse_link(links[0], eta[0, i])
        if links.size > 1:
            spread, _, spread_slope = _inverse_link(links[1], eta[1, i])
        if family == STUDENT:
            nu, _, nu_slope = _inverse_link(links[2], eta[2, i])
            if nu != last_nu:
                last_nu = nu
                constant, constant_slope = _student_constant(nu)
            value, by_mu, by_spread, by_nu = _student(y, mu, spread, nu)
            value += constant
            score[2, i] = weight * (by_nu + constant_slope) * nu_slope
        else:
            value, by_mu, by_spread = _one_row(family, y, response[1, i], mu, rest, spread)
        total += weight * value
        score[0, i] = weight * by_mu * mu_slope
        if links.size > 1:
            score[1, i] = weight * by_spread * spread_slope
    return total


@kernel
def _logistic(response: Doubles, eta: Doubles, score: Doubles) -> float:
    total = 0.0
    for i in range(eta.shape[1]):
        x, y, trials, weight = eta[0, i], response[0, i], response[1, i], response[2, i]
        size = abs(x)
        odds = quick_exp(-size if size < 700.0 else -700.0)
        chance = (1.0 if x > 0.0 else odds) / (1.0 + odds)
        score[0, i] = weight * (y - trials * chance)
        total = multiply_add(weight, y * x - trials * (0.5 * (x + size) + quick_log1p(odds)), total)
    return total


@kernel
def _log_linear(response: Doubles, eta: Doubles, score: Doubles) -> float:
    total = 0.0
    for i in range(eta.shape[1]):
        x, y, weight = eta[0, i], response[0, i], response[2, i]
        capped = x if x < 700.0 else 700.0
        mu = quick_exp(capped if capped > -700.0 else -700.0)
        score[0, i] = weight * (y - mu)
        total = multiply_add(weight, y * x - mu, total)
    return total


@kernel
def _inverse_link(link: int, x: float) -> tuple[float, float, float]:
    """The parameter, one minus it without cancellation, and its derivative."""
    if link >= LOGIT:
        return _inverse_probability_link(link, x)
    if link == IDENTITY:
        value, slope = x, 1.0
    elif link <= LOGM1:
        slope = exp(x)
        value = slope if link == LOG else slope + 1.0
    elif link == INVERSE:
        value, slope = 1.0 / x, -1.0 / (x * x)
    elif link == SQRT:
        value, slope = x * x, 2.0 * x
    else:
        value, slope = 0.5 * (x + abs(x)) + log1p(exp(-abs(x))), 1.0 / (1.0 + exp(-x))
    return value, 1.0 - value, slope


@kernel
def _inverse_probability_link(link: int, x: float) -> tuple[float, float, float]:
    if link == CLOGLOG:
        hazard = exp(x)
        return -expm1(-hazard), exp(-hazard), exp(x - hazard)
    if link == LOGIT:
        tail = 1.0 / (1.0 + exp(abs(x)))
        slope = tail * (1.0 - tail)
    elif link == PROBIT:
        tail = 0.5 * math.erfc(abs(x) * 0.7071067811865476)
        slope = 0.3989422804014327 * exp(-0.5 * x * x)
    else:
        tail = atan(1.0 / abs(x)) / math.pi
        slope = 1.0 / (math.pi * (1.0 + x * x))
    return (1.0 - tail, tail, slope) if x > 0.0 else (tail, 1.0 - tail, slope)


@kernel
def _student_constant(nu: float) -> tuple[float, float]:
    value, slope = log_rising(0.5 * nu, 0.5)
    return value - 0.5 * log(nu), 0.5 * slope - 0.5 / nu


@kernel
def _student(y: float, mu: float, sigma: float, nu: float) -> tuple[float, float, float, float]:
    z = (y - mu) / sigma
    spread, pull = log1p(z * z / nu), (nu + 1.0) * z / (nu + z * z)
    value = -log(sigma) - 0.5 * (nu + 1.0) * spread
    return value, pull / sigma, (pull * z - 1.0) / sigma, 0.5 * (pull * z / nu - spread)


@kernel
def _one_row(
    family: int, y: float, trials: float, mu: float, rest: float, spread: float
) -> tuple[float, float, float]:
    """The log likelihood, and its derivatives in the mean and in sigma, shape or phi."""
    if family == GAUSSIAN:
        z = (y - mu) / spread
        return -log(spread) - 0.5 * z * z, z / spread, (z * z - 1.0) / spread
    if mu < 0.0 or spread <= 0.0 or (rest < 0.0 and family != POISSON and family != NEGBINOMIAL):
        return -math.inf, 0.0, 0.0
    if family == BETA:
        whole, whole_slope = log_gamma(spread)
        a, a_slope = log_gamma(mu * spread)
        b, b_slope = log_gamma(rest * spread)
        low, high = log(y), log1p(-y)
        value = whole - a - b + spread * (mu * low + rest * high)
        by_a, by_b = low - a_slope, high - b_slope
        return value, spread * (by_a - by_b), whole_slope + mu * by_a + rest * by_b
    value, slope = (y * log(mu), y / mu) if y > 0.0 else (0.0, 0.0)
    if family == POISSON:
        return value - mu, slope - 1.0, 0.0
    if family == NEGBINOMIAL:
        rising, rising_slope = log_rising(spread, y)
        shrink, total = log1p(mu / spread), mu + spread
        value += rising - y * log(total) - spread * shrink
        return value, slope - (y + spread) / total, rising_slope - shrink + (mu - y) / total
    if trials > y:
        return value + (trials - y) * log(rest), slope - (trials - y) / rest, 0.0
    return value, slope, 0.0
