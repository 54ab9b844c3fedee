"""Reading and replacing parts of a value."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rtwin.port.analysis import subscripts
from rtwin.port.analysis.calls import some_rows
from rtwin.port.analysis.kinds import (
    ANY_LENGTH,
    UNKNOWN,
    Kind,
    Span,
    scalar,
    vector,
)
from rtwin.port.analysis.operators import NATIVE, NEVER, Plan
from rtwin.port.analysis.results import run_between
from rtwin.port.analysis.subscripts import Subscript
from rtwin.port.syntax import (
    Argument,
    Call,
    Constant,
    Symbol,
    text_of,
)

if TYPE_CHECKING:
    from rtwin.port.analysis.inference import Analysis


def _subscripts(analysis: Analysis, arguments: list[Argument]) -> list[Subscript]:
    found = []
    for argument in arguments:
        value = argument.value
        if isinstance(value, Call) and value.name == ":" and len(value.values) == 2:
            first, last = [analysis.evaluate(end) for end in value.values]
            analysis.facts.kinds[value] = UNKNOWN
            found.append(Subscript(run_between(first, last), (first, last)))
        else:
            found.append(Subscript(analysis.evaluate(value) if value else None))
    return found


def _index(analysis: Analysis, node: Call, kept: bool) -> Kind:
    target = analysis.evaluate(node.values[0])
    indices = _subscripts(analysis, node.arguments[1:])
    has_options = any(argument.name for argument in node.arguments)
    part = UNKNOWN if has_options else subscripts.part_of(target, indices)
    if node.name == "[[":
        part = scalar(part.mode, part.span) if part.is_atomic else UNKNOWN
    is_native = not has_options and subscripts.can_read(target, indices)
    plan = analysis.choose(node, NATIVE if is_native else NEVER)
    if kept and not part.is_scalar:
        analysis.facts.kept_views.add(node)
    if target.mode == "frame" and node.name == "[" and len(indices) == 2 and not indices[1].kind:
        return some_rows(target) if len(target.fields or ()) > 1 else UNKNOWN
    return part.but(owned=kept or plan is not Plan.NATIVE) if part.is_atomic else part


def _field(analysis: Analysis, node: Call, _: bool) -> Kind:
    target = analysis.evaluate(node.values[0])
    return target.field(field_name(node)) or UNKNOWN


def field_name(node: Call) -> str:
    name = node.values[1]
    return str(name.value) if isinstance(name, Constant) else text_of(name)


def _replacement(analysis: Analysis, node: Call, _: bool) -> Kind:
    value = analysis.evaluate(node.values[-1])
    target = analysis.evaluate(node.values[0])
    indices = _subscripts(analysis, node.arguments[1:-1])
    analysis.escape(value)
    analysis.choose(node, NATIVE if subscripts.can_write(target, indices, value) else NEVER)
    if not target.is_atomic and isinstance(node.values[-1], Symbol):
        analysis.disown(node.values[-1].name)
    if not target.owned:
        analysis.facts.borrowed.add(node)
    if node.name == "[[<-" and target.mode == "NULL":
        return Kind(owned=True)
    return subscripts.after_write(target, indices, value)


def _field_replacement(analysis: Analysis, node: Call, _: bool) -> Kind:
    value, target = analysis.evaluate(node.values[-1], kept=True), analysis.evaluate(node.values[0])
    analysis.escape(value)
    if target.mode not in ("frame", "list") or target.nullable:
        return UNKNOWN
    if target.fields is None or value.mode in ("NULL", "unknown") or value.nullable:
        return Kind(target.mode)
    if target.mode == "frame":
        rows = target.shape[0] if target.shape else ANY_LENGTH
        value = (
            vector(value.mode, rows, value.span) if value.is_atomic and value.length else UNKNOWN
        )
    fields = dict(target.fields) | {field_name(node): value.but(owned=False)}
    shape = target.shape and (target.shape[0], Span.of(len(fields)))
    return target.but(fields=tuple(fields.items()), shape=shape)


CONSTRUCTS: dict[str, Callable[[Analysis, Call, bool], Kind]] = {
    **dict.fromkeys(("[", "[["), _index),
    "$": _field,
    **dict.fromkeys(("[<-", "[[<-"), _replacement),
    "$<-": _field_replacement,
}
