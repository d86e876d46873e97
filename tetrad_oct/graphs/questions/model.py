"""A graph of any kind, brought to the one form in which questions are answered."""

from collections.abc import Iterable
from dataclasses import dataclass

from tetrad_oct.errors import InputError
from tetrad_oct.graphs.classes.boundaries import member
from tetrad_oct.graphs.classes.cpdag import apply_meek_rules
from tetrad_oct.graphs.edge_sets import EdgeSets, reachable
from tetrad_oct.graphs.marks import ARROW, TAIL, Marks, Name
from tetrad_oct.graphs.separation import separates
from tetrad_oct.graphs.structure import Kind, Structure


@dataclass(frozen=True)
class Model:
    """What a graph's class agrees on, and one DAG to stand for the class. Nodes past `names` are hidden causes."""

    names: list[Name]
    kind: Kind
    shared: EdgeSets
    """The marks that every graph of the class has."""
    dag: EdgeSets | None
    """A DAG with the separations of the class; None if the graph allows cycles or is not legal."""
    unmeasured: set[int]
    selected: set[int]

    @staticmethod
    def of(graph: Structure) -> Model:
        """The model of a user's graph or a search's."""
        dag = None
        if graph.kind in ("dag", "admg", "cyclic"):
            shared = with_hidden_causes(graph.marks, graph.extra_arrows)
            dag = None if graph.allows_cycles else shared
        else:
            shared = EdgeSets.of(graph.marks)
            if not graph.allows_cycles and (marks := member(graph.marks, graph.latent)) is not None:
                dag = with_hidden_causes(marks)
                # A PAG's circles stay: a cautious search leaves one on purpose, and a tail there could clear an effect.
                if graph.kind == "cpdag":
                    apply_meek_rules(shared)
        unmeasured, selected = (set(map(graph.index, names)) for names in (graph.unmeasured, graph.selected))
        return Model(graph.nodes, graph.kind, shared, dag, unmeasured, selected)

    @property
    def arrows_may_hide_causes(self) -> bool:
        """Whether the two ends of a `-->` may also share a hidden cause."""
        return self.kind in ("mag", "pag")

    @property
    def illegality(self) -> str:
        """Why there is no `dag`, as a clause."""
        if not self.arrows_may_hide_causes:
            return "the graph is not legal, and no DAG fits it"
        graph = self.shared
        could_be_drawn = not any(graph.circles(v) or graph.undirected(v) for v in graph.nodes)
        hint = " (if you drew it yourself, pass kind='admg')" if could_be_drawn else ""
        return f"the graph is not legal, and no MAG fits it{hint}"

    def possible_ancestors(self, v: int) -> set[int]:
        """The other named nodes that are ancestors of v in some graph of the class."""
        graph = self.shared
        if self.kind in ("cyclic", "cyclic-pag"):
            found = reachable([v], graph.possible_parents)
        else:
            # Only in an illegal graph can a directed path lead where no uncovered one does.
            found = reachable([v], graph.parents).union(graph.uncovered_reach(v, graph.possible_parents))
        return {u for u in found if u != v and u < len(self.names)}

    def separated(self, a: int, b: int, given: set[int]) -> bool:
        """Whether a and b are independent among the sampled rows, given some other nodes."""
        if a == b or given & {a, b}:
            twice = self.names[a if a == b or a in given else b]
            raise InputError(f"{twice!r} is named twice. Name two different variables, and others as given.")
        if self.dag is None:
            raise InputError(f"Separation is not defined here: {self.illegality}.")
        return separates(self.dag, a, b, given | (self.selected - {a, b}))


def with_hidden_causes(marks: Marks, extra_arrows: Iterable[tuple[int, int]] = ()) -> EdgeSets:
    """The graph with a new node, a cause of both ends, in place of each `<->`. An arrow each way becomes `---`."""
    drawn, arrows = EdgeSets.of(marks), set(extra_arrows)
    confounded = [(u, v) for u, v in drawn.edges() if u in drawn.bidirected(v)]
    graph = drawn.copy(new_nodes=len(confounded))
    for hidden, (u, v) in enumerate(confounded, len(marks)):
        graph.remove(u, v)
        graph.direct(hidden, u)
        graph.direct(hidden, v)
    for u, v in arrows:
        graph.set_mark(v, u, TAIL)
        graph.set_mark(u, v, TAIL if (v, u) in arrows else ARROW)
    return graph
