"""The files that a document reads, as far as its translation depends on them."""

import warnings
from pathlib import Path
from typing import Any

from rtwin.core.conditions import RError
from rtwin.documents import DocumentError, read_document
from rtwin.oracle import Oracle
from rtwin.port import library
from rtwin.port.parse import parse
from rtwin.port.syntax import Block, Call, Constant, Refused, Symbol, call, walk

# Peeking at larger files would make translation slow.
_LARGEST_PEEK = 20_000_000


def _named_file(node: Call, folder: Path) -> Path | None:
    first = node.values[0] if node.values else None
    if not (isinstance(first, Constant) and isinstance(first.value, str)):
        return None
    path = folder / first.value
    return path if path.is_file() else None


def peek(node: Call, folder: Path) -> Any:
    """What a reading function gives now, if all its arguments are constants; else None."""
    path, member = _named_file(node, folder), library.find(node.name)
    if not (path and member) or path.stat().st_size > _LARGEST_PEEK:
        return None
    options = {}
    for argument, name in list(
        zip(node.arguments, library.match_member(node.arguments, member), strict=True)
    )[1:]:
        value = argument.value
        if isinstance(value, Symbol) and value.name in ("T", "F"):
            value = Constant("logical", value.name == "T")
        if not isinstance(value, Constant):
            return None
        is_truth = value.mode == "logical"
        options[name or library.keyword_for(argument.name)] = (
            bool(value.value) if is_truth else value.value
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return member.value(str(path), **options)
    except (RError, TypeError):
        return None  # the ported code will say why


def include_sourced(
    oracle: Oracle, program: Block, folder: Path, open_files: tuple[Path, ...] = ()
) -> None:
    """Put the code of each file that the top level runs with ``source`` in its place."""
    for statement in program.statements:
        node = statement.node
        if not (isinstance(node, Call) and node.name == "source" and len(node.values) == 1):
            continue
        path = _named_file(node, folder)
        if path is None or path in open_files:
            statement.node = Refused("source() is translated only for a file that is there")
            continue
        try:
            [included] = parse(oracle, ["\n".join(c.code for c in read_document(path).chunks("r"))])
        except DocumentError as error:
            statement.node = Refused(str(error))
            continue
        include_sourced(oracle, included, folder, (*open_files, path))
        for block in [part for part in walk(included) if isinstance(part, Block)]:
            for inner in block.statements:
                inner.line = statement.line
        statement.above.append(f"# From {path.name}:")
        statement.node = call("invisible", included)
