"""Blocks, assignments, branches and loops."""

import ast
import functools
import warnings
from collections.abc import Callable

from rtwin.port.analysis.effects import Shown
from rtwin.port.emit import calls, functions, nodes, operators, subscripts
from rtwin.port.emit.context import DROP, RETURN, Context, Gap, Sink
from rtwin.port.idioms import NOTHING
from rtwin.port.scopes import assigned_names
from rtwin.port.syntax import (
    Block,
    Call,
    Constant,
    Function,
    Node,
    Statement,
    UntranslatableError,
    is_call,
    target_of,
    text_of,
    walk,
)

_NONE = ast.Constant(None)


def write(context: Context, node: Node, sink: Sink) -> None:
    """Write the statements that run a node and hand its value to the sink."""
    if isinstance(node, Block):
        _block(context, node, sink)
    elif is_statement(context, node) and isinstance(node, Call):
        _HANDLERS[node.name](context, node, sink)
    elif isinstance(node, Function) and sink.action == "assign":
        context.out.append(functions.definition(context, node, sink.variable))
    elif sink.action == "show":
        _show(context, node)
    else:
        deliver(context, context.expression(node), sink)


def is_statement(context: Context, node: Node) -> bool:
    return isinstance(node, Call) and node.name in _HANDLERS and node not in context.facts.callees


def deliver(context: Context, value: ast.expr, sink: Sink) -> None:
    if sink.action == "return":
        context.out.append(ast.Return(value))
    elif sink.action == "assign":
        context.out.append(nodes.assign(sink.variable, value))
    elif sink.takes_value or not isinstance(value, ast.Constant | ast.Name):
        context.out.append(ast.Expr(value))


def _show(context: Context, node: Node) -> None:
    if context.facts.kind(node).mode == "function":
        raise UntranslatableError("R prints the source of a function here")
    ways, value = context.effects.shown(node), context.expression(node)
    if context.facts.kind(node).mode == "formula":
        value = nodes.library("as_formula", value)
    if ways == {Shown.VALUE}:
        value = nodes.library("print", operators.as_r_integer(context, node, value))
    elif ways & {Shown.VALUE, Shown.UNKNOWN}:
        if Shown.HIDDEN_VALUE in ways:
            raise UntranslatableError("this call returns its value invisibly only sometimes")
        value = nodes.library("autoprint", value)
    deliver(context, value, DROP)


def _block(context: Context, node: Block, sink: Sink) -> None:
    for statement in node.statements:
        write_line(context, statement, sink if statement is node.statements[-1] else DROP)
    if not node.statements and sink.action in ("assign", "show"):
        context.statement(Constant("NULL"), sink)
    for comment in node.closing_comments:
        context.out += nodes.comments(comment)


def write_line(context: Context, statement: Statement, sink: Sink) -> None:
    """One statement with its comments. If it has no translation, its R stays, and it raises."""
    for comment in statement.above:
        context.out += nodes.comments(comment)
    gap_count = len(context.gaps)
    try:
        with context.apart() as written, context.names.statement():
            functions.fill_defaults(context, statement.node)
            context.statement(statement.node, sink)
        if not context.scopes and not context.loop_depth:
            _check_python(written)
    except UntranslatableError as error:
        if not statement.source:
            raise
        context.gaps[gap_count:] = [Gap(statement.line, str(error))]
        written = nodes.comments(statement.source, is_code=True)
        written.append(ast.Raise(nodes.call("NotImplementedError", ast.Constant(str(error)))))
    if statement.beside:
        is_simple = (
            written and not hasattr(written[-1], "body") and not nodes.is_comment(written[-1])
        )
        note = nodes.comments(statement.beside, beside=bool(is_simple))[:1]
        written = written + note if is_simple else note + written
    context.out += written


