"""What one side did in a chunk."""

import dataclasses
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtwin.core.exchange.objects import RObject
from rtwin.documents import Chunk

State = NDArray[np.int32]
"""A generator's state, as in `.Random.seed`."""

RUN_SEPARATOR = "\x1e"
"""Printed after each run of a repeated chunk."""


class Policy(NamedTuple):
    """An R chunk's options `eval` and `error`."""

    runs: bool = True
    may_fail: bool = False


class PlotCall(NamedTuple):
    kind: str
    fields: RObject


@dataclass(frozen=True)
class Failure:
    message: str
    line: int | None = None
    """Within the chunk."""
    excusable: bool = True
    """Whether `error=TRUE` covers it. Quitting, a time-out and unported code are never covered."""
    place: str = ""


@dataclass
class Observation:
    text: str = ""
    plots: list[PlotCall] = field(default_factory=list)
    figures: list[bytes] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    failure: Failure | None = None
    generator: State | None = None
    """The state afterwards, or None if it is as before."""

    # Only R reports these three. Python is then asked for the variables that R has.
    variables: dict[str, RObject] = field(default_factory=dict)
    removed: list[str] = field(default_factory=list)
    loop_variables: list[str] = field(default_factory=list)

    def then(self, later: "Observation") -> "Observation":
        """This and a later chunk, seen as one."""
        failures = [failure for failure in (self.failure, later.failure) if failure]
        gone = {*later.removed, *later.variables}
        return Observation(
            self.text + later.text,
            self.plots + later.plots,
            self.figures + later.figures,
            self.warnings + later.warnings,
            min(failures, key=lambda failure: failure.excusable, default=None),
            self.generator if later.generator is None else later.generator,
            {k: v for k, v in self.variables.items() if k not in gone} | later.variables,
            self.removed + later.removed,
            [name for name in self.loop_variables if name not in gone] + later.loop_variables,
        )

    def placed(self, chunk: Chunk, path: Path, may_fail: bool) -> "Observation":
        """With its failure, if any, tied to a file and line, and excusable only if expected."""
        if self.failure is None:
            return self
        excusable = self.failure.excusable and may_fail
        place = chunk.place(path, self.failure.line)
        failure = dataclasses.replace(self.failure, place=place, excusable=excusable)
        return dataclasses.replace(self, failure=failure)
