"""A graph as sets of neighbours, the form in which the algorithms of this package work."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from tetrad_oct.graphs.marks import ARROW, CIRCLE, TAIL, Marks, empty

Neighbours = Sequence[set[int]]
Step = tuple[int, int]


class EdgeSets:
    """Each list holds, for a node v, those of its neighbours u whose edge has a certain mark."""

    def __init__(self, size: int) -> None:
        self.nodes = range(size)
        self.adjacent: list[set[int]] = [set() for _ in self.nodes]
        self.into: list[set[int]] = [set() for _ in self.nodes]
        """u *-> v"""
        self.heads: list[set[int]] = [set() for _ in self.nodes]
        """u <-* v"""
        self._near_tails: list[set[int]] = [set() for _ in self.nodes]
        self._far_tails: list[set[int]] = [set() for _ in self.nodes]

    @classmethod
    def of(cls, marks: Marks) -> EdgeSets:
        """The graph of a matrix of marks."""
        graph = cls(len(marks))
        rows, columns = np.divmod(np.flatnonzero(marks != 0), max(len(marks), 1))
        for u, v, mark in zip(rows.tolist(), columns.tolist(), marks[rows, columns].tolist(), strict=True):
            graph.set_mark(u, v, mark)
        return graph

    def copy(self, new_nodes: int = 0) -> EdgeSets:
        """An independent copy, with some more nodes at the end if asked."""
        graph = EdgeSets(new_nodes)
        graph.nodes = range(len(self.nodes) + new_nodes)
        for name in ("adjacent", "into", "heads", "_near_tails", "_far_tails"):
            getattr(graph, name)[:0] = map(set.copy, getattr(self, name))
        return graph

    def to_marks(self) -> Marks:
        """The graph as a matrix of marks."""
        marks = empty(len(self.nodes))
        for u in self.nodes:
            for v in self.adjacent[u]:
                marks[u, v] = self.mark(u, v)
        return marks

    def mark(self, u: int, v: int) -> int:
        """The mark at v's end of the edge between u and v, which must exist."""
        return ARROW if u in self.into[v] else TAIL if u in self._near_tails[v] else CIRCLE

    def set_mark(self, u: int, v: int, mark: int) -> None:
        """Put `mark` at v's end of the edge between u and v, adding the edge if need be."""
        if v in self.adjacent[u]:
            self._clear_mark(u, v)
        else:
            self.adjacent[u].add(v)
            self.adjacent[v].add(u)
        if mark == ARROW:
            self.into[v].add(u)
            self.heads[u].add(v)
        elif mark == TAIL:
            self._near_tails[v].add(u)
            self._far_tails[u].add(v)

    def _clear_mark(self, u: int, v: int) -> None:
        self.into[v].discard(u)
        self.heads[u].discard(v)
        self._near_tails[v].discard(u)
        self._far_tails[u].discard(v)

    def direct(self, u: int, v: int) -> None:
        """Make the edge u --> v."""
        self.set_mark(u, v, ARROW)
        self.set_mark(v, u, TAIL)

    def remove(self, u: int, v: int) -> None:
        """Take away the edge between u and v."""
        for one, other in ((u, v), (v, u)):
            self._clear_mark(one, other)
            self.adjacent[one].discard(other)

    def edges(self) -> Iterator[tuple[int, int]]:
        """Each adjacent pair once, in order."""
        return ((u, v) for u in self.nodes for v in sorted(self.adjacent[u]) if u < v)

    def parents(self, v: int) -> set[int]:
        """The nodes u with u --> v."""
        return self.into[v] & self._far_tails[v]

    def children(self, v: int) -> set[int]:
        """The nodes u with v --> u."""
        return self.heads[v] & self._near_tails[v]

    def bidirected(self, v: int) -> set[int]:
        """The nodes u with u <-> v."""
        return self.into[v] & self.heads[v]

    def undirected(self, v: int) -> set[int]:
        """The nodes u with u --- v."""
        return self._near_tails[v] & self._far_tails[v]

    def circles(self, v: int) -> set[int]:
        """The neighbours whose edge has a circle at v."""
        return self.adjacent[v] - self.into[v] - self._near_tails[v]

    def possible_parents(self, v: int) -> set[int]:
        """The neighbours of v whose edge has no arrowhead at their end."""
        return self.adjacent[v] - self.heads[v]

    def possible_children(self, v: int) -> set[int]:
        """The neighbours of v whose edge has no arrowhead at v."""
        return self.adjacent[v] - self.into[v]

    def apart(self, v: int, others: set[int]) -> set[int]:
        """Those of `others` that are neither v nor adjacent to it."""
        return others - self.adjacent[v] - {v}

    def unshielded_into(self, v: int) -> list[int]:
        """The neighbours that take part in an unshielded collider at v."""
        into = self.into[v]
        return [u for u in into if len(into & self.adjacent[u]) < len(into) - 1]

    def causal_order(self) -> list[int] | None:
        """The nodes with parents before children, or None if there is a directed cycle."""
        return causal_order({v: self.parents(v) for v in self.nodes})

    def ancestors(self) -> list[set[int]]:
        """Per node, itself and every node with a directed path to it."""
        parents = [self.parents(v) for v in self.nodes]
        return [reachable([v], parents.__getitem__) for v in self.nodes]

    def uncovered_steps(self, first: Iterable[Step], onward: Callable[[int], set[int]]) -> list[Step]:
        """The steps of the walks that begin with a `first` step and shield no triple, the earliest first.

        Searching over steps instead of paths keeps this polynomial. In a legal graph, a possibly
        directed walk of this kind cannot meet itself, so it is a path.
        """
        steps = list(first)
        seen = set(steps)
        for u, v in steps:
            for w in self.apart(u, onward(v)):
                if (v, w) not in seen:
                    seen.add((v, w))
                    steps.append((v, w))
        return steps

    def uncovered_reach(self, start: int, onward: Callable[[int], set[int]]) -> list[int]:
        """`start` and the ends of uncovered paths from it, the nearest first. A shortest directed path is uncovered."""
        steps = self.uncovered_steps(((start, v) for v in onward(start)), onward)
        return list(dict.fromkeys([start, *(v for _, v in steps)]))


def causal_order(parents: Mapping[int, set[int]]) -> list[int] | None:
    """The nodes with parents before children, or None if there is a directed cycle."""
    try:
        return list(TopologicalSorter(parents).static_order())
    except CycleError:
        return None


def reachable(starts: Iterable[int], onward: Callable[[int], set[int]]) -> set[int]:
    """The `starts`, and every node that repeated steps lead to."""
    seen = set(starts)
    pending = list(seen)
    while pending:
        fresh = onward(pending.pop()) - seen
        seen |= fresh
        pending.extend(fresh)
    return seen
