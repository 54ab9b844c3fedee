"""Turns a kernel that makes one draw into R's ``r*`` function."""

from collections.abc import Callable
from math import nan, trunc
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, labelled
from rtwin.core.conditions import warn
from rtwin.core.direct_entry import DirectEntry, inlined
from rtwin.core.kernels import kernel
from rtwin.core.missing import NA
from rtwin.core.vectors import (
    MAX_INTEGER,
    MAX_LENGTH,
    REAL_TYPES,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    result,
)
from rtwin.distributions.driver import UNUSED, element, single_or_full
from rtwin.random.stream import STREAM, unif_rand

_BINS = 1024
_HUGE = MAX_INTEGER - 0.5
_SMALL_INTEGERS = tuple(np.arange(512))  # making one costs as much as drawing it


def draw_count(n: VectorLike) -> int:
    """How many draws ``n`` asks for: its value, or its length if that is not 1."""
    if type(n) is int and 0 <= n <= MAX_LENGTH:
        return n
    size = 1 if type(n) in REAL_TYPES else len(n) if isinstance(n, list) else as_array(n).size
    return as_count(n, "n") if size == 1 else size


@kernel
def _as_given(a: float, b: float, c: float) -> tuple[float, float, float]:
    return a, b, c


def sampler(
    name: str,
    draw: Callable[..., float],
    *,
    prepare: Callable[..., Any] | None = None,
    fill: Callable[..., int] | None = None,
    for_huge: Callable[..., float] | None = None,
    counts: bool = False,
    cost: float = 1e-5,
) -> Callable[..., Value]:
    """R's function ``name``, called as ``(n, *parameters)``.

    ``draw(state, *parameters)`` gives NaN for bad parameters. With ``prepare`` it is
    ``draw(state, prepare(*parameters))``, prepared once if the parameters are fixed.
    ``fill(state, out, plan)`` makes the first draws faster, and says how many. ``for_huge``
    replaces ``draw`` when a parameter is past R's integers, and is compiled only then. With
    ``counts`` the draws are integers.
    """
    batch = _Batch(draw, prepare, fill, counts, cost, declines_huge=for_huge is not None)
    huge = for_huge and _Batch(for_huge, prepare, None, counts, 10 * cost)
    single, arity, stream, state = batch.single, batch.arity, STREAM, STREAM.state

    def with_vectors(count: int, *parameters: VectorLike) -> Value:
        columns = [as_doubles(value, "invalid arguments") for value in parameters]
        is_huge = huge and any((column >= _HUGE).any() for column in columns)
        return (huge if huge and is_huge else batch).with_vectors(count, columns)

    def sample(
        n: VectorLike, a: VectorLike, b: VectorLike = UNUSED, c: VectorLike = UNUSED
    ) -> Value:
        lock = stream.lock
        try:
            lock.acquire()  # at half the cost of `with`
            if stream.interceptor is not None:
                return stream.interceptor(name, n, *(a, b, c)[:arity])
            if not (
                type(a) in REAL_TYPES
                and (b is UNUSED or type(b) in REAL_TYPES)
                and (c is UNUSED or type(c) in REAL_TYPES)
            ):
                return with_vectors(draw_count(n), a, b, c)
            if type(n) is not int or n != 1:
                count = n if type(n) is int and 0 <= n <= MAX_LENGTH else draw_count(n)
                chosen = huge if huge and max(a, b, c) >= _HUGE else batch
                return chosen.with_numbers(count, a, b, c)
            value = single.run(state, a, b, c)
            if value == value:
                if not counts:
                    return value
                if value < 512.0:
                    return _SMALL_INTEGERS[trunc(value)]
            elif huge and max(a, b, c) >= _HUGE:
                return huge.with_numbers(1, a, b, c)
        finally:
            lock.release()
        return np.int64(value) if value <= MAX_INTEGER else finished(np.array([value]), 1, counts)

    return sample


