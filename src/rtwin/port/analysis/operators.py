"""When Python's operators mean what R's do, and what is known of their results."""

import enum
import math
from collections.abc import Callable

from rtwin.core.vectors import MAX_INTEGER
from rtwin.port.analysis.kinds import NUMERIC_MODES, TRUTH, UNKNOWN, Kind, Span, array

ARITHMETIC = ("+", "-", "*", "/", "^", "%%", "%/%")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
ATOMIC_MODES = (*NUMERIC_MODES, "character", "factor")
_LARGEST_EXACT = 2.0**53


class Plan(enum.IntEnum):
    """Ways to write an operation, the most readable first."""

    NATIVE = 0
    # Python's operator, with one operand made a float so that the result is a double.
    FLOAT_LEFT = 1
    FLOAT_RIGHT = 2
    FALLING = 3  # a range that counts down
    INVERT = 4  # `~` for `!`
    LIBRARY = 5


NATIVE, NEVER = {Plan.NATIVE}, set[Plan]()


def same_layout(a: Kind, b: Kind) -> bool:
    """Whether NumPy pairs the elements as R's recycling does, wherever R accepts the operands."""
    if a.is_scalar or b.is_scalar:
        return True
    if a.length and b.length:
        return a.is_single or b.is_single or a.length.equals(b.length)
    return bool(a.shape and b.shape and len(a.shape) == len(b.shape))


def arithmetic_plans(operator: str, a: Kind, b: Kind) -> set[Plan]:
    if not (a.is_numeric and b.is_numeric and same_layout(a, b) and _is_safe(operator, a, b)):
        return set()
    span = _span(operator, a.span, b.span)
    if operator != "/" and "double" not in (a.mode, b.mode):
        fits = a.mode == b.mode == "integer" and span.complete and span.within(MAX_INTEGER)
        return {Plan.NATIVE} if fits else set()
    plans = {plan for plan, k in ((Plan.FLOAT_LEFT, a), (Plan.FLOAT_RIGHT, b)) if k.is_scalar}
    # Python's ints do not round, so products are left to them only while doubles would not either.
    stays_exact = operator not in ("*", "^") or span.within(_LARGEST_EXACT)
    # Nor do they have a negative zero.
    stays_exact &= not (
        operator == "*" and min(a.span.low, b.span.low) < 0 and span.low <= 0 <= span.high
    )
    if (
        operator == "/"
        or "float" in (a.form, b.form)
        or (a.form == b.form == "int" and stays_exact)
    ):
        plans.add(Plan.NATIVE)
    return plans


def _is_safe(operator: str, a: Kind, b: Kind) -> bool:
    """Whether Python neither raises nor rounds otherwise."""
    if operator == "/":
        return a.is_array or b.is_array or b.span.low > 0 or b.span.high < 0
    if operator == "^":
        if b.is_scalar and b.span.constant == 2:
            return a.is_array or a.span.within(1e150)
        are_counts = a.form == b.form == "int" and a.is_scalar and b.is_scalar and b.span.low >= 0
        return are_counts and _span("^", a.span, b.span).within(_LARGEST_EXACT)
    if operator in ("%%", "%/%"):
        are_whole = a.span.whole and b.span.whole and a.span.complete and b.span.complete
        return are_whole and a.span.low >= 0 and b.span.low > 0
    return True


def arithmetic_result(operator: str, a: Kind, b: Kind, plan: Plan) -> Kind:
    if not (a.is_numeric and b.is_numeric):
        return Kind(owned=True)
    if operator in ("/", "^") or "double" in (a.mode, b.mode):
        mode = "double"
    else:
        mode = "number" if "number" in (a.mode, b.mode) else "integer"
    span = _span(operator, a.span, b.span)
    if mode != "double" and not span.within(MAX_INTEGER):
        span = Span(span.low, span.high, span.whole)
    result = elementwise(mode, span, a, b)
    if plan is Plan.NATIVE and operator != "/" and "float" not in (a.form, b.form):
        return result.but(form=a.form if a.form == b.form else "unknown")
    return result


def comparison_plans(operator: str, a: Kind, b: Kind) -> set[Plan]:
    is_text = a.mode == b.mode == "character" and operator in ("==", "!=")
    is_comparable = (a.is_numeric and b.is_numeric) or (is_text and a.is_scalar and b.is_scalar)
    is_safe = is_comparable and same_layout(a, b) and a.span.complete and b.span.complete
    return {Plan.NATIVE} if is_safe else set()


