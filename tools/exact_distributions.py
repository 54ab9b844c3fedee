"""Densities and tails in 40 digits, to judge which side is right where rtwin and R disagree.

Each family gives ``density(x, *parameters)`` and ``tail(x, is_lower, *parameters)``.
"""

from mpmath import MPContext

mp = MPContext()
mp.dps = 40


def _log_concave_tail(log_density, start, slope, width, is_lower):
    """Integrate away from the mode, over pieces that grow from the local scale."""
    side = -1 if slope > 0 else 1
    unit, height = min(width, 1 / abs(slope) if slope else width, 1), log_density(start)
    ends = [0, 1]
    while log_density(start + side * unit * ends[-1]) > height - 80:
        ends.append(ends[-1] * 3)
    area = mp.quad(lambda t: mp.exp(log_density(start + side * unit * t) - height), ends)
    outer = area * unit * mp.exp(height)
    return outer if is_lower == (side < 0) else 1 - outer


def _gamma_tail(z, a, is_lower):
    constant = mp.loggamma(a)
    return _log_concave_tail(
        lambda s: a * s - mp.exp(s) - constant, mp.log(z), a - z, 1 / mp.sqrt(a), is_lower
    )


def _beta_tail(odds, a, b, is_lower):
    constant = mp.log(mp.beta(a, b))
    return _log_concave_tail(
        lambda s: a * s - (a + b) * mp.log1p(mp.exp(s)) - constant,
        mp.log(odds),
        a - (a + b) * odds / (1 + odds),
        mp.sqrt(1 / a + 1 / b),
        is_lower,
    )


def _gamma_density(x, a, scale):
    return mp.exp(a * mp.log(x / scale) - x / scale - mp.loggamma(a)) / x


def _logit_density(odds, a, b):
    return odds**a / (1 + odds) ** (a + b) / mp.beta(a, b)


def _t_tail(x, is_lower, df):
    outer = _beta_tail(x * x / df, mp.mpf(0.5), df / 2, False) / 2
    return outer if is_lower == (x < 0) else 1 - outer


def _hyper_density(x, m, n, k):
    return mp.binomial(m, x) * mp.binomial(n, k - x) / mp.binomial(m + n, k)


def _hyper_tail(x, is_lower, m, n, k):
    counts = range(int(x) + 1) if is_lower else range(int(x) + 1, int(k) + 1)
    return mp.fsum(_hyper_density(count, m, n, k) for count in counts)


def _mixture(ncp, term):
    """A Poisson mixture, summed until the terms have risen and died away."""
    total, j = 0, 0
    while True:
        value = mp.exp(-ncp / 2) * (ncp / 2) ** j / mp.factorial(j) * term(j)
        total, j = total + value, j + 1
        if j > ncp / 2 and value < total * 1e-20:
            return total


