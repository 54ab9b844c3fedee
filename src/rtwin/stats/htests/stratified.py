"""Independence within strata (Mantel and Haenszel 1959; Agresti 2002, sections 6.3 and 7.5)."""

import functools
import math
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import VectorLike, as_array, is_factor
from rtwin.distributions.chi_squared import pchisq
from rtwin.distributions.normal import pnorm, qnorm
from rtwin.stats.htests.fisher import FirstCell, odds_ratio_fields
from rtwin.stats.htests.htest import (
    Htest,
    checked_alternative,
    checked_probability,
    confidence_limits,
)
from rtwin.stats.htests.tables import checked_counts

_RATIO = "common odds ratio"


class _FirstCells(FirstCell):
    """The sum over the strata of each one's first count."""

    def __init__(self, strata: Integers) -> None:
        cells = list(map(FirstCell, strata))
        masses = functools.reduce(np.convolve, (np.exp(cell.log_masses) for cell in cells))
        self.count = sum(cell.count for cell in cells)
        self.support = sum(cell.support[0] for cell in cells) + np.arange(len(masses))
        with np.errstate(divide="ignore"):
            self.log_masses = np.log(masses)

    def null_tail(self, lower: bool) -> float:
        is_beyond = self.support <= self.count if lower else self.support >= self.count
        return float(np.exp(self.log_masses[is_beyond]).sum())


def _exact(strata: Doubles, alternative: str, level: float) -> dict[str, Any]:
    if (strata % 1).any():
        raise RError("the exact test needs whole counts")
    cells = _FirstCells(strata.astype(np.int64))
    return {
        "statistic": {"S": float(cells.count)},
        **odds_ratio_fields(cells, 1.0, alternative, level, _RATIO),
        "alternative": alternative,
        "method": "Exact conditional test of independence in 2 x 2 x k tables",
    }


def _departures(strata: Doubles) -> tuple[Doubles, Doubles]:
    """Counts less their expectations, without the last row and column; and their covariance."""
    departures: Any = 0
    covariance: Any = 0
    for table in strata:
        total, rows, columns = table.sum(), table.sum(axis=1)[:-1], table.sum(axis=0)[:-1]
        departures += (table[:-1, :-1] - np.outer(rows, columns) / total).ravel()
        spreads = [total * np.diag(sums) - np.outer(sums, sums) for sums in (rows, columns)]
        covariance += np.kron(*spreads) / (total * total * (total - 1))
    return departures, covariance


@np.errstate(all="ignore")
def _two_by_two(strata: Doubles, alternative: str, correct: bool, level: float) -> dict[str, Any]:
    (departure,), ((variance,),) = _departures(strata)
    correction = 0.5 if correct and abs(departure) >= 0.5 else 0
    statistic = float((abs(departure) - correction) ** 2 / variance)
    signed = math.copysign(math.sqrt(statistic), departure)
    (a, b), (c, d) = np.moveaxis(strata, 0, -1)
    total = a + b + c + d
    same, crossed, share = a * d / total, b * c / total, (a + d) / total
    up, down = same.sum(), crossed.sum()
    # Robins, Breslow and Greenland (1986), Biometrics 42, 311-323.
    mixed = (share @ crossed + (1 - share) @ same) / (up * down)
    error = np.sqrt((share @ same / up**2 + mixed + (1 - share) @ crossed / down**2) / 2)

    def limit(sign: int, tail: float) -> float:
        return float(up / down * np.exp(sign * qnorm(tail) * error))

    return {
        "statistic": {"Mantel-Haenszel X-squared": statistic},
        "parameter": {"df": 1.0},
        "p.value": pchisq(statistic, 1, lower_tail=False)
        if alternative == "two.sided"
        else pnorm(signed, lower_tail=alternative == "less"),
        "conf.int": confidence_limits(
            alternative, level, functools.partial(limit, 1), functools.partial(limit, -1), least=0
        ),
        "estimate": {_RATIO: float(up / down)},
        "null.value": {_RATIO: 1.0},
        "alternative": alternative,
        "method": f"Mantel-Haenszel chi-squared test with{'' if correction else 'out'} "
        "continuity correction",
    }


def _general(strata: Doubles) -> dict[str, Any]:
    departures, covariance = _departures(strata)
    if np.linalg.matrix_rank(covariance) < len(covariance):
        raise RError("the covariance of the counts is singular: a row or column may be empty")
    statistic = float(departures @ np.linalg.solve(covariance, departures))
    return {
        "statistic": {"Cochran-Mantel-Haenszel M^2": statistic},
        "parameter": {"df": float(len(departures))},
        "p.value": pchisq(statistic, len(departures), lower_tail=False),
        "method": "Cochran-Mantel-Haenszel test",
    }


@public("close")
def mantelhaen_test(
    x: VectorLike,
    y: VectorLike = None,
    z: VectorLike = None,
    alternative: str = "two.sided",
    correct: bool = True,
    exact: bool = False,
    conf_level: float = 0.95,
    *,
    data_name: str | None = None,
) -> Htest:
    """Test that two factors are independent within each level of a third, the table's last."""
    if is_factor(x) or as_array(x).ndim == 1:
        from rtwin.frames.factors import factor
        from rtwin.frames.tables import table

        if y is None or z is None:
            raise RError("if 'x' is not an array, 'y' and 'z' must be given")
        x, data_name = table(*map(factor, (x, y, z))), data_name or "x and y and z"
    counts = checked_counts(as_array(x))
    if counts.ndim != 3 or min(counts.shape) < 2:
        raise RError("'x' must be a 3-dimensional array, with each dimension >= 2")
    strata = np.moveaxis(counts, -1, 0)
    if (strata.sum(axis=(1, 2)) < 2).any():
        raise RError("sample size in each stratum must be > 1")
    side, level = checked_alternative(alternative), checked_probability(conf_level)
    if counts.shape[:2] != (2, 2):
        fields = _general(strata)
    else:
        fields = _exact(strata, side, level) if exact else _two_by_two(strata, side, correct, level)
    return Htest(fields | {"data.name": data_name or "x"})
