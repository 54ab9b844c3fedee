"""Where the order of evaluation shows, and which values R prints at its top level."""

import collections
import enum
from collections.abc import Iterator, Sequence

from rtwin.port import library
from rtwin.port.analysis.facts import Facts
from rtwin.port.idioms import NOTHING
from rtwin.port.scopes import mentioned_names
from rtwin.port.syntax import (
    ASSIGNMENTS,
    LOOPS,
    Block,
    Call,
    Constant,
    Function,
    Node,
    Symbol,
    UntranslatableError,
    children,
    is_call,
    target_of,
    walk,
)

_WITH_EFFECT = frozenset(
    "<<- print cat message warning stop stopifnot jitter simulate mvrnorm brm writeLines str "  # noqa: SIM905
    "posterior_predict proc.time Sys.time kmeans arima.sim max.col chisq.test fisher.test".split()
)
_PASS_ON = ("suppressWarnings", "suppressMessages", "return", "try")
_INVISIBLE = frozenset(
    "plot curve axis legend qqnorm qqplot layout matplot persp pairs contour image stripchart "  # noqa: SIM905
    "biplot print warning load attach detach data rm palette dir.create unlink rug grid".split()
)
# Invisible unless they are told not to plot.
_PLOTTING = ("hist", "boxplot", "barplot", "acf", "pacf", "ccf")
# Invisible when they set something.
_SETTING = ("par", "options", "RNGkind", "RNGversion")


class Shown(enum.Enum):
    VALUE = enum.auto()
    HIDDEN_VALUE = enum.auto()
    HIDDEN_NULL = enum.auto()
    UNKNOWN = enum.auto()


class Effects:
    def __init__(self, facts: Facts, chunks: Sequence[Block]) -> None:
        self._facts = facts
        self._known: dict[Node, bool] = {}
        self._open: set[Function] = set()
        calls = [node for chunk in chunks for node in walk(chunk) if isinstance(node, Call)]
        targets = collections.Counter(target_of(node) for node in calls)
        looped = {target_of(node) for node in calls if node.name == "for"}
        self._reassigned = looped | {name for name, count in targets.items() if count > 1}
        # Parameters that get a promise from some call.
        self.lazy = {pair for node in calls for pair in self._late_arguments(node)}

    def has_effect(self, node: Node | None) -> bool:
        """Whether running the code, or a function that it names, may draw, print or stop."""
        if node is None:
            return False
        if node not in self._known:
            self._known[node] = False  # while a recursive function is being looked at
            self._known[node] = self._has_own_effect(node) or any(
                map(self.has_effect, children(node))
            )
        return self._known[node]

    def _has_own_effect(self, node: Node) -> bool:
        if isinstance(node, Call):
            reached = self._facts.callees.get(node)
            if reached is not None:
                return None in reached or any(map(self.has_effect, reached))
            return _is_effectful(node.name)
        if not isinstance(node, Symbol):
            return False
        if node in self._facts.variables:
            return any(self.has_effect(c.function) for c in self._facts.kind(node).closures)
        return node not in self._facts.columns and _is_effectful(node.name)

    def runs_effect(self, node: Node | None) -> bool:
        """Like `has_effect`, but merely naming or making a function has none."""
        return not isinstance(node, Symbol | Function) and self.has_effect(node)

    def may_change(self, node: Node | None) -> bool:
        """Whether the code reads a variable that is set more than once."""
        return node is not None and not self._reassigned.isdisjoint(mentioned_names(node))

    def _late_arguments(self, node: Call) -> Iterator[tuple[Function, str]]:
        """Arguments with effects, unless the function needs them first of all and in this order."""
        function = self._facts.own_function(node)
        if function is None:
            return
        try:
            matched = library.match_arguments(node.arguments, function.names)
        except UntranslatableError:
            return
        pairs = list(zip(matched, node.arguments, strict=True))
        for name, argument in pairs:
            if name and self.may_change(argument.value) and _is_only_captured(function, name):
                yield function, name
        pending = [name for name, argument in pairs if name and self.runs_effect(argument.value)]
        is_reordered = any(a.name for a in node.arguments[:-1]) and len(pending) > 1
        if not pending:
            return
        if (is_reordered and not all(a.name for a in node.arguments)) or not self._forces(
            function.body, list(pending)
        ):
            yield from ((function, name) for name in pending)

    def _forces(self, body: Node, pending: list[str]) -> bool:
        for name, is_certain in self._events(body, is_certain=True):
            if not pending:
                break
            if name is None or (name in pending[1:]):
                return False
            if name == pending[0] and is_certain:
                pending.pop(0)
        return not pending

    def _events(self, node: Node, *, is_certain: bool) -> Iterator[tuple[str | None, bool]]:
        """Each variable as it is read, and None for each effect or way out."""
        if isinstance(node, Symbol):
            yield node.name, is_certain
        sure = 1 if is_call(node, "if", "switch", "&&", "||", "while", "ifelse") else None
        parts = children(node)[1:] if is_call(node, "<-", "for") else children(node)
        sure = 1 if is_call(node, "for") else 0 if isinstance(node, Function) else sure
        if isinstance(node, Call) and node in self._facts.callees and self._has_own_effect(node):
            yield None, is_certain
        for position, part in enumerate(parts):
            yield from self._events(
                part, is_certain=is_certain and (sure is None or position < sure)
            )
        if is_call(node, "return") or (
            not isinstance(node, Function) and self._has_own_effect(node)
        ):
            yield None, is_certain

    def shown(self, node: Node) -> set[Shown]:
        """The ways in which R may treat the node's value at its top level."""
        if isinstance(node, Block):
            return self.shown(node.statements[-1].node) if node.statements else {Shown.VALUE}
        if not isinstance(node, Call):
            return {Shown.VALUE}
        if node in self._facts.callees:
            return {way for f in self._facts.callees[node] for way in self._shown_by(f)}
        if node.name in ("if", "switch"):
            ways = {way for branch in node.values[1:] for way in self.shown(branch)}
            return ways | ({Shown.HIDDEN_NULL} if len(node.values) == 2 else set())
        if node.name in (*_PASS_ON, "with") and node.values:
            return self.shown(node.values[-1 if node.name == "with" else 0])
        if node.name == "tryCatch":
            handlers = [value.body for value in node.values[1:] if isinstance(value, Function)]
            return {way for part in [node.values[0], *handlers] for way in self.shown(part)}
        return set() if node.name in ("stop", "break", "next") else {_shown_by_library(node)}

    def _shown_by(self, function: Function | None) -> set[Shown]:
        if function is None:
            return {Shown.UNKNOWN}
        if function in self._open:
            return set()
        self._open.add(function)
        exits = [n for n in walk(function.body, into_functions=False) if is_call(n, "return")]
        ways = {way for part in [function.body, *exits] for way in self.shown(part)}
        self._open.remove(function)
        return ways


