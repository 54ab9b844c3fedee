"""Agglomerative clustering.

Distances are updated by the formula of Lance and Williams (1967, Computer Journal 9), and each
cluster remembers its nearest later one (Murtagh 1985, Multidimensional Clustering Algorithms).
"""

import dataclasses
import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, Integers, labelled, named
from rtwin.core.conditions import RError, match_arg
from rtwin.core.direct_entry import DirectEntry, inlined
from rtwin.core.kernels import Entry, kernel
from rtwin.core.levels import public
from rtwin.core.missing import all_true
from rtwin.core.number_text import double_as_string
from rtwin.core.results import RResult
from rtwin.core.vectors import Value, VectorLike, as_doubles, largest_size
from rtwin.stats.multivariate.distances import distance_attributes

_METHODS = ("ward.D", "ward.D2", "single", "complete", "average", "mcquitty", "median", "centroid")


@inlined
def _place(n: int, i: int, j: int) -> int:
    low, high = min(i, j), max(i, j)
    return n * low - (low * (low + 1) >> 1) + high - low - 1


@inlined
def _joined(method: int, a: float, b: float, gap: float, na: float, nb: float, nk: float) -> float:
    """The distance to a union, from those (``a``, ``b``) to its parts, which are ``gap`` apart."""
    if method <= 1:
        return ((na + nk) * a + (nb + nk) * b - nk * gap) / (na + nb + nk)
    if method <= 3:
        return min(a, b) if method == 2 else max(a, b)
    if method == 4:
        return (na * a + nb * b) / (na + nb)
    if method <= 6:
        return (a + b - (gap / 2 if method == 6 else 0.0)) / 2
    return (na * a + nb * b - na * nb * gap / (na + nb)) / (na + nb)


@kernel
def _find_nearest(d: Doubles, sizes: Doubles, i: int, nearest: Integers, gaps: Doubles) -> None:
    row, later = d[_place(len(sizes), i, i + 1) :], sizes[i + 1 :]
    least = math.inf
    for j in range(len(later)):
        if row[j] < least and later[j]:
            nearest[i], least = i + 1 + j, row[j]
    gaps[i] = least


def _agglomerate(
    d: Doubles,
    sizes: Doubles,
    method: int,
    merge: Integers,
    heights: Doubles,
    nearest: Integers,
    gaps: Doubles,
    names: Integers,
) -> None:
    n = len(sizes)
    for i in range(n):
        _find_nearest(d, sizes, i, nearest, gaps)
    for step in range(n - 1):
        i, least = 0, gaps[0]
        for k in range(1, n):
            if gaps[k] < least:
                i, least = k, gaps[k]
        j, heights[step] = nearest[i], gaps[i]
        a, b = names[i], names[j]
        merge[step, 0], merge[step, 1] = (a, b) if max(a, b) < 0 else (min(a, b), max(a, b))
        names[i] = step + 1
        for k in range(n):
            if sizes[k] and k != i and k != j:
                at = _place(n, i, k)
                other = d[_place(n, j, k)]
                d[at] = _joined(method, d[at], other, heights[step], sizes[i], sizes[j], sizes[k])
                if k < i and d[at] < gaps[k]:
                    nearest[k], gaps[k] = i, d[at]
        sizes[i], sizes[j], gaps[j] = sizes[i] + sizes[j], 0.0, math.inf
        for k in range(n):
            if (k == i or nearest[k] == i or nearest[k] == j) and sizes[k]:
                _find_nearest(d, sizes, k, nearest, gaps)


_AGGLOMERATE = Entry(_agglomerate, cost=2e-5)


@dataclasses.dataclass(repr=False, eq=False)
class Hierarchy(RResult):
    """What `hclust` returns. In ``merge``, -i is observation i, and i the cluster of step i."""

    r_class = ("hclust",)
    field_names = ("merge", "height", "order", "labels", "method", "call", "dist.method")

    merge: Integers
    height: Doubles
    order: Integers
    labels: Array | None
    method: str
    call: str
    dist_method: str | None

    def console_lines(self, **_: Any) -> list[str]:
        distance = [f"Distance         : {self.dist_method} "] if self.dist_method else []
        lines = ["", "Call:", self.call, "", f"Cluster method   : {self.method} ", *distance]
        return [*lines, f"Number of objects: {len(self.order)} ", ""]


