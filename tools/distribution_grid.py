"""Compare every d, p and q function with live R on seeded random cases.

    python tools/distribution_grid.py      # rewrites the table in docs/distributions.md

A case that differs from R by more than its level allows goes to mpmath. It counts as one where
R is less accurate only if rtwin is within 1e-12 of the exact value.
"""

import dataclasses
import re
import warnings
from pathlib import Path

import numpy as np
from exact_distributions import EXACT, exact_value, is_quantile

import rtwin as r
from rtwin.oracle import Oracle

PAGE = Path(__file__).resolve().parents[1] / "docs" / "distributions.md"
TOLERANCE = 1e-12
TINY = np.finfo(float).tiny


def spread(low, high):
    """Log-uniform numbers, a third of them rounded to halves as degrees of freedom often are."""

    def draw(random, count):
        values = 10 ** random.uniform(np.log10(low), np.log10(high), count)
        return np.where(random.random(count) < 1 / 3, np.ceil(2 * values) / 2, values)

    return draw


def whole(low, high):
    return lambda random, count: np.rint(spread(low, high)(random, count))


def between(low, high):
    return lambda random, count: random.uniform(low, high, count)


@dataclasses.dataclass(frozen=True)
class Family:
    label: str  # R's name without its first letter, then what tells it from a namesake
    parameters: dict
    depth: float = 1e4  # minus the log of the smallest tail tried
    is_discrete: bool = False
    kinds: str = "dpq"
    share: float = 1.0  # of the cases, for a family that is slow in R
    absolute: float = 0.0  # the error in a probability at which R's own algorithm stops

    @property
    def name(self):
        return self.label.split()[0]


SHAPE, SCALE, CHANCE = spread(0.02, 3e4), spread(0.01, 100), between(0.001, 0.999)
DF, NCP = spread(1, 100), spread(0.1, 60)
FAMILIES = [
    Family("unif", {"min": between(-5, 0), "max": between(0.1, 5)}, depth=30),
    Family("norm", {"mean": between(-5, 5), "sd": SCALE}, depth=1e15),
    Family("exp", {"rate": SCALE}),
    Family("lnorm", {"meanlog": between(-5, 5), "sdlog": spread(0.1, 3)}),
    Family("logis", {"location": between(-5, 5), "scale": SCALE}),
    Family("cauchy", {"location": between(-5, 5), "scale": SCALE}, depth=600),
    Family("weibull", {"shape": spread(0.1, 30), "scale": SCALE}),
    Family("gamma", {"shape": SHAPE, "scale": SCALE}),
    Family("chisq", {"df": SHAPE}),
    Family("beta", {"shape1": SHAPE, "shape2": SHAPE}),
    Family("t", {"df": spread(0.3, 1e7)}),
    Family("f", {"df1": spread(0.5, 1e3), "df2": spread(0.5, 1e5)}),
    Family("pois", {"lambda_": SHAPE}, is_discrete=True),
    Family("binom", {"size": whole(1, 3e4), "prob": CHANCE}, is_discrete=True),
    Family("geom", {"prob": CHANCE}, is_discrete=True),
    Family("nbinom", {"size": spread(0.1, 1e3), "prob": CHANCE}, is_discrete=True),
    Family("nbinom mu", {"size": spread(0.1, 1e3), "mu": SCALE}, is_discrete=True),
    Family(
        "hyper",
        {"m": whole(50, 3e3), "n": whole(50, 3e3), "k": whole(1, 100)},
        depth=25,
        is_discrete=True,
    ),
    Family("signrank", {"n": whole(1, 60)}, depth=25, is_discrete=True),
    Family("wilcox", {"m": whole(1, 20), "n": whole(1, 20)}, depth=25, is_discrete=True),
    Family("chisq ncp", {"df": DF, "ncp": spread(0.1, 200)}, depth=5, share=0.25),
    Family("t ncp", {"df": DF, "ncp": between(-4, 4)}, depth=5, share=0.25, absolute=1e-14),
    Family(
        "beta ncp", {"shape1": DF, "shape2": DF, "ncp": NCP}, depth=5, share=0.25, absolute=1e-14
    ),
    Family("f ncp", {"df1": DF, "df2": DF, "ncp": NCP}, depth=5, share=0.25, absolute=1e-14),
    Family(
        "tukey",
        {"nmeans": whole(2, 20), "df": spread(3, 200), "nranges": whole(1, 2)},
        depth=4,
        kinds="pq",
        share=0.05,
        absolute=1e-13,
    ),
]


@dataclasses.dataclass
class Outcome:
    function: str
    level: str
    cases: int = 0
    worst: float = 0.0  # among the cases that agree with R
    r_less_accurate: list = dataclasses.field(default_factory=list)
    failures: list = dataclasses.field(default_factory=list)


def relative_errors(ours, theirs, least):
    ours, theirs = np.asarray(ours, float), np.asarray(theirs, float)
    with np.errstate(all="ignore"):
        errors = abs(ours - theirs) / np.maximum(np.maximum(abs(ours), abs(theirs)), least)
    is_same = (ours == theirs) | (np.isnan(ours) & np.isnan(theirs))
    return np.where(is_same, 0, np.nan_to_num(errors, nan=np.inf))


