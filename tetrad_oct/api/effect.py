"""The size of one effect, from the data and a graph."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from tetrad_oct.api import options
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.reading.tables import read_table
from tetrad_oct.effects.effect import Effect
from tetrad_oct.effects.matching import table_for
from tetrad_oct.errors import GraphWarning, InputError, suggestion
from tetrad_oct.findings.rerun import _options_of_format_1
from tetrad_oct.graphs.classes.background import apply_knowledge
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.graphs.marks import Name, directed
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.knowledge.knowledge import Knowledge, as_names
from tetrad_oct.result import Result, load_result
from tetrad_oct.running.storage.folder import RECORD

_TYPES = ("discrete", "continuous", "ordinal", "ignore")


def estimate_effect(
    data: Any,
    result_or_graph: Result | Graph | str | PathLike[str],
    treatment: Name,
    outcome: Name,
    *,
    knowledge: Any = None,
    discrete: Sequence[Name] = (),
    continuous: Sequence[Name] = (),
    ordinal: Sequence[Name] = (),
    ignore: Sequence[Name] = (),
    groups: Name | None = None,
    time: Name | None = None,
    lags: int | None = None,
    context: Name | None = None,
    interventions: Mapping[Any, Sequence[Name] | Name] | None = None,
    weights: Name | None = None,
    missing: str | None = None,
    random_state: int | None = 0,
) -> Effect:
    """Estimates how much the outcome would change, on average, if the treatment were set.

    It adjusts for the graph's most efficient valid set, with whatever curves and interactions the data call for.
    Given a result, it adds likely confounders whose edges missed the graph, and tries other plausible graphs too.

    Args:
        data: The observations, in any form that `tune_with_tetrad` takes.
        result_or_graph: A `Result`, a `Graph`, or the path of a run folder or of a graph's file.
        treatment: A column of numbers or of categories.
        outcome: A column of numbers, or of two categories.
        knowledge: Also directs the edges that the graph leaves open.
        random_state: The seed, which only imputation uses.

    The other options are those of `tune_with_tetrad`. Given a result, each is by default what it was in the run.

    Returns:
        An `Effect`. Unless it is `identified`, its `estimate` is None and its `reason` says why.

    Raises:
        InputError: The data, the graph or an option is unusable, or the graph does not match the data.

    Warns:
        GraphWarning: The treated and the untreated overlap poorly.

    Example:
        >>> from tetrad_oct import Graph, simulate
        >>> graph = Graph.from_text("dag { age -> dose -> pain; age -> pain }")
        >>> data = simulate.linear_gaussian(dag=graph).data
        >>> effect = estimate_effect(data, graph, "dose", "pain")
        >>> effect.adjustment, effect.interval[0] < effect.estimate < effect.interval[1]
        (('age',), True)
    """
    given = dict(locals())
    # These load scikit-learn, which the other calls can do without.
    from tetrad_oct.effects.answering import Question
    from tetrad_oct.effects.doubts import Doubts
    from tetrad_oct.effects.study import Study

    source, seed = opened(result_or_graph), options.seed(random_state)
    result, graph = (source, source.graph) if isinstance(source, Result) else (None, source)
    x, y = _node(treatment, "treatment", graph, result), _node(outcome, "outcome", graph, result)
    own = graph.adjustment_set(x, y, efficient=True)
    asked = _data_options(given, result)
    if result and isinstance(data, str | PathLike) and (reading := reading_of(result, data)):
        reading["discrete"] = [*asked.categorical, *as_names(asked.ignore)]
        data = read_table(data, **reading)
    table, constraints = table_for(data, graph, asked, (x, y))
    if knowledge is not None:
        graph = _directed(graph, constraints)
        own = graph.adjustment_set(x, y, efficient=True)
    if own.obstacle not in (None, "direction") or {x, y} & set(graph.unmeasured):
        if own.zero:
            return Effect(treatment=x, outcome=y, reason=own.reason, estimate=0.0, interval=(0.0, 0.0))
        return Effect(treatment=x, outcome=y, reason=own.reason, obstacle=own.obstacle)
    doubts = Doubts(graph, result.edges, constraints, x, y) if result else None
    effect = Question(Study(table, graph, x, y, asked.missing, seed), graph, x, y, doubts).answer(own)
    if warning := next((note for note in effect.notes if note.startswith("Poor overlap")), None):
        warnings.warn(warning, GraphWarning, stacklevel=2)
    return effect


def opened(source: Any) -> Result | Graph:
    """The result or graph itself, or the one in a run folder or a graph's file."""
    if isinstance(source, Result | Graph):
        return source
    if not isinstance(source, str | PathLike):
        raise InputError(
            "After the data comes a Result, a Graph, or the path of a run folder or of a graph's file; "
            f"this {type(source).__name__} is none of them."
        )
    if not (path := Path(source).expanduser()).exists():
        raise InputError(f"{source} is no run folder and no graph's file: it does not exist.")
    # A run's record reads as a graph too, which would lose its options and probabilities.
    path = path.parent if path.name == RECORD else path
    return load_result(path) if path.is_dir() else Graph.read(path)


def run_options(result: Result) -> dict[str, Any]:
    """The data options that a run was given."""
    recorded = result.settings["data_options"]
    found = dict(_options_of_format_1(result) if recorded is None else recorded)
    return found | ({"knowledge": Knowledge(**found["knowledge"])} if "knowledge" in found else {})


def reading_of(result: Result, path: str | PathLike[str]) -> dict[str, Any]:
    """The options with which the run read its file, if this one is of the same kind."""
    is_alike = Path(result.settings["source"] or path).suffixes[-1:] == Path(path).suffixes[-1:]
    return dict(result.settings["reading"]) if is_alike else {}


def _data_options(given: dict[str, Any], result: Result | None) -> DataOptions:
    """The options of the call over those of the run. A column's new type replaces its old one, and no other's."""
    chosen = run_options(result) if result else {}
    retyped = {str(name) for option in _TYPES for name in as_names(given[option])}
    for option in _TYPES:
        chosen[option] = [
            *(name for name in chosen.get(option, ()) if str(name) not in retyped),
            *as_names(given[option]),
        ]
    others = (field.name for field in fields(DataOptions) if field.name not in _TYPES)
    return DataOptions(**chosen | {name: given[name] for name in others if given.get(name) is not None})


def _node(name: Any, role: str, graph: Graph, result: Result | None) -> Name:
    if isinstance(name, list | tuple | set):
        raise InputError(f"The {role} is the name of one column, not {name!r}.")
    if found := [node for node in graph.nodes if str(node) == str(name)]:
        return found[0]
    for note in result.notes if result else ():
        if note.set_aside and str(name) in map(str, note.columns):
            raise InputError(f"The {role} {name!r} took no part in the run, which must be made again. {note.message}")
    raise InputError(f"The {role} {name!r} is not in the graph. {suggestion(name, graph.nodes)}")


def _directed(graph: Graph, constraints: Constraints) -> Graph:
    """The graph with the open edges that the knowledge decides."""
    forbidden, required = constraints.matrices(len(graph.nodes))
    for a, b in np.argwhere(directed(graph.marks) & (forbidden | required.T)):
        raise InputError(
            f"The graph has {graph.nodes[a]!r} --> {graph.nodes[b]!r}, which the knowledge rules out. Learn the graph "
            "again with this knowledge."
        )
    if graph.kind not in ("cpdag", "pag"):
        return graph
    marks = apply_knowledge(graph.marks, graph.latent, forbidden, required)
    return Graph(graph.nodes, marks, kind=graph.kind, unmeasured=graph.unmeasured, selected=graph.selected)
