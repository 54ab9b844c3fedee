"""Discrete Bayes nets."""

import bisect
import functools
from collections.abc import Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Array, Doubles, labelled
from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.core.vectors import as_count
from rtwin.distributions.uniform import runif
from rtwin.networks import elimination
from rtwin.networks.derivation import derived_definitions
from rtwin.networks.events import IMPOSSIBLE, Clause, Event, Model, clauses_of
from rtwin.networks.graph import Dag, Nodes, node_and_parents
from rtwin.networks.queries import MAX_PATHS, exact_probability
from rtwin.networks.sampling import Sampler, as_column, cut_points
from rtwin.networks.tables import Table, checked_table, implied_parents

_MOST_PLANS = 1024


class _Recipe(NamedTuple):
    """The tables that a question needs, with the observed variable of each axis, and the steps."""

    factors: list[tuple[Doubles, tuple[str | None, ...] | None]]
    steps: list[tuple[str, list[int]]]


@public("own")
class BayesNet(Dag):
    """A discrete Bayes net, from a dict with a table or a function for each node.

    A distribution is the probability of True, or a dict from states to probabilities. A node with
    parents takes a function of them that returns one, a dict from their states to one, or an array
    with dimnames. Name the parents in the key (``"wet|rain:hose"``), by the function's parameters,
    or in ``structure``: a `Dag`, or a model string such as ``"[rain][hose][wet|rain:hose]"``.

    Calling the net draws one outcome, so it can be the ``model`` of a query.
    """

    def __init__(self, tables: Mapping[str, Any], structure: Any = None) -> None:
        if structure is None:
            declared = [(*node_and_parents(key), value) for key, value in tables.items()]
            tables = {node: value for node, _, value in declared}
            if len(tables) < len(declared):
                names = [node for node, _, _ in declared]
                raise RError(f"the node {max(names, key=names.count)!r} is declared twice")
            structure = {n: given or implied_parents(value, tables) for n, given, value in declared}
        super().__init__(structure._parents if isinstance(structure, Dag) else structure)
        if odd := sorted(tables.keys() ^ set(self.nodes)):
            raise RError(f"{odd[0]!r} must have both a table and a place in the structure")
        if not self.nodes:
            raise RError("a Bayes net needs at least one node")
        self._tables: dict[str, Table] = {}
        for node in self.nodes:
            parents = {parent: self._tables[parent] for parent in self._parents[node]}
            self._tables[node] = checked_table(node, tables[node], parents)
        self._numbers = {node: number for number, node in enumerate(self.nodes)}
        self._sizes = [len(table.states) for table in self._tables.values()]
        self._scopes = {
            n: tuple(self._numbers[m] for m in (*self._parents[n], n)) for n in self.nodes
        }
        self._recipes: dict[Hashable, _Recipe] = {}

    @classmethod
    def from_simulator(cls, model: Model, max_paths: int = MAX_PATHS) -> "BayesNet":
        """The net of the values that a simulator returns, found by following all its paths."""
        structure, tables = derived_definitions(model, as_count(max_paths, "max_paths"))
        return cls(tables, structure)

    def states(self, node: str) -> list[Hashable]:
        """The values that a node can take."""
        return list(self._tables[self._known(node)[0]].states)

    def table(self, node: str) -> Array:
        """A node's probabilities given its parents; the first axis is its own."""
        names = (node, *self.parents(node))
        return self._labelled(np.moveaxis(self._tables[node].chances, -1, 0).copy(), names)

    def marginal(self, *nodes: str, given: Event = None) -> Array:
        """The table of the joint probabilities of these nodes, given a condition."""
        return self._labelled(self._posterior(self._known(nodes), given), nodes)

    def joint(self, given: Event = None) -> Array:
        """The table of the joint probabilities of all nodes, given a condition."""
        return self.marginal(*self.nodes, given=given)

    def conditional(self, nodes: Nodes, on: Nodes, given: Event = None) -> Array:
        """The probabilities of ``nodes`` for all states of ``on``; NaN for impossible states."""
        first, rest = self._known(nodes), self._known(on)
        joint = self._posterior(first + rest, given)
        with np.errstate(invalid="ignore"):
            return self._labelled(joint / joint.sum(tuple(range(len(first)))), first + rest)

    def probability(self, event: Event, given: Event = None) -> float:
        """The probability of an event, such as ``"wet"`` or ``{"heads": 7}``, given another."""
        wanted = self._admitted(clauses_of(event))
        if not wanted:
            raise RError("the question names no variable")
        (node, states), *others = wanted.items()
        condition = self._admitted(clauses_of(given))
        chance = float(sum(self._given_states((node,), condition).take(states).tolist()))
        # The chain rule keeps the tables small however many nodes the event names.
        for following, its_states in others:
            if not chance:
                break
            condition[node] = [s for s in condition.get(node, states) if s in states]
            node, states = following, its_states
            chance *= float(self._given_states((node,), condition).take(states).sum())
        return min(chance, 1.0)

    def sample(self, n: int) -> Any:
        """A data frame of ``n`` independent outcomes, drawn from the stream of `set_seed`."""
        import pandas as pd

        columns = map(as_column, self._sampler.codes(as_count(n, "n")), self._tables.values())
        return pd.DataFrame(dict(zip(self.nodes, columns, strict=True)), copy=False)

    def __call__(self) -> dict[str, Hashable]:
        """One outcome: the same as the first row of `sample` from the same seed."""
        codes: list[int] = []
        for cuts, scope in zip(self._cuts, self._scopes.values(), strict=True):
            row = functools.reduce(lambda rows, parent: rows[codes[parent]], scope[:-1], cuts)
            codes.append(bisect.bisect_right(row, runif(1)))
        return {n: t.states[code] for (n, t), code in zip(self._tables.items(), codes, strict=True)}

    @functools.cached_property
    def _cuts(self) -> list[Any]:
        return [cut_points(table).tolist() for table in self._tables.values()]

    @functools.cached_property
    def _sampler(self) -> Sampler:
        return Sampler(list(self._tables.values()), [scope[:-1] for scope in self._scopes.values()])

    @functools.cached_property
    def _order(self) -> list[int]:
        return elimination.elimination_order(list(self._scopes.values()), self._sizes, ())

    def _labelled(self, chances: Array, nodes: tuple[str, ...]) -> Array:
        labels = [self._tables[node].labels for node in nodes]
        return labelled(chances, labels, axis_names=nodes, r_class="table")

    def _admitted(self, clauses: list[Clause]) -> dict[str, list[int]]:
        """For each node that an event names, the positions of the states that it allows."""
        admitted: dict[str, list[int]] = {}
        for clause in clauses:
            if clause.name is None:
                raise RError("name the variable that a function tests, as in {'x': function}")
            table = self._tables[self._known(clause.name)[0]]
            if not clause.is_one_value:
                states = [i for i, state in enumerate(table.states) if clause.admits(state)]
            elif clause.wanted in table.states:
                states = [table.states.index(clause.wanted)]
            else:
                known = ", ".join(map(repr, table.states))
                raise RError(
                    f"{clause.wanted!r} is not a state of {clause.name!r}, which has {known}"
                )
            admitted[clause.name] = [s for s in states if s in admitted.get(clause.name, states)]
        return admitted

    def _posterior(self, nodes: tuple[str, ...], given: Event) -> Array:
        if not nodes or len(set(nodes)) < len(nodes):
            raise RError("name at least one node, and each only once")
        return self._given_states(nodes, self._admitted(clauses_of(given)))

    def _given_states(self, nodes: tuple[str, ...], admitted: dict[str, list[int]]) -> Array:
        fixed: dict[str | None, Any] = {
            n: s[0] for n, s in admitted.items() if len(s) == 1 and n not in nodes
        }
        limited = tuple([node for node in admitted if node not in fixed])
        key = nodes, frozenset(fixed), limited
        if (recipe := self._recipes.get(key)) is None:
            if len(self._recipes) >= _MOST_PLANS:
                self._recipes.clear()
            recipe = self._recipes[key] = self._recipe(*key)
        fixed[None] = slice(None)
        factors = [
            chances if axes is None else chances[tuple(map(fixed.__getitem__, axes))]
            for chances, axes in recipe.factors
        ]
        for node in limited:
            factors.append(np.zeros(len(self._tables[node].states)))
            factors[-1][admitted[node]] = 1
        masses = elimination.eliminate(recipe.steps, factors)
        if not (total := masses.sum()):
            raise RError(IMPOSSIBLE)
        posterior: Array = masses / total
        return posterior

    def _recipe(
        self, nodes: tuple[str, ...], fixed: frozenset[Any], limited: tuple[str, ...]
    ) -> _Recipe:
        """Only the ancestors of the variables in a question bear on it."""
        relevant, factors, scopes = self.with_ancestors((*nodes, *fixed, *limited)), [], []
        for node in sorted(relevant, key=self._numbers.__getitem__):
            family, scope, axes = (*self._parents[node], node), self._scopes[node], None
            if not fixed.isdisjoint(family):
                axes = tuple([member if member in fixed else None for member in family])
                scope = tuple([v for v, axis in zip(scope, axes, strict=True) if axis is None])
            factors.append((self._tables[node].chances, axes))
            scopes.append(scope)
        scopes += [(self._numbers[node],) for node in limited]
        kept = tuple([self._numbers[node] for node in nodes])
        return _Recipe(factors, elimination.plan(scopes, self._sizes, kept, self._order).steps)


@exact_probability.register
def _net_probability(model: BayesNet, event: Event, given: Event, max_paths: int) -> float:
    if all(name for name, _ in clauses_of([event, given])):
        return model.probability(event, given)
    return exact_probability(lambda: model(), event, given, max_paths)
