"""R's notation for mathematics in labels (``?plotmath``), turned into matplotlib's mathtext."""

import re
from collections.abc import Callable
from typing import Any

from rtwin.core.arrays import string_array
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.lists import is_list, list_parts
from rtwin.core.number_text import format_double
from rtwin.core.vectors import Value, VectorLike, as_vector, coerce, result
from rtwin.graphics.labels import Expression, Math
from rtwin.stats.formulas.deparse import deparse
from rtwin.stats.formulas.evaluation import Scope
from rtwin.stats.formulas.syntax import Call, Constant, Name, Node, fail, is_call, parse_expression

_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "varsigma sigma tau upsilon phi chi psi omega"
)
_SYMBOLS = {name: chr(0x3B1 + i) for i, name in enumerate(_GREEK.split())}
_SYMBOLS |= {n.title(): letter.upper() for n, letter in _SYMBOLS.items() if n != "varsigma"}
_SYMBOLS |= {"theta1": "ϑ", "vartheta": "ϑ", "phi1": "φ", "varphi": "φ", "phi": "ϕ", "sigma1": "ς"}
_SYMBOLS |= {"omega1": "ϖ", "Upsilon1": "Υ", "infinity": "∞", "partialdiff": "∂", "nabla": "∇"}
_SYMBOLS |= {"degree": "°", "minute": "′", "second": "″", "aleph": "ℵ"}
_SYMBOLS |= {"cdots": "⋯", "ldots": "…", "...": "⋯"}
_OPERATORS = {"+": "+", "-": "-", "/": "/", "*": "", "~": r"\ ", ":": "{:}", "==": "="}
_OPERATORS |= {"<": "<", ">": ">", "<=": r"\leq ", ">=": r"\geq ", "!=": r"\neq "}
_OPERATORS |= {
    f"%{name}%": f"\\{command} "
    for name, command in {
        "+-": "pm",
        "/": "div",
        "*": "times",
        ".": "cdot",
        "~~": "approx",
        "=~": "cong",
        "==": "equiv",
        "prop": "propto",
        "~": "sim",
        "subset": "subset",
        "subseteq": "subseteq",
        "notsubset": "nsubset",
        "supset": "supset",
        "supseteq": "supseteq",
        "in": "in",
        "notin": "notin",
        "<->": "leftrightarrow",
        "->": "rightarrow",
        "<-": "leftarrow",
        "up": "uparrow",
        "down": "downarrow",
        "<=>": "Leftrightarrow",
        "=>": "Rightarrow",
        "<=": "Leftarrow",
        "dblup": "Uparrow",
        "dbldown": "Downarrow",
    }.items()
}
_FONTS = {"plain": "mathrm", "bold": "mathbf", "italic": "mathit", "bolditalic": "mathbfit"}
# Each form by its name and its number of arguments.
_FORMS = {
    ("(", 1): "(%s)",
    ("{", 1): "{%s}",
    ("!", 1): r"\neg %s",
    ("[", 2): "{%s}_{%s}",
    ("^", 2): "{%s}^{%s}",
    ("sqrt", 1): r"\sqrt{%s}",
    ("abs", 1): r"\left|%s\right|",
    ("frac", 2): r"\dfrac{%s}{%s}",
    ("over", 2): r"\dfrac{%s}{%s}",
    ("atop", 2): r"\genfrac{}{}{0}{0}{%s}{%s}",
    ("hat", 1): r"\hat{%s}",
    ("widehat", 1): r"\widehat{%s}",
    ("tilde", 1): r"\tilde{%s}",
    ("widetilde", 1): r"\widetilde{%s}",
    ("dot", 1): r"\dot{%s}",
    ("ring", 1): r"\mathring{%s}",
    ("bar", 1): r"\overline{%s}",
    ("displaystyle", 1): "%s",
    ("textstyle", 1): "%s",
}
_LARGE = {"sum": "sum", "prod": "prod", "integral": "int", "union": "bigcup", "intersect": "bigcap"}
_LARGE |= {name: name for name in ("lim", "liminf", "limsup", "min", "max", "inf", "sup")}
_DELIMITERS = {"{": r"\{", "}": r"\}", "": ".", ".": ".", "||": "|"} | {d: d for d in "()[]|"}
_DELIMITERS |= {
    name: f"\\{name} " for name in ("lceil", "rceil", "lfloor", "rfloor", "langle", "rangle")
}
_QUOTED_OR_BRACE = re.compile(r"""(["'`])(?:\\.|(?!\1)[^\\])*\1|[{}]""")
_NOT_IMPLEMENTED = ("symbol", "underline", "scriptstyle", "scriptscriptstyle")
_ESCAPES = {c: "\\" + c for c in "$%#_{} "} | {"\\": r"\backslash ", "\n": r"\ ", "\t": r"\ "}
_ESCAPES |= {"^": "ˆ", "~": r"{\sim}", "'": "’"}


def _literal(text: str, font: str) -> str:
    """Text that mathtext must neither interpret nor space out."""
    parts = [_ESCAPES.get(c) or (c if c.isalnum() else rf"\text{{{c}}}") for c in text if c >= "\t"]
    return f"\\{font}{{{''.join(parts)}}}" if parts else ""


