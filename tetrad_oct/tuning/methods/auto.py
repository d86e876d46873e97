"""The default method: judge the graph that each configuration learns by the likelihood of held-out rows.

A Markov boundary cannot see direction, but a node's parents can. Each graph is charged for its edges, as it was
learned from the same rows and its every edge has fitted some of their noise. Where no model fits, every further edge
mends some misfit and predicts better, so there the winner gives way to its cautious form.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import takewhile
from statistics import NormalDist, median

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.graphs.marks import ARROW, TAIL
from tetrad_oct.running.outcome import Outcome, State
from tetrad_oct.search.catalogue.entries import CLAIM_PRICE
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.configs.presets import cautious
from tetrad_oct.search.prices import charge
from tetrad_oct.tuning.candidates import Candidate, Learned, standing
from tetrad_oct.tuning.members import Scored, best_members
from tetrad_oct.tuning.methods.method import Choice, Measures, Method
from tetrad_oct.tuning.misfit import Fit, judge_fit
from tetrad_oct.tuning.proposing import Proposer
from tetrad_oct.tuning.scoring import Scorer

HOPELESS = 1e-4
"""With shortcuts, a graph is dropped if the p-value of its gap to the leader is this small after two folds."""
WITHIN_NOISE = NormalDist().cdf(-0.5)
"""The p-value of a gap of half a standard error."""
TOLERANCES = {Fit.COARSE: 0.003, Fit.POOR: 0.01}
_FINALISTS = 3
_CLEAR_LEAD = 3.0
"""In log likelihood, the lead over its reverse at which the held-out rows settle an edge's direction."""


def measure(candidates: Sequence[Candidate], proposer: Proposer, scorer: Scorer) -> Measures:
    """Scores the candidates, has Tetrad finish the best proposals, and adds the winner's cautious form if need be."""
    if scorer.shortcuts and len(scorer.folds) > 2 and all(each.is_final for each in candidates):
        candidates = _without_hopeless(candidates, scorer)
    measures = _held_out(candidates, scorer)
    if not all(each.is_final for each in candidates):
        measures = _held_out(_with_finalists(measures, proposer), scorer)
    if not scorer.is_plain:
        return measures
    winner = measures.candidate(choose(measures).winner)
    fit = judge_fit(best_members({"": winner.graph}, scorer)[""], scorer)
    if fit in TOLERANCES and proposer.may_add:
        (added,) = proposer.candidates([cautious(winner.config, scorer.table, TOLERANCES[fit])])
        measures = replace(_held_out([*measures.candidates, added], scorer), cautious=added.config)
    return replace(measures, fit=fit)


def choose(measures: Measures) -> Choice:
    """The simplest of the graphs within noise of the best held-out score, unless a cautious form was called for."""
    score, p_value, claims = (measures.columns[name] for name in ("held_out_score", "p_value", "claims"))
    rivals = {each.config: each.graph for each in standing(measures.candidates) if each.config != measures.cautious}
    leader = max(rivals, key=score.__getitem__)
    by_score = sorted(rivals, key=lambda config: -round(score[config], 6))
    tied = list(takewhile(lambda config: p_value[config] > WITHIN_NOISE or score[config] == score[leader], by_score))

    def preference(config: Config) -> tuple:
        graph = rivals[config]
        # A class scores as its best member, so it ties with that DAG, which wins if most directions are clear.
        lead = _CLEAR_LEAD if graph.kind == "dag" else measures.columns["open_lead"][config]
        return len(graph.edges), claims[config], -round(score[config], 6), lead, not config.is_plain_tetrad

    winner = min((each for each in tied if claims[each] <= claims[leader]), key=preference)
    if measures.cautious in measures.eligible:
        return Choice(measures.cautious, [measures.cautious], _caution(winner, measures.fit), score)
    graphs, close = len({graph.key for graph in rivals.values()}), len({rivals[config].key for config in tied})
    if graphs == 1:
        explanation = "Every configuration that was completed with a legal graph found this same one."
    elif close == 1:
        explanation = f"Of the {graphs} different graphs found, this one predicts held-out rows best, beyond noise."
    else:
        explanation = (
            f"Of the {graphs} different graphs found, {close} predict held-out rows within noise of the best, and this "
            "is the simplest of those."
        )
    return Choice(winner, tied, explanation, score)


