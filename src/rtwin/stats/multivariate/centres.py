"""k-means clustering, by the algorithm of Hartigan and Wong (1979, Applied Statistics 28)."""

import dataclasses
import math
from typing import Any

import numpy as np

from rtwin.base.elements import refuse
from rtwin.base.linear_algebra import matrix_labels, real_matrix
from rtwin.base.sums import colMeans
from rtwin.base.sums import sum as r_sum
from rtwin.core.arrays import Array, Doubles, Integers, labelled, named, string_array
from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.direct_entry import inlined
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.missing import all_true
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import Value, VectorLike, as_count, as_doubles, result, tiled
from rtwin.random.sampling import sample_int

_CONVERGED, _EMPTY, _OUT_OF_ROUNDS, _OUT_OF_STEPS = 0, 1, 2, 4
_STEPS_A_POINT = 50
_UNFINISHED = "Warning: did *not* converge in specified number of iterations"


@inlined
def _square(x: Doubles, i: int, centres: Doubles, c: int) -> float:
    total = 0.0
    for j in range(x.shape[1]):
        total += (x[i, j] - centres[c, j]) * (x[i, j] - centres[c, j])
    return total


@kernel
def _assign(x: Doubles, centres: Doubles, own: Integers, second: Integers) -> int:
    """Give each point its two nearest centres, and count the points whose nearest has changed."""
    changes = 0
    for i in range(len(x)):
        least, runner_up, before = math.inf, math.inf, own[i]
        for c in range(len(centres)):
            square = _square(x, i, centres, c)
            if square < least:
                second[i], own[i], runner_up, least = own[i], c, least, square
            elif square < runner_up:
                second[i], runner_up = c, square
        changes += own[i] != before
    return changes


@kernel
def _recentre(x: Doubles, centres: Doubles, own: Integers, sizes: Doubles) -> None:
    for c in range(len(centres)):
        sizes[c] = 0.0
        for j in range(x.shape[1]):
            centres[c, j] = 0.0
    for i in range(len(x)):
        sizes[own[i]] += 1
        for j in range(x.shape[1]):
            centres[own[i], j] += x[i, j]
    for c in range(len(centres)):
        for j in range(x.shape[1]):
            centres[c, j] /= sizes[c]


@kernel
def _move(x: Doubles, i: int, centres: Doubles, sizes: Doubles, old: int, new: int) -> None:
    for j in range(x.shape[1]):
        centres[old, j] = (centres[old, j] * sizes[old] - x[i, j]) / (sizes[old] - 1)
        centres[new, j] = (centres[new, j] * sizes[new] + x[i, j]) / (sizes[new] + 1)
    sizes[old], sizes[new] = sizes[old] - 1, sizes[new] + 1


@inlined
def _cost(x: Doubles, i: int, centres: Doubles, sizes: Doubles, c: int, change: int) -> float:
    """How much the sum of squares of a cluster changes when a point joins (1) or leaves (-1)."""
    return float(_square(x, i, centres, c) * (sizes[c] / (sizes[c] + change)))


@kernel
def _quick_transfers(
    x: Doubles, centres: Doubles, sizes: Doubles, own: Integers, second: Integers
) -> int:
    """Move points between their two best clusters until none gains. Count the moves, or give -1."""
    moves, calm, i = 0, 0, -1
    for _ in range(_STEPS_A_POINT * len(x) - 1):
        i = i + 1 if i + 1 < len(x) else 0
        old, new, calm = own[i], second[i], calm + 1
        if sizes[old] > 1 and (
            _cost(x, i, centres, sizes, new, 1) < _cost(x, i, centres, sizes, old, -1)
        ):
            _move(x, i, centres, sizes, old, new)
            own[i], second[i], moves, calm = new, old, moves + 1, 0
        if calm == len(x):
            return moves
    return -1


