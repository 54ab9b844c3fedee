"""Calls of the library's functions and of the document's own."""

import ast
import functools
from collections.abc import Callable
from dataclasses import dataclass, field

from rtwin.port import library
from rtwin.port.analysis.calls import FUNCTION_PARAMETERS, implied_name
from rtwin.port.analysis.operators import ATOMIC_MODES
from rtwin.port.analysis.parts import field_name
from rtwin.port.emit import captions, functions, nodes, operators, quoting, subscripts
from rtwin.port.emit.context import Context
from rtwin.port.library import DOTS, Member
from rtwin.port.syntax import (
    Argument,
    Call,
    Function,
    Node,
    Symbol,
    UntranslatableError,
    walk,
)

# Functions whose further names are data, not parameters; and those of them that keep the order.
_TAKING_TAGS = tuple("c list cbind rbind data.frame table ftable expand.grid tibble".split())  # noqa: SIM905
_NAMING = (*_TAKING_TAGS, "transform", "save")
_WRITING_NUMBERS = ("print", "cat", "paste", "paste0", "message", "format", "as.character", "c")
# R's functions mostly need their arguments in the order of their parameters; these do not.
_FIRST_NEEDED = {"cor": "y", "cov": "y"}


@dataclass(eq=False)
class _Passed:
    """An argument on its way into a Python call. ``parameter`` is None for ``...``."""

    argument: Argument
    parameter: str | None
    value: ast.expr = field(init=False)


def own_call(context: Context, node: Call) -> ast.expr:
    function = context.facts.own_function(node)
    matched: list[str | None] = [None] * len(node.arguments)
    if function:
        matched = library.match_arguments(node.arguments, function.names)
        if DOTS not in function.names and any(
            m is None and not library.is_dots(a)
            for m, a in zip(matched, node.arguments, strict=True)
        ):
            raise UntranslatableError("the function has no parameter for one of these arguments")
    passed = [_Passed(a, m) for a, m in zip(node.arguments, matched, strict=True) if a.value]
    are_named = [bool(item.argument.name) for item in passed if not item.parameter]
    if function and are_named != sorted(are_named) and _keeps_order_of_dots(function):
        raise UntranslatableError("Python's '...' cannot keep a named value before an unnamed one")
    callee = context.expression(node.function)
    writers = [functools.partial(_own_argument, context, function, item) for item in passed]
    for item, value in zip(passed, context.in_order(writers), strict=True):
        item.value = value
    return _assemble(
        context, callee, passed, function.names if function else [], context.names.__getitem__
    )


def _keeps_order_of_dots(function: Function) -> bool:
    calls = [part for part in walk(function.body) if isinstance(part, Call)]
    return any(c.name in _TAKING_TAGS and any(map(library.is_dots, c.arguments)) for c in calls)


def _own_argument(context: Context, function: Function | None, item: _Passed) -> ast.expr:
    value = item.argument.value
    assert value is not None
    is_timed = context.effects.runs_effect(value) or context.effects.may_change(value)
    if is_timed and (function, item.parameter) in context.effects.lazy:
        return nodes.library("Promise", _later(context, value))
    return _dots(context) if library.is_dots(item.argument) else context.expression(value)


def _later(context: Context, node: Node) -> ast.expr:
    value = context.alone(lambda: context.expression(node))
    if value is None or any(isinstance(part, ast.NamedExpr) for part in ast.walk(value)):
        raise UntranslatableError("an argument that R works out late holds statements")
    return nodes.thunk(value)


def _dots(context: Context) -> ast.expr:
    if not any(DOTS in scope.function.names for scope in context.scopes):
        raise UntranslatableError("'...' is used outside a function that has it")
    return nodes.name(context.names[functions.POSITIONAL_DOTS])


def _assemble(
    context: Context,
    callee: ast.expr,
    passed: list[_Passed],
    formals: list[str],
    spell: Callable[[str], str],
) -> ast.Call:
    """Positional as in R while the positions allow, and by keyword from there on."""
    by_parameter = {item.parameter: item for item in passed if item.parameter}
    extra = [item for item in passed if not item.parameter and not item.argument.name]
    has_extra = any(not library.is_dots(item.argument) for item in extra)
    leading = formals[: formals.index(DOTS)] if DOTS in formals else formals
    last_unnamed = max(
        (
            i
            for i, f in enumerate(leading)
            if f in by_parameter and not by_parameter[f].argument.name
        ),
        default=-1,
    )
    result = ast.Call(callee, [], [])
    for position, formal in enumerate(leading):
        if position > last_unnamed and not has_extra:
            break
        if formal not in by_parameter and not has_extra:
            break
        result.args.append(
            by_parameter.pop(formal).value if formal in by_parameter else ast.Constant(None)
        )
    for item in passed:
        if library.is_dots(item.argument):
            result.args.append(ast.Starred(item.value))
            result.keywords.append(
                ast.keyword(None, nodes.name(context.names[functions.NAMED_DOTS]))
            )
        elif item in extra:
            result.args.append(item.value)
        elif item.parameter is None or item.parameter in by_parameter:
            _add_keyword(result, spell(item.parameter or item.argument.name), item.value)
    return result


