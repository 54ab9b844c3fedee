"""Pareto smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry 2024, JMLR 25)."""

import math

import numpy as np

from rtwin.core.arrays import Doubles


def _fit_tail(excess: Doubles) -> tuple[float, float]:
    """The shape and scale of a generalised Pareto, from sorted values (Zhang and Stephens 2009)."""
    count = len(excess)
    points = 30 + math.isqrt(count)
    quartile = excess[int(count / 4 + 0.5) - 1]
    grid = 1 / excess[-1] + (1 - np.sqrt(points / np.arange(0.5, points))) / (3 * quartile)
    shapes = np.log1p(np.outer(-grid, excess)).sum(axis=1) / count
    profile = count * (np.log(-grid / shapes) - shapes - 1)
    weights = np.exp(profile - profile.max())
    theta = grid @ weights / weights.sum()
    shape = np.log1p(-theta * excess).sum() / count
    # A weak prior draws the shape towards 0.5.
    return (count * shape + 5) / (count + 10), -shape / theta


def smooth(ratios: Doubles, efficiency: float) -> float:
    """Smooth the largest of some ratios, which are at most 1, in place; return the tail's shape."""
    count = math.ceil(min(0.2 * len(ratios), 3 * math.sqrt(len(ratios) / efficiency)))
    if count < 5:
        return math.inf
    largest = ratios.argpartition(-count - 1)[-count - 1 :]
    largest = largest[ratios[largest].argsort()]
    cutoff, tail = ratios[largest[0]], largest[1:]
    shape, scale = _fit_tail(ratios[tail] - cutoff)
    if ratios[tail[0]] == ratios[tail[-1]] or not math.isfinite(shape):
        return math.inf
    chances = np.arange(0.5, count) / count
    ratios[tail] = np.minimum(cutoff + scale * np.expm1(-shape * np.log1p(-chances)) / shape, 1)
    return float(shape)
