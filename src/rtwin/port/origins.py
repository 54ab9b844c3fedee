"""Which values come from linear algebra or from the clock, which `verify` must be told."""

from collections.abc import Callable, Iterator, Sequence

from rtwin.port import library
from rtwin.port.scopes import assigned_names
from rtwin.port.syntax import (
    Block,
    Call,
    Constant,
    Function,
    Node,
    Symbol,
    call,
    is_call,
    target_of,
    walk,
)

_LINEAR_ALGEBRA = (
    "rtwin.stats.models",
    "rtwin.base.linear",
    "rtwin.base.qr",
    "rtwin.base.products",
)


def model_results(programs: Sequence[Block]) -> Iterator[bool]:
    """For each chunk, whether it calls on linear algebra or uses a variable that came from it."""
    derived: set[str] = set()

    def is_derived(name: str) -> bool:
        member = library.find(name)
        return name in derived or bool(member and member.module.startswith(_LINEAR_ALGEBRA))

    for program in programs:
        found = False
        for statement in program.statements:
            if _uses(statement.node, is_derived):
                derived |= assigned_names(statement.node, "<-")
                found = True
        yield found


def timings(programs: Sequence[Block]) -> Iterator[set[str]]:
    """For each chunk, the variables that it sets from the clock, and so cannot equal R's."""
    timed = {"proc.time"}
    for program in programs:
        found = set()
        for node in walk(program, into_functions=False):
            if isinstance(node, Call) and node.name == "<-" and (name := target_of(node)):
                value = node.values[1]
                if not isinstance(value, Function) and _uses(value, timed.__contains__):
                    found.add(name)
                    timed.add(name)
        yield found


def _uses(node: Node, is_wanted: Callable[[str], bool]) -> bool:
    return any(is_wanted(part.name) for part in walk(node) if isinstance(part, Call | Symbol))


def read_clock_in_seconds(programs: Sequence[Block]) -> None:
    """``Sys.time()`` becomes the elapsed time, where only its differences are ever used."""
    calls = [node for program in programs for node in walk(program) if isinstance(node, Call)]
    storing = [n for n in calls if n.name == "<-" and is_call(n.values[1], "Sys.time")]
    stored = set(map(target_of, storing))

    def is_instant(node: Node) -> bool:
        return is_call(node, "Sys.time") or (isinstance(node, Symbol) and node.name in stored)

    gaps = [n for n in calls if n.name == "-" and list(map(is_instant, n.values)) == [True, True]]
    allowed = {value for node in storing + gaps for value in node.values}
    instants = [node for program in programs for node in walk(program) if is_instant(node)]
    if allowed.issuperset(instants):
        for node in instants:
            if isinstance(node, Call):
                elapsed = call("[[", call("proc.time"), Constant("character", "elapsed"))
                node.function, node.arguments = elapsed.function, elapsed.arguments
