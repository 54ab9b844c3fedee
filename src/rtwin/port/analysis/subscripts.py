"""When NumPy's ``[]`` means what R's does, and what is known of the part that it picks."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass

from rtwin.port.analysis.kinds import ANY_LENGTH, NUMERIC_MODES, ONE, UNKNOWN, Kind, Span, array

_WIDTH = ("logical", "integer", "double")


class Pick(enum.Enum):
    ALL = enum.auto()  # m[1, ]
    ONE = enum.auto()  # x[i]
    RUN = enum.auto()  # x[a:b]
    MASK = enum.auto()  # x[x > 0]
    OTHER = enum.auto()


@dataclass(frozen=True)
class Subscript:
    """One index. ``kind`` is None where it is empty; ``ends`` are those of ``a:b``."""

    kind: Kind | None
    ends: tuple[Kind, Kind] | None = None

    def pick(self, extent: Span) -> Pick:
        """How NumPy can do the same, given that every position is within the extent."""
        if self.kind is None:
            return Pick.ALL
        if self.ends:
            first, last = self.ends
            is_run = first.is_index and last.is_index and first.span.at_most(last.span)
            if is_run and first.span.low >= 1 and last.span.at_most(extent):
                return Pick.RUN
        elif self.kind.is_index and self.kind.span.low >= 1 and self.kind.span.at_most(extent):
            return Pick.ONE
        elif self.kind.mode == "logical" and self.kind.is_array and self.kind.span.complete:
            return Pick.MASK if self.kind.length and self.kind.length.equals(extent) else Pick.OTHER
        return Pick.OTHER

    def count(self, extent: Span) -> Span | None:
        """How many elements it picks."""
        index = self.kind
        if index is None:
            return extent
        if index.mode in ("integer", "double") and index.span.low >= 1 and index.is_atomic:
            return index.length
        if index.mode == "character" and index.is_atomic:
            return index.length
        return ANY_LENGTH if index.is_atomic and index.length else None

    def is_inside(self, extent: Span) -> bool:
        """Whether it gives no NA for a position that is missing or past the end."""
        if self.kind is None or self.pick(extent) is not Pick.OTHER:
            return True
        span = self.kind.span
        return self.kind.mode in ("integer", "double") and span.complete and span.at_most(extent)


def _extents(target: Kind, subscripts: Sequence[Subscript]) -> tuple[Span, ...] | None:
    """What each subscript must stay within. On a matrix, R itself stops where one does not."""
    if not target.shape or len(target.shape) != len(subscripts) or len(subscripts) > 2:
        return None
    return target.shape


def picks(target: Kind, subscripts: Sequence[Subscript]) -> list[Pick] | None:
    """How NumPy reads each subscript, if it can read them all."""
    extents = _extents(target, subscripts)
    if not (extents and target.is_array and target.plain):
        return None
    found = [s.pick(extent) for s, extent in zip(subscripts, extents, strict=True)]
    if Pick.OTHER in found or (len(found) > 1 and Pick.MASK in found):
        return None
    return found


def can_read(target: Kind, subscripts: Sequence[Subscript]) -> bool:
    """R also drops an extent of 1, which NumPy keeps, so none may come about."""
    found, part = picks(target, subscripts), part_of(target, subscripts)
    if found is None or (target.mode != "double" and not target.span.complete):
        return False
    kept = sum(pick is not Pick.ONE for pick in found)
    return not kept or (not part.is_single and len(part.shape or ()) == kept)


def part_of(target: Kind, subscripts: Sequence[Subscript]) -> Kind:
    if not target.is_atomic:
        return UNKNOWN
    extents = _extents(target, subscripts)
    known = target.span
    if not extents:
        span = Span(known.low, known.high, known.whole)
        is_flat = len(subscripts) == 1 and target.plain
        count = subscripts[0].count(ANY_LENGTH) if is_flat else None
        return array(target.mode, (count,) if count else None, span, plain=target.plain)
    pairs = list(zip(subscripts, extents, strict=True))
    counts = [subscript.count(extent) for subscript, extent in pairs]
    is_inside = all(subscript.is_inside(extent) for subscript, extent in pairs)
    span = known.loose() if is_inside else Span(known.low, known.high, known.whole)
    kept = [count for count in counts if count != ONE]
    is_certain = all(count is not None and (len(kept) < 2 or count.low >= 2) for count in kept)
    shape = (tuple(filter(None, kept)) or (ONE,)) if is_certain else None
    return array(target.mode, shape, span, plain=target.plain)


def can_write(target: Kind, subscripts: Sequence[Subscript], value: Kind) -> bool:
    """NumPy neither grows an array, nor widens its type, nor recycles."""
    if picks(target, subscripts) is None or not (target.owned and value.is_numeric):
        return False
    is_wide_enough = (
        target.mode == "double"
        or (target.is_blank and value.mode == "double")
        or (target.mode == value.mode != "number" and target.span.complete and value.span.complete)
    )
    part = part_of(target, subscripts)
    # R itself stops unless one value goes into one cell of a matrix, or fills a row or column.
    fits = value.is_scalar or bool(
        part.length and value.length and part.length.equals(value.length)
    )
    return is_wide_enough and fits and (value.is_scalar or not part.is_single)


def after_write(target: Kind, subscripts: Sequence[Subscript], value: Kind) -> Kind:
    if target.mode == "NULL" and value.is_numeric:
        target = array(value.mode, (Span.of(0),), value.span)
    if not (target.mode in NUMERIC_MODES and value.is_numeric):
        return Kind(owned=True)
    modes = {target.mode, value.mode}
    mode = "number" if "number" in modes and "double" not in modes else None
    mode = mode or max(modes - {"number"}, key=_WIDTH.index)
    span, shape = target.span.join(value.span), target.shape
    by_position = all(s.kind is None or s.kind.is_numeric for s in subscripts)
    if len(subscripts) == 1:
        extent = target.length
        if target.nullable or not (extent and subscripts[0].is_inside(extent)):
            span = Span(span.low, span.high, span.whole)
            least = extent.low if extent and not target.nullable else 0
            shape = (Span(least, whole=True, complete=True),) if extent else None
    return array(mode, shape, span, plain=target.plain and (by_position or len(subscripts) > 1))
