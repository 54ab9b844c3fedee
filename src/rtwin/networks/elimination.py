"""Variable elimination by buckets: Dechter (1999), Artificial Intelligence 113, 41-85.

Variables are numbers here, and a factor's scope lists the variable of each axis. A plan depends
only on the scopes, so one plan serves every question about the same variables.
"""

import functools
import heapq
import itertools
import math
import string
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from rtwin.core.arrays import Array
from rtwin.core.conditions import RError
from rtwin.networks.tables import MOST_CELLS

Scope = tuple[int, ...]

_MOST_OPERANDS = 8
# A plan with a step larger than this is worth an order made for its own question.
_SMALL = 4096
_UNDERFLOW = 1e-200


class Plan(NamedTuple):
    """Each step multiplies some factors, sums variables out, and appends the result to them."""

    steps: list[tuple[str, list[int]]]
    largest: int


def elimination_order(
    scopes: Sequence[Scope], sizes: Sequence[int], kept: Collection[int]
) -> list[int]:
    """Take next the variable that links the fewest new pairs, then that with the smallest table."""
    neighbours: dict[int, set[int]] = {}
    for scope in scopes:
        for variable in scope:
            neighbours.setdefault(variable, set()).update(scope)

    def cost(variable: int) -> tuple[float, int, int]:
        near = neighbours[variable]
        if len(near) > len(string.ascii_letters):
            return math.inf, len(near), variable
        fill = sum(len(near - neighbours[other]) for other in near)
        return fill, math.prod(sizes[other] for other in near), variable

    costs = {variable: cost(variable) for variable in neighbours if variable not in kept}
    queue, order = sorted(costs.values()), []
    while queue:
        entry = heapq.heappop(queue)
        if costs.get(variable := entry[2]) != entry:
            continue
        del costs[variable]
        order.append(variable)
        near = neighbours.pop(variable) - {variable}
        for other in near:
            neighbours[other] |= near
            neighbours[other].discard(variable)
        for other in near & costs.keys():
            costs[other] = cost(other)
            heapq.heappush(queue, costs[other])
    return order


@functools.lru_cache(maxsize=8192)
def _contraction(
    scopes: tuple[Scope, ...], removed: int, wanted: Scope | None
) -> tuple[str, Scope, Scope]:
    """The subscripts for einsum, the result's scope, and all the variables involved."""
    involved = tuple(dict.fromkeys(itertools.chain(*scopes)))
    result = tuple(v for v in involved if v != removed) if wanted is None else wanted
    letters = dict(zip(involved, itertools.cycle(string.ascii_letters)))
    words = ["".join([letters[variable] for variable in scope]) for scope in (*scopes, result)]
    return f"{','.join(words[:-1])}->{words[-1]}", result, involved


def _planned(
    given: Sequence[Scope], sizes: Sequence[int], kept: Scope, order: Sequence[int]
) -> Plan:
    last = len(order)
    place = {variable: i for i, variable in enumerate(order)} | dict.fromkeys(kept, last)
    scopes, steps, largest = list(given), [], 1
    buckets: dict[int, list[int]] = {}
    for factor, scope in enumerate(scopes):
        buckets.setdefault(min(map(place.__getitem__, scope), default=last), []).append(factor)

    def contract(factors: list[int], removed: int, wanted: Scope | None) -> int:
        nonlocal largest
        subscripts, scope, involved = _contraction(
            tuple([scopes[f] for f in factors]), removed, wanted
        )
        is_writable = len(involved) <= len(string.ascii_letters)
        cells = math.prod(map(sizes.__getitem__, involved)) if is_writable else 2 * MOST_CELLS
        largest = max(largest, cells)
        steps.append((subscripts, factors.copy()))
        scopes.append(scope)
        return len(scopes) - 1

    for i, variable in enumerate([*order, -1]):
        if (factors := buckets.get(i)) is None:
            continue
        while len(factors) > _MOST_OPERANDS:
            starts = range(0, len(factors), _MOST_OPERANDS)
            factors = [contract(factors[at : at + _MOST_OPERANDS], -1, None) for at in starts]
        made = contract(factors, variable, kept if i == last else None)
        buckets.setdefault(min(map(place.__getitem__, scopes[made]), default=last), []).append(made)
    return Plan(steps, largest)


def plan(
    scopes: Sequence[Scope], sizes: Sequence[int], kept: Scope, usual_order: Sequence[int]
) -> Plan:
    """How to sum the product of factors over every variable but the ``kept`` ones."""
    best = _planned(scopes, sizes, kept, usual_order)
    if best.largest > _SMALL:
        own = _planned(scopes, sizes, kept, elimination_order(scopes, sizes, kept))
        best = min(best, own, key=lambda candidate: candidate.largest)
    if best.largest > MOST_CELLS:
        raise RError(
            f"the exact answer needs a table of more than {MOST_CELLS} cells; "
            "ask about fewer variables at once, or estimate it from samples"
        )
    return best


def eliminate(steps: list[tuple[str, list[int]]], factors: list[Array]) -> Array:
    """Carry out a plan. The result is right up to a positive constant."""
    made = factors.copy()
    for subscripts, operands in steps:
        made.append(np.einsum(subscripts, *[made[i] for i in operands]))
    if made[-1].sum() > _UNDERFLOW:
        return made[-1]
    # Much evidence is very unlikely, so go again with more range, rescaling at each step.
    made = [np.asarray(factor, np.longdouble) for factor in factors]
    for subscripts, operands in steps:
        product = np.einsum(subscripts, *[made[i] for i in operands])
        made.append(product / (product.max() or 1))
    return np.asarray(made[-1], float)
