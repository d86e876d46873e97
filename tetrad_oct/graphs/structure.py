"""A graph as a plain value: its names, edges and kind. Formats, drawing and questions all work on this."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, Self, get_args

import numpy as np
from numpy.typing import ArrayLike

from tetrad_oct.errors import InputError, unknown
from tetrad_oct.graphs.edge_sets import causal_order
from tetrad_oct.graphs.marks import ARROW, CIRCLE, ENDS, MARKS, NONE, SYMBOLS, TAIL, Edge, Marks, Name, empty
from tetrad_oct.wording import counted

Kind = Literal["dag", "cpdag", "admg", "mag", "pag", "cyclic", "cyclic-pag"]
KINDS = get_args(Kind)

# The other kinds take any mark, since a search can return an illegal graph.
_ONLY_MARKS = {"dag": ("-->",), "admg": ("-->", "<->"), "cyclic": ("-->", "<->")}
_REPR_EDGES = 8


class Description(NamedTuple):
    """What a file or a caller says about a graph, before any of it is checked."""

    nodes: Iterable[Name]
    edges: Iterable[Sequence[Any]]
    latent: bool | None = None
    kind: str | None = None
    unmeasured: Iterable[Name] = ()
    selected: Iterable[Name] = ()
    drawn: bool = False
    """Whether a person drew the graph, so that `<->` makes it an ADMG and not a PAG."""


class Structure:
    """The part of a `Graph` that holds its nodes, edges and kind. `Graph` documents the arguments."""

    def __init__(
        self,
        nodes: Iterable[Name],
        marks: ArrayLike,
        latent: bool | None = None,
        *,
        kind: str | None = None,
        unmeasured: Iterable[Name] = (),
        selected: Iterable[Name] = (),
        confounded_arrows: Iterable[tuple[Name, Name]] = (),
    ) -> None:
        self._positions = _positions(nodes)
        self._nodes = tuple(self._positions)
        self._marks = _checked_marks(marks, self._nodes)
        self._unmeasured = self._names(self._indices(unmeasured))
        self._selected = self._names(self._indices(selected))
        self._extra_arrows = {(self.index(a), self.index(b)) for a, b in confounded_arrows}
        if not all(self._marks[i, j] == self._marks[j, i] == ARROW for i, j in self._extra_arrows):
            raise InputError("Each pair in confounded_arrows must be joined by <-> in the marks.")
        if kind == "cyclic":
            tails = self._marks == TAIL
            self._extra_arrows |= {(i, j) for i, j in np.argwhere(tails & tails.T).tolist()}
        self._kind = implied_kind(self, latent) if kind is None else _checked_kind(self, kind)
        if self._extra_arrows and self._kind not in ("admg", "cyclic"):
            a, b = self._names(min(self._extra_arrows))
            raise InputError(f"There are two different edges between {a!r} and {b!r}, which only an ADMG can have.")
        if latent is not None and bool(latent) != self.latent:
            raise InputError(f"latent={latent} does not fit a graph of the kind {self._kind!r}. Leave latent out.")

    @classmethod
    def _described(cls, said: Description, kind: str | None = None) -> Self:
        """The graph of a description. A `kind` overrules what the description says of that."""
        latent, kind = (said.latent, said.kind) if kind is None else (None, kind)
        positions = _positions(said.nodes)
        marks, arrows = _edge_marks(positions, said.edges, allow_feedback=kind == "cyclic")
        roles = {"unmeasured": said.unmeasured, "selected": said.selected}
        graph = cls(positions, marks, latent, kind=kind, confounded_arrows=arrows, **roles)
        if said.drawn and kind is None:
            graph._kind = implied_kind(graph, latent, drawn=True)
        return graph

    @property
    def nodes(self) -> list[Name]:
        """The names of the variables."""
        return list(self._nodes)

    @property
    def marks(self) -> Marks:
        """The read-only matrix of edge marks, in the order of `nodes`."""
        return self._marks

    @property
    def extra_arrows(self) -> list[tuple[int, int]]:
        """The positions (cause, effect) of each `-->` that shares its pair, and so is not in `marks`."""
        return sorted(self._extra_arrows)

    @property
    def kind(self) -> Kind:
        """How the edges are read: "dag", "cpdag", "admg", "mag", "pag", "cyclic" or "cyclic-pag"."""
        return self._kind

    @property
    def latent(self) -> bool:
        """Whether the edges allow for hidden common causes, as those of an ADMG, MAG or PAG do."""
        if self._kind == "cyclic":
            return any(mark == "<->" for _, mark, _ in self.edges())
        return self._kind in ("admg", "mag", "pag")

    @property
    def allows_cycles(self) -> bool:
        """Whether the kind is "cyclic" or "cyclic-pag"."""
        return self._kind in ("cyclic", "cyclic-pag")

    @property
    def unmeasured(self) -> list[Name]:
        """The variables that the data lack."""
        return list(self._unmeasured)

    @property
    def selected(self) -> list[Name]:
        """The variables that decided which rows were sampled."""
        return list(self._selected)

    @property
    def is_directed(self) -> bool:
        """Whether every edge is `-->`."""
        return all(mark == "-->" for _, mark, _ in self.edges())

    def index(self, name: Name) -> int:
        """Return a variable's position in `nodes` and `marks`. Raises InputError for an unknown name.

        >>> from tetrad_oct import Graph
        >>> Graph.from_edges(["x", "y"], []).index("y")
        1
        """
        return _position(self._positions, name)

    def edges(self) -> list[Edge]:
        """Return each edge once, as `(a, mark, b)`, in the order of `nodes`.

        >>> from tetrad_oct import Graph
        >>> Graph.from_edges(["x", "y"], [("x", "<--", "y")]).edges()
        [('y', '-->', 'x')]
        """
        rows, columns = np.nonzero(self._marks)
        at_a, at_b = self._marks[columns, rows], self._marks[rows, columns]
        edges = []
        for i, j, left, right in zip(*(part.tolist() for part in (rows, columns, at_a, at_b)), strict=True):
            mark = SYMBOLS[left, right]
            if (i, j) in self._extra_arrows:
                edges.append((self._nodes[i], "-->", self._nodes[j]))
                if mark == "---":
                    continue
            if mark in MARKS and (left != right or i < j):
                edges.append((self._nodes[i], mark, self._nodes[j]))
        return edges

    def __eq__(self, other: object) -> bool:
        """Graphs are equal if they have the same nodes and edges, in any order."""
        if not isinstance(other, Structure):
            return NotImplemented
        if self._positions.keys() != other._positions.keys():
            return False
        order = np.array([other._positions[name] for name in self._nodes], dtype=np.intp)
        same_arrows = {(order[i], order[j]) for i, j in self._extra_arrows} == other._extra_arrows
        return same_arrows and np.array_equal(self._marks, other._marks[np.ix_(order, order)])

    def __hash__(self) -> int:
        return hash((frozenset(self._nodes), int(np.count_nonzero(self._marks))))

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Copying and unpickling make an array writable again.
        self.__dict__.update(state)
        self._marks.flags.writeable = False

    def __str__(self) -> str:
        edges = self.edges()
        lines = [self._heading(len(edges)), *(f"  {a} {mark} {b}" for a, mark, b in edges)]
        alone = self._names(np.flatnonzero(~self._marks.any(axis=0)))
        for role, names in (("no edges", alone), ("unmeasured", self._unmeasured), ("selected", self._selected)):
            if names:
                lines.append(f"  {role}: {', '.join(map(str, names))}")
        return "\n".join(lines)

    def __repr__(self) -> str:
        edges = self.edges()
        shown = [f"{a} {mark} {b}" for a, mark, b in edges[:_REPR_EDGES]]
        if len(edges) > _REPR_EDGES:
            shown.append("...")
        return f"<{self._heading(len(edges))}{': ' if shown else ''}{', '.join(shown)}>"

    def _heading(self, edges: int) -> str:
        return f"Graph of {counted(len(self._nodes), 'variable')} and {counted(edges, 'edge')}"

    def _names(self, positions: Iterable[Any]) -> list[Name]:
        return [self._nodes[i] for i in sorted(set(positions))]

    def _indices(self, names: Name | Iterable[Name]) -> set[int]:
        """The positions of some names, or of one: text is never taken as a list of letters."""
        several = isinstance(names, Iterable) and not isinstance(names, str)
        return set(map(self.index, names if several else [names]))  # type: ignore[arg-type]


def implied_kind(graph: Structure, latent: bool | None = None, drawn: bool = False) -> Kind:
    """The kind that a graph is taken for when none is stated.

    Edges `-->` and `<->` alone could be an ADMG or a PAG. The PAG claims less, so it is chosen
    unless a person has `drawn` the graph, or the graph has something that no search returns.
    """
    if latent and not graph.extra_arrows:
        return "pag"
    marks = {mark for _, mark, _ in graph.edges()}
    if latent is not None and not latent:
        return "dag" if marks <= {"-->"} and not _has_cycle(graph) else "cpdag"
    if not marks <= {"-->", "<->"}:
        return "cpdag" if marks <= {"-->", "---"} else "pag"
    if "<->" in marks and not (drawn or graph.extra_arrows or graph.unmeasured or graph.selected):
        return "pag"
    if _has_cycle(graph):
        return "cyclic"
    return "admg" if "<->" in marks else "dag"


def _checked_kind(graph: Structure, kind: Any) -> Kind:
    if kind not in KINDS:
        raise unknown("kind of graph", kind, KINDS)
    if allowed := _ONLY_MARKS.get(kind):
        for a, mark, b in graph.edges():
            if mark not in allowed:
                raise InputError(f"A graph of the kind {kind!r} cannot have the edge {a} {mark} {b}.")
        if kind != "cyclic" and _has_cycle(graph):
            raise InputError(f"A graph of the kind {kind!r} cannot have a cycle. Pass kind='cyclic'.")
    return kind


def _has_cycle(graph: Structure) -> bool:
    parents = defaultdict(set)
    for a, mark, b in graph.edges():
        if mark == "-->":
            parents[graph.index(b)].add(graph.index(a))
    return causal_order(parents) is None


def _edge_marks(
    positions: dict[Name, int], edges: Iterable[Sequence[Any]], allow_feedback: bool
) -> tuple[Marks, list[tuple[Name, Name]]]:
    """The matrix for a list of edges, and the arrows that share their pair with a `<->`."""
    names, marks = list(positions), empty(len(positions))
    between: dict[tuple[int, int], set[str]] = defaultdict(set)
    for edge in edges:
        if not isinstance(edge, Sequence | np.ndarray) or isinstance(edge, str) or len(edge) != 3:
            raise InputError(f"An edge is written as ('X', '-->', 'Y'), not as {edge!r}.")
        a, mark, b = edge
        if not isinstance(mark, str) or mark not in ENDS:
            raise InputError(f"Unknown edge mark {mark!r}. Choose from {' '.join(MARKS)}.")
        i, j = _position(positions, a), _position(positions, b)
        between[min(i, j), max(i, j)].add(mark if i <= j else SYMBOLS[ENDS[mark][::-1]])
    arrows = []
    for (i, j), found in between.items():
        a, b = names[i], names[j]
        if len(found) > 1:
            twice = f"There are two different edges between {a!r} and {b!r}. Keep one"
            if not found <= {"-->", "<--", "<->"}:
                raise InputError(f"{twice}.")
            if found >= {"-->", "<--"} and not allow_feedback:
                raise InputError(f"{twice}, or pass kind='cyclic' if each causes the other.")
            if "<->" in found:
                arrows += [pair for mark, pair in (("-->", (a, b)), ("<--", (b, a))) if mark in found]
            found = {"<->" if "<->" in found else "---"}
        marks[j, i], marks[i, j] = ENDS[found.pop()]
    return marks, arrows


def _positions(nodes: Iterable[Name]) -> dict[Name, int]:
    if isinstance(nodes, str) or not isinstance(nodes, Iterable):
        raise InputError(f"The nodes of a graph are a list of names, not {nodes!r}.")
    names = [name.item() if isinstance(name, np.generic) else name for name in nodes]
    for name in names:
        if isinstance(name, bool) or not isinstance(name, str | int):
            raise InputError(f"A node's name must be text or an integer, not {name!r}.")
    # Compared as text, because no picture or file could tell 1 from "1".
    if repeated := [name for name, count in Counter(map(str, names)).items() if count > 1]:
        raise InputError(f"More than one node is named {repeated[0]!r}. Give each its own name.")
    return {name: position for position, name in enumerate(names)}


def _position(positions: dict[Name, int], name: Name) -> int:
    try:
        return positions[name]
    except KeyError, TypeError:
        raise unknown("variable", name, positions) from None


def _checked_marks(given: ArrayLike, nodes: Sequence[Name]) -> Marks:
    matrix = np.asarray(given)
    if matrix.shape != (len(nodes), len(nodes)):
        raise InputError(f"{len(nodes)} nodes need a square matrix of that size, not one of {matrix.shape}.")
    rows, columns = np.nonzero(matrix)
    if matrix.dtype.kind not in "iuf" or not np.isin(matrix[rows, columns], (CIRCLE, ARROW, TAIL)).all():
        raise InputError("Edge marks are 0 (none), 1 (circle), 2 (arrowhead) and 3 (tail).")
    if (loops := rows[rows == columns]).size:
        raise InputError(f"{nodes[loops[0]]!r} has an edge to itself, which a causal graph cannot have.")
    if (halves := np.flatnonzero(matrix[columns, rows] == NONE)).size:
        a, b = nodes[rows[halves[0]]], nodes[columns[halves[0]]]
        raise InputError(f"The edge between {a!r} and {b!r} has a mark at one end only.")
    marks = matrix.astype(np.int8, order="C")
    marks.flags.writeable = False
    return marks
