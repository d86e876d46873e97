"""The probability of each edge and of its directions: a logistic function of its signs.

How far each sign can be trusted depends on whether a model fits the table, so there is a set of weights for each
case. `scripts/calibrate.py` fits them.
"""

from collections.abc import Mapping

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.inference.signs import Signs
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.search.leanings import WEIGHTS

PRESENCE = {
    "fits": {"constant": -2.0, "rivals": 0.4, "held_out": 0.8, "halves": 0.5, "size": 0.7, "shadows": -4.3},
    "misfits": {"constant": -2.5, "held_out": 0.7, "halves": 3.1, "shadows": -1.7},
}
DIRECTION = {
    "fits": {"votes": 2.1, "rival_arrows": 1.5, "margin": 0.5, "reversal": 1.1},
    "misfits": {"votes": 2.8, "pair": 1.8, "rival_arrows": 0.3, "reversal": 1.5},
    "coarse": WEIGHTS[True],
}
HIDDEN = {"constant": -1.7, "rival_tails": -0.8, "half_tails": -0.5}
_OPEN_HIDDEN, _DRAWN_HIDDEN = 0.25, 0.5
"""The least chance of a hidden cause where the graph leaves one open, and where it draws one."""
_SUREST = 0.995


def probabilities(signs: Signs, constraints: Constraints, size: int, latent: bool) -> Values:
    """For each pair (a, b), the chance of an edge and, given one, that a causes b and that b causes a."""
    edge = _chance(PRESENCE["fits" if signs.case == "fits" else "misfits"], signs.presence)
    forward = _chance(DIRECTION[signs.case], signs.direction)
    hidden = np.zeros(len(edge))
    if latent:
        is_open = signs.hidden["tail"] * (signs.case == "fits") == 0
        least = np.maximum(_OPEN_HIDDEN * is_open, _DRAWN_HIDDEN * signs.hidden["both_arrowheads"])
        hidden = np.maximum(_chance(HIDDEN, signs.hidden), least)
    ways = np.column_stack([forward * (1 - hidden), (1 - forward) * (1 - hidden), hidden])
    if constraints and len(edge):
        (forbidden, required), (a, b) = constraints.matrices(size), np.array(signs.pairs).T
        # Knowing that a direction is impossible is no evidence against a hidden cause.
        allowed = ways[:, :2] * ~np.column_stack([forbidden[a, b], forbidden[b, a]])
        ways[:, :2] = allowed / np.maximum(allowed.sum(axis=1), 1e-12)[:, None] * (1 - hidden[:, None])
        ways[required[a, b]], ways[required[b, a]] = (1, 0, 0), (0, 1, 0)
        edge = np.where(required[a, b] | required[b, a], 1, edge * (ways.sum(axis=1) > 0))
    return np.column_stack([edge, ways[:, :2]])


def _chance(weights: Mapping[str, float], signs: Mapping[str, Values]) -> Values:
    odds = np.sum([weight * signs[name] for name, weight in weights.items()], axis=0)
    return (1 / (1 + np.exp(-odds))).clip(1 - _SUREST, _SUREST)
