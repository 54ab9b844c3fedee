"""The No-U-Turn sampler (Hoffman and Gelman 2014), multinomial as in Betancourt (2017).

It moves in whitened coordinates x, where ``theta = centre + metric x``, so momenta are standard
normal. The tree is built leaf by leaf on a stack, since compiled code does not recurse well.
"""

import math
from typing import NamedTuple

import numpy as np

from rtwin.brms.sampler.density import VALUES, Problem, log_density
from rtwin.brms.sampler.maths import add_multiple, clear, copy, dot, merged, multiply_add
from rtwin.brms.sampler.step_size import STEP, adapt_step
from rtwin.core.arrays import Array, Doubles, Integers
from rtwin.core.kernels import Entry, kernel
from rtwin.core.primitives import exp, log, log1p, sqrt

# The rows of `Chain.state`. Each end of the trajectory has a position, gradient and momentum;
# each subtree on the stack has its summed, its first and its last momentum.
POSITION, GRADIENT, _MOMENTUM = range(3)
_OTHER_END, _SAMPLE, _PROPOSAL, THETA, THETA_GRADIENT, CENTRE, SCALE, STACK = 3, *range(6, 13)
_SUM, _FIRST, _LAST = range(3)
# The places of `Chain.control`.
MAX_DEPTH, DONE, STOP = range(3)
STATISTICS = (
    "accept_stat__",
    "stepsize__",
    "treedepth__",
    "n_leapfrog__",
    "divergent__",
    "energy__",
)
_DIVERGENCE = 1000.0


class Chain(NamedTuple):
    """All that one chain keeps between transitions."""

    state: Doubles
    metric: Doubles  # for the first coordinates; the others have the row SCALE
    tuning: Doubles
    control: Integers  # other threads read DONE and write STOP
    generator: Array


