import random

import numpy as np

import rtwin as r

# %% values
odd = [[r.NA, np.nan, -np.inf, 1 / 3], [True, r.NA], ["é", r.NA], 1j, b"\7", None, "y ~ x"]
n = 7
print("1\n2")


def half(x):
    return x / 2


# %% long
drawn = r.runif(1000)
tenths = np.arange(1, 1002) * 0.1
r.plot(drawn[:3])

# %% failing
p = r.qnorm(2)
raise ValueError("expected")

# %% own
#| random: own
#| seeds: 200
u = random.random()
