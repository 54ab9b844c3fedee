"""Follows a document as R would run it, with kinds in place of values.

Each function is followed once for every call, each loop until nothing changes. An operation gets
Python's own form only if that is right at every visit.
"""

from collections.abc import Callable, Sequence
from pathlib import Path

from rtwin.port import library
from rtwin.port.analysis import semantics
from rtwin.port.analysis.facts import Column, Facts
from rtwin.port.analysis.frames import Closure, Frame, Loop, joined
from rtwin.port.analysis.kinds import NOTHING, NULL, UNKNOWN, Kind
from rtwin.port.analysis.operators import Plan
from rtwin.port.analysis.values import constant_kind, data_set_kind, library_kind
from rtwin.port.library import DOTS
from rtwin.port.scopes import assigned_names, mentioned_names, read_before_set
from rtwin.port.syntax import (
    Argument,
    Block,
    Call,
    Constant,
    Function,
    Node,
    Symbol,
    UntranslatableError,
    is_call,
    target_of,
    walk,
)

_TYPE_QUESTIONS = frozenset(
    "class typeof str is.integer is.double identical storage.mode vapply dput".split()  # noqa: SIM905
)
_MAKING_FRAMES = ("rtwin.frames", "rtwin.brms", "rtwin.stats.models", "rtwin.stats.frame")
# Bounds on the work for one statement, which keep the time linear in a document's length.
_MOST_STEPS = 30_000
_MOST_TURNS = 8


def analyse(
    chunks: Sequence[Block], expects_error: Sequence[bool], is_run: Sequence[bool], folder: Path
) -> Facts:
    """What is known about the chunks, run one after another."""
    mentioned = {name for chunk in chunks for name in mentioned_names(chunk)}
    facts = Facts(inspects_types=bool(mentioned & _TYPE_QUESTIONS))
    # A plan given up late changes the kinds seen early, so start again until none is.
    while True:
        analysis = Analysis(facts, chunks, folder)
        analysis.run(expects_error, is_run)
        if not analysis.has_revised:
            facts.uses_frames = bool(facts.data_sets) or any(map(_may_make_frame, mentioned))
            return facts
        facts = Facts(
            plans=facts.plans,
            shared=facts.shared,
            files=facts.files,
            inspects_types=facts.inspects_types,
        )


def _may_make_frame(name: str) -> bool:
    member = library.find(name)
    return bool(member and member.module.startswith(_MAKING_FRAMES))


