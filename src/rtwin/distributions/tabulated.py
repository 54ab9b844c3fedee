"""Symmetric distributions on 0, 1, ..., n that are computed whole and then looked up."""

import bisect
import functools
from collections.abc import Callable
from math import floor, inf, nan
from types import SimpleNamespace
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.vectors import Value
from rtwin.distributions.driver import Driver
from rtwin.distributions.tails import EPSILON, is_probability, to_tail


class Table:
    """The probabilities of a symmetric distribution, and their running sums."""

    def __init__(self, masses: Doubles, sums: Doubles) -> None:
        self.last = masses.size - 1
        # Position i + 1 is for the value i; the two ends are for all values outside.
        padded = np.concatenate([[0.0], masses, [0.0]])
        lower = np.concatenate([[0.0], sums[:-1], [1.0, 1.0]])
        upper = np.append(lower[-2::-1], 0.0)
        with np.errstate(divide="ignore"):
            self.masses = (padded, np.log(padded))
            self.tails = [
                (tail, np.where(tail < 0.5, np.log(tail), np.log1p(-other)))
                for tail, other in ((upper, lower), (lower, upper))
            ]
        self.sums = lower[1:-1]
        self.steps: Any = memoryview(self.sums)  # type: ignore[arg-type]


class _Lookup(Driver):
    """Each kind of look-up has a form for one number, because NumPy is slow on those."""

    def __init__(
        self,
        table_for: Callable[[float, float], Table | None],
        one: Callable[..., float],
        many: Callable[..., Doubles],
    ) -> None:
        self._table_for, self._many = table_for, many

        def run(x: float, a: float, b: float, c: float, lower_tail: bool, log_p: bool) -> float:
            table, x = table_for(a, b), float(x)
            if table is None or not -inf < x < inf:
                return nan
            return one(table, x, 1 if lower_tail else 0, 1 if log_p else 0)

        self.single = SimpleNamespace(run=run)

    def at_points(self, x: Doubles, rest: tuple[Any, ...]) -> tuple[Doubles, int]:
        a, b, _, lower_tail, log_p = rest
        table = self._table_for(a, b)
        if table is None:
            return np.full(x.size, nan), x.size
        with np.errstate(all="ignore"):
            out = self._many(table, x, bool(lower_tail), bool(log_p))
        out[np.isnan(x)] = nan
        return out, int(np.count_nonzero(np.isnan(out)))

    def at_rows(self, size: int, columns: list[Doubles], *flags: bool) -> tuple[Doubles, int]:
        x, a, b, _ = (np.broadcast_to(column, size) for column in columns)
        order = np.lexsort((a, b))
        changes = (a[order[1:]] != a[order[:-1]]) | (b[order[1:]] != b[order[:-1]])
        out = np.empty(size)
        for rows in np.split(order, np.flatnonzero(changes) + 1) if size else ():
            out[rows], _ = self.at_points(x[rows], (a[rows[0]], b[rows[0]], 0, *flags))
        return out, int(np.count_nonzero(np.isnan(out)))


def _place(table: Table, value: int) -> int:
    return 0 if value < 0 else value + 1 if value <= table.last else -1


def _places(table: Table, values: Doubles) -> Any:
    return np.fmin(np.fmax(values + 1, 0), table.last + 2).astype(np.int64)


def _mass(table: Table, x: float, lower_tail: int, log_scale: int) -> float:
    value = round(x)
    mass: float = table.masses[log_scale].item(
        _place(table, value) * (x >= 0 and abs(x - value) <= 1e-7)
    )
    return mass


def _masses(table: Table, x: Doubles, lower_tail: bool, log_scale: bool) -> Doubles:
    values = np.rint(x)
    values[(x < 0) | (abs(x - values) > 1e-7)] = -1
    masses: Doubles = table.masses[log_scale][_places(table, values)]
    return masses


def _tail(shift: float, table: Table, x: float, lower_tail: int, log_p: int) -> float:
    tail: float = table.tails[lower_tail][log_p].item(_place(table, floor(x + shift)))
    return tail


def _tails(shift: float, table: Table, x: Doubles, lower_tail: bool, log_p: bool) -> Doubles:
    tails: Doubles = table.tails[lower_tail][log_p][_places(table, np.floor(x + shift))]
    return tails


def _quantile(table: Table, p: float, lower_tail: bool, log_p: bool) -> float:
    if not is_probability(p, log_p):
        return nan
    lower = to_tail(p, lower_tail, log_p)
    return float(
        table.last if lower == 1 else bisect.bisect_left(table.steps, lower - 10 * EPSILON)
    )


def _quantiles(table: Table, p: Doubles, lower_tail: bool, log_p: bool) -> Doubles:
    if log_p:
        lower = np.exp(p) if lower_tail else -np.expm1(p)
    else:
        lower = p if lower_tail else 0.5 - p + 0.5
    out = table.sums.searchsorted(lower - 10 * EPSILON).astype(np.float64)
    out[lower == 1] = table.last
    out[~np.isfinite(p) | (p > 0 if log_p else (p < 0) | (p > 1))] = nan
    return out


def tabulated(
    table_for: Callable[[float, float], Table | None], *, shift: float
) -> tuple[Callable[..., Value], Callable[..., Value], Callable[..., Value]]:
    """The d, p and q functions, like `vectorised`. The p function sums up to ``x + shift``."""
    cached = functools.lru_cache(maxsize=64)(table_for)
    tail, tails = functools.partial(_tail, shift), functools.partial(_tails, shift)
    return (
        _Lookup(cached, _mass, _masses).caller(),
        _Lookup(cached, tail, tails).caller(),
        _Lookup(cached, _quantile, _quantiles).caller(),
    )
