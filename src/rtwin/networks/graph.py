"""Directed acyclic graphs: relatives, d-separation and bnlearn's model string."""

import collections
import re
from collections.abc import Iterable, Mapping
from typing import Any

from rtwin.core.conditions import RError
from rtwin.core.levels import public
from rtwin.graphics.scatter import plot
from rtwin.networks.drawing import draw
from rtwin.networks.events import unknown_variable

Nodes = str | Iterable[str]


def as_names(nodes: Nodes) -> tuple[str, ...]:
    """One name, or several."""
    return (nodes,) if isinstance(nodes, str) else tuple(nodes)


def node_and_parents(text: str) -> tuple[str, tuple[str, ...]]:
    """The parts of ``C|A:B``."""
    node, bar, rest = map(str.strip, text.partition("|"))
    parents = tuple(map(str.strip, rest.split(":"))) if bar else ()
    if not node or not all(parents) or "|" in rest:
        raise RError(f"cannot read {text!r}: write a node as 'A', or with its parents as 'C|A:B'")
    return node, parents


def _parsed(model: str) -> dict[str, tuple[str, ...]]:
    if not re.fullmatch(r"\s*(\[[^\[\]]*\]\s*)+", model):
        raise RError(f"malformed model string {model!r}: write it as '[A][B][C|A:B]'")
    entries = [node_and_parents(text) for text in re.findall(r"\[(.*?)\]", model, re.DOTALL)]
    node, count = collections.Counter(node for node, _ in entries).most_common(1)[0]
    if count > 1:
        raise RError(f"the node {node!r} appears more than once in the model string")
    return dict(entries)


class OpenPath(tuple[str, ...]):
    """The nodes along a path, which prints with its arrows."""

    text = ""

    def __repr__(self) -> str:
        return self.text


@public("own")
class Dag:
    """A directed acyclic graph, from a model string, ``"[A][B][C|A:B]"``, or a dict of parents.

    ``nodes`` lists parents before their children, and ``graph`` is a frozen networkx DiGraph.
    """

    def __init__(self, structure: str | Mapping[str, Nodes]) -> None:
        import networkx as nx

        given = _parsed(structure) if isinstance(structure, str) else structure
        self._parents = {node: as_names(parents) for node, parents in given.items()}
        self.graph: Any = nx.DiGraph()
        self.graph.add_nodes_from(self._parents)
        for node, parents in self._parents.items():
            if unknown := [parent for parent in parents if parent not in self._parents]:
                raise RError(f"the parent {unknown[0]!r} of {node!r} is not a node")
            if len(set(parents)) < len(parents):
                raise RError(f"the node {node!r} lists a parent twice")
            self.graph.add_edges_from((parent, node) for parent in parents)
        if not nx.is_directed_acyclic_graph(nx.freeze(self.graph)):
            cycle = [node for node, _ in nx.find_cycle(self.graph)]
            raise RError(f"the graph has a cycle: {' -> '.join([*cycle, cycle[0]])}")
        declared = {node: place for place, node in enumerate(self._parents)}
        self.nodes: tuple[str, ...] = tuple(
            nx.lexicographical_topological_sort(self.graph, declared.get)
        )

    def _known(self, nodes: Nodes) -> tuple[str, ...]:
        names = as_names(nodes)
        for name in names:
            if name not in self._parents:
                raise unknown_variable(name, self.nodes)
        return names

    def _in_order(self, members: Any) -> list[str]:
        return [node for node in self.nodes if node in members]

    @property
    def arcs(self) -> list[tuple[str, str]]:
        """Each arrow, as (parent, child)."""
        return [(parent, node) for node in self.nodes for parent in self._parents[node]]

    def parents(self, node: str) -> list[str]:
        """The nodes with an arrow to this one."""
        return list(self._parents[self._known(node)[0]])

    def children(self, node: str) -> list[str]:
        """The nodes with an arrow from this one."""
        return self._in_order(self.graph.succ[self._known(node)[0]])

    def ancestors(self, node: str) -> list[str]:
        """The nodes from which arrows lead to this one."""
        import networkx as nx

        return self._in_order(nx.ancestors(self.graph, *self._known(node)))

    def descendants(self, node: str) -> list[str]:
        """The nodes to which arrows lead from this one."""
        import networkx as nx

        return self._in_order(nx.descendants(self.graph, *self._known(node)))

    def markov_blanket(self, node: str) -> list[str]:
        """The parents, the children and their other parents: given these, no other node matters."""
        families = [(child, *self._parents[child]) for child in (node, *self.children(node))]
        return self._in_order(set().union(*families) - {node})

    def with_ancestors(self, nodes: Nodes) -> set[str]:
        """These nodes and all their ancestors."""
        pending = list(self._known(nodes))
        found = set(pending)
        for node in pending:
            for parent in self._parents[node]:
                if parent not in found:
                    found.add(parent)
                    pending.append(parent)
        return found

    def open_path(self, x: Nodes, y: Nodes, given: Nodes = ()) -> OpenPath | None:
        """A shortest path from ``x`` to ``y`` that ``given`` does not block, or None.

        Koller and Friedman (2009), Probabilistic Graphical Models, algorithm 3.1.
        """
        sources, goals, seen = self._known(x), set(self._known(y)), set(self._known(given))
        if shared := (set(sources) & (goals | seen)) | (goals & seen):
            raise RError(f"{min(shared)!r} is in more than one of x, y and given")
        opens_collider = self.with_ancestors(seen)
        # A step is a node, and whether it was reached along an arrow into it.
        came_from: dict[tuple[str, bool], Any] = {(node, False): None for node in sources}
        steps = list(came_from)
        for step in steps:
            node, is_entered = step
            if node in goals:
                return self._path_to(step, came_from)
            onward = [] if node in seen else [(child, True) for child in self.graph.succ[node]]
            if node in opens_collider if is_entered else node not in seen:
                onward += [(parent, False) for parent in self._parents[node]]
            for following in onward:
                if following not in came_from:
                    came_from[following] = step
                    steps.append(following)
        return None

    @staticmethod
    def _path_to(last: tuple[str, bool], came_from: dict[tuple[str, bool], Any]) -> OpenPath:
        steps = [last]
        while came_from[steps[-1]]:
            steps.append(came_from[steps[-1]])
        (first, _), *rest = steps[::-1]
        path = OpenPath((first, *(node for node, _ in rest)))
        path.text = first + "".join(f" {'->' if into else '<-'} {node}" for node, into in rest)
        return path

    def d_separated(self, x: Nodes, y: Nodes, given: Nodes = ()) -> bool:
        """Whether the graph makes ``x`` and ``y`` independent once ``given`` are known."""
        return self.open_path(x, y, given) is None

    def model_string(self) -> str:
        """The graph in bnlearn's notation."""
        for node in self.nodes:
            if re.search(r"[\[\]|:]|^\s|\s$", node):
                raise RError(f"the name {node!r} cannot be written in a model string")
        return self._notation()

    def _notation(self) -> str:
        families = ((node, ":".join(self._parents[node])) for node in self.nodes)
        return "".join(f"[{node}|{rest}]" if rest else f"[{node}]" for node, rest in families)

    def __repr__(self) -> str:
        return f"{type(self).__name__} {self._notation()}"


@plot.register
def _plot_graph(x: Dag, main: str | None = None, highlight: Nodes = ()) -> None:
    draw(x.graph, x.nodes, main, x._known(highlight))
