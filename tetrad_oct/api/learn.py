"""One search."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from tetrad_oct.api import options
from tetrad_oct.api.release import Release
from tetrad_oct.api.versions import versions
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.table import Table
from tetrad_oct.errors import GraphWarning, InputError, SearchError, whole_number
from tetrad_oct.findings.rerun import preparation
from tetrad_oct.graphs.classes.cpdag import is_dag
from tetrad_oct.graphs.marks import Name
from tetrad_oct.inference.edges import edge_table, listed_pairs
from tetrad_oct.notes import Note
from tetrad_oct.result import LearnedGraph
from tetrad_oct.running.executors.executor import Limits
from tetrad_oct.running.progress import Progress
from tetrad_oct.running.runner import Runner
from tetrad_oct.search.catalogue.mends import described
from tetrad_oct.search.configs.config import LIST_KEYS, Config, names_class
from tetrad_oct.search.configs.grids import completed, data_type_for
from tetrad_oct.tasks.problem import Problem
from tetrad_oct.tuning.candidates import Learned
from tetrad_oct.tuning.majority import bootstrapped
from tetrad_oct.tuning.proposing import Proposer
from tetrad_oct.wording import counted

ONE_SEARCH_SECONDS = 3600


def learn_graph(
    data: Any,
    config: Mapping[str, Any] | Config,
    *,
    latent: bool | None = None,
    stock: bool = False,
    knowledge: Any = None,
    discrete: Sequence[Name] = (),
    continuous: Sequence[Name] = (),
    ignore: Sequence[Name] = (),
    keep: Sequence[Name] = (),
    groups: Name | None = None,
    ordinal: Sequence[Name] = (),
    time: Name | None = None,
    context: Name | None = None,
    interventions: Mapping[Any, Sequence[Name] | Name] | None = None,
    weights: Name | None = None,
    lags: int = 0,
    missing: str = "auto",
    check_variance: bool = True,
    check_dependence: bool = True,
    timeout: float | None = None,
    heap: str | None = None,
    random_state: int | None = 0,
    progress: bool = True,
    bootstrap: int = 0,
    n_jobs: int = -1,
    tetrad_jar: str | PathLike[str] | None = None,
) -> LearnedGraph:
    """Runs one configuration, such as `{"algorithm": "fges", "penalty_discount": 4}`, on all rows.

    `check_variance` and `check_dependence` switch the setting aside of constant and of dependent columns, and `keep`
    names columns to keep where the audit has a choice. With `bootstrap`, the search also runs on so many resamples, in
    `n_jobs` processes, and the graph has each edge that at least half of them give with the same marks. The other
    options are those of `tune_with_tetrad`.

    Returns:
        A `Graph` that also has `config`, `mends`, `notes`, `problem`, `versions` and `bootstrap`.

    Raises:
        InputError: The data, the configuration or an option is unusable.
        SearchError: The search failed, or passed its time limit.

    Warns:
        GraphWarning: The graph is not a legal one of its kind; its `problem` says why.

    Example:
        >>> from tetrad_oct import simulate
        >>> data, truth = simulate.linear_gaussian(variables=4, edges=3, coefficients=(0.5, 0.9))
        >>> len(learn_graph(data, {"algorithm": "fges"}, progress=False).edges())
        3
    """
    given = dict(locals())
    entries = config.to_dict() if isinstance(config, Config) else config
    if not isinstance(entries, Mapping):
        raise InputError(f"config must be a dict such as {{'algorithm': 'fges'}}, not {config!r}.")
    for key, value in entries.items():
        if key not in LIST_KEYS and isinstance(value, list):
            raise InputError(f"{key!r} lists several values, but this is one search. Tune to choose among them.")
    limit = options.seconds("timeout", timeout) or ONE_SEARCH_SECONDS
    bootstrap = whole_number("bootstrap", bootstrap, 0, options.MOST_RESAMPLES)
    seed, executor = options.seed(random_state), options.executor(n_jobs if bootstrap else 1, None, heap)
    release = Release.of(tetrad_jar)
    is_implied = entries.get("stock") is True or release.jar is not None or names_class(entries)
    stock = options.flag("stock", stock) or is_implied

    def config_for(table: Table) -> Config:
        data_type = data_type_for(entries, table)
        checked = release.fitted(Config.from_dict(entries, data_type), data_type)
        return completed(
            checked, table, checked.latent if latent is None else options.flag("latent", latent), stock, seed
        )

    _, table, constraints, checked = options.fitted(data, DataOptions.among({**given, "as_given": stock}), config_for)
    release.check_knowledge(checked, constraints)
    if bootstrap and table.is_summary:
        raise InputError("bootstrap= (--bootstrap) needs the observations, and this is a covariance matrix.")
    reporter = Progress(progress)
    for note in table.notes:
        reporter.say(note.message)
    problem = Problem(table, constraints, release.jar)
    proposer = Proposer(Runner(problem, executor, Limits(limit), reporter))
    (candidate,) = proposer.candidates([checked])
    if not (learned := candidate.found):
        raise SearchError(f"{checked.label} gave no graph: {candidate.reason}.")

    notes, resampled = list(table.notes), list[Learned]()
    if bootstrap:
        learned, resampled = bootstrapped(candidate, proposer, bootstrap, seed)
        message = f"The graph is the majority of {counted(len(resampled), 'resample')}."
        if failed := bootstrap - len(resampled):
            message += f" The search failed on {failed:,} more, which are not counted."
        notes.append(Note("bootstrap", message))
        reporter.say(message)
    graph = _described(problem, checked, learned, notes, resampled)
    if learned.problem:
        subject = f"{'the majority' if bootstrap else 'its'} graph is not a legal {learned.kind.upper()}"
        remedy = "repair=True (--repair) gives a nearby legal one"
        warnings.warn(f"{checked.label}: {subject}: {learned.problem}; {remedy}.", GraphWarning, stacklevel=2)
    return graph


def _described(
    problem: Problem, config: Config, learned: Learned, notes: list[Note], resampled: list[Learned]
) -> LearnedGraph:
    table = problem.table
    # What should have been a DAG and is not takes the kind that its edges imply.
    kind = None if learned.kind == "dag" and not is_dag(learned.marks) else learned.kind
    graph = LearnedGraph(table.names, learned.marks, kind=kind)
    graph.problem, graph.notes, graph.mends = learned.problem, tuple(notes), described(learned.mends)
    graph.versions, graph.bootstrap = versions(problem.jar), None
    discrete = [name for name, count in zip(table.names, table.levels, strict=True) if count]
    prepared = preparation(table.names, {"discrete": discrete, "constraints": vars(problem.constraints)}, notes)
    graph.config = replace(config, preparation=prepared, tetrad=graph.versions["tetrad"])
    if resampled:
        pairs = listed_pairs(graph, {}, resampled)
        graph.bootstrap = edge_table(graph, pairs, None, None, [], resampled).drop(columns="tied_agree")
    return graph
