"""Text that R takes from the code of a call: names of columns, of data and of axes."""

import contextlib
from collections.abc import Callable

from rtwin.port.analysis.facts import Facts
from rtwin.port.library import Member
from rtwin.port.syntax import Call, Node, UntranslatableError, is_call, text_of

Captions = dict[str, str | list[str]]

_COMPARING_MODELS = ("AIC", "BIC")


def captions(facts: Facts, node: Call, member: Member, given: dict[str, Node]) -> Captions:
    """Further arguments, by which the library's text and labels come out as R's."""
    with contextlib.suppress(UntranslatableError):
        return _captions(facts, node, member, given)
    return {}


def _captions(facts: Facts, node: Call, member: Member, given: dict[str, Node]) -> Captions:
    if not node.values:
        return {}
    first = next((given[name] for name in member.formals if name in given), node.values[0])
    has_formula = facts.kind(first).mode == "formula"
    if node.name in _COMPARING_MODELS:
        return {"data_name": [text_of(v) for v in node.values]} if len(node.values) > 1 else {}
    if node.name in _OWN_WAYS:
        return _OWN_WAYS[node.name](facts, member, given)
    if "call" in member.formals and member.module.startswith("rtwin.stats"):
        if (
            node.name in ("lm", "aov")
            and is_call(first, "~")
            and given.keys() <= {"formula", "data"}
        ):
            return {"data_name": text_of(given["data"])} if "data" in given else {}
        return {"call": text_of(node)}
    parameter = next((name for name in ("data_name", "xname") if name in member.formals), None)
    if parameter is None or node.name == "curve":
        return {}
    if not member.module.startswith("rtwin.stats.htests"):
        data = given.get("data") if has_formula else first
        return (
            {parameter: text_of(data)}
            if data and not ("data" in given and "formula" not in member.formals)
            else {}
        )
    return {} if has_formula else {parameter: _tested_data(facts, node, first, given)}


def _tested_data(facts: Facts, node: Call, first: Node, given: dict[str, Node]) -> str:
    """What a hypothesis test prints after "data:"."""
    second = next((given[name] for name in ("y", "g", "n") if name in given), None)
    names_distribution = node.name == "ks.test" and facts.kind(second).mode in (
        "function",
        "character",
    )
    if second is None or names_distribution:
        text = text_of(first)
    else:
        text = (
            f"{text_of(first)} {'out of' if node.name == 'prop.test' else 'and'} {text_of(second)}"
        )
    if "z" in given:
        text += f" and {text_of(given['z'])}"
    if node.name == "prop.test" and "p" in given:
        noun = "probability" if facts.kind(given["p"]).is_single else "probabilities"
        text += f", null {noun} {text_of(given['p'])}"
    return text


def _axis_titles(facts: Facts, _: Member, given: dict[str, Node]) -> Captions:
    if "x" not in given or facts.kind(given["x"]).mode in (
        "formula",
        "function",
        "result",
        "frame",
    ):
        return {}
    if "y" in given:
        return {"xlab": text_of(given["x"]), "ylab": text_of(given["y"])}
    return {} if "ylab" in given else {"data_name": text_of(given["x"])}


def _density(_: Facts, member: Member, given: dict[str, Node]) -> Captions:
    if given.keys() == {"x"}:
        return {"data_name": text_of(given["x"])}
    names = [name for name in member.formals if name in given]
    written = [f"{name.rstrip('_').replace('_', '.')} = {text_of(given[name])}" for name in names]
    data = {"data_name": text_of(given["x"])} if "x" in given else {}
    return {**data, "call": f"density.default({', '.join(written)})"}


def _groups(_: Facts, __: Member, given: dict[str, Node]) -> Captions:
    return {"data_name": text_of(given["INDICES"])} if "INDICES" in given else {}


def _column(facts: Facts, _: Member, given: dict[str, Node]) -> Captions:
    kind = facts.kind(given.get("x"))
    has_columns = kind.mode in ("frame", "list") or len(kind.shape or ()) > 1
    return {} if has_columns or "x" not in given else {"nm": text_of(given["x"])}


_OWN_WAYS: dict[str, Callable[[Facts, Member, dict[str, Node]], Captions]] = {
    "plot": _axis_titles,
    "density": _density,
    "by": _groups,
    "as.data.frame": _column,
}