def logic_plans(a: Kind, b: Kind) -> set[Plan]:
    are_truths = a.mode == b.mode == "logical" and a.span.complete and b.span.complete
    return (
        {Plan.NATIVE} if are_truths and a.is_atomic and b.is_atomic and same_layout(a, b) else set()
    )


def truth_result(*operands: Kind) -> Kind:
    complete = all(k.is_atomic and k.span.complete for k in operands)
    return elementwise("logical", Span(TRUTH.low, TRUTH.high, True, complete), *operands)


def elementwise(mode: str, span: Span, *operands: Kind) -> Kind:
    """The result of recycling the operands against one another."""
    if not all(k.is_atomic for k in operands):
        return array(mode, None, span, plain=False) if mode == "logical" else UNKNOWN
    shapes = [k.shape for k in operands if not k.is_single] or [operands[0].shape]
    shape = shapes[0]
    for other in shapes[1:]:
        shape = _recycled_shape(shape, other)
    return array(mode, shape, span, plain=all(k.plain for k in operands))


def _recycled_shape(
    a: tuple[Span, ...] | None, b: tuple[Span, ...] | None
) -> tuple[Span, ...] | None:
    if not a or not b:
        return None
    if len(a) > 1 or len(b) > 1:
        matrix, other = (a, b) if len(a) > 1 else (b, a)
        return matrix if len(other) > 1 or (other[0].low >= 1 and matrix[0].low > 1) else None
    if a[0].equals(b[0]):
        return a
    low = max(a[0].low, b[0].low) if a[0].low and b[0].low else 0
    return (Span(low, max(a[0].high, b[0].high), True, True),)


def negated(span: Span) -> Span:
    return Span(-span.high, -span.low, span.whole, span.complete)


def _span(operator: str, a: Span, b: Span) -> Span:
    if a.low > a.high or b.low > b.high:
        return Span()
    return _SPANS[operator](a, b)


def _sum(a: Span, b: Span) -> Span:
    for varying, fixed in ((a, b), (b, a)):
        if fixed.constant is not None and fixed.whole and varying.whole:
            return varying.shifted(fixed.constant)
    low, high = a.low + b.low, a.high + b.high
    complete = a.complete and b.complete and (a.is_finite or b.is_finite)
    if low != low or high != high:
        return Span()
    return Span(low, high, a.whole and b.whole, complete)


def _between(corners: list[float], *, whole: bool, complete: bool) -> Span:
    low, high = min(corners), max(corners)
    return Span.of(low) if complete and low == high else Span(low, high, whole, complete)


def _product(a: Span, b: Span) -> Span:
    corners = [x * y if x and y else 0.0 for x in (a.low, a.high) for y in (b.low, b.high)]
    return _between(corners, whole=a.whole and b.whole, complete=a.is_finite and b.is_finite)


def _quotient(a: Span, b: Span) -> Span:
    if b.low <= 0 <= b.high:
        return Span(0 if a.low >= 0 and b.low >= 0 and b.high > 0 else -math.inf)
    corners = [x / y for x in (a.low, a.high) for y in (b.low, b.high)]
    corners = [corner if corner == corner else 0.0 for corner in corners]
    return _between(corners, whole=False, complete=a.is_finite and b.complete)


def _power(a: Span, b: Span) -> Span:
    if b.constant == 2:
        square = _product(a, a)
        least = 0.0 if a.low <= 0 <= a.high else square.low
        return Span(least, square.high, a.whole, a.complete)
    if a.low <= 0:
        return Span(0 if a.low == 0 else -math.inf)
    try:
        corners = [math.pow(x, y) for x in (a.low, a.high) for y in (b.low, b.high)]
    except OverflowError:
        return Span(0)
    whole = a.whole and b.whole and b.low >= 0 and math.isfinite(max(corners))
    return _between(corners, whole=whole, complete=a.complete and b.complete)


def _remainder(a: Span, b: Span) -> Span:
    if b.low <= 0:
        return Span()
    whole = a.whole and b.whole
    return Span(0, b.high - whole, whole, a.is_finite and b.is_finite)


def _floor_quotient(a: Span, b: Span) -> Span:
    ratio = _quotient(a, b)
    if not ratio.is_finite:
        return Span()
    return _between([ratio.low // 1, ratio.high // 1], whole=True, complete=True)


_SPANS: dict[str, Callable[[Span, Span], Span]] = {
    "+": _sum,
    "-": lambda a, b: _sum(a, negated(b)),
    "*": _product,
    "/": _quotient,
    "^": _power,
    "%%": _remainder,
    "%/%": _floor_quotient,
}