def _inputs(family, random, count, kind, lower_tail, log):
    """Parameters, and points or probabilities: half of them ordinary, half far out in a tail."""
    parameters = {name: draw(random, count) for name, draw in family.parameters.items()}
    depth = family.depth if log or kind != "q" else min(family.depth, 700)
    far = -np.exp(random.uniform(0, np.log(depth), count))
    log_p = np.where(random.random(count) < 0.5, np.log(random.uniform(0.01, 0.99, count)), far)
    if kind == "q":
        return (log_p if log else np.exp(log_p)), parameters
    quantile = getattr(r, f"q{family.name}")
    sides = [quantile(log_p, **parameters, lower_tail=side, log_p=True) for side in (True, False)]
    x = np.where(random.random(count) < 0.5, *sides)
    return np.where((abs(x) < 1e300) & ((abs(x) > 1e-290) | (x == 0)), x, 0.5), parameters


def _is_exact(family, kind, x, ours, parameters, lower_tail, log):
    if family.label not in EXACT or ours != ours:
        return False
    if kind != "q":
        exact = exact_value(family.label, kind, x, parameters, lower_tail, log)
        return relative_errors(ours, exact, 1 if kind == "d" and log else TINY) <= TOLERANCE
    if family.is_discrete and ours < 1 / TOLERANCE:
        ends = ours - 1, ours
    elif np.isinf(ours):
        ends = np.copysign(1e308, ours), ours
    else:
        ends = ours - max(TOLERANCE * abs(ours), TINY), ours + max(TOLERANCE * abs(ours), TINY)
    return is_quantile(family.label, *ends, x, parameters, lower_tail, log)


def compare(oracle, family, kind, count, seed):
    """One function in each tail and on each scale, on ``count`` cases for each."""
    function = getattr(r, kind + family.name)
    outcome = Outcome(kind + family.label, function.r_level)
    random, count = np.random.default_rng(seed), max(round(count * family.share), 2)
    for lower_tail, log in [(True, False), (True, True), (False, False), (False, True)]:
        flags = {"log": log} if kind == "d" else {"lower_tail": lower_tail, "log_p": log}
        x, parameters = _inputs(family, random, count, kind, lower_tail, log)
        arguments = {k.rstrip("_").replace("_", "."): v for k, v in (parameters | flags).items()}
        call = f"suppressWarnings(do.call({kind}{family.name}, c(list(x), arguments)))"
        theirs, ours = (
            oracle.eval(call, x=x, arguments=arguments),
            function(x, **parameters, **flags),
        )
        # Near 0 a log density is only as exact as the density is relatively.
        least = 1 if kind == "d" and log else TINY
        errors = relative_errors(ours, theirs, least)
        for i in np.flatnonzero(errors > (0 if outcome.level == "bits" else TOLERANCE)):
            values = [float(column[i]) for column in parameters.values()]
            case = (float(x[i]), *values, flags, float(ours[i]), float(theirs[i]))
            if _is_within_rs_error(family, kind, case, parameters, errors[i]):
                continue
            is_right = _is_exact(family, kind, x[i], ours[i], values, lower_tail, log)
            (outcome.r_less_accurate if is_right else outcome.failures).append(case)
            errors[i] = 0
        outcome.cases += count
        outcome.worst = max(outcome.worst, errors.max())
    return outcome


def _is_within_rs_error(family, kind, case, names, error):
    """R finds these upper tails and densities by subtraction, so their last digits are noise.

    Two such values agree if the probabilities behind them do, to ``family.absolute``.
    """
    x, *values, flags, ours, theirs = case
    if not family.absolute:
        return False
    if kind == "q" and family.name == "f":
        # R finds the beta quantile, and then loses digits in dividing it by its complement.
        ours, theirs = (1 / (1 + values[1] / (values[0] * f)) for f in (ours, theirs))
    elif kind == "q":
        cdf = getattr(r, f"p{family.name}")
        ours, theirs = cdf([ours, theirs], **dict(zip(names, values, strict=True)))
    elif flags.get("log") or flags.get("log_p"):
        ours, theirs = np.exp([ours, theirs])
    gain = max(values[0] / abs(x), 1) if kind == "d" and family.name == "t" else 1
    return abs(ours - theirs) <= family.absolute * gain and error < 1e-8


def table(outcomes):
    lines = [
        "| Function | Level | Cases | Worst error | R less accurate |",
        "|---|---|--:|--:|--:|",
    ]
    for outcome in outcomes:
        name, _, variant = outcome.function.partition(" ")
        title = f"`{name}`" + (f" with `{variant}`" if variant else "")
        worst = f"{outcome.worst:.0e}" if outcome.worst else "0"
        cells = [title, outcome.level, outcome.cases, worst, len(outcome.r_less_accurate)]
        lines.append("| " + " | ".join(map(str, cells)) + " |")
    return "\n".join(lines)


def main():
    warnings.simplefilter("ignore", r.RWarning)
    with Oracle() as oracle:
        outcomes = [compare(oracle, f, kind, 500, seed=1) for f in FAMILIES for kind in f.kinds]
    if failed := {o.function: o.failures[:3] for o in outcomes if o.failures}:
        raise SystemExit(f"These differ from R and are not shown to be right: {failed}")
    text = PAGE.read_text(encoding="utf-8")
    text = re.sub(r"\| Function \| Level .*?\n\n", table(outcomes) + "\n\n", text, flags=re.DOTALL)
    PAGE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
