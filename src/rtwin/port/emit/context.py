"""The state of a translation: where statements go, which function they are in, what was refused."""

import ast
import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from rtwin.port.analysis.effects import Effects
from rtwin.port.analysis.facts import Facts
from rtwin.port.emit import nodes
from rtwin.port.scopes import Names
from rtwin.port.syntax import Function, Node


@dataclass(frozen=True)
class Sink:
    """What becomes of a value: it is dropped, shown, returned, or assigned to ``variable``."""

    action: str
    variable: str = ""

    @property
    def takes_value(self) -> bool:
        return self.action in ("return", "assign", "value")


DROP, SHOW, RETURN = Sink("drop"), Sink("show"), Sink("return")
# For inline code, which is an expression that stands alone.
VALUE = Sink("value")


@dataclass(frozen=True)
class Gap:
    """A statement that was not translated. ``line`` counts from the start of its chunk."""

    line: int
    reason: str


@dataclass
class Scope:
    function: Function
    # Each local under its name in Python.
    variables: dict[str, str]
    # Defaults that are worked out in the body, and have not been yet.
    late_defaults: dict[str, Node]


@dataclass
class Context:
    facts: Facts
    effects: Effects
    names: Names
    expression: Callable[[Node], ast.expr] = field(init=False)
    statement: Callable[[Node, Sink], None] = field(init=False)
    out: list[ast.stmt] = field(default_factory=list)
    scopes: list[Scope] = field(default_factory=list)
    gaps: list[Gap] = field(default_factory=list)
    loaded_data_sets: set[str] = field(default_factory=set)
    loop_depth: int = 0

    def scope_of(self, name: str) -> Scope | None:
        """The innermost function that has this local."""
        return next((scope for scope in reversed(self.scopes) if name in scope.variables), None)

    def variable(self, name: str) -> str:
        scope = self.scope_of(name)
        return scope.variables[name] if scope else self.names[name]

    @contextlib.contextmanager
    def apart(self) -> Iterator[list[ast.stmt]]:
        """Collect the statements written within the block in a list of their own."""
        outer, self.out = self.out, []
        try:
            yield self.out
        finally:
            self.out = outer

    def suite(self, node: Node, sink: Sink) -> list[ast.stmt]:
        with self.apart() as statements:
            self.statement(node, sink)
        return nodes.suite(statements)

    def alone(self, write: Callable[[], ast.expr]) -> ast.expr | None:
        """An expression that runs only sometimes, or None if statements must go before it."""
        with self.apart() as before:
            value = write()
        if not _only_defines(before):
            return None
        self.out += before
        return value

    def hold(self, value: ast.expr, suggestion: str = "value") -> ast.expr:
        """A value worked out here and now, for use later or more than once."""
        if isinstance(value, ast.Constant | ast.Name):
            return value
        holder = self.names.temporary(suggestion)
        self.out.append(nodes.assign(holder, value))
        return nodes.name(holder)

    def in_order(self, writers: Sequence[Callable[[], ast.expr]]) -> list[ast.expr]:
        """Expressions that run in this order, even if later ones put statements before them."""
        values: list[ast.expr] = []
        for write in writers:
            with self.apart() as before:
                value = write()
            if not _only_defines(before):
                values = [self.hold(earlier) for earlier in values]
            self.out += before
            values.append(value)
        return values

    def expressions(self, parts: Sequence[Node]) -> list[ast.expr]:
        return self.in_order([functools.partial(self.expression, part) for part in parts])


def _only_defines(statements: list[ast.stmt]) -> bool:
    return all(isinstance(s, ast.FunctionDef) or nodes.is_comment(s) for s in statements)
