"""The gamma function and its kin: beta, factorials, binomial coefficients, derivatives."""

from math import inf, nan, pi

import numpy as np

from rtwin.core.conditions import warn
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.kernels import kernel
from rtwin.core.levels import public
from rtwin.core.primitives import exp, floor, log, narrow, rint, sin, widen
from rtwin.core.special import gamma as scipy_gamma
from rtwin.core.special import gammaln, psi
from rtwin.core.vectors import Value, VectorLike, as_doubles
from rtwin.distributions.driver import is_fractional, vectorised
from rtwin.distributions.saddle_point import log_beta, log_gamma
from rtwin.distributions.standard_normal import polynomial

_TRIGAMMA_SERIES = (7 / 6, -691 / 2730, 5 / 66, -1 / 30, 1 / 42, -1 / 30, 1 / 6)
_FACTORIALS = np.cumprod(np.maximum(np.arange(171), 1), dtype=np.longdouble).astype(np.float64)
# No binomial coefficient with a larger k, and n >= 2k, is a finite double.
_LONGEST_PRODUCT = 520
_WHOLE = frozenset({int, np.int64})


@kernel
def _is_pole(x: float) -> bool:
    return x <= 0 and x == floor(x)


@kernel
def gamma_value(x: float) -> float:
    if 1 <= x <= 171 and x == floor(x):
        exact: float = _FACTORIALS[int(x) - 1]
        return exact
    return nan if _is_pole(x) else scipy_gamma(x)


@kernel
def log_gamma_value(x: float) -> float:
    """Stirling's form gives R's last bit more often, which shows in differences of large values."""
    if 10 < x < inf:
        return log_gamma(x)
    if x == floor(x) and x < inf:
        return log(_FACTORIALS[int(x) - 1]) if x > 0 else inf
    return gammaln(x)


@kernel
def _factorial_value(x: float) -> float:
    return gamma_value(x + 1)


@kernel
def _log_factorial_value(x: float) -> float:
    return log_gamma_value(x + 1)


@kernel
def digamma_value(x: float) -> float:
    return nan if _is_pole(x) else psi(x)


@kernel
def trigamma_value(x: float) -> float:
    """By reflection, recurrence and the asymptotic series (Abramowitz and Stegun, 6.4)."""
    if _is_pole(x):
        return inf
    z, total = (x if x > 0 else 1 - x), 0.0
    while z < 10:
        total += 1 / (z * z)
        z += 1
    total += (1 + (0.5 + polynomial(_TRIGAMMA_SERIES, 1 / (z * z)) / z) / z) / z
    if x > 0:
        return total
    reflected = pi / sin(pi * (x - rint(x)))
    return reflected * reflected - total


@kernel
def log_beta_value(a: float, b: float) -> float:
    if min(a, b) <= 0 or max(a, b) == inf:
        return nan if min(a, b) < 0 else inf if min(a, b) == 0 else -inf
    return 0.0 - log(a * b) if a == 1 or b == 1 else log_beta(a, b)


@kernel
def beta_value(a: float, b: float) -> float:
    if min(a, b) > 0 and a + b < 171 and a == floor(a) and b == floor(b):
        exact: float = _FACTORIALS[int(a) - 1] / _FACTORIALS[int(a + b) - 1]
        return exact * float(_FACTORIALS[int(b) - 1])
    return exp(log_beta_value(a, b))


@kernel
def _log_choose(n: float, k: float) -> float:
    """log |choose(n, k)| for a whole k."""
    if n < 0:
        n = k - n - 1
    if not is_fractional(n):
        n = rint(n)
        k = min(k, n - k)
    if k < 2:
        return -inf if k < 0 else 0.0 if k == 0 else log(n)
    if n > k - 1:
        return inf if n == inf else -log(n + 1) - log_beta(n - k + 1, k + 1)
    return log_beta(n + 1, k - n) + log(abs(sin(pi * (n - rint(n)))) / pi)


@kernel
def log_choose_value(n: float, k: float) -> float:
    k = rint(k)
    return _log_choose(n, k) if k > 1 else -inf if k < 0 else 0.0 if k == 0 else log(abs(n))


