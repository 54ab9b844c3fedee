"""R's ways of looping, of evaluating arguments and of showing values, for ported code."""

from collections.abc import Callable, Sequence
from typing import Any

from rtwin.base.attributes import colnames
from rtwin.base.elements import Tag, is_listlike, parts, strings_of
from rtwin.core.arrays import Array, labelled, string_array
from rtwin.core.levels import public
from rtwin.core.vectors import is_factor, is_frame
from rtwin.printing.values import print as r_print


@public("own")
def each(x: Any) -> Sequence[Any]:
    """The values that R's ``for`` takes from a vector or list, also from one of length 1 or 0."""
    return strings_of(x) if is_factor(x) else list(parts(x)[0])


@public("own")
class Promise:
    """An argument that is worked out when `force` first asks for it, as each is in R."""

    def __init__(self, compute: Callable[[], Any]) -> None:
        self._compute: Callable[[], Any] | None = compute
        self._value = None

    def value(self) -> Any:
        if self._compute is not None:
            self._value, self._compute = self._compute(), None
        return self._value


@public("own")
def force(x: Any) -> Any:
    """The value of a `Promise`; any other value as it is."""
    return x.value() if type(x) is Promise else x


@public("own")
def autoprint(x: Any) -> None:
    """Print the result of a function that may return nothing."""
    if x is not None:
        r_print(x)


@public("own")
def try_error(error: Exception) -> Array:
    """What R's ``try`` gives when its code fails: the message, with the class "try-error"."""
    return labelled(string_array([str(error)]), r_class="try-error")


@public("own")
def tag_vector(name: str, value: Any) -> Any:
    """An argument that `cbind`, `rbind` or `table` names after its variable, as R names vectors."""
    return value if is_frame(value) else Tag(name, value)


@public("own")
def tag_column(name: str, value: Any) -> Any:
    """An argument that `data_frame` names after its code, unless it brings its own names."""
    if is_listlike(value) or getattr(value, "r_class", None) == "table":
        return value
    is_matrix = getattr(value, "ndim", 1) > 1
    has_names = is_matrix and (value.shape[1:] != (1,) or colnames(value) is not None)
    return value if has_names else Tag(name, value)
