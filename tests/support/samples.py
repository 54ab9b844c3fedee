"""Seeded inputs that are hard on arithmetic and on layout."""

import numpy as np

from rtwin.core.lists import RList
from rtwin.core.missing import NA

EDGES = [NA, np.nan, np.inf, -np.inf, 0.0, -0.0, 1e308, -1e308, 5e-324]


def hard_vectors(seed, count, longest=40, edges=0.15):
    """Doubles of many lengths, scales and offsets; the share ``edges`` also hold NA or Inf."""
    rng = np.random.default_rng(seed)
    vectors = RList()
    for _ in range(count):
        values = rng.normal(rng.choice([0, 0, 1, 1e4]), size=rng.integers(0, longest))
        if rng.random() < 0.4:
            values = values.round(rng.integers(0, 4))
        values *= 10.0 ** rng.choice([0, 0, 0, rng.integers(-8, 9), rng.integers(-150, 150)])
        if values.size and rng.random() < edges:
            values[rng.integers(0, values.size, 2)] = rng.choice(EDGES, 2)
        # R's sort leaves open which of 0 and -0 comes first, so there is only one zero.
        vectors.append(values + 0.0)
    return vectors
