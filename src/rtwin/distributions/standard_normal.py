"""The standard normal distribution function, its inverse, and draws.

Cody (1969), Rational Chebyshev approximations for the error function, Math. Comp. 23, 631-637,
with the coefficients of Cody (1993), Algorithm 715, ACM TOMS 19, 22-32.
Wichura (1988), Algorithm AS 241, Applied Statistics 37, 477-484.
Mächler (2022), Asymptotic tail formulas for Gaussian quantiles.
Box and Muller (1958), A note on the generation of normal random deviates, Ann. Math. Stat. 29.
"""

from math import inf, pi

from rtwin.core.arrays import Doubles
from rtwin.core.direct_entry import inlined
from rtwin.core.kernels import kernel
from rtwin.core.primitives import cos, exp, log, log1p, sin, sqrt, trunc
from rtwin.distributions.tails import SMALLEST_NORMAL, certain, to_tail
from rtwin.random.mersenne import BLOCK
from rtwin.random.stream import (
    BOX_MULLER,
    NORMAL_KIND,
    SPARE_NORMAL,
    move_to,
    position_in,
    unif_rand,
)

ONE_OVER_SQRT_2PI = 0.3989422804014327

# fmt: off
# Numerator and denominator, highest power first.
_CDF_CENTRE = (
    (0.065682337918207449113, 2.2352520354606839287, 161.02823106855587881,
     1067.6894854603709582, 18154.981253343561249),
    (1.0, 47.20258190468824187, 976.09855173777669322, 10260.932208618978205,
     45507.789335026729956),
)
_CDF_SHOULDER = (
    (1.0765576773720192317e-8, 0.39894151208813466764, 8.8831497943883759412,
     93.506656132177855979, 597.27027639480026226, 2494.5375852903726711, 6848.1904505362823326,
     11602.651437647350124, 9842.7148383839780218),
    (1.0, 22.266688044328115691, 235.38790178262499861, 1519.377599407554805,
     6485.558298266760755, 18615.571640885098091, 34900.952721145977266, 38912.003286093271411,
     19685.429676859990727),
)
_CDF_TAIL = (
    (0.02307344176494017303, 0.21589853405795699, 0.1274011611602473639, 0.022235277870649807,
     0.001421619193227893466, 2.9112874951168792e-5),
    (1.0, 1.28426009614491121, 0.468238212480865118, 0.0659881378689285515,
     0.00378239633202758244, 7.29751555083966205e-5),
)
_QUANTILE_CENTRE = (
    (2509.0809287301226727, 33430.575583588128105, 67265.770927008700853, 45921.953931549871457,
     13731.693765509461125, 1971.5909503065514427, 133.14166789178437745, 3.387132872796366608),
    (5226.495278852854561, 28729.085735721942674, 39307.89580009271061, 21213.794301586595867,
     5394.1960214247511077, 687.1870074920579083, 42.313330701600911252, 1.0),
)
_QUANTILE_SHOULDER = (
    (7.7454501427834140764e-4, 0.0227238449892691845833, 0.24178072517745061177,
     1.27045825245236838258, 3.64784832476320460504, 5.7694972214606914055,
     4.6303378461565452959, 1.42343711074968357734),
    (1.05075007164441684324e-9, 5.475938084995344946e-4, 0.0151986665636164571966,
     0.14810397642748007459, 0.68976733498510000455, 1.6763848301838038494,
     2.05319162663775882187, 1.0),
)
_QUANTILE_TAIL = (
    (2.01033439929228813265e-7, 2.71155556874348757815e-5, 0.0012426609473880784386,
     0.026532189526576123093, 0.29656057182850489123, 1.7848265399172913358,
     5.4637849111641143699, 6.6579046435011037772),
    (2.04426310338993978564e-15, 1.4215117583164458887e-7, 1.8463183175100546818e-5,
     7.868691311456132591e-4, 0.0148753612908506148525, 0.13692988092273580531,
     0.59983220655588793769, 1.0),
)
# fmt: on

_CENTRE = 0.425
_FIRST_UNIFORM_STEPS = 2.0**27


@inlined
def polynomial(coefficients: tuple[float, ...], x: float) -> float:
    """Horner's rule, highest power first."""
    total = coefficients[0]
    for coefficient in coefficients[1:]:
        total = total * x + coefficient
    return total


@kernel
def standard_cdf(z: float, lower_tail: bool, log_p: bool) -> float:
    size = abs(z)
    if size <= 0.67448975:
        square = z * z
        offset = z * polynomial(_CDF_CENTRE[0], square) / polynomial(_CDF_CENTRE[1], square)
        probability = 0.5 + offset if lower_tail else 0.5 - offset
        return log(probability) if log_p else probability
    if size <= 5.656854249492381:
        ratio = polynomial(_CDF_SHOULDER[0], size) / polynomial(_CDF_SHOULDER[1], size)
    elif size < (1e170 if log_p else 38.4674):
        inverse = 1 / (z * z)
        ratio = inverse * polynomial(_CDF_TAIL[0], inverse) / polynomial(_CDF_TAIL[1], inverse)
        ratio = (ONE_OVER_SQRT_2PI - ratio) / size
    else:
        return certain(z > 0, lower_tail, log_p)
    # The square of a multiple of 1/16 is exact.
    coarse = trunc(size * 16) / 16
    head, rest = -coarse * (coarse / 2), -(size - coarse) * (size + coarse) / 2
    is_small_tail = (z < 0) == lower_tail
    if log_p and is_small_tail:
        return head + rest + log(ratio)
    tail = exp(head) * exp(rest) * ratio
    if log_p:
        return log1p(-tail)
    return tail if is_small_tail else 1 - tail