def _is_only_captured(function: Function, name: str) -> bool:
    """Whether a parameter is first read by the function that this one returns."""
    statements = function.body.statements if isinstance(function.body, Block) else []
    last = statements[-1].node if statements else function.body
    last = (
        last.values[0] if isinstance(last, Call) and last.name == "return" and last.values else last
    )
    read = [n.name for n in walk(function.body, into_functions=False) if isinstance(n, Symbol)]
    return isinstance(last, Function) and name in mentioned_names(last) and name not in read


def _is_effectful(name: str) -> bool:
    member = library.find(name)
    if name in _WITH_EFFECT or member is None:
        return name in _WITH_EFFECT
    is_draw = name.startswith("r") and member.module.startswith("rtwin.distributions")
    return is_draw or member.module.startswith(("rtwin.random", "rtwin.graphics.scatter"))


def _shown_by_library(node: Call) -> Shown:
    if node.name in (*LOOPS, NOTHING):
        return Shown.HIDDEN_NULL
    if node.name == "invisible":
        is_null = all(isinstance(v, Constant) and v.mode == "NULL" for v in node.values)
        return Shown.HIDDEN_NULL if is_null else Shown.HIDDEN_VALUE
    member = library.find(node.name)
    if node.name == "do.call" and node.values and isinstance(node.values[0], Symbol):
        return _shown_by_library(Call(node.values[0], []))
    if node.name != "print" and member and callable(member.value) and member.returns is None:
        return Shown.HIDDEN_NULL
    if node.name == "plot":
        return Shown.HIDDEN_NULL
    is_hidden = node.name in (*ASSIGNMENTS, *_INVISIBLE)
    if node.name in _PLOTTING:
        plot = node.named("plot")
        is_hidden = plot is None or (isinstance(plot, Constant) and bool(plot.value))
    elif node.name in _SETTING:
        is_query = all(not a.name and isinstance(a.value, Constant) for a in node.arguments)
        is_hidden = not is_query or (node.name.startswith("RNG") and bool(node.arguments))
    return Shown.HIDDEN_VALUE if is_hidden else Shown.VALUE
