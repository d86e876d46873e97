"""What competes in a run: a configuration, its graph and how its search ended."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from tetrad_oct.errors import SearchError
from tetrad_oct.fingerprints import fingerprint
from tetrad_oct.graphs.classes.boundaries import representative
from tetrad_oct.graphs.marks import Marks, from_edge_list, to_edge_list
from tetrad_oct.running.outcome import Outcome, State
from tetrad_oct.search.catalogue.entries import GraphKind
from tetrad_oct.search.configs.config import Config
from tetrad_oct.tasks.searches import EdgeList


@dataclass(frozen=True, eq=False)
class Learned:
    """The graph of one configuration on one set of rows."""

    kind: GraphKind
    edges: EdgeList
    boundaries: list[list[int]]
    problem: str | None
    """Why the graph is not a legal one of its kind; None if it is."""
    mends: list[str]

    @property
    def marks(self) -> Marks:
        return from_edge_list(len(self.boundaries), self.edges)

    @cached_property
    def key(self) -> str:
        return fingerprint(self.kind, self.edges)

    def member(self) -> EdgeList:
        """One DAG or MAG of the graph's class."""
        return to_edge_list(representative(self.marks, self.kind == "pag")).tolist()


@dataclass(frozen=True, eq=False)
class Candidate:
    config: Config
    found: Learned | None = None
    """Its graph on all rows, if the search gave one."""
    state: State = State.OK
    """Only a candidate that is `OK` can win."""
    reason: str = ""
    is_final: bool = True
    """False while its graph is only the one that was proposed for Tetrad to finish."""

    @property
    def graph(self) -> Learned:
        """The graph of a candidate that is known to have one."""
        assert self.found
        return self.found

    def ended(self, outcome: Outcome) -> Candidate:
        """The candidate after further work on it has gone wrong."""
        return replace(self, state=outcome.state, reason=outcome.reason)


class NoWinner(SearchError):
    """No candidate is left to choose."""


def standing(candidates: Iterable[Candidate]) -> list[Candidate]:
    """The candidates that can still win. It is an error if there are none."""
    candidates = list(candidates)
    if left := [candidate for candidate in candidates if candidate.state is State.OK]:
        return left
    reasons = Counter(candidate.reason for candidate in candidates).most_common(3)
    raise NoWinner(f"No configuration gave a legal graph: {'; '.join(f'{why} ({n})' for why, n in reasons)}.")
