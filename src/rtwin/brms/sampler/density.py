"""The log posterior of any model, and its gradient, from tables that describe the model.

The unbounded vector ``theta`` holds the scalars, the partial correlations, and then each group
term's effects, one coefficient after another. ``values`` has their natural forms in the same
places, then each term's Cholesky factor of correlations, then two parts of Stan's ``lp__``: the
scalars' priors, and all that comes from the likelihood and the group terms.
"""

from typing import NamedTuple

from rtwin.brms.sampler.conditional import (
    BASE,
    FACTOR,
    FACTOR_PULL,
    LINEAR,
    NOISE,
    PULL,
    STANDARD,
    pull_back,
    standardise,
)
from rtwin.brms.sampler.likelihood import least_squares, log_likelihood
from rtwin.brms.sampler.maths import add_multiple, clear, copy, dot, merged, multiply_add
from rtwin.brms.sampler.scalars import LOWER, UPPER, constrain, log_prior
from rtwin.core.arrays import Array, Doubles, Integers
from rtwin.core.kernels import kernel
from rtwin.core.primitives import log, sqrt, tanh

# The columns of `Problem.terms`. CORRELATIONS is -1 for a term without them.
DPAR, SIZE, LEVELS, SDS, CORRELATIONS, EFFECTS, CHOLESKY, COLUMNS, FIRST_RUN, END_RUN = range(10)
# The rows of `Problem.work`.
VALUES, _ADJOINT, _SLOPE, _STANDARD, _STANDARD_PULL, FOLLOWER_PULL, WORK_ROWS = range(7)


class Problem(NamedTuple):
    """A model and its data as arrays, with the room that one chain needs to work in."""

    family: int
    links: Integers
    sigma: int  # its place, if the rows were reduced by least squares; else -1
    observations: float  # these two count what least squares took out of the rows
    squares: float
    priors: Doubles
    fixed: Integers  # for each coefficient: its place, its column, its predictor
    terms: Integers
    lkj: Doubles
    runs: Array  # start, stop and level of each stretch of rows in one group
    columns: Doubles
    response: Doubles
    offsets: Doubles
    eta: Doubles
    score: Doubles
    followers: Doubles  # like `columns`: how each row's predictor lowers its group's linear part
    slots: Doubles  # for each term
    work: Doubles


@merged
def log_density(problem: Problem, theta: Doubles, gradient: Doubles) -> float:
    """The log posterior up to a constant. Fills ``gradient`` and the problem's values."""
    work, priors, terms, fixed = problem.work, problem.priors, problem.terms, problem.fixed
    values, adjoint, columns = work[VALUES], work[_ADJOINT], problem.columns
    clear(adjoint)
    clear(work[_STANDARD])
    own = shared = by_priors = 0.0
    for s in range(priors.shape[0]):
        value, work[_SLOPE, s], jacobian, gradient[s] = constrain(
            theta[s], priors[s, LOWER], priors[s, UPPER]
        )
        prior, adjoint[s] = log_prior(priors, s, value)
        values[s] = value
        own += jacobian
        by_priors += prior

    for d in range(problem.eta.shape[0]):
        copy(problem.eta[d], problem.offsets[d])
    for k in range(fixed.shape[0]):
        add_multiple(problem.eta[fixed[k, 2]], values[fixed[k, 0]], columns[fixed[k, 1]])
    # The stand-in for a Gaussian likelihood is exact once it is divided by sigma.
    scale = 1.0 / values[problem.sigma] if problem.sigma >= 0 else 1.0
    for t in range(terms.shape[0]):
        term = terms[t]
        shared += _correlation_factor(term, problem.lkj[t], theta, values)
        sums = work[_STANDARD][term[EFFECTS] :]
        _collect(term, problem.runs, problem.followers, problem.eta[term[DPAR]], sums)
        own += _standardise_term(term, problem.slots[t], work, theta, scale)
        shared += _scale_effects(term, work)
        _spread(term, problem.runs, columns, values[term[EFFECTS] :], problem.eta[term[DPAR]])

    if problem.sigma >= 0:
        squares = least_squares(problem.response, problem.eta, problem.score, scale * scale)
        squares = (squares + problem.squares) * scale * scale
        shared += problem.observations * log(scale) - 0.5 * squares
        adjoint[problem.sigma] += (squares - problem.observations) * scale
    else:
        shared += log_likelihood(
            problem.family, problem.links, problem.response, problem.eta, problem.score
        )

    for t in range(terms.shape[0] - 1, -1, -1):
        term = terms[t]
        _collect(term, problem.runs, columns, problem.score[term[DPAR]], adjoint[term[EFFECTS] :])
        _pull_effects(term, work)
        by_log_scale = _pull_term(term, problem.slots[t], work, gradient, scale)
        if problem.sigma >= 0:
            adjoint[problem.sigma] -= by_log_scale * scale
        # The effects follow the earlier part of the predictor, which so shares their derivative.
        pulls = work[FOLLOWER_PULL][term[EFFECTS] :]
        _spread(term, problem.runs, problem.followers, pulls, problem.score[term[DPAR]])
        _pull_factor(term, problem.lkj[t], work, gradient)
    for k in range(fixed.shape[0]):
        adjoint[fixed[k, 0]] += dot(problem.score[fixed[k, 2]], columns[fixed[k, 1]])
    for s in range(priors.shape[0]):
        gradient[s] += adjoint[s] * work[_SLOPE, s]
    values[values.size - 2], values[values.size - 1] = by_priors, shared
    return own + by_priors + shared


