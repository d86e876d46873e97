"""From an algorithm's own graph to the one that users get: a class that obeys the knowledge, checked."""

from dataclasses import dataclass, replace

import numpy as np

from tetrad_oct.data.design.experiments import Experiments
from tetrad_oct.graphs.classes import legality
from tetrad_oct.graphs.classes.boundaries import representative
from tetrad_oct.graphs.classes.cpdag import dag_to_cpdag, extend_to_dag, is_dag
from tetrad_oct.graphs.classes.pag import complete_tails, mag_to_pag
from tetrad_oct.graphs.marks import ARROW, TAIL, Marks, directed
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.search.catalogue.by_class import is_class
from tetrad_oct.search.catalogue.entries import GraphKind
from tetrad_oct.search.configs.config import Config


@dataclass(frozen=True, eq=False)
class Finished:
    kind: GraphKind
    marks: Marks
    problem: str | None
    """Why the graph is not legal, if it is not."""
    mends: list[str]
    """Those that only this graph needed."""


def finish(marks: Marks, config: Config, constraints: Constraints, experiments: Experiments | None = None) -> Finished:
    latent, stock = config.latent, config["stock"]
    if config.kind == "cyclic":
        informed = marks if stock else _obeying_with_cycles(marks, constraints)
        return judged(informed, config, constraints, [] if np.array_equal(informed, marks) else ["knowledge"])
    if is_experimental := experiments is not None and is_dag(marks):
        assert experiments
        marks, constraints = _with_experiments(marks, constraints, experiments)
    knowledge = constraints.matrices(len(marks)) if constraints else (None, None)
    keeps_dag = config.kind == "dag"
    if not keeps_dag:
        marks = dag_to_cpdag(marks) if is_experimental else _as_class(marks, config)

    mends = []
    if constraints and not stock:
        informed = legality.apply_knowledge(marks, latent, *knowledge)
        # A required edge can also close a cycle.
        if not legality.obeys(informed, latent, *knowledge) or (
            constraints.required and not keeps_dag and legality.problem(informed, latent, *knowledge)
        ):
            informed = legality.repair(informed, latent, *knowledge)
        mends += [] if np.array_equal(informed, marks) else ["knowledge"]
        marks = informed
    return judged(marks, config, constraints, mends)


def judged(marks: Marks, config: Config, constraints: Constraints, mends: list[str]) -> Finished:
    """The graph with its kind and what is wrong with it, or repaired if the configuration asks for that."""
    kind, latent, broken = config.kind, config.latent, "it breaks the knowledge"
    if kind == "cyclic-pag":
        return Finished(kind, marks, None, mends)
    if kind == "cyclic":
        informed = _obeying_with_cycles(marks, constraints)
        problem = None if np.array_equal(informed, marks) else broken
        if problem and config["repair"]:
            marks, problem, mends = informed, None, [*mends, "repair"]
        return Finished("dag" if is_dag(marks) else kind, marks, problem, mends)

    forbidden, required = constraints.matrices(len(marks)) if constraints else (None, None)
    # The directions in a part of a CPDAG may rest on what was cut away.
    justified = directed(marks) if config.entry.finds == "part" else required
    problem = legality.problem(marks, latent, forbidden, justified)
    # A wrapper that we know only by its class does not say whether it returns a DAG or a class of them.
    if (kind == "dag" or (kind == "cpdag" and problem and is_class(config.algorithm))) and is_dag(marks):
        kind, problem = "dag", None
    elif kind == "dag":
        problem = problem or "it has an edge without a direction"
    if constraints and not legality.obeys(marks, latent, forbidden, required):
        problem = broken
    if problem and config["repair"]:
        marks = legality.repair(marks, latent, forbidden, required)
        return Finished(kind, representative(marks, False) if kind == "dag" else marks, None, [*mends, "repair"])
    return Finished(kind, marks, problem, mends)


def _obeying_with_cycles(marks: Marks, constraints: Constraints) -> Marks:
    """A graph whose arrows may form cycles, with just the arrows changed that the knowledge speaks of."""
    if not constraints:
        return marks
    forbidden, required = constraints.matrices(len(marks))
    arcs = ((marks.T == TAIL) & ~forbidden) | required
    return np.where(arcs.T, TAIL, arcs * ARROW).astype(np.int8)


def _with_experiments(dag: Marks, constraints: Constraints, experiments: Experiments) -> tuple[Marks, Constraints]:
    """The DAG with an edge from the context to all that it sets, and as knowledge the directions that this shows."""
    dag = dag.copy()
    dag[experiments.context, experiments.ever_set], dag[experiments.ever_set, experiments.context] = ARROW, TAIL
    shown = {(a, b) for a, b in np.argwhere(directed(dag) & experiments.told_apart()).tolist()}
    return dag, replace(constraints, required=tuple(sorted(shown.union(constraints.required))))


def _as_class(marks: Marks, config: Config) -> Marks:
    finds = "member" if config.is_guided and not config.entry.always_guided else config.entry.finds
    if finds == "member" and is_dag(marks):
        return mag_to_pag(marks) if config.latent else dag_to_cpdag(marks)
    if finds == "class without tails" and not config["stock"]:
        return complete_tails(marks)
    if finds == "cpdag" and not config["stock"] and (dag := extend_to_dag(marks)) is not None:
        return mag_to_pag(dag)
    return marks
