"""Rhat and effective sample sizes (Vehtari, Gelman, Simpson, Carpenter and Bürkner 2021).

Each function takes draws as [variable, chain, draw] and gives NA where they cannot tell.
arviz-stats has these too, but takes longer to import than a fit takes to run, and differs from R
on one chain and on constant draws.
"""

import functools
import sys

import numpy as np

from rtwin.brms.links import special
from rtwin.core.arrays import Array, Doubles
from rtwin.core.missing import NA

# The chances of falling below one standard deviation either side of a normal's mean.
_ONE_SIGMA = (0.1586553, 0.8413447)


def _flat(draws: Doubles) -> Doubles:
    return draws.reshape(len(draws), draws.shape[1] * draws.shape[2])


def _is_degenerate(draws: Doubles) -> Array:
    with np.errstate(invalid="ignore"):
        extent = np.ptp(_flat(draws), axis=1)
    return ~np.isfinite(extent) | (extent < sys.float_info.epsilon)  # type: ignore[no-any-return]


def _split(draws: Doubles) -> Doubles:
    half = draws.shape[2] // 2
    return np.concatenate([draws[..., :half], draws[..., -half:]], axis=1) if half else draws


@functools.lru_cache(maxsize=4)
def _normal_scores(count: int) -> Doubles:
    """For the ranks 1, 1.5, 2 and so on."""
    return special("ndtri")((np.arange(2, 2 * count + 1) / 2 - 3 / 8) / (count + 1 / 4))  # type: ignore[no-any-return]


def _rank_normalised(draws: Doubles) -> Doubles:
    flat = _flat(draws)
    scores, table = np.full(flat.shape, np.nan), _normal_scores(flat.shape[1])
    for row, out in zip(flat, scores, strict=True):
        order = row.argsort()
        ordered = row[order]
        if np.isfinite(ordered[[0, -1]]).all():
            ends = np.flatnonzero(np.append(ordered[1:] != ordered[:-1], True))
            counts = np.diff(ends, prepend=-1)
            out[order] = table[2 * ends - counts + 1].repeat(counts)
    return scores.reshape(draws.shape)


def _plain_rhat(draws: Doubles) -> Doubles:
    _, chains, length = draws.shape
    if length < 2 or chains < 2:
        return np.full(len(draws), NA)
    with np.errstate(all="ignore"):
        # Subtracting a chain's first draw leaves a stuck chain a variance of exactly 0.
        within = (draws - draws[..., :1]).var(axis=2, ddof=1).mean(axis=1)
        between = length * draws.mean(axis=2).var(axis=1, ddof=1)
        return np.where(
            _is_degenerate(draws), NA, np.sqrt((between / within + length - 1) / length)
        )


def plain_ess(draws: Doubles) -> Doubles:
    """Of the mean, by Geyer's (1992) initial monotone sequence, without splitting the chains."""
    count, chains, length = draws.shape
    if length < 3:
        return np.full(count, NA)
    with np.errstate(all="ignore"):
        means = draws.mean(axis=2, keepdims=True)
        padded = 1 << (2 * length - 1).bit_length()
        spectrum = np.fft.rfft(draws - means, padded)
        power = (np.square(spectrum.real) + np.square(spectrum.imag)).mean(axis=1)
        covariances = np.fft.irfft(power)[:, :length] / length
        total = covariances[:, :1] + (means.var(axis=1, ddof=1) if chains > 1 else 0)
        rho = 1 - (covariances[:, :1] * length / (length - 1) - covariances) / total
        rho[:, 0] = 1
        most = max((length - 4) // 2, 0)
        even = rho[:, : 2 * most + 1 : 2]
        pairs = even + rho[:, 1 : 2 * most + 2 : 2]
        is_end = ~(pairs > 0)
        is_end[:, most] = True
        ends, rows = is_end.argmax(axis=1), np.arange(count)
        sums = np.minimum.accumulate(pairs, axis=1).cumsum(axis=1)
        last = np.where((even[rows, ends] > 0) | (pairs[rows, ends] >= 0), even[rows, ends], 0)
        tau = 2 * np.where(ends > 0, sums[rows, ends - 1], 1) - 1 + last
        size = chains * length
        return np.where(_is_degenerate(draws), NA, size / np.maximum(tau, 1 / np.log10(size)))


def ess_mean(draws: Doubles) -> Doubles:
    """The effective sample size of the mean."""
    return plain_ess(_split(draws))


def ess_quantile(draws: Doubles, prob: float) -> Doubles:
    """The effective sample size of a quantile."""
    with np.errstate(invalid="ignore"):
        is_below = draws <= np.quantile(_flat(draws), prob, axis=1)[:, np.newaxis, np.newaxis]
    return np.where(_is_degenerate(draws), NA, ess_mean(is_below.astype(float)))


def convergence(draws: Doubles) -> Doubles:
    """Rhat, the bulk ESS and the tail ESS, as [variable, which]."""
    table = np.empty((len(draws), 3))
    # A few variables at a time stay in the processor's cache.
    for start in range(0, len(draws), 16):
        part = np.ascontiguousarray(draws[start : start + 16])
        with np.errstate(invalid="ignore"):
            folded = np.abs(part - np.median(_flat(part), axis=1)[:, np.newaxis, np.newaxis])
        bulk = _rank_normalised(_split(part))
        rhat = np.maximum(_plain_rhat(bulk), _plain_rhat(_rank_normalised(_split(folded))))
        tail = np.minimum(ess_quantile(part, 0.05), ess_quantile(part, 0.95))
        table[start : start + 16] = np.column_stack([rhat, plain_ess(bulk), tail])
    return np.where(np.isnan(table), NA, table)


def mcse_mean(draws: Doubles) -> Doubles:
    """The Monte Carlo standard error of the mean."""
    return _flat(draws).std(axis=1, ddof=1) / np.sqrt(ess_mean(draws))  # type: ignore[no-any-return]


def mcse_quantile(draws: Doubles, prob: float) -> Doubles:
    """The Monte Carlo standard error of a quantile."""
    ess, ordered = ess_quantile(draws, prob)[:, np.newaxis], np.sort(_flat(draws), axis=1)
    shares = special("betaincinv")(ess * prob + 1, ess * (1 - prob) + 1, _ONE_SIGMA)
    low, high = np.nan_to_num(shares.T) * ordered.shape[1]
    ranks = np.column_stack([np.floor(low), np.ceil(high)]).clip(1, ordered.shape[1]).astype(int)
    return np.where(np.isnan(ess), NA, np.diff(np.take_along_axis(ordered, ranks - 1, 1)) / 2)[:, 0]
