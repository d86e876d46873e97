"""What a run's probabilities and the user's knowledge add to its winning graph."""

from collections import defaultdict
from functools import cached_property

import numpy as np
import pandas as pd

from tetrad_oct.graphs.drawing.claims import Claim, read_claims
from tetrad_oct.graphs.edge_sets import EdgeSets, reachable
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.graphs.marks import TAIL, Edge, Name
from tetrad_oct.knowledge.constraints import Constraints

_POSSIBLE, _LIKELY = 0.1, 0.2
"""The probabilities from which an arrow must be allowed for, and from which it is evidence of confounding."""


class Doubts:
    """Which variables may cause, and may be caused by, the treatment x and the outcome y."""

    def __init__(self, graph: Graph, edges: pd.DataFrame, constraints: Constraints, x: Name, y: Name) -> None:
        self.graph, self.x, self.y = graph, x, y
        self._constraints, self._edges = constraints, EdgeSets.of(graph.marks)
        self._forbidden, required = constraints.matrices(len(graph.nodes))
        self._is_known = self._forbidden.T | required
        self.claims: list[Claim] = read_claims(edges) if "p_edge" in edges else []
        self._by_pair = {(each.a, each.b): each for claim in self.claims for each in (claim, claim.reversed())}

    def chance(self, edges: tuple[Edge, ...]) -> float | None:
        """The probability that all these edges point as they are written, given that they are there."""
        if not edges or any((a, b) not in self._by_pair for a, _, b in edges):
            return None
        return float(np.prod([self._by_pair[a, b].forward for a, _, b in edges]))

    def likely_causes(self, name: Name) -> set[Name]:
        """The variables whose arrow into this one is in the graph, or only just missed it."""
        listed = (a for (a, b), claim in self._by_pair.items() if b == name and claim.edge * claim.forward >= _LIKELY)
        return {*self.graph.parents(name), *listed}

    def doubtful_steps(self) -> list[tuple[Name, Name]]:
        """The edges of unsure direction, one of which any causal path from x to y must follow; the likeliest first.

        There are none if a path of firm arrows leads there, or if no reversal of unsure ones would make a path.
        """
        graph, nodes, loose = self.graph, self.graph.nodes, self._edges.copy()
        for (a, b), claim in self._by_pair.items():
            u, v = graph.index(a), graph.index(b)
            if v in loose.children(u) and claim.backward >= _POSSIBLE and not self._is_known[u, v]:
                loose.set_mark(u, v, TAIL)
        sure = reachable([graph.index(self.x)], loose.children)
        if graph.index(self.y) in sure:
            return []
        upstream = reachable([graph.index(self.y)], lambda v: loose.possible_parents(v) - sure)
        steps = [(nodes[u], nodes[v]) for u in sorted(sure) for v in sorted(loose.undirected(u) & upstream)]
        return sorted(steps, key=lambda step: -(self.chance(((step[0], "-->", step[1]),)) or 0))

    @cached_property
    def earlier(self) -> set[Name]:
        """The variables that the knowledge keeps the treatment from causing."""
        allowed = reachable([self.graph.index(self.x)], lambda v: set(np.flatnonzero(~self._forbidden[v]).tolist()))
        return set(self.graph.nodes) - self._names(allowed) | self._tiers_beside(-1)

    @cached_property
    def later(self) -> set[Name]:
        """The variables in a tier after the treatment's."""
        return self._tiers_beside(1)

    @cached_property
    def unaffected(self) -> set[Name]:
        """The variables that neither the treatment nor the outcome causes in any plausible graph."""
        graph, edges = self.graph, self._edges
        x, y = graph.index(self.x), graph.index(self.y)
        onward = defaultdict(set, {v: edges.possible_children(v) for v in edges.nodes})
        for (a, b), claim in self._by_pair.items():
            u, v = graph.index(a), graph.index(b)
            if claim.forward * (1 if v in edges.adjacent[u] else claim.edge) >= _POSSIBLE:
                onward[u].add(v)
        # An arrow into a firm cause of the treatment would close a cycle.
        firm = reachable([x], lambda v: edges.parents(v) - onward[v]) - reachable([y], edges.children)
        safe = firm | set(map(graph.index, self.earlier))
        affected = reachable([x, y], lambda v: onward[v] - safe)
        return set(graph.nodes) - self._names(affected) - self.later

    def without_later(self, names: tuple[Name, ...]) -> tuple[Name, ...]:
        """An adjustment set with each variable that comes after the treatment replaced by its causes.

        Such a variable is in the set only since the graph has no path to it from the treatment, which may be a miss.
        """
        later = set(map(self.graph.index, self.later))
        found = reachable(
            map(self.graph.index, names), lambda v: self._edges.possible_parents(v) if v in later else set()
        )
        kept = self._names(found - later) - {self.x, self.y}
        return self.valid_or(kept, names)

    def valid_or(self, wanted: set[Name], otherwise: tuple[Name, ...]) -> tuple[Name, ...]:
        """The wanted set if the graph allows it."""
        if not self.graph.is_adjustment_set(self.x, self.y, wanted):
            return otherwise
        return tuple(name for name in self.graph.nodes if name in wanted)

    def _tiers_beside(self, side: int) -> set[Name]:
        tiers, x = self._constraints.tiers[::side], self.graph.index(self.x)
        own = next((place for place, tier in enumerate(tiers) if x in tier), len(tiers))
        return self._names({member for tier in tiers[own + 1 :] for member in tier})

    def _names(self, positions: set[int]) -> set[Name]:
        nodes = self.graph.nodes
        return {nodes[position] for position in positions}