@inlined
def _central_quantile(offset: float) -> float:
    r = 0.180625 - offset * offset
    return offset * polynomial(_QUANTILE_CENTRE[0], r) / polynomial(_QUANTILE_CENTRE[1], r)


@kernel
def _tail_quantile(log_tail: float) -> float:
    r = sqrt(-log_tail)
    if r <= 5:
        r -= 1.6
        return polynomial(_QUANTILE_SHOULDER[0], r) / polynomial(_QUANTILE_SHOULDER[1], r)
    r -= 5
    return polynomial(_QUANTILE_TAIL[0], r) / polynomial(_QUANTILE_TAIL[1], r)


@kernel
def _far_quantile(log_tail: float) -> float:
    r = sqrt(-log_tail)
    if r >= 6.4e8:
        return r * 1.4142135623730951
    twice = -2 * log_tail
    s = twice - log(2 * pi * twice)
    if r < 36000:
        s = twice - log(2 * pi * s) - 2 / (2 + s)
    if r < 840:
        s = twice - log(2 * pi * s) + 2 * log1p(-(1 - 1 / (4 + s)) / (2 + s))
    if r < 109:
        s = twice - log(2 * pi * s) + 2 * log1p(-(1 - (1 - 5 / (6 + s)) / (4 + s)) / (2 + s))
    if r < 55:
        series = 1 - (1 - (5 - 9 / (8 + s)) / (6 + s)) / (4 + s)
        s = twice - log(2 * pi * s) + 2 * log1p(-series / (2 + s))
    return sqrt(s)


@kernel
def standard_quantile(p: float, lower_tail: bool, log_p: bool) -> float:
    """For a probability other than 0 and 1."""
    offset = to_tail(p, lower_tail, log_p) - 0.5
    if abs(offset) <= _CENTRE:
        return _central_quantile(offset)
    is_small_tail = lower_tail == (offset <= 0)
    log_tail = p if log_p and is_small_tail else log(to_tail(p, is_small_tail, log_p))
    size = _far_quantile(log_tail) if sqrt(-log_tail) > 27 else _tail_quantile(log_tail)
    return -size if offset < 0 else size


@kernel
def _joined(first: float, second: float) -> float:
    """One uniform has too few bits for the tails, so R inverts two that it has joined."""
    return (trunc(_FIRST_UNIFORM_STEPS * first) + second) / _FIRST_UNIFORM_STEPS


@kernel
def _inverted_tail(uniform: float) -> float:
    size = _tail_quantile(log(min(uniform, 0.5 - uniform + 0.5))) if uniform < 1 else inf
    return -size if uniform < 0.5 else size


@kernel
def norm_rand(state: Doubles) -> float:
    """The next standard normal draw."""
    spare: float = state[SPARE_NORMAL]
    if spare != 0:
        state[SPARE_NORMAL] = 0
        return spare
    first = unif_rand(state)
    second = unif_rand(state)
    if state[NORMAL_KIND] == BOX_MULLER:
        radius = sqrt(-2 * log(second)) + 10 * SMALLEST_NORMAL
        state[SPARE_NORMAL] = radius * sin(2 * pi * first)
        return radius * cos(2 * pi * first)
    uniform = _joined(first, second)
    if abs(uniform - 0.5) <= _CENTRE:
        return _central_quantile(uniform - 0.5)
    return _inverted_tail(uniform)


@kernel
def fill_normals(state: Doubles, out: Doubles, plan: tuple[float, ...]) -> int:
    """Invert a pool at a time: all as if central, which has no branch, and then the tails."""
    mean, sd = plan[0], plan[1]
    if not (abs(mean) < inf and 0 < sd < inf) or state[NORMAL_KIND] == BOX_MULLER:
        return 0
    done = 0
    while done < out.size:
        position = position_in(state)
        count = min((BLOCK - position) // 2, out.size - done)
        if count == 0:
            out[done] = mean + sd * norm_rand(state)
            done += 1
            continue
        pairs, part = state[position:], out[done:]
        for i in range(count):
            part[i] = _joined(pairs[2 * i], pairs[2 * i + 1])
        # The used part of the pool is free to hold the list of tails.
        tails = 0
        for i in range(count):
            pairs[2 * tails], pairs[2 * tails + 1] = part[i], i
            tails += int(abs(part[i] - 0.5) > _CENTRE)
        for i in range(count):
            part[i] = mean + sd * _central_quantile(part[i] - 0.5)
        for i in range(tails):
            part[int(pairs[2 * i + 1])] = mean + sd * _inverted_tail(pairs[2 * i])
        move_to(state, position + 2 * count)
        done += count
    return done
