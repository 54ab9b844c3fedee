"""The power of the t test, and the design that gives a wanted power."""

import dataclasses
import math
from typing import Any

from rtwin.core.conditions import RError, match_arg
from rtwin.core.levels import public
from rtwin.core.number_text import format_doubles
from rtwin.core.results import RResult
from rtwin.core.vectors import Value, VectorLike, as_doubles, recycled, result
from rtwin.distributions.student import pt, qt
from rtwin.stats.htests.htest import checked_number
from rtwin.stats.numerics.brent import uniroot
from rtwin.stats.numerics.callbacks import DEFAULT_TOLERANCE

_DESIGNS = {
    "two.sample": ("Two-sample", "n is number in *each* group"),
    "one.sample": ("One-sample", None),
    "paired": ("Paired", "n is number of *pairs*, sd is std.dev. of *differences* within pairs"),
}


@dataclasses.dataclass(repr=False, eq=False)
class PowerCalculation(RResult):
    """What `power_t_test` returns: its arguments, with the missing one filled in."""

    r_class = ("power.htest",)
    field_names = ("n", "delta", "sd", "sig.level", "power", "alternative", "note", "method")

    n: Value
    delta: Value
    sd: Value
    sig_level: Value
    power: Value
    alternative: str
    note: str | None
    method: str

    def console_lines(self, digits: int | None = None, **_: Any) -> list[str]:
        lines = ["", f"     {self.method} ", ""]
        for name in self.field_names[:5]:
            texts = format_doubles(as_doubles(self[name]).tolist(), digits)
            lines.append(f"{name:>15} = {', '.join(map(str.strip, texts))}")
        lines += [f"{'alternative':>15} = {self.alternative}", ""]
        return [*lines, f"NOTE: {self.note}", ""] if self.note else lines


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
    given = {"n": n, "delta": delta, "sd": sd, "sig_level": sig_level, "power": power}
    known = {name: as_doubles(value) for name, value in given.items() if value is not None}
    if len(known) != 4:
        raise RError("exactly one of 'n', 'delta', 'sd', 'power', and 'sig.level' must be NULL")
    for name in known.keys() & {"sig_level", "power"}:
        if not all(0 <= value <= 1 for value in known[name].tolist()):
            raise RError(f"'{name.replace('_', '.')}' must be numeric in [0, 1]")
    if sides == 2 and "delta" in known:
        known["delta"] = abs(known["delta"])

    def power_of(n: float, delta: float, sd: float, sig_level: float) -> float:
        df, shift = max(1e-7, n - 1) * samples, math.sqrt(max(n, 0) / samples) * delta / sd
        critical = qt(sig_level / sides, df, lower_tail=False)
        other_side = pt(-critical, df, shift) if strict and sides == 2 else 0.0
        return float(pt(critical, df, shift, lower_tail=False) + other_side)

    fields = {name: result(values.copy()) for name, values in known.items()}
    if power is None:
        size = max(map(len, known.values()))
        rows = zip(*[recycled(values, size).tolist() for values in known.values()], strict=True)
        fields["power"] = result(as_doubles([power_of(*row) for row in rows]))
    else:
        (unknown,) = given.keys() - known.keys()
        fixed = {name: checked_number(values, name) for name, values in known.items()}
        wanted, scale = fixed.pop("power"), fixed.get("delta" if unknown == "sd" else "sd", 1.0)
        interval = {"n": (2, 1e7), "sig_level": (1e-10, 1 - 1e-10)}.get(unknown)
        fields[unknown] = uniroot(
            lambda value: power_of(**fixed, **{unknown: value}) - wanted,
            interval or (scale * 1e-7, scale * 1e7),
            extendInt={"sd": "downX", "sig_level": "yes"}.get(unknown, "upX"),
            tol=tol,
        )["root"]
    title, note = _DESIGNS[design]
    method = f"{title} t test power calculation"
    return PowerCalculation(**fields, alternative=alternative, note=note, method=method)
