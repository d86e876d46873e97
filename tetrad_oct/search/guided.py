"""Guided BOSS: our search over orders proposes a DAG, and Tetrad's BOSS finishes from its order."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.graphs.marks import Marks, from_directed
from tetrad_oct.models.kinds import is_coarse_table
from tetrad_oct.search import leanings
from tetrad_oct.search.catalogue.statistics import SCORES
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.orders import halves
from tetrad_oct.search.orders.annealing import NARROW, Dag, Objective, anneal, best_dag
from tetrad_oct.search.orders.guide import Guide
from tetrad_oct.search.orders.scores import PRIOR_ROWS
from tetrad_oct.search.prices import charge
from tetrad_oct.search.survey import Model, Survey, models_for
from tetrad_oct.search.view import View

_LIKELY = 3
"""Tetrad chooses among a node's neighbours in the proposal and, on a wide table, only this many more."""
_LEAN = {False: 2, True: 120}
"""Times the tolerance, what one unit of log odds for a direction is worth in twice the log likelihood of a row. A
coarse table's likelihood says less about direction."""
_COLLIDER = 0.9
"""The log odds that a collider must have on a coarse table. Without one, the class leaves the edges undirected."""


def model_of(config: Config) -> Model:
    terms = SCORES[str(config.score)].compiled
    assert terms
    return Model(terms, config["ranks"])


class Guided:
    """The guided searches on one view, which share each model's terms and best DAG."""

    def __init__(self, view: View) -> None:
        self.view = view
        self.guide, self.proposal = cache(self._guide), cache(self._proposal)
        self.findings = cache(self._findings)

    def proposed(self, config: Config) -> Marks:
        """The DAG that our search proposes."""
        return self._marks(np.array(self.proposal(config)[1].arcs, dtype=np.intp).reshape(-1, 2))

    def finished(self, config: Config) -> Marks:
        """The DAG that Tetrad's BOSS ends with."""
        from tetrad_oct.search.orders.native import NativeScore
        from tetrad_oct.search.tetrad.guided import guided_boss

        objective, dag = self.proposal(config)
        size, arcs = len(dag.parents), dag.arcs
        near = [
            (other, node)
            for node, each in enumerate(dag.possible)
            for other in each[: size if size <= NARROW else len(dag.parents[node]) + _LIKELY]
        ]
        likely = np.unique(np.array([*arcs, *(arc[::-1] for arc in arcs), *near], dtype=np.intp).reshape(-1, 2), axis=0)
        if objective.allowed is not None:
            likely = likely[objective.allowed[likely[:, 0], likely[:, 1]]]
        required = self.view.constraints.required
        likely = np.vstack([likely, np.array(required, dtype=np.intp).reshape(-1, 2)])
        prices, order = objective.prices(likely[:, 0], likely[:, 1]), np.argsort(dag.places)
        return self._marks(guided_boss(NativeScore(objective.score), order, likely, prices, required))

    def turned(self, marks: Marks) -> Marks:
        """The best DAG within another search's skeleton, by a score that knows which cells experiments set."""
        guide = self.guide(Model("tables" if self.view.levels.all() else "linear"))
        objective, joined = guide.usual(guide.design), marks != 0
        objective = replace(objective, allowed=joined if objective.allowed is None else joined & objective.allowed)
        return self._marks(np.array(best_dag(objective, 0).arcs, dtype=np.intp).reshape(-1, 2))

    def _guide(self, model: Model) -> Guide:
        return Guide(self.view, model)

    def _findings(self, model: Model, latent: bool) -> dict[str, Any]:
        return halves.survey(self.guide(model), latent)

    def _proposal(self, config: Config) -> tuple[Objective, Dag]:
        guide = self.guide(model_of(config))
        objective, dag = guide.objective(config), guide.dag(config)
        return self._cautious(config, objective, dag) if config["tolerance"] else (objective, dag)

    def _cautious(self, config: Config, objective: Objective, start: Dag) -> tuple[Objective, Dag]:
        """The search among the pairs that misfit cannot explain, with a bonus for each one's likelier direction."""
        view, size, tolerance = self.view, len(self.view.columns), config["tolerance"]
        survey = Survey(
            {model: self.findings(model, config.latent) for model in models_for(view.unset_values, view.kinds)}
        )
        is_coarse, place = (
            is_coarse_table(view.unset_values, view.kinds),
            {c: at for at, c in enumerate(view.columns.tolist())},
        )
        # On a coarse table, other models may add a pair that this one misses, if they agree that it pays its price.
        price = charge(1, *view.values.shape) / len(view.values) if is_coarse else np.inf
        pairs = [
            (a, b)
            for a, b in survey.beyond(tolerance)
            if place[a] in start.neighbours[place[b]] or survey.agreed_gain((a, b)) > price
        ]
        first, second = np.searchsorted(view.columns, np.array(pairs, dtype=np.intp).reshape(-1, 2)).T
        # With hidden causes, a leaning that made a collider would go on to rule one out.
        lean = 0 if config.latent else _LEAN[is_coarse] * tolerance * objective.design.rows
        allowed, bonus = np.zeros((size, size), dtype=bool), np.zeros((size, size), dtype=np.float32)
        allowed[first, second] = allowed[second, first] = True
        if lean:
            own = leanings.pair_signs(view.values, view.kinds, list(zip(first.tolist(), second.tolist(), strict=True)))
            signs = leanings.signs(survey, pairs, own)
            odds = np.sum([weight * signs[name] for name, weight in leanings.WEIGHTS[is_coarse].items()], axis=0)
            bonus[first, second], bonus[second, first] = np.maximum(odds * lean, 0), np.maximum(-odds * lean, 0)

        # These pairs have already paid their way, so nothing is charged again, and no collider's price drops one.
        collider, prior_rows = _COLLIDER * lean * is_coarse, max(objective.score.settings[PRIOR_ROWS], -1e-9)

        def prices(parents: Rows, children: Rows) -> Values:
            return -1 - 2 * collider - bonus[parents, children].astype(np.float64)

        objective = replace(objective, score=objective.design.score(0, prior_rows, collider))
        cautious = replace(
            objective, prices=prices, allowed=allowed if objective.allowed is None else allowed & objective.allowed
        )
        possible, rng = [np.flatnonzero(column).tolist() for column in allowed.T], np.random.default_rng(config["seed"])
        tries = [anneal(cautious, possible, 12, rng, each) for each in (start, None, None)]
        return cautious, max(tries, key=lambda dag: round(dag.total, 4))

    def _marks(self, arcs: Rows) -> Marks:
        directed = np.zeros((len(self.view.columns),) * 2, dtype=bool)
        directed[arcs[:, 0], arcs[:, 1]] = True
        return from_directed(directed)
