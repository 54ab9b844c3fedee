"""Draws from the gamma distribution.

Shapes from 1: Ahrens and Dieter (1982), Generating gamma variates by a modified rejection
technique, CACM 25, 47-54, algorithm GD. Smaller shapes: Ahrens and Dieter (1974), Computer methods
for sampling from gamma, beta, Poisson and binomial distributions, Computing 12, 223-246, GS.
"""

from math import inf, nan
from typing import TypeAlias

from rtwin.core.arrays import Doubles
from rtwin.core.kernels import kernel
from rtwin.core.primitives import exp, expm1, log, sqrt
from rtwin.distributions.exponential import exp_rand
from rtwin.distributions.standard_normal import norm_rand, polynomial
from rtwin.random.stream import unif_rand

# shape, scale, and the square root of shape - 1/2
GammaPlan: TypeAlias = tuple[float, float, float]

_Q = (2.424e-4, 2.4511e-4, -7.388e-5, 0.00144121, 0.00801191, 0.02083148, 0.04166669)
_A = (0.1233795, -0.1367177, 0.1423657, -0.1662921, 0.2000062, -0.250003, 0.3333333)


@kernel
def gamma_plan(shape: float, scale: float) -> GammaPlan:
    return shape, scale, sqrt(shape - 0.5)


@kernel
def gamma_draw(state: Doubles, plan: GammaPlan) -> float:
    shape, scale, s = plan
    if not (0 < shape < inf and 0 < scale < inf):
        if shape != shape or scale != scale:
            return nan
        return 0.0 if shape == 0 or scale == 0 else inf if min(shape, scale) > 0 else nan
    if shape < 1:
        return scale * _small_shape(state, shape)
    t = norm_rand(state)
    x = s + 0.5 * t
    if t >= 0:
        return scale * (x * x)
    u = unif_rand(state)
    if (5.656854 - s * 12) * u <= t * t * t:
        return scale * (x * x)
    if x > 0 and log(1 - u) <= _log_quotient(t, shape, s):
        return scale * (x * x)
    x = s + 0.5 * _under_laplace_hat(state, shape, s)
    return scale * x * x


@kernel
def _small_shape(state: Doubles, shape: float) -> float:
    b = 1 + 0.36787944117144233 * shape
    while True:
        p = b * unif_rand(state)
        if p >= 1:
            x = -log((b - p) / shape)
            bound = (1 - shape) * log(x)
        else:
            bound = x = exp(log(p) / shape)
        if exp_rand(state) >= bound:
            return x


@kernel
def _log_quotient(t: float, shape: float, s: float) -> float:
    q0 = polynomial(_Q, 1 / shape) * (1 / shape)
    v = t / (s + s)
    if abs(v) <= 0.25:
        return q0 + 0.5 * t * t * polynomial(_A, v) * v
    return q0 - s * t + 0.25 * t * t + 2 * (shape - 0.5) * log(1 + v)


@kernel
def _under_laplace_hat(state: Doubles, shape: float, s: float) -> float:
    if shape <= 3.686:
        centre, width, c = 0.463 + s + 0.178 * (shape - 0.5), 1.235, 0.195 / s - 0.079 + 0.16 * s
    elif shape <= 13.022:
        centre, width, c = 1.654 + 0.0076 * (shape - 0.5), 1.68 / s + 0.275, 0.062 / s + 0.024
    else:
        centre, width, c = 1.77, 0.75, 0.1515 / s
    while True:
        e = exp_rand(state)
        u = 2 * unif_rand(state) - 1
        t = centre - width * e if u < 0 else centre + width * e
        if t >= -0.71874483771719:
            q = _log_quotient(t, shape, s)
            if q > 0 and c * abs(u) <= expm1(q) * exp(e - 0.5 * t * t):
                return t
