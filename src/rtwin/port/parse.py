"""R code as a tree, by R's own parser."""

import collections
from collections.abc import Sequence
from typing import Any, NamedTuple

from rtwin.core.exchange.to_python import to_python
from rtwin.core.lists import RList
from rtwin.core.missing import is_na_scalar
from rtwin.core.vectors import as_array
from rtwin.oracle import Oracle
from rtwin.port.syntax import (
    Argument,
    Block,
    Call,
    Constant,
    Function,
    Node,
    Refused,
    Statement,
    Symbol,
)


class _Row(NamedTuple):
    kind: str
    name: str
    text: Any
    number: float
    size: float
    first: float
    last: float


def parse(oracle: Oracle, codes: Sequence[str]) -> list[Block]:
    """One block for each piece of code. Code that R cannot parse is one refused statement."""
    replies = oracle.call("parse_trees", RList(codes)).value.data
    return [_tree(reply.fields(), code) for reply, code in zip(replies, codes, strict=True)]


def _tree(fields: dict[str, Any], code: str) -> Block:
    columns = {name: as_array(to_python(part)).tolist() for name, part in fields.items()}
    if "error" in columns:
        place, _, complaint = columns["error"][0].splitlines()[0].partition(" ")
        line = int(place.split(":")[1]) if place.startswith("<text>:") else 1
        return Block([Statement(Refused(f"R cannot parse this code: {complaint}"), line, code)])
    return _Reader(columns, code).block()


class _Reader:
    """Builds nodes from rows in prefix order, and hands each comment to the nearest statement."""

    def __init__(self, columns: dict[str, list[Any]], code: str) -> None:
        parts = [columns[c] for c in ("kind", "name", "text", "number", "count", "first", "last")]
        self.rows = collections.deque(map(_Row._make, zip(*parts, strict=True)))
        self.notes = dict(zip(map(int, columns["comment_line"]), columns["comment"], strict=True))
        for number, line in enumerate(code.split("\n"), start=1):
            if not line.strip():
                self.notes[number] = ""
        self.lines = collections.deque(sorted(self.notes))

    def notes_before(self, line: float) -> list[str]:
        taken = []
        while self.lines and self.lines[0] < line:
            taken.append(self.notes[self.lines.popleft()])
        return taken

    def block(self) -> Block:
        row = self.rows.popleft()
        statements = [self.statement() for _ in range(int(row.size))]
        return Block(statements, self.notes_before(row.last))

    def statement(self) -> Statement:
        row = self.rows.popleft()
        above = self.notes_before(row.first)
        node = self.node()
        above += filter(None, self.notes_before(row.last))
        shares_line = (
            self.rows and self.rows[0].kind == "statement" and self.rows[0].first == row.last
        )
        beside = [] if shares_line else self.notes_before(row.last + 1)
        return Statement(node, int(row.first), row.text, above, "".join(beside))

    def argument(self) -> Argument:
        name = self.rows[0].name
        if self.rows[0].kind == "empty":
            self.rows.popleft()
            return Argument(name, None)
        return Argument(name, self.node())

    def node(self) -> Node:
        if self.rows[0].kind == "block":
            return self.block()
        row = self.rows.popleft()
        if row.kind == "symbol":
            return Symbol(row.text)
        if row.kind == "call":
            return Call(self.node(), [self.argument() for _ in range(int(row.size) - 1)], row.text)
        if row.kind == "function":
            return Function([self.argument() for _ in range(int(row.size) - 1)], self.node())
        value = row.text if row.kind == "character" else row.number
        return Constant(row.kind, None if row.kind == "NULL" or is_na_scalar(value) else value)
