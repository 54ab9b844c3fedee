"""What a question says about the variables of a model."""

import dataclasses
import inspect
import types
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from rtwin.core.arrays import RArray
from rtwin.core.conditions import RError

# A name, a mapping from names to what they must be, a function of all values, or a list of these.
Event: TypeAlias = Any
Values: TypeAlias = Mapping[str, Any]
Model: TypeAlias = Callable[..., Any]

IMPOSSIBLE = "the condition has probability 0, so nothing can be said given it"

_COLLECTIONS = (list, tuple, set, frozenset, range, np.ndarray)
_PLAIN = frozenset({bool, int, float, str, np.bool_, np.int64, np.float64})


class _Truth:
    """What a bare name asks of its variable."""


TRUTH = _Truth()


class Clause(NamedTuple):
    """One part of an event. Without a name, ``wanted`` is a function of all the values."""

    name: str | None
    wanted: Any

    @property
    def is_one_value(self) -> bool:
        return type(self.wanted) in _PLAIN

    def admits(self, value: Any) -> bool:
        """Whether the variable may have this value. A missing value meets no condition."""
        wanted = self.wanted
        if wanted is TRUTH and type(value) is bool:
            return value
        if callable(wanted):
            verdict = _single(wanted(value), "the function in the condition")
            return bool(verdict) and verdict == verdict
        value = _single(value, repr(self.name))
        if wanted is TRUTH:
            if value == value and value not in (0, 1):
                raise RError(
                    f"{self.name!r} is not logical, as it can be {value}; "
                    f"say which value you mean, as in {{{self.name!r}: ...}}"
                )
            return bool(value == 1)
        if (
            isinstance(value, str) != isinstance(wanted, str)
            and self.is_one_value
            and value == value
        ):
            raise RError(
                f"{self.name!r} can be {value!r}, so it cannot be compared with {wanted!r}"
            )
        return bool(value in wanted if isinstance(wanted, _COLLECTIONS) else value == wanted)


def _single(value: Any, source: str) -> Any:
    if not isinstance(value, np.ndarray | list):
        return value
    if np.size(value) != 1:
        raise RError(f"{source} gave {np.size(value)} values, where one is needed")
    return np.ravel(value)[0]


def clauses_of(event: Event) -> list[Clause]:
    """The parts of an event, all of which must hold."""
    if isinstance(event, str):
        return [Clause(event, TRUTH)]
    if isinstance(event, Mapping):
        return list(map(Clause._make, event.items()))
    if isinstance(event, RArray) and event.names is not None:
        return clauses_of(named_values(event))
    if callable(event):
        return [Clause(None, event)]
    if event is not None and not isinstance(event, Iterable):
        raise RError(f"a condition is a name, a dict of values or a function, not {event!r}")
    return [clause for part in (() if event is None else event) for clause in clauses_of(part)]


def unknown_variable(name: object, known: Iterable[str]) -> RError:
    """The error for a name that the model does not have."""
    return RError(f"unknown variable {name!r}; the variables are {', '.join(map(str, known))}")


def holds(clauses: list[Clause], values: Values) -> bool:
    """Whether an event happened."""
    for clause in clauses:
        name = clause[0]
        if name is not None and name not in values:
            raise unknown_variable(name, values)
        if not clause.admits(values if name is None else values[name]):
            return False
    return True


def named_values(outcome: Any) -> Values:
    """What one run of a model returned, by name."""
    if isinstance(outcome, dict | Mapping):
        return outcome
    if isinstance(outcome, RArray) and outcome.names is not None:
        items = list(outcome) if outcome.storage else outcome.tolist()
        return dict(zip(outcome.names.tolist(), items, strict=True))
    if hasattr(outcome, "_asdict"):
        return outcome._asdict()  # type: ignore[no-any-return]
    if isinstance(outcome, types.SimpleNamespace) or dataclasses.is_dataclass(outcome):
        return vars(outcome)
    if type(outcome).__name__ == "Series":
        return dict(outcome)
    raise RError(
        "the model must return named values, such as a dict or r.c(a=..., b=...), "
        f"not a value of type {type(outcome).__name__}"
    )


def without_arguments(model: Model) -> Callable[[], Any]:
    """The model ready to run. One that needs the unused argument of `sapply` gets None."""
    if not callable(model):
        raise RError(f"the model must be a function, not a value of type {type(model).__name__}")
    try:
        inspect.signature(model).bind()
    except TypeError:
        return lambda: model(None)
    return model
