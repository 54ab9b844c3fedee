"""Calls of the library and of the document's own functions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rtwin.port import library
from rtwin.port.analysis import operators
from rtwin.port.analysis.callbacks import CALLBACKS
from rtwin.port.analysis.frames import Frame
from rtwin.port.analysis.kinds import (
    ANY_LENGTH,
    UNKNOWN,
    Kind,
    Span,
    vector,
)
from rtwin.port.analysis.operators import NATIVE, NEVER, Plan
from rtwin.port.analysis.results import Given, result_of
from rtwin.port.library import Member
from rtwin.port.syntax import (
    Argument,
    Call,
    Constant,
    Node,
    Symbol,
    UntranslatableError,
    is_call,
    text_of,
)

if TYPE_CHECKING:
    from rtwin.port.analysis.inference import Analysis

# Parameters that take a function, for which R passes over variables that hold something else.
FUNCTION_PARAMETERS = ("FUN", "f", "fn", "gr", "what", "expr", "panel")
# For each function, its parameter for the data and those whose code sees the columns.
_SEES_COLUMNS = {
    "with": ("data", ("expr",)),
    "subset": ("x", ("subset",)),
    "transform": ("_data", (None,)),
}
_MODEL_COLUMNS = ("data", ("weights", "subset", "offset", "col", "pch", "bg", "cex", "labels"))
# Functions that name a value after its variable, and those that name it after any expression.
_NAMED_BY_VARIABLE = ("cbind", "rbind", "table", "ftable")
_NAMED_BY_CODE = ("data.frame", "tibble")


def own_call(analysis: Analysis, node: Call, function: Kind) -> Kind:
    reached = analysis.facts.callees[node]
    reached.update(closure.function for closure in function.closures)
    if function.mode != "function" or not function.closures:
        reached.add(None)
    # A view must not be handed on, so only whole variables count as merely lent.
    kinds = [
        analysis.evaluate(a.value, kept=not isinstance(a.value, Symbol)) for a in node.arguments
    ]
    result = analysis.invoke(function, list(zip(node.arguments, kinds, strict=True)))
    if not (result.is_scalar or result.owned) or analysis.may_keep_arguments():
        for value in node.values:
            if isinstance(value, Symbol):
                analysis.disown(value.name)
    analysis.frame.is_reached &= result.mode != "nothing"
    return result if result.mode != "nothing" else UNKNOWN


def library_call(analysis: Analysis, node: Call) -> Kind:
    member = library.find(node.name)
    try:
        matched = library.match_member(node.arguments, member) if member else None
    except UntranslatableError:
        matched = None
    if not (member and matched is not None and callable(member.value)):
        analysis.escape(*[analysis.evaluate(value, kept=True) for value in node.values])
        return UNKNOWN
    kinds = _argument_kinds(analysis, node, matched)
    pairs = list(zip(matched, node.arguments, kinds, strict=True))
    given = Given(
        {name: kind for name, argument, kind in pairs if name and argument.value},
        [
            (implied_name(node, argument, kind), kind)
            for name, argument, kind in pairs
            if name is None
        ],
    )
    if node.name in CALLBACKS and not any(map(library.is_dots, node.arguments)):
        return _calling_back(analysis, node, pairs, given)
    analysis.escape(*kinds)
    if any(map(library.is_dots, node.arguments)):
        return UNKNOWN
    if node.name == "%*%":
        are_plain = all(k.mode == "double" and k.plain and len(k.shape or ()) == 2 for k in kinds)
        analysis.choose(node, NATIVE if are_plain else NEVER)
    if node.name == "length":
        # Python's `len` serves for an array, and gives an `int`.
        is_array = given.first.is_array and given.first.length and not analysis.facts.inspects_types
        if analysis.choose(node, NATIVE if is_array else NEVER) is Plan.NATIVE:
            return result_of(node.name, member, given).but(form="int")
    return _frame_result(node, given) or _plain_result(node, member, given)


def implied_name(node: Call, argument: Argument, kind: Kind) -> str:
    """An argument's name; where it has none, the one that R makes from its code."""
    has_columns = kind.mode in ("frame", "list") or len(kind.shape or ()) > 1
    if argument.name or argument.value is None or library.is_dots(argument) or has_columns:
        return argument.name
    if isinstance(argument.value, Symbol) and node.name in _NAMED_BY_VARIABLE:
        return argument.value.name
    value = argument.value
    is_spelled = isinstance(value, Symbol | Constant) or (isinstance(value, Call) and value.text)
    return text_of(value) if is_spelled and node.name in _NAMED_BY_CODE else ""


def _plain_result(node: Call, member: Member, given: Given) -> Kind:
    if node.name in ("formula", "as.formula", "bf", "brmsformula"):
        return given.first if given.first.mode == "formula" else Kind("formula")
    return result_of(node.name, member, given)