def _add_keyword(call: ast.Call, name: str, value: ast.expr) -> None:
    if any(keyword.arg == name for keyword in call.keywords):
        raise UntranslatableError(f"the argument '{name}' is given twice")
    last = call.keywords[-1].value if call.keywords and call.keywords[-1].arg is None else None
    if isinstance(last, ast.Dict):
        last.keys.append(ast.Constant(name))
        last.values.append(value)
    elif nodes.is_keyword_name(name):
        call.keywords.append(ast.keyword(name, value))
    else:
        call.keywords.append(ast.keyword(None, nodes.dictionary({name: value})))


def library_call(context: Context, node: Call) -> ast.Call:
    member = library.find(node.name)
    if member is None or not callable(member.value):
        raise UntranslatableError(
            f"rtwin does not have the function {node.name or 'called here'}()"
        )
    if node.name == "length" and context.facts.is_native(node):
        return subscripts.length(context, node.values[0])
    matched = library.match_member(node.arguments, member)
    arguments = [
        Argument(implied_name(node, a, context.facts.kind(a.value)), a.value)
        for a in node.arguments
    ]
    passed = [_Passed(a, m) for a, m in zip(arguments, matched, strict=True) if a.value]
    _check_leftovers(node, member, passed)
    _write_arguments(context, node, member, passed)
    for item in passed:
        # A generic chooses its method by its first argument, and must get that by position.
        if hasattr(member.value, "registry") and item.parameter == member.formals[0]:
            item.argument = Argument("", item.argument.value)
    if node.name in _TAKING_TAGS:
        _leave_names_open(context, node, passed)
        _tag(node, member, passed)
    spell = functools.partial(_spelling, context, node, member, passed)
    result = _assemble(context, nodes.dotted("r", member.name), passed, member.formals, spell)
    _add_context(context, node, member, passed, result)
    return result


def _check_leftovers(node: Call, member: Member, passed: list[_Passed]) -> None:
    for item in passed:
        name = item.argument.name
        if item.parameter or library.is_dots(item.argument):
            continue
        if name and not member.takes_any_name:
            raise UntranslatableError(f"rtwin's {node.name}() does not have the argument '{name}'")
        if not name and DOTS not in member.formals:
            raise UntranslatableError(f"rtwin's {node.name}() does not take so many arguments")


def _write_arguments(context: Context, node: Call, member: Member, passed: list[_Passed]) -> None:
    """Translate each argument. Those with effects run in the order in which R needs them."""
    drawing = [item for item in passed if context.effects.runs_effect(item.argument.value)]

    def need(item: _Passed) -> int:
        parameter = item.parameter or DOTS
        if parameter == _FIRST_NEEDED.get(node.name):
            return -1
        return (
            member.formals.index(parameter) if parameter in member.formals else len(member.formals)
        )

    in_python = sorted(
        drawing, key=lambda item: bool(item.argument.name) and node.name not in _TAKING_TAGS
    )
    must_hold = sorted(drawing, key=need) != in_python and node.name != "ifelse"
    ordered = sorted(passed, key=need) if must_hold else passed

    def write(item: _Passed) -> ast.expr:
        value = _library_argument(context, node, member, item)
        return context.hold(value) if must_hold and item in drawing else value

    values = context.in_order([functools.partial(write, item) for item in ordered])
    for item, value in zip(ordered, values, strict=True):
        item.value = value


def _library_argument(context: Context, node: Call, member: Member, item: _Passed) -> ast.expr:
    value, facts = item.argument.value, context.facts
    assert value is not None
    if library.is_dots(item.argument):
        return _dots(context)
    if item.parameter == "select":
        return quoting.selection(context, value)
    if node.name == "ifelse" and item.parameter != "test" and context.effects.runs_effect(value):
        return _later(context, value)
    if item.argument.name in ("panel.first", "panel.last"):
        return _later(context, value)
    if item.parameter == "X" and (counted := subscripts.as_range(context, value)):
        return counted
    is_graphical = member.module.startswith("rtwin.graphics") and bool(item.argument.name)
    if is_graphical and isinstance(value, Call) and _is_short_vector(context, value):
        return ast.Tuple(context.expressions(value.values))
    if isinstance(value, Call) and value.name == "$" and not node.name.endswith("<-"):
        frame = facts.kind(value.values[0])
        if frame.mode == "frame" and frame.field(field_name(value)) and facts.kind(node).is_scalar:
            return nodes.item(context.expression(value.values[0]), ast.Constant(field_name(value)))
    written = context.expression(value)
    if node.name == "print" and facts.kind(value).mode == "formula":
        return nodes.library("as_formula", written)
    return (
        operators.as_r_integer(context, value, written)
        if node.name in _WRITING_NUMBERS
        else written
    )


