"""The plausible graphs that differ from a run's winner, and call for another adjustment."""

from collections.abc import Iterator
from dataclasses import replace

from tetrad_oct.effects.doubts import Doubts
from tetrad_oct.graphs.classes.boundaries import member
from tetrad_oct.graphs.edge_sets import EdgeSets, reachable
from tetrad_oct.graphs.graph import Adjustment, Graph
from tetrad_oct.graphs.marks import ENDS, NONE, Edge

_PLAUSIBLE = 0.05
_MOST_TRIED = 100


def with_reversals(doubts: Doubts, answers: list[Adjustment]) -> list[Adjustment]:
    """The answers of the winner's class, and the opposite one if that takes only arrows in doubt to be reversed."""
    graph, x, y = doubts.graph, doubts.x, doubts.y
    if graph.latent or len({answer.zero for answer in answers}) > 1 or not (steps := doubts.doubtful_steps()):
        return answers
    onward: tuple[Edge, ...] = ((steps[0][0], "-->", steps[0][1]),)
    back: tuple[Edge, ...] = tuple((b, "-->", a) for a, b in steps)
    if not answers[0].zero:
        zero = Adjustment(False, None, f"{x} then cannot cause {y}", zero=True, assumes=back)
        return [*(replace(answer, assumes=answer.assumes or onward) for answer in answers), zero]
    if y not in graph.possible_ancestors(x):
        return answers  # The effect is estimated in any case.
    causes = (doubts.likely_causes(x) | doubts.likely_causes(y)) & doubts.unaffected
    names = tuple(name for name in graph.nodes if name in causes)
    return [replace(answers[0], assumes=back), Adjustment(True, names, f"{x} then may cause {y}", assumes=onward)]


def rivals(doubts: Doubts, own: Adjustment) -> Iterator[tuple[Adjustment, float]]:
    """Each other answer that a change of one edge leads to, with the probability of that change, likeliest first."""
    graph = doubts.graph
    marks = member(graph.marks, graph.latent)
    if marks is None or any(mark == "---" for _, mark, _ in Graph(graph.nodes, marks).edges()):
        return
    x, y, edges = graph.index(doubts.x), graph.index(doubts.y), EdgeSets.of(marks)
    # Only a change at the start or the end of a causal path, or along one, alters the efficient set.
    near = reachable([x], edges.children) & reachable([y], edges.parents) | {x, y}
    changes: list[tuple[float, Edge]] = []
    for claim in doubts.claims:
        if {graph.index(claim.a), graph.index(claim.b)} & near:
            changes += [
                (1 - claim.edge, (claim.a, "", claim.b)),
                (claim.edge * claim.forward, (claim.a, "-->", claim.b)),
                (claim.edge * claim.backward, (claim.b, "-->", claim.a)),
                (claim.edge * claim.hidden * graph.latent, (claim.a, "<->", claim.b)),
            ]
    seen, tried = {_gist(own)}, 0
    for chance, (a, mark, b) in sorted(changes, key=lambda change: -change[0]):
        u, v, ends = graph.index(a), graph.index(b), ENDS.get(mark, (NONE, NONE))
        if (marks[v, u], marks[u, v]) == ends:
            continue
        if chance < _PLAUSIBLE or (tried := tried + 1) > _MOST_TRIED:
            return
        changed = marks.copy()
        changed[v, u], changed[u, v] = ends
        if EdgeSets.of(changed).causal_order() is None:
            continue
        answer = Graph(graph.nodes, changed, kind="admg").adjustment_set(doubts.x, doubts.y, efficient=True)
        if _gist(answer) not in seen:
            seen.add(_gist(answer))
            yield replace(answer, assumes=((a, mark, b),)), chance


def _gist(answer: Adjustment) -> object:
    return "zero" if answer.zero else answer.variables
