"""The tasks that ask Tetrad for a graph, or about one."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from tetrad_oct.graphs.classes.boundaries import markov_boundaries
from tetrad_oct.graphs.marks import directed, from_edge_list, to_edge_list
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.configs.grids import data_type_for
from tetrad_oct.search.finishing import Finished, finish
from tetrad_oct.search.survey import Model
from tetrad_oct.tasks.sample import Sample
from tetrad_oct.tasks.task import Task

EdgeList = list[list[int]]


def learned_fields(found: Finished, mends: list[str]) -> dict[str, Any]:
    """A graph as the fields of a `Learned`, with these mends before its own."""
    return {
        "kind": found.kind,
        "edges": to_edge_list(found.marks).tolist(),
        "boundaries": markov_boundaries(found.marks),
        "problem": found.problem,
        "mends": mends + found.mends,
    }


@dataclass(frozen=True, eq=False)
class Search(Task):
    """The graph of one configuration, as the fields of a `Learned`."""

    config: Config
    proposal_only: bool = False
    """Stop at the DAG that is proposed for guided BOSS."""
    uses_tetrad = True

    def run(self, sample: Sample) -> dict[str, Any]:
        config, table = self.config, sample.table
        marks = sample.searcher.search(config, self.proposal_only)
        found = finish(marks, config, sample.problem.constraints_on(config), table.experiments)
        is_turned = bool(table.experiments) and config.searches and not config.is_guided
        mends = config.mends(data_type_for(config.to_dict(), table)) + ["interventions"] * is_turned
        return learned_fields(found, mends)

    @property
    def needs(self) -> tuple[str, ...]:
        if self.proposal_only:
            return ("orders",)
        is_compiled = self.config.is_guided or any(each.compiled and each.python for each in self.config.statistics)
        return ("java", "orders", "native") if is_compiled else ("java",) * self.config.searches

    @property
    def family(self) -> str:
        return self.config.family

    @property
    def owner(self) -> str:
        return self.config.key


@dataclass(frozen=True, eq=False)
class SurveyModel(Task):
    """What one model says about each pair, on all rows and on halves of them."""

    model: Model
    latent: bool

    def run(self, sample: Sample) -> dict[str, Any]:
        if len(sample.searcher.view().columns) < 2:
            return {"pairs": [], "reach": []}
        return sample.searcher.guided.findings(self.model, self.latent)

    @property
    def family(self) -> str:
        return f"{self.model.terms} ranks" if self.model.ranks else self.model.terms


@dataclass(frozen=True, eq=False)
class ScoreDag(Task):
    """Tetrad's score of a DAG; higher is better."""

    edges: EdgeList
    score: str
    penalty: float
    prior: float
    uses_tetrad = True

    def run(self, sample: Sample) -> float:
        view = sample.searcher.view()
        arcs = directed(view.among(from_edge_list(len(sample.levels), self.edges)))
        local = view.local_scores(self.score, penalty_discount=self.penalty, structure_prior=self.prior)
        return sum(local(node, np.flatnonzero(arcs[:, node]).tolist()) for node in range(len(arcs)))


@dataclass(frozen=True, eq=False)
class ScoreMag(Task):
    """The BIC of a Gaussian MAG fitted by Tetrad's RICF, less a constant; higher is better."""

    edges: EdgeList
    penalty: float
    uses_tetrad = True

    def run(self, sample: Sample) -> float:
        view = sample.searcher.view()
        fitted = view.tetrad.fit_mag(view.among(from_edge_list(len(sample.levels), self.edges)))
        misfit = np.linalg.slogdet(fitted)[1] + np.trace(np.linalg.solve(fitted, np.cov(view.values, rowvar=False)))
        return float(-len(view.values) * misfit - self.penalty * len(self.edges) * math.log(len(view.values)))
