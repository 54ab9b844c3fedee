"""Fisher's exact p-value for a larger table: Mehta and Patel (1983), JASA 78, 427-434.

A table is a path through a network. A node is what remains of the row sums, in order of size, and
an edge fills one column. A path's score, the sum of log(count!), rises as its probability falls.
"""

import math
from typing import NamedTuple

import numpy as np

from rtwin.core.arrays import Array, Doubles, Integers
from rtwin.core.conditions import RError
from rtwin.stats.htests.tables import log_factorials

_MOST_BRANCHES = 12_000_000
_EDGES_WORTH_A_SORT = 500
_TIE = 1e-7
_TOO_LARGE = "the table is too large for the exact test; use simulate_p_value=True"


class _Layer(NamedTuple):
    """The edges that fill one column; those from node i run from ``starts[i]`` to the next."""

    starts: Integers
    scores: Doubles
    chances: Doubles  # given the node that they leave
    targets: Integers


def _runs(firsts: Array, lengths: Array) -> tuple[Integers, Integers]:
    """The runs of consecutive numbers joined together, and which run each number is in."""
    if lengths.sum() > _MOST_BRANCHES:
        raise RError(_TOO_LARGE)
    owners = np.arange(lengths.size).repeat(lengths)
    return np.arange(owners.size) + (firsts + lengths - lengths.cumsum())[owners], owners


def _layer(nodes: Integers, column: int, logs: Doubles, is_last: bool) -> tuple[_Layer, Integers]:
    """Every way to fill a column from each node, and the nodes that this leads to.

    The last layer takes in the final column too, which is forced.
    """
    total = int(nodes[0].sum())
    below = total - nodes.cumsum(axis=1)
    sources, to_place = np.arange(len(nodes)), np.full(len(nodes), column)
    used, unused = np.zeros(len(nodes)), np.zeros(len(nodes))
    remains: list[Array] = []
    for row in range(nodes.shape[1]):
        counts, available = to_place, nodes[:, row][sources]
        if row < nodes.shape[1] - 1:
            least = np.maximum(to_place - below[:, row][sources], 0)
            counts, owners = _runs(least, np.minimum(to_place, available) - least + 1)
            sources, available, to_place = (
                sources[owners],
                available[owners],
                to_place[owners] - counts,
            )
            used, unused, remains = used[owners], unused[owners], [r[owners] for r in remains]
        used += logs[counts]
        unused += logs[available - counts]
        if not is_last:
            remains.append((available - counts).astype(np.int32))
    margins = logs[nodes].sum(axis=1) + (logs[column] + logs[total - column] - logs[total])
    chances = np.exp(margins[sources] - used - unused)
    starts = sources.searchsorted(np.arange(len(nodes) + 1))
    if is_last:
        return _Layer(starts, used + unused, chances, np.zeros(used.size, np.int64)), nodes[:1] * 0
    following = np.sort(np.array(remains).T, axis=1)
    keys = np.ravel_multi_index(tuple(following.T), tuple(following.max(axis=0) + 1))
    _, firsts, targets = np.unique(keys, return_index=True, return_inverse=True)
    return _Layer(starts, used, chances, targets), following[firsts].astype(np.int64)


def _merged(nodes: Integers, scores: Doubles, masses: Doubles) -> tuple[Integers, Doubles, Doubles]:
    """The paths in order of node, with those of one node and one score joined."""
    order = scores.argsort()
    order = order[nodes[order].argsort(kind="stable")]
    nodes, scores = nodes[order], scores[order]
    differs = (nodes[1:] != nodes[:-1]) | (scores[1:] - scores[:-1] > 1e-10)
    firsts = np.concatenate(((True,), differs)).nonzero()[0]
    return nodes[firsts], scores[firsts], np.add.reduceat(masses[order], firsts)


def _finishing_mass(layer: _Layer, nodes: Integers, needed: Doubles, masses: Doubles) -> float:
    """The probability of the paths that gain the score they need in the last layer."""
    lengths = (layer.starts[1:] - layer.starts[:-1])[nodes]
    if lengths.sum() <= _EDGES_WORTH_A_SORT * layer.starts.size:
        ends, owners = _runs(layer.starts[nodes], lengths)
        gains = layer.scores[ends] >= needed[owners]
        return float((layer.chances[ends] * masses[owners])[gains].sum())
    total, bounds = 0.0, nodes.searchsorted(np.arange(layer.starts.size)).tolist()
    for node in range(layer.starts.size - 1):
        edges, paths = slice(*layer.starts[node : node + 2]), slice(*bounds[node : node + 2])
        order = layer.scores[edges].argsort()
        tails = np.concatenate(((0.0,), layer.chances[edges][order[::-1]])).cumsum()
        short = layer.scores[edges][order].searchsorted(needed[paths])
        total += float(tails[order.size - short].dot(masses[paths]))
    return total


def _least_score(nodes: Integers, columns: Integers, logs: Doubles) -> Doubles:
    """For each node, a lower bound on the score still to come.

    It is the Lagrangian dual of the problem with these margins, at the expected counts.
    """
    expected = np.multiply.outer(nodes, columns / columns.sum()).reshape(len(nodes), -1)
    whole = expected.astype(np.int64)
    terms: Doubles = logs[whole] + (expected - whole) * np.log(np.maximum(expected, 1e-300))
    return np.asarray(terms.sum(axis=1))


def _without_repeats(layer: _Layer, count: int) -> _Layer:
    """Join the edges that differ only in which of two equal rows takes which count."""
    ends = np.arange(layer.starts.size) * count
    keys = ends[:-1].repeat(np.diff(layer.starts)) + layer.targets
    keys, scores, chances = _merged(keys, layer.scores, layer.chances)
    return _Layer(keys.searchsorted(ends), scores, chances, keys % count)


def network_p(table: Integers) -> float:
    """The probability of the tables with these margins that are no more likely than this one."""
    table = table.T if len(table) > table.shape[1] else table
    rows, columns = np.sort(table.sum(axis=1)), np.sort(table.sum(axis=0))
    if math.prod((rows + 1).tolist()) >= 2**63:
        raise RError(_TOO_LARGE)
    logs, states, p = log_factorials(int(rows.sum())), rows[np.newaxis], 0.0
    # Each open path: where it stands, the score that it still needs, and its probability.
    nodes, needed, masses = np.zeros(1, np.int64), logs[table].sum().reshape(1) - _TIE, np.ones(1)
    for filled, column in enumerate(columns[:-2].tolist(), 1):
        layer, states = _layer(states, column, logs, False)
        if nodes.size > 2 * (layer.starts.size - 1):
            layer = _without_repeats(layer, len(states))
        edges, paths = _runs(layer.starts[nodes], np.diff(layer.starts)[nodes])
        nodes, needed = layer.targets[edges], needed[paths] - layer.scores[edges]
        masses = masses[paths] * layer.chances[edges]
        is_sure = needed <= _least_score(states, columns[filled:], logs)[nodes]
        p += float(masses[is_sure].sum())
        most = np.minimum(logs[states].sum(axis=1), logs[columns[filled:]].sum())
        is_open = ~is_sure & (needed <= most[nodes])
        if not is_open.any():
            return min(p, 1.0)
        nodes, needed, masses = _merged(nodes[is_open], needed[is_open], masses[is_open])
        is_new = np.concatenate(((True,), nodes[1:] != nodes[:-1]))
        states, nodes = states[nodes[is_new]], is_new.cumsum() - 1
    layer, _ = _layer(states, int(columns[-2]), logs, True)
    return min(p + _finishing_mass(layer, nodes, needed, masses), 1.0)
