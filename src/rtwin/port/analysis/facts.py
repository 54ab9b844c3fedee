"""What the analysis of a document finds, for the translation to use."""

import collections
from dataclasses import dataclass, field

from rtwin.port.analysis.kinds import UNKNOWN, Kind
from rtwin.port.analysis.operators import Plan
from rtwin.port.syntax import Call, Function, Node, Symbol


@dataclass(frozen=True)
class Column:
    """A name that is looked up in a data frame first, as inside ``with``."""

    data: Node
    is_certain: bool


@dataclass
class Facts:
    kinds: dict[Node, Kind] = field(default_factory=dict)
    # The ways to write an operation that are right every time that it runs.
    plans: dict[Node, set[Plan]] = field(default_factory=dict)
    # Names that refer to the document's own variables, not to the library.
    variables: set[Symbol] = field(default_factory=set)
    data_sets: set[Symbol] = field(default_factory=set)
    columns: dict[Symbol, Column] = field(default_factory=dict)
    # For each `attach`, the columns that later code reads by name.
    attached: dict[Call, set[str]] = field(default_factory=lambda: collections.defaultdict(set))
    # The functions that a call may reach; None stands for one that is unknown.
    callees: dict[Call, set[Function | None]] = field(
        default_factory=lambda: collections.defaultdict(set)
    )
    # Parameters that some call leaves out.
    omitted: set[tuple[Function, str]] = field(default_factory=set)
    # Locals that start as the variable of that name outside the function.
    inherited: set[tuple[Function, str]] = field(default_factory=set)
    # Variables to copy before a loop, which may then change them in place.
    copies: dict[Node, set[str]] = field(default_factory=lambda: collections.defaultdict(set))
    # Slices that outlive their expression, and so must be copies.
    kept_views: set[Call] = field(default_factory=set)
    # Assignments to a part of a value that something else may refer to.
    borrowed: set[Call] = field(default_factory=set)
    # Conditions whose errors the program may see, so that NA must raise as it does in R.
    strict: set[Node] = field(default_factory=set)
    # Variables that a function of unknown timing may hand out.
    shared: set[str] = field(default_factory=set)
    # Whether the document asks for types, so that integers must not pass as Python's `int`.
    inspects_types: bool = False
    # Whether any value can be a data frame.
    uses_frames: bool = False
    # What each call that reads a file gives, and the variables that each `load` brings.
    files: dict[Call, Kind] = field(default_factory=dict)
    loaded: dict[Call, list[str]] = field(default_factory=dict)

    def kind(self, node: Node | None) -> Kind:
        return self.kinds.get(node, UNKNOWN) if node is not None else UNKNOWN

    def plan(self, node: Node) -> Plan:
        return min(self.plans.get(node, ()), default=Plan.LIBRARY)

    def is_native(self, node: Node) -> bool:
        return self.plan(node) is Plan.NATIVE

    def own_function(self, call: Call) -> Function | None:
        """The one function of the document that a call reaches, if that is certain."""
        reached = self.callees.get(call, ())
        return next(iter(reached)) if len(reached) == 1 else None
