"""Which variables belong to which function, and what they are called in Python."""

import contextlib
import graphlib
import itertools
import keyword
import unicodedata
from collections.abc import Iterable, Iterator

from rtwin.port.library import DOTS
from rtwin.port.syntax import (
    Block,
    Call,
    Function,
    Node,
    Symbol,
    children,
    is_call,
    target_of,
    walk,
)

# The names that ported code itself relies on.
_IN_USE = frozenset(
    "r np sys copy warnings len range int float str globals NotImplementedError __debug__".split()  # noqa: SIM905
)


class Names:
    """One Python name for each R name in a document, no two alike."""

    def __init__(self, r_names: Iterable[str]) -> None:
        self._python: dict[str, str] = {}
        self._taken = set(_IN_USE)
        self._temporary: list[str] = []
        # A name that needs no change keeps it, so of `a.b` and `a_b` it is `a.b` that yields.
        for name in sorted(set(r_names), key=lambda name: (not name.isidentifier(), name)):
            self._python[name] = self.fresh(name)

    def __getitem__(self, r_name: str) -> str:
        if r_name not in self._python:
            self._python[r_name] = self.fresh(r_name)
        return self._python[r_name]

    def temporary(self, suggestion: str) -> str:
        """A fresh name that is free again after the `statement` that asked for it."""
        self._temporary.append(self.fresh(suggestion))
        return self._temporary[-1]

    @contextlib.contextmanager
    def statement(self) -> Iterator[None]:
        count = len(self._temporary)
        try:
            yield
        finally:
            self._taken.difference_update(self._temporary[count:])
            del self._temporary[count:]

    def fresh(self, suggestion: str) -> str:
        """An identifier like ``suggestion`` that stands for nothing else."""
        letters = unicodedata.normalize("NFKC", suggestion.lstrip("*"))
        name = "".join(c if ("x" + c).isidentifier() else "_" for c in letters)
        name = name if name.isidentifier() else "_" + name
        spellings = itertools.chain([name, name + "_"], (f"{name}_{n}" for n in itertools.count(2)))
        name = next(s for s in spellings if s not in self._taken and not keyword.iskeyword(s))
        self._taken.add(name)
        return name


def declared_names(program: Node) -> set[str]:
    """Every variable and parameter."""
    nodes = list(walk(program))
    parameters = {name for node in nodes if isinstance(node, Function) for name in node.names}
    return (set(filter(None, map(target_of, nodes))) | parameters) - {DOTS}


def assigned_names(body: Node, *operators: str) -> set[str]:
    """The variables that code sets by these operators, functions within it aside."""
    nodes = [node for node in walk(body, into_functions=False) if is_call(node, *operators)]
    return set(filter(None, map(target_of, nodes)))


def local_names(function: Function) -> set[str]:
    return set(function.names) | assigned_names(function.body, "<-", "for")


def mentioned_names(node: Node) -> set[str]:
    """The variables that code reads or sets, and the functions that it calls."""
    return {part.name for part in walk(node) if isinstance(part, Symbol | Call)}


def has_recursion(programs: Iterable[Node]) -> bool:
    """Whether some function may call itself, directly or through others."""
    mentions: dict[str, set[str]] = {}
    for node in (node for program in programs for node in walk(program)):
        name = target_of(node)
        if name and isinstance(function := children(node)[1], Function):
            outside = mentioned_names(function) - local_names(function)
            mentions.setdefault(name, set()).update(outside)
    try:
        graphlib.TopologicalSorter(mentions).prepare()
    except graphlib.CycleError:
        return True
    return False


def read_before_set(function: Function) -> set[str]:
    """Locals that may be read first. R then looks outside the function, where Python fails."""
    local, found = local_names(function), set[str]()

    def visit(node: Node, certain: set[str]) -> None:
        if isinstance(node, Symbol) and node.name in local - certain:
            found.add(node.name)
        elif isinstance(node, Call) and node.name in ("if", "switch"):
            visit(node.values[0], certain)
            outcomes = [set(certain) for _ in node.values[1:]]
            for branch, outcome in zip(node.values[1:], outcomes, strict=True):
                visit(branch, outcome)
            continuing = [
                o for b, o in zip(node.values[1:], outcomes, strict=True) if not _leaves(b)
            ]
            if len(outcomes) > 1:
                certain.update(set.intersection(*continuing) if continuing else local)
        elif isinstance(node, Call) and node.name in ("<-", "for") and (target := target_of(node)):
            visit(node.values[1], certain)
            certain.add(target)
            for body in node.values[2:]:
                visit(body, certain)
        elif not isinstance(node, Function):
            for child in children(node):
                visit(child, certain)

    visit(function.body, set(function.names))
    return found


def _leaves(node: Node) -> bool:
    if isinstance(node, Block) and node.statements:
        return _leaves(node.statements[-1].node)
    return is_call(node, "return", "stop", "next", "break")
