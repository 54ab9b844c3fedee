"""Calls that have a plainer equal in R, to which `rewrite` changes them."""

from collections.abc import Callable

from rtwin.port.library import match_arguments
from rtwin.port.scopes import read_before_set
from rtwin.port.syntax import (
    Argument,
    Block,
    Call,
    Constant,
    Function,
    Node,
    Symbol,
    UntranslatableError,
    block,
    call,
    is_call,
    target_of,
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
# Holds the time at which `system.time` began.
STARTED = "time started"
_WITHOUT_EFFECT = ("flush.console", "include_graphics", "Sys.sleep")
_FAMILIES = ("binomial", "poisson", "gaussian", "Gamma", "quasibinomial", "quasipoisson")
_LINKS = ("logit", "probit", "cloglog", "cauchit", "log", "identity", "sqrt", "inverse")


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


def _with(node: Call) -> Node:
    """What the code assigns stays inside it, as in a function."""
    parts = list(walk(node.values[1], into_functions=False)) if len(node.values) == 2 else []
    if not any(is_call(part, "<-", "=", "for") for part in parts):
        return node
    for part in parts:
        if isinstance(part, Call) and part.name == "=":
            part.function = Symbol("<-")
    code = Function([], node.values[1])
    if read_before_set(code) or any(is_call(p, "<-") and not target_of(p) for p in parts):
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


def _index(node: Call) -> Node:
    """A bare NA is one unknown position in Python, where R's logical NA is recycled."""
    indices = node.values[1:]
    if any(isinstance(i, Constant) and (i.mode, i.value) == ("logical", None) for i in indices):
        raise UntranslatableError("a logical NA as an index is not translated")
    return node


def _parentheses(node: Call) -> Node:
    inner = node.values[0]
    # Parentheses show an invisible value, so they stay unless they hold plain arithmetic.
    is_operator = isinstance(inner, Call) and not inner.name[:1].isalpha() and inner.name
    return inner if is_operator and not is_call(inner, "<-", "=", "<<-", "%>%") else node


RULES: dict[str, Callable[[Call], Node]] = {
    "::": _namespace,
    ":::": _namespace,
    "%>%": _pipe,
    "(": _parentheses,
    "[": _index,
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