class Analysis:
    def __init__(self, facts: Facts, chunks: Sequence[Block], folder: Path) -> None:
        self.facts, self.chunks, self.folder = facts, chunks, folder
        self.frame = self.globals = Frame()
        self.has_revised = False
        self.is_strict = False
        self.attached: list[Call] = []
        nodes = [node for chunk in chunks for node in walk(chunk)]
        self._volatile = {target_of(node) for node in nodes if is_call(node, "<<-")}
        self._active: list[Function] = []
        self._running: list[Frame] = []
        self._made: dict[Closure, None] = {}
        self._escaped: dict[Closure, None] = {}
        self._called: set[Function] = set()
        self._is_timeless = False
        self._steps = 0

    def run(self, expects_error: Sequence[bool], is_run: Sequence[bool]) -> None:
        for chunk, may_fail, runs in zip(self.chunks, expects_error, is_run, strict=True):
            before, self.is_strict = dict(self.globals.variables), may_fail
            for statement in chunk.statements:
                self._steps, self.frame.is_reached = 0, True
                # A statement that may fail, and be passed over, may as well not have run.
                self.branches([statement.node, None][: 1 + self.is_strict], kept=False)
            if not runs:
                # Later chunks that are not run either may build on what this one defines.
                self.globals.variables = {
                    name: kind
                    for name, kind in self.globals.variables.items()
                    if library.find(name) is None and data_set_kind(name) is None
                } | before
        self._is_timeless, self.is_strict = True, any(expects_error)
        done: set[Closure] = set()
        while pending := self._unfinished(done):
            for closure in pending:
                done.add(closure)
                self._steps = 0
                self._enter(closure, dict.fromkeys(closure.function.names, UNKNOWN), is_open=True)

    def _unfinished(self, done: set[Closure]) -> list[Closure]:
        """Functions that may be called in ways unseen; then those that are never called."""
        escaped = [closure for closure in self._escaped if closure not in done]
        idle = [closure for closure in self._made if closure.function not in self._called]
        return escaped or idle[-1:]

    def choose(self, node: Node, plans: set[Plan]) -> Plan:
        """The best way to write an operation, among those that every visit so far allows."""
        earlier = self.facts.plans.get(node)
        before = self.facts.plan(node)
        self.facts.plans[node] = plans if earlier is None else earlier & plans
        self.has_revised |= earlier is not None and self.facts.plan(node) is not before
        return self.facts.plan(node)

    def evaluate(self, node: Node | None, *, kept: bool = False) -> Kind:
        """The kind of a node's value. It is ``kept`` if something may go on referring to it."""
        self._steps += 1
        if isinstance(node, Symbol):
            kind = self._read(node, kept)
        elif isinstance(node, Call):
            kind = semantics.evaluate_call(self, node, kept)
        elif isinstance(node, Constant):
            kind = constant_kind(node)
        elif isinstance(node, Block):
            kind = NULL
            for statement in node.statements:
                kind = self.evaluate(statement.node, kept=kept and statement is node.statements[-1])
        elif isinstance(node, Function):
            self._made[closure := Closure(node, self.frame)] = None
            kind = Kind("function", closures=frozenset({closure}))
        else:
            return UNKNOWN
        self.facts.kinds[node] = self.facts.kinds.get(node, NOTHING).join(kind)
        return kind

    def escape(self, *kinds: Kind) -> None:
        """Note that any function among these values may be called by code that is not followed."""
        for kind in kinds:
            self._escaped.update(dict.fromkeys(kind.closures))

    def _table(self, frame: Frame) -> dict[str, Kind]:
        is_running = not self._is_timeless or frame in self._running
        return frame.variables if is_running else frame.history

    def lookup(self, name: str, start: Frame | None = None) -> tuple[Frame, Kind] | None:
        """The frame that has a variable, and its kind."""
        for frame in (start or self.frame).outwards():
            table = self._table(frame)
            if name in table:
                kind = table[name] = table[name].anchored()
                return frame, Kind(closures=kind.closures) if name in self._volatile else kind
        return (self.globals, UNKNOWN) if name in self._volatile else None

    def own_function(self, node: Symbol) -> Kind | None:
        """What a name stands for where R wants a function, and so skips other values."""
        frame = None if node.is_qualified else self.frame
        while frame and (found := self.lookup(node.name, frame)):
            kind = found[1]
            if kind.mode == "function" or kind.closures:
                return kind
            if kind.mode == "unknown" and library.find(node.name) is None:
                return kind
            frame = found[0].parent
        return None

    def _read(self, node: Symbol, kept: bool) -> Kind:
        if node.is_qualified and (kind := library_kind(node.name)):
            return kind
        found = self.lookup(node.name)
        for frame in self.frame.outwards():
            if found and frame is found[0]:
                break
            if frame.data and (column := self._column(node, *frame.data, is_bound=bool(found))):
                if self.facts.columns[node].is_certain:
                    return column
                self.facts.variables.update([node] if found else [])
                return UNKNOWN
        if found is None:
            return self._read_unbound(node)
        frame, kind = found
        self.facts.variables.add(node)
        if kept:
            self.disown(node.name)
        return kind.but(owned=False) if kept or frame is not self.frame else kind

    def _column(self, node: Symbol, data: Node, kind: Kind, *, is_bound: bool) -> Kind | None:
        if kind.fields is not None:
            if column := kind.field(node.name):
                self.facts.columns[node] = Column(data, True)
            return column
        if node.name in ("T", "F", "pi", DOTS):
            return None
        self.facts.columns[node] = Column(data, not is_bound and library.find(node.name) is None)
        return UNKNOWN

    def _read_unbound(self, node: Symbol) -> Kind:
        for attach in reversed(self.attached):
            data = self.facts.kind(attach.values[0])
            is_free = library_kind(node.name) is None and data_set_kind(node.name) is None
            if data.field(node.name) or (data.fields is None and is_free):
                self.facts.attached[attach].add(node.name)
                self.facts.variables.add(node)
                return data.field(node.name) or UNKNOWN
        if kind := library_kind(node.name):
            return kind
        if kind := data_set_kind(node.name):
            self.facts.data_sets.add(node)
        return kind or UNKNOWN

    def disown(self, name: str) -> None:
        """Note that something else may now refer to a variable's memory."""
        if (found := self.lookup(name)) is None:
            return
        table = self._table(found[0])
        if table is found[0].history and name not in self.facts.shared:
            self.facts.shared.add(name)
            self.has_revised = True
        if name in table and table[name].owned and not table[name].is_scalar:
            table[name] = table[name].but(owned=False)

    def bind(self, name: str, kind: Kind) -> None:
        if name in self._volatile:
            self.escape(kind)
        frame = next(frame for frame in self.frame.outwards() if frame.data is None)
        frame.bind(name, kind.but(owned=False) if name in self.facts.shared else kind)

    def may_keep_arguments(self) -> bool:
        """Whether a function of the document could hold on to its arguments after it returns."""
        return bool(self._volatile)

    def branches(self, nodes: Sequence[Node | None], *, kept: bool) -> Kind:
        """Follow alternatives, of which one runs; None is one that does nothing."""
        frame = self.frame
        start, end, kind = frame.save(), None, NOTHING
        for node in nodes:
            frame.restore(start)
            value = self.evaluate(node, kept=kept) if node else NULL
            kind = kind.join(value) if frame.is_reached else kind
            end = joined(end, frame.save())
        frame.restore(end)
        return kind

    def repeat(
        self, loop: Call, turn: Callable[[], None], *, may_skip: bool, may_end: bool
    ) -> None:
        """Follow a loop's turns until the state at its head stops changing."""
        frame = self.frame
        self._copy_before(loop)
        first = head = frame.save()
        frame.loops.append(exits := Loop())
        for turns in range(_MOST_TURNS + 2):
            frame.restore(head)
            turn()
            end = joined(frame.save(), exits.continuing)
            grown = joined(head, end)
            if head is None or grown is None or (turns and grown == head):
                break
            if turns >= _MOST_TURNS or self._steps > _MOST_STEPS:
                changed = assigned_names(loop, "<-", "for") & grown.keys()
                grown |= {name: Kind(closures=grown[name].closures) for name in changed}
            head = {name: kind.widened(head.get(name, kind)) for name, kind in grown.items()}
            if head == first and self._steps > _MOST_STEPS:
                break
        frame.loops.pop()
        frame.restore(
            joined(joined(end if may_end else None, exits.leaving), first if may_skip else None)
        )

    def _copy_before(self, loop: Call) -> None:
        """One copy before a loop spares one in each turn."""
        for node in walk(loop, into_functions=False):
            name = target_of(node) if is_call(node, "<-") else None
            if name and isinstance(node, Call) and is_call(node.values[1], "[<-", "[[<-"):
                kind = self.frame.variables.get(name)
                if kind and not kind.owned and name not in self.facts.shared | self._volatile:
                    self.facts.copies[loop].add(name)
                    self.frame.variables[name] = kind.but(owned=True)

    def invoke(self, function: Kind, arguments: Sequence[tuple[Argument, Kind]]) -> Kind:
        """The result of calling a value that is, or may be, one of the document's functions."""
        result = NOTHING if function.mode == "function" and function.closures else UNKNOWN
        if result is UNKNOWN:
            self.escape(*[kind for _, kind in arguments])
        for closure in function.closures:
            result = result.join(self._call(closure, arguments))
        return result

    def _call(self, closure: Closure, arguments: Sequence[tuple[Argument, Kind]]) -> Kind:
        given = [argument for argument, _ in arguments]
        try:
            matched = library.match_arguments(given, closure.function.names)
        except UntranslatableError:
            matched = [None] * len(given)
        pairs = list(zip(matched, arguments, strict=True))
        self.escape(*[kind for name, (_, kind) in pairs if name is None])
        bound = {name: kind for name, (argument, kind) in pairs if name and argument.value}
        if closure.function in self._active or self._steps > _MOST_STEPS:
            self.escape(Kind(closures=frozenset({closure})), *bound.values())
            self._note_omitted(closure.function, bound)
            return UNKNOWN
        return self._enter(closure, bound, is_open=any(map(library.is_dots, given)))

    def _note_omitted(self, function: Function, bound: dict[str, Kind]) -> None:
        self.facts.omitted.update((function, name) for name in function.names if name not in bound)

    def _enter(self, closure: Closure, bound: dict[str, Kind], *, is_open: bool) -> Kind:
        """Follow one call. If it ``is_open``, any other parameter may be given too."""
        function, caller = closure.function, self.frame
        self._called.add(function)
        self._note_omitted(function, bound)
        self.frame = frame = Frame(closure.frame)
        self._active.append(function)
        self._running.append(frame)
        for name in read_before_set(function):
            if found := self.lookup(name):
                self.facts.inherited.add((function, name))
                frame.bind(name, found[1].but(owned=False))
        for name in function.names:
            frame.bind(name, bound.get(name, UNKNOWN).but(owned=False))
        for parameter in function.parameters:
            if parameter.value and (is_open or parameter.name not in bound):
                default = self._default(function, parameter.value)
                self.escape(default if is_open else UNKNOWN)
                frame.bind(parameter.name, UNKNOWN if is_open else default)
            elif parameter.value and parameter.value not in self.facts.kinds:
                self.escape(self._default(function, parameter.value))
        self.leave(self.evaluate(function.body, kept=True))
        self._running.pop()
        self._active.pop()
        self.frame = caller
        return frame.returned

    def _default(self, function: Function, default: Node) -> Kind:
        """A default may use locals that the body sets before it is needed."""
        later = assigned_names(function.body, "<-", "for") & mentioned_names(default)
        state = self.frame.save()
        self.frame.variables |= dict.fromkeys(later, UNKNOWN)
        kind = self.evaluate(default, kept=True)
        self.frame.restore(state)
        return kind

    def leave(self, value: Kind) -> None:
        """Return from the function."""
        if self.frame.is_reached:
            self.escape(value)
            self.frame.returned = self.frame.returned.join(value)
        self.frame.is_reached = False