def _frame_result(node: Call, given: Given) -> Kind | None:
    if node.name == "with":
        return given["expr"].but(owned=False)
    if node.name in ("subset", "na.omit", "head", "tail") and "select" not in given.named:
        return some_rows(given.first) if given.first.mode == "frame" else None
    return None


def some_rows(frame: Kind) -> Kind:
    rows = ANY_LENGTH.anchored()
    columns = [
        (
            name,
            vector(k.mode, rows, Span(k.span.low, k.span.high, k.span.whole))
            if k.is_atomic
            else UNKNOWN,
        )
        for name, k in frame.fields or ()
    ]
    return Kind(
        "frame", fields=tuple((n, k.but(owned=False)) for n, k in columns) if frame.fields else None
    )


def _argument_kinds(analysis: Analysis, node: Call, matched: list[str | None]) -> list[Kind]:
    has_formula = any(is_call(value, "~") for value in node.values) or "formula" in matched
    source, masked = _SEES_COLUMNS.get(node.name, _MODEL_COLUMNS if has_formula else ("", ()))
    names = [
        m or (a.name if has_formula else None) for m, a in zip(matched, node.arguments, strict=True)
    ]
    data = node.arguments[names.index(source)].value if source in names else None
    data_kind = analysis.evaluate(data)
    kinds = []
    for name, argument in zip(names, node.arguments, strict=True):
        value = argument.value
        if value is data:
            kinds.append(data_kind)
        elif data and name in masked and data_kind.mode not in operators.ATOMIC_MODES:
            analysis.frame = Frame(analysis.frame, data=(data, data_kind))
            kinds.append(analysis.evaluate(value, kept=node.name == "with"))
            analysis.frame = analysis.frame.parent or analysis.globals
        elif name in FUNCTION_PARAMETERS and isinstance(value, Symbol):
            kinds.append(_function_argument(analysis, value))
        elif name == "X" and node.name in ("sapply", "lapply"):
            kinds.append(loop_sequence(analysis, value))
        elif name == "select":
            kinds.append(analysis.evaluate(value) if isinstance(value, Symbol) else UNKNOWN)
        else:
            kinds.append(
                analysis.evaluate(value, kept=node.name.endswith("<-") and name == "value")
            )
    return kinds


def _function_argument(analysis: Analysis, name: Symbol) -> Kind:
    member = library.find(name.name)
    found = analysis.lookup(name.name)
    is_hidden = found and found[1].mode not in ("function", "unknown")
    if member and callable(member.value) and (is_hidden or not found):
        return Kind("function")
    return analysis.evaluate(name)


def _calling_back(
    analysis: Analysis, node: Call, pairs: list[tuple[str | None, Argument, Kind]], given: Given
) -> Kind:
    parameter, rule = CALLBACKS[node.name]
    analysis.escape(*[kind for name, _, kind in pairs if name not in (parameter, None)])
    passed = [(a, kind) for name, a, kind in pairs if name is None and node.name != "curve"]
    function = next((a.value for name, a, _ in pairs if name == parameter), None)

    def invoke(*leading: Kind) -> Kind:
        if isinstance(function, Symbol) and function not in analysis.facts.variables:
            member = library.find(function.name)
            if member and member.formals and leading and not passed:
                first = member.formals[0]
                direct = (
                    Given({}, [("", leading[0])])
                    if first == "..."
                    else Given({first: leading[0]}, [])
                )
                return result_of(function.name, member, direct)
        placed = [(Argument("", Constant("NULL")), kind) for kind in leading]
        return analysis.invoke(given[parameter], placed + passed)

    return rule(given, invoke)


def loop_sequence(analysis: Analysis, node: Node | None) -> Kind:
    """What a loop runs over, which is a ``range`` where that counts as R does."""
    kind = analysis.evaluate(node, kept=isinstance(node, Symbol))
    if not isinstance(node, Call) or node.function in analysis.facts.variables:
        return kind
    if node.name == ":" and len(node.values) == 2:
        plans = _direction(*[analysis.evaluate(value) for value in node.values])
    else:
        is_counted = node.name in ("seq_len", "seq_along") and len(node.values) == 1
        plans = NATIVE if is_counted else NEVER
    is_range = (
        not analysis.facts.inspects_types and analysis.choose(node, plans) is not Plan.LIBRARY
    )
    return kind.but(form="int") if is_range else kind


def _direction(first: Kind, last: Kind) -> set[Plan]:
    if not (first.is_index and last.is_index):
        return NEVER
    rising = NATIVE if first.span.at_most(last.span) else NEVER
    return rising | ({Plan.FALLING} if last.span.at_most(first.span) else NEVER)
