"""A local search over MAGs from guided BOSS's DAG, which asks of each edge whether a hidden cause does as well.

A DAG covers for a hidden cause of x and y by joining the causes of x to y. So each edge in turn is made `<->`, and
whichever edges around it that leaves idle are removed. FCIT (Ramsey, Andrews and Spirtes 2025) starts in the same way,
and decides by tests where this decides by the score.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np

from tetrad_oct.graphs.classes.districts import confounding, district
from tetrad_oct.graphs.classes.repair import class_of
from tetrad_oct.graphs.edge_sets import EdgeSets, reachable
from tetrad_oct.graphs.marks import ARROW, NONE, TAIL, Marks, directed
from tetrad_oct.search.catalogue.entries import CLAIM_PRICE
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.guided import Guided
from tetrad_oct.search.own.m3hc import maximal

_PASSES = 3
_LARGEST_DISTRICT = 6

Change = tuple[int, int, int, int]
"""Two nodes, and the mark to put at each."""


def search(guided: Guided, config: Config) -> Marks:
    """The PAG of the MAG that the search ends with."""
    mag, view = _Mag(guided, config), guided.view
    for _ in range(_PASSES):
        claimed = directed(class_of(mag.graph, True, *view.knowledge()))
        arcs = [(x, y) for y in mag.graph.nodes for x in sorted(mag.graph.parents(y))]
        if not sum(mag.try_hidden_cause(x, y, 2 * CLAIM_PRICE * claimed[x, y]) for x, y in arcs):
            break
    return class_of(EdgeSets.of(maximal(mag.graph.to_marks())), True, None, None)


class _Mag:
    def __init__(self, guided: Guided, config: Config) -> None:
        self.graph = EdgeSets.of(guided.finished(config))
        self._objective = objective = guided.proposal(config)[0]
        self._local = cache(objective.local)
        self._price = cache(lambda a, b: float(objective.prices(np.array([a]), np.array([b]))[0]))

    def try_hidden_cause(self, x: int, y: int, bonus: float) -> bool:
        """Makes x --> y a `<->` and removes what that leaves idle, if the score with the bonus rises."""
        graph = self.graph
        if x not in graph.parents(y) or not (bonus or graph.adjacent[x] & graph.adjacent[y]):
            return False
        hidden = (x, y, ARROW, ARROW)
        # A path from x to y through a common neighbour forbids the `<->` until that neighbour is turned.
        turned = [[hidden, *changes] for changes in self._removals(x, y) if changes[0][0] in graph.children(x)]
        for first in [[hidden], *turned]:
            undo: list[Change] = []
            gain = self._change(first, undo, -np.inf)
            for changes in self._removals(x, y) if undo else ():
                gain += self._change(changes, undo, 0)
            if undo and gain + bonus > 1e-6 and (bonus or len(undo) > 1):
                return True
            self._apply(undo[::-1])
        return False

    def _removals(self, x: int, y: int) -> Iterator[list[Change]]:
        """For each common neighbour, the removal of its edge to one end, with its other edge pointing at the other."""
        graph = self.graph
        for other in sorted(graph.adjacent[x] & graph.adjacent[y]):
            for kept, lost in ((x, y), (y, x)):
                for at_other in (TAIL, ARROW):
                    if {x, y} <= graph.adjacent[other] and other in graph.into[lost]:
                        yield [(other, lost, NONE, NONE), (other, kept, at_other, ARROW)]

    def _change(self, changes: list[Change], undo: list[Change], least: float) -> float:
        """Makes the changes if they are legal and gain more than `least`, and notes how to undo them."""
        allowed, required = self._objective.allowed, self._objective.required
        for a, b, at_a, _ in changes:
            if required is not None and (required[a, b] or required[b, a]):
                return 0.0
            if at_a == TAIL and allowed is not None and not allowed[a, b]:
                return 0.0
        graph, nodes = self.graph, {node for change in changes for node in change[:2]}
        back = [(a, b, graph.mark(b, a), graph.mark(a, b)) for a, b, _, _ in changes]
        before = self._score(nodes)
        self._apply(changes)
        gain = self._score(nodes) - before if self._is_ancestral(nodes) else -np.inf
        if gain > least:
            undo += back
            return gain
        self._apply(back)
        return 0.0

    def _apply(self, changes: list[Change]) -> None:
        for a, b, at_a, at_b in changes:
            if at_a == NONE:
                self.graph.remove(a, b)
            else:
                self.graph.set_mark(b, a, at_a)
                self.graph.set_mark(a, b, at_b)

    def _is_ancestral(self, changed: set[int]) -> bool:
        graph = self.graph
        below = reachable(changed, graph.children)
        for node in changed | {node for node in below if graph.bidirected(node)}:
            above = reachable(graph.parents(node), graph.parents)
            if node in above or above & graph.bidirected(node):
                return False
        return True

    def _score(self, nodes: set[int]) -> float:
        """The part of the score that belongs to these nodes' districts."""
        graph, total = self.graph, 0.0
        for members in {tuple(sorted(district(graph, node))) for node in nodes}:
            if len(members) > _LARGEST_DISTRICT:
                return -np.inf
            for node in members:
                total += self._local(node, tuple(graph.parents(node)))
                total -= sum(self._price(other, node) / (1 + (node in graph.into[other])) for other in graph.into[node])
            if len(members) > 1:
                ways = (confounding(graph, order).items() for order in (members, members[::-1]))
                total += max(sum(times * self._local(*factor) for factor, times in way) for way in ways)
        return total
