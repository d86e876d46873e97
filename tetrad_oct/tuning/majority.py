"""The graph on which the searches of bootstrap resamples agree."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from tetrad_oct.data.design.splits import resamples
from tetrad_oct.errors import SearchError
from tetrad_oct.graphs.marks import Marks, from_edge_list
from tetrad_oct.search.finishing import judged
from tetrad_oct.tasks.problem import Split
from tetrad_oct.tasks.searches import learned_fields
from tetrad_oct.tuning.candidates import Candidate, Learned
from tetrad_oct.tuning.proposing import Proposer


def bootstrapped(candidate: Candidate, proposer: Proposer, count: int, seed: int) -> tuple[Learned, list[Learned]]:
    """The majority graph of a candidate's configuration, and the graph of each resample where its search ended."""
    problem, config = proposer.runner.problem, candidate.config
    splits = [Split(rows) for rows in resamples(problem.table, count, seed)]
    outcomes = proposer.search("Bootstrapping", [config], splits)[config]
    if not (graphs := [Learned(**outcome.value) for outcome in outcomes if outcome.ok]):
        raise SearchError(f"{config.label} gave no graph on any resample: {outcomes[0].reason}.")
    found = judged(majority(graphs, candidate.graph.marks), config, problem.constraints_on(config), [])
    mends = [mend for graph in graphs for mend in graph.mends]
    return Learned(**learned_fields(found, list(dict.fromkeys(mends)))), graphs


def majority(graphs: Sequence[Learned], on_all_rows: Marks) -> Marks:
    """Each edge that at least half of the graphs have with the same marks, as in Tetrad's ensemble "Majority".

    Where two ways to mark an edge have half each, the graph on all rows has the casting vote.
    """
    votes: dict[tuple[int, int], Counter[tuple[int, int]]] = defaultdict(Counter)
    for a, b, at_a, at_b in (edge for graph in graphs for edge in graph.edges):
        votes[a, b][at_a, at_b] += 1
    edges = []
    for (a, b), counts in votes.items():
        most, _, ends = max((n, ends == (on_all_rows[b, a], on_all_rows[a, b]), ends) for ends, n in counts.items())
        edges += [(a, b, *ends)] * (2 * most >= len(graphs))
    return from_edge_list(len(on_all_rows), edges)
