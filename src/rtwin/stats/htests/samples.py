"""The data of a test, from vectors, a list, groups or a formula."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple, TypedDict

import numpy as np

from rtwin.core.arrays import Doubles
from rtwin.core.conditions import RError, warn
from rtwin.core.lists import is_list, list_parts
from rtwin.core.missing import missing
from rtwin.core.vectors import (
    VectorLike,
    as_array,
    as_doubles,
    is_factor,
    is_frame,
    typeof,
    with_na,
)

if TYPE_CHECKING:
    from rtwin.frames.coding import Coded
    from rtwin.stats.formulas.groups import Groups
    from rtwin.stats.formulas.syntax import Formula


class FormulaArguments(TypedDict, total=False):
    """What a test takes beside a formula; ``env`` holds variables that are not in ``data``."""

    formula: str
    data: Any
    subset: Any
    na_action: Any
    env: Mapping[str, Any]


class Samples(NamedTuple):
    """One or two samples. ``groups`` are their labels, if a formula split them."""

    x: Doubles
    y: Doubles | None
    name: str
    paired: bool = False
    groups: list[str] | None = None


def formula_call(
    x: Any, y: Any, given: FormulaArguments
) -> "tuple[Formula, dict[str, Any]] | None":
    """The formula and the arguments that go with it, if the test was called with one."""
    if not given and not isinstance(x, str) and type(x).__name__ != "Formula":
        return None
    from rtwin.stats.formulas.syntax import is_formula, parse_formula

    arguments: dict[str, Any] = dict(given)
    if unknown := arguments.keys() - FormulaArguments.__annotations__.keys():
        raise RError(f"unused argument '{min(unknown)}'")
    if "formula" in arguments:
        x, y = arguments.pop("formula"), x
    if not is_formula(x):
        if not arguments:
            return None
        raise RError(f"'{min(arguments)}' is used only with a formula, such as \"y ~ group\"")
    if y is not None:
        arguments.setdefault("data", y)
    return parse_formula(x), arguments


def formula_columns(formula: "Formula", arguments: dict[str, Any]) -> Samples:
    """The two variables of ``~ x + y``."""
    from rtwin.stats.formulas.frame import build_frame

    frame = build_frame(formula, **arguments)
    if formula.lhs is not None or len(frame.values) != 2:
        raise RError("'formula' missing or invalid: write it as \"~ x + y\"")
    x, y = (as_doubles(frame.column(i), "the variables must be numeric") for i in (0, 1))
    return Samples(x, y, " and ".join(frame.terms.names), paired=True)


def formula_groups(formula: "Formula", arguments: dict[str, Any]) -> "Groups":
    """The response of ``y ~ g``, split by group."""
    from rtwin.stats.formulas.groups import split_response

    return split_response(formula, **arguments)  # type: ignore[arg-type]


def _formula_samples(formula: "Formula", arguments: dict[str, Any]) -> Samples:
    from rtwin.stats.formulas.deparse import deparse
    from rtwin.stats.formulas.syntax import Call, parse_formula

    response = formula.lhs
    if isinstance(response, Call) and response.function == "Pair" and deparse(formula.rhs) == "1":
        both = parse_formula("~" + " + ".join(f"I({deparse(a)})" for a in response.arguments))
        return formula_columns(both, arguments)._replace(name=deparse(response))
    groups = formula_groups(formula, arguments)
    name = " by ".join((groups.response_name, *groups.factor_names))
    if not groups.factor_names:
        return Samples(groups.samples[0] if groups.samples else np.empty(0), None, name)
    if len(groups.factor_names) > 1:
        raise RError("'formula' missing or incorrect: it must have one grouping variable")
    if len(groups.samples) != 2:
        raise RError("grouping factor must have exactly 2 levels")
    return Samples(groups.samples[0], groups.samples[1], name, False, groups.labels)


def one_or_two_samples(
    x: VectorLike, y: VectorLike, paired: bool, given: FormulaArguments
) -> Samples:
    """The samples of a test such as `t_test`, with their missing values."""
    if (call := formula_call(x, y, given)) is not None:
        if paired:
            raise RError("cannot use 'paired' in formula method")
        return _formula_samples(*call)
    xs = as_doubles(x, "'x' must be numeric")
    if y is None:
        if paired:
            raise RError("'y' is missing for paired test")
        return Samples(xs, None, "x")
    ys = as_doubles(y, "'y' must be numeric")
    if paired and xs.size != ys.size:
        raise RError("'x' and 'y' must have the same length")
    return Samples(xs, ys, "x and y", paired)


def without_missing(values: Doubles) -> Doubles:
    """The values that are not NA or NaN."""
    return values[~np.isnan(values)]


def complete_pairs(x: Doubles, y: Doubles) -> tuple[Doubles, Doubles]:
    """The pairs in which neither value is missing."""
    complete = (x == x) & (y == y)
    return x[complete], y[complete]


def coded_groups(g: VectorLike) -> "Coded":
    """A vector or factor as codes. NaN is missing here, though R's ``factor`` makes it a level."""
    from rtwin.frames.coding import coded

    if not (is_factor(g) or is_frame(g)) and typeof(g := as_array(g)) == "double":
        g = with_na(g, absent) if (absent := missing(g)).any() else g
    return coded(g)


