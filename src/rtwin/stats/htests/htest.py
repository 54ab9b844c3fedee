"""The result of a hypothesis test, and the arguments that tests share."""

import math
import textwrap
from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rtwin.core.arrays import labelled, named, names_of
from rtwin.core.conditions import RError, match_arg
from rtwin.core.number_text import double_as_string, format_double, format_doubles
from rtwin.core.options import OPTIONS
from rtwin.core.results import RResult, console_lines
from rtwin.core.vectors import as_array, as_doubles
from rtwin.printing.coefficients import p_value_texts
from rtwin.printing.vectors import format_elements

_RELATIONS = {"two.sided": "not equal to", "less": "less than", "greater": "greater than"}
_ALTERNATIVES = tuple(_RELATIONS)


class Interval(NamedTuple):
    """A confidence interval, before it becomes R's vector."""

    lower: float
    upper: float
    level: float


class Htest(RResult):
    """The result of a test, with R's fields: ``statistic``, ``p_value``, ``conf_int`` and so on.

    Simulations read only the p-value, so the other fields are kept as they were given (a dict for
    a named vector, an `Interval`, a function that computes the field) until they are read.
    """

    r_class: ClassVar[tuple[str, ...]] = ("htest",)

    def __init__(self, fields: dict[str, Any]) -> None:
        self._fields = fields
        self.p_value: float = fields["p.value"]

    def __getattr__(self, name: str) -> Any:
        fields, key = vars(self).get("_fields", {}), name.replace("_", ".")
        if key not in fields:
            raise AttributeError(f"this test has no field '{name}'; it has {', '.join(fields)}")
        value = fields[key]() if callable(fields[key]) else fields[key]
        if isinstance(value, dict):
            value = named(as_array(list(value.values())), value)
        elif isinstance(value, Interval):
            value = labelled(np.array(value[:2], float), attributes={"conf.level": value.level})
        vars(self)[name] = value
        return value

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *(name.replace(".", "_") for name in self._fields)]

    def __reduce__(self) -> Any:
        return type(self), (self.r_fields(),)

    def r_fields(self) -> dict[str, Any]:
        return {name: self[name] for name in self._fields}

    def console_lines(self, digits: int | None = None, **_: Any) -> list[str]:
        digits = OPTIONS["digits"] if digits is None else int(digits)
        fields = {name: value for name, value in self.r_fields().items() if value is not None}
        lines = ["", *[f"\t{line}" for line in _wrapped(self.method)], ""]
        lines += [f"data:  {self.data_name}", *_wrapped(_figures(fields, digits))]
        if "alternative" in fields:
            lines += _alternative_lines(fields["alternative"], fields.get("null.value"), digits)
        if (interval := fields.get("conf.int")) is not None:
            percent = format_double(100 * interval.attributes["conf.level"])
            lines.append(f"{percent} percent confidence interval:")
            lines.append(" " + " ".join(format_doubles(interval.tolist(), digits)))
        if "estimate" in fields:
            lines += ["sample estimates:", *console_lines(fields["estimate"], digits=digits)]
        return [*lines, ""]


def _wrapped(text: str) -> list[str]:
    width = math.floor(0.9 * OPTIONS["width"]) - 1
    words = " ".join(text.split())
    return textwrap.wrap(words, width, break_long_words=False, break_on_hyphens=False)


def _figures(fields: dict[str, Any], digits: int) -> str:
    parts = []
    for values in (fields[name] for name in ("statistic", "parameter") if name in fields):
        texts = format_elements(values, max(1, digits - 2))
        parts += [f"{name} = {text}" for name, text in zip(values.names, texts, strict=True)]
    (p,) = p_value_texts([fields["p.value"]], max(1, digits - 3))
    p = "TRUE" if fields["p.value"] is True else p
    return ", ".join([*parts, f"p-value {p if p.startswith('<') else f'= {p}'}"])


def _alternative_lines(alternative: str, null: Any, digits: int) -> list[str]:
    if (names := names_of(null)) is None:
        return [f"alternative hypothesis: {alternative}"]
    if len(names) == 1:
        claim = f"true {names[0]} is {_RELATIONS[alternative]} {format_double(float(null))}"
        return [f"alternative hypothesis: {claim}"]
    heading = [f"alternative hypothesis: {alternative}", "null values:"]
    return heading + console_lines(null, digits=digits)


def checked_alternative(alternative: str) -> str:
    """The alternative hypothesis in full."""
    return match_arg(alternative, _ALTERNATIVES, "alternative")


def checked_number(value: Any, argument: str) -> float:
    """An argument that must be one number."""
    if type(value) is not float and type(value) is not int:
        numbers = as_doubles(value, f"'{argument}' must be a single number")
        value = numbers[0] if numbers.size == 1 else math.nan
    if value != value:
        raise RError(f"'{argument}' must be a single number")
    return float(value)


def checked_probability(value: Any, argument: str = "conf.level") -> float:
    """An argument that must be one number from 0 to 1."""
    number = checked_number(value, argument)
    if not 0 <= number <= 1:
        raise RError(f"'{argument}' must be a single number between 0 and 1")
    return number


def symmetric_p(alternative: str, statistic: float, cdf: Callable[..., Any], *rest: float) -> float:
    """The p-value of a statistic whose distribution is symmetric about 0."""
    if alternative == "two.sided":
        return 2 * float(cdf(-abs(statistic), *rest))
    return float(cdf(statistic, *rest, lower_tail=alternative == "less"))


def tail_p(alternative: str, lower: float, upper: float) -> float:
    """The p-value from the probabilities of both tails."""
    if alternative == "two.sided":
        return min(2 * min(lower, upper), 1.0)
    return lower if alternative == "less" else upper


def confidence_limits(
    alternative: str,
    level: float,
    lower: Callable[[float], float],
    upper: Callable[[float], float],
    least: float = -math.inf,
    most: float = math.inf,
) -> Interval:
    """An interval from the functions that give each limit for a tail probability."""
    tail = (1 - level) / 2 if alternative == "two.sided" else 1 - level
    low = least if alternative == "less" else lower(tail)
    return Interval(low, most if alternative == "greater" else upper(tail), level)


def simulated_note(replicates: int) -> str:
    """What a method's name gains when its p-value is simulated."""
    return f" with simulated p-value\n\t (based on {double_as_string(replicates)} replicates)"
