"""Scripts cut by comments: `# %% label` in Python or R, and `## ---- label` in R."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from rtwin.documents.model import (
    Chunk,
    Document,
    Prose,
    commented,
    prose_of,
    split_front_matter,
    uncommented,
)
from rtwin.documents.options import format_header, make_chunk, parse_header, with_option_lines

_PROSE_PREFIX = {"python": "# ", "r": "#' "}
_PERCENT = re.compile(r"# ?%%(?:\s+(.*))?")
_DASHES = re.compile(r"## ?-{4,}(.*?)[-\s]*")
_PROSE_CELL = re.compile(r"\[(markdown|md|raw)\]")

# Enough of each language to tell a comment from the inside of a string or, in R, of a bracket.
_TOKENS = {
    "python": re.compile(
        r"""#[^\n]*|('''|\"\"\")(?:\\.|[^\\])*?\1|(["'])(?:\\.|[^\\\n])*?\2""", re.DOTALL
    ),
    "r": re.compile(
        r"""#[^\n]*|\b[rR](["'])(-*)[(\[{].*?[)\]}]\2\1|(["'`])(?:\\.|[^\\])*?\3|[(\[{}\])]""",
        re.DOTALL,
    ),
}


def parse(text: str, source: str, language: str) -> Document:
    lines = text.split("\n")
    front_matter, start = split_front_matter(lines, _PROSE_PREFIX[language])
    markers = dict(_markers(text, language))
    parts: list[Prose | Chunk] = []
    for marker, end in pairwise([start - 1, *markers, len(lines)]):
        body, header = lines[marker + 1 : end], markers.get(marker)
        if header is not None and "prose" in header:
            parts += _prose_cell(body, language, source, marker + 2)
            continue
        code_end = _start_of_trailing_prose(body) if language == "r" and markers else len(body)
        chunk = make_chunk(
            body[:code_end],
            language,
            header or {},
            source=source,
            line=marker + 2,
            header_line=marker + (2 if header is None else 1),
            marked=header is not None,
        )
        if chunk.marked or chunk.code or chunk.options:
            parts.append(chunk)
        parts += prose_of(uncommented(body[code_end:], "#' "))
    return Document(tuple(parts), front_matter)


def _markers(text: str, language: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The index of each line that starts a cell, with the options written on it."""
    depth = line = counted = 0
    for token in _TOKENS[language].finditer(text):
        word, start = token[0], token.start()
        depth = max(0, depth + (word in "([{") - (word in ")]}"))
        if depth or word[0] != "#" or text[start - 1 : start] not in ("", "\n"):
            continue
        line, counted = line + text.count("\n", counted, start), start
        if percent := _PERCENT.fullmatch(word):
            yield line, _percent_header(percent[1] or "")
        elif language == "r" and (dashes := _DASHES.fullmatch(word)):
            yield line, parse_header(dashes[1])


def _percent_header(title: str) -> dict[str, Any]:
    if _PROSE_CELL.search(title):
        return {"prose": True}
    # After the title, Jupytext writes the cell's metadata as key=value.
    return {"label": re.split(r"(?:^|\s)[\w.-]+=", title)[0].strip()}


def _prose_cell(lines: list[str], language: str, source: str, line: int) -> list[Prose | Chunk]:
    """Code below the comments of a prose cell still runs with the script, so it is a chunk."""
    end = next((i for i, text in enumerate(lines) if text.strip() and text[0] != "#"), len(lines))
    parts: list[Prose | Chunk] = [*prose_of(uncommented(lines[:end], "# "))]
    if end < len(lines):
        first = line + end
        parts.append(
            make_chunk(
                lines[end:],
                language,
                {},
                source=source,
                line=first,
                header_line=first,
                marked=False,
            )
        )
    return parts


def _start_of_trailing_prose(lines: list[str]) -> int:
    start = len(lines)
    while start and (not lines[start - 1].strip() or lines[start - 1].startswith("#'")):
        start -= 1
    return start


def render(document: Document, language: str) -> str:
    prefix = _PROSE_PREFIX[language]
    header = f"---\n{document.front_matter}\n---"
    blocks = [commented(header, prefix)] if document.front_matter else []
    for index, part in enumerate(document.parts):
        if isinstance(part, Chunk) and part.language == language:
            blocks.append(_cell(part, needs_marker=part.marked or index > 0))
        else:
            text = part.text if isinstance(part, Prose) else f"```{part.language}\n{part.code}\n```"
            blocks.append("# %% [markdown]\n" * (language == "python") + commented(text, prefix))
    return "\n\n".join(blocks) + "\n"


def _cell(chunk: Chunk, needs_marker: bool) -> str:
    if not needs_marker:
        return with_option_lines(chunk, with_label=True)
    if chunk.language == "r":
        return f"## ---- {format_header(chunk)}".rstrip() + f"\n{chunk.code}"
    fits = re.fullmatch(r"[\w.-]+( [\w.-]+)*", chunk.label or "")
    marker = f"# %% {chunk.label}" if fits else "# %%"
    return f"{marker}\n{with_option_lines(chunk, with_label=not fits)}".rstrip()
