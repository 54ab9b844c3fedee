"""A node's conditional probabilities, from the ways in which users write them."""

import inspect
import itertools
import math
import numbers
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rtwin.core.arrays import Doubles, RArray
from rtwin.core.conditions import RError
from rtwin.core.vectors import as_array, coerce

MOST_CELLS = 2**25
_MOST_ROWS = 2**20
# Published tables round their entries, as in 0.3333333.
_TOLERANCE = 1e-6


class Table(NamedTuple):
    """``chances`` has an axis for each parent, and last the node's own."""

    states: tuple[Hashable, ...]
    labels: tuple[str, ...]
    chances: Doubles


def label_of(state: Hashable) -> str:
    """A state as R would write it."""
    is_number = isinstance(state, numbers.Real | np.bool_)
    return str(coerce(as_array(state), "character")[0] if is_number else state)


def in_natural_order(states: Iterable[Any]) -> tuple[Hashable, ...]:
    """Distinct states as Python's own values: numbers by size, and others as they came."""
    distinct = list(dict.fromkeys(s.item() if isinstance(s, np.generic) else s for s in states))
    if all(isinstance(state, bool) for state in distinct):
        return False, True
    return tuple(
        sorted(distinct) if all(isinstance(s, numbers.Real) for s in distinct) else distinct
    )


def implied_parents(definition: Any, nodes: Iterable[str]) -> tuple[str, ...]:
    """The parents that a function's parameters, or an array's axes, name."""
    if isinstance(definition, RArray) and definition.axis_names:
        return definition.axis_names[1:]
    if not callable(definition):
        return ()
    spellings = {node.replace(".", "_"): node for node in nodes} | {node: node for node in nodes}
    parameters = inspect.signature(definition).parameters.values()
    return tuple(spellings.get(p.name, p.name) for p in parameters if p.default is p.empty)


def _entry(table: Any, key: tuple[Hashable, ...]) -> Any:
    """The row of a mapping that is keyed by tuples of the parents' states, or nested."""
    if isinstance(table, Mapping) and key in table:
        return table[key]
    for state in key:
        if not isinstance(table, Mapping) or state not in table:
            return None
        table = table[state]
    return table


def _distribution(row: Any, where: str) -> Mapping[Hashable, float]:
    if isinstance(row, RArray) and row.names is not None:
        row = dict(zip(row.names.tolist(), row.tolist(), strict=True))
    if isinstance(row, numbers.Real | np.bool_):
        if not 0 <= float(row) <= 1:
            raise RError(
                f"{where} is {row}, not a probability; for a sure value write {{{row}: 1}}"
            )
        return {False: 1 - float(row), True: float(row)}
    if isinstance(row, Mapping) and all(isinstance(p, numbers.Real) for p in row.values()):
        return row
    if row is None:
        raise RError(f"{where} is missing")
    raise RError(f"{where} must be a probability, or a dict from states to probabilities")


def _where(node: str, parents: Iterable[str], key: Sequence[Hashable]) -> str:
    given = ", ".join(f"{parent} = {state!r}" for parent, state in zip(parents, key, strict=True))
    return f"the table of {node!r}" + (f" given {given}" if given else "")


def _from_rows(
    node: str, definition: Any, parents: dict[str, Table]
) -> tuple[tuple[Hashable, ...], Doubles]:
    shape = [len(table.states) for table in parents.values()]
    if math.prod(shape) > _MOST_ROWS:
        raise RError(f"the table of {node!r} would have more than {_MOST_ROWS} rows")
    rows = []
    for key in itertools.product(*[table.states for table in parents.values()]):
        row = definition(*key) if callable(definition) else _entry(definition, key)
        rows.append(_distribution(row, _where(node, parents, key)))
    states = in_natural_order(state for row in rows for state in row)
    if len(rows) * len(states) > MOST_CELLS:
        raise RError(f"the table of {node!r} would have more than {MOST_CELLS} cells")
    chances = np.array([[row.get(state, 0) for state in states] for row in rows], float)
    return states, chances.reshape(*shape, len(states))


def _from_array(
    node: str, array: RArray, parents: dict[str, Table]
) -> tuple[tuple[Hashable, ...], Doubles]:
    """bnlearn's layout: the first axis is the node's own."""
    axes = list(array.axis_names[1:] if array.axis_names and all(array.axis_names) else parents)
    dimnames: list[list[str]] = [
        [] if names is None else names.tolist() for names in array.dimnames or ()
    ]
    if sorted(axes) != sorted(parents) or len(dimnames) != len(axes) + 1 or not dimnames[0]:
        raise RError(f"the table of {node!r} needs named states, and then an axis for each parent")
    chances = np.array(array, float)
    for axis, parent in enumerate(axes, 1):
        labels = parents[parent].labels
        if sorted(dimnames[axis] or labels) != sorted(labels) or array.shape[axis] != len(labels):
            raise RError(f"the table of {node!r} must list {', '.join(labels)} for {parent!r}")
        chances = chances.take([(dimnames[axis] or labels).index(s) for s in labels], axis)
    chances = chances.transpose(*[axes.index(parent) + 1 for parent in parents], 0)
    is_logical = sorted(dimnames[0]) == ["FALSE", "TRUE"]
    return tuple(name == "TRUE" if is_logical else name for name in dimnames[0]), chances


def checked_table(node: str, definition: Any, parents: dict[str, Table]) -> Table:
    """A node's table, each row of which sums to 1."""
    read = _from_array if isinstance(definition, RArray) else _from_rows
    states, chances = read(node, definition, parents)
    totals = chances.sum(axis=-1, keepdims=True)
    faults = ~((np.abs(totals - 1) <= _TOLERANCE) & (chances >= 0).all(axis=-1, keepdims=True))
    if faults.any():
        row = tuple(np.argwhere(faults)[0])
        key = [table.states[i] for table, i in zip(parents.values(), row, strict=False)]
        is_whole = abs(totals[row] - 1) <= _TOLERANCE
        fault = "has a negative entry" if is_whole else f"sums to {totals[row]:.7g}, not 1"
        raise RError(f"{_where(node, parents, key)} {fault}")
    if len(set(states)) < len(states):
        raise RError(f"the table of {node!r} names a state twice")
    return Table(states, tuple(map(label_of, states)), np.ascontiguousarray(chances / totals))
