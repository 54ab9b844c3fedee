"""The power of a test, and the design that gives a wanted power."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rtwin.core.conditions import RError, match_arg, warn
from rtwin.core.levels import public
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult
from rtwin.core.vectors import Value, VectorLike, as_doubles, recycled, result
from rtwin.distributions.normal import pnorm, qnorm
from rtwin.distributions.student import pt, qt
from rtwin.stats.htests.htest import checked_number
from rtwin.stats.numerics.brent import uniroot
from rtwin.stats.numerics.callbacks import DEFAULT_TOLERANCE

_LEVELS = (1e-10, 1 - 1e-10)
_DESIGNS = {
    "two.sample": ("Two-sample", "n is number in *each* group"),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", "n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
}


class PowerCalculation(RResult):
    """The arguments of a power calculation, with the missing one filled in."""

    r_class = ("power.htest",)

    def __init__(self, numbers: dict[str, Value], alternative: str, note: str | None, method: str):
        self._numbers = [name.replace("_", ".") for name in numbers]
        vars(self).update(numbers)
        self.alternative, self.note, self.method = alternative, note, method

    def __getattr__(self, name: str) -> Value:
        raise AttributeError(f"a power calculation has no field '{name}'")

    def r_fields(self) -> dict[str, Any]:
        return {name: self[name] for name in (*self._numbers, "alternative", "note", "method")}

    def console_lines(self, digits: int | None = None, **_: Any) -> list[str]:
        lines = ["", f"     {self.method} ", ""]
        for name in self._numbers:
            texts = format_doubles(as_doubles(self[name]).tolist(), digits)
            lines.append(f"{name:>15} = {', '.join(map(str.strip, texts))}")
        lines += [f"{'alternative':>15} = {self.alternative}", ""]
        return [*lines, f"NOTE: {self.note}", ""] if self.note else lines


def _completed(
    given: dict[str, VectorLike],
    power_of: Callable[..., float],
    search: Callable[[str, dict[str, float]], tuple[tuple[float, float], str]],
    tol: float,
) -> dict[str, Value]:
    """Fill in the one that is None. ``search`` gives its interval, and how that may be extended."""
    known = {name: as_doubles(value) for name, value in given.items() if value is not None}
    if len(known) != len(given) - 1:
        names = ", ".join(f"'{name.replace('_', '.')}'" for name in given)
        raise RError(f"exactly one of {names} must be NULL")
    for name in known.keys() & {"sig_level", "power"}:
        if not all(0 <= value <= 1 for value in known[name].tolist()):
            raise RError(f"'{name.replace('_', '.')}' must be numeric in [0, 1]")
    fields = given | {name: result(values.copy()) for name, values in known.items()}
    (unknown,) = given.keys() - known.keys()
    if unknown == "power":
        size = max(map(len, known.values()))
        rows = zip(*[recycled(values, size).tolist() for values in known.values()], strict=True)
        return fields | {unknown: result(as_doubles([power_of(*row) for row in rows]))}
    fixed = {name: checked_number(values, name) for name, values in known.items()}
    wanted = fixed.pop("power")
    interval, extension = (_LEVELS, "yes") if unknown == "sig_level" else search(unknown, fixed)
    found = uniroot(
        lambda value: power_of(**fixed, **{unknown: value}) - wanted,
        interval,
        extendInt=extension,
        tol=tol,
    )
    return fields | {unknown: found["root"]}


@public("close")
def power_t_test(
    n: VectorLike = None,
    delta: VectorLike = None,
    sd: VectorLike = 1,
    sig_level: VectorLike = 0.05,
    power: VectorLike = None,
    type: str = "two.sample",
    alternative: str = "two.sided",
    strict: bool = False,
    tol: float = DEFAULT_TOLERANCE,
) -> PowerCalculation:
    """Find the one of ``n``, ``delta``, ``sd``, ``sig_level`` and ``power`` that is None.

    ``type`` is "two.sample", "one.sample" or "paired"; ``alternative`` may be "one.sided".
    """
    design = match_arg(type, tuple(_DESIGNS), "type")
    alternative = match_arg(alternative, ("two.sided", "one.sided"), "alternative")
    samples, sides = 1 + (design == "two.sample"), 1 + (alternative == "two.sided")
    delta = abs(as_doubles(delta)) if sides == 2 and delta is not None else delta

    def power_of(n: float, delta: float, sd: float, sig_level: float) -> float:
        df, shift = max(1e-7, n - 1) * samples, math.sqrt(max(n, 0) / samples) * delta / sd
        critical = qt(sig_level / sides, df, lower_tail=False)
        other_side = pt(-critical, df, shift) if strict and sides == 2 else 0.0
        return float(pt(critical, df, shift, lower_tail=False) + other_side)

    def search(unknown: str, fixed: dict[str, float]) -> tuple[tuple[float, float], str]:
        if unknown == "n":
            return (2, 1e7), "upX"
        scale = fixed["delta" if unknown == "sd" else "sd"]
        return (scale * 1e-7, scale * 1e7), "downX" if unknown == "sd" else "upX"

    given = {"n": n, "delta": delta, "sd": sd, "sig_level": sig_level, "power": power}
    title, note = _DESIGNS[design]
    method = f"{title} t test power calculation"
    return PowerCalculation(_completed(given, power_of, search, tol), alternative, note, method)


@public("close")
def power_prop_test(
    n: VectorLike = None,
    p1: VectorLike = None,
    p2: VectorLike = None,
    sig_level: VectorLike = 0.05,
    power: VectorLike = None,
    alternative: str = "two.sided",
    strict: bool = False,
    tol: float = DEFAULT_TOLERANCE,
) -> PowerCalculation:
    """Find the one of ``n``, ``p1``, ``p2``, ``sig_level`` and ``power`` that is None.

    It is for two groups of ``n``, by the normal approximation.
    """
    alternative = match_arg(alternative, ("two.sided", "one.sided"), "alternative")
    sides = 1 + (alternative == "two.sided")

    def power_of(n: float, p1: float, p2: float, sig_level: float) -> float:
        with np.errstate(all="ignore"):
            shift, pooled = np.sqrt(n) * abs(p1 - p2), np.sqrt((p1 + p2) * (1 - (p1 + p2) / 2))
            critical = qnorm(sig_level / sides, lower_tail=False) * pooled
            spread = np.sqrt(p1 * (1 - p1) + p2 * (1 - p2))
            other_side = pnorm(-(shift + critical) / spread) if strict and sides == 2 else 0.0
            return float(pnorm((shift - critical) / spread) + other_side)

    def search(unknown: str, fixed: dict[str, float]) -> tuple[tuple[float, float], str]:
        if unknown == "n":
            return (1, 1e7), "upX"
        return (0, fixed["p2"]) if unknown == "p1" else (fixed["p1"], 1), "yes"

    given = {"n": n, "p1": p1, "p2": p2, "sig_level": sig_level, "power": power}
    fields = _completed(given, power_of, search, tol)
    if (p1 is None and fields["p1"] < 0) or (p2 is None and fields["p2"] > 1):
        span = "p1 in [0, p2]" if p1 is None else "p2 in [p1, 1]"
        warn(f"No {span} can be found to achieve the desired power")
    method = "Two-sample comparison of proportions power calculation"
    return PowerCalculation(fields, alternative, _DESIGNS["two.sample"][1], method)
