"""The variables of one call of a function, as the analysis follows it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from rtwin.port.analysis.kinds import NOTHING, Kind
from rtwin.port.syntax import Function, Node

# None stands for a place that is never reached.
State: TypeAlias = dict[str, Kind] | None


def joined(a: State, b: State) -> State:
    if a is None or b is None:
        return a if b is None else b
    return {**a, **b, **{name: a[name].join(b[name]) for name in a.keys() & b.keys()}}


@dataclass
class Loop:
    """The states at ``break`` and at ``next``."""

    leaving: State = None
    continuing: State = None


@dataclass(eq=False)
class Frame:
    parent: "Frame | None" = None
    variables: dict[str, Kind] = field(default_factory=dict)
    # All that each variable has held: what a function sees that may run at any time.
    history: dict[str, Kind] = field(default_factory=dict)
    is_reached: bool = True
    returned: Kind = NOTHING
    loops: list[Loop] = field(default_factory=list)
    # The data frame whose columns come first, inside `with` and its kin.
    data: tuple[Node, Kind] | None = None

    def outwards(self) -> Iterator["Frame"]:
        frame: Frame | None = self
        while frame is not None:
            yield frame
            frame = frame.parent

    def bind(self, name: str, kind: Kind) -> None:
        self.variables[name] = kind = kind.anchored()
        self.history[name] = self.history.get(name, NOTHING).join(kind.but(owned=False))

    def save(self) -> State:
        return dict(self.variables) if self.is_reached else None

    def restore(self, state: State) -> None:
        self.is_reached = state is not None
        if state is not None:
            self.variables = dict(state)


@dataclass(frozen=True)
class Closure:
    function: Function
    frame: Frame
