"""Rewrites within R, which leave fewer constructs to analyse and to translate."""

import copy

from rtwin.port.idioms import NOTHING, RULES
from rtwin.port.syntax import (
    Argument,
    Block,
    Call,
    Constant,
    Function,
    Node,
    Refused,
    Symbol,
    UntranslatableError,
    block,
    call,
    is_call,
    walk,
)

# Holds the value of an assignment to a part, where that value is used.
ASSIGNED_VALUE = "assigned value"

_DOCUMENT_SETTINGS = ("knitr::opts_chunk", "knitr::opts_knit", "opts_chunk", "opts_knit")
# These serve the person at the console. They stay as comments.
_FOR_THE_CONSOLE = ("?", "help", "help.search", "help.start", "View")
_INSTALLING = frozenset(
    "if ! ( c %in% install.packages installed.packages rownames library require "  # noqa: SIM905
    "requireNamespace".split()
)
_MASKED_BY_DPLYR = ("filter", "lag")
_QUOTING = ("~", "expression", "quote", "bquote", "substitute")


def rewrite(program: Block, packages: frozenset[str] = frozenset()) -> Block:
    """The same program with pipes, namespaces and replacement calls spelled out."""
    if packages & {"dplyr", "tidyverse"}:
        for node in walk(program):
            if isinstance(node, Call) and node.name in _MASKED_BY_DPLYR:
                node.function = Symbol(f"dplyr::{node.name}")
    for statement in program.statements:
        if is_call(statement.node, *_FOR_THE_CONSOLE) or _only_installs(statement.node):
            statement.above += [f"# In R: {line}" for line in statement.source.splitlines()]
            statement.node = call(NOTHING)
        statement.node = _rewrite(statement.node, used=False)
    return program


def _only_installs(node: Node) -> bool:
    """Such as ``if (!require(MASS)) install.packages("MASS")``."""
    names = {part.name for part in walk(node) if isinstance(part, Call)}
    return "install.packages" in names and names <= _INSTALLING


def _rewrite(node: Node, *, used: bool = True) -> Node:
    """``used`` tells whether anything takes the node's value."""
    if isinstance(node, Block):
        for statement in node.statements:
            statement.node = _rewrite(
                statement.node, used=used and statement is node.statements[-1]
            )
    elif isinstance(node, Function):
        for parameter in node.parameters:
            parameter.value = parameter.value and _rewrite(parameter.value)
        node.body = _rewrite(_with_exit_code(node.body))
    elif isinstance(node, Call):
        try:
            return _rewrite_call(node, used)
        except UntranslatableError as error:
            return Refused(str(error))
    return node


def _with_exit_code(body: Node) -> Node:
    """The rest of a function after its one ``on.exit`` runs in a ``tryCatch``."""
    exits = [node for node in walk(body, into_functions=False) if is_call(node, "on.exit")]
    if not (isinstance(body, Block) and len(exits) == 1 and isinstance(exits[0], Call)):
        return body
    for position, statement in enumerate(body.statements):
        if statement.node is exits[0] and exits[0].values:
            rest = Block(body.statements[position + 1 :], body.closing_comments)
            statement.node = call("tryCatch", rest, **{"finally": exits[0].values[0]})
            return Block(body.statements[: position + 1])
    return body


def _rewrite_call(node: Call, used: bool) -> Node:
    if isinstance(node.function, Constant) and isinstance(node.function.value, str):
        node.function = Symbol(node.function.value)
    if is_call(node.function, "$") and _is_document_setting(node.function):
        return call(NOTHING)
    node.function = _rewrite(node.function)
    if node.name in _QUOTING:
        return node
    if node.name in ("<-", "=", "<<-"):
        return _assignment(node, used)
    if node.name == "try" and used and node.values:
        return _rewrite(_try_for_value(node))
    if node.name in RULES and (replacement := RULES[node.name](node)) is not node:
        return _rewrite(replacement, used=used)
    for position, argument in enumerate(node.arguments):
        is_branch = node.name in ("if", "switch") and position > 0
        is_loop_body = node.name in ("for", "while") and argument is node.arguments[-1]
        is_passed_on = is_branch or (node.name == "invisible" and not used)
        if argument.value is not None:
            wanted = not is_loop_body and (used or not is_passed_on)
            argument.value = _rewrite(argument.value, used=wanted)
    return node


def _is_document_setting(accessor: Node) -> bool:
    return isinstance(accessor, Call) and accessor.text.partition("$")[0] in _DOCUMENT_SETTINGS


def _assignment(node: Call, used: bool) -> Node:
    """``names(x)[2] <- v`` is ``x <- `names<-`(x, value = `[<-`(names(x), 2, value = v))``."""
    operator = "<<-" if node.name == "<<-" else "<-"
    target, value = node.values[0], _rewrite(node.values[1])
    if isinstance(target, Constant) and isinstance(target.value, str):
        target = Symbol(target.value)
    if isinstance(target, Symbol):
        return call(operator, target, value)
    held = Symbol(ASSIGNED_VALUE)
    changed: Node = copy.copy(held) if used else value
    target = _rewrite(target)
    while isinstance(target, Call) and target.name and target.values:
        changed = Call(
            Symbol(target.name + "<-"),
            [*copy.deepcopy(target.arguments), Argument("value", changed)],
        )
        target = target.values[0]
    if not isinstance(target, Symbol):
        raise UntranslatableError("the target of this assignment is not a variable")
    assignment = call(operator, target, changed)
    if not used:
        return assignment
    return block(call("<-", held, value), assignment, call("invisible", copy.copy(held)))


def _try_for_value(node: Call) -> Node:
    failure = call("try.error", Symbol("error"))
    return call("tryCatch", node.values[0], error=Function([Argument("error", None)], failure))
