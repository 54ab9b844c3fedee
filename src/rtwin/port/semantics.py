"""What each of R's constructs does to the kinds that the analysis follows."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from rtwin.port import library, operators, subscripts
from rtwin.port.callbacks import CALLBACKS, item_of
from rtwin.port.files import peek
from rtwin.port.frames import Frame, joined
from rtwin.port.kinds import (
    ANY_LENGTH,
    NOTHING,
    NULL,
    TRUTH,
    UNKNOWN,
    Kind,
    Span,
    scalar,
    vector,
)
from rtwin.port.library import Member
from rtwin.port.operators import Plan
from rtwin.port.results import Given, result_of, run_between
from rtwin.port.scopes import assigned_names
from rtwin.port.subscripts import Subscript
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
    target_of,
    text_of,
)
from rtwin.port.values import data_set_kind, outline_of

if TYPE_CHECKING:
    from rtwin.port.inference import Analysis

# Parameters that take a function, for which R passes over variables that hold something else.
FUNCTION_PARAMETERS = ("FUN", "f", "fn", "gr", "what", "expr", "panel")
# For each function, its parameter for the data and those whose code sees the columns.
_SEES_COLUMNS = {
    "with": ("data", ("expr",)),
    "subset": ("x", ("subset",)),
    "transform": ("_data", (None,)),
}
_MODEL_COLUMNS = ("data", ("weights", "subset", "offset", "col", "pch", "bg", "cex", "labels"))
_NATIVE, _NEVER = {Plan.NATIVE}, set[Plan]()


def evaluate_call(analysis: Analysis, node: Call, kept: bool) -> Kind:
    if not isinstance(node.function, Symbol):
        return _own_call(analysis, node, analysis.evaluate(node.function))
    if (function := analysis.own_function(node.function)) is not None:
        analysis.facts.variables.add(node.function)
        return _own_call(analysis, node, function)
    if node.name in _CONSTRUCTS:
        return _CONSTRUCTS[node.name](analysis, node, kept)
    return _library_call(analysis, node)


def _own_call(analysis: Analysis, node: Call, function: Kind) -> Kind:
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


def _library_call(analysis: Analysis, node: Call) -> Kind:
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
        [(argument.name, kind) for name, argument, kind in pairs if name is None],
    )
    if node.name in CALLBACKS and not any(map(library.is_dots, node.arguments)):
        return _calling_back(analysis, node, pairs, given)
    analysis.escape(*kinds)
    if any(map(library.is_dots, node.arguments)):
        return UNKNOWN
    if node.name == "length":
        # Python's `len` serves for an array, and gives an `int`.
        is_array = given.first.is_array and given.first.length and not analysis.facts.inspects_types
        if analysis.choose(node, _NATIVE if is_array else _NEVER) is Plan.NATIVE:
            return result_of(node.name, member, given).but(form="int")
    return _frame_result(node, given) or _checked(node, member, given)


def _checked(node: Call, member: Member, given: Given) -> Kind:
    if node.name in ("formula", "as.formula", "bf", "brmsformula"):
        return given.first if given.first.mode == "formula" else Kind("formula")
    return result_of(node.name, member, given)


def _frame_result(node: Call, given: Given) -> Kind | None:
    if node.name == "with":
        return given["expr"].but(owned=False)
    if node.name in ("subset", "na.omit", "head", "tail") and "select" not in given.named:
        return _some_rows(given.first) if given.first.mode == "frame" else None
    return None


def _some_rows(frame: Kind) -> Kind:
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
            kinds.append(_sequence(analysis, value))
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


def _sequence(analysis: Analysis, node: Node | None) -> Kind:
    """What a loop runs over, which is a ``range`` where that counts as R does."""
    kind = analysis.evaluate(node, kept=isinstance(node, Symbol))
    if not isinstance(node, Call) or node.function in analysis.facts.variables:
        return kind
    if node.name == ":" and len(node.values) == 2:
        plans = _direction(*[analysis.evaluate(value) for value in node.values])
    else:
        is_counted = node.name in ("seq_len", "seq_along") and len(node.values) == 1
        plans = _NATIVE if is_counted else _NEVER
    is_range = (
        not analysis.facts.inspects_types and analysis.choose(node, plans) is not Plan.LIBRARY
    )
    return kind.but(form="int") if is_range else kind


def _direction(first: Kind, last: Kind) -> set[Plan]:
    if not (first.is_index and last.is_index):
        return _NEVER
    rising = _NATIVE if first.span.at_most(last.span) else _NEVER
    return rising | ({Plan.FALLING} if last.span.at_most(first.span) else _NEVER)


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
    sequence = _sequence(analysis, node.values[1])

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
    _library_call(analysis, node)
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
    analysis.choose(node, _NATIVE if are_truths else _NEVER)
    return scalar("logical", Span(0, 1, True, are_truths))


def _arithmetic(analysis: Analysis, node: Call, _: bool) -> Kind:
    kinds = [analysis.evaluate(value) for value in node.values]
    if len(kinds) == 2:
        plan = analysis.choose(node, operators.arithmetic_plans(node.name, *kinds))
        return operators.arithmetic_result(node.name, kinds[0], kinds[1], plan)
    x = kinds[0]
    is_native = x.is_numeric and (x.mode == "double" or (x.mode == "integer" and x.span.complete))
    # An `int` has no negative zero.
    is_native &= not (x.mode == "double" and x.form != "float" and x.span.low <= 0 <= x.span.high)
    if analysis.choose(node, _NATIVE if is_native else _NEVER) is not Plan.NATIVE:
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
        else _NEVER,
    )
    return operators.truth_result(x)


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
    plan = analysis.choose(node, _NATIVE if is_native else _NEVER)
    if kept and not part.is_scalar:
        analysis.facts.kept_views.add(node)
    if target.mode == "frame" and node.name == "[" and len(indices) == 2 and not indices[1].kind:
        return _some_rows(target) if len(target.fields or ()) > 1 else UNKNOWN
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
    analysis.choose(node, _NATIVE if subscripts.can_write(target, indices, value) else _NEVER)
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
    for argument in node.arguments:
        if not argument.name and isinstance(argument.value, Symbol | Constant):
            name = text_of(argument.value).strip('"')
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
    declared = _library_call(analysis, node)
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
    **dict.fromkeys(operators.ARITHMETIC, _arithmetic),
    **dict.fromkeys((*operators.COMPARISONS, "&", "|"), _comparison),
    "!": _not,
    **dict.fromkeys(("[", "[["), _index),
    "$": _field,
    **dict.fromkeys(("[<-", "[[<-"), _replacement),
    "$<-": _field_replacement,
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
