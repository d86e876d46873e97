"""The graph that users get: its questions, files and pictures, under their own column names."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from os import PathLike
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from tetrad_oct.errors import GraphWarning, InputError, whole_number
from tetrad_oct.graphs.classes import boundaries
from tetrad_oct.graphs.formats import files, tetrad_text
from tetrad_oct.graphs.marks import ENDS, MARKS, SYMBOLS, Edge, Name
from tetrad_oct.graphs.questions.adjustment import Adjustment, Effect
from tetrad_oct.graphs.questions.model import Model
from tetrad_oct.graphs.structure import Description, Structure

# These load on first use, so that a worker does not wait for pandas, networkx or Graphviz.
if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd

    from tetrad_oct.graphs.drawing import Picture

__all__ = ["ENDS", "MARKS", "SYMBOLS", "Adjustment", "Edge", "Graph"]


class Graph(Structure):
    """An immutable causal graph. `from_edges`, `from_text` and `read` are the usual ways to build one.

    Args:
        nodes: The names of the variables, as text or integers.
        marks: A matrix whose entry [i, j] is the mark at j's end of the edge between i and j: 0 for no
            edge, 1 a circle, 2 an arrowhead, 3 a tail. In a "cyclic" graph, two tails stand for an
            arrow each way.
        latent: True makes the graph a PAG, and False a DAG or CPDAG.
        kind: How the edges are read. Without it or `latent`, circles or `<->` make a PAG, `---` a CPDAG,
            and a cycle of arrows a "cyclic" graph.
        unmeasured, selected: See the attributes.
        confounded_arrows: Pairs (cause, effect) that have a `-->` beside the `<->` in `marks`.

    Attributes:
        nodes, marks: As above.
        kind: "dag", "admg" (a DAG with `<->` for hidden causes) or "cyclic" for one causal diagram;
            "cpdag", "mag", "pag" or "cyclic-pag" for a class of diagrams.
        latent: Whether the edges allow for hidden common causes.
        allows_cycles: Whether the kind is "cyclic" or "cyclic-pag".
        is_directed: Whether every edge is `-->`.
        unmeasured: The variables that the data lack.
        selected: The variables that decided which rows were sampled.

    Raises:
        InputError: If the names repeat, the matrix is no graph, or the edges do not fit the kind.

    >>> from tetrad_oct import Graph
    >>> graph = Graph(["x", "y"], [[0, 2], [3, 0]])
    >>> graph, graph.kind
    (<Graph of 2 variables and 1 edge: x --> y>, 'dag')
    """

    @staticmethod
    def from_edges(
        nodes: Iterable[Name],
        edges: Iterable[Sequence[Any]],
        latent: bool | None = None,
        *,
        kind: str | None = None,
        unmeasured: Iterable[Name] = (),
        selected: Iterable[Name] = (),
    ) -> Graph:
        """Return the graph with the edges `(a, mark, b)`. Reversed marks such as `<--` are accepted.

        Edges `-->` and `<->` alone make an ADMG, in which a pair may have both; pass `latent=True` if
        they are a PAG. An arrow each way needs `kind="cyclic"`. The other arguments are those of `Graph`.
        Raises InputError for an unknown name or mark, or for edges that do not fit the kind.

        >>> from tetrad_oct import Graph
        >>> Graph.from_edges(["x", "y"], [("x", "-->", "y"), ("x", "<->", "y")]).kind
        'admg'
        """
        return Graph._described(Description(nodes, edges, latent, kind, unmeasured, selected, drawn=True))

    # Questions

    def parents(self, name: Name) -> list[Name]:
        """Return the variables with a `-->` edge into `name`. Raises InputError for an unknown name.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> m -> y }").parents("y")
        ['m']
        """
        return self._arrows[0][self.index(name)].copy()

    def children(self, name: Name) -> list[Name]:
        """Return the variables with a `-->` edge out of `name`. Raises InputError for an unknown name.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> m -> y }").children("x")
        ['m']
        """
        return self._arrows[1][self.index(name)].copy()

    def possible_ancestors(self, name: Name) -> list[Name]:
        """Return the other variables that may cause `name`, at any remove. Raises InputError for an unknown name.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("pdag { a -- b; b -> y; c -> y }").possible_ancestors("y")
        ['a', 'b', 'c']
        """
        return self._names(self._model.possible_ancestors(self.index(name)))

    def markov_boundary(self, name: Name) -> list[Name]:
        """Return the smallest set of variables given which the rest say nothing more about `name`.

        With cycles this holds for linear relations. Raises InputError for an unknown name or a "cyclic-pag".

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { a -> c <- b; c -> d }").markov_boundary("a")
        ['c', 'b']
        """
        if self.kind == "cyclic-pag":
            raise _cycles_error()
        return self._names(boundaries.markov_boundaries(self.marks, self.extra_arrows)[self.index(name)])

    def separated(self, a: Name, b: Name, given: Name | Iterable[Name] = ()) -> bool:
        """Return whether the graph makes `a` and `b` independent, given the variables `given`.

        This is d-separation, or m-separation with hidden causes. Selected variables count as given.
        Raises InputError for an unknown or repeated name, or a graph that allows cycles or is not legal.

        >>> from tetrad_oct import Graph
        >>> graph = Graph.from_text("dag { a -> c <- b }")
        >>> graph.separated("a", "b"), graph.separated("a", "b", ["c"])
        (True, False)
        """
        return self._acyclic_model().separated(self.index(a), self.index(b), self._indices(given))

    def adjustment_set(self, x: Name, y: Name, *, efficient: bool = False) -> Adjustment:
        """Return an `Adjustment`: what to adjust for to get the total effect of `x` on `y`, or why nothing will do.

        The set is valid in every graph of the class, and holds no variable that could be dropped. With
        `efficient`, it is instead the valid set that gives the most precise estimate; with hidden causes,
        the most precise among the causes of `x` and `y`.
        Raises InputError for an unknown name, the same name twice, or a graph that allows cycles.

        >>> from tetrad_oct import Graph
        >>> graph = Graph.from_text("dag { z -> x -> y; z -> y; w -> y }")
        >>> graph.adjustment_set("x", "y").variables
        ('z',)
        >>> graph.adjustment_set("x", "y", efficient=True).variables
        ('z', 'w')
        """
        return self._effect(x, y).adjustment(efficient)

    def adjustment_sets(self, x: Name, y: Name, *, limit: int | None = 1000) -> list[tuple[Name, ...]]:
        """Return the valid adjustment sets from which no variable can be dropped, smallest first.

        `[()]` means that no adjustment is needed, and `[]` that no set will do. After `limit` sets the
        search stops with a GraphWarning; None lifts the limit. Raises InputError as `adjustment_set` does.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x <- a -> b -> y; x -> y }").adjustment_sets("x", "y")
        [('a',), ('b',)]
        """
        found = _at_most(limit, self._effect(x, y).minimal_sets(), "adjustment sets")
        return [tuple(self._names(each)) for each in sorted(found, key=lambda each: (len(each), sorted(each)))]

    def is_adjustment_set(self, x: Name, y: Name, columns: Name | Iterable[Name]) -> bool:
        """Return whether adjusting for `columns` gives the total effect of `x` on `y`, in every graph of the class.

        A set with `x`, `y` or an unmeasured variable in it never does. Raises InputError as `adjustment_set` does.

        >>> from tetrad_oct import Graph
        >>> graph = Graph.from_text("dag { z -> x -> m -> y; z -> y }")
        >>> graph.is_adjustment_set("x", "y", ["z"]), graph.is_adjustment_set("x", "y", ["z", "m"])
        (True, False)
        """
        return self._effect(x, y).is_valid(self._indices(columns))

    def adjustment_cases(self, x: Name, y: Name, *, limit: int | None = 1000) -> list[Adjustment]:
        """Return an `Adjustment` for each effect of `x` on `y` that a CPDAG's open directions allow (IDA).

        Each case lists the directions that it `assumes`, and either is `zero` or has its most efficient
        set. Where no open direction is in the way, the one case is `adjustment_set(x, y, efficient=True)`.
        `limit` and the errors are those of `adjustment_sets`.

        >>> from tetrad_oct import Graph
        >>> for case in Graph.from_text("pdag { x -- y }").adjustment_cases("x", "y"):
        ...     print(case.assumes, case.zero, case.variables)
        (('x', '-->', 'y'),) False ()
        (('y', '-->', 'x'),) True None
        """
        return _at_most(limit, self._effect(x, y).cases(), "cases")

    def to_dag(self) -> Graph:
        """Return one DAG of this class. The data do not favour its directions for the open edges.

        If no DAG fits the edges, a nearby one comes with a GraphWarning. Raises InputError if the
        graph needs a hidden cause, is a "cyclic-pag", or has two variables that cause each other.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("pdag { a -> b -- c }").to_dag().edges()
        [('a', '-->', 'b'), ('b', '-->', 'c')]
        """
        if self.kind == "cyclic-pag" or (self.kind == "cyclic" and self.extra_arrows):
            raise _cycles_error()
        marks = self.marks if self.kind == "admg" else boundaries.member(self.marks, self.latent)
        if marks is None:
            message = "No DAG fits this graph's edges, so a nearby one stands in for it."
            warnings.warn(message, GraphWarning, stacklevel=2)
            marks = boundaries.representative(self.marks, self.latent)
        member = Graph(self.nodes, marks, latent=False, unmeasured=self.unmeasured, selected=self.selected)
        if not member.is_directed:
            raise InputError(
                "This graph needs hidden confounders or selection, so no DAG over its variables "
                "stands for it. Use adjustment_set() or to_networkx() instead."
            )
        return member

    @cached_property
    def _arrows(self) -> tuple[list[list[Name]], list[list[Name]]]:
        """The parents and the children of each node."""
        parents: list[list[Name]] = [[] for _ in self._nodes]
        children: list[list[Name]] = [[] for _ in self._nodes]
        for a, mark, b in self.edges():
            if mark == "-->":
                parents[self.index(b)].append(a)
                children[self.index(a)].append(b)
        return parents, children

    @cached_property
    def _model(self) -> Model:
        return Model.of(self)

    def _acyclic_model(self) -> Model:
        if self.allows_cycles:
            raise _cycles_error()
        return self._model

    def _effect(self, x: Name, y: Name) -> Effect:
        return Effect(self._acyclic_model(), self.index(x), self.index(y))

    # Files and other libraries

    @staticmethod
    def read(path: str | PathLike[str], *, kind: str | None = None) -> Graph:
        """Return the graph in a .txt (Tetrad's text), .json, .graphml, .dot, .gv, .dagitty or .csv file.

        `kind` overrules what the file says or implies. Raises InputError if the file cannot be read.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> y }").write("graph.txt")
        >>> Graph.read("graph.txt")
        <Graph of 2 variables and 1 edge: x --> y>
        """
        return files.read(path, lambda said: Graph._described(said, kind))

    def write(self, path: str | PathLike[str]) -> None:
        """Write any format that `read` takes, or a picture as .svg, .png or .pdf.

        Raises InputError if the suffix names no format, the format cannot hold the graph, or writing fails.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> y }").write("graph.json")
        """
        if files.suffix_of(path, files.WRITABLE) in files.PICTURES:
            self.plot(path)
        else:
            files.write(self, path)

    @staticmethod
    def from_text(text: str, *, kind: str | None = None) -> Graph:
        """Return the graph in dagitty's model code, or in Tetrad's text, which `str(graph)` gives in py-tetrad.

        `kind` overrules what the text says or implies. Raises InputError if the text is neither.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { u [latent]; x <- u -> y }").unmeasured
        ['u']
        """
        return Graph._described(tetrad_text.loads(str(text)), kind)

    def to_text(self) -> str:
        r"""Return the graph in Tetrad's text format.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> y }").to_text()
        'Graph Nodes:\nx;y\n\nGraph Edges:\n1. x --> y\n'
        """
        return tetrad_text.dumps(self)

    def edge_table(self) -> pd.DataFrame:
        """Return a DataFrame with a row per edge, in the columns a, mark and b.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> y }").edge_table()
           a mark  b
        0  x  -->  y
        """
        import pandas as pd

        return pd.DataFrame(self.edges(), columns=["a", "mark", "b"])

    def to_networkx(self) -> nx.Graph:
        """Return a `DiGraph` if every edge is `-->`, or else an undirected graph whose edges carry their marks.

        The undirected one is a `MultiGraph` if some pair has two edges.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("pag { x @-> y }").to_networkx().edges["x", "y"]
        {'mark': 'o->', 'start': 'x'}
        """
        from tetrad_oct.graphs.formats import network

        return network.to_networkx(self)

    @staticmethod
    def from_networkx(graph: nx.Graph, *, kind: str | None = None) -> Graph:
        """Return the `Graph` of a networkx graph, undoing `to_networkx`.

        An edge without a `mark` is `-->` in a `DiGraph` and `---` in a `Graph`. Raises InputError for
        anything but a networkx graph, or for edges that do not fit `kind`.

        >>> import networkx as nx
        >>> from tetrad_oct import Graph
        >>> Graph.from_networkx(nx.DiGraph([("x", "y")])).edges()
        [('x', '-->', 'y')]
        """
        from tetrad_oct.graphs.formats import network

        return Graph._described(network.from_networkx(graph), kind)

    def to_matrix(self, coding: str) -> pd.DataFrame:
        """Return the adjacency matrix in the coding "amat.cpdag", "amat.pag" (both pcalg's) or "causal-learn".

        Raises InputError for another coding, or for an edge that the coding cannot hold.

        >>> from tetrad_oct import Graph
        >>> Graph.from_text("dag { x -> y }").to_matrix("amat.pag").to_numpy().tolist()
        [[0, 2], [3, 0]]
        """
        from tetrad_oct.graphs.formats import matrix as matrices

        return matrices.to_matrix(self, coding)

    @staticmethod
    def from_matrix(
        matrix: pd.DataFrame | ArrayLike,
        coding: str,
        nodes: Iterable[Name] | None = None,
        latent: bool | None = None,
        *,
        kind: str | None = None,
    ) -> Graph:
        """Return the graph of an adjacency matrix, undoing `to_matrix`. `latent` and `kind` are those of `Graph`.

        The names are `nodes`, else a frame's columns, else 0, 1, ... Raises InputError if the matrix does
        not follow the coding.

        >>> from tetrad_oct import Graph
        >>> Graph.from_matrix([[0, -1], [1, 0]], "causal-learn", ["x", "y"]).edges()
        [('x', '-->', 'y')]
        """
        from tetrad_oct.graphs.formats import matrix as matrices

        return Graph(*matrices.from_matrix(matrix, coding, nodes), latent, kind=kind)

    def plot(
        self,
        path: str | PathLike[str] | None = None,
        *,
        confidence: Mapping[tuple[Name, Name], float] | None = None,
        evidence: pd.DataFrame | None = None,
        lags: Mapping[Name, tuple[Name, int]] | None = None,
        legend: bool = True,
    ) -> Picture:
        """Return a `Picture`, which Jupyter shows. It is also saved if `path` (.svg, .png or .pdf) is given.

        Args:
            confidence: A share from 0 to 1 for pairs of names, which sets the weight of their edge.
            evidence: A table with the columns a and b, and any of p_edge, p_forward, p_backward and
                strength. Doubtful edges are dashed, doubtful arrowheads hollow, and signs written.
            lags: The variable and the lag of each lagged node. Each variable is then drawn once.
            legend: Whether to explain, under the graph, what `evidence` and `lags` add.

        Raises:
            InputError: If the graph is too large to draw, or an argument does not fit it.

        >>> from tetrad_oct import Graph
        >>> graph = Graph.from_edges(["x", "x:1"], [("x:1", "-->", "x")])
        >>> graph.plot("graph.svg", lags={"x:1": ("x", 1)}).nodes
        ['x']
        """
        from tetrad_oct.graphs.drawing import Picture, sketch

        picture = Picture(sketch(self, confidence, evidence, lags), legend)
        if path is not None:
            picture.save(path)
        return picture

    def _repr_svg_(self) -> str | None:
        from tetrad_oct.graphs.drawing import can_draw

        return self.plot().svg if can_draw(self) else None


def _cycles_error() -> InputError:
    return InputError("This question needs a graph without cycles, but this one allows variables to cause each other.")


def _at_most[T](limit: int | None, found: Iterator[T], what: str) -> list[T]:
    """The first `limit` answers, with a warning if there are more."""
    first = list(islice(found, None if limit is None else whole_number("limit", limit, 1)))
    if next(found, None) is not None:
        warnings.warn(f"There are more than {limit:,} {what}. Raise `limit` to see more.", GraphWarning, stacklevel=3)
    return first
