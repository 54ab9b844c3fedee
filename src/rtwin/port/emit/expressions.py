"""Constants, names, and the choice of a handler for each call."""

import ast
import math
from collections.abc import Callable

from rtwin.port import library
from rtwin.port.analysis.operators import ARITHMETIC, COMPARISONS
from rtwin.port.analysis.values import TRUTH_NAMES, is_written_as_int
from rtwin.port.emit import calls, functions, nodes, operators, quoting, statements, subscripts
from rtwin.port.emit.context import Context, Sink
from rtwin.port.syntax import (
    Block,
    Call,
    Constant,
    Function,
    Node,
    Refused,
    Symbol,
    UntranslatableError,
    target_of,
)


def write(context: Context, node: Node) -> ast.expr:
    """The expression for a node. Statements that it needs first go to the context."""
    if isinstance(node, Constant):
        return _constant(node)
    if isinstance(node, Symbol):
        return _symbol(context, node)
    if isinstance(node, Function):
        return functions.as_value(context, node)
    if isinstance(node, Refused):
        raise UntranslatableError(node.reason)
    if isinstance(node, Block):
        is_single = len(node.statements) == 1
        return (
            write(context, node.statements[0].node) if is_single else _by_statements(context, node)
        )
    if node in context.facts.callees:
        return calls.own_call(context, node)
    if node.name in _HANDLERS:
        return _HANDLERS[node.name](context, node)
    if node.name == "c" and not node.arguments:
        return ast.Constant(None)
    if statements.is_statement(context, node):
        return _by_statements(context, node)
    return calls.library_call(context, node)


def _by_statements(context: Context, node: Node) -> ast.expr:
    holder = context.names.temporary("value")
    context.statement(node, Sink("assign", holder))
    return nodes.name(holder)


def _constant(node: Constant) -> ast.expr:
    value = node.value
    if value is None:
        return ast.Constant(None) if node.mode == "NULL" else nodes.dotted("r", "NA")
    if isinstance(value, str) or node.mode == "logical":
        return ast.Constant(value if isinstance(value, str) else bool(value))
    if node.mode == "complex":
        return ast.Constant(complex(0, value))
    if node.mode == "integer":
        return nodes.call(nodes.dotted("np", "int64"), ast.Constant(int(value)))
    if not math.isfinite(value):
        return nodes.dotted("r", "Inf" if value == value else "NaN")
    return ast.Constant(int(value) if is_written_as_int(node) else value)


def _symbol(context: Context, node: Symbol) -> ast.expr:
    column = context.facts.columns.get(node)
    if column is None:
        return _variable(context, node)
    if context.effects.runs_effect(column.data):
        raise UntranslatableError("the data here must be put in a variable first")
    data, name = context.expression(column.data), ast.Constant(node.name)
    value = operators.by_library("$", data, name)
    if column.is_certain:
        return value
    return ast.IfExp(ast.Compare(name, [ast.In()], [data]), value, _variable(context, node))


def _variable(context: Context, node: Symbol) -> ast.expr:
    if node.name == library.DOTS:
        raise UntranslatableError("'...' stands where a value is needed")
    if node in context.facts.variables or node in context.facts.data_sets:
        return functions.read_variable(context, node.name)
    if node.name in TRUTH_NAMES:
        return ast.Constant(TRUTH_NAMES[node.name])
    if node.name == ".Random.seed":
        return nodes.library("random_seed")
    if member := library.find(node.name):
        return nodes.dotted("r", member.name)
    if context.scope_of(node.name):
        return functions.read_variable(context, node.name)
    raise UntranslatableError(f"'{node.name}' is neither defined here nor a name that rtwin has")


def _assignment(context: Context, node: Call) -> ast.expr:
    variable = context.variable(target_of(node) or "")
    if (
        context.facts.is_native(node.values[1])
        and isinstance(node.values[1], Call)
        and node.values[1].name.endswith("<-")
    ):
        return _by_statements(context, node)
    return ast.NamedExpr(nodes.name(variable), write(context, node.values[1]))


def _if(context: Context, node: Call) -> ast.expr:
    return statements.choice(context, node) or _by_statements(context, node)


def _passed_on(context: Context, node: Call) -> ast.expr:
    return write(context, node.values[0]) if node.values else ast.Constant(None)


def _with(context: Context, node: Call) -> ast.expr:
    if len(node.values) != 2:
        raise UntranslatableError("with() needs the data and the code")
    return write(context, node.values[1])


def _missing(context: Context, node: Call) -> ast.expr:
    return ast.Compare(write(context, node.values[0]), [ast.Is()], [ast.Constant(None)])


def _match_arg(context: Context, node: Call) -> ast.expr:
    """The choices are the parameter's default, which R reads from the calling function."""
    name = node.values[0].name if node.values and isinstance(node.values[0], Symbol) else ""
    scope = context.scope_of(name)
    choices = (
        next((p.value for p in scope.function.parameters if p.name == name), None)
        if scope
        else None
    )
    matching = calls.library_call(context, node)
    if choices and len(node.values) == 1:
        matching.args.append(write(context, choices))
    return matching


def _condition_message(context: Context, node: Call) -> ast.expr:
    return nodes.call("str", write(context, node.values[0]))


_HANDLERS: dict[str, Callable[[Context, Call], ast.expr]] = {
    **dict.fromkeys((*ARITHMETIC, *COMPARISONS, "%*%", "&", "|"), operators.binary),
    "!": operators.negation,
    **dict.fromkeys(("&&", "||"), operators.short_circuit),
    **dict.fromkeys(("[", "[["), subscripts.read),
    **dict.fromkeys(("[<-", "[[<-"), subscripts.replace),
    "$": subscripts.field,
    "$<-": subscripts.replace_field,
    **dict.fromkeys(("<-", "<<-"), _assignment),
    "if": _if,
    **dict.fromkeys(("(", "invisible", "force"), _passed_on),
    "with": _with,
    "missing": _missing,
    "match.arg": _match_arg,
    "conditionMessage": _condition_message,
    "~": quoting.formula,
    "prior": quoting.prior,
    **dict.fromkeys(("expression", "quote", "bquote", "substitute"), quoting.label),
}