@kernel
def _uniform(generator: Array) -> float:
    """SplitMix64 (Steele, Lea and Flood 2014), strictly between 0 and 1."""
    generator[0] += np.uint64(0x9E3779B97F4A7C15)
    bits = generator[0]
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (float((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) + 0.5) * 2.220446049250313e-16


@kernel
def _fill_normal(generator: Array, out: Doubles) -> None:
    """The polar method (Marsaglia and Bray 1964)."""
    filled = 0
    while filled < out.size:
        u, v = 2.0 * _uniform(generator) - 1.0, 2.0 * _uniform(generator) - 1.0
        radius = u * u + v * v
        if radius < 1.0:
            stretch = sqrt(-2.0 * log(radius) / radius)
            out[filled] = u * stretch
            if filled + 1 < out.size:
                out[filled + 1] = v * stretch
            filled += 2


@kernel
def _evaluate(problem: Problem, chain: Chain, x: Doubles, gradient: Doubles) -> float:
    """The log density at one end of the trajectory, whose gradient it fills in."""
    state, metric, dense = chain.state, chain.metric, chain.metric.shape[0]
    for i in range(x.size):
        shift = dot(metric[i], x) if i < dense else state[SCALE, i] * x[i]
        state[THETA, i] = state[CENTRE, i] + shift
    density = log_density(problem, state[THETA], state[THETA_GRADIENT])
    for i in range(x.size):
        gradient[i] = 0.0 if i < dense else state[SCALE, i] * state[THETA_GRADIENT, i]
    for i in range(dense):
        add_multiple(gradient, state[THETA_GRADIENT, i], metric[i])
    return density


@kernel
def _merge(state: Doubles, old: int) -> bool:
    """Join two subtrees at the top of the stack. False if they turn, as a whole or at the seam."""
    new = old + 3
    a = b = c = d = e = f = 0.0
    for i in range(state.shape[1]):
        first, last = state[old + _FIRST, i], state[new + _LAST, i]
        before, after = state[old + _LAST, i], state[new + _FIRST, i]
        left, right = state[old + _SUM, i], state[new + _SUM, i]
        a = multiply_add(left + right, first, a)
        b = multiply_add(left + right, last, b)
        c = multiply_add(left + after, first, c)
        d = multiply_add(left + after, after, d)
        e = multiply_add(right + before, before, e)
        f = multiply_add(right + before, last, f)
    add_multiple(state[old + _SUM], 1.0, state[new + _SUM])
    copy(state[old + _LAST], state[new + _LAST])
    return min(a, b, c, d, e, f) > 0.0


@merged
def _extend(
    problem: Problem, chain: Chain, end: int, leaves: int, start_energy: float, report: Doubles
) -> tuple[float, float]:
    """Grow a subtree from one end. Return its log weight (NaN if void) and a draw's energy."""
    state = chain.state
    step = chain.tuning[STEP] if end else -chain.tuning[STEP]
    x, gradient, momentum = state[end + POSITION], state[end + GRADIENT], state[end + _MOMENTUM]
    weight, chosen_energy, top = -math.inf, 0.0, STACK
    for leaf in range(leaves):
        add_multiple(momentum, 0.5 * step, gradient)
        add_multiple(x, step, momentum)
        density = _evaluate(problem, chain, x, gradient)
        add_multiple(momentum, 0.5 * step, gradient)
        energy = 0.5 * dot(momentum, momentum) - density
        gain = start_energy - energy
        report[3] += 1.0
        if not -_DIVERGENCE < gain < math.inf or chain.control[STOP]:
            report[4] = 1.0
            return math.nan, 0.0
        report[0] += exp(gain) if gain < 0.0 else 1.0
        weight = _log_sum(weight, gain)
        if leaf == 0 or _uniform(chain.generator) < exp(gain - weight):
            copy(state[_PROPOSAL], x)
            chosen_energy = energy
        top += 3
        for row in range(top, top + 3):
            copy(state[row], momentum)
        complete = leaf
        while complete & 1:
            top -= 3
            complete >>= 1
            if not _merge(state, top):
                return math.nan, 0.0
    return weight, chosen_energy


@kernel
def _log_sum(a: float, b: float) -> float:
    return a + log1p(exp(b - a)) if a > b else b + log1p(exp(a - b))


@merged
def _transition(problem: Problem, chain: Chain, density: float, report: Doubles) -> None:
    """Move POSITION, whose density and gradient are known, and report the STATISTICS."""
    state = chain.state
    _fill_normal(chain.generator, state[_MOMENTUM])
    for row in range(3):
        copy(state[_OTHER_END + row], state[row])
    copy(state[_SAMPLE], state[POSITION])
    copy(state[STACK + _SUM], state[_MOMENTUM])
    clear(report)
    energy = report[5] = 0.5 * dot(state[_MOMENTUM], state[_MOMENTUM]) - density
    weight = 0.0
    for depth in range(chain.control[MAX_DEPTH]):
        end = _OTHER_END if _uniform(chain.generator) < 0.5 else 0
        copy(state[STACK + _FIRST], state[_OTHER_END - end + _MOMENTUM])
        copy(state[STACK + _LAST], state[end + _MOMENTUM])
        added, chosen_energy = _extend(problem, chain, end, 1 << depth, energy, report)
        if added != added:
            break
        report[2] += 1.0
        if _uniform(chain.generator) < exp(added - weight):
            copy(state[_SAMPLE], state[_PROPOSAL])
            report[5] = chosen_energy
        weight = _log_sum(weight, added)
        if not _merge(state, STACK):
            break
    report[0] /= report[3]
    report[1] = chain.tuning[STEP]
    copy(state[POSITION], state[_SAMPLE])


def _advance(
    problem: Problem,
    chain: Chain,
    count: int,
    thin: int,
    adapting: bool,
    out: Doubles,
    reports: Doubles,
) -> float:
    """Make ``count`` transitions, which may be none, and return the log density at the end.

    Every ``thin``-th fills a row of ``out``: with the values, or while adapting with the position
    and the gradient. ``reports`` has one more row than that, for the transitions in between.
    """
    state, density = chain.state, 0.0
    for i in range(-1, count):
        is_kept = i >= 0 and i % thin == 0
        row = i // thin if is_kept else -1
        if i >= 0:
            _transition(problem, chain, density, reports[row])
            chain.control[DONE] += 1
        density = _evaluate(problem, chain, state[POSITION], state[GRADIENT])
        if is_kept and adapting:
            adapt_step(chain.tuning, reports[row, 0])
            copy(out[row], state[POSITION])
            copy(out[row][state.shape[1] :], state[GRADIENT])
        elif is_kept:
            copy(out[row], problem.work[VALUES])
        if chain.control[STOP]:
            break
    return density


ADVANCE = Entry(_advance, nogil=True)
