"""IMaGES: Tetrad's FGES on the mean of each context's own score.

Ramsey and others, "Six Problems for Causal Inference from fMRI" (NeuroImage 2010).
"""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from tetrad_oct.arrays import Rows
from tetrad_oct.errors import SearchError
from tetrad_oct.graphs.marks import Marks, empty
from tetrad_oct.search import wrapped
from tetrad_oct.search.conditioning import conditioned
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.tetrad.sample import LocalScore
from tetrad_oct.search.view import View

_LEAST_ROWS = 10


def search(view: View, config: Config) -> Marks:
    fges = Config("fges", score=config.score, settings=config.settings)
    if view.context is None:
        return wrapped.run(view, fges)
    codes, kept = view.values[:, view.context], np.delete(np.arange(len(view.names)), view.context)
    whole, marks = view.part(kept), empty(len(view.names))
    if (fewest := np.unique(codes, return_counts=True)[1].min()) < _LEAST_ROWS:
        raise SearchError(f"IMaGES needs {_LEAST_ROWS} rows in each context, and one has {fewest}")
    scores = [_score_within(whole, np.flatnonzero(codes == code), fges) for code in np.unique(codes)]
    whole.tetrad.add_score("mean", lambda: lambda node, parents: fmean(score(node, parents) for score in scores))
    # Each context's score has already charged for the parents.
    parameters = whole.parameters(fges) | {"penaltyDiscount": 0, "priorPerParent": 0, "termPrice": 0}
    marks[np.ix_(kept, kept)] = whole.tetrad.search(str(fges.entry.runs), None, "mean", parameters, stock=False)
    return marks


def _score_within(view: View, rows: Rows, config: Config) -> LocalScore:
    """The score on these rows, which says nothing about a column that is constant in them."""
    varying, values, kinds = conditioned(view.values[rows], view.kinds, ranks=False)
    place = {column: at for at, column in enumerate(varying.tolist())}
    if len(place) < 2:
        return lambda node, parents: 0.0
    score = replace(view.part(varying), values=values, kinds=kinds).local_scores(str(config.score), **config.settings)

    def among_varying(node: int, parents: Sequence[int]) -> float:
        return score(place[node], [place[each] for each in parents if each in place]) if node in place else 0.0

    return among_varying
