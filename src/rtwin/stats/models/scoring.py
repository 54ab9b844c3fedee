"""Iteratively reweighted least squares (McCullagh and Nelder 1989, section 2.5; ``?glm``)."""

import dataclasses
import math
import sys
from typing import NamedTuple

import numpy as np

from rtwin.base.householder import Decomposition
from rtwin.base.products import inner, thin_product
from rtwin.core.arrays import Array, Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.missing import NA
from rtwin.stats.families import LINKS, VARIANCES, Family
from rtwin.stats.models.arithmetic import total

_NEAR_EDGE = 10 * sys.float_info.epsilon


@dataclasses.dataclass(frozen=True, slots=True)
class Problem:
    """All that a fit needs but its design matrix."""

    family: Family
    y: Doubles
    weights: Doubles
    offset: Doubles | None
    first_means: Doubles
    epsilon: float = 1e-8
    maxit: int = 25

    def deviance(self, mu: Doubles) -> float:
        return total(self.weights * VARIANCES[self.family.varfun].unit_deviance(self.y, mu))


class Point(NamedTuple):
    """Coefficients, with 0 for the aliased, and what follows from them."""

    estimates: Doubles | None
    eta: Doubles
    mu: Doubles
    deviance: float


@dataclasses.dataclass(slots=True)
class Scored:
    """The end of the iterations. The decomposition and weights are those of the last step."""

    estimates: Doubles
    eta: Doubles
    mu: Doubles
    deviance: float
    decomposition: Decomposition
    effects: Doubles
    roots: Doubles  # of the working weights of the rows used
    used: Array | None
    iterations: int
    converged: bool
    boundary: bool


class _Scorer:
    def __init__(self, problem: Problem, matrix: Doubles) -> None:
        self.problem, self.matrix = problem, matrix
        self.link = LINKS[problem.family.link]
        self.variance = VARIANCES[problem.family.varfun]
        self.boundary = False

    def at_predictor(self, eta: Doubles, estimates: Doubles | None = None) -> Point:
        mu = self.link.inverse(eta)
        return Point(estimates, eta, mu, self.problem.deviance(mu))

    def at(self, estimates: Doubles) -> Point:
        eta = thin_product(self.matrix, estimates)
        if self.problem.offset is not None:
            eta += self.problem.offset
        return self.at_predictor(eta, estimates)

    def is_valid(self, point: Point) -> bool:
        return bool(self.link.is_valid(point.eta) and self.variance.is_valid(point.mu))

    def solve(self, point: Point) -> tuple[Decomposition, Doubles, Doubles, Array | None]:
        """The weighted regression of the working response."""
        problem, matrix = self.problem, self.matrix
        slope = self.link.slope(point.eta)
        explained = point.eta if problem.offset is None else point.eta - problem.offset
        working = explained + (problem.y - point.mu) / slope
        roots = np.sqrt(problem.weights * (slope * slope) / self.variance.of_mean(point.mu))
        used = None
        if np.count_nonzero(roots) < len(roots):
            used = roots != 0
            matrix, working, roots = matrix[used], working[used], roots[used]
        working *= roots
        if not len(roots) or not math.isfinite(inner(working, roots)):
            raise RError("no valid working weights: the variance is 0 or missing at some means")
        decomposition = Decomposition(matrix, roots, min(1e-7, problem.epsilon / 1000))
        return decomposition, decomposition.effects(working), roots, used

    def shortened(self, point: Point, previous: Point) -> Point:
        """Halve a step until its deviance is finite and its means are possible."""
        checks = {
            "step size truncated due to divergence": lambda p: math.isfinite(p.deviance),
            "step size truncated: out of bounds": self.is_valid,
        }
        for reason, is_good in checks.items():
            if is_good(point):
                continue
            if previous.estimates is None or point.estimates is None:
                raise RError(
                    "no valid set of coefficients has been found: please supply starting values"
                )
            warn(reason)
            self.boundary, estimates = True, point.estimates
            for _ in range(self.problem.maxit):
                estimates = (estimates + previous.estimates) / 2
                if is_good(point := self.at(estimates)):
                    break
            else:
                raise RError("inner loop; cannot correct step size")
        return point


@np.errstate(all="ignore")
def score(
    problem: Problem, matrix: Doubles, start: Doubles | None = None, eta: Doubles | None = None
) -> Scored:
    """Fit from the predictor ``eta``, from the coefficients ``start``, or from the data."""
    scorer = _Scorer(problem, matrix)
    if eta is None and start is not None:
        point = scorer.at(start)
    else:
        point = scorer.at_predictor(scorer.link.link(problem.first_means) if eta is None else eta)
    if not scorer.is_valid(point) or not math.isfinite(point.eta.sum()):
        raise RError("cannot find valid starting values: please specify some")
    iterations, converged = 0, False
    while not converged and iterations < problem.maxit:
        iterations += 1
        decomposition, effects, roots, used = scorer.solve(point)
        previous = point
        point = scorer.shortened(scorer.at(decomposition.coefficients(effects, 0.0)), previous)
        change = abs(point.deviance - previous.deviance) / (abs(point.deviance) + 0.1)
        converged = change < problem.epsilon
    estimates = np.array(point.estimates)
    estimates[decomposition.pivot[decomposition.rank :]] = NA
    if not matrix.shape[1]:
        iterations = 0
    scored = Scored(
        estimates,
        point.eta,
        point.mu,
        point.deviance,
        decomposition,
        effects,
        roots,
        used,
        iterations,
        converged,
        scorer.boundary,
    )
    _warn_of_trouble(scored, problem.family.family)
    return scored


def _warn_of_trouble(scored: Scored, family: str) -> None:
    if not scored.converged:
        warn("glm.fit: algorithm did not converge")
    if scored.boundary:
        warn("glm.fit: algorithm stopped at boundary value")
    if family == "binomial" and (scored.mu.min() < _NEAR_EDGE or scored.mu.max() > 1 - _NEAR_EDGE):
        warn("glm.fit: fitted probabilities numerically 0 or 1 occurred")
    if family == "poisson" and scored.mu.min() < _NEAR_EDGE:
        warn("glm.fit: fitted rates numerically 0 occurred")
