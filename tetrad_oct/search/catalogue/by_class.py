"""Rows for the wrappers that a user names by their Java classes."""

import re
from dataclasses import replace
from functools import cache

from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.entries import Algorithm, Statistic
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS


def is_class(name: object) -> bool:
    return isinstance(name, str) and bool(re.fullmatch(r"[A-Za-z_]\w*(\.[A-Za-z_][\w$]*)+", name, re.ASCII))


@cache
def algorithm_row(name: str, test: bool, score: bool) -> Algorithm:
    """The catalogue's row of this name. For a class, a row that sets none of its parameters but the seed."""
    if name in ALGORITHMS:
        return ALGORITHMS[name]
    known = next((row for row in ALGORITHMS.values() if row.java_class == name), Algorithm(needs_rows=True, cost=5))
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
