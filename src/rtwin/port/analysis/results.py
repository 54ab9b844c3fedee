"""What is known of the results of library functions. Whatever is not here is unknown."""

import inspect
import math
import re
from collections.abc import Callable
from dataclasses import dataclass

from rtwin.core.results import RResult
from rtwin.port.analysis.kinds import (
    ANY_LENGTH,
    NULL,
    ONE,
    TRUTH,
    UNKNOWN,
    Kind,
    Span,
    array,
    scalar,
    vector,
)
from rtwin.port.analysis.operators import elementwise
from rtwin.port.library import Member

_MODES = ("logical", "integer", "number", "double", "character")
_COUNTS = ("rbinom", "rpois", "rgeom", "rhyper", "rnbinom", "rsignrank", "rwilcox")
_POSITIVE_DRAWS = ("rexp", "rgamma", "rchisq", "rpois", "rgeom")
_OPTIONS = ("lower_tail", "log", "log_p")
_SURE_TRUTH = Span(0, 1, True, True)


@dataclass(frozen=True)
class Given:
    """The kinds of a call's arguments: by parameter, and those that went to ``...``."""

    named: dict[str, Kind]
    dots: list[tuple[str, Kind]]

    def __getitem__(self, name: str) -> Kind:
        return self.named.get(name, UNKNOWN)

    @property
    def first(self) -> Kind:
        return next(iter([*self.named.values(), *self.values]), UNKNOWN)

    @property
    def values(self) -> list[Kind]:
        return [kind for _, kind in self.dots]

    def span(self, name: str, default: float) -> Span:
        if name not in self.named:
            return Span.of(default)
        kind = self[name]
        return kind.span if kind.is_numeric and kind.length and kind.length.low >= 1 else Span()


def result_of(name: str, member: Member, given: Given) -> Kind:
    """The kind of what R's function ``name`` returns."""
    if name in _RULES:
        return _RULES[name](given)
    if member.module.startswith("rtwin.distributions") and member.formals[:1] in (["n"], ["nn"]):
        return _draws(name, given) if name[0] == "r" and name != "rmultinom" else UNKNOWN
    if member.module.startswith("rtwin.distributions") and name != "dmultinom":
        operands = [kind for key, kind in given.named.items() if key not in _OPTIONS]
        is_logged = (
            name[0] not in "dp" or name == "digamma" or given.named.keys() & {"log", "log_p"}
        )
        return elementwise("double", Span() if is_logged else Span(0), *operands or [UNKNOWN])
    return _declared(member.returns)


def _declared(annotation: object) -> Kind:
    if getattr(annotation, "r_class", None) == ("htest",):
        return Kind("result", fields=(("p.value", scalar("double", Span(0, 1))),))
    if inspect.isclass(annotation) and issubclass(annotation, RResult):
        return Kind("result", fields=tuple((name, UNKNOWN) for name in annotation.field_names))
    if annotation is float:
        return scalar("double")
    return scalar("logical", _SURE_TRUTH) if annotation is bool else UNKNOWN


