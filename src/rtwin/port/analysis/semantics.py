"""The rule for each call: here those of operators, and of calls that read their own code."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rtwin.port.analysis import control, operators, parts
from rtwin.port.analysis.calls import library_call, own_call
from rtwin.port.analysis.kinds import (
    NULL,
    TRUTH,
    UNKNOWN,
    Kind,
    Span,
    scalar,
)
from rtwin.port.analysis.operators import NATIVE, NEVER, Plan
from rtwin.port.analysis.values import data_set_kind, outline_of
from rtwin.port.files import peek
from rtwin.port.syntax import (
    Call,
    Symbol,
    data_set_names,
    formula_symbols,
    is_call,
    label_values,
)

if TYPE_CHECKING:
    from rtwin.port.analysis.inference import Analysis


def evaluate_call(analysis: Analysis, node: Call, kept: bool) -> Kind:
    if not isinstance(node.function, Symbol):
        return own_call(analysis, node, analysis.evaluate(node.function))
    if (function := analysis.own_function(node.function)) is not None:
        analysis.facts.variables.add(node.function)
        return own_call(analysis, node, function)
    if node.name in _CONSTRUCTS:
        return _CONSTRUCTS[node.name](analysis, node, kept)
    return library_call(analysis, node)


def _arithmetic(analysis: Analysis, node: Call, _: bool) -> Kind:
    kinds = [analysis.evaluate(value) for value in node.values]
    if len(kinds) == 2:
        plan = analysis.choose(node, operators.arithmetic_plans(node.name, *kinds))
        return operators.arithmetic_result(node.name, kinds[0], kinds[1], plan)
    x = kinds[0]
    is_native = x.is_numeric and (x.mode == "double" or (x.mode == "integer" and x.span.complete))
    # A plus sign is left out, which would make a second name for an array.
    is_native &= node.name == "-" or x.is_scalar
    # An `int` has no negative zero.
    is_native &= not (x.mode == "double" and x.form != "float" and x.span.low <= 0 <= x.span.high)
    if analysis.choose(node, NATIVE if is_native else NEVER) is not Plan.NATIVE:
        x = operators.elementwise("integer" if x.mode == "logical" else x.mode, x.span, x)
    return x.but(
        span=operators.negated(x.span) if node.name == "-" else x.span, owned=node.name == "-"
    )


def _comparison(analysis: Analysis, node: Call, _: bool) -> Kind:
    a, b = [analysis.evaluate(value) for value in node.values]
    is_logic = node.name in ("&", "|")
    analysis.choose(
        node,
        operators.logic_plans(a, b) if is_logic else operators.comparison_plans(node.name, a, b),
    )
    return operators.truth_result(a, b)


def _not(analysis: Analysis, node: Call, _: bool) -> Kind:
    x = analysis.evaluate(node.values[0])
    is_truth = x.mode == "logical" and x.span.complete and x.is_atomic
    analysis.choose(
        node,
        {Plan.NATIVE}
        if is_truth and x.is_scalar
        else {Plan.INVERT}
        if is_truth and x.is_array
        else NEVER,
    )
    return operators.truth_result(x)


def _formula(analysis: Analysis, node: Call, _: bool) -> Kind:
    for symbol in formula_symbols(node):
        if analysis.lookup(symbol.name) or analysis.attached or data_set_kind(symbol.name):
            analysis.escape(analysis.evaluate(symbol, kept=True))
    return Kind("formula", formulas=frozenset({node}))


def _label(analysis: Analysis, node: Call, _: bool) -> Kind:
    for value in label_values(node):
        analysis.evaluate(value)
    return UNKNOWN


def _data(analysis: Analysis, node: Call, _: bool) -> Kind:
    for name in data_set_names(node):
        analysis.bind(name, data_set_kind(name) or UNKNOWN)
    return NULL


def _attach(analysis: Analysis, node: Call, _: bool) -> Kind:
    if node.values:
        analysis.evaluate(node.values[0])
        analysis.attached.append(node)
    return NULL


def _detach(analysis: Analysis, *_: object) -> Kind:
    del analysis.attached[-1:]
    return NULL


def _read_file(analysis: Analysis, node: Call, _: bool) -> Kind:
    declared = library_call(analysis, node)
    if node not in analysis.facts.files:
        contents = peek(node, analysis.folder)
        analysis.facts.files[node] = declared if contents is None else outline_of(contents)
    return analysis.facts.files[node]


def _load(analysis: Analysis, node: Call, kept: bool) -> Kind:
    variables = _read_file(analysis, node, kept).fields or ()
    for name, kind in variables:
        analysis.bind(name, kind)
    analysis.facts.loaded[node] = [name for name, _ in variables]
    return UNKNOWN


def _remove(analysis: Analysis, node: Call, _: bool) -> Kind:
    variables = analysis.frame.variables
    is_all = is_call(node.named("list"), "ls")
    for name in (
        list(variables) if is_all else [v.name for v in node.values if isinstance(v, Symbol)]
    ):
        variables.pop(name, None)
    return NULL


_CONSTRUCTS: dict[str, Callable[[Analysis, Call, bool], Kind]] = {
    **control.CONSTRUCTS,
    **parts.CONSTRUCTS,
    **dict.fromkeys(operators.ARITHMETIC, _arithmetic),
    **dict.fromkeys((*operators.COMPARISONS, "&", "|"), _comparison),
    "!": _not,
    "~": _formula,
    **dict.fromkeys(("expression", "quote", "bquote", "substitute"), _label),
    "missing": lambda *_: scalar("logical", Span(TRUTH.low, TRUTH.high, True, True)),
    "data": _data,
    "attach": _attach,
    "detach": _detach,
    "load": _load,
    **dict.fromkeys(("read.csv", "read.csv2", "read.table", "read.delim"), _read_file),
    "rm": _remove,
    "prior": lambda *_: UNKNOWN,
}