def differences(x: Doubles, y: Doubles) -> Doubles:
    """The differences within pairs; NaN where they have none."""
    with np.errstate(invalid="ignore"):
        return x - y


def split_by(x: VectorLike, g: VectorLike) -> dict[str, Doubles]:
    """The values of ``x``, missing ones too, for each level of ``g`` that occurs."""
    from rtwin.frames.coding import group_rows

    values, (codes, levels, _) = as_doubles(x, "'x' must be numeric"), coded_groups(g)
    if values.size != codes.size:
        raise RError("'x' and 'g' must have the same length")
    rows = zip(levels.tolist(), group_rows(codes, len(levels)), strict=True)
    return {level: values[members] for level, members in rows if members.size}


def several_samples(
    x: VectorLike, g: VectorLike, given: FormulaArguments
) -> tuple[list[Doubles], str]:
    """The samples of a test such as `kruskal_test`, without missing values, and their name."""
    if (call := formula_call(x, g, given)) is not None:
        groups = formula_groups(*call)
        if len(groups.factor_names) != 1:
            raise RError("'formula' should be of the form response ~ group")
        samples, name = groups.samples, f"{groups.response_name} by {groups.factor_names[0]}"
    elif is_frame(x) or is_list(x):
        if g is not None:
            warn("'x' is a list, so ignoring argument 'g'")
        items = [column for _, column in x.items()] if is_frame(x) else list_parts(x)[0]
        samples, name = [without_missing(as_doubles(item)) for item in items], "x"
        if not all(map(len, samples)):
            raise RError("all groups must contain data")
    else:
        samples = list(filter(len, map(without_missing, split_by(x, g).values())))
        name = "x and g"
    if len(samples) < 2:
        raise RError("all observations are in the same group")
    return samples, name


def ranks_and_ties(values: Doubles) -> tuple[Doubles, Doubles]:
    """Average ranks, and the size of each group of two or more tied values."""
    order = values.argsort()
    ordered, ranks = values[order], np.empty(values.size)
    differs = ordered[1:] != ordered[:-1]
    if np.count_nonzero(differs) == differs.size:
        ranks[order] = np.arange(1.0, values.size + 1)
        return ranks, np.empty(0)
    edges = np.concatenate(((True,), differs, (True,))).nonzero()[0]
    sizes = edges[1:] - edges[:-1]
    ranks[order] = ((edges[1:] + edges[:-1] + 1) / 2).repeat(sizes)
    return ranks, sizes[sizes > 1].astype(float)


def tie_term(ties: Doubles) -> float:
    """The sum of t^3 - t over groups of ties, by which they lessen the variance of ranks."""
    return float(ties.dot(ties * ties - 1)) if ties.size else 0.0