@kernel
def _correlation_factor(term: Integers, lkj: float, theta: Doubles, values: Doubles) -> float:
    """Fill in the Cholesky factor; return its log prior with the Jacobian.

    Under LKJ the partial correlations are independent betas (Lewandowski, Kurowicka, Joe 2009).
    """
    size, place, total = term[SIZE], term[CORRELATIONS], 0.0
    for row in range(size):
        start, length = term[CHOLESKY] + row * size, 1.0
        for column in range(row if place >= 0 else 0):
            partial = values[place] = tanh(theta[place])
            values[start + column] = partial * length
            rest = 1.0 - partial * partial
            length *= sqrt(rest)
            total += (lkj + 0.5 * (size - 2 - column)) * log(rest)
            place += 1
        values[start + row] = length
    return total


@kernel
def _pull_factor(term: Integers, lkj: float, work: Doubles, gradient: Doubles) -> None:
    """Pass the derivative by the covariance's factor on to the sds and partial correlations."""
    size, place = term[SIZE], term[CORRELATIONS]
    for row in range(size):
        start, sd = term[CHOLESKY] + row * size, term[SDS] + row
        later, length = 0.0, 1.0
        for i in range(start, start + row + 1):
            later += work[_ADJOINT, i] * work[VALUES, i]
        work[_ADJOINT, sd] += later
        for column in range(row if place >= 0 else 0):
            partial, pull = work[VALUES, place], work[_ADJOINT, start + column]
            rest = 1.0 - partial * partial
            later -= pull * work[VALUES, start + column]
            by_prior = (2.0 * lkj + size - 2 - column) * partial
            gradient[place] = work[VALUES, sd] * (pull * rest * length - partial * later) - by_prior
            length *= sqrt(rest)
            place += 1


@kernel
def _part(term: Integers, coefficient: int) -> slice:
    """The places of one coefficient of a term, for all its groups."""
    start = term[EFFECTS] + coefficient * term[LEVELS]
    return slice(start, start + term[LEVELS])


@kernel
def _scale_effects(term: Integers, work: Doubles) -> float:
    """Turn standard effects into actual ones; return their log prior."""
    size, total = term[SIZE], 0.0
    for k in range(size):
        effects, standard = work[VALUES][_part(term, k)], work[_STANDARD][_part(term, k)]
        total -= 0.5 * dot(standard, standard)
        clear(effects)
        for m in range(k + 1):
            factor = work[VALUES, term[SDS] + k] * work[VALUES, term[CHOLESKY] + k * size + m]
            add_multiple(effects, factor, work[_STANDARD][_part(term, m)])
    return total


