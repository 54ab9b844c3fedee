"""What everything that prints as R does has in common."""

import functools
import importlib
from typing import Any, ClassVar


@functools.singledispatch
def console_lines(value: object, **arguments: Any) -> list[str]:
    """The lines that R prints for a value: the generic behind ``print`` and every repr."""
    # The layout of R's basic types lives a layer above, and registers itself on import.
    importlib.import_module("rtwin.printing.values")
    return console_lines(value, **arguments)


class RResult:
    """A classed R list, such as an ``htest``: R's fields as attributes, R's text as its repr."""

    r_class: ClassVar[tuple[str, ...]] = ()
    # R's names of the fields, in R's order. `p.value` is read from the attribute `p_value`.
    field_names: ClassVar[tuple[str, ...]] = ()

    def r_fields(self) -> dict[str, Any]:
        """The fields under R's names."""
        return {name: self[name] for name in self.field_names}

    def console_lines(self, **arguments: Any) -> list[str]:
        """R's text; a class with no print method in R prints as the list that it is."""
        return console_lines(self.r_fields(), **arguments)

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name.replace(".", "_"))

    def __repr__(self) -> str:
        return "\n".join(self.console_lines())


@console_lines.register
def _result_lines(value: RResult, **arguments: Any) -> list[str]:
    return value.console_lines(**arguments)
