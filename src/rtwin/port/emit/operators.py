"""Arithmetic, comparisons and conditions."""

import ast

from rtwin.port import library
from rtwin.port.analysis.operators import COMPARISONS, Plan
from rtwin.port.emit import nodes
from rtwin.port.emit.context import Context
from rtwin.port.syntax import Call, Node, UntranslatableError, is_call

_BINARY: dict[str, type[ast.operator]] = {
    "+": ast.Add,
    "-": ast.Sub,
    "*": ast.Mult,
    "/": ast.Div,
    "^": ast.Pow,
    "%%": ast.Mod,
    "%/%": ast.FloorDiv,
    "%*%": ast.MatMult,
    "&": ast.BitAnd,
    "|": ast.BitOr,
}
_ORDERS = dict(zip(COMPARISONS, (ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq), strict=True))
# R writes the double 100000 as 1e+05, and the integer in full.
_FIRST_SCIENTIFIC = 1e5


def by_library(operator: str, *operands: ast.expr, **named: ast.expr) -> ast.Call:
    member = library.find(operator)
    if member is None:
        raise UntranslatableError(f"rtwin does not have '{operator}'")
    return nodes.library(member.name, *operands, **named)


def binary(context: Context, node: Call) -> ast.expr:
    if len(node.values) == 1:
        return _sign(context, node)
    left, right = context.expressions(node.values)
    plan = context.facts.plan(node)
    if plan is Plan.LIBRARY and not (
        node.name == "+" and is_call(node.values[1], "prior", "set_prior")
    ):
        return by_library(node.name, left, right)
    if node.name in _ORDERS:
        return ast.Compare(left, [_ORDERS[node.name]()], [right])
    if (
        plan is Plan.FLOAT_LEFT
        and Plan.FLOAT_RIGHT in context.facts.plans[node]
        and isinstance(right, ast.Constant)
    ):
        plan = Plan.FLOAT_RIGHT
    left = _as_float(left) if plan is Plan.FLOAT_LEFT else left
    right = _as_float(right) if plan is Plan.FLOAT_RIGHT else right
    return ast.BinOp(left, _BINARY[node.name](), right)


def _as_float(value: ast.expr) -> ast.expr:
    if isinstance(value, ast.Constant) and isinstance(value.value, int | float):
        return ast.Constant(float(value.value))
    if isinstance(value, ast.UnaryOp) and isinstance(value.op, ast.USub):
        return ast.UnaryOp(value.op, _as_float(value.operand))
    return nodes.call("float", value)


def _sign(context: Context, node: Call) -> ast.expr:
    operand = context.expression(node.values[0])
    if context.facts.is_native(node):
        return ast.UnaryOp(ast.USub(), operand) if node.name == "-" else operand
    negative = nodes.library("negate", operand)
    return negative if node.name == "-" else nodes.library("negate", negative)


def negation(context: Context, node: Call) -> ast.expr:
    operand, plan = context.expression(node.values[0]), context.facts.plan(node)
    if plan is Plan.LIBRARY:
        return by_library("!", operand)
    return ast.UnaryOp(ast.Not() if plan is Plan.NATIVE else ast.Invert(), operand)


def short_circuit(context: Context, node: Call) -> ast.expr:
    first = context.expression(node.values[0])
    second = _sometimes(context.alone(lambda: context.expression(node.values[1])), node)
    if context.facts.is_native(node):
        return _joined(node.name, first, second)
    return by_library(node.name, first, nodes.thunk(second))


def _sometimes(value: ast.expr | None, node: Call) -> ast.expr:
    if value is None:
        raise UntranslatableError(f"the right side of '{node.name}' holds statements")
    return value


def _joined(operator: str, first: ast.expr, second: ast.expr) -> ast.expr:
    word = ast.And() if operator[0] == "&" else ast.Or()
    is_chain = isinstance(first, ast.BoolOp) and type(first.op) is type(word)
    return ast.BoolOp(word, [*(first.values if is_chain else [first]), second])  # type: ignore[attr-defined]


def test(context: Context, node: Node) -> ast.expr:
    """The condition of ``if`` or ``while``.

    R stops unless that is one value and not NA. So wherever R goes on, single numbers compare as
    in Python, and an NA on the way cannot have mattered.
    """
    kind = context.facts.kind(node)
    if node in context.facts.strict and not (kind.is_scalar and kind.span.complete):
        return nodes.library("condition", context.expression(node))
    if (
        isinstance(node, Call)
        and node not in context.facts.callees
        and (value := _plain_test(context, node))
    ):
        return value
    value = context.expression(node)
    return value if kind.is_numeric else nodes.library("condition", value)


def _plain_test(context: Context, node: Call) -> ast.expr | None:
    if node.name == "!":
        return ast.UnaryOp(ast.Not(), test(context, node.values[0]))
    if node.name in ("&&", "||") or (
        node.name in ("&", "|") and not context.effects.has_effect(node)
    ):
        # If the first is NA, R goes on to the second, and any effect there must happen here too.
        if (
            context.effects.has_effect(node.values[1])
            and not context.facts.kind(node.values[0]).span.complete
        ):
            return None
        first = _operand(context, node.values[0])
        return _joined(
            node.name,
            first,
            _sometimes(context.alone(lambda: _operand(context, node.values[1])), node),
        )
    if node.name not in _ORDERS:
        return None
    a, b = map(context.facts.kind, node.values)
    is_equality = node.name in ("==", "!=")
    are_numbers = (a.is_numeric and b.is_numeric) or (
        not is_equality
        and {a.mode, b.mode} - {"unknown"}
        and all(k.is_numeric or k.mode == "unknown" for k in (a, b))
    )
    if not (are_numbers or (is_equality and a.mode == b.mode == "character")):
        return None
    left, right = context.expressions(node.values)
    return ast.Compare(left, [_ORDERS[node.name]()], [right])


def _operand(context: Context, node: Node) -> ast.expr:
    """A part of a condition, which unlike the whole may be NA."""
    value = test(context, node)
    is_checked = isinstance(value, ast.Call) and ast.unparse(value.func) == "r.condition"
    return value.args[0] if is_checked else value  # type: ignore[attr-defined]


def as_r_integer(context: Context, node: Node, value: ast.expr) -> ast.expr:
    """A count that may be held as an `int`, which the library would take for a double."""
    kind = context.facts.kind(node)
    is_unmarked = kind.mode == "integer" and kind.is_scalar and kind.form != "numpy"
    is_small = kind.span.within(_FIRST_SCIENTIFIC)
    return nodes.library("as_integer", value) if is_unmarked and not is_small else value