@kernel
def _pull_effects(term: Integers, work: Doubles) -> None:
    size = term[SIZE]
    for m in range(size):
        pull, standard = work[_STANDARD_PULL][_part(term, m)], work[_STANDARD][_part(term, m)]
        for j in range(pull.size):
            pull[j] = -standard[j]
        for k in range(m, size):
            place, by_effects = term[CHOLESKY] + k * size + m, work[_ADJOINT][_part(term, k)]
            add_multiple(pull, work[VALUES, term[SDS] + k] * work[VALUES, place], by_effects)
            work[_ADJOINT, place] = dot(by_effects, standard)


@kernel
def _spread(term: Integers, runs: Array, columns: Doubles, effects: Doubles, rows: Doubles) -> None:
    """Add each group's effects to its rows."""
    for k in range(term[SIZE]):
        column, own = columns[term[COLUMNS] + k], effects[k * term[LEVELS] :]
        for r in range(term[FIRST_RUN], term[END_RUN]):
            effect = own[runs[r, 2]]
            for i in range(runs[r, 0], runs[r, 1]):
                rows[i] = multiply_add(effect, column[i], rows[i])


@kernel
def _collect(term: Integers, runs: Array, columns: Doubles, rows: Doubles, sums: Doubles) -> None:
    """Add each group's rows to its sums: the transpose of `_spread`."""
    for k in range(term[SIZE]):
        column, own = columns[term[COLUMNS] + k], sums[k * term[LEVELS] :]
        for r in range(term[FIRST_RUN], term[END_RUN]):
            total = 0.0
            for i in range(runs[r, 0], runs[r, 1]):
                total = multiply_add(rows[i], column[i], total)
            own[runs[r, 2]] += total


@kernel
def _standardise_term(
    term: Integers, slots: Doubles, work: Doubles, theta: Doubles, scale: float
) -> float:
    """Replace the followers' sums by the standard effects; return the log Jacobian."""
    size, levels, start = term[SIZE], term[LEVELS], term[EFFECTS]
    for k in range(size):
        sums, noise = work[_STANDARD][_part(term, k)], theta[_part(term, k)]
        for j in range(levels):
            slots[LINEAR, k, 0, j] = scale * (slots[BASE, k, 0, j] - sums[j])
        copy(slots[NOISE, k, 0], noise)
        for m in range(k + 1):
            factor = work[VALUES, term[SDS] + k] * work[VALUES, term[CHOLESKY] + k * size + m]
            for j in range(levels):
                slots[FACTOR, k, m, j] = scale * factor
    jacobian = standardise(slots, (size, levels))
    for k in range(size):
        copy(work[_STANDARD][start + k * levels :], slots[STANDARD, k, 0][:levels])
    return jacobian


@kernel
def _pull_term(
    term: Integers, slots: Doubles, work: Doubles, gradient: Doubles, scale: float
) -> float:
    """The reverse of `_standardise_term`. Return the derivative by the log of ``scale``."""
    size, levels = term[SIZE], term[LEVELS]
    for k in range(size):
        copy(slots[PULL, k, 0], work[_STANDARD_PULL][_part(term, k)])
    pull_back(slots, (size, levels))
    by_log_scale = 0.0
    for k in range(size):
        by_noise, by_sums = gradient[_part(term, k)], work[FOLLOWER_PULL][_part(term, k)]
        for j in range(levels):
            by_noise[j] = slots[NOISE, k, 0, j]
            by_sums[j] = -scale * slots[PULL, k, 0, j]
        by_log_scale -= dot(by_sums, slots[LINEAR, k, 0]) / scale
        for m in range(k + 1):
            work[_ADJOINT, term[CHOLESKY] + k * size + m] += scale * slots[FACTOR_PULL, k, m, 0]
            by_log_scale += slots[FACTOR_PULL, k, m, 0] * slots[FACTOR, k, m, 0]
    return by_log_scale