def _is_short_vector(context: Context, node: Call) -> bool:
    """Whether a tuple of the arguments of ``c`` is the same vector."""
    kinds = [context.facts.kind(value) for value in node.values]
    is_plain = (
        node.name == "c"
        and node not in context.facts.callees
        and not any(a.name for a in node.arguments)
    )
    is_uniform = all(k.is_numeric for k in kinds) or all(k.mode == "character" for k in kinds)
    return is_plain and len(kinds) > 1 and is_uniform and all(k.is_scalar for k in kinds)


def _leave_names_open(context: Context, node: Call, passed: list[_Passed]) -> None:
    """Whether R takes a name from the code depends on the value, which may be known only later."""
    facts = context.facts
    binds_frame = node.name == "rbind" and any(facts.kind(v).mode == "frame" for v in node.values)
    unnamed = [argument.value for argument in node.arguments if not argument.name]
    for item in passed:
        name, kind = item.argument.name, facts.kind(item.argument.value)
        if not name or item.argument.value not in unnamed or node.name == "tibble":
            continue
        if node.name == "data.frame" and not (kind.length and kind.mode in ATOMIC_MODES):
            item.value = nodes.library("tag_column", ast.Constant(name), item.value)
        elif not binds_frame and kind.mode not in ATOMIC_MODES and facts.uses_frames:
            item.value = nodes.library("tag_vector", ast.Constant(name), item.value)
        elif not binds_frame:
            continue
        item.argument = Argument("", item.argument.value)


def _tag(node: Call, member: Member, passed: list[_Passed]) -> None:
    """Names that keywords cannot carry: before a value without one, repeated, or implied."""
    items = [item for item in passed if not item.parameter]
    names = [item.argument.name for item in items]
    is_odd = [
        not name
        or names.count(name) > 1
        or library.keyword_for(name) in member.signature.parameters
        for name in names
    ]
    last = max((position for position, odd in enumerate(is_odd) if odd), default=-1)
    for item in items[: last + 1]:
        if item.argument.name:
            item.value = nodes.library("Tag", ast.Constant(item.argument.name), item.value)
            item.argument = Argument("", item.argument.value)


def _spelling(
    context: Context, node: Call, member: Member, passed: list[_Passed], name: str
) -> str:
    """The keyword for a parameter, or for a name that the function passes on or keeps."""
    if name in member.formals or node.name in _NAMING:
        return name
    callback = next((i.argument.value for i in passed if i.parameter in FUNCTION_PARAMETERS), None)
    if callback is not None and (closures := context.facts.kind(callback).closures):
        formals = next(iter(closures)).function.names
        return context.names[library.match_arguments([Argument(name, None)], formals)[0] or name]
    if isinstance(callback, Symbol) and (called := library.find(callback.name)):
        member = called
    keyword = library.keyword_for(name)
    candidates = [
        p
        for p in member.method_parameters
        if p.startswith(keyword) and p not in member.keyword_only
    ]
    is_abbreviated = keyword not in candidates and len(candidates) == 1
    return (
        candidates[0]
        if is_abbreviated and not member.module.startswith("rtwin.graphics")
        else keyword
    )


def _add_context(
    context: Context, node: Call, member: Member, passed: list[_Passed], result: ast.Call
) -> None:
    """What R finds out by looking at the caller: variables of formulas, and code as text."""
    given = {i.parameter or i.argument.name: i.argument.value for i in passed if i.argument.value}
    if (
        node.name in ("plot", "lines", "points")
        and context.facts.kind(given.get("x")).mode == "formula"
        and "y" in given
    ):
        given["data"] = given["y"]
    variables = quoting.formula_variables(context, node.values, given.get("data"))
    if variables and (member.takes_any_name or {"data", "env"} & set(member.formals)):
        has_data = "data" in given or "object" in given or "." in variables
        _add_keyword(result, "env" if has_data else "data", nodes.dictionary(variables))
    for name, text in captions.captions(context.facts, node, member, given).items():
        if name not in given:
            listed = (
                ast.List([ast.Constant(t) for t in text])
                if isinstance(text, list)
                else ast.Constant(text)
            )
            _add_keyword(result, name, listed)
