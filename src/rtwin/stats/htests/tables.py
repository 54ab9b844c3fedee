"""Contingency tables: from the user's arguments, and at random with given margins."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from rtwin.core.arrays import Array, Doubles, Integers, labelled
from rtwin.core.conditions import RError
from rtwin.core.kernels import Entry, kernel
from rtwin.core.primitives import exp
from rtwin.core.vectors import MAX_INTEGER, VectorLike, as_array, as_count, is_factor
from rtwin.random.stream import STREAM, unif_rand
from rtwin.stats.htests.samples import coded_groups

_CELLS_IN_A_BATCH = 2**18
_LARGEST_TOTAL = 10**8


def cross_table(x: VectorLike, y: VectorLike, data_name: str, *, drop: bool = True) -> Array:
    """The table of the complete pairs. Unless ``drop``, a factor keeps its unused levels."""
    from rtwin.frames.coding import cell_codes

    rows, columns = coded_groups(x), coded_groups(y)
    if len(rows.codes) != len(columns.codes):
        raise RError("'x' and 'y' must have the same length")
    cells, shape = cell_codes((rows, columns))
    counts = np.bincount(cells + 1, minlength=math.prod(shape) + 1)[1:].reshape(shape, order="F")
    dimnames = rows.levels, columns.levels
    if not counts.all():
        used_rows = counts.any(axis=1) | (is_factor(x) and not drop)
        used_columns = counts.any(axis=0) | (is_factor(y) and not drop)
        counts = counts[used_rows][:, used_columns]
        dimnames = rows.levels[used_rows], columns.levels[used_columns]
    if min(counts.shape) < 2:
        raise RError("'x' and 'y' must have at least 2 levels")
    titles = [title if len(title) <= 30 else "" for title in data_name.partition(" and ")[::2]]
    return labelled(counts, dimnames, axis_names=titles, r_class="table")


def checked_counts(x: Array) -> Doubles:
    """The entries of a table as plain doubles."""
    if x.dtype.kind not in "bif":
        raise RError("all entries of 'x' must be counts; to tabulate two vectors, give 'y' too")
    counts = np.asarray(x, float)
    if counts.size and not 0 <= counts.min() <= counts.max() < math.inf:
        raise RError("all entries of 'x' must be nonnegative and finite")
    return counts


def two_way_table(x: VectorLike, y: VectorLike, data_name: str | None) -> tuple[Doubles, str]:
    """The counts of a matrix, or of two vectors, and their name."""
    if not is_factor(x) and (table := as_array(x)).ndim == 2:
        return checked_counts(table), data_name or "x"
    if y is None:
        raise RError("if 'x' is not a matrix, 'y' must be given")
    return np.asarray(cross_table(x, y, "", drop=False), float), data_name or "x and y"


def log_factorials(largest: int) -> Doubles:
    """The logarithms of 0! to ``largest``!."""
    if largest > _LARGEST_TOTAL:
        raise RError(f"the table's total is above {_LARGEST_TOTAL}, the limit for this method")
    logs = np.arange(largest + 1.0)
    logs[0] = 1
    np.log(logs, out=logs)
    return logs.cumsum()


@kernel
def _random_cell(state: Doubles, logs: Doubles, row: int, column: int, total: int) -> int:
    """A hypergeometric count, found by stepping outwards from its mean to either side in turn."""
    rest = total - row - column
    start = int(row * (column / total) + 0.5)
    margins = logs[row] + logs[total - row] + logs[total - column] + logs[column]
    cells = logs[start] + logs[column - start] + logs[row - start] + logs[rest + start]
    first, uniform = exp(margins - cells - logs[total]), unif_rand(state)
    while True:
        up = down = start
        reached = above = below = first
        while reached < uniform and (up < min(row, column) or down > max(0, -rest)):
            if up < min(row, column):
                above *= (column - up) * (row - up) / ((up + 1.0) * (rest + up + 1))
                up, reached = up + 1, reached + above
                if reached >= uniform:
                    return up
            if down > max(0, -rest):
                below *= down * (rest + down) / ((column - down + 1.0) * (row - down + 1))
                down, reached = down - 1, reached + below
        if reached >= uniform:
            return down
        uniform = reached * unif_rand(state)


def _fill_tables(
    state: Doubles, logs: Doubles, rows: Integers, columns: Integers, out: Integers
) -> None:
    """Patefield (1981), algorithm AS 159, Applied Statistics 30, 91-97."""
    last_row, last_column = rows.size - 1, columns.size - 1
    for table in out:
        for j in range(columns.size):
            table[last_row, j] = columns[j]
        total = logs.size - 1
        for i in range(last_row):
            in_row, in_block = rows[i], total
            for j in range(last_column):
                in_column = table[last_row, j]
                count = _random_cell(state, logs, in_row, in_column, in_block) if in_block else 0
                table[i, j], table[last_row, j] = count, in_column - count
                in_row, in_block = in_row - count, in_block - in_column
            table[i, last_column] = in_row
            table[last_row, last_column] -= in_row
            total -= rows[i]


_FILL_TABLES = Entry(_fill_tables, cost=5e-6)


def batch_sizes(replicates: int, cells: int) -> Iterator[int]:
    """The replicates in batches that keep memory small."""
    most = max(1, _CELLS_IN_A_BATCH // cells)
    return (min(most, replicates - done) for done in range(0, replicates, most))


def checked_replicates(B: int) -> int:
    """The number of replicates of a Monte Carlo test."""
    if not 1 <= (count := as_count(B, "B")) <= MAX_INTEGER:
        raise RError(f"'B' must be from 1 to {MAX_INTEGER}")
    return count


def simulated_p(
    row_sums: Array, column_sums: Array, replicates: int, is_extreme: Callable[[Integers], Array]
) -> float:
    """The share of extreme tables among the observed one and random ones with its margins."""
    rows, columns = row_sums.astype(np.int64), column_sums.astype(np.int64)
    if rows.sum() != columns.sum():
        raise RError("a simulated p-value needs whole counts")
    logs, extreme = log_factorials(int(rows.sum())), 0
    for size in batch_sizes(replicates, rows.size * columns.size):
        tables = np.empty((size, rows.size, columns.size), np.int64)
        with STREAM.lock:
            if STREAM.interceptor is not None:
                STREAM.interceptor("r2dtable", size, rows, columns)
            _FILL_TABLES.run(STREAM.state, logs, rows, columns, tables)
        extreme += int(np.count_nonzero(is_extreme(tables)))
    return (1 + extreme) / (replicates + 1)
