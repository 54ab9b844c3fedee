"""R's ways of looping, of evaluating arguments and of showing values, for ported code."""

from collections.abc import Callable, Sequence
from typing import Any

from rtwin.base.elements import parts, strings_of
from rtwin.core.arrays import Array, labelled, string_array
from rtwin.core.levels import public
from rtwin.core.vectors import is_factor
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