def _held_out(candidates: Sequence[Candidate], scorer: Scorer) -> Measures:
    """Each legal graph's held-out log likelihood less its charges, and a test of its gap to the leader."""
    judged = [each for each in candidates if each.state is State.OK or (each.found and not each.is_final)]
    graphs = {each.graph.key: each.graph for each in judged}
    scored = best_members(graphs, scorer) if scorer.predicts_all else _by_boundaries(graphs, scorer)
    claims = {key: _claims(graph) for key, graph in graphs.items()}
    charges = {key: _charge(graphs[key], scored[key], scorer) + CLAIM_PRICE * claims[key] for key in graphs}
    score = {key: float(scored[key].chunks.sum()) - charges[key] for key in graphs}
    leader = max((each.graph.key for each in standing(candidates)), key=score.__getitem__)
    alone = sum(scorer.likelihoods([(target, ()) for target in scorer.targets]).values(), np.zeros(1)).sum()
    cells = len(scorer.table.values) * len(scorer.targets)
    by_graph: dict[str, Mapping[str, float]] = {
        "held_out_score": {key: score[key] - score[leader] for key in graphs},
        "mutual_information": {key: float(scored[key].chunks.sum() - alone) / cells for key in graphs},
        "boundary_size": {key: float(np.mean([len(each) for each in graphs[key].boundaries])) for key in graphs},
        "p_value": {
            key: _p_value(score[leader] - score[key], scored[leader].chunks - scored[key].chunks) for key in graphs
        },
        "claims": claims,
        "open_lead": {key: median(scored[key].margins.values() or [0]) for key in graphs},
    }
    columns = {name: {each.config: values[each.graph.key] for each in judged} for name, values in by_graph.items()}
    return Measures(list(candidates), columns)


def _by_boundaries(graphs: Mapping[str, Learned], scorer: Scorer) -> dict[str, Scored]:
    """Parents alone would reward pointing every edge at the few targets, so their boundaries predict them."""
    inputs = {key: {node: tuple(graph.boundaries[node]) for node in scorer.targets} for key, graph in graphs.items()}
    known = scorer.likelihoods({factor for each in inputs.values() for factor in each.items()})
    return {
        key: Scored(np.sum([known[factor] for factor in each.items()], axis=0), each, {})
        for key, each in inputs.items()
    }


def _charge(graph: Learned, scored: Scored, scorer: Scorer) -> float:
    """The price of each edge, which grows where the rows overstate the evidence about its pair."""
    table, inflation = scorer.table, scorer.inflation
    arcs = (
        [edge[:2] for edge in graph.edges]
        if scorer.predicts_all
        else [(a, b) for b, each in scored.parents.items() for a in each]
    )
    total = charge(len(arcs), *table.values.shape)
    if inflation is None or not arcs:
        return total
    a, b = np.array(arcs).T
    widths = np.maximum(table.levels - 1, 1)
    whole = total / len(arcs) + (widths[a] * widths[b] - 1) * math.log(len(table.values)) / 2
    return total + float(whole @ (inflation[a, b] - 1))


def _claims(graph: Learned) -> int:
    """The edges of a PAG that assert a cause."""
    return sum({at_a, at_b} == {TAIL, ARROW} for _, _, at_a, at_b in graph.edges) if graph.kind == "pag" else 0


def _p_value(gap: float, differences: Values) -> float:
    """The chance that noise in the held-out rows alone would put the leader this far ahead."""
    if gap < 1e-6 or len(differences) < 2:
        return 1.0
    return NormalDist().cdf(-gap / (math.sqrt(len(differences)) * float(differences.std(ddof=1)) + 1e-9))


def _without_hopeless(candidates: Sequence[Candidate], scorer: Scorer) -> list[Candidate]:
    p_value = _held_out(candidates, replace(scorer, folds=scorer.folds[:2])).columns["p_value"]
    dropped = Outcome(State.DROPPED, reason=f"it was far behind after 2 of {len(scorer.folds)} folds")
    return [each.ended(dropped) if p_value.get(each.config, 1) < HOPELESS else each for each in candidates]


def _with_finalists(measures: Measures, proposer: Proposer) -> list[Candidate]:
    """The candidates once Tetrad has finished the best few proposals. The other proposals are dropped."""
    choice, finalists = choose(measures), dict[str, Config]()
    for config in [choice.winner, *sorted(choice.tied, key=lambda config: -choice.merit[config])]:
        finalists.setdefault(measures.candidate(config).graph.key, config)
    finished = {each.config: each for each in proposer.candidates(list(finalists.values())[:_FINALISTS])}
    dropped = Outcome(State.DROPPED, reason="its proposed graph was not among the best, so Tetrad did not finish it")
    return [finished.get(each.config, each if each.is_final else each.ended(dropped)) for each in measures.candidates]


def _caution(leader: Config, fit: Fit | None) -> str:
    why = "its errors depend on each other" if fit is Fit.POOR else "many columns are counts or rounded numbers"
    return (
        f"The graph of {leader.label} predicted held-out rows best, but no model fits this table well: {why}. "
        "Extra edges can then predict better without being real, so only those that several models agree on were kept."
    )


AUTO = Method(measure, choose, ("held_out_score", "mutual_information", "boundary_size", "p_value"))
