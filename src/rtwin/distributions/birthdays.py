"""Coincidences. Beyond pairs, by the approximation of Diaconis and Mosteller (1989, JASA 84)."""

import bisect
import math

from rtwin.core.arrays import named, names_of
from rtwin.core.conditions import RError
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.levels import public
from rtwin.core.primitives import narrow, widen
from rtwin.core.vectors import MAX_LENGTH, Value, as_array, one_number


def _pairs(most: float, classes: float, enough: float) -> tuple[float, float]:
    """Add up to ``most`` people, until the chance of a pair is ``enough``: their count, and it."""
    people, all_differ, chance = 0.0, widen(1.0), 0.0
    while people + 1 <= most and chance < enough:
        all_differ *= (classes - people) / classes
        chance = 1 - narrow(all_differ)
        people += 1
    return people, chance


_PAIRS = DirectEntry(_pairs, "ddd", cost=1e-6)


def _add_people(most: float, classes: float, enough: float) -> tuple[float, float]:
    # A pair is all but certain within a few times the square root of the classes.
    steps = min(most, math.sqrt(abs(classes))) if enough <= 1 else most
    if steps > MAX_LENGTH:
        raise RError(f"the people to count must be at most {MAX_LENGTH}, but are about {steps:g}")
    people, chance = _PAIRS.for_size(int(steps))(most, classes, enough)
    return float(people), float(chance)


def _known(value: float) -> float:
    number = one_number(value, "each argument must be one number")
    if number != number:
        raise RError("each argument must be a number, but one is NA")
    return number


def _named_after(value: float, *arguments: Value) -> Value:
    """The value with the name of the first argument that has one, as R's arithmetic leaves it."""
    for argument in arguments:
        is_bare = type(argument) is int or type(argument) is float
        if not is_bare and (names := names_of(as_array(argument))) is not None:
            return named(as_array(value), names.copy())
    return value


@public("close")
def pbirthday(n: float, classes: float = 365, coincident: float = 2) -> Value:
    """The probability that at least ``coincident`` of ``n`` people share a birthday."""
    given = coincident, n, classes
    n, classes, k = _known(n), _known(classes), _known(coincident)
    if k < 2:
        return 1.0
    if k == 2:
        if not 0 <= n < math.inf:
            raise RError(f"'n' must be a number of people, but is {n}")
        # With a fractional count of classes no factor is 0, so the product goes on past 1.
        enough = math.inf if classes % 1 else 1.0
        return _add_people(n, classes, enough)[1]
    if k > n:
        return 0.0
    if n > classes * (k - 1):
        return 1.0
    size = n * math.exp(-n / (classes * k)) / (1 - n / (classes * (k + 1))) ** (1 / k)
    expected = math.exp(k * math.log(size) - (k - 1) * math.log(classes) - math.lgamma(k + 1))
    return _named_after(-math.expm1(-expected), *given)


@public("bits")
def qbirthday(prob: float = 0.5, classes: float = 365, coincident: float = 2) -> Value:
    """The fewest people for whom `pbirthday` is at least ``prob``."""
    chance, count, k = _known(prob), _known(classes), _known(coincident)
    if chance <= 0:
        return 1.0
    if chance >= 1:
        return _named_after(count * (k - 1) + 1, classes, coincident)
    return _named_after(_fewest(chance, count, k), coincident, classes, prob)


def _fewest(prob: float, classes: float, coincident: float) -> float:
    certain = int(classes * (coincident - 1)) + 1
    if coincident == 2:
        return _add_people(float(certain), classes, prob)[0]
    most = 2
    while most < certain and pbirthday(most, classes, coincident) < prob:
        most *= 2
    sizes = range(1, min(most, certain))
    return 1.0 + bisect.bisect_left(sizes, prob, key=lambda n: pbirthday(n, classes, coincident))