@kernel
def choose_value(n: float, k: float) -> float:
    k = rint(k)
    is_whole = not is_fractional(n)
    if is_whole and n >= 0:
        k = min(k, rint(n) - k)
    if k <= 0:
        return 1.0 if k == 0 else 0.0
    if k > _LONGEST_PRODUCT:
        negatives = k if n < 0 else max(0.0, k - 1 - floor(n))
        value = exp(_log_choose(n, k)) * (-1 if negatives % 2 else 1)
    else:
        above = below = widen(1.0)
        for i in range(int(k)):
            above *= widen(n) - widen(i)
            below *= widen(i + 1)
            if i % 8 == 7:
                above, below = above / below, widen(1.0)
        value = narrow(above / below)
    return rint(value) if is_whole else value


_gamma = vectorised(gamma_value, cost=3e-6)
_log_gamma = vectorised(log_gamma_value, cost=3e-6)
_factorial = vectorised(_factorial_value, cost=3e-6)
_log_factorial = vectorised(_log_factorial_value, cost=3e-6)
_digamma = vectorised(digamma_value, cost=3e-6)
_trigamma = vectorised(trigamma_value, cost=5e-6)
_beta = vectorised(beta_value)
_log_beta = vectorised(log_beta_value)
_choose = vectorised(choose_value)
_lchoose = vectorised(log_choose_value)


# These are so quick in R that the driver's call would show.
_one_gamma = DirectEntry(gamma_value, "d")
_one_lgamma = DirectEntry(log_gamma_value, "d")
_one_digamma = DirectEntry(digamma_value, "d")
_one_trigamma = DirectEntry(trigamma_value, "d")
_one_choose = DirectEntry(choose_value, "dd")
_one_lchoose = DirectEntry(log_choose_value, "dd")


def _warn_of_rounding(k: VectorLike) -> None:
    if type(k) in _WHOLE or (isinstance(k, float) and k.is_integer()):
        return
    values = as_doubles(k, "non-numeric argument to mathematical function")
    with np.errstate(invalid="ignore"):
        for value in values[abs(values - np.rint(values)) > 1e-7][:50]:
            warn(f"'k' ({value:.2f}) must be integer, rounded to {value:.0f}")


@public("close")
def gamma(x: VectorLike) -> Value:
    """The gamma function."""
    if type(x) is float and (value := _one_gamma.run(x)) == value:
        return value
    return _gamma(True, False, x)


@public("close")
def lgamma(x: VectorLike) -> Value:
    """The log of the absolute value of the gamma function."""
    if type(x) is float and (value := _one_lgamma.run(x)) == value:
        return value
    return _log_gamma(True, False, x)


@public("close")
def factorial(x: VectorLike) -> Value:
    """``gamma(x + 1)``."""
    return _factorial(True, False, x)


@public("close")
def lfactorial(x: VectorLike) -> Value:
    """``lgamma(x + 1)``."""
    return _log_factorial(True, False, x)


@public("close")
def digamma(x: VectorLike) -> Value:
    """The derivative of `lgamma`."""
    if type(x) is float and (value := _one_digamma.run(x)) == value:
        return value
    return _digamma(True, False, x)


@public("close")
def trigamma(x: VectorLike) -> Value:
    """The second derivative of `lgamma`."""
    if type(x) is float and (value := _one_trigamma.run(x)) == value:
        return value
    return _trigamma(True, False, x)


@public("close")
def beta(a: VectorLike, b: VectorLike) -> Value:
    """The beta function."""
    return _beta(True, False, a, b)


@public("close")
def lbeta(a: VectorLike, b: VectorLike) -> Value:
    """The log of the beta function."""
    return _log_beta(True, False, a, b)


@public("close")
def choose(n: VectorLike, k: VectorLike) -> Value:
    """The binomial coefficient, for any real ``n``."""
    if type(k) in _WHOLE and type(n) in _WHOLE:
        return _one_choose.run(n, k)
    _warn_of_rounding(k)
    return _choose(True, False, n, k)


@public("close")
def lchoose(n: VectorLike, k: VectorLike) -> Value:
    """The log of the absolute value of `choose`."""
    if type(k) in _WHOLE and type(n) in _WHOLE:
        return _one_lchoose.run(n, k)
    _warn_of_rounding(k)
    return _lchoose(True, False, n, k)
