"""Functions, their parameters and their variables."""

import ast

from rtwin.port.analysis.values import data_set_kind
from rtwin.port.emit import nodes
from rtwin.port.emit.context import RETURN, Context, Scope, Sink
from rtwin.port.library import DOTS
from rtwin.port.scopes import assigned_names, local_names, mentioned_names
from rtwin.port.syntax import (
    Argument,
    Block,
    Function,
    Node,
    UntranslatableError,
    is_call,
    walk,
)

# The keys under which `Names` keeps the two halves of R's `...`.
POSITIONAL_DOTS, NAMED_DOTS = "*args", "**kwargs"


def read_variable(context: Context, name: str) -> ast.expr:
    variable, scope = nodes.name(context.variable(name)), context.scope_of(name)
    is_lazy = scope and (scope.function, name) in context.effects.lazy
    return nodes.library("force", variable) if is_lazy else variable


def load_data_set(context: Context, name: str) -> None:
    if data_set_kind(name) is None:
        raise UntranslatableError(f"rtwin does not have the data set '{name}'")
    context.loaded_data_sets.add(name)
    context.out.append(nodes.assign(context.names[name], nodes.library("data", ast.Constant(name))))


def as_value(context: Context, function: Function) -> ast.expr:
    """A function where a value is needed: a lambda, or else the name of a new definition."""
    defined = definition(context, function, "")
    last = defined.body[-1]
    is_expression = isinstance(last, ast.Return | ast.Expr) and not nodes.is_comment(last)
    if len(defined.body) == 1 and is_expression and not assigned_names(function.body, "<-"):
        assert isinstance(last, ast.Return | ast.Expr)
        return ast.Lambda(defined.args, last.value or ast.Constant(None))
    defined.name = context.names.temporary("compute" if function.parameters else "one_run")
    context.out.append(defined)
    return nodes.name(defined.name)


def definition(context: Context, function: Function, name: str) -> ast.FunctionDef:
    signature = _signature(context, function)
    opening, variables = _opening(context, function)
    context.scopes.append(Scope(function, variables, _late_defaults(context, function)))
    loop_depth, context.loop_depth = context.loop_depth, 0
    try:
        with context.apart() as body:
            if not isinstance(function.body, Block):
                fill_defaults(context, function.body)
            context.statement(function.body, RETURN)
    finally:
        context.scopes.pop()
        context.loop_depth = loop_depth
    _drop_bare_return(body)
    return ast.FunctionDef(name, signature, nodes.suite(opening + body), [], None, lineno=0)


def _drop_bare_return(body: list[ast.stmt]) -> None:
    last = next((s for s in reversed(body) if not nodes.is_comment(s)), None)
    if isinstance(last, ast.Return) and last.value is None:
        body.remove(last)


def _opening(context: Context, function: Function) -> tuple[list[ast.stmt], dict[str, str]]:
    """Declarations of what the function assigns outside itself, and the names of its locals."""
    local = local_names(function) - {DOTS}
    variables = {name: context.names[name] for name in local}
    opening: list[ast.stmt] = []
    for name in sorted(assigned_names(function.body, "<<-")):
        if name in local:
            raise UntranslatableError(f"'{name}' is set both inside the function and outside it")
        declaration = ast.Nonlocal if context.scope_of(name) else ast.Global
        opening.append(declaration([context.variable(name)]))
    for name in sorted(name for name in local if (function, name) in context.facts.inherited):
        variables[name] = context.names.fresh(f"{name}_local")
        opening.append(nodes.assign(variables[name], read_variable(context, name)))
    return opening, variables


def _is_fixed(context: Context, default: Node) -> bool:
    """Whether a default has the same value at every call, as Python's defaults do."""
    has_variables = any(
        part in context.facts.variables
        or part in context.facts.data_sets
        or part in context.facts.callees
        for part in walk(default)
    )
    return not (has_variables or context.effects.runs_effect(default) or isinstance(default, Block))


def _late_defaults(context: Context, function: Function) -> dict[str, Node]:
    return {
        p.name: p.value for p in function.parameters if p.value and not _is_fixed(context, p.value)
    }


def fill_defaults(context: Context, statement: Node) -> None:
    """Work out the defaults that a statement is the first to need, as R does when it reads them."""
    if not context.scopes or not (waiting := context.scopes[-1].late_defaults):
        return
    for name in [name for name in waiting if name in mentioned_names(statement)]:
        if name not in waiting:
            continue
        default = waiting.pop(name)
        is_compound = is_call(statement, "if", "for", "while")
        if is_compound and assigned_names(statement, "<-", "for") & mentioned_names(default):
            raise UntranslatableError(f"the default of '{name}' depends on when it is first used")
        fill_defaults(context, default)
        variable = context.variable(name)
        is_missing = ast.Compare(nodes.name(variable), [ast.Is()], [ast.Constant(None)])
        context.out.append(ast.If(is_missing, context.suite(default, Sink("assign", variable)), []))


def _signature(context: Context, function: Function) -> ast.arguments:
    signature = nodes.parameters()
    for parameter in function.parameters:
        if parameter.name == DOTS:
            signature.vararg = ast.arg(context.names[POSITIONAL_DOTS])
            signature.kwarg = ast.arg(context.names[NAMED_DOTS])
            continue
        default = _default(context, function, parameter)
        if signature.vararg:
            signature.kwonlyargs.append(ast.arg(context.names[parameter.name]))
            signature.kw_defaults.append(default)
        else:
            signature.args.append(ast.arg(context.names[parameter.name]))
            if default or signature.defaults:
                signature.defaults.append(default or ast.Constant(None))
    return signature


def _default(context: Context, function: Function, parameter: Argument) -> ast.expr | None:
    is_asked_for = any(
        is_call(part, "missing") and parameter.name in mentioned_names(part)
        for part in walk(function.body)
    )
    if parameter.value is None:
        is_optional = is_asked_for or (function, parameter.name) in context.facts.omitted
        return ast.Constant(None) if is_optional else None
    if is_asked_for:
        raise UntranslatableError(
            f"missing({parameter.name}) is asked of a parameter with a default"
        )
    if not _is_fixed(context, parameter.value):
        return ast.Constant(None)
    return context.expression(parameter.value)
