"""Code that R does not run as it stands, but reads: formulas, priors, labels, column names."""

import ast
import re

from rtwin.port import library
from rtwin.port.emit import nodes
from rtwin.port.emit.context import Context
from rtwin.port.syntax import (
    Argument,
    Call,
    Constant,
    Node,
    Symbol,
    UntranslatableError,
    formula_symbols,
    is_call,
    label_values,
    text_of,
    walk,
)
from rtwin.stats.formulas.evaluation import FORMULA_FUNCTIONS


def formula(_: Context, node: Call) -> ast.expr:
    return ast.Constant(text_of(node))


def formula_variables(
    context: Context, arguments: list[Node], data: Node | None
) -> dict[str, ast.expr]:
    """The document's variables that formulas among the arguments use, unless they are columns."""
    facts, found = context.facts, dict[str, ast.expr]()
    for argument in arguments:
        for source in facts.kind(argument).formulas:
            for symbol in formula_symbols(source):
                if (member := library.find(symbol.name)) and _is_passed_in(source, symbol, member):
                    found[symbol.name] = context.expression(symbol)
                is_ours = symbol in facts.variables or symbol in facts.data_sets
                if (is_ours or symbol in facts.columns) and not facts.kind(data).field(symbol.name):
                    found[symbol.name] = context.expression(symbol)
    return found


def _is_passed_in(formula: Node, symbol: Symbol, member: library.Member) -> bool:
    """Whether a formula calls a function that it would not find by itself."""
    is_called = any(isinstance(part, Call) and part.function is symbol for part in walk(formula))
    is_known = symbol.name in FORMULA_FUNCTIONS or not symbol.name[0].isalpha()
    return (
        is_called
        and not is_known
        and member.module.startswith(("rtwin.base", "rtwin.dist", "rtwin.random"))
    )


def prior(context: Context, node: Call) -> ast.expr:
    """``prior`` is ``set_prior`` with its arguments as text."""

    def quoted(value: Node) -> Node:
        is_value = isinstance(value, Constant) or (
            is_call(value, "-") and len(list(walk(value))) == 2
        )
        return value if is_value else Constant("character", text_of(value))

    arguments = [Argument(a.name, a.value and quoted(a.value)) for a in node.arguments]
    return context.expression(Call(Symbol("set_prior"), arguments))


def label(context: Context, node: Call) -> ast.expr:
    """Plotmath, with the values that ``bquote`` or ``substitute`` put into it."""
    if node.name in ("expression", "quote"):
        return nodes.library("expression", *[ast.Constant(text_of(v)) for v in node.values])
    text, filled = text_of(node.values[0]), dict[str, ast.expr]()
    if node.name == "bquote":
        for position, value in enumerate(label_values(node), start=1):
            is_named = isinstance(value, Symbol) and nodes.is_keyword_name(value.name)
            name = text_of(value) if is_named else f"value{position}"
            text = text.replace(f".({text_of(value)})", f".({name})")
            filled[name] = context.expression(value)
    elif isinstance(values := node.values[-1], Call) and values.name == "list":
        filled = {a.name: context.expression(a.value) for a in values.arguments if a.value}
        # Each name outside a string becomes a hole, as in `bquote`.
        words = r'"(?:\\.|[^"\\])*"|[\w.]+'
        text = re.sub(words, lambda w: f".({w[0]})" if w[0] in filled else w[0], text)
    if (node.name == "substitute" and not filled) or not all(map(nodes.is_keyword_name, filled)):
        raise UntranslatableError("substitute() is translated only for labels, with a list")
    return nodes.library("bquote", ast.Constant(text), **filled)


def selection(context: Context, node: Node) -> ast.expr:
    """``select`` of ``subset``, where a name stands for the position of its column."""
    parts = list(walk(node))
    columns = [n for n in parts if isinstance(n, Symbol) and n not in context.facts.variables]
    if not columns:
        return context.expression(node)
    listed = node.values if isinstance(node, Call) and node.name == "c" else [node]
    if all(item in columns for item in listed):
        return ast.List([ast.Constant(text_of(item)) for item in listed])
    frame = context.names["columns "]

    def position(part: Node) -> ast.expr:
        if isinstance(part, Symbol) and part in columns:
            return nodes.item(nodes.name(frame), ast.Constant(part.name))
        if not (isinstance(part, Call) and part.name in ("c", ":", "-", "(")):
            return context.expression(part)
        inner = [position(value) for value in part.values]
        function = {"c": "c", ":": "colon", "-": "negate" if len(inner) == 1 else "subtract"}
        return nodes.library(function[part.name], *inner) if part.name in function else inner[0]

    return ast.Lambda(nodes.parameters([frame]), position(node))
