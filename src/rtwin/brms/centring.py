"""The Gaussian stand-in for the likelihood, by which each group term is standardised.

It is one step of Fisher scoring. The terms that come later are integrated out of it by block
elimination, which is exact where they are nested in the term, and close where they cross it.
Whatever it holds, the posterior stays the same; only the sampler's speed depends on it.
"""

from typing import NamedTuple

import numpy as np

from rtwin.brms.links import LINKS
from rtwin.brms.posterior import Posterior, link_names
from rtwin.brms.sampler.conditional import BASE, INFORMATION
from rtwin.brms.sampler.density import COLUMNS, DPAR, FOLLOWER_PULL, VALUES, Problem
from rtwin.core.arrays import Doubles, Integers

# About what one observation tells of the logarithm of these.
_INFORMATION = {"sigma": 2.0, "phi": 0.5}


class _Eliminated(NamedTuple):
    """A later term: ``gain`` is its conditional covariance times its reduced columns."""

    dpar: int
    codes: Integers
    columns: Doubles
    gain: Doubles


def fisher_weights(posterior: Posterior, eta: Doubles) -> Doubles:
    """Each row's information about each linear predictor; 0 where that is not known."""
    model, (_, trials, counts) = posterior.parameters.model, posterior.rows.response
    inverses = [LINKS[name].inverse for name in link_names(model)]
    weights = np.zeros(eta.shape)
    with np.errstate(all="ignore"):
        dpars = [inverse(row) for inverse, row in zip(inverses, eta, strict=True)]
        for d, dpar in enumerate(model.family.links):
            step = 1e-6 * np.maximum(np.abs(eta[d]), 1e-3)
            slope = (inverses[d](eta[d] + step) - inverses[d](eta[d] - step)) / (2 * step)
            if d:
                weights[d] = counts * _INFORMATION.get(dpar, 0) * (slope / dpars[d]) ** 2
            else:
                weights[d] = counts * trials * slope**2 / model.family.observation.variance(*dpars)
    return np.where(np.isfinite(weights) & (weights > 0), weights, 0.0)


def can_improve(posterior: Posterior) -> bool:
    """Whether the stand-in depends on where the chain is."""
    parameters = posterior.parameters
    return not parameters.prior_only and len(parameters.terms) > posterior.rows.is_least_squares


def recentre(posterior: Posterior, problem: Problem) -> None:
    """Expand the likelihood around the point that was evaluated last."""
    score = problem.score.copy()
    terms = zip(
        posterior.parameters.sampled_terms, problem.terms, posterior.rows.codes, strict=True
    )
    for places, term, codes in terms:
        # Take out what the density added for the effects that follow the predictor.
        pulls = problem.work[FOLLOWER_PULL, places.effects :][: places.n_effects]
        followers = problem.followers[term[COLUMNS] :][: places.size]
        score[term[DPAR]] -= (followers * pulls.reshape(places.size, -1)[:, codes]).sum(axis=0)
    centre(posterior, problem, problem.eta, score, problem.work[VALUES])


def centre(
    posterior: Posterior, problem: Problem, eta: Doubles, score: Doubles, values: Doubles
) -> None:
    """Set the stand-in from the predictors, their score and the parameters at one point."""
    parameters, rows = posterior.parameters, posterior.rows
    if parameters.prior_only or not parameters.terms:
        return
    # For least squares the density divides by sigma itself.
    unit = values[problem.sigma] if rows.is_least_squares else 1.0
    weights = rows.response[2:] if rows.is_least_squares else fisher_weights(posterior, eta)
    eta, later = eta.copy(), list[_Eliminated]()
    for t in reversed(range(len(parameters.terms))):
        places, d, codes = parameters.sampled_terms[t], problem.terms[t, DPAR], rows.codes[t]
        size, levels = places.size, len(places.term.levels)
        own = slice(problem.terms[t, COLUMNS], problem.terms[t, COLUMNS] + size)
        reduced = columns = rows.columns[own]
        for other in later:
            reduced = _reduced(reduced, weights[d], codes, other) if other.dpar == d else reduced
        followers = problem.followers[own] = weights[d] * reduced
        information = _definite(_sums(followers[:, np.newaxis] * columns, codes, levels))
        problem.slots[t, INFORMATION, :size, :size, :levels] = information.transpose(1, 2, 0)
        linear = unit**2 * score[d] * columns + followers * eta[d]
        problem.slots[t, BASE, :size, 0, :levels] = _sums(linear, codes, levels)
        if t:
            effects = values[places.effects :][: places.n_effects].reshape(size, levels)
            eta[d] -= (columns * effects[:, codes]).sum(axis=0)
            factor = values[places.cholesky :][: size**2].reshape(size, size)
            factor = values[places.sds :][:size, np.newaxis] * factor / unit
            covariance = (
                factor @ np.linalg.inv(np.eye(size) + factor.T @ information @ factor) @ factor.T
            )
            gain = np.einsum("iab,bi->ai", covariance[codes], reduced)
            later.append(_Eliminated(d, codes, columns, gain))


def _sums(values: Doubles, codes: Integers, count: int) -> Doubles:
    """Sum the last axis by group."""
    sums = [np.bincount(codes, row, count) for row in values.reshape(-1, len(codes))]
    return np.reshape(sums, (*values.shape[:-1], count))


def _definite(information: Doubles) -> Doubles:
    """The nearest matrices without negative eigenvalues, from [a, b, group] to [group, a, b]."""
    symmetric = (information.T + information.transpose(2, 0, 1)) / 2
    sizes = np.sqrt(np.abs(symmetric.diagonal(axis1=1, axis2=2)))[..., np.newaxis]
    sizes[sizes == 0] = 1
    values, vectors = np.linalg.eigh(symmetric / sizes / sizes.mT)
    vectors = vectors * sizes
    return (vectors * np.maximum(values, 0)[:, np.newaxis]) @ vectors.mT  # type: ignore[no-any-return]


def _reduced(columns: Doubles, weights: Doubles, codes: Integers, other: _Eliminated) -> Doubles:
    """Columns less the part that a later term would take up, within each pair of groups."""
    pairs, cells = np.unique(codes * (other.codes.max() + 1) + other.codes, return_inverse=True)
    shared = _sums((weights * columns)[:, np.newaxis] * other.columns, cells, len(pairs))
    return columns - np.einsum("abi,bi->ai", shared[..., cells], other.gain)  # type: ignore[no-any-return]
