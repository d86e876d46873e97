"""The measurements from which the probabilities of edges and directions are made."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.graphs.marks import ARROW, TAIL
from tetrad_oct.models.kinds import is_coarse_table
from tetrad_oct.search import leanings
from tetrad_oct.search.survey import Pair, Survey
from tetrad_oct.tasks.likelihoods import PairSigns
from tetrad_oct.tuning.candidates import Candidate
from tetrad_oct.tuning.members import Scored
from tetrad_oct.tuning.methods.method import Measures
from tetrad_oct.tuning.misfit import Fit, judge_fit
from tetrad_oct.tuning.scoring import Scorer

_LIKELY = 0.25
"""A pair outside the graph has its own likelihoods compared only if this share of half-samples joins it."""
_TEMPERATURE = 3
"""Rival graphs count by their held-out likelihood to the power of one over this."""


@dataclass(frozen=True)
class Signs:
    """Each array has a value per pair (a, b)."""

    pairs: list[Pair]
    case: str
    """"fits", "misfits", or "coarse" where many numbers take few values."""
    presence: dict[str, Values]
    direction: dict[str, Values]
    """Positive for a --> b."""
    hidden: dict[str, Values]
    """For a hidden cause alone."""


def gather(winner: Candidate, scored: Scored, measures: Measures, survey: Survey, scorer: Scorer) -> Signs:
    """The signs for each edge of the winner, and for each pair that any model or half-sample joined."""
    marks = {(a, b): (at_a, at_b) for a, b, at_a, at_b in winner.graph.edges}
    pairs, table = sorted({*marks, *survey.pairs}), scorer.table
    fits = (measures.fit or judge_fit(scored, scorer)) is Fit.GOOD
    case = "coarse" if is_coarse_table(table.unset_values, table.kinds) else "fits" if fits else "misfits"

    def each(values: Iterable[float]) -> Values:
        return np.fromiter(values, float, len(pairs))

    at_a, at_b = np.array([marks.get(pair, (0, 0)) for pair in pairs]).reshape(-1, 2).T
    joined, arrows, tails = _rivals(pairs, measures).T
    gains, leads = _held_out(scored, scorer)
    presence = {
        "constant": np.ones(len(pairs)),
        "rivals": joined,
        "held_out": np.log1p(each(gains.get(pair, 0) for pair in pairs).clip(0, 200)),
        "halves": each(survey.mean(*pair, survey.flexible).joined for pair in pairs),
        "size": np.log1p(each(map(survey.agreed_gain, pairs)) / 0.005),
        "shadows": np.full(len(pairs), survey.shadow_share),
    }

    own = np.zeros((len(pairs), 2))
    if not fits and (likely := np.flatnonzero((at_a > 0) | (presence["halves"] >= _LIKELY))).size:
        own[likely] = scorer.each(PairSigns, [pairs[place] for place in likely])
    margin = each(scored.margins.get((a, b), -scored.margins.get((b, a), 0)) for a, b in pairs)
    if scorer.inflation is not None:
        margin /= np.maximum(each(scorer.inflation[pair] for pair in pairs), 1)
    lead = each(leads.get((a, b), -leads.get((b, a), 0)) for a, b in pairs)
    direction = leanings.signs(survey, pairs, own) | {
        "rival_arrows": arrows,
        # The first unit of a margin may be the noise of the folds alone.
        "margin": np.sign(margin) * np.log1p((np.abs(margin) - 1).clip(0, 100)),
        "reversal": np.tanh(np.where((at_a != ARROW) & (at_b != ARROW), margin, lead) / len(table.values) / 0.1),
    }
    hidden = {
        "constant": np.ones(len(pairs)),
        "both_arrowheads": ((at_a == ARROW) & (at_b == ARROW)) * 1.0,
        "tail": ((at_a == TAIL) | (at_b == TAIL)) * 1.0,
        "rival_tails": tails,
        "half_tails": each((seen := survey.mean(*pair)).out_of_a + seen.out_of_b for pair in pairs),
    }
    return Signs(pairs, case, presence, direction, hidden)


def _rivals(pairs: list[Pair], measures: Measures) -> Values:
    """For each pair, the weighted share of graphs with an edge, with an arrowhead at b less at a, and with a tail."""
    scores = measures.columns["held_out_score"]
    graphs = {each.graph.key: each for each in measures.candidates if each.config in scores and each.config.searches}
    best = max((scores[each.config] for each in graphs.values()), default=0)
    weights = {key: math.exp((scores[each.config] - best) / _TEMPERATURE) for key, each in graphs.items()}
    shares, place = np.zeros((len(pairs), 3)), {pair: row for row, pair in enumerate(pairs)}
    for key, each in graphs.items():
        rows = [
            (place[a, b], 1, (at_b == ARROW) - (at_a == ARROW), TAIL in (at_a, at_b))
            for a, b, at_a, at_b in each.graph.edges
            if (a, b) in place
        ]
        found = np.array(rows, dtype=np.intp).reshape(-1, 4)
        shares[found[:, 0]] += found[:, 1:] * weights[key] / sum(weights.values())
    return shares


def _held_out(scored: Scored, scorer: Scorer) -> tuple[dict[Pair, float], dict[Pair, float]]:
    """What each arc of the best member adds to the held-out log likelihood, and its lead over its plain reversal."""
    changes = {}
    for b, parents in scored.parents.items():
        for a in parents:
            fewer = (b, tuple(other for other in parents if other != a))
            changes[a, b] = (b, parents), fewer, (a, scored.parents[a]), (a, tuple(sorted((*scored.parents[a], b))))
    known = scorer.likelihoods(factor for factors in changes.values() for factor in factors)
    gains, leads = {}, {}
    for (a, b), factors in changes.items():
        factor = 1 if scorer.inflation is None else scorer.inflation[a, b]
        with_it, without, cause, reverse = (known[each].sum() / factor for each in factors)
        gains[min(a, b), max(a, b)], leads[a, b] = with_it - without, with_it - without + cause - reverse
    return gains, leads
