"""Tetrad's FASK, on columns that all skew to the right as its rules assume, and with its feedback pairs checked."""

from dataclasses import replace
from statistics import NormalDist

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.graphs.marks import ARROW, TAIL, Marks, directed
from tetrad_oct.search import wrapped
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.view import View


def search(view: View, config: Config) -> Marks:
    values = view.values * np.where((view.values**3).sum(axis=0) < 0, -1, 1)
    marks = wrapped.run(replace(view, values=values), config)
    arcs, bar = directed(marks), NormalDist().inv_cdf(1 - max(config["alpha"], 1e-15) / 4)
    for a, b in np.argwhere(np.triu((marks == TAIL) & (marks.T == TAIL))).tolist():
        misfit, cause, effect = min(
            (_misfit(values[:, cause], values[:, effect], values[:, arcs[:, effect]]), cause, effect)
            for cause, effect in ((a, b), (b, a))
        )
        if misfit < bar:
            marks[cause, effect] = ARROW
    return marks


def _misfit(cause: Values, effect: Values, other_causes: Values) -> float:
    """In standard errors, how far the two mixed third moments are from what noise independent of the cause gives."""
    causes = np.column_stack([cause, other_causes])
    noise = _rest(effect, causes)
    products = _rest(cause**2, causes) * noise, _rest(noise**2, noise) * _rest(cause, other_causes)
    return max(abs(each.sum()) / float(np.linalg.norm(each)) for each in products)


def _rest(column: Values, predictors: Values) -> Values:
    design = np.column_stack([np.ones(len(column)), predictors])
    return np.asarray(column - design @ np.linalg.lstsq(design, column)[0])
