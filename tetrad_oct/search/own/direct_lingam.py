"""DirectLiNGAM and BOSS-LiNGAM, which direct linear relations by the entropy of their noise.

Shimizu and others, "DirectLiNGAM" (JMLR 2011), with the likelihood ratio of Hyvarinen and Smith, "Pairwise Likelihood
Ratios for Estimation of Non-Gaussian Structural Equation Models" (JMLR 2013): the first variable in the causal order is
the one that the ratios least show to be an effect of any other.
"""

import math
from functools import cache

import numpy as np

from tetrad_oct.arrays import Mask, Values
from tetrad_oct.graphs.classes.boundaries import representative
from tetrad_oct.graphs.classes.cpdag import apply_meek_rules
from tetrad_oct.graphs.edge_sets import EdgeSets
from tetrad_oct.graphs.marks import Marks, from_directed
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.search import wrapped
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.tetrad.sample import LocalScore
from tetrad_oct.search.view import View


def search(view: View, config: Config) -> Marks:
    """A causal order, and then each variable's parents among those before it, by Tetrad's score."""
    size = len(view.names)
    forbidden, required = view.constraints.matrices(size)
    earlier = Constraints(view.constraints.tiers).matrices(size)[0].T
    order = _causal_order(view.values, required, earlier)
    score, arcs = view.local_scores(str(config.score), **config.settings), required.copy()
    for place, node in enumerate(order):
        free = [other for other in order[:place] if not forbidden[other, node] and not required[other, node]]
        arcs[_grown_and_shrunk(score, node, free, np.flatnonzero(required[:, node]).tolist()), node] = True
    return from_directed(arcs)


def after_boss(view: View, config: Config) -> Marks:
    """The DAG that the noise points to, within the class of Tetrad's BOSS."""
    graph = EdgeSets.of(wrapped.run(view, Config("boss", score=config.score, settings=config.settings)))

    @cache
    def doubt(cause: int, effect: int, given: tuple[int, ...]) -> float:
        pair, others = view.values[:, [cause, effect]], view.values[:, list(given)]
        return float(_doubts(pair - others @ np.linalg.lstsq(others, pair)[0])[0])

    def doubts(node: int) -> float:
        near = sorted(graph.undirected(node))
        return sum(doubt(node, other, tuple(sorted(graph.parents(node) | graph.parents(other)))) for other in near)

    while undecided := [node for node in graph.nodes if graph.undirected(node)]:
        first = min(undecided, key=doubts)
        while neighbours := graph.undirected(first):
            graph.direct(first, min(neighbours))
            apply_meek_rules(graph)
    # Under knowledge, BOSS can return a graph that has no member.
    return representative(graph.to_marks(), latent=False)


def _causal_order(values: Values, required: Mask, earlier: Mask) -> list[int]:
    """In `required` and `earlier`, [i, j] puts i before j. The tiers give way where the two disagree."""
    left, order = np.arange(values.shape[1]), list[int]()
    while len(left):
        among = np.ix_(left, left)
        waiting = len(left) * required[among].sum(axis=0) + earlier[among].any(axis=0)
        first = int(np.where(waiting == waiting.min(), _doubts(values), np.inf).argmin())
        order.append(int(left[first]))
        values, left = np.delete(_residuals(values, values[:, first]), first, axis=1), np.delete(left, first)
    return order


def _doubts(values: Values) -> Values:
    """For each centred column, the sum of the squared log likelihood ratios that make it an effect of another."""
    values = _scaled(values)
    # [i, j] is the entropy of the pair if i causes j.
    joint = _entropies(values)[:, None] + [_entropies(_scaled(_residuals(values, cause))) for cause in values.T]
    return np.asarray((np.maximum(joint - joint.T, 0) ** 2).sum(axis=1))


def _residuals(values: Values, cause: Values) -> Values:
    return np.asarray(values - np.outer(cause, cause @ values / max(float(cause @ cause), 1e-300)))


def _scaled(values: Values) -> Values:
    return np.asarray(values / np.maximum(values.std(axis=0), 1e-12))


def _entropies(standard: Values) -> Values:
    """Hyvarinen's approximation for each column, less the entropy of a normal one."""
    tails = (np.logaddexp(standard, -standard) - math.log(2)).mean(axis=0) - 0.37457
    skew = (standard * np.exp(-(standard**2) / 2)).mean(axis=0)
    return np.asarray(-79.047 * tails**2 - 7.4129 * skew**2)


def _grown_and_shrunk(score: LocalScore, node: int, candidates: list[int], fixed: list[int]) -> list[int]:
    """Adds the best candidate for as long as that raises the score, and then removes likewise."""
    chosen: list[int] = []
    best = score(node, fixed)
    for growing in (True, False):
        while steps := [sorted({*chosen} ^ {each}) for each in candidates if (each in chosen) != growing]:
            scores = np.nan_to_num([score(node, fixed + step) for step in steps], nan=-np.inf)
            if not scores.max() > best:
                break
            best, chosen = scores.max(), steps[scores.argmax()]
    return chosen
