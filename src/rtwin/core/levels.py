"""The mark that makes a name public and states how exactly it matches R."""

from collections.abc import Callable
from typing import Literal, TypeVar

# "plot": the data drawn are R's. "own": R has no such function, or it returns nothing to compare.
Level = Literal["bits", "close", "text", "Monte Carlo", "plot", "own"]

_Definition = TypeVar("_Definition")


def public(level: Level, r_name: str | None = None) -> Callable[[_Definition], _Definition]:
    """Export a function or class as ``rtwin.NAME``; ``tools/exports.py`` collects these marks.

    ``r_name`` is needed only where R's name is not the Python name with ``_`` read as ``.``.
    """

    def mark(definition: _Definition) -> _Definition:
        name = definition.__name__  # type: ignore[attr-defined]
        setattr(definition, "r_level", level)  # noqa: B010
        setattr(definition, "r_name", r_name or name.rstrip("_").replace("_", "."))  # noqa: B010
        return definition

    return mark
