"""Assignments, branches, loops and the ways out of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rtwin.port.analysis.callbacks import item_of
from rtwin.port.analysis.calls import library_call, loop_sequence
from rtwin.port.analysis.frames import joined
from rtwin.port.analysis.kinds import (
    NOTHING,
    NULL,
    UNKNOWN,
    Kind,
    Span,
    scalar,
)
from rtwin.port.analysis.operators import NATIVE, NEVER
from rtwin.port.scopes import assigned_names
from rtwin.port.syntax import (
    Call,
    Constant,
    Node,
    target_of,
)

if TYPE_CHECKING:
    from rtwin.port.analysis.inference import Analysis


def _assignment(analysis: Analysis, node: Call, kept: bool) -> Kind:
    value = analysis.evaluate(node.values[1], kept=True)
    name = target_of(node) or ""
    if node.name == "<-":
        analysis.bind(name, value.but(owned=False) if kept else value)
    else:
        analysis.escape(value)
    return value.but(owned=False)


def _test(analysis: Analysis, node: Node) -> None:
    analysis.evaluate(node)
    if analysis.is_strict:
        analysis.facts.strict.add(node)


def _if(analysis: Analysis, node: Call, kept: bool) -> Kind:
    _test(analysis, node.values[0])
    return analysis.branches([*node.values[1:], None][:2], kept=kept)


def _switch(analysis: Analysis, node: Call, kept: bool) -> Kind:
    analysis.evaluate(node.values[0])
    has_default = node.arguments[1:] and node.arguments[1].name and not node.arguments[-1].name
    return analysis.branches([*node.values[1:], *([] if has_default else [None])], kept=kept)


def _for(analysis: Analysis, node: Call, _: bool) -> Kind:
    sequence = loop_sequence(analysis, node.values[1])

    def turn() -> None:
        analysis.bind(target_of(node) or "", item_of(sequence))
        analysis.evaluate(node.values[2])

    runs = sequence.is_atomic and sequence.length and sequence.length.low >= 1
    analysis.repeat(node, turn, may_skip=not runs, may_end=True)
    return NULL


def _while(analysis: Analysis, node: Call, _: bool) -> Kind:
    test, body = node.values
    is_endless = isinstance(test, Constant) and bool(test.value)

    def turn() -> None:
        _test(analysis, test)
        if not is_endless:
            loop = analysis.frame.loops[-1]
            loop.leaving = joined(loop.leaving, analysis.frame.save())
        analysis.evaluate(body)

    analysis.repeat(node, turn, may_skip=False, may_end=False)
    return NULL


def _jump(analysis: Analysis, node: Call, _: bool) -> Kind:
    frame = analysis.frame
    if frame.loops and node.name == "break":
        frame.loops[-1].leaving = joined(frame.loops[-1].leaving, frame.save())
    elif frame.loops:
        frame.loops[-1].continuing = joined(frame.loops[-1].continuing, frame.save())
    frame.is_reached = False
    return NOTHING


def _return(analysis: Analysis, node: Call, _: bool) -> Kind:
    analysis.leave(analysis.evaluate(node.values[0], kept=True) if node.values else NULL)
    return NOTHING


def _stop(analysis: Analysis, node: Call, _: bool) -> Kind:
    library_call(analysis, node)
    analysis.frame.is_reached = False
    return NOTHING


def _passed_on(analysis: Analysis, node: Call, kept: bool) -> Kind:
    return analysis.evaluate(node.values[0], kept=kept) if node.values else NULL


def _print(analysis: Analysis, node: Call, kept: bool) -> Kind:
    kinds = [analysis.evaluate(value, kept=kept) for value in node.values]
    return kinds[0] if kinds else UNKNOWN


def _guarded(analysis: Analysis, node: Call, _: bool) -> Kind:
    """``try`` and ``tryCatch``: the code may stop anywhere."""
    was_strict, analysis.is_strict = analysis.is_strict, True
    for value in node.values:
        analysis.escape(analysis.branches([value, None], kept=True))
    analysis.is_strict = was_strict
    for name in assigned_names(node, "<-", "for"):
        analysis.escape(analysis.frame.variables.get(name, UNKNOWN))
        analysis.bind(name, UNKNOWN)
    return UNKNOWN


def _short_circuit(analysis: Analysis, node: Call, _: bool) -> Kind:
    first, before = analysis.evaluate(node.values[0]), analysis.frame.save()
    second = analysis.evaluate(node.values[1])
    analysis.frame.restore(joined(before, analysis.frame.save()))
    are_truths = all(
        k.mode == "logical" and k.is_scalar and k.span.complete for k in (first, second)
    )
    analysis.choose(node, NATIVE if are_truths else NEVER)
    return scalar("logical", Span(0, 1, True, are_truths))


CONSTRUCTS: dict[str, Callable[[Analysis, Call, bool], Kind]] = {
    **dict.fromkeys(("<-", "<<-"), _assignment),
    "if": _if,
    "switch": _switch,
    "for": _for,
    "while": _while,
    **dict.fromkeys(("break", "next"), _jump),
    "return": _return,
    "stop": _stop,
    **dict.fromkeys(
        ("(", "invisible", "suppressWarnings", "suppressMessages", "force"), _passed_on
    ),
    "print": _print,
    **dict.fromkeys(("try", "tryCatch"), _guarded),
    **dict.fromkeys(("&&", "||"), _short_circuit),
}
