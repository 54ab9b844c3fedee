"""The value of a formula's variable, found by walking its tree.

A formula can call only the functions listed here, and those that the user passes in.
"""

import keyword
import math
from collections.abc import Callable, Mapping
from typing import Any

import rtwin
from rtwin.base.applying import OPERATORS
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.loading import pandas_values
from rtwin.core.vectors import VectorLike, is_frame
from rtwin.stats.formulas.syntax import (
    EMPTY,
    Call,
    Constant,
    Formula,
    Name,
    Node,
    fail,
    left_chain,
    located,
    parse_formula,
)
from rtwin.stats.formulas.terms import Terms, has_dot, terms_of

FORMULA_FUNCTIONS = frozenset(
    """abs acos as.character as.double as.factor as.integer as.logical as.matrix as.numeric
    as.ordered as.vector asin atan c cbind ceiling contr.helmert contr.poly contr.SAS contr.sum
    contr.treatment cos cosh cumsum cut diff droplevels exp expm1 factor floor gl head ifelse
    interaction is.finite is.na jitter length levels list log log10 log1p log2 max mean median min
    nchar ncol nrow ordered paste paste0 plogis pmax pmin pnorm poly qlogis qnorm quantile rank
    relevel reorder rep rev round rowMeans rowSums scale sd seq seq_along seq_len sign signif sin
    sinh sort sqrt substr sum t tail tan tanh tolower toupper trunc var which xor
    bs ns cycle time
    coef fitted fitted.values hatvalues predict resid residuals rstandard rstudent""".split()  # noqa: SIM905
)
_CONSTANTS = {"pi": math.pi, "T": True, "F": False}
_ABSENT = object()


@public("bits")
def offset(object: VectorLike) -> VectorLike:
    """Its argument. In a formula, it marks a term whose coefficient is fixed at 1."""
    return object.copy() if hasattr(object, "copy") else object


def python_name(r_name: str) -> str:
    """How rtwin spells one of R's names."""
    name = r_name.replace(".", "_")
    return name + "_" if keyword.iskeyword(name) else name


