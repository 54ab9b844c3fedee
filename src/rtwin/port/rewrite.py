"""Rewrites within R, which leave fewer constructs to analyse and to translate."""

import copy
from collections.abc import Callable

from rtwin.port.library import match_arguments
from rtwin.port.scopes import assigned_names, read_before_set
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
    text_of,
    walk,
)

# Packages whose functions the library has, as far as it has them.
KNOWN_PACKAGES = frozenset(
    "base stats utils graphics grDevices datasets methods MASS brms posterior tibble "  # noqa: SIM905
    "magrittr parallel knitr splines".split()
)
# A call that does nothing in Python.
NOTHING = "rtwin::nothing"
# Holds the value of an assignment to a part, where that value is used.
ASSIGNED_VALUE = "assigned value"
# Holds the time at which `system.time` began.
STARTED = "time started"

_DOCUMENT_SETTINGS = ("knitr::opts_chunk", "knitr::opts_knit", "opts_chunk", "opts_knit")
_WITHOUT_EFFECT = ("flush.console", "include_graphics", "Sys.sleep")
# These serve the person at the console. They stay as comments.
_FOR_THE_CONSOLE = ("?", "help", "help.search", "help.start", "View")
_INSTALLING = frozenset(
    "if ! ( c %in% install.packages installed.packages rownames library require "  # noqa: SIM905
    "requireNamespace".split()
)
_FAMILIES = ("binomial", "poisson", "gaussian", "Gamma", "quasibinomial", "quasipoisson")
_LINKS = ("logit", "probit", "cloglog", "cauchit", "log", "identity", "sqrt", "inverse")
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
    if node.name in _RULES and (replacement := _RULES[node.name](node)) is not node:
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


def _namespace(node: Call) -> Node:
    package, name = map(text_of, node.values)
    return Symbol(name if package in KNOWN_PACKAGES else f"{package}::{name}", is_qualified=True)


def _pipe(node: Call) -> Node:
    """magrittr's pipe: the left side is the first argument, or stands where a dot does."""
    left, right = node.values
    if isinstance(right, Block) or is_call(right, "("):
        raise UntranslatableError("a pipe into a block is not translated")
    if not isinstance(right, Call) or right.name == "::":
        right = Call(right, [])
    dots = [n for n in walk(right) if isinstance(n, Symbol) and n.name == "."]
    direct = [argument for argument in right.arguments if argument.value in dots]
    in_formulas = [n for f in walk(right) if is_call(f, "~") for n in walk(f) if n in dots]
    if len(direct) > 1 or len(dots) > len(direct) + len(in_formulas):
        raise UntranslatableError("a pipe that uses its dot more than once is not translated")
    if direct:
        direct[0].value = left
    else:
        right.arguments.insert(0, Argument("", left))
    right.text = "."
    return right


def _argument(node: Call, formals: tuple[str, ...], wanted: str) -> Argument:
    matched = match_arguments(node.arguments, formals)
    if wanted not in matched:
        raise UntranslatableError(f"{node.name}() lacks its argument '{wanted}'")
    return node.arguments[matched.index(wanted)]


def _replicate(node: Call) -> Node:
    expression = _argument(node, ("n", "expr", "simplify"), "expr")
    expression.value = Function([], expression.value or Constant("NULL"))
    return node


def _curve(node: Call) -> Node:
    expression = _argument(node, ("expr", "from", "to", "n", "add", "type", "xname"), "expr")
    formula = expression.value
    if isinstance(formula, Call):
        name = node.named("xname")
        variable = str(name.value) if isinstance(name, Constant) else "x"
        expression.value = Function([Argument(variable, None)], formula)
        if not node.named("ylab") and not node.named("add") and formula.text:
            node.arguments.append(Argument("ylab", Constant("character", formula.text)))
    return node


def _attach_package(node: Call) -> Node:
    """Attaching does nothing: a function that the library lacks is refused where it is used."""
    return call(NOTHING) if node.values else node


