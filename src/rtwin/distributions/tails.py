"""Probabilities as R's functions take and give them: in either tail, and perhaps as logs."""

from math import inf, nan

from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, expm1, log, log1p

LOG_2 = 0.6931471805599453
LOG_SQRT_2PI = 0.9189385332046728
EPSILON = 2.220446049250313e-16
SMALLEST_NORMAL = 2.2250738585072014e-308


@kernel
def no_density(log_scale: bool) -> float:
    """A density of 0."""
    return -inf if log_scale else 0.0


@kernel
def point_mass(is_here: bool, log_scale: bool) -> float:
    """A probability of 1 or 0."""
    if log_scale:
        return 0.0 if is_here else -inf
    return 1.0 if is_here else 0.0


@kernel
def certain(is_above: bool, lower_tail: bool, log_p: bool) -> float:
    """The distribution function at a point above, or else below, all of the mass."""
    return point_mass(is_above == lower_tail, log_p)


@kernel
def log_complement(log_probability: float) -> float:
    """log(1 - exp(x)), by Mächler (2012), Accurately computing log(1 - exp(-|a|))."""
    if log_probability > -LOG_2:
        return log(-expm1(log_probability))
    return log1p(-exp(log_probability))


@kernel
def from_tail(probability: float, is_wanted: bool, log_p: bool) -> float:
    """The result, given the probability of the wanted tail or else of the other."""
    if is_wanted:
        return log(probability) if log_p else probability
    return log1p(-probability) if log_p else 0.5 - probability + 0.5


@kernel
def from_log_tail(log_probability: float, is_wanted: bool, log_p: bool) -> float:
    """The result, given the log probability of the wanted tail or else of the other."""
    if is_wanted:
        return log_probability if log_p else exp(log_probability)
    return log_complement(log_probability) if log_p else -expm1(log_probability)


@kernel
def to_tail(p: float, is_given: bool, log_p: bool) -> float:
    """The probability of the tail that ``p`` gives, or else of the other."""
    if log_p:
        return exp(p) if is_given else -expm1(p)
    return p if is_given else 0.5 - p + 0.5


@kernel
def to_log_tail(p: float, is_given: bool, log_p: bool) -> float:
    """The log probability of the tail that ``p`` gives, or else of the other."""
    if log_p:
        return p if is_given else log_complement(p)
    return log(p) if is_given else log1p(-p)


@kernel
def is_probability(p: float, log_p: bool) -> bool:
    """Whether ``p`` is a probability, 0 and 1 included."""
    return p <= 0 if log_p else 0 <= p <= 1


@kernel
def is_inside(p: float, log_p: bool) -> bool:
    """Whether ``p`` is a probability other than 0 and 1."""
    return -inf < p < 0 if log_p else 0 < p < 1


@kernel
def end_quantile(p: float, left: float, right: float, lower_tail: bool, log_p: bool) -> float:
    """The quantile of a ``p`` that is not inside: an end of the support, or NaN."""
    if not is_probability(p, log_p):
        return nan
    return right if (p == point_mass(True, log_p)) == lower_tail else left
