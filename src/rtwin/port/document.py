"""An R document as its Python twin: the same prose, labels and order of chunks."""

import dataclasses
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rtwin.documents import Chunk, Document, Prose, RCode
from rtwin.documents.model import commented
from rtwin.oracle import Oracle
from rtwin.port.idioms import STARTED
from rtwin.port.translate import Source, Translation, translate
from rtwin.verify.plan import front_matter_options
from rtwin.verify.variables import python_name

_INLINE = re.compile(r"(?<!`)`(?:r|\{r\})[ #]([^`]+)`")
_DEFAULT_OPTION = re.compile(r"\b(eval|error)\s*=\s*(T|F)")
_KEPT_OPTIONS = ("eval", "error", "echo", "include", "fig-cap")


@dataclass(frozen=True)
class Port:
    twin: Document
    # For each statement that stays in R, its place and the reason.
    gaps: list[str]


def port_document(oracle: Oracle, document: Document, source: Path, target: Path) -> Port:
    options = _chunk_options(document, source)
    sources: list[Source] = []
    for part in document.parts:
        if isinstance(part, Prose):
            sources += [
                Source(code, is_run=False, is_inline=True) for code in _INLINE.findall(part.text)
            ]
        elif part.language == "r":
            chosen = options[id(part)]
            sources.append(
                Source(part.code, chosen.get("eval") is not False, chosen.get("error") is True)
            )
    translation = translate(oracle, sources, source.parent)
    writer = _Writer(translation, source, runs_every_cell=target.suffix.lower() != ".qmd")
    parts = [writer.part(part, options.get(id(part), {})) for part in document.parts]
    set_up = Chunk(translation.imports, "python", options=_renames(translation), marked=False)
    return Port(Document((set_up, *parts), document.front_matter), writer.gaps)


def _chunk_options(document: Document, path: Path) -> dict[int, dict[str, Any]]:
    """For each chunk the options that a twin keeps, with the document's defaults filled in."""
    defaults, found = front_matter_options(document, path, "execute"), {}
    for chunk in document.chunks("r"):
        given = {
            name.replace(".", "-"): value for name, value in {**defaults, **chunk.options}.items()
        }
        found[id(chunk)] = {
            name: given[name]
            for name in _KEPT_OPTIONS
            if not isinstance(given.get(name), RCode | None)
        }
        for setting in re.findall(r"(?m)^[^#\n]*opts_chunk\$set\(([^)]*)", chunk.code):
            defaults |= {name: value == "T" for name, value in _DEFAULT_OPTION.findall(setting)}
    return found


def _renames(translation: Translation) -> dict[str, Any]:
    """The names that `verify` would not guess."""
    names = {old: new for old, new in translation.variables.items() if new != python_name(old)}
    return {"rename": names} if names else {}


class _Writer:
    """Hands out the translated pieces in the order in which they were collected."""

    def __init__(self, translation: Translation, source: Path, *, runs_every_cell: bool) -> None:
        self._pieces = iter(translation.pieces)
        self._source, self._runs_every_cell = source, runs_every_cell
        self.gaps: list[str] = []

    def part(self, part: Prose | Chunk, options: dict[str, Any]) -> Prose | Chunk:
        if isinstance(part, Prose):
            return Prose(_INLINE.sub(self._inline, part.text))
        if part.language != "r":
            # Code in another language, Python too, takes no part in the R session.
            return Prose(f"```{part.language}\n{part.code}\n```")
        piece = next(self._pieces)
        self.gaps += [f"{part.place(self._source, gap.line)}: {gap.reason}" for gap in piece.gaps]
        is_shown_only = options.get("eval") is False and self._runs_every_cell
        code = commented(piece.code, "# ") if is_shown_only else piece.code
        options = options | ({"model": True} if piece.has_model_results else {})
        if timings := sorted(piece.timings - {STARTED}):
            options["ignore"] = timings
        return dataclasses.replace(part, code=code, language="python", options=options, marked=True)

    def _inline(self, found: re.Match[str]) -> str:
        piece = next(self._pieces)
        if piece.gaps or not piece.expression or "`" in piece.expression:
            reason = piece.gaps[0].reason if piece.gaps else "it is more than one expression"
            self.gaps.append(f"{self._source}: inline `{found[1].strip()}`: {reason}")
            return found[0]
        return f"`{{python}} {piece.expression}`"
