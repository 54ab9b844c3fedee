"""Chunks of R as chunks of Python: parse, rewrite, analyse, emit, lay out."""

import ast
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rtwin.oracle import Oracle
from rtwin.port.analysis.effects import Effects
from rtwin.port.analysis.inference import analyse
from rtwin.port.data_sets import write_out_data_sets
from rtwin.port.emit import expressions, functions, nodes, statements
from rtwin.port.emit.context import SHOW, VALUE, Context, Gap
from rtwin.port.files import include_sourced
from rtwin.port.layout import laid_out
from rtwin.port.origins import model_results, read_clock_in_seconds, timings
from rtwin.port.parse import parse
from rtwin.port.rewrite import rewrite
from rtwin.port.scopes import Names, assigned_names, declared_names, has_recursion
from rtwin.port.syntax import Block, Statement, Symbol, walk
from rtwin.verify.plan import named_packages

_IMPORTS = {
    "copy": "import copy",
    "sys": "import sys",
    "warnings": "import warnings",
    "np": "\nimport numpy as np",
}
_DEEPER = "\nsys.setrecursionlimit(10_000)  # R lets calls nest more deeply than Python does"


@dataclass(frozen=True)
class Source:
    """A piece of R. Inline code gives its value, where a chunk prints."""

    code: str
    is_run: bool = True
    expects_error: bool = False
    is_inline: bool = False


@dataclass(frozen=True)
class Piece:
    """The Python for one `Source`."""

    code: str
    gaps: list[Gap]
    # The code on one line, if it is a single expression.
    expression: str
    # Whether it holds results of linear algebra, whose errors are relative to the largest element.
    has_model_results: bool
    # The variables that it sets from the clock.
    timings: set[str]


@dataclass(frozen=True)
class Translation:
    imports: str
    pieces: list[Piece]
    # Each variable of the top level, under its name in Python.
    variables: dict[str, str]


def translate(oracle: Oracle, sources: Sequence[Source], folder: Path = Path()) -> Translation:
    """Python for each piece of R, in a program that runs them in order in ``folder``."""
    trees = parse(oracle, [source.code for source in sources])
    packages = named_packages("\n".join(source.code for source in sources if source.is_run))
    for tree in trees:
        include_sourced(oracle, tree, folder)
        rewrite(tree, packages)
    read_clock_in_seconds(trees)
    policies = [s.expects_error for s in sources], [s.is_run for s in sources]
    facts = analyse(trees, *policies, folder)
    if write_out_data_sets(oracle, trees, facts, packages):
        facts = analyse(trees, *policies, folder)
    names = Names(name for tree in trees for name in declared_names(tree))
    context = Context(facts, Effects(facts, trees), names)
    context.expression = functools.partial(expressions.write, context)
    context.statement = functools.partial(statements.write, context)
    chunks, gaps = [], []
    for tree, source in zip(trees, sources, strict=True):
        context.gaps, loaded = [], set(context.loaded_data_sets)
        chunks.append(_chunk(context, tree, source))
        gaps.append(context.gaps)
        if not source.is_run:
            context.loaded_data_sets = loaded
    assigned = {name for tree in trees for name in assigned_names(tree, "<-", "<<-", "for")}
    assigned.update(name for loaded in facts.loaded.values() for name in loaded)
    codes = laid_out([nodes.source(chunk) for chunk in chunks])
    pieces = map(Piece, codes, gaps, map(_expression, chunks), model_results(trees), timings(trees))
    imports = _imports(chunks, is_recursive=has_recursion(trees))
    return Translation(imports, list(pieces), {n: names[n] for n in sorted(assigned)})


def _expression(chunk: list[ast.stmt]) -> str:
    code = [statement for statement in chunk if not nodes.is_comment(statement)]
    return nodes.source(code) if len(code) == 1 and isinstance(code[0], ast.Expr) else ""


def _chunk(context: Context, tree: Block, source: Source) -> list[ast.stmt]:
    with context.apart() as written:
        for statement in tree.statements:
            _load_data_sets(context, statement)
            statements.write_line(context, statement, VALUE if source.is_inline else SHOW)
        for comment in tree.closing_comments:
            written += nodes.comments(comment)
    return written


def _load_data_sets(context: Context, statement: Statement) -> None:
    """R has its data sets at hand; Python loads each before its first use."""
    used = {
        n.name
        for n in walk(statement.node)
        if isinstance(n, Symbol) and n in context.facts.data_sets
    }
    for name in sorted(used - context.loaded_data_sets):
        functions.load_data_set(context, name)


def _imports(chunks: list[list[ast.stmt]], *, is_recursive: bool) -> str:
    parts = (part for chunk in chunks for statement in chunk for part in ast.walk(statement))
    used = {part.id for part in parts if isinstance(part, ast.Name)}
    used.update(["sys"] * is_recursive)
    lines = [line for name, line in _IMPORTS.items() if name in used]
    return "\n".join([*lines, "\nimport rtwin as r", *[_DEEPER] * is_recursive]).strip()
