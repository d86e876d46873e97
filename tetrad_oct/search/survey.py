"""What several different models say about each pair of columns, and what follows where none of them fits.

One model repeats its own bias in every resample. Agreement between models is the better evidence.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.graphs.edge_sets import EdgeSets, reachable
from tetrad_oct.models.kinds import Kind
from tetrad_oct.models.scaling import looks_gaussian, standardised

Pair = tuple[int, int]
Terms = Literal["linear", "smooth", "tables"]

_SHADOW = 0.2
"""An edge is a shadow if one other column explains all but this share of its dependence."""
_STEADY, _BRIDGE = 0.9, 5
"""A bridge is in this share of half-samples, and on its own gains this many times the tolerance."""
_LITTLE = 0.002
_PEEK = 5000


class Model(NamedTuple):
    terms: Terms
    ranks: bool = False


class Seen(NamedTuple):
    """What one model says about the pair (a, b)."""

    is_edge: float = 0
    gain: float = 0
    """In log likelihood per row, given the other parents, on all rows."""
    gain_alone: float = 0
    own_share: float = 0
    joined: float = 0
    into_b: float = 0
    into_a: float = 0
    out_of_a: float = 0
    out_of_b: float = 0
    """These five are the shares of half-samples with an edge, and with each arrowhead and tail."""

    def reversed(self) -> Seen:
        return Seen(*self[:5], self.into_a, self.into_b, self.out_of_b, self.out_of_a)


def models_for(values: Values, kinds: Sequence[Kind]) -> list[Model]:
    """The models that differ on this table."""
    numbers = [
        column[~np.isnan(column)] for column, kind in zip(values[:_PEEK].T, kinds, strict=True) if not kind.levels
    ]
    if not numbers:
        return [Model("tables"), Model("linear")]
    skewed = sum(not looks_gaussian(standardised(column)) for column in numbers if len(column))
    scales = (False, True) if skewed > len(numbers) / 25 else (False,)
    return [Model(terms, ranks) for terms in ("linear", "smooth") for ranks in scales]


class Survey:
    """The models' findings side by side."""

    def __init__(self, findings: Mapping[Model, Mapping[str, Any]]) -> None:
        self.models = list(findings)
        self._seen = {
            model: {(a, b): Seen(*rest) for a, b, *rest in found["pairs"]} for model, found in findings.items()
        }
        self.pairs: list[Pair] = sorted({pair for seen in self._seen.values() for pair in seen})
        self.flexible = [model for model in self.models if model.terms != "linear"]
        self.reach = dict(findings[max(model for model in self.models if model.terms == "linear")]["reach"])
        """How widely each column is correlated with the others."""

    def seen(self, a: int, b: int, models: Sequence[Model] | None = None) -> list[Seen]:
        found = [self._seen[model].get((min(a, b), max(a, b)), Seen()) for model in models or self.models]
        return found if a < b else [each.reversed() for each in found]

    def mean(self, a: int, b: int, models: Sequence[Model] | None = None) -> Seen:
        found = self.seen(a, b, models)
        return Seen(*(sum(each) / len(found) for each in zip(*found, strict=True)))

    @cached_property
    def shadow_share(self) -> float:
        """The share of edges that are shadows. Errors of measurement make many, among the effects of one cause."""
        edges = [seen for seen in self._seen[self.flexible[-1]].values() if seen.is_edge]
        return sum(seen.own_share < _SHADOW for seen in edges) / (len(edges) + 4)

    def agreed_gain(self, pair: Pair) -> float:
        """The geometric mean of the pair's gains under the flexible models, where one that lacks it gives little."""
        gains = [max(seen.gain * seen.is_edge, 0) + _LITTLE for seen in self.seen(*pair, self.flexible)]
        return math.prod(gains) ** (1 / len(gains)) - _LITTLE

    def beyond(self, tolerance: float) -> list[Pair]:
        """The pairs whose gain is more than misfit of this size per row can explain.

        The bar rises on a table with many shadows, and falls for a pair whose dependence is its own and that most
        half-samples join.
        """
        shadows, found = self.shadow_share, []
        for pair in self.pairs:
            own = max(seen.own_share for seen in self.seen(*pair, self.flexible))
            doubt = 2 * shadows - 3 * (own - _SHADOW) - 1.5 * (self.mean(*pair, self.flexible).joined - 0.7)
            found += [pair] * bool(self.agreed_gain(pair) > 1.2 * tolerance * math.exp(doubt))
        return found + self._bridges(found, tolerance)

    def _bridges(self, kept: list[Pair], tolerance: float) -> list[Pair]:
        """Steady and strong edges between parts that `kept` would call independent.

        An edge from one of two near twins gains little beside the other's, so both can fall short.
        """
        gains = {
            pair: max(seen.gain_alone * (seen.joined > _STEADY) for seen in self.seen(*pair, self.flexible))
            for pair in self.pairs
        }
        strong = [pair for pair in self.pairs if gains[pair] > _BRIDGE * tolerance]
        graph, bridges = EdgeSets(1 + max(map(max, self.pairs), default=0)), []
        for pair in kept:
            graph.direct(*pair)
        for a, b in sorted(strong, key=lambda pair: -gains[pair]):
            if b not in graph.adjacent[a] and b not in reachable([a], graph.adjacent.__getitem__):
                graph.direct(a, b)
                bridges.append((a, b))
        return bridges
