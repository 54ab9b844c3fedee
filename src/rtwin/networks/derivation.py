"""The Bayes net that a simulator describes, read off its exact joint distribution.

Each variable gets the fewest earlier variables that make the other earlier ones irrelevant: a
minimal I-map (Pearl 1988, Probabilistic Reasoning in Intelligent Systems, section 3.3).
"""

import itertools
import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np

from rtwin.core.arrays import Doubles, Integers
from rtwin.core.conditions import RError
from rtwin.networks.enumeration import Path, all_paths
from rtwin.networks.events import Model, named_values, without_arguments
from rtwin.networks.tables import in_natural_order

_SAME = 1e-9
_MOST_SUBSETS = 500


def _outcome(simulate: Callable[[], Any]) -> tuple[tuple[str, Hashable], ...]:
    items = []
    for name, value in named_values(simulate()).items():
        if isinstance(value, np.ndarray | list | dict | set):
            cells = np.ravel(np.asarray(value))
            if isinstance(value, dict | set) or cells.size != 1:
                raise RError(f"the variable {name!r} must be a single value to be a node")
            value = cells[0]
        if value != value:
            raise RError(f"the variable {name!r} can be missing, so it cannot be a node")
        items.append((name, value))
    return tuple(items)


class _Joint:
    """A row of state numbers for each distinct outcome, with its probability."""

    def __init__(self, codes: Integers, masses: Doubles) -> None:
        self.codes, rows = np.unique(codes, axis=0, return_inverse=True)
        self.masses = np.bincount(rows.ravel(), masses)

    def _totals(self, variables: Sequence[int]) -> Doubles:
        """For each outcome, the probability of its states of these variables."""
        keys = np.zeros(len(self.codes), np.int64)
        for column in self.codes.T[list(variables)]:
            if keys.max() > 2**40:
                keys = np.unique(keys, return_inverse=True)[1]
            keys = keys * (column.max() + 1) + column
        groups = keys if keys.max() < 8 * keys.size else np.unique(keys, return_inverse=True)[1]
        return np.asarray(np.bincount(groups, self.masses), float)[groups]

    def conditional(self, variable: int, given: Sequence[int]) -> Doubles:
        """For each outcome, the probability of the variable's state given those of others."""
        return self._totals([*given, variable]) / self._totals(given)

    def parents(self, variable: int, earlier: Sequence[int]) -> list[int]:
        """The fewest earlier variables that tell as much about this one as they all do."""
        full = self.conditional(variable, earlier)

        def suffices(members: Sequence[int]) -> bool:
            return bool(np.allclose(self.conditional(variable, members), full, _SAME, 0))

        kept = list(earlier)
        for candidate in earlier:
            if suffices(rest := [member for member in kept if member != candidate]):
                kept = rest
        # Where some variables determine others, dropping one at a time can miss a smaller set.
        for size in range(1, len(kept)):
            if math.comb(len(earlier), size) > _MOST_SUBSETS:
                break
            if smaller := next(filter(suffices, itertools.combinations(earlier, size)), None):
                return list(smaller)
        return kept


def _order_of_decision(codes: Integers, paths: list[Path]) -> list[int]:
    """The variables by the last choice that can change them, which mostly is the code's order."""
    shared = np.array([path.shared + 1 for path in paths[1:]]).reshape(-1, 1)
    last = ((codes[1:] != codes[:-1]) * shared).max(axis=0, initial=0)
    return last.argsort(kind="stable").tolist()  # type: ignore[no-any-return]


def derived_definitions(
    model: Model, max_paths: int
) -> tuple[dict[str, list[str]], dict[str, Any]]:
    """The parents and the table of each variable that a simulator returns."""
    simulate = without_arguments(model)
    paths = [path for path in all_paths(lambda: _outcome(simulate), max_paths) if path.probability]
    outcomes = [dict(path.outcome) for path in paths]  # type: ignore[call-overload]
    names = list(outcomes[0])
    if not names or any(outcome.keys() != outcomes[0].keys() for outcome in outcomes):
        raise RError("the model must return the same variables on every run")
    states = [in_natural_order(outcome[name] for outcome in outcomes) for name in names]
    numbers = [{state: i for i, state in enumerate(own)} for own in states]
    codes = np.array(
        [[number[o[name]] for o in outcomes] for name, number in zip(names, numbers, strict=True)]
    ).T
    joint = _Joint(codes, np.array([path.probability for path in paths]))
    orders = dict.fromkeys((tuple(_order_of_decision(codes, paths)), tuple(range(len(names)))))
    graphs = [{v: joint.parents(v, order[:i]) for i, v in enumerate(order)} for order in orders]
    graph = min(graphs, key=lambda parents: sum(map(len, parents.values())))

    def table(variable: int) -> Callable[..., dict[Hashable, float]]:
        rows: dict[tuple[Hashable, ...], dict[Hashable, float]] = {}
        chances = joint.conditional(variable, graph[variable]).tolist()
        for outcome, chance in zip(joint.codes.tolist(), chances, strict=True):
            key = tuple(states[parent][outcome[parent]] for parent in graph[variable])
            rows.setdefault(key, {})[states[variable][outcome[variable]]] = chance
        # Any row will do for states of the parents that never occur together.
        unused = dict.fromkeys(states[variable], 1 / len(states[variable]))
        return lambda *key: rows.get(key, unused)

    structure = {names[v]: [names[parent] for parent in parents] for v, parents in graph.items()}
    return structure, {names[variable]: table(variable) for variable in graph}
