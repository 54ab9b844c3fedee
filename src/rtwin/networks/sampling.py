"""Forward sampling: each node, after its parents, by inverting one uniform of R's stream."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Array, Doubles, Integers
from rtwin.core.kernels import Entry
from rtwin.networks.tables import Table
from rtwin.random.stream import STREAM

_UNIFORMS_IN_A_BATCH = 2**14


def cut_points(table: Table) -> Doubles:
    """For each row, where a uniform passes from one state to the next; exactly 1 after the last."""
    totals = table.chances.cumsum(axis=-1)
    cuts: Doubles = totals[..., :-1] / totals[..., -1:]
    return cuts


def _draw(
    uniforms: Doubles,
    cuts: Doubles,
    nodes: Integers,
    arcs: Integers,
    first: int,
    codes: Array,
    rows: Array,
) -> None:
    """Fill ``codes`` from column ``first`` on.

    A node's row holds its first cut, its cuts for each state of the parents, and the range of its
    arcs. An arc's row holds the parent and its stride among the cuts.
    """
    count = len(uniforms)
    for node in range(len(nodes)):
        for i in range(count):
            rows[i] = nodes[node, 0]
        for arc in range(nodes[node, 2], nodes[node, 3]):
            parent, stride = codes[arcs[arc, 0], first:], arcs[arc, 1]
            for i in range(count):
                rows[i] += stride * parent[i]
        own = codes[node, first:]
        for cut in range(nodes[node, 1]):
            column = cuts[cut:]
            for i in range(count):
                own[i] += uniforms[i, node] >= column[rows[i]]


_DRAW = Entry(_draw, cost=2e-6)


class Sampler:
    """The tables of a net, laid out for the kernel."""

    def __init__(self, tables: Sequence[Table], parents: Sequence[Sequence[int]]) -> None:
        cuts = [cut_points(table) for table in tables]
        nodes, start = [], 0
        arcs: list[tuple[int, int]] = []
        for own, members in zip(cuts, parents, strict=True):
            nodes.append((start, own.shape[-1], len(arcs), len(arcs) + len(members)))
            arcs += [
                (parent, int(np.prod(own.shape[axis:]))) for axis, parent in enumerate(members, 1)
            ]
            start += own.size
        self._layout = (
            np.concatenate([own.ravel() for own in cuts]),
            np.array(nodes, np.int64),
            np.array(arcs, np.int64).reshape(-1, 2),
        )
        self._code_type = np.int8 if max(len(table.states) for table in tables) < 127 else np.int32

    def codes(self, count: int) -> Array:
        """For each node, the position of its state in each of ``count`` samples."""
        width = len(self._layout[1])
        codes, batch = (
            np.zeros((width, count), self._code_type),
            max(16, _UNIFORMS_IN_A_BATCH // width),
        )
        rows, draw = (
            np.empty(batch, np.uint32 if self._layout[0].size < 2**32 else np.int64),
            _DRAW.for_size(codes.size),
        )
        with STREAM.lock:
            if STREAM.interceptor is not None:
                STREAM.interceptor("BayesNet.sample")
            for first in range(0, count, batch):
                uniforms = STREAM.uniforms(min(batch, count - first) * width).reshape(-1, width)
                draw(uniforms, *self._layout, first, codes, rows)
        return codes


def as_column(codes: Array, table: Table) -> Any:
    """Sampled states as a column: logical, numeric, or else a factor."""
    import pandas as pd

    if table.labels == ("FALSE", "TRUE") and table.states == (False, True):
        return codes.astype(bool)
    if all(isinstance(state, int | float) for state in table.states):
        return np.array(table.states).take(codes)
    dtype = pd.CategoricalDtype(list(table.labels))
    return pd.Categorical.from_codes(codes, dtype=dtype, validate=False)
