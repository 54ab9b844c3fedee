"""The call that made a fit: to show on its ``Call:`` line, and to run again with changes."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.vectors import as_vector, is_frame
from rtwin.stats.families import Family, as_family
from rtwin.stats.formulas.deparse import deparse, deparse_lines
from rtwin.stats.formulas.evaluation import python_name
from rtwin.stats.formulas.syntax import (
    Call,
    Constant,
    Formula,
    Name,
    Node,
    parse_expression,
    parse_formula,
)
from rtwin.stats.formulas.tables import Code

# R lists the arguments in the order of the function's definition, and any others after them.
_PARAMETERS = {
    "lm": "formula data subset weights na.action method model x y qr singular.ok contrasts offset",
    "glm": "formula family data weights subset na.action start etastart mustart offset control "
    "model method x y singular.ok contrasts",
    "aov": "formula data projections qr contrasts",
    "nls": "formula data start control algorithm trace subset weights na.action model lower upper",
    "princomp": "x cor scores fix_sign",
    "princomp.formula": "formula data subset na.action",
    "loess": "formula data weights subset na.action model span enp.target degree family",
    "update": "object formula.",
}
_CODE = ("subset", "weights", "offset", "etastart", "mustart", "na_action")


@dataclasses.dataclass(slots=True)
class ModelCall:
    """``arguments`` are the values given; ``written`` is the call as R code, if that is known."""

    function: Callable[..., Any]
    arguments: dict[str, Any]
    data_name: str | None
    written: str | None

    def shown(self) -> dict[str, Node]:
        """Each argument as R code, under R's name for it."""
        name = self.function.__name__
        if self.written is not None and _is_plain_code(self.written):
            return _matched(self.written, name)
        nodes = {
            key.replace("_", "."): _argument_node(key, value, self.data_name)
            for key, value in self.arguments.items()
            if value is not None and key != "env" and (key != "data" or self._shows_data())
        }
        return _in_order(nodes, name)

    def _shows_data(self) -> bool:
        return self.data_name is not None or is_frame(self.arguments["data"])

    def _node(self, shown: dict[str, Node]) -> Call:
        return Call(self.function.__name__, tuple(shown.values()), tuple(shown))

    def lines(self) -> list[str]:
        """The call as R prints it."""
        if self.written is not None and not _is_plain_code(self.written):
            return self.written.splitlines()
        return deparse_lines(self._node(self.shown()))

    def text(self) -> str:
        """The call on one line."""
        return Code(deparse(self._node(self.shown())))

    def changed(
        self,
        formula: Formula | None,
        changes: Mapping[str, Any],
        data_name: str | None = None,
        written: str | None = None,
    ) -> "ModelCall":
        """The call with another formula or other arguments; None removes an argument."""
        changes = dict(changes) if formula is None else {**changes, "formula": deparse(formula)}
        shown = self.shown()
        code = {} if written is None or not _is_plain_code(written) else _matched(written, "update")
        for key, value in changes.items():
            name = key.replace("_", ".")
            if value is None:
                shown.pop(name, None)
            elif key != "env":
                own = code.get(name) if key != "formula" else None
                shown[name] = own or _argument_node(key, value, data_name)
        arguments = {**self.arguments, **changes}
        if changes.get("env"):
            arguments["env"] = {**(self.arguments["env"] or {}), **changes["env"]}
        return ModelCall(self.function, arguments, None, deparse(self._node(shown)))

    def run(self) -> Any:
        """Fit the model."""
        given = {key: value for key, value in self.arguments.items() if value is not None}
        return self.function(**given, data_name=self.data_name, call=self.written)


def _in_order(nodes: dict[str, Node], function: str) -> dict[str, Node]:
    return {name: nodes[name] for name in _PARAMETERS[function].split() if name in nodes} | nodes


def _matched(text: str, function: str) -> dict[str, Node]:
    """The arguments of R code, each under its full name, as ``match.call`` gives them."""
    call = parse_expression(text)
    if not isinstance(call, Call):
        raise RError(f"'call' must be R code such as \"{function}(y ~ x, d)\", not {text!r}")
    parameters = _PARAMETERS[function].split()
    nodes = {}
    for name, node in call.named_arguments():
        if name:
            longer = [p for p in parameters if p.startswith(name)]
            nodes[longer[0] if len(longer) == 1 and name not in parameters else name] = node
    free = [name for name in parameters if name not in nodes]
    nodes.update(zip(free, [n for name, n in call.named_arguments() if not name], strict=False))
    return _in_order({name: node for name, node in nodes.items() if deparse(node)}, function)


def matched_lines(text: str, function: str) -> list[str]:
    """R code for a call, as R prints it once each argument has its name."""
    if not _is_plain_code(text):
        return text.splitlines()
    nodes = _matched(text, function)
    return deparse_lines(Call(function.split(".")[0], tuple(nodes.values()), tuple(nodes)))


def _argument_node(name: str, value: Any, data_name: str | None) -> Node:
    if name == "formula":
        return parse_formula(value).as_call()
    if name == "data":
        text = data_name or "data"
        return parse_expression(text) if _is_plain_code(text) else Name(text)
    if isinstance(value, Family):
        return _family_node(value)
    if name in _CODE and isinstance(value, str):
        return parse_expression(value.replace("na_", "na.") if name == "na_action" else value)
    return _value_node(name, value)


def _is_plain_code(text: str) -> bool:
    """Whether R code keeps to the syntax of formulas, without ``function`` or braces."""
    try:
        parse_expression(text)
    except RError:
        return False
    return True


def _family_node(family: Family) -> Node:
    usual = as_family(python_name(family.family))
    settings = {"link": (family.link, usual.link), "variance": (family.varfun, usual.varfun)}
    unusual = {name: Constant(own) for name, (own, default) in settings.items() if own != default}
    return Call(family.family, tuple(unusual.values()), tuple(unusual))


def _value_node(name: str, value: Any) -> Node:
    if isinstance(value, str | bool):
        return Constant(value)
    if isinstance(value, int | float):
        return Constant(float(value))
    if isinstance(value, dict):
        return Call("list", tuple(_value_node(k, v) for k, v in value.items()), tuple(value))
    if name == "start" and len(numbers := as_vector(value).tolist()) > 0:
        return Call("c", tuple(Constant(float(number)) for number in numbers))
    return Name(getattr(value, "r_name", name))
