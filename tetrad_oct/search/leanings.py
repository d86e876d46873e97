"""Signs of which way an edge points, for tables that no model fits. None is proof; together they beat any one."""

from collections.abc import Sequence

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.models.kinds import Kind
from tetrad_oct.models.nodes.folds import Folds
from tetrad_oct.models.nodes.likelihoods import Likelihoods
from tetrad_oct.models.nodes.numbers import with_spread
from tetrad_oct.search.survey import Pair, Survey

_MOST_ROWS = 3000

WEIGHTS = {False: {"votes": 3.2, "pair": 1.9}, True: {"unanimity": 3.3, "pair": 0.9, "reach": 0.9, "grain": 1.6}}
"""What each sign adds to the log odds of its direction, by whether the table is coarse."""


def pair_signs(values: Values, kinds: Sequence[Kind], pairs: Sequence[Pair]) -> Values:
    """For each (a, b), the lead of a --> b in predicting the two alone, and of b's grain over a's."""
    values = values[:: -(-len(values) // _MOST_ROWS)]
    models = Likelihoods(values, kinds, Folds.plain(len(values)))

    def gain(cause: int, effect: int) -> float:
        return float(models.best(effect, (cause,), with_spread).logs.mean() - models.best(effect, ()).logs.mean())

    def grain(column: int) -> float:
        counts = np.unique(values[:, column], return_counts=True)[1]
        return float(np.log(len(counts)) / 5 + 1.2 * counts.max() / len(values))

    return np.array([(gain(a, b) - gain(b, a), grain(b) - grain(a)) for a, b in pairs]).reshape(-1, 2)


def signs(survey: Survey, pairs: Sequence[Pair], own: Values) -> dict[str, Values]:
    """The signs for a --> b, each from -1 to 1. `own` holds the pairs' `pair_signs`."""
    votes = np.array([(seen := survey.mean(a, b)).into_b - seen.into_a for a, b in pairs])
    return {
        # The models' vote over half-samples. On a coarse table only one that is nearly unanimous says much.
        "votes": votes,
        "unanimity": votes**3,
        "pair": np.tanh(own[:, 0] / 0.1),
        # An effect is correlated with all that its cause is, and with its other causes too.
        "reach": np.tanh([survey.reach.get(b, 0) - survey.reach.get(a, 0) for a, b in pairs]),
        # What is given or chosen tends to have a few even levels, and what follows many values or a heap on one.
        "grain": np.tanh(own[:, 1]),
    }
