"""How alike two values must be, and how to say that they are not."""

import enum
import math
from dataclasses import dataclass, field

CLOSE = 1e-12

_CALLER = ("call", "data.name", "xname")
_MODEL = ("call", "terms", "model", "qr", "effects", "assign", "xlevels", "contrasts", "na.action")
_FITTING = ("family", "control", "data", "formula", "method", "offset", "R", "boundary")

INTERNAL_FIELDS: dict[str, tuple[str, ...]] = {
    "htest": _CALLER,
    "histogram": _CALLER,
    "hclust": _CALLER,
    "princomp": _CALLER,
    "summary.princomp": _CALLER,
    "infl": _CALLER,
    "density": (*_CALLER, "has.na", "old.coords"),
    "lm": _MODEL,
    "summary.lm": _MODEL,
    "glm": _MODEL + _FITTING,
    "summary.glm": _MODEL + _FITTING,
    "brmsformula": ("pfix", "resp", "family", "mecor"),
    "brmsfamily": ("dpars", "type", "ybounds", "closed", "ad", "specials", "normalized", "include"),
    "brmssummary": ("data_name", "prior", "algorithm", "sampler", "has_rhat", "cor_pars"),
}
"""Fields of R's classed lists that are not compared: working storage, and echoes of the call."""


def internal_fields(classes: list[str]) -> set[str]:
    return {name for kind in classes for name in INTERNAL_FIELDS.get(kind, ())}


class Level(enum.IntEnum):
    """How alike two values were found to be, from the strictest."""

    BITS = 0
    CLOSE = 1
    TOLERANCE = 2
    DISTRIBUTION = 3
    MONTE_CARLO = 4

    def __str__(self) -> str:
        return "Monte Carlo" if self is Level.MONTE_CARLO else self.name.lower()


@dataclass(frozen=True)
class Rules:
    """What a comparison demands."""

    level: str = "close"
    """"bits" for equal doubles; "close" for each element within `tolerance`."""
    tolerance: float = CLOSE
    """Relative to the larger magnitude of the two elements."""
    absolute: float = 0.0
    """A gap that is allowed whatever the magnitude."""
    model: bool | None = False
    """Make `tolerance` relative to the vector's largest magnitude. None: only in matrices and in
    classed lists, such as fits."""
    strict: bool = False
    """Also tell integer from double, and compare the class and every other attribute."""

    def __post_init__(self) -> None:
        if self.level not in ("bits", "close"):
            raise ValueError(f'level must be "bits" or "close", not {self.level!r}')
        for name, limit in (("tolerance", 1.0), ("absolute", math.inf)):
            value = getattr(self, name)
            if not (isinstance(value, int | float) and 0 <= value < limit):
                raise ValueError(
                    f"{name} must be a number from 0 to below {limit:g}, not {value!r}"
                )
        if self.level == "bits" and (self.tolerance != CLOSE or self.absolute):
            raise ValueError('level "bits" allows no tolerance')


@dataclass(frozen=True)
class Difference:
    """One way in which the two sides disagree."""

    where: str
    """An R expression for the place, such as `fit$coefficients[2]`, or the name of what differs."""
    reason: str
    r: str | None = None
    python: str | None = None
    r_place: str | None = None
    """`file:line`."""
    python_place: str | None = None

    def __str__(self) -> str:
        values = "" if self.r is None else f"\n  R:      {self.r}\n  Python: {self.python}"
        return f"{self.where}: {self.reason}{values}"


@dataclass
class Verdict:
    """The differences, and the strictest level that all the rest meets (None: nothing compared)."""

    level: Level | None = None
    differences: list[Difference] = field(default_factory=list)

    def met(self, level: Level) -> None:
        self.level = level if self.level is None else max(self.level, level)
