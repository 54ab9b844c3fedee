"""Whether two values are the same, or nearly."""

import dataclasses
import math
import sys
from typing import Any

import numpy as np
from numpy import ndarray

from rtwin.base.attributes import length
from rtwin.base.elements import factor_codes, is_listlike, parts
from rtwin.base.kinds import attributes, class_, mode, typeof
from rtwin.base.sums import sum as total
from rtwin.core.arrays import Array, string_array
from rtwin.core.levels import public
from rtwin.core.missing import any_true, missing, na_only
from rtwin.core.number_text import format_double
from rtwin.core.vectors import DOUBLE, SCALAR_TYPES, Value, as_doubles, as_vector, is_factor, result


def _cells(x: Any) -> Array:
    return np.asarray(as_vector(factor_codes(x) if is_factor(x) else x))


def _same_cells(x: Array, y: Array) -> bool:
    if x.shape != y.shape:
        return False
    if x.size and (first := x.item(0)) != y.item(0) and first == first:
        return False
    differ = x != y
    if not any_true(differ):
        return True
    x, y = x[differ], y[differ]
    if not (missing(x) & missing(y)).all():
        return False
    return x.dtype.kind != "f" or bool((na_only(x) == na_only(y)).all())


@public("bits")
def identical(x: Any, y: Any) -> bool:
    """Whether two values have the same type, elements and attributes. 1 is not ``np.int64(1)``."""
    if type(x) is type(y) is ndarray and x.dtype is y.dtype is DOUBLE and x.size > 1:
        return _same_cells(x, y)
    if x is y:
        return True
    if type(x) is type(y) and type(x) in SCALAR_TYPES and x == x:
        return bool(x == y)
    if typeof(x) != typeof(y) or typeof(x) == "closure":
        return False
    own, other = attributes(x) or {}, attributes(y) or {}
    if own.keys() != other.keys() or not all(identical(own[name], other[name]) for name in own):
        return False
    if is_listlike(x):
        return bool(length(x) == length(y)) and all(map(identical, parts(x)[0], parts(y)[0]))
    return _same_cells(_cells(x), _cells(y))


def _data_class(x: Any) -> str:
    first = str(as_vector(class_(x))[0])
    return "numeric" if first == "integer" else first


@dataclasses.dataclass(frozen=True)
class _Comparer:
    tolerance: float
    scale: float | None
    count_equal: bool
    check_attributes: bool
    check_names: bool

    def differences(self, x: Any, y: Any) -> list[str]:
        if x is None or callable(x):
            reason = f"target is NULL, current is {_data_class(y)}"
            return [] if x is y else [reason if x is None else "target, current do not match"]
        if is_factor(x) and not is_factor(y):
            return ["'current' is not a factor"]
        found = self._of_attributes(x, y) if self.check_attributes else []
        if is_listlike(x):
            return found + self._of_lists(x, y)
        if _data_class(x) != _data_class(y):
            return [*found, f"target is {_data_class(x)}, current is {_data_class(y)}"]
        return found + self._of_vectors(x, y)

    def _of_attributes(self, x: Any, y: Any) -> list[str]:
        found = []
        if mode(x) != mode(y):
            found.append(f"Modes: {mode(x)}, {mode(y)}")
        if length(x) != length(y) and _data_class(x) != _data_class(y):
            found.append(f"Lengths: {length(x)}, {length(y)}")
        own, other = attributes(x) or {}, attributes(y) or {}
        is_bare = not own, not other
        labels = own.pop("names", None), other.pop("names", None)
        if self.check_names and (labels[0] is None) != (labels[1] is None):
            sides = ("current", "target") if labels[0] is None else ("target", "current")
            found.append("names for {} but not for {}".format(*sides))
        elif self.check_names and labels[0] is not None:
            shared = min(length(x), length(y)) if is_listlike(x) else None
            lines = self._of_vectors(*[as_vector(side)[:shared] for side in labels])
            found += [f"Names: {line}" for line in lines]
        if own or other:
            pairs = zip((own, other), is_bare, strict=True)
            inner = self.differences(
                *[None if bare else dict(sorted(a.items())) for a, bare in pairs]
            )
            found += [f"Attributes: < {line} >" for line in inner]
        return found

    def _of_lists(self, x: Any, y: Any) -> list[str]:
        if not is_listlike(y):
            return ["current is not list-like"]
        (own, labels), (other, other_labels) = parts(x), parts(y)
        found = []
        if len(own) != len(other):
            shared = min(len(own), len(other))
            found.append(f"Length mismatch: comparison on first {shared} components")
        for i, pair in enumerate(zip(own, other, strict=False)):
            is_named = labels and other_labels and labels[i] and labels[i] == other_labels[i]
            title = f"“{labels[i]}”" if labels and is_named else i + 1
            found += [f"Component {title}: {line}" for line in self.differences(*pair)]
        return found

    def _of_vectors(self, x: Any, y: Any) -> list[str]:
        own, other, kind = np.asarray(as_vector(x)), np.asarray(as_vector(y)), mode(x)
        is_text, shared, found = own.dtype.kind == "O", min(len(own), len(other)), []
        if len(own) != len(other):
            sizes = f"Lengths ({len(own)}, {len(other)}) differ"
            if kind == "numeric" and not is_text:
                return [f"Numeric: {sizes.lower()}"]
            word = "string compare on first" if is_text else "comparison on first"
            found = [f"{sizes} ({word} {shared}{'' if is_text else ' components'})"]
        own, other = own[:shared], other[:shared]
        absent, other_absent = missing(own), missing(other)
        if np.count_nonzero(absent != other_absent):
            counts = f"{other_absent.sum()} in current {absent.sum()} in target"
            return [*found, f"'is.NA' value mismatch: {counts}"]
        differ = (own != other) & ~absent
        count = np.count_nonzero(differ)
        if count and kind == "numeric" and not is_text:
            return self._of_numbers(
                as_doubles(own[differ]), as_doubles(other[differ]), len(own) - absent.sum()
            )
        noun = "string" if is_text else "element"
        return [*found, f"{count} {noun} mismatch{'es' if count > 1 else ''}"] if count else found

    @np.errstate(all="ignore")
    def _of_numbers(self, own: Array, other: Array, known: int) -> list[str]:
        count = known if self.count_equal else len(own)
        scale, what = self.scale, "absolute" if self.scale == 1 else "scaled"
        if scale is None:
            scale, what = total(np.abs(own) / count), "relative"
            if not (math.isfinite(scale) and scale > self.tolerance):
                scale, what = 1.0, "absolute"
        difference = total(np.abs(own - other) / (count * scale))
        if difference <= self.tolerance:
            return []
        return [f"Mean {what} difference: {format_double(difference)}"]


@public("text")
def all_equal(
    target: Any,
    current: Any,
    tolerance: float = math.sqrt(sys.float_info.epsilon),
    scale: float | None = None,
    countEQ: bool = False,
    *,
    check_attributes: bool = True,
    check_names: bool = True,
) -> Value:
    """True if two values are equal to within ``tolerance``, and otherwise R's text on how not.

    Python counts any text as true, so test it as in R: ``r.isTRUE(r.all_equal(x, y))``.
    """
    is_plain = type(target) is type(current) is ndarray and target.shape == current.shape
    is_plain = is_plain and target.dtype is current.dtype is DOUBLE
    comparer = _Comparer(tolerance, scale, countEQ, check_attributes and not is_plain, check_names)
    found = comparer.differences(target, current)
    return result(string_array(found)) if found else True
