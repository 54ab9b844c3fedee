"""The step size, tuned by dual averaging with the constants of Hoffman and Gelman (2014)."""

import math

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, power, sqrt

# The places of a chain's `tuning`.
STEP, TARGET, _ANCHOR, _COUNT, _SHORTFALL, _AVERAGE, TUNING_SIZE = range(7)


def restart(tuning: Doubles, step: float) -> None:
    """Forget what was learnt, and search around ``step``."""
    tuning[STEP] = step
    tuning[_ANCHOR:] = math.log(2 * step), 0, 0, math.log(step)


def settled_step(tuning: Doubles) -> float:
    """The average of the steps tried, later ones counting more."""
    return max(math.exp(tuning[_AVERAGE]), 1e-300)


@kernel
def adapt_step(tuning: Doubles, acceptance: float) -> None:
    """Learn from one transition."""
    count = tuning[_COUNT] = tuning[_COUNT] + 1.0
    tuning[_SHORTFALL] += (tuning[TARGET] - acceptance - tuning[_SHORTFALL]) / (count + 10.0)
    log_step = tuning[_ANCHOR] - sqrt(count) / 0.05 * tuning[_SHORTFALL]
    tuning[_AVERAGE] += power(count, -0.75) * (log_step - tuning[_AVERAGE])
    tuning[STEP] = exp(log_step)
