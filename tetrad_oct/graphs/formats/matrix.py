"""Adjacency matrices in the codings of pcalg and causal-learn."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from tetrad_oct.errors import InputError, unknown
from tetrad_oct.graphs.marks import ENDS, MARKS, Marks, Name, empty
from tetrad_oct.graphs.structure import Structure

CODINGS = {
    "amat.cpdag": {"-->": (0, 1), "---": (1, 1)},
    "amat.pag": {mark: ENDS[mark][::-1] for mark in MARKS},
    "causal-learn": {
        "-->": (-1, 1),
        "---": (-1, -1),
        "<->": (1, 1),
        "o->": (2, 1),
        "o-o": (2, 2),
        "--o": (-1, 2),
    },
}
"""For each edge `a mark b` that a coding can hold, the entries at [a, b] and [b, a]."""


def to_matrix(graph: Structure, coding: str) -> pd.DataFrame:
    """The graph's adjacency matrix in a coding, labelled with its names."""
    entries = _entries(coding)
    matrix = np.zeros(graph.marks.shape, dtype=int)
    for a, mark, b in graph.edges():
        if mark not in entries:
            raise InputError(f"{coding} cannot hold the edge {a} {mark} {b}. Use 'amat.pag'.")
        i, j = graph.index(a), graph.index(b)
        if matrix[i, j] or matrix[j, i]:
            raise InputError(f"A matrix cannot hold the two edges between {a!r} and {b!r}. Use edge_table().")
        matrix[i, j], matrix[j, i] = entries[mark]
    return pd.DataFrame(matrix, index=graph.nodes, columns=graph.nodes, copy=False)


def from_matrix(given: pd.DataFrame | ArrayLike, coding: str, nodes: Iterable[Name] | None) -> tuple[list[Name], Marks]:
    """The names and the marks of an adjacency matrix in a coding."""
    entries = _entries(coding)
    try:
        frame = pd.DataFrame(given)
        if set(frame.index) == set(frame.columns):
            frame = frame.loc[frame.columns]
        matrix = frame.to_numpy(dtype=float)
    except TypeError, ValueError:
        raise InputError("An adjacency matrix is a square table of numbers.") from None
    names = list(frame.columns if nodes is None else nodes)
    if matrix.shape != (len(names), len(names)):
        raise InputError(f"{len(names)} nodes need a square matrix of that size, not one of {matrix.shape}.")
    marks = empty(len(names))
    for mark, (forward, backward) in entries.items():
        a, b = np.nonzero((matrix == forward) & (backward == matrix.T))
        marks[b, a], marks[a, b] = ENDS[mark]
    if (strange := np.argwhere((matrix != 0) & (marks == 0))).size:
        i, j = strange[0]
        raise InputError(
            f"The entries {matrix[i, j]:g} and {matrix[j, i]:g} between {names[i]!r} and {names[j]!r} "
            f"are no edge in the coding {coding!r}. Check the coding."
        )
    return names, marks


def _entries(coding: str) -> dict[str, tuple[int, int]]:
    if coding not in CODINGS:
        raise unknown("matrix coding", coding, CODINGS)
    return CODINGS[coding]
