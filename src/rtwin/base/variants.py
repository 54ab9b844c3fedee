"""R's operators and functions that are one call of another."""

from typing import Any

from rtwin.base.assignment import assign_at
from rtwin.base.indexing import element
from rtwin.base.margins import kronecker, outer
from rtwin.base.strings import tolower, toupper
from rtwin.core.levels import public
from rtwin.core.missing import NA
from rtwin.core.vectors import Value, VectorLike


@public("bits", "%o%")
def outer_product(X: VectorLike, Y: VectorLike) -> Value:
    """R's ``X %o% Y``: the product of each element of one with each of the other."""
    return outer(X, Y)


@public("bits", "%x%")
def kronecker_product(X: VectorLike, Y: VectorLike) -> Value:
    """R's ``X %x% Y``, which is `kronecker`."""
    return kronecker(X, Y)


@public("bits")
def getElement(object: Any, name: VectorLike) -> Value:
    """The item of exactly this name, as `element` gives it."""
    return element(object, name)


@public("bits", "is.na<-")
def set_is_na(x: Any, value: VectorLike) -> Value:
    """A copy of ``x`` with NA at the index ``value``: R's ``is.na(x) <- value``."""
    return assign_at(x, value, value=NA)


@public("text")
def casefold(x: VectorLike, upper: bool = False) -> Value:
    """Each string in lower case, or in ``upper`` case."""
    return toupper(x) if upper else tolower(x)
