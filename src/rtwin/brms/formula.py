"""brms's formulas (Bürkner 2017, J. Stat. Softw. 80(1); 2018, R Journal 10(1)), taken apart."""

import dataclasses
from typing import Any, NamedTuple

from rtwin.brms.families import BrmsFamily, as_brms_family
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.results import RResult
from rtwin.stats.formulas.deparse import deparse
from rtwin.stats.formulas.syntax import (
    Call,
    Constant,
    Formula,
    Name,
    Node,
    fail,
    is_call,
    joined,
    parse_formula,
    walk,
)
from rtwin.stats.formulas.terms import Terms, terms_of

_UNSUPPORTED = ("s", "t2", "te", "ti", "gp", "mo", "me", "mi", "cs", "mm", "mmc", "mvbind")
_UNSUPPORTED += ("ar", "ma", "arma", "cosy", "unstr", "sar", "car", "fcor")  # type: ignore[assignment]


@dataclasses.dataclass(frozen=True, repr=False, eq=False)
class BrmsFormula(RResult):
    """The formula of the response, and those of other distributional parameters by name."""

    formula: Formula
    pforms: dict[str, Formula]
    family: BrmsFamily | None = None
    center: bool = True

    r_class = ("brmsformula", "bform")

    def texts(self) -> list[str]:
        """Each formula as R writes it."""
        return [deparse(formula) for formula in (self.formula, *self.pforms.values())]

    def r_fields(self) -> dict[str, Any]:
        main, *others = self.texts()
        return {"formula": main, "pforms": dict(zip(self.pforms, others, strict=True))}

    def console_lines(self) -> list[str]:  # type: ignore[override]
        main, *others = self.texts()
        return [main + " ", *others]

    def __add__(self, family: Any) -> "BrmsFormula":
        return dataclasses.replace(self, family=as_brms_family(family))


@public("text")
def bf(
    formula: Any, *args: str, family: Any = None, nl: bool | None = None, center: bool | None = None
) -> BrmsFormula:
    """A formula for `brm` with formulas for other parameters: ``bf("y ~ x", "sigma ~ x")``.

    ``center=False`` makes the intercept an ordinary coefficient, of class "b".
    """
    if nl:
        raise RError("non-linear formulas (nl=True) are not implemented")
    if not isinstance(formula, BrmsFormula):
        formula = BrmsFormula(parse_formula(formula), {})
    if formula.formula.lhs is None:
        raise RError("Response variable is missing.")
    pforms = dict(formula.pforms)
    for extra in map(parse_formula, args):
        if not isinstance(extra.lhs, Name):
            raise RError(f"'{deparse(extra)}' must have one parameter, such as sigma, on its left")
        pforms[extra.lhs.name] = extra
    return BrmsFormula(
        formula.formula,
        pforms,
        formula.family if family is None else as_brms_family(family),
        formula.center if center is None else bool(center),
    )


@public("text")
def brmsformula(formula: Any, *args: str, **named: Any) -> BrmsFormula:
    """The long name of `bf`."""
    return bf(formula, *args, **named)


class GroupFormula(NamedTuple):
    """One ``(terms | factors)``; several factors mean their interaction."""

    terms: Terms
    factors: tuple[str, ...]
    is_correlated: bool

    @property
    def group(self) -> str:
        """brms's name of the grouping."""
        return ":".join(self.factors)


def split_response(lhs: Node) -> tuple[Node, Node | None]:
    """The response, and its ``trials()`` if it has any."""
    if not (isinstance(lhs, Call) and lhs.function == "|"):
        return lhs, None
    response, addition = lhs.arguments
    if not (isinstance(addition, Call) and is_call(addition, "trials", "resp_trials")):
        fail("of the additions to a response, only trials() is implemented", addition.span)
    if len(addition.arguments) != 1:
        fail("trials() takes one variable or number", addition.span)
    return response, addition.arguments[0]


def refuse_unsupported(formula: Formula) -> None:
    """Raise for smooths, monotonic effects and the like."""
    for node in walk(formula.as_call()):
        if isinstance(node, Call) and node.function.rpartition("::")[2] in _UNSUPPORTED:
            fail(f"{node.function}() terms are not implemented", node.span)


def split_terms(rhs: Node) -> tuple[Terms, list[GroupFormula]]:
    """The population-level terms, and the group terms."""
    terms = terms_of(Formula(None, rhs))
    fixed: list[Node] = [Constant(float(terms.intercept))]
    groups = []
    for position, members in enumerate(terms.members):
        bars = [v for v in (terms.variables[m] for m in members) if is_call(v, "|", "||")]
        if not bars:
            fixed.append(terms.term_node(position))
        elif len(members) > 1 or not isinstance(bars[0], Call):
            fail("a group term cannot be part of an interaction", bars[0].span)
        else:
            groups += _group_formulas(bars[0])
    fixed += [terms.variables[v] for v in terms.offsets]
    return terms_of(Formula(None, joined("+", fixed))), groups


def _group_formulas(bar: Call) -> list[GroupFormula]:
    effects, grouping = bar.arguments
    is_correlated = bar.function == "|"
    if is_call(effects, "|", "||"):
        fail("correlations across terms, as in (1 | ID | g), are not implemented", bar.span)
    if isinstance(grouping, Call) and grouping.function == "gr":
        first, *options = grouping.named_arguments()
        for name, value in options:
            if name != "cor" or not isinstance(value, Constant):
                fail("of gr()'s arguments, only cor is implemented", value.span)
            is_correlated = is_correlated and bool(value.value)
        grouping = first[1]
    inner, factors = terms_of(Formula(None, effects)), terms_of(Formula(None, grouping))
    if inner.offsets or not (inner.members or inner.intercept):
        fail("a group term needs at least one effect, and can hold no offset", effects.span)
    if not factors.members or not all(isinstance(v, Name) for v in factors.variables):
        fail("a grouping may contain only variable names, joined by ':', '/' or '+'", grouping.span)
    return [
        GroupFormula(
            terms_of(inner.simplified()), tuple(factors.names[m] for m in members), is_correlated
        )
        for members in factors.members
    ]
