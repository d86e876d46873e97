"""Rows for the wrappers that a user names by their Java classes."""

import re
from dataclasses import replace
from functools import cache

from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.entries import WRAPPERS, Algorithm, GraphKind, Statistic
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS

SKELETON = f"{WRAPPERS}algorithm.oracle.cpdag.Fas"
"""The search whose edges a pairwise wrapper directs."""


def is_class(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_][\w$]*)+", name, re.ASCII))


def is_pairwise(name: str) -> bool:
    """Whether this wrapper only directs the edges of another search."""
    return ".pairwise." in name


@cache
def algorithm_row(name: str, test: bool, score: bool) -> Algorithm:
    """The catalogue's row of this name. For a class, a row that sets none of its parameters but the seed."""
    if name in ALGORITHMS:
        return ALGORITHMS[name]
    other = Algorithm(returns=_kind_by_name(name), needs_rows=True, cost=5)
    known = next((row for row in ALGORITHMS.values() if row.java_class == name), other)
    return replace(
        known,
        package="",
        wrapper=name,
        test=test,
        score=score,
        unasked_test=None,
        settings=("seed",),
        always_random=True,
        parameters={},
        later_parameters={},
        takes_targets=False,
        takes_knowledge=True,
    )


@cache
def statistic_row(name: str) -> Statistic:
    """The catalogue's test or score of this name, or a row for a class."""
    rows = TESTS | SCORES
    if name in rows:
        return rows[name]
    known = next((row for row in rows.values() if row.java_class == name), Statistic(needs_rows=True, cost=5))
    return replace(known, package="", wrapper=name, settings=())


def _kind_by_name(name: str) -> GraphKind:
    """Not every wrapper that returns a PAG is annotated as such, and none says that it allows cycles."""
    if is_pairwise(name) or name.endswith(("LingD", "FaskOrig", "TwoStep")):
        return "cyclic"
    return "pag" if ".pag." in name or "Fci" in name else "cpdag"
