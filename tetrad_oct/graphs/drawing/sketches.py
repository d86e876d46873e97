"""What a picture shows: its boxes, and a line for each edge with what is known about it."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from tetrad_oct.errors import InputError, whole_number
from tetrad_oct.graphs.drawing.claims import FIRM, Claim, read_claims
from tetrad_oct.graphs.marks import Name
from tetrad_oct.graphs.structure import Structure

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Line:
    """An edge between the boxes at the positions a and b."""

    a: int
    mark: str
    b: int
    weight: float | None = None
    """From 0 to 1, if known."""
    dashed: bool = False
    hollow: bool = False
    redirected: bool = False
    """Whether the evidence adds a firm arrowhead at b."""
    sign: int = 0
    lags: tuple[int, ...] = ()
    """By how many steps a precedes b, in a picture that draws each variable once."""


@dataclass(frozen=True)
class Sketch:
    """The boxes and lines of a picture, and the sentences of its legend."""

    nodes: list[Name]
    lines: list[Line]
    unmeasured: set[Name]
    selected: set[Name]
    legend: list[str]


def sketch(
    graph: Structure,
    confidence: Mapping[tuple[Name, Name], float] | None,
    evidence: pd.DataFrame | None,
    lags: Mapping[Name, tuple[Name, int]] | None,
    measure: str = "probability",
) -> Sketch:
    """The sketch of a graph, for the arguments of `Graph.plot`. `measure` is the legend's word for the evidence."""
    nodes, lines = graph.nodes, [Line(graph.index(a), mark, graph.index(b)) for a, mark, b in graph.edges()]
    if confidence is not None and evidence is not None:
        raise InputError("Both confidence and evidence set the weight of an edge. Pass one of them.")
    if confidence is not None:
        lines = _with_confidence(graph, lines, confidence)
    if evidence is not None:
        lines = _with_evidence(graph, evidence)
    if lags is not None:
        nodes, lines = _folded(graph, lines, lags)
    legend = [] if evidence is None else _legend(lines, measure)
    legend += [] if lags is None else ["Lag: the steps between the two; none means the same step"]
    return Sketch(nodes, lines, set(graph.unmeasured), set(graph.selected), legend)


def _legend(lines: list[Line], measure: str) -> list[str]:
    """A sentence for each kind of evidence that the lines show."""
    sentences = {
        "dashed": f"Dashed line: the edge is doubtful ({measure} below {FIRM})",
        "hollow": f"Hollow arrowhead: the edge or its direction is doubtful ({measure} below {FIRM})",
        "redirected": "Double arrowhead: a firm direction that the graph leaves open, or opposes",
        "sign": "+ the two rise together; − one falls as the other rises",
    }
    return [sentence for look, sentence in sentences.items() if any(getattr(line, look) for line in lines)]


def _with_confidence(graph: Structure, lines: list[Line], confidence: Mapping[tuple[Name, Name], float]) -> list[Line]:
    shares: dict[frozenset[int], float] = {}
    for pair, share in confidence.items():
        if not (isinstance(pair, tuple) and len(pair) == 2 and 0 <= share <= 1):
            raise InputError(f"Confidence maps a pair of names to a share from 0 to 1, not {pair!r} to {share}.")
        shares[frozenset(map(graph.index, pair))] = share
    found = (shares.get(frozenset((line.a, line.b))) for line in lines)
    return [
        line if share is None else replace(line, weight=share, dashed=share < 0.5)
        for line, share in zip(lines, found, strict=True)
    ]


def _with_evidence(graph: Structure, evidence: pd.DataFrame) -> list[Line]:
    claims = {(graph.index(claim.a), graph.index(claim.b)): claim for claim in read_claims(evidence)}

    def judged(a: Name, mark: str, b: Name) -> Line:
        pair = graph.index(a), graph.index(b)
        found = claims.get(pair) or claims.get(pair[::-1], Claim(b, a)).reversed()
        claim = replace(found, mark=mark).from_firm_cause()
        weight = None if math.isnan(claim.edge) else claim.edge
        looks = claim.is_doubtful, claim.is_hollow, claim.is_redirected, claim.sign
        return Line(graph.index(claim.a), claim.mark, graph.index(claim.b), weight, *looks)

    return [judged(*edge) for edge in graph.edges()]


def _folded(
    graph: Structure, lines: list[Line], lags: Mapping[Name, tuple[Name, int]]
) -> tuple[list[Name], list[Line]]:
    """Each variable once, and the edges that reach the present step. Those that differ only in lag share a line."""
    origins = [(name, 0) for name in graph.nodes]
    for name, origin in lags.items():
        if not (isinstance(origin, tuple | list) and len(origin) == 2 and isinstance(origin[0], Name)):
            raise InputError(f"lags maps a node to its variable and lag, as 'x:1' to ('x', 1), not to {origin!r}.")
        origins[graph.index(name)] = origin[0], whole_number("A lag", origin[1], 0)
    place = {variable: i for i, variable in enumerate(dict.fromkeys(variable for variable, _ in origins))}
    alike = defaultdict(list)
    for line in lines:
        (a, lag_a), (b, lag_b) = origins[line.a], origins[line.b]
        # Edges within the past repeat these, or only make up for the steps before the oldest.
        if min(lag_a, lag_b) == 0:
            if lag_b > lag_a and line.mark in ("---", "<->", "o-o"):
                a, b, lag_a, lag_b = b, a, lag_b, lag_a
            key = replace(line, a=place[a], b=place[b], weight=None), lag_a == lag_b
            alike[key].append((lag_a - lag_b, line.weight))
    folded = []
    for (line, _), found in alike.items():
        weight = min((weight for _, weight in found if weight is not None), default=None)
        folded.append(replace(line, weight=weight, lags=tuple(sorted(lag for lag, _ in found))))
    return list(place), folded