@kernel
def _best_transfer(
    x: Doubles, i: int, centres: Doubles, sizes: Doubles, own: Integers, second: Integers, live: Any
) -> bool:
    """Move a point to the cluster where it costs least. ``live`` clusters have changed of late."""
    old, new = own[i], second[i]
    least = _cost(x, i, centres, sizes, new, 1)
    for c in range(len(centres)):
        if c != old and c != second[i] and (i < live[old] or i < live[c]):
            cost = _cost(x, i, centres, sizes, c, 1)
            if cost < least:
                least, new = cost, c
    if least >= _cost(x, i, centres, sizes, old, -1):
        second[i] = new
        return False
    _move(x, i, centres, sizes, old, new)
    own[i], second[i] = new, old
    live[old] = live[new] = len(x) + i
    return True


def _hartigan_wong(
    x: Doubles,
    centres: Doubles,
    own: Integers,
    most: int,
    second: Integers,
    sizes: Doubles,
    live: Integers,
    before: Doubles,
) -> tuple[int, int]:
    n, k, calm = len(x), len(centres), 0
    _assign(x, centres, own, second)
    _recentre(x, centres, own, sizes)
    for c in range(k):
        live[c] = n
        if sizes[c] == 0:
            return 0, _EMPTY
    for rounds in range(1, most + 1):
        for i in range(n):
            calm += 1
            if sizes[own[i]] > 1 and _best_transfer(x, i, centres, sizes, own, second, live):
                calm = 0
            if calm == n:
                return rounds, _CONVERGED
        for c in range(k):
            for j in range(x.shape[1]):
                before[c, j] = centres[c, j]
        moves = _quick_transfers(x, centres, sizes, own, second)
        if moves < 0 or k == 2:
            return rounds, _OUT_OF_STEPS if moves < 0 else _CONVERGED
        calm = 0 if moves else calm
        for c in range(k):
            live[c] = n if _square(before, c, centres, c) > 0 else live[c] - n
    return most + 1, _OUT_OF_ROUNDS


def _lloyd(
    x: Doubles, centres: Doubles, own: Integers, most: int, second: Integers, sizes: Doubles
) -> tuple[int, int]:
    for rounds in range(1, most + 1):
        if not _assign(x, centres, own, second):
            return rounds, _CONVERGED
        _recentre(x, centres, own, sizes)
    return most + 1, _OUT_OF_ROUNDS


_HARTIGAN_WONG = Entry(_hartigan_wong, cost=1e-4)
_LLOYD = Entry(_lloyd, cost=5e-5)


@dataclasses.dataclass(repr=False, eq=False)
class Clustering(RResult):
    """What `kmeans` returns."""

    r_class = ("kmeans",)
    field_names = (
        *("cluster", "centers", "totss", "withinss", "tot.withinss"),
        *("betweenss", "size", "iter", "ifault"),
    )

    cluster: Array
    centers: Array
    totss: float
    withinss: Value
    tot_withinss: float
    betweenss: float
    size: Value
    iter: np.int64
    ifault: np.int64 | None

    def console_lines(self, **arguments: Any) -> list[str]:
        sizes = ", ".join(map(str, np.ravel(self.size)))
        share = 100 * self.betweenss / self.totss if self.totss else math.nan
        return [
            f"K-means clustering with {len(self.centers)} clusters of sizes {sizes}",
            *("", "Cluster means:", *console_lines(self.centers, **arguments)),
            *("", "Clustering vector:", *console_lines(self.cluster)),
            *("", "Within cluster sum of squares by cluster:"),
            *console_lines(self.withinss, **arguments),
            f" (between_SS / total_SS = {share:5.1f} %)",
            *("", "Available components:", "", *console_lines(string_array(self.field_names))),
            *[_UNFINISHED] * int(self.ifault == _OUT_OF_ROUNDS),
        ]


def _distinct(rows: Doubles) -> Doubles:
    firsts = np.sort(rows[:, 0])
    if all_true(firsts[1:] != firsts[:-1]):
        return rows
    return rows[np.sort(np.unique(rows, axis=0, return_index=True)[1])]