def _function_by_name(node: Call) -> Node:
    """``do.call("f", ...)`` and ``sapply(x, "f")`` may name a function of the document."""
    position = (
        0
        if node.name in ("do.call", "Reduce", "Map", "mapply")
        else 1 + (node.name in ("apply", "tapply", "outer"))
    )
    for index, argument in enumerate(node.arguments):
        is_function = argument.name in ("FUN", "what") or (index == position and not argument.name)
        if (
            is_function
            and isinstance(argument.value, Constant)
            and isinstance(argument.value.value, str)
        ):
            argument.value = Symbol(argument.value.value)
        is_last = argument is node.arguments[-1] and node.name != "do.call"
        if is_function and is_last and getattr(argument.value, "name", "") == "print":
            # R's `print` returns its argument, and the library's does not.
            argument.value = Function([Argument("x", None)], call("print", Symbol("x")))
    return node


def _try_for_value(node: Call) -> Node:
    failure = call("try.error", Symbol("error"))
    return call("tryCatch", node.values[0], error=Function([Argument("error", None)], failure))


def _with(node: Call) -> Node:
    """What the code assigns stays inside it, as in a function."""
    if len(node.values) != 2 or not assigned_names(node.values[1], "<-", "=", "for"):
        return node
    code = Function([], node.values[1])
    if read_before_set(Function([], _rewrite(copy.deepcopy(code.body)))):
        raise UntranslatableError("with() is translated only for code that changes no column")
    return call("with", node.values[0], Call(code, []))


def _text_connection(node: Call) -> Node:
    source = node.arguments[0] if node.arguments else None
    if source and isinstance(source.value, Call) and source.value.name == "textConnection":
        source.name, source.value = "text", source.value.values[0]
    return node


def _system_time(node: Call) -> Node:
    return block(
        call("<-", Symbol(STARTED), call("proc.time")),
        *node.values[:1],
        call("-", call("proc.time"), Symbol(STARTED)),
    )


def _link_by_name(node: Call) -> Node:
    for argument in node.arguments:
        if isinstance(argument.value, Symbol) and argument.value.name in _LINKS:
            argument.value = Constant("character", argument.value.name)
    return node


def _save(node: Call) -> Node:
    """Each variable goes in under its name."""
    for argument in node.arguments:
        if not argument.name and isinstance(argument.value, Symbol | Constant):
            argument.name = text_of(argument.value).strip('"')
            argument.value = Symbol(argument.name)
    if node.named("list"):
        raise UntranslatableError("save(list = ) is not translated; name the variables")
    return node


def _parentheses(node: Call) -> Node:
    inner = node.values[0]
    # Parentheses show an invisible value, so they stay unless they hold plain arithmetic.
    is_operator = isinstance(inner, Call) and not inner.name[:1].isalpha() and inner.name
    return inner if is_operator and not is_call(inner, "<-", "=", "<<-", "%>%") else node


_RULES: dict[str, Callable[[Call], Node]] = {
    "::": _namespace,
    ":::": _namespace,
    "%>%": _pipe,
    "(": _parentheses,
    "repeat": lambda node: call("while", Constant("logical", 1), *node.values),
    "replicate": _replicate,
    "curve": _curve,
    "with": _with,
    "save": _save,
    **dict.fromkeys(_FAMILIES, _link_by_name),
    "system.time": _system_time,
    **dict.fromkeys(("read.table", "read.csv", "read.csv2", "read.delim"), _text_connection),
    **dict.fromkeys(
        (
            "do.call",
            "sapply",
            "lapply",
            "vapply",
            "apply",
            "tapply",
            "outer",
            "Reduce",
            "Map",
            "mapply",
        ),
        _function_by_name,
    ),
    "local": lambda node: Call(Function([], node.values[0]), []) if len(node.values) == 1 else node,
    "library": _attach_package,
    "require": _attach_package,
    "suppressPackageStartupMessages": lambda node: node.values[0],
    **dict.fromkeys(_WITHOUT_EFFECT, lambda _: call(NOTHING)),
}
