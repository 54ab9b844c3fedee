"""Parts of vectors, matrices and lists; and runs of whole numbers."""

import ast
import functools

from rtwin.port.analysis.operators import Plan
from rtwin.port.analysis.parts import field_name
from rtwin.port.emit import nodes
from rtwin.port.emit.context import Context
from rtwin.port.emit.operators import by_library
from rtwin.port.syntax import Argument, Call, Constant, Node, is_call

_ARITHMETIC: dict[str, type[ast.operator]] = {"+": ast.Add, "-": ast.Sub}


def whole(context: Context, node: Node, shift: int = 0) -> ast.expr:
    """A whole number, plus ``shift``, as a value that Python takes for a position."""
    if isinstance(node, Constant) and isinstance(node.value, float):
        return nodes.number(int(node.value) + shift)
    is_sum = isinstance(node, Call) and node.name in _ARITHMETIC and len(node.values) == 2
    if (
        isinstance(node, Call)
        and is_sum
        and all(context.facts.kind(v).is_index for v in node.values)
    ):
        left, right = context.in_order([functools.partial(whole, context, v) for v in node.values])
        return nodes.shifted(ast.BinOp(left, _ARITHMETIC[node.name](), right), shift)
    value = context.expression(node)
    is_int = context.facts.kind(node).form in ("int", "numpy")
    return nodes.shifted(value if is_int else nodes.call("int", value), shift)


def as_range(context: Context, node: Node) -> ast.expr | None:
    """``range(...)`` for a sequence that counts as that does."""
    plan = context.facts.plan(node)
    if plan is Plan.LIBRARY or not isinstance(node, Call):
        return None
    if node.name == ":":
        step = 1 if plan is Plan.NATIVE else -1
        first, last = node.values
        ends = context.in_order([lambda: whole(context, first), lambda: whole(context, last, step)])
        return nodes.call("range", *ends, *([nodes.number(step)] if step < 0 else []))
    if node.name == "seq_len":
        return nodes.call("range", ast.Constant(1), whole(context, node.values[0], 1))
    if node.name == "seq_along":
        return nodes.call(
            "range", ast.Constant(1), nodes.shifted(length(context, node.values[0]), 1)
        )
    return None


def length(context: Context, node: Node) -> ast.Call:
    kind, value = context.facts.kind(node), context.expression(node)
    return (
        nodes.call("len", value)
        if kind.is_array and kind.length
        else nodes.library("length", value)
    )


def _position(context: Context, index: Node | None) -> ast.expr:
    if index is None:
        return ast.Slice()
    if isinstance(index, Call) and index.name == ":":
        start, stop = whole(context, index.values[0], -1), whole(context, index.values[1])
        return ast.Slice(
            None if isinstance(start, ast.Constant) and not start.value else start, stop
        )
    if context.facts.kind(index).mode == "logical":
        return context.expression(index)
    return whole(context, index, -1)


def _native(context: Context, target: ast.expr, indices: list[Argument]) -> ast.Subscript:
    keys = [_position(context, index.value) for index in indices]
    return nodes.item(target, keys[0] if len(keys) == 1 else ast.Tuple(keys, ast.Load()))


def _index(context: Context, index: Node | None) -> ast.expr:
    """An index for the library, to which integers and doubles are all one."""
    if index is None:
        return nodes.dotted("r", "ALL")
    is_arithmetic = isinstance(index, Constant) or is_call(index, *_ARITHMETIC)
    parts = index.values if isinstance(index, Call) else [index]
    are_ints = all(
        isinstance(p, Constant) or context.facts.kind(p).form in ("int", "numpy") for p in parts
    )
    if is_arithmetic and are_ints and context.facts.kind(index).is_index:
        return whole(context, index)
    return context.expression(index)


def _by_library(context: Context, node: Call, arguments: list[Argument]) -> ast.Call:
    writers = [functools.partial(_index, context, argument.value) for argument in arguments[1:]]
    target, *rest = context.in_order([lambda: context.expression(node.values[0]), *writers])
    pairs = list(zip(arguments[1:], rest, strict=True))
    options = {argument.name: value for argument, value in pairs if argument.name}
    return by_library(node.name, target, *[value for a, value in pairs if not a.name], **options)


def read(context: Context, node: Call) -> ast.expr:
    if not context.facts.is_native(node):
        return _by_library(context, node, node.arguments)
    part = _native(context, context.expression(node.values[0]), node.arguments[1:])
    is_view = any(a.value is None or is_call(a.value, ":") for a in node.arguments[1:])
    if is_view and node in context.facts.kept_views:
        return nodes.call(ast.Attribute(part, "copy"))
    return part


def write_in_place(context: Context, node: Node, variable: str) -> bool:
    """Write ``x[i] = value`` if the node is a replacement that may be done so."""
    if not (
        isinstance(node, Call) and node.name in ("[<-", "[[<-") and context.facts.is_native(node)
    ):
        return False
    value = context.expression(node.values[-1])
    with context.apart() as before:
        place = _native(context, nodes.name(variable), node.arguments[1:-1])
    context.out += [*before, nodes.assign(place, context.hold(value) if before else value)]
    return True


def replace(context: Context, node: Call) -> ast.expr:
    """A copy with a part changed; or the value itself, where nothing else refers to it."""
    value = context.expression(node.values[-1])
    if any(map(context.effects.runs_effect, node.values[:-1])):
        value = context.hold(value)  # R works out the value before the place
    changed = _by_library(context, node, node.arguments[:-1])
    changed.keywords.append(ast.keyword("value", value))
    if node not in context.facts.borrowed and context.loop_depth:
        changed.keywords.append(ast.keyword("in_place", ast.Constant(True)))
    return changed


def field(context: Context, node: Call) -> ast.expr:
    owner, name = context.expression(node.values[0]), field_name(node)
    kind = context.facts.kind(node.values[0])
    known = [key for key, _ in kind.fields or ()] if not kind.nullable else []
    matches = [name] if name in known else [key for key in known if key.startswith(name)]
    if len(matches) == 1 and kind.mode == "list":
        return nodes.item(owner, ast.Constant(matches[0]))
    if (
        len(matches) == 1
        and kind.mode == "result"
        and nodes.is_keyword_name(matches[0].replace(".", "_"))
    ):
        return ast.Attribute(owner, matches[0].replace(".", "_"))
    return by_library("$", owner, ast.Constant(name))


def replace_field(context: Context, node: Call) -> ast.expr:
    value, owner = context.expressions([node.values[-1], node.values[0]])
    return by_library("$<-", owner, ast.Constant(field_name(node)), value=value)
