"""Data sets that rtwin does not ship: their values are taken from R and written into the port."""

from collections.abc import Iterable, Sequence
from typing import Any

from rtwin.core.exchange.to_python import to_python
from rtwin.oracle import Oracle, RUnavailableError
from rtwin.port.analysis.facts import Facts
from rtwin.port.analysis.values import data_set_kind, library_kind
from rtwin.port.parse import parse
from rtwin.port.rewrite import rewrite
from rtwin.port.syntax import (
    Block,
    Call,
    Node,
    Refused,
    Statement,
    Symbol,
    data_set_names,
    is_call,
    walk,
)

MOST_VALUES = 20_000


def write_out_data_sets(
    oracle: Oracle, programs: Sequence[Block], facts: Facts, packages: Iterable[str]
) -> bool:
    """Build each such data set where it is loaded or first read, and tell whether there was one."""
    needs = {s: _needed(s.node, facts) for program in programs for s in program.statements}
    wanted = sorted({name for names in needs.values() for name in names})
    found = _look_up(oracle, wanted, sorted(packages)) if wanted else {}
    written: set[str] = set()
    for program in programs:
        statements = []
        for statement in program.statements:
            is_loading = is_call(statement.node, "data")
            names = [n for n in needs[statement] if n in found and (is_loading or n not in written)]
            building = [part for name in names for part in _building(oracle, name, found[name])]
            for part in building:
                part.line, part.source = statement.line, statement.source
            if building:
                building[0].above[:0], statement.above = statement.above, []
                written.update(names)
            if is_loading and isinstance(statement.node, Call):
                _leave_out(statement.node, names)
            statements += [*building, statement]
        program.statements = statements
    return bool(written)


def _needed(node: Node, facts: Facts) -> list[str]:
    """The names that a statement loads, or reads though nothing defines them."""
    if isinstance(node, Call) and node.name == "data":
        return [name for name in data_set_names(node) if data_set_kind(name) is None]
    unbound = [
        part.name
        for part in walk(node)
        if isinstance(part, Symbol)
        and part in facts.kinds
        and not (part in facts.variables or part in facts.columns or part in facts.data_sets)
    ]
    return [name for name in dict.fromkeys(unbound) if library_kind(name) is None]


def _look_up(oracle: Oracle, names: list[str], packages: list[str]) -> dict[str, Any]:
    def ask(r: Oracle) -> dict[str, Any]:
        answer = r.call("data_set_code", names, [*packages, "datasets"], MOST_VALUES)
        return dict(to_python(answer.value))

    if set(packages) <= set(oracle.packages):
        return ask(oracle)
    try:
        with Oracle(oracle.r, {*oracle.packages, *packages}, install=oracle.install) as wider:
            return ask(wider)
    except RUnavailableError:
        return ask(oracle)  # verifying names the package that cannot be had


def _building(oracle: Oracle, name: str, found: dict[str, Any]) -> list[Statement]:
    codes = found["codes"]
    if not all(isinstance(code, str) for code in codes.values()):
        reason = f"the data set '{name}' has over {MOST_VALUES} values, or a class that rtwin lacks"
        return [Statement(Refused(f"{reason}; save it to a file, and read that"))]
    [program] = parse(oracle, ["\n".join(f"`{part}` <- {code}" for part, code in codes.items())])
    program.statements[0].above = [f"# {name}, from the R package {found['package']}"]
    return rewrite(program).statements


def _leave_out(loading: Call, names: list[str]) -> None:
    loading.arguments = [
        argument
        for argument in loading.arguments
        if not set(data_set_names(Call(loading.function, [argument]))) & set(names)
    ]
