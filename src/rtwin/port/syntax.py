"""The tree of an R program. Nodes compare by identity, so that analyses can key facts on them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from rtwin.core.number_text import double_as_string


class UntranslatableError(Exception):
    """A construct has no translation that is sure to be right; the message says why."""


@dataclass(eq=False)
class Constant:
    """``mode`` is R's ``typeof``. ``value`` is None for NULL and for NA."""

    mode: str
    value: float | str | None = None


@dataclass(eq=False)
class Symbol:
    name: str
    # Whether it means R's own, whatever the document defines: `stats::sd`, or one that we wrote.
    is_qualified: bool = False


@dataclass(eq=False)
class Argument:
    """An argument or a parameter. ``value`` is None where it is empty, as in ``m[1, ]``."""

    name: str
    value: "Node | None"


@dataclass(eq=False)
class Call:
    """A call, which in R is also every operator and control structure."""

    function: "Node"
    arguments: list[Argument]
    text: str = ""  # as R deparses it

    @property
    def name(self) -> str:
        return self.function.name if isinstance(self.function, Symbol) else ""

    @property
    def values(self) -> "list[Node]":
        """The arguments that are not empty."""
        return [argument.value for argument in self.arguments if argument.value is not None]

    def named(self, name: str) -> "Node | None":
        return next((a.value for a in self.arguments if a.name == name), None)


@dataclass(eq=False)
class Function:
    parameters: list[Argument]
    body: "Node"

    @property
    def names(self) -> list[str]:
        return [parameter.name for parameter in self.parameters]


@dataclass(eq=False)
class Statement:
    node: "Node"
    line: int = 0
    source: str = ""
    # The comments above it; an empty string is a blank line.
    above: list[str] = field(default_factory=list)
    beside: str = ""


@dataclass(eq=False)
class Block:
    statements: list[Statement]
    closing_comments: list[str] = field(default_factory=list)


@dataclass(eq=False)
class Refused:
    """Code that was found untranslatable before the stage that reports it."""

    reason: str


Node: TypeAlias = Constant | Symbol | Call | Function | Block | Refused

ASSIGNMENTS = ("<-", "<<-")
LOOPS = ("for", "while")


def call(name: str, *values: Node, **named: Node) -> Call:
    arguments = [Argument("", value) for value in values]
    return Call(
        Symbol(name, is_qualified=True), arguments + [Argument(*item) for item in named.items()]
    )


def block(*nodes: Node) -> Block:
    return Block([Statement(node) for node in nodes])


def is_call(node: Node | None, *names: str) -> bool:
    return isinstance(node, Call) and node.name in names


def children(node: Node) -> list[Node]:
    if isinstance(node, Call):
        return node.values if node.name else [node.function, *node.values]
    if isinstance(node, Block):
        return [statement.node for statement in node.statements]
    if isinstance(node, Function):
        return [*(p.value for p in node.parameters if p.value is not None), node.body]
    return []


def walk(node: Node, *, into_functions: bool = True) -> Iterator[Node]:
    """The node and all below it, in the order of the source."""
    pending = [node]
    while pending:
        current = pending.pop()
        yield current
        if into_functions or not isinstance(current, Function):
            pending.extend(reversed(children(current)))


def target_of(node: Node) -> str | None:
    """The variable that an assignment or a ``for`` loop sets."""
    if isinstance(node, Call) and node.name in (*ASSIGNMENTS, "for"):
        target = node.values[0]
        return target.name if isinstance(target, Symbol) else None
    return None


def text_of(node: Node) -> str:
    """The expression as R deparses it, for labels and formulas."""
    if isinstance(node, Symbol):
        return node.name
    if isinstance(node, Constant):
        if isinstance(node.value, str):
            return '"' + node.value.replace("\\", "\\\\").replace('"', '\\"') + '"'
        if node.value is None:
            return "NULL" if node.mode == "NULL" else "NA"
        if node.mode == "logical":
            return "TRUE" if node.value else "FALSE"
        return double_as_string(node.value) + "L" * (node.mode == "integer")
    if isinstance(node, Call) and node.text:
        return node.text
    raise UntranslatableError("the text of a block or a function is needed as a label")


def formula_symbols(formula: Node) -> Iterator[Symbol]:
    """The names in a formula that may be variables or functions of the document."""
    if isinstance(formula, Symbol) and formula.name != ".":
        yield formula
    elif isinstance(formula, Call):
        for part in [formula.function, *formula.values[: 1 if formula.name == "$" else None]]:
            yield from formula_symbols(part)


def data_set_names(loading: Call) -> list[str]:
    """What a call of ``data`` loads."""
    given = [argument.value for argument in loading.arguments if not argument.name]
    return [text_of(value).strip('"') for value in given if isinstance(value, Symbol | Constant)]


def label_values(label: Call) -> list[Node]:
    """The code that ``bquote`` and ``substitute`` run to fill in a label."""
    if label.name == "bquote":
        return [
            n.values[0] for n in walk(label) if isinstance(n, Call) and n.name == "." and n.values
        ]
    if label.name == "substitute" and len(label.values) == 2 and isinstance(label.values[1], Call):
        return label.values[1].values
    return []
