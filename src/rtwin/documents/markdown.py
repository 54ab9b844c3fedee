"""R Markdown and Quarto."""

import re

from rtwin.documents.model import (
    Chunk,
    Document,
    DocumentError,
    Prose,
    prose_of,
    split_front_matter,
    uncommented,
)
from rtwin.documents.options import format_header, make_chunk, parse_header, with_option_lines

_OPENING = re.compile(r"([\t >]*)(```+)\s*\{([A-Za-z]\w*)((?:[ ,].*)?)\}\s*")
_FENCE = re.compile(r"[\t >]*(```+)\s*")


def parse(text: str, source: str) -> Document:
    lines = text.split("\n")
    front_matter, start = split_front_matter(lines)
    parts: list[Prose | Chunk] = []
    for at in range(start, len(lines)):
        if at >= start and (opening := _OPENING.fullmatch(lines[at])):
            indent, fence, engine, header = opening.groups()
            end = _closing_fence(lines, at, fence, source)
            body = uncommented(lines[at + 1 : end], indent).split("\n")
            parts += prose_of("\n".join(lines[start:at]))
            parts.append(
                make_chunk(
                    body,
                    engine.lower(),
                    parse_header(header),
                    source=source,
                    line=at + 2,
                    header_line=at + 1,
                )
            )
            start = end + 1
    return Document((*parts, *prose_of("\n".join(lines[start:]))), front_matter)


def _closing_fence(lines: list[str], opening: int, fence: str, source: str) -> int:
    for at in range(opening + 1, len(lines)):
        if (closing := _FENCE.fullmatch(lines[at])) and len(closing[1]) >= len(fence):
            return at
        if (another := _OPENING.fullmatch(lines[at])) and another[2] == fence:
            break
    raise DocumentError(f"{source}:{opening + 1}: this chunk has no closing {fence}")


def render(document: Document, quarto: bool) -> str:
    blocks = [f"---\n{document.front_matter}\n---"] if document.front_matter else []
    blocks += [p.text if isinstance(p, Prose) else _fenced(p, quarto) for p in document.parts]
    return "\n\n".join(blocks) + "\n"


def _fenced(chunk: Chunk, quarto: bool) -> str:
    header = chunk.language if quarto else f"{chunk.language} {format_header(chunk)}".rstrip()
    body = with_option_lines(chunk, with_label=True) if quarto else chunk.code
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("```+", body))])
    return f"{fence}{{{header}}}\n{body}\n{fence}"
