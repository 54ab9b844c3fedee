"""A formula's terms, in R's order (Wilkinson and Rogers 1973; Chambers and Hastie 1992, ch. 2)."""

import dataclasses
import functools
import operator
from collections.abc import Iterable
from typing import TypeAlias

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
    variable_names,
)

# A set of variables, as bits.
_Term: TypeAlias = int
_MAX_TERMS = 100_000


@dataclasses.dataclass(frozen=True, eq=False)
class Terms:
    """What R's ``terms`` finds. A group term such as ``(1 | g)`` is one variable, a call of "|"."""

    formula: Formula  # with `.` written out
    variables: tuple[Node, ...]  # the response first, if there is one
    labels: tuple[str, ...]  # of the terms: "a", "log(x)", "a:log(x)"
    members: tuple[tuple[int, ...], ...]  # for each term, the positions of its variables
    intercept: bool
    offsets: tuple[int, ...]  # the positions of the variables that are offset()

    @property
    def has_response(self) -> bool:
        """Whether the formula has a left-hand side."""
        return self.formula.lhs is not None

    @functools.cached_property
    def variable_labels(self) -> tuple[str, ...]:
        """Each variable as code, with backticks where needed."""
        return tuple(map(deparse, self.variables))

    @functools.cached_property
    def names(self) -> tuple[str, ...]:
        """Each variable as the name of a model frame's column."""
        return tuple(v.name if isinstance(v, Name) else deparse(v) for v in self.variables)

    @functools.cached_property
    def uses_contrasts(self) -> tuple[tuple[bool, ...], ...]:
        """For each member of each term, whether the rest of the term lies in an earlier one."""
        sets = [frozenset(term) for term in self.members]
        return tuple(
            tuple(len(term) == 1 or any(map((sets[i] - {v}).issubset, sets[:i])) for v in term)
            for i, term in enumerate(self.members)
        )

    def term_node(self, position: int) -> Node:
        """One term as an expression."""
        parts = [self.variables[v] for v in self.members[position]]
        return joined(":", [Call("(", (p,)) if is_call(p, *_LOOSE) else p for p in parts])

    def simplified(self) -> Formula:
        """The formula as a plain sum of its terms, as ``update`` writes it."""
        parts = [self.term_node(i) for i in range(len(self.members))]
        parts += [self.variables[v] for v in self.offsets]
        rhs = joined("+", parts or [Constant(1.0)])
        return Formula(self.formula.lhs, rhs if self.intercept else Call("-", (rhs, Constant(1.0))))


_LOOSE = ("|", "||")


def _distinct(terms: Iterable[_Term]) -> list[_Term]:
    return list(dict.fromkeys(terms))


class _Expander:
    """Applies the formula operators, and collects the variables as it meets them."""

    def __init__(self) -> None:
        self.variables: list[Node] = []
        self.positions: dict[str, int] = {}
        self.intercept = True
        self.adding = True

    def variable(self, node: Node) -> _Term:
        position = self.positions.setdefault(deparse(node), len(self.variables))
        if position == len(self.variables):
            self.variables.append(node)
        return 1 << position

    def expand(self, node: Node) -> list[_Term]:
        chain = []
        while isinstance(node, Call) and node.function in ("+", "-") and len(node.arguments) == 2:
            chain.append(node)
            node = node.arguments[0]
        terms = dict.fromkeys(self.summand(node))
        for call in reversed(chain):
            if call.function == "+":
                terms.update(dict.fromkeys(self.expand(call.arguments[1])))
            else:
                for term in self.removed(call.arguments[1]):
                    terms.pop(term, None)
        return list(terms)

    def removed(self, node: Node) -> list[_Term]:
        self.adding = not self.adding
        terms = self.expand(node)
        self.adding = not self.adding
        return terms

    def summand(self, node: Node) -> list[_Term]:
        if isinstance(node, Constant):
            if node.value is not None:
                if node.value not in (0, 1):
                    fail("invalid model formula: only 0 and 1 may stand outside I()", node.span)
                self.intercept = self.adding == (node.value == 1)
            return []
        if isinstance(node, Name):
            return [self.variable(node)]
        if node.function in ("(", "+"):
            return self.expand(node.arguments[0])
        if node.function == "-":
            self.removed(node.arguments[0])
            return []
        if node.function == "^":
            return self.power(node)
        if node.function in (":", "*", "/", "%in%"):
            return _distinct(self.combined(node))
        return [self.variable(node)]

    def combined(self, call: Call) -> list[_Term]:
        left, right = map(self.expand, call.arguments)
        if call.function == ":":
            return _crossed(left, right, call)
        if call.function == "%in%":
            return _crossed(left, [functools.reduce(operator.or_, right, 0)], call)
        if not left:
            return []
        if call.function == "*":
            return left + right + _crossed(left, right, call)
        return left + _crossed([functools.reduce(operator.or_, left)], right, call)

    def power(self, call: Call) -> list[_Term]:
        base, exponent = call.arguments
        degree = exponent.value if isinstance(exponent, Constant) else None
        if not isinstance(degree, int | float) or not 2 <= degree < 2**31:
            fail("invalid power in formula; write arithmetic inside I()", call.span)
        terms = factors = self.expand(base)
        for _ in range(min(int(degree) - 1, len(factors))):
            terms = _distinct(_crossed(factors, terms, call))
        return terms


