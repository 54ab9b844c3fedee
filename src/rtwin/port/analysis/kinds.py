"""What is known about a value before the program runs."""

import dataclasses
import math
from dataclasses import dataclass
from typing import Any, Literal, Self

NUMERIC_MODES = ("logical", "integer", "double", "number")
# How Python holds the elements. Both R's doubles and its integers may be held as an `int`.
Form = Literal["int", "float", "numpy", "unknown"]


@dataclass(frozen=True)
class Span:
    """Bounds on numbers: on a vector's elements other than NA and NaN, or on a length.

    With an ``anchor``, which stands for one number of the running program, they are at most
    ``anchor + offset``, and with ``exact`` equal to it.
    """

    low: float = -math.inf
    high: float = math.inf
    whole: bool = False
    complete: bool = False  # free of NA and NaN
    anchor: object = None
    offset: float = 0
    exact: bool = False

    @classmethod
    def of(cls, number: float) -> Self:
        if number != number:
            return cls(math.inf, -math.inf, whole=True)
        return cls(number, number, math.isfinite(number) and number % 1 == 0, True)

    @property
    def constant(self) -> float | None:
        return self.low if self.complete and self.low == self.high else None

    @property
    def is_finite(self) -> bool:
        return self.complete and (self.whole or math.isfinite(self.high - self.low))

    def within(self, limit: float) -> bool:
        return -limit < self.low and self.high < limit

    def anchored(self) -> "Span":
        """The same single number, with an identity by which later uses can be related."""
        if self.exact or self.constant is not None:
            return self
        return dataclasses.replace(self, anchor=object(), offset=0, exact=True)

    def loose(self) -> "Span":
        return dataclasses.replace(self, exact=False)

    def shifted(self, by: float) -> "Span":
        return dataclasses.replace(
            self, low=self.low + by, high=self.high + by, offset=self.offset + by
        )

    def at_most(self, other: "Span") -> bool:
        if self.high <= other.low:
            return True
        return other.exact and self.anchor is other.anchor and self.offset <= other.offset

    def equals(self, other: "Span") -> bool:
        return self.at_most(other) and other.at_most(self)

    def join(self, other: "Span") -> "Span":
        if self == other:
            return self
        shared = self.anchor is not None and self.anchor is other.anchor
        return Span(
            min(self.low, other.low),
            max(self.high, other.high),
            self.whole and other.whole,
            self.complete and other.complete,
            self.anchor if shared else None,
            max(self.offset, other.offset) if shared else 0,
            shared and self.exact and other.exact and self.offset == other.offset,
        )

    def widened(self, earlier: "Span") -> "Span":
        """Give up each bound that moved since ``earlier``, so that a loop's analysis ends."""
        low, high = self.low, self.high if self.high <= earlier.high else math.inf
        if low < earlier.low:
            low = 1 if low >= 1 else 0 if low >= 0 else -math.inf
        if self.anchor is not None and self.offset != earlier.offset:
            return Span(low, high, self.whole, self.complete)
        return dataclasses.replace(self, low=low, high=high)


ONE = Span.of(1)
ANY_LENGTH = Span(0, math.inf, whole=True, complete=True)