def count(kind: Kind) -> Span:
    """A number read as a length."""
    span = kind.span
    if not (kind.is_single and kind.is_numeric):
        return ANY_LENGTH
    if span.whole and span.low >= 0 and span.complete:
        return span
    return Span(max(span.low, 0) // 1, span.high // 1 if span.is_finite else math.inf, True, True)


def _draws(name: str, given: Given) -> Kind:
    parameters = [given.span(key, 0) for key in list(given.named) if key not in ("n", "nn")]
    span = Span(0 if name in (*_COUNTS, *_POSITIVE_DRAWS) else -math.inf, whole=name in _COUNTS)
    if name == "runif":
        low, high = given.span("min", 0), given.span("max", 1)
        span = Span(
            low.low, high.high, False, low.is_finite and high.is_finite and low.at_most(high)
        )
    elif name == "rnorm":
        mean, sd = given.span("mean", 0), given.span("sd", 1)
        if mean.is_finite and sd.is_finite and sd.low >= 0:
            span = Span(mean.low - 40 * sd.high, mean.high + 40 * sd.high, False, True)
    elif name == "rbinom":
        size, chance = given.span("size", 1), given.span("prob", 0)
        is_valid = size.whole and size.low >= 0 and chance.low >= 0 and chance.high <= 1
        span = Span(
            0, size.high, True, is_valid and size.within(1e9) and size.complete and chance.complete
        )
    elif name in ("rexp", "rchisq", "rpois") and all(
        1e-6 < p.low <= p.high < 1e6 for p in parameters
    ):
        span = Span(0, 1e9, name in _COUNTS, all(p.complete for p in parameters))
    mode = "double" if name not in _COUNTS else "integer" if span.within(2e9) else "number"
    return vector(
        mode, count(given.named.get("n", UNKNOWN) if "nn" not in given.named else given["nn"]), span
    )


def _common(kinds: list[Kind]) -> tuple[str, Span] | None:
    """The type and bounds of these values put together."""
    if not kinds or not all(k.mode in _MODES for k in kinds):
        return None
    # A bare NA takes the type of its neighbours, and has no bounds.
    mode = max((k.mode for k in kinds), key=_MODES.index)
    span = kinds[0].span.loose()
    for kind in kinds[1:]:
        span = span.join(kind.span.loose())
    return mode, span


def _combined(given: Given) -> Kind:
    parts = [kind for kind in given.values if kind.mode != "NULL"]
    if not parts:
        return NULL
    if not (common := _common(parts)) or given.named:
        return UNKNOWN
    lengths = [ANY_LENGTH if k.nullable else k.length or ANY_LENGTH for k in parts]
    length = Span(sum(n.low for n in lengths), sum(n.high for n in lengths), True, True)
    plain = all(k.plain for k in parts) and not any(name for name, _ in given.dots)
    joined = vector(common[0], length, common[1], plain=plain)
    return joined.but(nullable=all(k.nullable for k in parts))


def _repeated(given: Given) -> Kind:
    x, others = given["x"], given.named.keys() - {"x"}
    if not (x.is_atomic and x.length):
        return UNKNOWN
    length = ANY_LENGTH
    if others == {"length_out"} or (x.is_single and others == {"times"}):
        length = count(given[others.pop()])
    elif others == {"times"} or others == {"each"}:
        times = count(given[others.pop()])
        length = Span(x.length.low * times.low, math.inf, True, True)
    return vector(x.mode, length, x.span if x.length.low else Span(), plain=x.plain)


def run_between(first: Kind, last: Kind) -> Kind:
    """``first:last``."""
    a, b = first.span, last.span
    if not (first.is_index and last.is_single and last.is_numeric and a.within(2e9)):
        return vector("number", Span(1, math.inf, True, True))
    mode = "integer" if b.within(2e9) or b.whole else "number"
    if a.at_most(b):
        span = Span(a.low, b.high, True, True, b.anchor, b.offset)
        length = b.shifted(1 - a.low) if a.constant is not None and b.whole and b.complete else None
        return vector(mode, length or Span(1, math.inf, True, True), span)
    both = a.loose().join(b.loose())
    if b.at_most(a):
        both = Span(b.low, a.high, True, True, a.anchor, a.offset)
    return vector(
        mode,
        Span(1, math.inf, True, True),
        Span(both.low, both.high, True, True, both.anchor, both.offset),
    )


def _up_to(length: Span) -> Kind:
    return vector("integer", length, Span(1, length.high, True, True, length.anchor, length.offset))


def _sequence(given: Given) -> Kind:
    ends = [given[name] for name in ("from_", "to") if name in given.named]
    if len(ends) < 2 or not all(k.is_single and k.is_numeric for k in ends):
        return (
            vector("number", ANY_LENGTH, Span(complete=True)) if given.first.is_numeric else UNKNOWN
        )
    if len(given.named) == 2:
        return run_between(*ends)
    span = ends[0].span.loose().join(ends[1].span.loose())
    length, step = Span(1, math.inf, True, True), given.span("by", 0).constant
    if "length_out" in given.named:
        length = count(given["length_out"]) if given["length_out"].span.whole else ANY_LENGTH
    elif step and ends[0].span.constant is not None and ends[1].span.constant is not None:
        length = Span.of((abs((span.high - span.low) / step) + 1e-10) // 1 + 1)
    # R returns integers where the steps happen to be whole.
    is_double = step is not None and (step % 1 != 0 or given["by"].mode == "double")
    if length.constant and length.constant > 1 and all(k.span.constant is not None for k in ends):
        is_double = is_double or (span.high - span.low) / (length.constant - 1) % 1 != 0
    return vector(
        "double" if is_double else "number", length, Span(span.low, span.high, False, True)
    )


def _length(given: Given) -> Kind:
    x = given.first
    return scalar("integer", x.length if x.length and not x.nullable else ANY_LENGTH)


def _extent(axis: int) -> Callable[[Given], Kind]:
    def rule(given: Given) -> Kind:
        shape = given.first.shape
        if shape and len(shape) == 2 and not given.first.nullable:
            return scalar("integer", shape[axis])
        return scalar("integer", ANY_LENGTH).but(nullable=given.first.mode != "frame")

    return rule


def _matrix(given: Given) -> Kind:
    data = given.named.get("data", scalar("logical", Span.of(math.nan)))
    if not data.is_atomic:
        return UNKNOWN
    extents = [count(given[name]) if name in given.named else None for name in ("nrow", "ncol")]
    size = data.length.constant if data.length else None
    for axis, other in ((0, extents[1]), (1, extents[0])):
        if extents[axis] is None and other and other.constant and size:
            extents[axis] = Span.of(math.ceil(size / other.constant))
    shape = tuple(extent or ANY_LENGTH for extent in extents)
    span = data.span if data.length and data.length.low else Span()
    return array(data.mode, shape, span, plain="dimnames" not in given.named)


def _bound(axis: int) -> Callable[[Given], Kind]:
    def rule(given: Given) -> Kind:
        common = _common(given.values)
        if not common or any(k.nullable for k in given.values):
            return UNKNOWN
        lengths = {k.length.constant if k.length else None for k in given.values}
        shape: tuple[Span, ...] = (ANY_LENGTH, ANY_LENGTH)
        if len(lengths) == 1 and (length := lengths.pop()):
            shape = (Span.of(len(given.values)), Span.of(length))[:: 1 if axis == 0 else -1]
        plain = all(kind.plain and not name for name, kind in given.dots)
        return array(common[0], shape, common[1], plain=plain)

    return rule


def _mapped(
    low: float, high: float, monotone: Callable[[float], float] | None = None
) -> Callable[[Given], Kind]:
    """A function of each element whose results lie between the bounds."""

    def rule(given: Given) -> Kind:
        operands = list(given.named.values())
        span, x = Span(low, high), given.first.span
        if monotone and len(operands) == 1:
            try:
                ends = float(monotone(x.low)), float(monotone(x.high))
                span = Span(*ends, monotone in (math.floor, math.ceil), x.complete)
            except (ValueError, OverflowError):
                pass
        return elementwise("double", span, *operands or [UNKNOWN])

    return rule


def _absolute(given: Given) -> Kind:
    x = given.first
    span = Span(0, max(-x.span.low, x.span.high), x.span.whole, x.span.complete)
    return elementwise("integer" if x.mode == "logical" else x.mode, span, x)


def _total(given: Given) -> Kind:
    common = _common(given.values)
    if not common:
        return scalar("number")
    mode, span = common
    is_count = mode == "logical"
    low = 0 if span.low >= 0 else -math.inf
    total = Span(low, 2e9 if is_count else math.inf, span.whole, span.complete and span.whole)
    return scalar("integer" if is_count else mode if mode == "double" else "number", total)


def _extreme(given: Given) -> Kind:
    common = _common(given.values)
    if not common or common[0] == "character":
        return UNKNOWN
    has_elements = any(k.length and k.length.low and not k.nullable for k in given.values)
    if has_elements and not given.named:
        return scalar("integer" if common[0] == "logical" else common[0], common[1])
    return scalar("double" if common[0] == "double" else "number")


def _average(given: Given) -> Kind:
    x = given["x"]
    is_known = x.is_numeric and x.length and x.length.low >= 1 and x.span.is_finite
    return scalar("double", Span(x.span.low, x.span.high, False, True) if is_known else Span())


def _moment(given: Given) -> Kind:
    samples = [given[name] for name in ("x", "y") if name in given.named]
    return (
        scalar("double") if all(k.length for k in samples) else array("double", None, plain=False)
    )


def _rearranged(given: Given) -> Kind:
    x = given.first
    if not (x.is_atomic and x.length) or given.named.keys() - {"x", "decreasing"}:
        return UNKNOWN
    return vector(x.mode, x.length if x.span.complete else ANY_LENGTH, x.span, plain=x.plain)


def _sampled(given: Given) -> Kind:
    x = given["x"]
    if x.is_index and x.span.low >= 1:
        x = _up_to(x.span)
    elif not (x.is_array and x.length):
        return UNKNOWN
    length = count(given["size"]) if "size" in given.named else x.length or ANY_LENGTH
    return vector(x.mode, length, x.span, plain=x.plain)


def _running(given: Given) -> Kind:
    x = given.first
    if not x.is_numeric:
        return UNKNOWN
    is_safe = x.mode == "double" and x.span.is_finite
    span = Span(0 if x.span.low >= 0 else -math.inf, math.inf, x.span.whole, is_safe)
    return vector(
        "integer" if x.mode == "logical" else x.mode, x.length or ANY_LENGTH, span, plain=x.plain
    )


def _converted(mode: str) -> Callable[[Given], Kind]:
    def rule(given: Given) -> Kind:
        x = given.first
        is_kept = x.is_numeric and (mode == "double" or (x.span.whole and x.span.within(2e9)))
        return vector(mode, (x.is_atomic and x.length) or ANY_LENGTH, x.span if is_kept else Span())

    return rule


def _margin(axis: int) -> Callable[[Given], Kind]:
    def rule(given: Given) -> Kind:
        x = given.first
        if not (x.shape and len(x.shape) == 2):
            return array("double", None, plain=False)
        return vector("double", x.shape[axis], plain=x.plain)

    return rule


def _transposed(given: Given) -> Kind:
    x = given.first
    if not (x.is_atomic and x.shape):
        return UNKNOWN
    return array(x.mode, (ONE, x.length) if x.length else x.shape[::-1], x.span, plain=x.plain)


def _product(given: Given) -> Kind:
    a, b = given["x"], given["y"]
    rows = a.shape[0] if a.shape and len(a.shape) == 2 else ANY_LENGTH
    columns = b.shape[1] if b.shape and len(b.shape) == 2 else ANY_LENGTH
    return array("double", (rows, columns), plain=a.plain and b.plain)


def _fills(branch: Kind, test: Kind) -> bool:
    """Whether a branch of ``ifelse`` has elements whenever the test has."""
    if branch.length and test.length and test.length.at_most(branch.length):
        return True
    return bool(branch.shape) and all(extent.low >= 1 for extent in branch.shape or ())


def _chosen(given: Given) -> Kind:
    test, common = given["test"], _common([given["yes"], given["no"]])
    if not (common and test.is_atomic) or common[0] == "character":
        return UNKNOWN
    is_certain = test.span.complete and given["yes"].mode == given["no"].mode and test.is_array
    # An empty branch gives NA.
    are_filled = _fills(given["yes"], test) and _fills(given["no"], test)
    span = common[1] if test.span.complete and are_filled else Span()
    return array(common[0] if is_certain else "number", test.shape, span, plain=test.plain)


def _pasted(given: Given) -> Kind:
    is_single = "collapse" in given.named or all(k.is_single for k in given.values)
    return vector(
        "character", ONE if is_single and given.values else ANY_LENGTH, Span(complete=True)
    )


def _listed(given: Given) -> Kind:
    names = [name for name, _ in given.dots]
    is_record = names and all(names) and len(set(names)) == len(names)
    fields = tuple((name, kind.but(owned=False)) for name, kind in given.dots)
    return Kind("list", fields=fields if is_record else None, owned=True)


def _framed(given: Given) -> Kind:
    if (
        not all(
            re.fullmatch(r"[A-Za-z][\w.]*", name) and kind.is_atomic and kind.length
            for name, kind in given.dots
        )
        or given.named
    ):
        return Kind("frame")
    rows = elementwise("double", Span(), *given.values or [UNKNOWN]).length or ANY_LENGTH
    columns = [(name, vector(k.mode, rows, k.span).but(owned=False)) for name, k in given.dots]
    return Kind("frame", (rows, Span.of(len(columns))), fields=tuple(columns))


def _always(kind: Kind) -> Callable[[Given], Kind]:
    return lambda _: kind.anchored()


def _each(names: str, rule: Callable[[Given], Kind]) -> dict[str, Callable[[Given], Kind]]:
    return dict.fromkeys(names.split(), rule)


_RULES: dict[str, Callable[[Given], Kind]] = {
    "c": _combined,
    "rep": _repeated,
    ":": lambda given: run_between(*given.named.values()),
    "seq": _sequence,
    "seq_len": lambda given: _up_to(count(given.first)),
    "seq_along": lambda given: _up_to(_length(given).span),
    **_each("numeric double", lambda given: vector("double", count(given.first), Span.of(0))),
    "integer": lambda given: vector("integer", count(given.first), Span.of(0)),
    "logical": lambda given: vector("logical", count(given.first), Span.of(0)),
    "length": _length,
    "nrow": _extent(0),
    "ncol": _extent(1),
    "matrix": _matrix,
    "rbind": _bound(0),
    "cbind": _bound(1),
    "t": _transposed,
    "%*%": _product,
    "exp": _mapped(0, math.inf, math.exp),
    "sqrt": _mapped(0, math.inf, math.sqrt),
    "log": _mapped(-math.inf, math.inf, math.log),
    "floor": _mapped(-math.inf, math.inf, math.floor),
    "ceiling": _mapped(-math.inf, math.inf, math.ceil),
    **_each("sin cos", _mapped(-1, 1)),
    **_each("tan atan log2 log10 log1p expm1 round signif", _mapped(-math.inf, math.inf)),
    "abs": _absolute,
    "sum": _total,
    **_each("min max", _extreme),
    "mean": _average,
    "median": lambda given: scalar("number") if given.first.is_numeric else UNKNOWN,
    **_each("var cov cor", _moment),
    **_each("sort rev", _rearranged),
    "sample": _sampled,
    "cumsum": _running,
    **_each("as.numeric as.double", _converted("double")),
    "as.integer": _converted("integer"),
    **_each("rowSums rowMeans", _margin(0)),
    **_each("colSums colMeans", _margin(1)),
    "ifelse": _chosen,
    **_each("paste paste0", _pasted),
    "list": _listed,
    "data.frame": _framed,
    **_each("read.csv read.table read.delim as.data.frame expand.grid", _always(Kind("frame"))),
    "which": lambda given: (
        UNKNOWN
        if len(given.named) > 1
        else vector("integer", ANY_LENGTH, Span(1, 2e9, True, True), plain=given.first.plain)
    ),
    "is.na": lambda given: elementwise("logical", _SURE_TRUTH, given.first),
    **_each("any all", _always(scalar("logical", TRUTH))),
    "%in%": lambda given: vector("logical", given.first.length or ANY_LENGTH, _SURE_TRUTH),
    "quantile": lambda _: vector("double", ANY_LENGTH, plain=False),
    "table": _always(array("integer", None, Span(0, 2e9, True, True), plain=False)),
    **_each("coef fitted resid residuals", _always(array("double", None, plain=False))),
}
