"""The multinomial and multivariate normal distributions."""

from math import inf, nan

import numpy as np

from rtwin.core.arrays import Doubles, Integers, dimnames_of, labelled, named, names_of
from rtwin.core.conditions import RError
from rtwin.core.direct_entry import DirectEntry
from rtwin.core.levels import public
from rtwin.core.primitives import exp, narrow, trunc, widen
from rtwin.core.vectors import (
    MAX_INTEGER,
    MAX_LENGTH,
    Value,
    VectorLike,
    as_array,
    as_count,
    as_doubles,
    as_vector,
    result,
)
from rtwin.distributions.binomial_draws import binomial_draw, binomial_plan
from rtwin.distributions.normal import rnorm
from rtwin.distributions.saddle_point import poisson_term
from rtwin.random.sampling import probabilities
from rtwin.random.stream import STREAM


def _multinomial_draws(state: Doubles, out: Integers, size: float, p: Doubles) -> None:
    """Each count is binomial, given those before it."""
    whole = widen(0.0)
    for chance in p:
        whole += widen(chance)
    first = binomial_plan(size, narrow(widen(p[0]) / whole))
    for start in range(0, out.size, p.size):
        left, rest = size, whole
        for k in range(p.size - 1):
            if left <= 0:
                break
            if p[k] != 0:
                plan = binomial_plan(left, narrow(widen(p[k]) / rest)) if k else first
                count = binomial_draw(state, plan) if 0 < plan[1] < 1 else left
                out[start + k] = int(count)
                left -= count
            rest -= widen(p[k])
        out[start + p.size - 1] = int(left)


def _log_multinomial(x: Doubles, weights: Doubles) -> float:
    """NaN for bad weights, and +inf for bad counts."""
    total = size = log_mass = 0.0
    for weight in weights:
        total += weight if 0 <= weight < inf else nan
    for i in range(x.size):
        count = trunc(x[i] + 0.5)
        if not 0 <= count < inf:
            return inf
        size += count
    if not total > 0:
        return nan
    for i in range(x.size):
        log_mass += poisson_term(trunc(x[i] + 0.5), size * (weights[i] / total), True)
    return log_mass - poisson_term(size, size, True)


_draws = DirectEntry(_multinomial_draws, "DIdD", cost=1e-5)
_log_mass = DirectEntry(_log_multinomial, "DD", cost=1e-5)


@public("bits")
def rmultinom(n: VectorLike, size: VectorLike, prob: VectorLike) -> Value:
    """``n`` columns of counts, each from putting ``size`` items into boxes with these weights."""
    weights = prob if type(prob) is np.ndarray else as_vector(prob)
    p, _ = probabilities(weights)
    count, items = as_count(n, "n"), as_count(size, "size")
    if items >= MAX_INTEGER or count * p.size > MAX_LENGTH:
        raise RError(f"{count} draws of {items} items in {p.size} boxes are too many")
    with STREAM.lock:
        if STREAM.interceptor is not None:
            return STREAM.interceptor("rmultinom", n, size, prob)
        counts = np.zeros((p.size, count), np.int64, "F")
        _draws.run(STREAM.state, counts.ravel("F"), items, p)
    names = None if type(weights) is np.ndarray else names_of(weights)
    return counts if names is None else labelled(counts, (names, None))


@public("close")
def dmultinom(
    x: VectorLike, size: VectorLike = None, prob: VectorLike = None, log: bool = False
) -> float:
    """The probability of the counts ``x``, for boxes with the weights ``prob``."""
    if prob is None:
        raise RError('argument "prob" is missing, with no default')
    counts, weights = as_doubles(x), as_doubles(prob)
    if counts.size != weights.size:
        raise RError("x[] and prob[] must be equal length vectors.")
    log_mass: float = _log_mass.run(counts, weights)
    if log_mass != log_mass:
        raise RError("probabilities must be finite, non-negative and not all 0")
    if log_mass == inf:
        raise RError("'x' must be non-negative")
    if size is not None and as_doubles(size).tolist() != [np.trunc(counts + 0.5).sum()]:
        raise RError("size != sum(x), i.e. one is misspecified")
    return log_mass if log else float(exp(log_mass))


@public("close")
def mvrnorm(
    n: VectorLike = 1,
    mu: VectorLike = None,
    Sigma: VectorLike = None,
    tol: float = 1e-6,
    empirical: bool = False,
) -> Value:
    """``n`` rows from a multivariate normal distribution, as ``MASS::mvrnorm`` draws them.

    With ``empirical``, ``mu`` and ``Sigma`` are the sample's own mean and covariance. The draws
    depend on the signs of eigenvectors, so these come from the LAPACK routine that R calls.
    """
    from scipy.linalg.lapack import dsyevr

    if mu is None or Sigma is None:
        raise RError(f'argument "{"mu" if mu is None else "Sigma"}" is missing, with no default')
    centre, covariance, count = as_vector(mu), as_array(Sigma), as_count(n, "n")
    p = centre.size
    if covariance.shape != (p, p) and not covariance.size == p == 1:
        raise RError("incompatible arguments: 'Sigma' must have a row and a column for each 'mu'")
    entries = as_doubles(covariance).reshape((p, p), order="F")
    if not np.isfinite(entries).all():
        raise RError("infinite or missing values in 'Sigma'")
    values, vectors, *_ = dsyevr(entries, lower=1)
    if values[0] < -tol * abs(values[-1]):
        raise RError("'Sigma' is not positive definite")
    normals = np.reshape(rnorm(count * p), (p, count)).T
    if empirical:
        normals = _whitened(normals)
    root = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]
    draws = (root @ normals.T).T
    draws += as_doubles(centre)
    names = names_of(centre)
    names = dimnames_of(covariance)[0] if names is None else names
    return result(named(draws[0], names)) if count == 1 else labelled(draws, (None, names))


def _whitened(normals: Doubles) -> Doubles:
    """Columns with mean 0, variance 1 and no correlation."""
    count, p = normals.shape
    if count <= p:
        raise RError("'empirical = TRUE' needs more draws than there are variables")
    centred = normals - normals.mean(axis=0)
    rotated = centred @ np.linalg.svd(centred, full_matrices=False).Vh.T
    whitened: Doubles = rotated / np.sqrt((rotated * rotated).sum(axis=0) / (count - 1))
    return whitened
