"""Some rows in the form that a search needs, with their tests and scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.design.experiments import Experiments, unset
from tetrad_oct.errors import SearchError
from tetrad_oct.graphs.marks import Marks, Name
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.models.kinds import Kind
from tetrad_oct.search.catalogue.entries import Parameters, Statistic
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.series import Lagged
from tetrad_oct.search.tetrad.jars import Jar
from tetrad_oct.search.tetrad.sample import LocalScore, PValue, TetradSample


@dataclass(frozen=True, eq=False)
class View:
    """Some columns of a sample's rows in one form (as given, standardised, or ranked), and Tetrad's copy of them."""

    names: Sequence[Name]
    constraints: Constraints
    columns: Rows
    """Where these columns are in the table."""
    values: Values
    kinds: Sequence[Kind]
    uncentred: Values | None = None
    """All the table's columns before they were standardised."""
    inflation: np.ndarray | None = None
    """For each pair, the factor by which these rows overstate the evidence about it."""
    units: Rows | None = None
    """A code shared by rows that are not independent."""
    experiments: Experiments | None = None
    context: int | None = None
    """The place among these columns of the one that names each row's context."""
    lagged: Lagged = ()
    jar: Jar | None = None
    """The user's Tetrad, if that is to search these rows."""

    def part(self, places: Rows) -> View:
        """Some of these columns, for Tetrad alone."""
        return View(
            [self.names[place] for place in places],
            self.constraints.among(places),
            self.columns[places],
            self.values[:, places],
            [self.kinds[place] for place in places],
            inflation=None if self.inflation is None else self.inflation[np.ix_(places, places)],
            jar=self.jar,
        )

    @cached_property
    def levels(self) -> Rows:
        return np.array([kind.levels for kind in self.kinds], dtype=np.intp)

    @cached_property
    def is_set(self) -> Mask | None:
        """Per cell, whether an experiment set it."""
        return self.experiments.cells(self.values) if self.experiments else None

    @property
    def unset_values(self) -> Values:
        return unset(self.values, self.experiments)

    @cached_property
    def tetrad(self) -> TetradSample:
        sample = TetradSample(self.names, self.values, self.levels, self.constraints, self.jar)
        if self.inflation is not None and not self.jar:
            sample.inflate(self.inflation)
        return sample

    def knowledge(self) -> tuple[Mask | None, Mask | None]:
        """Where i --> j is forbidden, and where it is required; None for both without knowledge."""
        return self._knowledge

    @cached_property
    def _knowledge(self) -> tuple[Mask | None, Mask | None]:
        return self.constraints.matrices(len(self.names)) if self.constraints else (None, None)

    def among(self, marks: Marks) -> Marks:
        """The part of a graph over the whole table that these columns span."""
        return marks[np.ix_(self.columns, self.columns)]

    def test_name(self, test: str) -> str:
        """The name under which the JVM knows the default form of this test."""
        if not (entry := TESTS[test]).python:
            return str(entry.java_class)
        self.tetrad.add_test(test, lambda: entry.function(self._values_for(entry), self.levels))
        return test

    def score_name(self, score: str) -> str:
        """The name under which the JVM knows the default form of this score."""
        if not (entry := SCORES[score]).python:
            return str(entry.java_class)
        self.tetrad.add_score(score, lambda: entry.function(self._values_for(entry), self.levels))
        return score

    def p_values(self, test: str) -> PValue:
        return self.tetrad.test(self.test_name(test), Config("pc", test).parameters())

    def local_scores(self, score: str, **settings: float) -> LocalScore:
        config = Config("fges", score=score, settings=settings)
        return self.tetrad.score(self.score_name(score), self.parameters(config))

    def parameters(self, config: Config) -> Parameters:
        """The parameters of a default search. The bridge adds the prior itself, so one fit serves every prior."""
        prior = {"structurePrior": 0, "priorPerParent": self.prior_per_parent(config)}
        scale = SCORES[config.score].scale if config.score else 0
        price = {"termPrice": scale / 2 * config["penalty_discount"] * math.log(len(self.values))}
        return config.parameters() | config.entry.runs_with | prior | price

    def prior_per_parent(self, config: Config) -> float:
        """What the structure prior adds to a node's score for each parent."""
        expected, size = config["structure_prior"], len(self.names)
        if not expected:
            return 0.0
        score = SCORES[str(config.score)]
        possible = size - 1 + score.prior_counts_self
        if expected >= possible:
            raise SearchError(f"structure_prior={expected:g} expects too many parents for {size} variables")
        return score.prior_weight * math.log(expected / (possible - expected))

    def _values_for(self, entry: Statistic) -> Values:
        return self.uncentred[:, self.columns] if entry.uncentred and self.uncentred is not None else self.values
