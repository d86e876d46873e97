"""The select step: each method's choice among the candidates, and the table that sets them side by side."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from tetrad_oct.running.outcome import OUT_OF_TIME, Outcome, State
from tetrad_oct.search.configs.config import Config
from tetrad_oct.tuning.candidates import Candidate, NoWinner, standing
from tetrad_oct.tuning.methods.auto import AUTO
from tetrad_oct.tuning.methods.method import Choice, Column, Measures, Method
from tetrad_oct.tuning.methods.oct import OCT, OCT_MAX
from tetrad_oct.tuning.methods.scores import SCORE_METHODS
from tetrad_oct.tuning.methods.stars import STARS
from tetrad_oct.tuning.proposing import Proposer
from tetrad_oct.tuning.scoring import Scorer

METHODS: dict[str, Method] = {"auto": AUTO, "oct": OCT, "oct-max": OCT_MAX, "stars": STARS, **SCORE_METHODS}


@dataclass(frozen=True)
class Selection:
    """What the methods concluded. The first of them decides."""

    measures: dict[str, Measures]
    choices: dict[str, Choice]
    undecided: dict[str, str]
    """The later methods that were left with no candidate, and why."""

    @property
    def method(self) -> str:
        return next(iter(self.choices))

    @property
    def choice(self) -> Choice:
        return self.choices[self.method]

    @property
    def candidates(self) -> list[Candidate]:
        return self.measures[self.method].candidates

    @property
    def winner(self) -> Candidate:
        return self.measures[self.method].candidate(self.choice.winner)

    def table(self, untried: Sequence[Config], seconds: Callable[[Config], float]) -> pd.DataFrame:
        """A row per configuration: the winner, the rest by merit, and last those that could not win."""
        choice, columns = self.choice, dict(self._columns())

        def row(candidate: Candidate) -> dict[str, Any]:
            config = candidate.config
            return {
                "config": config.label,
                "algorithm": config.algorithm,
                "status": candidate.state.shown,
                "selected": config == choice.winner,
                "tied": config in choice.tied,
                **{name: values.get(config, math.nan) for name, values in columns.items()},
                "edges": float(len(candidate.found.edges)) if candidate.found else math.nan,
                "seconds": seconds(config),
                "reason": candidate.reason,
            }

        def place(each: Candidate) -> tuple[bool, bool, float]:
            return each.config != choice.winner, each.state is not State.OK, -choice.merit.get(each.config, -math.inf)

        everyone = [*self.candidates, *(Candidate(config).ended(OUT_OF_TIME) for config in untried)]
        return pd.DataFrame([row(candidate) for candidate in sorted(everyone, key=place)])

    def _columns(self) -> Iterator[tuple[str, Column]]:
        """Every method's columns. One whose name an earlier method has taken is prefixed with its method's."""
        seen: list[tuple[str, Column]] = []
        for method, measures in self.measures.items():
            for name in METHODS[method].shown:
                if (name, column := measures.columns[name]) not in seen:
                    yield f"{method}_{name}" if name in dict(seen) else name, column
                    seen.append((name, column))


def score(
    candidates: Sequence[Candidate], methods: Sequence[str], proposer: Proposer, scorer: Scorer
) -> dict[str, Measures | NoWinner]:
    """Each method's measurements. Methods that measure alike share them."""
    cyclic = Outcome(State.ILLEGAL, reason="its graph has a cycle, and tuning can score only acyclic ones")
    candidates = [
        each.ended(cyclic) if each.found and each.graph.kind.startswith("cyclic") else each for each in candidates
    ]
    standing(candidates)
    found: dict[Any, Measures | NoWinner] = {}
    for name in methods:
        if (measure := METHODS[name].measure) not in found:
            try:
                measures = measure(candidates, proposer, scorer)
                standing(measures.candidates)
                found[measure] = measures
            except NoWinner as error:
                if name == methods[0]:
                    raise
                found[measure] = error
    return {name: found[METHODS[name].measure] for name in methods}


def select(scores: Mapping[str, Measures | NoWinner]) -> Selection:
    """Each method's rule, applied to its measurements."""
    measures = {name: each for name, each in scores.items() if isinstance(each, Measures)}
    choices = {name: METHODS[name].choose(each) for name, each in measures.items()}
    return Selection(measures, choices, {name: str(each) for name, each in scores.items() if name not in measures})
