"""rtwin's public names under R's names, and R's matching of arguments to their signatures."""

import functools
import inspect
import keyword
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import rtwin
from rtwin.port.syntax import Argument, Symbol, UntranslatableError

DOTS = "..."


@dataclass(frozen=True)
class Member:
    """A function or constant of the library."""

    name: str  # in Python
    value: Any

    @functools.cached_property
    def signature(self) -> inspect.Signature:
        return inspect.signature(self.value)

    @functools.cached_property
    def formals(self) -> list[str]:
        """Its parameters, with ``...`` where it takes further values."""
        kinds = {p.name: p.kind for p in self.signature.parameters.values()}
        return [
            DOTS if kind is inspect.Parameter.VAR_POSITIONAL else name
            for name, kind in kinds.items()
            if kind is not inspect.Parameter.VAR_KEYWORD
        ]

    @functools.cached_property
    def takes_any_name(self) -> bool:
        return any(p.kind is p.VAR_KEYWORD for p in self.signature.parameters.values())

    @functools.cached_property
    def keyword_only(self) -> set[str]:
        """Parameters that only their full name reaches, among them those that R does not have."""
        parameters = self.signature.parameters.values()
        return {p.name for p in parameters if p.kind is p.KEYWORD_ONLY} | {
            "data_name",
            "env",
            "call",
        }

    @functools.cached_property
    def method_parameters(self) -> set[str]:
        """Its parameters and, for a generic, those of the methods that are loaded."""
        methods = getattr(self.value, "registry", {object: self.value}).values()
        return {name for method in methods for name in inspect.signature(method).parameters}

    @property
    def module(self) -> str:
        return str(getattr(self.value, "__module__", ""))

    @property
    def returns(self) -> Any:
        return self.signature.return_annotation


@functools.cache
def find(r_name: str) -> Member | None:
    """The member that stands for one of R's functions or constants. Only its module is loaded."""
    stem = r_name.removesuffix("<-").replace(".", "_")
    if stem.isidentifier():
        names = [f"set_{stem}"] if r_name.endswith("<-") else [stem, stem + "_", stem.lstrip("_")]
    else:
        names = [name for name, home in rtwin._HOMES.items() if home.startswith("rtwin.base.")]  # type: ignore[attr-defined]
    for name in names:
        value = getattr(rtwin, name, None) if name != "lectures" else None
        if (
            value is not None
            and getattr(value, "r_name", r_name if stem.isidentifier() else "") == r_name
        ):
            return Member(name, value)
    return None


def keyword_for(r_name: str) -> str:
    """The Python spelling of one of R's argument names."""
    name = r_name.replace(".", "_")
    return name + "_" if keyword.iskeyword(name) else name


def is_dots(argument: Argument) -> bool:
    return isinstance(argument.value, Symbol) and argument.value.name == DOTS


def match_arguments(
    arguments: Sequence[Argument],
    formals: Sequence[str],
    *,
    spell: Any = str,
    keyword_only: Sequence[str] | set[str] = (),
) -> list[str | None]:
    """For each argument its parameter, or None if it goes to ``...``.

    As in R: exact names first, then abbreviations, then positions.
    """
    names = [spell(argument.name) if argument.name else "" for argument in arguments]
    matched: list[str | None] = [name if name in formals else None for name in names]
    leading = list(formals[: formals.index(DOTS)] if DOTS in formals else formals)
    for position, name in enumerate(names):
        if name and matched[position] is None:
            stem = spell(arguments[position].name + "x")[:-1]
            candidates = [
                f for f in leading if f.startswith(stem) and f not in (*matched, *keyword_only)
            ]
            if len(candidates) > 1:
                raise UntranslatableError(f"the argument '{name}' matches several parameters")
            matched[position] = candidates[0] if candidates else None
    free = iter([f for f in leading if f not in matched and f not in keyword_only])
    for position, argument in enumerate(arguments):
        if is_dots(argument):
            free = iter(())
        elif not argument.name:
            matched[position] = next(free, None)
    return matched


def match_member(arguments: Sequence[Argument], member: Member) -> list[str | None]:
    return match_arguments(
        arguments, member.formals, spell=keyword_for, keyword_only=member.keyword_only
    )