def _over_denominator(df, function):
    """The mean of a function of s, where df s^2 is chi-squared."""

    def weighted(u):
        s = mp.exp(u)
        return 2 * s * s * _gamma_density(s * s, df / 2, 2 / df) * function(s)

    grid = [mp.mpf(i) / 8 for i in range(-400, 40)]
    heights = [weighted(u) for u in grid]
    kept = [i for i, height in enumerate(heights) if height > max(heights) * 1e-25]
    ends = grid[max(kept[0] - 1, 0) : kept[-1] + 2]
    ends = [*ends[:: 1 + len(ends) // 12], ends[-1]]
    return max(heights) * mp.quad(lambda u: weighted(u) / max(heights), ends)


def _regularized_beta(x, a, b, is_lower):
    return mp.betainc(*((a, b, 0, x) if is_lower else (b, a, 0, 1 - x)), regularized=True)


def _regularized_gamma(z, a, is_lower):
    return mp.gammainc(a, *((0, z) if is_lower else (z, mp.inf)), regularized=True)


def _weibull_tail(x, is_lower, shape, scale):
    hazard = (x / scale) ** shape
    return -mp.expm1(-hazard) if is_lower else mp.exp(-hazard)


EXACT = {
    "gamma": (_gamma_density, lambda x, lower, a, scale: _gamma_tail(x / scale, a, lower)),
    "chisq": (
        lambda x, df: _gamma_density(x, df / 2, 2),
        lambda x, lower, df: _gamma_tail(x / 2, df / 2, lower),
    ),
    "beta": (
        lambda x, a, b: _logit_density(x / (1 - x), a, b) / (x * (1 - x)),
        lambda x, lower, a, b: _beta_tail(x / (1 - x), a, b, lower) if x < 1 else int(lower),
    ),
    "t": (lambda x, df: _logit_density(x * x / df, 0.5, df / 2) / abs(x), _t_tail),
    "f": (
        lambda x, m, n: _logit_density(x * m / n, m / 2, n / 2) / x,
        lambda x, lower, m, n: _beta_tail(x * m / n, m / 2, n / 2, lower),
    ),
    "pois": (
        lambda x, mean: _gamma_density(mean, x + 1, 1),
        lambda x, lower, mean: _gamma_tail(mean, x + 1, not lower),
    ),
    "binom": (
        lambda x, n, p: mp.binomial(n, x) * p**x * (1 - p) ** (n - x),
        lambda x, lower, n, p: (
            _beta_tail(p / (1 - p), x + 1, n - x, not lower) if x < n else +lower
        ),
    ),
    "nbinom": (
        lambda x, n, p: mp.binomial(n + x - 1, x) * p**n * (1 - p) ** x,
        lambda x, lower, n, p: _beta_tail(p / (1 - p), n, x + 1, lower),
    ),
    "nbinom mu": (
        lambda x, n, mu: mp.binomial(n + x - 1, x) * (n / mu) ** n / (1 + n / mu) ** (n + x),
        lambda x, lower, n, mu: _beta_tail(n / mu, n, x + 1, lower),
    ),
    "hyper": (_hyper_density, _hyper_tail),
    "weibull": (
        lambda x, k, scale: k / x * (x / scale) ** k * mp.exp(-((x / scale) ** k)),
        _weibull_tail,
    ),
    "lnorm": (
        lambda x, mean, sd: mp.npdf(mp.log(x), mean, sd) / x,
        lambda x, lower, mean, sd: mp.ncdf((mp.log(x) - mean) / (sd if lower else -sd)),
    ),
    "cauchy": (
        lambda x, centre, scale: scale / mp.pi / (scale**2 + (x - centre) ** 2),
        lambda x, lower, centre, scale: (
            mp.atan2(scale, centre - x if lower else x - centre) / mp.pi
        ),
    ),
    "chisq ncp": (
        lambda x, df, ncp: _mixture(ncp, lambda j: _gamma_density(x, df / 2 + j, 2)),
        lambda x, lower, df, ncp: _mixture(
            ncp, lambda j: _regularized_gamma(x / 2, df / 2 + j, lower)
        ),
    ),
    "beta ncp": (
        lambda x, a, b, ncp: _mixture(ncp, lambda j: EXACT["beta"][0](x, a + j, b)),
        lambda x, lower, a, b, ncp: _mixture(ncp, lambda j: _regularized_beta(x, a + j, b, lower)),
    ),
    "t ncp": (
        lambda x, df, ncp: _over_denominator(df, lambda s: s * mp.npdf(x * s - ncp)),
        lambda x, lower, df, ncp: _over_denominator(
            df, lambda s: mp.ncdf(x * s - ncp if lower else ncp - x * s)
        ),
    ),
}


def exact_value(family, kind, x, parameters, lower_tail, log):
    """A density (kind "d") or a tail (kind "p") as a double."""
    density, tail = EXACT[family]
    x, parameters = mp.mpf(x), [mp.mpf(value) for value in parameters]
    value = density(x, *parameters) if kind == "d" else tail(x, lower_tail, *parameters)
    if log and kind == "p" and value > 0.5:
        return float(mp.log1p(-tail(x, not lower_tail, *parameters)))
    return float(mp.log(value) if log else value)


def is_quantile(family, below, above, p, parameters, lower_tail, log_p):
    """Whether the exact distribution function passes ``p`` between two points."""
    probability = mp.exp(p) if log_p else mp.mpf(p)
    if probability > 0.5:
        probability, lower_tail = -mp.expm1(p) if log_p else 1 - probability, not lower_tail
    parameters = [mp.mpf(value) for value in parameters]
    is_signed = family.split()[0] in ("t", "cauchy")

    def tail(x):
        if x == mp.inf or x == -mp.inf or (x < 0 and not is_signed):
            return int(lower_tail == (x > 0))
        return EXACT[family][1](mp.mpf(x), lower_tail, *parameters)

    return min(ends := (tail(below), tail(above))) <= probability <= max(ends)