class Scope:
    """Where names are looked up: in ``data``, a DataFrame or a mapping, and then in ``env``."""

    __slots__ = ("_labels", "data", "env", "is_frame")

    def __init__(self, data: Any, env: Mapping[str, Any] | None = None) -> None:
        self.is_frame = type(data) is not dict and is_frame(data)
        if not (self.is_frame or data is None or isinstance(data, Mapping)):
            raise RError(f"'data' must be a DataFrame or a dict, not a {type(data).__name__}")
        self.data: Any = {} if data is None else data
        self.env = env or {}
        self._labels = pandas_values().column_names(data) if self.is_frame else None

    def columns(self) -> tuple[str, ...]:
        """The names that ``.`` stands for."""
        if self._labels is not None:
            return tuple(self._labels)
        return tuple(name for name, value in self.data.items() if not callable(value))

    def terms(self, formula: str | Formula) -> Terms:
        """A formula's terms, with ``.`` standing for these data."""
        parsed = parse_formula(formula)
        return terms_of(parsed, (self.columns() or None) if has_dot(parsed) else None)

    def find(self, node: Name) -> Any:
        """A variable's value, which may be the data's own memory."""
        name = node.name
        if self._labels is None:
            if name in self.data:
                return self.data[name]
        elif name in self._labels:
            if self._labels.count(name) > 1:
                fail(f"the data have more than one column named '{name}'", node.span)
            return pandas_values().frame_column(self.data, self._labels.index(name))
        if (value := self.env.get(name, _CONSTANTS.get(name, _ABSENT))) is not _ABSENT:
            return value
        if name in FORMULA_FUNCTIONS and name.startswith("contr."):
            return getattr(rtwin, python_name(name))
        raise located(f"object '{name}' not found{self._hint(name)}", node.span)

    def _hint(self, name: str) -> str:
        import difflib

        if not (by_lower_case := {column.lower(): column for column in self.columns()}):
            return "; pass the variables as data=, a DataFrame or a dict"
        similar = difflib.get_close_matches(name.lower(), by_lower_case, 1)
        return f"; did you mean '{by_lower_case[similar[0]]}'?" if similar else ""

    def function(self, call: Call) -> Callable[..., Any]:
        name = call.function.rpartition("::")[2]
        own = self.env.get(name) if self.is_frame else self.data.get(name, self.env.get(name))
        if not callable(own):
            if name not in OPERATORS and name not in FORMULA_FUNCTIONS:
                fail(f'could not find function "{name}"; pass yours in env=', call.span)
            own = getattr(rtwin, OPERATORS.get(name) or python_name(name))
        return own  # type: ignore[no-any-return]

    def evaluate(self, node: Node) -> Any:
        """The value of an expression."""
        if isinstance(node, Name):
            return slice(None) if node is EMPTY else self.find(node)
        if isinstance(node, Constant):
            return node.value
        first, chain = left_chain(node)
        value = self.evaluate(first) if chain else self.call(node)
        for call in chain:
            value = self.apply(call, [value, self.evaluate(call.arguments[1])], {})
        return value

    def call(self, call: Call, settings: Mapping[str, Any] | None = None) -> Any:
        """The value of a call, with ``settings`` in place of the arguments of those names."""
        if call.function in ("(", "I", "offset") and len(call.arguments) == 1:
            return self.evaluate(call.arguments[0])
        if call.function == "$":
            return self.field(call)
        self.function(call)
        arguments = list(call.named_arguments())
        positional = [self.evaluate(node) for name, node in arguments if not name]
        named = {python_name(name): self.evaluate(node) for name, node in arguments if name}
        if call.function in ("-", "+") and len(positional) == 1:
            return self.apply(
                Call("*", (), span=call.span), [float(call.function + "1"), *positional], {}
            )
        if settings and call.function != "poly":
            positional = positional[:1]
        if call.function == "cbind":
            return self.bound_columns(call)
        return self.apply(call, positional, {**named, **(settings or {})})

    def apply(self, call: Call, positional: list[Any], named: dict[str, Any]) -> Any:
        function = self.function(call)
        try:
            return function(*positional, **named)
        except (RError, TypeError) as error:
            fail(f"in {call.function}: {error}", call.span)

    def field(self, call: Call) -> Any:
        owner, field = self.evaluate(call.arguments[0]), call.arguments[1]
        name = field.name if isinstance(field, Name) else getattr(field, "value", None)
        value = self.apply(call, [owner, name], {})
        if value is None:
            fail(f"there is no column or element '{name}'", field.span)
        return value

    def bound_columns(self, call: Call) -> Any:
        """``cbind`` names each column after its variable."""
        columns = [self.evaluate(node) for node in call.arguments]
        matrix = self.apply(call, columns, {})
        if is_frame(matrix) or matrix.shape[1] != len(columns):
            return matrix
        names = [
            name or (node.name if isinstance(node, Name) else "")
            for name, node in call.named_arguments()
        ]
        return rtwin.set_colnames(matrix, names) if any(names) else matrix


def replay_settings(node: Node, value: Any) -> dict[str, Any] | None:
    """The arguments that make ``poly``, ``scale`` or a spline treat new data like these."""
    attributes = getattr(value, "attributes", None)
    if not attributes or not isinstance(node, Call):
        return None
    if node.function == "poly" and "coefs" in attributes:
        return {"coefs": attributes["coefs"]}
    if (basis := node.function.removeprefix("splines::")) in ("bs", "ns"):
        kept = ("knots", "Boundary.knots", "intercept", *["degree"] * (basis == "bs"))
        return {python_name(name): attributes[name] for name in kept}
    if node.function == "scale":
        return {name: attributes.get(f"scaled:{name}", False) for name in ("center", "scale")}
    return None
