"""What the distributions of counts share: rounding of arguments, and the search for quantiles."""

from collections.abc import Callable
from math import inf

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import floor, rint
from rtwin.core.vectors import Value
from rtwin.distributions.driver import Loops, is_fractional
from rtwin.distributions.standard_normal import standard_quantile
from rtwin.distributions.tails import EPSILON, is_inside

_LONG_ENOUGH_FOR_TABLE = 32
# How far the smaller tail, as computed here, may be from R's.
_TAIL_ERROR = 3e-13


@kernel
def is_count(x: float) -> bool:
    """Whether a number passes as 0, 1, 2, ..."""
    return x >= 0 and not is_fractional(x)


@kernel
def whole_part(x: float) -> float:
    """The count up to which R sums a distribution function."""
    return floor(x + 1e-7)


@kernel
def cornish_fisher(
    p: float, mean: float, sd: float, skewness: float, lower_tail: bool, log_p: bool
) -> float:
    """A first guess at a quantile (Cornish and Fisher, 1938)."""
    z = standard_quantile(p, lower_tail, log_p)
    return rint(mean + sd * (z + skewness * (z * z - 1) / 6))


@kernel
def widened(probability: float, lower_tail: bool, log_p: bool) -> float:
    """The furthest p that still has this step as its quantile, negated for the upper tail."""
    signed = probability if lower_tail else -probability
    # R allows nothing for an upper tail that is within rounding of 1.
    if signed == -inf or (signed < 24 * EPSILON - 1 and not log_p):
        return signed
    size = abs(probability)
    return signed + 8 * EPSILON * size + _TAIL_ERROR * min(size, 1.0 if log_p else 1 - size)


def searcher(reach: Callable[..., float]) -> Callable[..., float]:
    """A kernel for the first count at which ``reach``, a `widened` distribution function, has p."""

    @kernel
    def search(
        p: float, guess: float, least: float, most: float, rest: tuple[float, ...], lower: bool
    ) -> float:
        goal = p if lower else -p
        below, above = least - 1, most
        point = min(guess, most - 1) if guess > least else least
        stride = max(1.0, floor(point * 4 * EPSILON))
        while below < point < above:
            if reach(point, *rest) >= goal:
                above, point = point, point - stride
            else:
                below, point = point, point + stride
            stride *= 2
            if not below < point < above:
                point = floor(0.5 * below + 0.5 * above)
        return above

    return search


class _Quantiles(Loops):
    """Many quantiles of one distribution are read from a table of its steps."""

    def __init__(
        self, function: Callable[..., float], reach: Callable[..., float], cost: float
    ) -> None:
        super().__init__(function, cost)
        self._reach = Loops(reach, cost / 3)

    def at_points(self, x: Doubles, rest: tuple[float, ...]) -> tuple[Doubles, int]:
        if x.size >= _LONG_ENOUGH_FOR_TABLE:
            lower_tail, log_p = rest[-2:]
            ends = np.array([x.min(), x.max()])
            if all(is_inside(end, bool(log_p)) for end in ends):
                first, last = np.sort(super().at_points(ends, rest)[0])
                if last < min(first + x.size, 2.0**53):
                    steps, _ = self._reach.at_points(np.arange(first, last), rest)
                    return first + steps.searchsorted(x if lower_tail else -x), 0
        return super().at_points(x, rest)


def vectorised_quantile(
    function: Callable[..., float], reach: Callable[..., float], *, cost: float = 1e-4
) -> Callable[..., Value]:
    """Like `vectorised`, for a quantile function that searches ``reach``."""
    return _Quantiles(function, reach, cost).caller()
