"""Kernels that choose positions with unequal probabilities. Results count from 1.

Williams (1964), Algorithm 232: Heapsort, CACM 7, 347-348, whose order of ties R's draws show.
Walker (1977), An efficient method for generating discrete random variables with general
distributions, ACM TOMS 3, 253-256, set up as in Ripley (1987), Stochastic Simulation, 3.13B.
Fenwick (1994), A new data structure for cumulative frequency tables, Softw. Pract. Exp. 24.
"""

from math import inf

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.kernels import kernel
from rtwin.random.indices import unif_index
from rtwin.random.stream import ROUNDING, SAMPLE_KIND, unif_rand

_ALIASES_ABOVE = 200
_SHORT = 32


@kernel
def normalise(weights: Doubles, out: Doubles) -> int:
    """Scale weights to sum to 1. Gives how many are positive; -1 for NA, -2 for a negative one."""
    total, positive = 0.0, 0
    for weight in weights:
        if not 0 <= weight < inf:
            return -2 if -inf < weight < 0 else -1
        total += weight
        positive += weight > 0
    for i in range(out.size):
        out[i] = weights[i] / total
    return positive


@kernel
def _sift(p: Doubles, items: Integers, root: int, end: int) -> None:
    value, item = p[root], items[root]
    child = 2 * root + 1
    while child < end:
        if child + 1 < end:
            child += int(p[child] > p[child + 1])
        if not value > p[child]:
            break
        p[root], items[root] = p[child], items[child]
        root, child = child, 2 * child + 1
    p[root], items[root] = value, item


@kernel
def _sort_descending(p: Doubles, items: Integers) -> None:
    for i in range(p.size):
        items[i] = i + 1
    for root in range(p.size // 2 - 1, -1, -1):
        _sift(p, items, root, p.size)
    for end in range(p.size - 1, 0, -1):
        p[0], p[end] = p[end], p[0]
        items[0], items[end] = items[end], items[0]
        _sift(p, items, 0, end)


@kernel
def weighted_with_replacement(state: Doubles, out: Integers, p: Doubles, work: Integers) -> None:
    """``p`` is overwritten, and ``work`` is twice as long."""
    likely = 0
    for i in range(p.size):
        likely += p.size * p[i] > 0.1
    if likely > _ALIASES_ABOVE:
        _by_aliases(state, out, p, work[: p.size], work[p.size :])
        return
    _sort_descending(p, work)
    for i in range(1, p.size):
        p[i] += p[i - 1]
    for i in range(out.size):
        u = unif_rand(state)
        place, span = 0, p.size
        while span > 1:
            half = span >> 1
            place += half * int(p[place + half - 1] < u)
            span -= half
        out[i] = work[place]


@kernel
def _by_aliases(
    state: Doubles, out: Integers, q: Doubles, order: Integers, alias: Integers
) -> None:
    n = q.size
    poor, rich = 0, n
    for i in range(n):
        q[i] *= n
        alias[i] = i
        if q[i] < 1:
            order[poor] = i
            poor += 1
        else:
            rich -= 1
            order[rich] = i
    for k in range(n - 1 if poor else 0):
        if rich >= n:
            break
        taker, giver = order[k], order[rich]
        alias[taker] = giver
        q[giver] += q[taker] - 1
        rich += int(q[giver] < 1)
    for i in range(out.size):
        if state[SAMPLE_KIND] == ROUNDING:
            u = unif_rand(state) * n
            k = int(u)
        else:
            k = unif_index(state, n)
            u = unif_rand(state) + k
        out[i] = (k if u < q[k] + k else alias[k]) + 1


@kernel
def weighted_without_replacement(
    state: Doubles, out: Integers, p: Doubles, items: Integers, tree: Doubles
) -> None:
    """R adds up the remaining weights from the largest, for each draw.

    A tree of partial sums finds the same item in log(n) steps, unless the target is within
    rounding error of a boundary. ``p`` is overwritten, and the other two are at least as long.
    """
    n = p.size
    _sort_descending(p, items)
    for i in range(n):
        tree[i] = p[i]
    for i in range(n):
        if i | (i + 1) < n:
            tree[i | (i + 1)] += tree[i]
    remaining = 1.0
    for i in range(out.size):
        target = remaining * unif_rand(state)
        place = _place_in_tree(p, tree, target) if n > _SHORT else -1
        if place < 0:
            place = _place_by_adding(p, items, target)
        out[i], weight = items[place], p[place]
        remaining -= weight
        items[place], p[place] = 0, 0.0
        while place < n:
            tree[place] -= weight
            place |= place + 1


@kernel
def _place_in_tree(p: Doubles, tree: Doubles, target: float) -> int:
    place, step = 0, 1
    while 2 * step <= p.size:
        step *= 2
    while step:
        if place + step <= p.size and tree[place + step - 1] < target:
            place += step
            target -= tree[place - 1]
        step >>= 1
    error = 2.3e-16 * (p.size + 64)
    return place if place < p.size and error < target < p[place] - error else -1


@kernel
def _place_by_adding(p: Doubles, items: Integers, target: float) -> int:
    total, last = 0.0, 0
    for place in range(p.size):
        if items[place]:
            total += p[place]
            last = place
            if target <= total:
                break
    return last