def _crossed(left: list[_Term], right: list[_Term], call: Call) -> list[_Term]:
    if len(left) * len(right) > 10 * _MAX_TERMS or len(left) + len(right) > _MAX_TERMS:
        fail(f"this expands to more than {_MAX_TERMS} terms", call.span)
    return [a | b for a in left for b in right]


def _members(term: _Term) -> tuple[int, ...]:
    positions = []
    while term:
        positions.append((term & -term).bit_length() - 1)
        term &= term - 1
    return tuple(positions)


_OPERATORS = ("+", "-", "*", "/", ":", "^", "(", "%in%")


def with_dot(node: Node, meaning: Node, *, everywhere: bool = False) -> Node:
    """The expression with ``.`` replaced: among the formula operators, or inside any call too."""
    if "." not in variable_names(node):
        return node

    def replaced(part: Node, is_summand: bool) -> Node:
        if isinstance(part, Name) and part.name == ".":
            is_bare = is_summand or not is_call(meaning, *_OPERATORS)
            return meaning if is_bare else Call("(", (meaning,))
        if not isinstance(part, Call) or not (everywhere or part.function in _OPERATORS):
            return part
        is_enclosed = part.function == "(" or part.function not in _OPERATORS
        inner = [
            replaced(argument, is_enclosed or (part.function == "+" and not position))
            for position, argument in enumerate(part.arguments)
        ]
        return dataclasses.replace(part, arguments=tuple(inner))

    return replaced(node, True)


@functools.lru_cache(maxsize=512)
def has_dot(formula: Formula) -> bool:
    """Whether the terms depend on which columns the data have."""
    return "." in variable_names(formula.rhs)


@functools.lru_cache(maxsize=512)
def terms_of(formula: Formula, columns: tuple[str, ...] | None = None) -> Terms:
    """Expand a formula. ``.`` stands for those ``columns`` that its left-hand side does not use."""
    if has_dot(formula):
        if columns is None:
            fail("'.' in formula and no 'data' argument", formula.rhs.span)
        used = [] if formula.lhs is None else variable_names(formula.lhs)
        others: list[Node] = [Name(column) for column in columns if column not in used]
        formula = Formula(
            formula.lhs, with_dot(formula.rhs, joined("+", others or [Constant(1.0)]))
        )
    expander = _Expander()
    if formula.lhs is not None:
        expander.variable(formula.lhs)
    found = expander.expand(formula.rhs)
    variables = tuple(expander.variables)
    first = formula.lhs is not None
    offsets = tuple(v for v in range(first, len(variables)) if is_call(variables[v], "offset"))
    offset_bits = sum(1 << v for v in offsets)
    members = tuple(sorted((_members(t) for t in found if not t & offset_bits), key=len))
    texts = list(expander.positions)
    labels = tuple(":".join(texts[v] for v in term) for term in members)
    return Terms(formula, variables, labels, members, expander.intercept, offsets)


def updated_formula(old: Formula, new: Formula) -> Formula:
    """``new`` with each ``.`` standing for that side of ``old``, simplified as ``update`` does."""
    lhs = old.lhs if new.lhs is None else new.lhs
    if new.lhs is not None and old.lhs is not None:
        lhs = with_dot(new.lhs, old.lhs, everywhere=True)
    return terms_of(Formula(lhs, with_dot(new.rhs, old.rhs, everywhere=True))).simplified()
