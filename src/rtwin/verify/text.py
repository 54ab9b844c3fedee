"""Compare printed text: byte for byte, or else apart from rounding error in its numbers."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest

from rtwin.verify.describe import quoted
from rtwin.verify.rules import CLOSE, Difference, Level, Rules, Verdict

# R's position markers, such as [1] and [,2], are matched first so that they stay words.
_TOKEN = re.compile(
    r"\[[\d, ]+\]|(?P<number>(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.]))|\w+|\S"
)
_NEW_VECTOR = re.compile(r"\s*\[1\]")
_NAMES_A_NUMBER = frozenset("=:<>")


def numbers_in(text: str) -> list[float]:
    return [float(token[0]) for token in _TOKEN.finditer(text) if token["number"]]


def compare_text(expected: str, actual: str, rules: Rules) -> Verdict:
    ours, theirs = _lines(expected), _lines(actual)
    if ours == theirs:
        return Verdict(Level.BITS if any(ours) else None)
    level = Level.CLOSE
    for start, end in _tables(ours, max(len(ours), len(theirs))):
        if ours[start:end] == theirs[start:end]:
            continue
        found = (
            None if rules.level == "bits" else _rounding(ours[start:end], theirs[start:end], rules)
        )
        if found is None:
            return Verdict(None, [_first_difference(ours, theirs, start)])
        level = max(level, found)
    return Verdict(level)


def _lines(text: str) -> list[str]:
    """Trailing blanks do not count, and nor does a missing line end after the last line."""
    return [line.rstrip(" \t\r") for line in text.removesuffix("\n").split("\n")] if text else []


def _tables(lines: list[str], length: int) -> Iterator[tuple[int, int]]:
    """Runs of lines whose numbers belong together: a blank line or a new vector ends one."""
    start = 0
    for at in range(1, len(lines)):
        if not lines[at] or _NEW_VECTOR.match(lines[at]):
            yield start, at
            start = at
    yield start, length


def _rounding(ours: list[str], theirs: list[str], rules: Rules) -> Level | None:
    """The level at which two tables agree, if only their numbers' values differ."""
    left, right = (list(_TOKEN.finditer("\n".join(lines))) for lines in (ours, theirs))
    if len(ours) != len(theirs) or len(left) != len(right):
        return None
    largest = max(filter(math.isfinite, map(abs, numbers_in("\n".join(ours)))), default=0.0)
    level = None  # Stays so if the tables differ in layout alone, which is a difference.
    for at, (one, other) in enumerate(zip(left, right, strict=True)):
        if one[0] == other[0]:
            continue
        a, b = (float(token["number"] or "nan") for token in (one, other))
        gap, size = abs(a - b), max(abs(a), abs(b))
        if not math.isfinite(gap):
            return None
        # A number with a name of its own, as in `p = 1e-15`, is not measured by its neighbours.
        is_cell = not (at and left[at - 1][0] in _NAMES_A_NUMBER)
        scale = max(size, largest) if is_cell and not (a.is_integer() and b.is_integer()) else size
        if gap > CLOSE * scale:
            if gap > max(rules.tolerance * (scale if rules.model else size), rules.absolute):
                return None
            level = Level.TOLERANCE
        elif gap:
            level = level or Level.CLOSE
    return level


def _first_difference(ours: list[str], theirs: list[str], start: int) -> Difference:
    pairs = enumerate(zip_longest(ours[start:], theirs[start:]), start + 1)
    number, lines = next((number, lines) for number, lines in pairs if lines[0] != lines[1])
    shown = ["(nothing more)" if line is None else quoted(line) for line in lines]
    return Difference("text", f"line {number} of the printed text differs", *shown)
