"""A document as one sequence of prose and chunks, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


class DocumentError(ValueError):
    """A document cannot be read. The message names the file and the line."""


@dataclass(frozen=True)
class RCode:
    """A chunk option whose value only R can tell, as in `eval=has_data`."""

    text: str


@dataclass(frozen=True)
class Prose:
    """Markdown."""

    text: str


@dataclass(frozen=True)
class Chunk:
    """Code, without its marker, fence or option lines."""

    code: str
    language: str
    """The engine in lower case: "r", "python", "bash" and so on."""
    label: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    marked: bool = True
    """False for the code of a script that comes before any marker."""
    line: int = field(default=1, compare=False)
    """Where the code starts: in the file or, for a notebook, in the cell."""
    header_line: int = field(default=1, compare=False)
    cell: int | None = field(default=None, compare=False)

    def place(self, path: Path | str, line: int | None = None) -> str:
        """`file:line` for a line of the code, counted from 1, or else for the chunk's header."""
        number = self.header_line if line is None else self.line + line - 1
        return f"{path}:{number}" if self.cell is None else f"{path}:cell {self.cell}:{number}"


@dataclass(frozen=True)
class Document:
    parts: tuple[Prose | Chunk, ...]
    front_matter: str = ""
    """The YAML header, without its `---` lines."""

    def chunks(self, language: str) -> list[Chunk]:
        return [p for p in self.parts if isinstance(p, Chunk) and p.language == language]


def split_front_matter(lines: list[str], prefix: str = "") -> tuple[str, int]:
    """The YAML between two `---` lines at the top, and the number of lines that it takes up."""
    start = next((i for i, line in enumerate(lines) if line.strip()), 0)
    if lines[start].rstrip() != f"{prefix}---":
        return "", 0
    for end in range(start + 1, len(lines)):
        if not lines[end].startswith(prefix.rstrip()):
            break
        if lines[end].rstrip() in (f"{prefix}---", f"{prefix}..."):
            return uncommented(lines[start + 1 : end], prefix), end + 1
    return "", 0


def uncommented(lines: list[str], prefix: str) -> str:
    bare = prefix.rstrip()
    return "\n".join(
        line.removeprefix(prefix if line.startswith(prefix) else bare) for line in lines
    )


def commented(text: str, prefix: str) -> str:
    return "\n".join(prefix + line if line else prefix.rstrip() for line in text.split("\n"))


def prose_of(text: str) -> list[Prose]:
    """The prose in some text: none if it is blank."""
    return [Prose(text.strip("\n"))] if text.strip() else []
