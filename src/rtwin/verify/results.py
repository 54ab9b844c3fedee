"""What a verification found."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from rtwin.verify.rules import Difference, Level

Status = Literal["same", "different", "error", "unchecked"]
STATUSES: tuple[Status, ...] = ("same", "different", "error", "unchecked")


@dataclass(frozen=True)
class Shown:
    """One side of a chunk, as a report shows it."""

    place: str = ""
    code: str = ""
    text: str = ""
    figures: tuple[bytes, ...] = ()


@dataclass
class ChunkResult:
    label: str
    differences: list[Difference] = field(default_factory=list)
    compared: list[tuple[str, Level]] = field(default_factory=list)
    """What agreed, each with the strictest level that it met."""
    notes: list[str] = field(default_factory=list)
    """Declared options, and whatever was left out."""
    failed: bool = False
    r: Shown = Shown()
    python: Shown = Shown()
    seconds: float = 0.0

    @property
    def status(self) -> Status:
        if self.failed:
            return "error"
        if self.differences:
            return "different"
        return "same" if self.compared else "unchecked"

    @property
    def evidence(self) -> str:
        """Such as `bits: text, x, generator; close: fit`."""
        groups = {level: [n for n, met in self.compared if met is level] for level in Level}
        return "; ".join(f"{level}: {', '.join(names)}" for level, names in groups.items() if names)


@dataclass
class DocumentResult:
    r: Path
    python: Path | None
    source: str = ""
    """Where R's answers came from, such as `R 4.5.3`."""
    seed: int | None = None
    chunks: list[ChunkResult] = field(default_factory=list)
    problem: str | None = None
    """Why the document could not be verified, or recorded."""
    notes: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.r} and {self.python}" if self.python else str(self.r)

    @property
    def compared_nothing(self) -> bool:
        return self.problem is None and all(chunk.status == "unchecked" for chunk in self.chunks)

    @property
    def exit_status(self) -> int:
        if self.problem is not None:
            return 2
        return int(self.compared_nothing or any(c.differences or c.failed for c in self.chunks))


@dataclass
class Report:
    documents: list[DocumentResult]

    @property
    def counts(self) -> Counter[Status]:
        return Counter(chunk.status for document in self.documents for chunk in document.chunks)

    @property
    def exit_status(self) -> int:
        """0: all agrees. 1: a difference, an error, or nothing compared. 2: it could not start."""
        return max((document.exit_status for document in self.documents), default=1)

    @property
    def summary(self) -> str:
        counts = self.counts
        chunks = ", ".join(f"{counts[s]} {s}" for s in STATUSES if counts[s] or s == "same")
        passed = sum(not document.exit_status for document in self.documents)
        total = len(self.documents)
        return f"{passed} of {total} document{'s' * (total != 1)} passed. Chunks: {chunks}."


NOTHING_COMPARED = "Nothing was compared: R assigned no data, printed nothing and drew nothing."


def explain(difference: Difference) -> str:
    """A difference in full, with its places."""
    places = [place for place in (difference.r_place, difference.python_place) if place]
    return f"{difference}\n  at {' and '.join(places)}" if places else str(difference)
