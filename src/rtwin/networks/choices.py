"""One run of a model, in which each draw is a choice that a script makes."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np

from rtwin.core.arrays import Doubles, Integers, labelled, names_of
from rtwin.core.conditions import RError
from rtwin.core.vectors import Value, VectorLike, as_array, as_doubles, recycled, result
from rtwin.distributions.binomial import dbinom
from rtwin.distributions.hypergeometric import dhyper
from rtwin.distributions.rank_sum import dwilcox
from rtwin.distributions.sampler import draw_count
from rtwin.distributions.signed_rank import dsignrank
from rtwin.networks.symbols import Uniform, Uniforms
from rtwin.random.stream import STREAM

MOST_CHOICES = 1000
DISAGREEING = "two runs with the same draws differ, so it keeps state or has other randomness"

# The probability of each option, or the number of equally likely ones.
Chances = tuple[float, ...] | int

# For each finite distribution: its mass function, its largest value, and which parameters fit it.
_FINITE: dict[str, tuple[Callable[..., Any], Callable[..., float], Callable[..., bool]]] = {
    "rbinom": (dbinom, lambda size, _: size, lambda size, p: size % 1 == 0 and p <= 1),
    "rhyper": (
        dhyper,
        lambda m, _, k: min(m, k),
        lambda m, n, k: m % 1 == n % 1 == k % 1 == 0 and k <= m + n,
    ),
    "rsignrank": (dsignrank, lambda n: n * (n + 1) / 2, lambda n: n % 1 == 0 and n > 0),
    "rwilcox": (dwilcox, lambda m, n: m * n, lambda m, n: m % 1 == n % 1 == 0 and m * n > 0),
}


class Refusal(BaseException):
    """Ends a run. It is no `Exception`, so that the model's own handlers let it pass."""


def option_count(chances: Chances) -> int:
    """How many options a choice has."""
    return chances if isinstance(chances, int) else len(chances)


def _possible(masses: Doubles) -> tuple[list[int], tuple[float, ...]]:
    positions = np.flatnonzero(masses)
    return positions.tolist(), tuple((masses[positions] / masses.sum()).tolist())


@functools.lru_cache(maxsize=256)
def _options(name: str, *parameters: float) -> tuple[list[int], tuple[float, ...]]:
    mass, largest, _ = _FINITE[name]
    return _possible(as_doubles(mass(np.arange(largest(*parameters) + 1), *parameters)))


class Run:
    """Takes the options in ``script``, and after that what ``pick`` gives for a count of options.

    ``offered`` holds the chances that an earlier run met at the scripted choices.
    """

    def __init__(
        self,
        script: Sequence[int],
        offered: Sequence[Chances],
        most_options: int,
        pick: Callable[[int], int] | None = None,
    ) -> None:
        self.taken, self.offered = list(script), list(offered)
        self.made, self.probability = 0, 1.0
        self.refusal: str | None = None
        self._most_options, self._pick = most_options, pick

    def refuse(self, reason: str) -> NoReturn:
        """Give up the enumeration."""
        if STREAM.interceptor is None:
            raise RError("this draw of runif was kept from an exact query, so it has no value")
        self.refusal = self.refusal or reason
        raise Refusal(reason)

    def choose(self, chances: Chances) -> int:
        """The position of the option that this path takes."""
        made = self.made
        if made < len(self.taken):
            if chances != self.offered[made]:
                self.refuse(DISAGREEING)
        elif made == MOST_CHOICES:
            self.refuse(f"one run makes more than {MOST_CHOICES} random choices")
        else:
            self.taken.append(self._pick(option_count(chances)) if self._pick else 0)
            self.offered.append(chances)
        self.made, option = made + 1, self.taken[made]
        self.probability *= 1 / chances if isinstance(chances, int) else chances[option]
        return option

    def __call__(self, name: str, *arguments: Any) -> Any:
        """Answer in place of the drawing function ``name``."""
        if name == "runif":
            return self._uniforms(*arguments)
        if name == "sample_int":
            return self._sample(*arguments)
        if name == "rmultinom":
            return self._multinomial(*arguments)
        if name == "set_seed":
            self.refuse("it sets the seed")
        if name not in _FINITE:
            self.refuse(f"it calls {name}, whose values cannot be listed")
        rows = self._recycled(*arguments)
        return result(np.array([self._count(name, *row) for row in rows], np.int64))

    def _recycled(self, n: VectorLike, *parameters: VectorLike) -> list[tuple[float, ...]]:
        count = draw_count(n)
        if count > self._most_options:
            self.refuse(f"it asks for {count} draws at once")
        columns = [recycled(as_doubles(values), count).tolist() for values in parameters]
        return list(zip(*columns, strict=True))

    def _uniforms(self, n: VectorLike, low: VectorLike, high: VectorLike) -> Value:
        if type(n) is int and n == 1 and type(low) is type(high) is float and low < high:
            return Uniform(self, low, high)
        ranges = self._recycled(n, low, high)
        if not all(-math.inf < a < b < math.inf for a, b in ranges):
            self.refuse("it calls runif with an empty or endless range")
        draws = [Uniform(self, *ends) for ends in ranges]
        return draws[0] if len(draws) == 1 else Uniforms(self, draws)

    def _count(self, name: str, *parameters: float) -> int:
        _, largest, are_valid = _FINITE[name]
        if not (all(0 <= value < math.inf for value in parameters) and are_valid(*parameters)):
            self.refuse(f"it calls {name} with the invalid parameters {parameters}")
        if largest(*parameters) >= self._most_options:
            self.refuse(f"a draw of {name} has more than max_paths = {self._most_options} values")
        values, chances = _options(name, *parameters)
        return values[self.choose(chances) if len(values) > 1 else 0]

    def _sample(self, n: int, size: int, replace: bool, prob: Doubles | None) -> Integers:
        chosen: list[int] = []
        weights = None if prob is None else prob.copy()
        for _ in range(size):
            if weights is None:
                position = self.choose(n if replace else n - len(chosen))
                for earlier in () if replace else sorted(chosen):
                    position += earlier <= position
            else:
                positions, chances = _possible(weights)
                position = positions[self.choose(chances)]
                weights[position] *= replace
            chosen.append(position)
        return np.array(chosen, np.int64) + 1

    def _multinomial(self, n: VectorLike, size: VectorLike, prob: VectorLike) -> Value:
        weights = as_doubles(prob)
        if not (weights.size and weights.min() >= 0 and 0 < weights.sum() < math.inf):
            self.refuse("it calls rmultinom with invalid probabilities")
        shares = [
            w / rest if w else 0.0
            for w, rest in zip(weights, weights[::-1].cumsum()[::-1], strict=True)
        ]
        totals = self._recycled(n, size)
        counts = np.zeros((weights.size, len(totals)), np.int64)
        for column, (total,) in zip(counts.T, totals, strict=True):
            for row, share in enumerate(shares):
                column[row] = self._count("rbinom", float(total // 1 - column.sum()), float(share))
        return labelled(counts, (names_of(as_array(prob)), None))