def _leaves(merge: list[list[int]]) -> Integers:
    order, pending = [], [len(merge)]
    while pending:
        if (node := pending.pop()) < 0:
            order.append(-node)
        else:
            pending += merge[node - 1][::-1]
    return np.array(order)


@public("close")
def hclust(
    d: Any, method: str | None = None, members: VectorLike = None, *, data_name: str = "d"
) -> Hierarchy:
    """Join the two nearest clusters again and again, from the result of `dist`.

    ``method`` is "complete" (the default), "single", "average", "ward.D", "ward.D2", "mcquitty",
    "median" or "centroid".
    """
    call = f"hclust(d = {data_name}" + (f', method = "{method}")' if method else ")")
    method, about = match_arg(method or "complete", _METHODS, "method"), distance_attributes(d)
    n, values = int(about["Size"]), np.array(d, float)
    sizes = np.ones(n) if members is None else as_doubles(members).copy()
    if n < 2:
        raise RError("must have n >= 2 objects to cluster")
    if len(sizes) != n or not all_true(sizes > 0):
        raise RError("invalid 'members': it needs a positive size for each object")
    if not all_true(np.isfinite(values)):
        raise RError("NA/NaN/Inf among the distances")
    merge, heights, is_squared = np.empty((n - 1, 2), np.int64), np.empty(n - 1), "2" in method
    if is_squared:
        values *= values
    scratch = np.zeros(n, np.int64), np.empty(n), np.arange(-1, -n - 1, -1)
    _AGGLOMERATE.run(values, sizes, _METHODS.index(method), merge, heights, *scratch)
    heights = np.sqrt(heights) if is_squared else heights
    order = _leaves(merge.tolist())
    return Hierarchy(merge, heights, order, about.get("Labels"), method, call, about.get("method"))


def _fill_groups(groups: Integers, merge: Integers, count: int, tops: Integers) -> None:
    """Each observation's cluster, numbered in order of appearance.

    ``merge`` is flat. ``tops``, 0 at first, has a place for each step and then each observation.
    """
    n = groups.size
    for step in range(n - count, 0, -1):
        top = tops[step] if tops[step] else step
        tops[merge[2 * step - 2]] = tops[merge[2 * step - 1]] = top
    found = 0
    for i in range(n):
        top = tops[-1 - i]
        # Once a cluster has its number, the place of its last step holds that, negated.
        if not top or tops[top] >= 0:
            found += 1
            tops[top] = -found
        groups[i] = -tops[top]


_FILL_GROUPS = DirectEntry(_fill_groups, "IIiI", cost=1e-6)


@public("bits")
def cutree(tree: Hierarchy, k: VectorLike = None, h: VectorLike = None) -> Value:
    """The cluster of each observation, when there are ``k`` or the tree is cut at height ``h``."""
    n = len(tree.order)
    if k is None and h is None:
        raise RError("either 'k' or 'h' must be specified")
    wanted = as_doubles(h if k is None else k)
    if k is None and (np.diff(tree.height) < 0).any():
        raise RError("the 'height' component of 'tree' is not sorted (increasingly)")
    counts = n - np.searchsorted(tree.height, wanted, "right") if k is None else wanted
    if not all(1 <= count <= n for count in counts.tolist()):
        raise RError(f"elements of 'k' must be between 1 and {n}")
    merge = np.asarray(tree.merge, np.int64).ravel()
    if merge.size != 2 * n - 2 or largest_size(merge) > n:
        raise RError("invalid 'tree' ('merge' component)")
    groups = np.empty((len(counts), n), np.int64)
    for row, count in enumerate(counts.tolist()):
        _FILL_GROUPS.run(groups[row], merge, int(count), np.zeros(2 * n + 1, np.int64))
    if len(groups) == 1:
        return named(groups[0], tree.labels)
    return labelled(groups.T, (tree.labels, map(double_as_string, wanted.tolist())))