def _check_python(statements: list[ast.stmt]) -> None:
    """R allows what Python does not, such as ``return`` inside an argument."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(nodes.source(statements), "port", "exec")
    except SyntaxError as error:
        raise UntranslatableError(f"the translation is not Python: {error.msg}") from None


def _assignment(context: Context, node: Call, sink: Sink) -> None:
    value = node.values[1]
    variable = context.variable(target_of(node) or "")
    if not subscripts.write_in_place(context, value, variable):
        context.statement(value, Sink("assign", variable))
    if sink.takes_value:
        deliver(context, nodes.name(variable), sink)


def _if(context: Context, node: Call, sink: Sink) -> None:
    test, then, *otherwise = node.values
    is_short = all(
        not isinstance(b, Block) and not is_statement(context, b) for b in node.values[1:]
    )
    if sink.takes_value and otherwise and is_short and (value := choice(context, node)):
        deliver(context, value, sink)
        return
    branch = ast.If(operators.test(context, test), context.suite(then, sink), [])
    if otherwise or sink.action == "assign":
        branch.orelse = context.suite(otherwise[0] if otherwise else Constant("NULL"), sink)
    context.out.append(branch)


def choice(context: Context, node: Call) -> ast.expr | None:
    """``if`` as a conditional expression, unless a part of it needs statements."""
    test, *branches = [*node.values, Constant("NULL")][:3]
    condition = context.alone(lambda: operators.test(context, test))
    then, otherwise = (context.alone(functools.partial(context.expression, b)) for b in branches)
    return ast.IfExp(condition, then, otherwise) if condition and then and otherwise else None


def _switch(context: Context, node: Call, sink: Sink) -> None:
    subject, options = context.expression(node.values[0]), node.arguments[1:]
    by_name = any(option.name for option in options)
    cases, patterns = [], list[ast.pattern]()
    for position, option in enumerate(options, start=1):
        key = ast.Constant(option.name if by_name else position)
        patterns.append(ast.MatchValue(key))
        if option.value is not None:
            pattern = ast.MatchOr(patterns) if patterns[1:] else patterns[0]
            pattern = pattern if key.value else ast.MatchAs()
            cases.append(ast.match_case(pattern, None, context.suite(option.value, sink)))
            patterns = []
    if any(isinstance(case.pattern, ast.MatchAs) for case in cases[:-1]) or not cases:
        raise UntranslatableError("the default of this switch() is not its last option")
    if sink.action == "assign" and not isinstance(cases[-1].pattern, ast.MatchAs):
        cases.append(ast.match_case(ast.MatchAs(), None, context.suite(Constant("NULL"), sink)))
    kind = context.facts.kind(node.values[0])
    if not (kind.is_scalar and kind.mode == "character" if by_name else kind.is_index):
        subject = nodes.library("as_character" if by_name else "as_integer", subject)
    context.out.append(ast.Match(subject, cases))


def _loop(context: Context, node: Call, sink: Sink) -> None:
    for name in sorted(context.facts.copies.get(node, ())):
        current = functions.read_variable(context, name)
        context.out.append(
            nodes.assign(context.variable(name), nodes.call(nodes.dotted("copy", "copy"), current))
        )
    head = _for if node.name == "for" else _while
    loop = head(context, node)
    context.loop_depth += 1
    try:
        loop.body += context.suite(node.values[-1], DROP)
    finally:
        context.loop_depth -= 1
    context.out.append(loop)
    if sink.action == "assign":
        deliver(context, _NONE, sink)


def _for(context: Context, node: Call) -> ast.For | ast.While:
    sequence = node.values[1]
    values = subscripts.as_range(context, sequence)
    if values is None:
        values, kind = context.expression(sequence), context.facts.kind(sequence)
        if not (
            kind.is_array
            and kind.length
            and kind.plain
            and (kind.mode == "double" or kind.span.complete)
        ):
            values = nodes.library("each", values)
    return ast.For(nodes.name(context.variable(target_of(node) or "")), values, [], [], lineno=0)


def _while(context: Context, node: Call) -> ast.For | ast.While:
    with context.apart() as before:
        test = operators.test(context, node.values[0])
    if not before:
        return ast.While(test, [], [])
    leave = ast.If(ast.UnaryOp(ast.Not(), test), [ast.Break()], [])
    return ast.While(ast.Constant(True), [*before, leave], [])


def _jump(context: Context, node: Call, _: Sink) -> None:
    if not context.loop_depth:
        raise UntranslatableError(f"'{node.name}' is outside a loop")
    context.out.append(ast.Break() if node.name == "break" else ast.Continue())


def _return(context: Context, node: Call, _: Sink) -> None:
    if not context.scopes:
        raise UntranslatableError("'return' is outside a function")
    if node.values:
        context.statement(node.values[0], RETURN)
    if not (node.values and context.out and isinstance(context.out[-1], ast.Return)):
        context.out.append(ast.Return())


def _invisible(context: Context, node: Call, sink: Sink) -> None:
    value = node.values[0] if node.values else Constant("NULL")
    context.statement(value, sink if sink.takes_value else DROP)


def _parentheses(context: Context, node: Call, sink: Sink) -> None:
    inner = node.values[0]
    if sink.action != "show":
        context.statement(inner, sink)
    elif is_call(inner, "<-"):
        context.statement(inner, DROP)
        shown = nodes.name(context.variable(target_of(inner) or ""))
        deliver(context, nodes.library("print", shown), DROP)
    else:
        deliver(context, nodes.library("print", context.expression(inner)), DROP)


def _print(context: Context, node: Call, sink: Sink) -> None:
    """R's ``print`` returns its argument, and the library's returns nothing."""
    printing = calls.library_call(context, node)
    if sink.takes_value and printing.args:
        printing.args[0] = context.hold(printing.args[0])
    deliver(context, printing, DROP)
    if sink.takes_value and printing.args:
        deliver(context, printing.args[0], sink)


def _without_value(context: Context, node: Call, sink: Sink) -> None:
    if node.name == "rm":
        context.loaded_data_sets.clear()
    if node.name == "stop":
        deliver(context, calls.library_call(context, node), DROP)
    elif sink.action == "assign":
        deliver(context, ast.Constant(node.name == NOTHING or None), sink)


def _data(context: Context, node: Call, _: Sink) -> None:
    for argument in node.arguments:
        if argument.name not in ("", "package") or argument.value is None:
            raise UntranslatableError(f"data({argument.name} = ) is not translated")
        if not argument.name:
            functions.load_data_set(context, text_of(argument.value).strip('"'))


def _attach(context: Context, node: Call, _: Sink) -> None:
    data = context.hold(context.expression(node.values[0]), "attached")
    for name in sorted(context.facts.attached.get(node, ())):
        context.out.append(
            nodes.assign(context.variable(name), nodes.library("field", data, ast.Constant(name)))
        )


def _load(context: Context, node: Call, sink: Sink) -> None:
    names = context.facts.loaded.get(node)
    if not names or context.scopes or sink.takes_value:
        raise UntranslatableError(
            "load() is translated only at the top level, for a file that is there"
        )
    contents = calls.library_call(context, node)
    saved = context.hold(contents, "saved") if names[1:] else contents
    for name in names:
        context.out.append(
            nodes.assign(context.variable(name), nodes.item(saved, ast.Constant(name)))
        )


def _catching_warnings(action: str, body: list[ast.stmt]) -> ast.With:
    category = nodes.dotted("r", "RWarning")
    manager = nodes.call(
        nodes.dotted("warnings", "catch_warnings"), action=ast.Constant(action), category=category
    )
    return ast.With([ast.withitem(manager)], body, lineno=0)


def _suppress(context: Context, node: Call, sink: Sink) -> None:
    if node.name == "suppressMessages":
        context.statement(node.values[0], sink)
    else:
        context.out.append(_catching_warnings("ignore", context.suite(node.values[0], sink)))


def _try(context: Context, node: Call, sink: Sink) -> None:
    ignore = ast.ExceptHandler(nodes.dotted("r", "RError"), None, [ast.Pass()])
    context.out.append(ast.Try(context.suite(node.values[0], sink), [ignore], [], []))


def _try_catch(context: Context, node: Call, sink: Sink) -> None:
    if (
        sink.action == "show"
        and node.named("finally")
        and Shown.VALUE in context.effects.shown(node)
    ):
        _show(context, node)  # after the final code has run
        return
    attempt = ast.Try([], [], [], [])
    for argument in node.arguments:
        if argument.value is None:
            continue
        if argument.name in ("", "expr"):
            attempt.body = context.suite(argument.value, sink)
        elif argument.name == "finally":
            attempt.finalbody = context.suite(argument.value, DROP)
        elif argument.name in ("error", "warning") and isinstance(argument.value, Function):
            attempt.handlers.append(_handler(context, argument.name, argument.value, sink))
        else:
            raise UntranslatableError(f"tryCatch({argument.name} = ) is not translated")
    if node.named("warning"):
        attempt.body = [_catching_warnings("error", attempt.body)]
    context.out += [attempt] if attempt.handlers or attempt.finalbody else attempt.body


def _handler(context: Context, condition: str, handler: Function, sink: Sink) -> ast.ExceptHandler:
    caught = nodes.dotted("r", "RError" if condition == "error" else "RWarning")
    is_plain = not assigned_names(handler.body, "<-", "<<-", "for") and len(handler.names) == 1
    if is_plain and not any(is_call(part, "return") for part in walk(handler.body)):
        return ast.ExceptHandler(
            caught, context.names[handler.names[0]], context.suite(handler.body, sink)
        )
    holder = context.names.temporary(condition)
    with context.apart() as body:
        value = nodes.call(context.expression(handler), nodes.name(holder))
        deliver(
            context, nodes.library("autoprint", value) if sink.action == "show" else value, sink
        )
    return ast.ExceptHandler(caught, holder, body)


_HANDLERS: dict[str, Callable[[Context, Call, Sink], None]] = {
    **dict.fromkeys(("<-", "<<-"), _assignment),
    "if": _if,
    "switch": _switch,
    **dict.fromkeys(("for", "while"), _loop),
    **dict.fromkeys(("break", "next"), _jump),
    "return": _return,
    "invisible": _invisible,
    "(": _parentheses,
    "print": _print,
    **dict.fromkeys((NOTHING, "stop", "rm", "detach"), _without_value),
    "data": _data,
    "attach": _attach,
    "load": _load,
    **dict.fromkeys(("suppressWarnings", "suppressMessages"), _suppress),
    "try": _try,
    "tryCatch": _try_catch,
}