class _Batch:
    """A kernel run once, many times over, and along recycled parameters."""

    def __init__(
        self,
        draw: Callable[..., float],
        prepare: Callable[..., Any] | None,
        fill: Callable[..., int] | None,
        counts: bool,
        cost: float,
        declines_huge: bool = False,
    ) -> None:
        self.arity = prepare.__code__.co_argcount if prepare else draw.__code__.co_argcount - 1
        plan_from, taken = (prepare, self.arity) if prepare else (_as_given, 3)
        draw_by = draw if prepare else _unpacking(draw, self.arity)
        fill_at_once = fill or _declines

        def single(state: Doubles, a: float, b: float, c: float) -> float:
            if declines_huge and max(a, b, c) >= _HUGE:
                return nan
            return draw_by(state, plan_from(*(a, b, c)[:taken]))

        def repeated(state: Doubles, out: Doubles, a: float, b: float, c: float) -> int:
            plan = plan_from(*(a, b, c)[:taken])
            troubles = 0
            for i in range(fill_at_once(state, out, plan), out.size):
                value = draw_by(state, plan)
                out[i] = value
                troubles += value != value or (counts and value > MAX_INTEGER)
            return troubles

        def along_all(state: Doubles, out: Doubles, a: Doubles, b: Doubles, c: Doubles) -> int:
            troubles = 0
            for i in range(out.size):
                value = single(state, element(a, i), element(b, i), element(c, i))
                out[i] = value
                troubles += value != value or (counts and value > MAX_INTEGER)
            return troubles

        self.single = DirectEntry(single, "Dddd", cost=cost)
        self._repeated = DirectEntry(repeated, "DDddd", cost=cost)
        self._along_all = DirectEntry(along_all, "DDDDD", cost=cost)
        self._counts = counts

    def with_numbers(self, count: int, a: float, b: float, c: float) -> Value:
        out = np.empty(count)
        troubles = self._repeated.run(STREAM.state, out, a, b, c)
        if troubles or self._counts or count == 1:
            return finished(out, troubles, self._counts)
        return out

    def with_vectors(self, count: int, columns: list[Doubles]) -> Value:
        sizes = {column.size for column in columns}
        if sizes == {1}:
            return self.with_numbers(count, *[column.item() for column in columns])
        if 0 in sizes:
            return finished(np.full(count, NA), count, self._counts)
        out = np.empty(count)
        columns = [single_or_full(column, count) for column in columns]
        return finished(out, self._along_all.run(STREAM.state, out, *columns), self._counts)


def _unpacking(draw: Callable[..., float], arity: int) -> Callable[..., float]:
    @inlined
    def draw_by(state: Doubles, plan: tuple[float, ...]) -> float:
        return draw(state, *plan[:arity])

    return draw_by


@kernel
def _declines(state: Doubles, out: Doubles, plan: Any) -> int:
    return 0


def guided(inverse: Callable[[float, Any], float]) -> Callable[..., int]:
    """A ``fill`` for draws that are a monotone function of one uniform (Chen and Asau, 1974).

    ``inverse(u, plan)`` is NaN where ``u`` must be drawn again, and everywhere for a plan that
    draws otherwise. Most uniforms fall in a bin at whose two ends it has the same value.
    """

    @kernel
    def fill(state: Doubles, out: Doubles, plan: Any) -> int:
        if out.size < 4 * _BINS or not inverse(0.5, plan) <= MAX_INTEGER:
            return 0
        count = out.size - _BINS - 1
        guide = out[count:]
        for edge in range(_BINS + 1):
            guide[edge] = inverse(edge / _BINS, plan)
        done = 0
        while done < count:
            u = unif_rand(state)
            value = guide[int(u * _BINS)]
            if value != guide[int(u * _BINS) + 1]:
                value = inverse(u, plan)
            out[done] = value
            done += int(value == value)
        return count

    return fill


def finished(out: Doubles, troubles: int, counts: bool) -> Value:
    """Counts are integers, unless one is too large; a failed one is NA."""
    if not troubles:
        return result(out.astype(np.int64) if counts else out)
    failed = np.isnan(out)
    if failed.any():
        warn("NAs produced")
    if not counts:
        return result(out)
    too_large = np.flatnonzero(out > MAX_INTEGER)
    if too_large.size:
        # R changes to doubles at the first large count, and later failures stay NaN.
        out[: too_large[0]][failed[: too_large[0]]] = NA
        return result(out)
    out[failed] = NA
    return result(labelled(out, storage="integer"))
