"""The text on plots, and the room that it takes."""

import re
from typing import Any

import numpy as np

from rtwin.core.number_text import format_double, format_doubles
from rtwin.core.vectors import VectorLike, as_vector, coerce

# In ems, for Helvetica, from the space to the tilde.
_THOUSANDTHS = (
    "278 278 355 556 556 889 667 222 333 333 389 584 278 584 278 278 556 556 556 556 556 556 "
    "556 556 556 556 278 278 584 584 584 556 1015 667 667 722 722 667 611 778 722 278 500 667 "
    "556 833 722 778 667 778 722 667 611 722 667 944 667 667 611 278 278 278 469 556 222 556 "
    "556 500 556 556 278 556 556 222 222 500 222 833 556 556 556 556 333 500 278 556 500 722 "
    "500 500 500 334 260 334 584 "
)
_WIDTHS = {chr(32 + i): int(width) / 1000 for i, width in enumerate(_THOUSANDTHS.split())}
CAPITAL_HEIGHT = 0.718
LINE_SPACING = 1.2


class Math(str):
    """A label in matplotlib's mathtext, without the dollars. Any other string is plain text."""

    def __str__(self) -> "Math":
        return self


class Expression(str):
    """R code for a label. Being a string, it passes through ``c``, indexing and ``sapply``."""

    label: str

    def __str__(self) -> "Expression":
        return self


def as_labels(value: VectorLike) -> list[str]:
    """Strings, numbers or expressions as labels; NA is an empty one."""
    if type(value) is str:
        return [value]
    texts = np.asarray(coerce(as_vector(value), "character")).tolist()
    return [getattr(text, "label", text) if isinstance(text, str) else "" for text in texts]


def tick_labels(ticks: list[float], scipen: int | None = None) -> list[str]:
    """Numbers in one common format."""
    return [text.lstrip() for text in format_doubles(ticks, 7, scipen=scipen)]


def number_labels(values: Any) -> list[str]:
    """Numbers, each in its own format."""
    return [format_double(value, 7) if value == value else "" for value in values]


def text_width(label: str) -> float:
    """The width of a label in ems; an estimate for mathematics."""
    if isinstance(label, Math):
        label = re.sub(r"\\math[a-z]+|\\left|\\right|[{}^_]", "", label).replace("\\ ", " ")
        label = re.sub("[=<>+-]", r" \g<0> ", re.sub(r"\\[A-Za-z]+ ?", "o", label))
    return max(sum([_WIDTHS.get(c, 0.6) for c in line]) for line in label.split("\n"))


def text_height(label: str) -> float:
    """From the last baseline to the top of the capitals, in ems."""
    return CAPITAL_HEIGHT + LINE_SPACING * label.count("\n")
