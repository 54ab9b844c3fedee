"""Fisher's exact test (1935, JRSS 98, 39-82), with the conditional estimate of the odds ratio."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError, warn
from rtwin.core.levels import public
from rtwin.core.number_text import format_double
from rtwin.core.vectors import MAX_INTEGER, VectorLike
from rtwin.distributions.hypergeometric import dhyper, phyper
from rtwin.stats.htests.fisher_network import network_p
from rtwin.stats.htests.htest import (
    Htest,
    checked_alternative,
    checked_number,
    checked_probability,
    confidence_limits,
    simulated_note,
)
from rtwin.stats.htests.proportions import AS_LIKELY
from rtwin.stats.htests.tables import checked_replicates, log_factorials, simulated_p, two_way_table
from rtwin.stats.numerics.brent import root_of
from rtwin.stats.numerics.callbacks import EPSILON

_METHOD = "Fisher's Exact Test for Count Data"


class FirstCell:
    """The distribution of a 2 x 2 table's first count, given the margins and an odds ratio."""

    def __init__(self, table: Integers) -> None:
        (self.count, b), (c, d) = table.tolist()
        self._urn = self.count + c, b + d, self.count + b
        self.support = np.arange(max(0.0, self.count - d), self.count + min(b, c) + 1.0)
        self.log_masses = np.atleast_1d(dhyper(self.support, *self._urn, log=True))

    @functools.cached_property
    def _at(self) -> int:
        return int(self.count - self.support[0])

    def null_tail(self, lower: bool) -> float:
        return float(phyper(self.count - (not lower), *self._urn, lower_tail=lower))

    def _weights(self, odds: float) -> Doubles:
        if not 0 < odds < math.inf:
            return np.asarray(self.support == self.support[-1 if odds else 0], float)
        logs = self.log_masses + math.log(odds) * self.support
        logs -= logs[logs.argmax()]
        weights: Doubles = np.exp(logs, out=logs)
        return weights

    def mean(self, odds: float) -> float:
        weights = self._weights(odds)
        return float(weights.dot(self.support) / np.add.reduce(weights))

    def tail(self, odds: float, lower: bool) -> float:
        if odds == 1:
            return self.null_tail(lower)
        weights = self._weights(odds)
        part = weights[: self._at + 1] if lower else weights[self._at :]
        return float(np.add.reduce(part) / np.add.reduce(weights))

    def two_sided(self, odds: float) -> float:
        weights = self._weights(odds)
        return float(weights[weights <= weights[self._at] * AS_LIKELY].sum() / weights.sum())


def _odds_where_zero(rising: Callable[[float], float]) -> float:
    """Solve for the odds ratio between 0 and 1, or else for its inverse, as R does."""
    at_one = rising(1.0)
    if at_one > 0:
        return root_of(rising, 0.0, 1.0)
    return 1 / root_of(lambda inverse: rising(1 / inverse), EPSILON, 1.0) if at_one else 1.0


def odds_ratio_fields(
    cell: FirstCell, odds: float, alternative: str, level: float | None, name: str = "odds ratio"
) -> dict[str, Any]:
    """The conditional test, interval and estimate."""
    is_least, is_most = cell.count == cell.support[0], cell.count == cell.support[-1]

    def lower(tail: float) -> float:
        return 0.0 if is_least else _odds_where_zero(lambda t: cell.tail(t, False) - tail)

    def upper(tail: float) -> float:
        return math.inf if is_most else _odds_where_zero(lambda t: tail - cell.tail(t, True))

    def estimate() -> dict[str, float]:
        if is_least or is_most:
            return {name: 0.0 if is_least else math.inf}
        return {name: _odds_where_zero(lambda t: cell.mean(t) - cell.count)}

    is_two_sided = alternative == "two.sided"
    return {
        "p.value": cell.two_sided(odds) if is_two_sided else cell.tail(odds, alternative == "less"),
        "conf.int": level
        and (lambda: confidence_limits(alternative, level, lower, upper, least=0)),
        "estimate": estimate,
        "null.value": {name: odds},
    }


def _larger_p(table: Integers, replicates: int) -> float:
    table = table[table.any(axis=1)][:, table.any(axis=0)]
    if min(table.shape) < 2:
        if replicates:
            raise RError("need 2 or more non-zero row and column marginals")
        return 1.0
    if not replicates:
        return network_p(table)
    logs = log_factorials(int(table.sum()))
    least = logs[table].sum() / (1 + 64 * EPSILON)

    def is_as_rare(tables: Integers) -> Any:
        return logs[tables].reshape(len(tables), -1).sum(axis=1) >= least

    return simulated_p(table.sum(axis=1), table.sum(axis=0), replicates, is_as_rare)


def _whole_counts(counts: Doubles) -> Integers:
    if min(counts.shape) < 2:
        raise RError("'x' must have at least 2 rows and columns")
    if counts.max() > MAX_INTEGER:
        raise RError("'x' has entries too large to be integer")
    table: Integers = np.rint(counts).astype(np.int64)
    if (changed := table != counts).any():
        change = np.abs(table - counts)[changed].sum() / counts[changed].sum()
        if change > 1.5e-8:
            reason = f"Mean relative difference: {format_double(change)}"
            warn(f"'x' has been rounded to integer: {reason}")
    return table


@public("close")
def fisher_test(
    x: VectorLike,
    y: VectorLike = None,
    workspace: int = 200000,
    hybrid: bool = False,
    *,
    or_: float = 1,
    alternative: str = "two.sided",
    conf_int: bool = True,
    conf_level: float = 0.95,
    simulate_p_value: bool = False,
    B: int = 2000,
    data_name: str | None = None,
) -> Htest:
    """Fisher's exact test of independence in a table, or in the table of two factors.

    For a 2 x 2 table it also estimates the odds ratio. ``workspace`` never changes R's answer,
    and is not needed here: memory is taken as the table requires, up to a fixed limit.
    """
    counts, name = two_way_table(x, y, data_name)
    table, method = _whole_counts(counts), _METHOD
    if hybrid:
        raise RError("'hybrid' is not implemented; the exact test is the default")
    if table.shape == (2, 2):
        alternative, odds = checked_alternative(alternative), checked_number(or_, "or")
        if odds < 0:
            raise RError("'or' must be a single number between 0 and Inf")
        if not 0 < (level := checked_probability(conf_level)) < 1:
            raise RError("'conf.level' must be a single number between 0 and 1")
        fields = odds_ratio_fields(FirstCell(table), odds, alternative, level if conf_int else None)
    else:
        replicates = checked_replicates(B) if simulate_p_value else 0
        method += simulated_note(replicates) if replicates else ""
        fields = {"p.value": _larger_p(table, replicates)}
    return Htest({**fields, "alternative": alternative, "method": method, "data.name": name})
