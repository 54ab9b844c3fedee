"""Learns the metric from draws and their gradients.

The covariance that brings a posterior closest to a standard normal in Fisher divergence is the
geometric mean of the draws' covariance and the inverse of the gradients' (Seyboldt, Carlson and
Carpenter, Preconditioning Hamiltonian Monte Carlo by minimizing Fisher Divergence). For a normal
posterior it is exact after a handful of draws.
"""

import numpy as np

from rtwin.core.arrays import Doubles

_FIRST_WINDOW = 12


def windows(warmup: int) -> list[int]:
    """Doubling numbers of iterations to learn the metric from; the last tunes only the step."""
    remaining = warmup - max(warmup // 8, min(warmup // 2, 20))
    sizes, size = [], _FIRST_WINDOW
    while remaining >= _FIRST_WINDOW:
        sizes.append(size if remaining >= 3 * size else remaining)
        remaining -= sizes[-1]
        size *= 2
    return [*sizes, warmup - sum(sizes)]


def improve(metric: Doubles, scale: Doubles, draws: Doubles, gradients: Doubles) -> None:
    """Update the dense ``metric`` and the other coordinates' ``scale``, which whitened these."""
    count, dense = len(draws), len(metric)
    draws, gradients = draws - draws.mean(axis=0), gradients - gradients.mean(axis=0)
    with np.errstate(all="ignore"):
        spread, pull = (
            np.sqrt(np.square(draws).sum(axis=0)),
            np.sqrt(np.square(gradients).sum(axis=0)),
        )
        stretch = np.sqrt(spread / pull)
    is_known = np.isfinite(stretch) & (stretch > 0)
    stretch = np.where(is_known, stretch.clip(1e-4, 1e4), 1.0)
    scale *= stretch
    metric *= stretch[:dense]
    if dense < 2 or not is_known[:dense].all():
        return
    # Short windows leave most directions unexplored, so both matrices lean on their diagonal.
    ridge = (1 + dense / 4) / count * np.eye(dense)
    size = np.sqrt(spread * pull)[:dense]
    of_draws = draws[:, :dense] / (size * stretch[:dense])
    of_gradients = gradients[:, :dense] * (stretch[:dense] / size)
    factor = np.linalg.cholesky(of_gradients.T @ of_gradients + ridge)
    values, vectors = np.linalg.eigh(factor.T @ (of_draws.T @ of_draws + ridge) @ factor)
    root = np.linalg.solve(factor.T, vectors * np.maximum(values, 1e-12) ** 0.25)
    # The symmetric root keeps each coordinate close to what it was.
    values, vectors = np.linalg.eigh(root @ root.T)
    metric[:] = metric @ ((vectors * np.sqrt(np.maximum(values, 1e-12))) @ vectors.T)
