"""Tabu search over DAGs or ancestral graphs, one edge at a time.

Sets of nodes are the bits of an integer, which makes graphs cheap to copy, hash and compare.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tetrad_oct.arrays import Mask
from tetrad_oct.graphs.marks import ARROW, Marks, from_directed

TABU_LENGTH = 100
PATIENCE = 15
"""The search ends after this many moves in a row that do not beat the best graph so far."""
DECIMALS = 6
"""Scores are compared to this precision, so that rounding never chooses between equivalent graphs."""


class MixedGraph(NamedTuple):
    parents: tuple[int, ...]
    spouses: tuple[int, ...]
    """The other ends of each node's bidirected edges."""

    def marks(self) -> Marks:
        arcs, bidirected = np.zeros((2, len(self.parents), len(self.parents)), dtype=bool)
        for node, (parents, spouses) in enumerate(zip(self.parents, self.spouses, strict=True)):
            arcs[members(parents), node] = bidirected[members(spouses), node] = True
        marks = from_directed(arcs)
        marks[bidirected] = ARROW
        return marks

    def with_edge(self, x: int, y: int, into_x: bool, into_y: bool) -> MixedGraph:
        """A copy whose edge between x and y has these arrowheads; with neither, it has no such edge."""
        parents, spouses = list(self.parents), list(self.spouses)
        for node, other, head in ((x, y, into_x), (y, x, into_y)):
            parents[node] &= ~(1 << other)
            spouses[node] &= ~(1 << other)
            (spouses if into_x and into_y else parents)[node] |= head << other
        return MixedGraph(tuple(parents), tuple(spouses))

    def ancestors(self, node: int) -> int:
        """Includes the node itself only if it lies on a cycle."""
        return reachable(self.parents, node)

    def is_ancestral(self) -> bool:
        return not any(self.ancestors(node) & (spouses | 1 << node) for node, spouses in enumerate(self.spouses))


Gain = Callable[[MixedGraph, MixedGraph, int, int], float]
"""How much the score rises from one graph to another that differs only between the two nodes."""


@lru_cache(maxsize=1 << 14)
def members(nodes: int) -> tuple[int, ...]:
    found = []
    while nodes:
        found.append((nodes & -nodes).bit_length() - 1)
        nodes &= nodes - 1
    return tuple(found)


def reachable(steps: tuple[int, ...], start: int) -> int:
    """The nodes that one or more steps lead to from `start`."""
    reached, frontier = 0, steps[start]
    while frontier:
        node = frontier.bit_length() - 1
        reached |= 1 << node
        frontier = (frontier | steps[node]) & ~reached
    return reached


def tabu_search(
    skeleton: Mask, gain: Gain, forbidden: Mask | None, required: Mask | None, *, bidirected: bool
) -> MixedGraph:
    """The best graph found within `skeleton`, starting from the required edges, which stay."""
    forbidden = np.zeros_like(skeleton) if forbidden is None else forbidden
    required = np.zeros_like(skeleton) if required is None else required
    parents = tuple(sum(1 << node for node in np.flatnonzero(column).tolist()) for column in required.T)
    graph = best = MixedGraph(parents, (0,) * len(parents))
    edges = list(_allowed_edges(skeleton & ~required & ~required.T, forbidden, bidirected))
    recent = deque([graph], maxlen=TABU_LENGTH)
    behind, stalled = 0.0, 0
    while stalled < PATIENCE:
        chosen, chosen_gain = None, -np.inf
        for x, y, into_x, into_y in edges:
            candidate = graph.with_edge(x, y, into_x, into_y)
            if candidate == graph or candidate.ancestors(x) >> x & 1:
                continue
            if bidirected and not candidate.is_ancestral():
                continue
            rise = round(gain(graph, candidate, x, y), DECIMALS)
            if rise > chosen_gain and candidate not in recent:
                chosen, chosen_gain = candidate, rise
        if chosen is None:
            break
        graph = chosen
        recent.append(graph)
        behind, stalled = behind - chosen_gain, stalled + 1
        if behind < -PATIENCE * 10**-DECIMALS:
            best, behind, stalled = graph, 0.0, 0
    return best


def _allowed_edges(free: Mask, forbidden: Mask, bidirected: bool) -> Iterator[tuple[int, int, bool, bool]]:
    for x, y in np.argwhere(np.triu(free)).tolist():
        yield x, y, False, False
        if not forbidden[x, y]:
            yield x, y, False, True
        if not forbidden[y, x]:
            yield x, y, True, False
        if bidirected:
            yield x, y, True, True