def _constant_text(value: Any) -> str:
    if isinstance(value, bool) or value is None:
        return {True: "TRUE", False: "FALSE", None: ""}[value]
    return value if isinstance(value, str) else format_double(float(value), 7)


def _mathtext(node: Node, font: str = "mathrm") -> str:
    if isinstance(node, Constant):
        text = _constant_text(node.value)
        return _literal(text if isinstance(node.value, str) else text.replace("-", "−"), font)
    if isinstance(node, Name):
        return _literal(_SYMBOLS.get(node.name, node.name), font)
    name = node.function
    if name in _NOT_IMPLEMENTED:
        fail(f"plotmath's {name}() is not implemented", node.span)
    parts = [_mathtext(argument, _FONTS.get(name, font)) for argument in node.arguments]
    return _call(node, [part or r"\!\," for part in parts], font)


def _call(node: Call, parts: list[str], font: str) -> str:
    name, count = node.function, len(parts)
    if name == "^" and is_call(node.arguments[0], "[") and parts[0].endswith("}"):
        return f"{parts[0]}^{{{parts[1]}}}"
    if (name, count) in _FORMS:
        return _FORMS[name, count] % tuple(parts)
    if name in _OPERATORS:
        return _OPERATORS[name].join(parts) if count == 2 else f"{{{_OPERATORS[name]}}}{parts[0]}"
    if name == "paste" or name in _FONTS:
        return "".join(parts)
    if name in ("list", "["):
        listed = r"{,}\ ".join(parts[name == "[" :])
        return listed if name == "list" else _FORMS["[", 2] % (parts[0], listed)
    if name in _LARGE and 1 <= count <= 3:
        limits = "".join(f"{sign}{{{part}}}" for sign, part in zip("_^", parts[1:], strict=False))
        return f"\\{_LARGE[name]}{limits}\\,{parts[0]}"
    if name == "sqrt" and count == 2:
        return rf"{{\!\,}}^{{{parts[1]}}}\!\!\sqrt{{{parts[0]}}}"
    if name == "phantom":
        return rf"\hspace{{{0.55 * len(deparse(node.arguments[0])) if count else 0:.2f}}}"
    if name in ("group", "bgroup") and count == 3:
        return (
            rf"\left{_delimiter(node.arguments[0])}{parts[1]}\right{_delimiter(node.arguments[2])}"
        )
    listed = r"{,}\ ".join(parts)
    return f"{_literal(_SYMBOLS.get(name, name), font)}({listed})"


def _delimiter(node: Node) -> str:
    text = node.name if isinstance(node, Name) else getattr(node, "value", None)
    if text not in _DELIMITERS:
        fail("invalid group delimiter", node.span)
    return _DELIMITERS[text]


def _parsed(source: str) -> Node:
    if not isinstance(source, str):
        raise RError('an expression is R code in a string, such as "sigma^2"')
    # The parser of formulas has no braces, but it does know a function called `{`.
    calls = {"{": "`{`(", "}": ")"}
    return parse_expression(_QUOTED_OR_BRACE.sub(lambda m: calls.get(m[0], m[0]), source))


def _as_expression(node: Node) -> Expression:
    code = Expression(re.sub(r"`\{`\(([^()]*)\)", r"{\1}", deparse(node)))
    code.label = _constant_text(node.value) if isinstance(node, Constant) else Math(_mathtext(node))
    return code


def _filled(node: Node, value_of: Callable[[Node], Any]) -> Node:
    """The tree with a constant, or another label, in place of each node that has a value."""
    value = value_of(node)
    if isinstance(value, Expression):
        return _parsed(value)
    if value is not None:
        items = as_vector(value).tolist()
        constants = tuple(map(Constant, items))
        return constants[0] if len(items) == 1 else Call("c", constants)
    if not isinstance(node, Call):
        return node
    arguments = tuple(_filled(argument, value_of) for argument in node.arguments)
    return Call(node.function, arguments, node.names, node.span)


@public("own")
def expression(*args: str, **values: Any) -> Value:
    """Labels in R's plotmath notation, such as ``expression("hat(beta)[1] %+-% sigma^2")``.

    The result is a character vector, so ``c`` joins it with plain labels. A keyword puts
    its value in place of that name, as R's ``substitute`` does.
    """
    nodes = [_filled(_parsed(s), lambda n: values.get(getattr(n, "name", ""))) for s in args]
    return result(string_array(map(_as_expression, nodes)))


@public("own")
def bquote(expr: str, /, **where: Any) -> Expression:
    """A plotmath label with values filled in, as in ``bquote("mu == .(m)", m=2.5)``."""

    def value_of(node: Node) -> Any:
        if not isinstance(node, Call) or node.function != "." or len(node.arguments) != 1:
            return None
        return Scope(None, where).evaluate(node.arguments[0])

    return _as_expression(_filled(_parsed(expr), value_of))


@public("own")
def as_expression(x: VectorLike) -> Value:
    """A list of plotmath and plain labels as one vector of labels."""
    items = list_parts(x)[0] if is_list(x) else [x]
    labels = [label for item in items for label in coerce(as_vector(item), "character").tolist()]
    return result(string_array(labels))