@dataclass(frozen=True)
class Kind:
    """The default knows nothing.

    ``mode`` is R's type, "number" for any of the three numeric ones, "frame", "factor",
    "function", "unknown", or "nothing" for code that does not return.
    """

    mode: str = "unknown"
    shape: tuple[Span, ...] | None = None  # a length, or the extents of a matrix
    span: Span = Span()
    plain: bool = False  # without names or other attributes
    form: Form = "unknown"
    nullable: bool = False
    owned: bool = False  # nothing else refers to its memory
    fields: "tuple[tuple[str, Kind], ...] | None" = None  # all of a list's or a data frame's
    closures: frozenset[Any] = frozenset()  # the document's own functions that it may be
    formulas: frozenset[Any] = frozenset()  # the code of the formulas that it may be

    def but(self, **changes: Any) -> "Kind":
        return dataclasses.replace(self, **changes)

    @property
    def is_numeric(self) -> bool:
        return self.mode in NUMERIC_MODES and not self.nullable

    @property
    def is_atomic(self) -> bool:
        return self.is_numeric or (self.mode == "character" and not self.nullable)

    @property
    def length(self) -> Span | None:
        """The length of a vector that has no dimensions."""
        return self.shape[0] if self.shape and len(self.shape) == 1 else None

    @property
    def is_single(self) -> bool:
        """Whether it is a vector of length 1, perhaps with a name."""
        return self.is_atomic and self.shape == (ONE,)

    @property
    def is_scalar(self) -> bool:
        return self.is_single and self.plain

    @property
    def is_array(self) -> bool:
        """Whether it is an ndarray for sure, which a vector of length 1 is not."""
        return self.is_atomic and bool(self.shape) and (not self.length or self.length.low >= 2)

    @property
    def is_blank(self) -> bool:
        """Whether it is all NA: logical in R, but held as doubles and waiting to be filled."""
        return self.mode == "logical" and self.span.low > self.span.high

    @property
    def is_index(self) -> bool:
        """Whether it is one whole number, and not TRUE or NA."""
        is_number = self.mode in ("integer", "double")
        return self.is_scalar and is_number and self.span.whole and self.span.complete

    def anchored(self) -> "Kind":
        """The value of a variable: its uses share one length and, if it is single, one number."""
        if self.is_single:
            return self if self.span.anchor else self.but(span=self.span.anchored())
        if self.shape and not all(e.exact or e.constant is not None for e in self.shape):
            return self.but(shape=tuple(extent.anchored() for extent in self.shape))
        return self

    def field(self, name: str) -> "Kind | None":
        return dict(self.fields or ()).get(name)

    def join(self, other: "Kind") -> "Kind":
        """What holds of a value that is either."""
        if self == other or other.mode == "nothing":
            return self
        if self.mode == "nothing":
            return other
        if "NULL" in (self.mode, other.mode):
            return (other if self.mode == "NULL" else self).but(nullable=True)
        owned, closures = self.owned and other.owned, self.closures | other.closures
        if self.mode != other.mode and not {self.mode, other.mode} <= set(NUMERIC_MODES):
            return Kind(owned=owned, closures=closures)
        if self.is_blank and other.mode == "double":
            return self.but(mode="double", form="float").join(other)
        if other.is_blank and self.mode == "double":
            return other.join(self)
        shape = fields = None
        if self.shape and other.shape and len(self.shape) == len(other.shape):
            shape = tuple(map(Span.join, self.shape, other.shape))
        if self.fields and other.fields and dict(self.fields).keys() == dict(other.fields).keys():
            theirs = dict(other.fields)
            fields = tuple((name, kind.join(theirs[name])) for name, kind in self.fields)
        return Kind(
            self.mode if self.mode == other.mode else "number",
            shape,
            self.span.join(other.span),
            self.plain and other.plain,
            self.form if self.form == other.form else "unknown",
            self.nullable or other.nullable,
            owned,
            fields,
            closures,
            self.formulas | other.formulas,
        )

    def widened(self, earlier: "Kind") -> "Kind":
        if self == earlier:
            return self
        shape = self.shape and earlier.shape and tuple(map(Span.widened, self.shape, earlier.shape))
        fields = self.fields and tuple(
            (name, kind.widened(earlier.field(name) or kind)) for name, kind in self.fields
        )
        return self.but(
            shape=shape or self.shape, span=self.span.widened(earlier.span), fields=fields
        )


UNKNOWN = Kind()
NOTHING = Kind("nothing")
NULL = Kind("NULL", owned=True)
TRUTH = Span(0, 1, whole=True)


def scalar(mode: str, span: Span = UNKNOWN.span, form: Form | None = None) -> Kind:
    """One value without a name, by default of the type in which the library returns it."""
    usual: dict[str, Form] = {"double": "float", "integer": "numpy"}
    return Kind(mode, (ONE,), span, True, form or usual.get(mode, "unknown"), owned=True)


def vector(mode: str, length: Span, span: Span = UNKNOWN.span, *, plain: bool = True) -> Kind:
    """A new vector, as the library returns it."""
    return array(mode, (length,), span, plain=plain)


def array(
    mode: str, shape: tuple[Span, ...] | None, span: Span = UNKNOWN.span, *, plain: bool = True
) -> Kind:
    """A new vector or matrix, as the library returns it."""
    shape = shape and tuple(e.anchored() if e.constant is None else Span.of(e.low) for e in shape)
    span = span if shape == (ONE,) else span.loose()
    return scalar(mode, span).but(shape=shape, plain=plain)