def _starts(x: Doubles, centers: VectorLike, count: int) -> list[Doubles]:
    if np.size(centers) > 1:
        given = np.array(real_matrix(centers, "centers", finite=True), order="C")
        if given.shape[1] != x.shape[1]:
            raise RError("must have same number of columns in 'x' and 'centers'")
        if len(_distinct(given)) < len(given):
            raise RError("initial centers are not distinct")
        return [given]

    def drawn(rows: Doubles) -> Doubles:
        if not 0 < k <= len(rows):
            raise RError("more cluster centers than distinct data points, or none")
        return np.asarray(rows[as_doubles(sample_int(len(rows), k)).astype(int) - 1])

    k = as_count(centers, "centers")
    if count == 1 and len(_distinct(start := drawn(x))) == k:
        return [start]
    distinct = _distinct(x)
    return [drawn(distinct) for _ in range(count)]


def _fit(x: Doubles, centres: Doubles, most: int, is_lloyd: bool) -> tuple[Any, ...]:
    own, k = np.full(len(x), -1), len(centres)
    shared = x, centres, own, most, np.zeros(len(x), np.int64), np.empty(k)
    if is_lloyd:
        rounds, fault = _LLOYD.run(*shared)
    else:
        rounds, fault = _HARTIGAN_WONG.run(*shared, np.empty(k, np.int64), np.empty(centres.shape))
    sizes = np.bincount(own, minlength=k)
    if fault == _EMPTY or not sizes.all():
        raise RError("empty cluster: try a better set of initial centers")
    if fault == _OUT_OF_ROUNDS:
        warn(f"did not converge in {most} iteration{'s' * (most > 1)}")
    elif fault == _OUT_OF_STEPS:
        warn(f"Quick-TRANSfer stage steps exceeded maximum (= {_STEPS_A_POINT * len(x)})")
    centres = (np.array([np.bincount(own, column, k) for column in x.T]) / sizes).T
    # Each algorithm adds the squares in its own order, which decides between equal starts.
    order: Any = "C" if is_lloyd else "F"
    owners = own.repeat(x.shape[1]) if is_lloyd else tiled(own, x.shape[1])
    within = np.bincount(owners, ((x - centres[own]) ** 2).ravel(order), k)
    return r_sum(within), own, centres, within, sizes, rounds, fault


@public("close")
def kmeans(
    x: Any,
    centers: VectorLike,
    iter_max: int = 10,
    nstart: int = 1,
    algorithm: str = "Hartigan-Wong",
) -> Clustering:
    """Cluster the rows around ``centers``: a matrix, or a number of rows to draw ``nstart`` times.

    ``algorithm`` may be "Lloyd", which is also called "Forgy".
    """
    algorithm = match_arg(algorithm, ("Hartigan-Wong", "Lloyd", "Forgy", "MacQueen"), "algorithm")
    refuse(algorithm=algorithm == "MacQueen")
    cells = np.ascontiguousarray(real_matrix(x, "x", finite=True))
    most, count = as_count(iter_max, "iter.max"), max(1, as_count(nstart, "nstart"))
    if not most:
        raise RError("'iter.max' must be positive")
    starts = _starts(cells, centers, count)
    is_lloyd = algorithm != "Hartigan-Wong" or len(starts[0]) == 1
    if not is_lloyd and len(starts[0]) >= len(cells):
        raise RError("number of cluster centres must lie between 1 and nrow(x)")
    fits = (_fit(cells, start, most, is_lloyd) for start in starts)
    best, own, centres, within, sizes, rounds, fault = min(fits, key=lambda fit: fit[0])
    total, (rows, columns) = r_sum((cells - colMeans(cells)) ** 2), matrix_labels(x)
    return Clustering(
        named(own + 1, rows),
        labelled(centres, ([str(c + 1) for c in range(len(centres))], columns)),
        *(total, result(within), best, total - best, result(sizes)),
        np.int64(1 if len(centres) == 1 else rounds),
        None if is_lloyd and not fault else np.int64(fault),
    )
