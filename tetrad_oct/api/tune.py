"""The tuning run: prepare, propose, score, select, infer."""

import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import replace
from os import PathLike
from pathlib import Path
from time import monotonic
from typing import Any

from tetrad_oct.api.plan import Plan, make_plan
from tetrad_oct.api.versions import versions
from tetrad_oct.compiling import is_first_use
from tetrad_oct.errors import GraphWarning, SearchError
from tetrad_oct.findings.rerun import preparation
from tetrad_oct.graphs.marks import Name
from tetrad_oct.inference.evidence import Evidence, infer
from tetrad_oct.notes import Note
from tetrad_oct.result import Result, publish
from tetrad_oct.running.executors.executor import Limits
from tetrad_oct.running.outcome import State
from tetrad_oct.running.progress import Progress
from tetrad_oct.running.runner import OutOfTime, Runner
from tetrad_oct.running.storage.folder import RunFolder, check_holds_no_input
from tetrad_oct.search.catalogue.mends import described
from tetrad_oct.search.configs.config import Config
from tetrad_oct.tuning.candidates import NoWinner
from tetrad_oct.tuning.proposing import Proposer, growing
from tetrad_oct.tuning.scoring import Scorer
from tetrad_oct.tuning.selecting import Selection, score, select
from tetrad_oct.wording import counted


def tune_with_tetrad(
    data: Any,
    configs: Any = "default",
    *,
    method: str | Sequence[str] = "auto",
    latent: bool = False,
    stock: bool = False,
    knowledge: Any = None,
    discrete: Sequence[Name] = (),
    continuous: Sequence[Name] = (),
    ignore: Sequence[Name] = (),
    cv: Any = 10,
    groups: Name | None = None,
    ordinal: Sequence[Name] = (),
    time: Name | None = None,
    context: Name | None = None,
    interventions: Mapping[Any, Sequence[Name] | Name] | None = None,
    weights: Name | None = None,
    predictor: Any = None,
    bootstrap: int = 0,
    timeout: float | None = None,
    run_dir: str | PathLike[str] | None = None,
    n_jobs: int = -1,
    client: Any = None,
    random_state: int | None = 0,
    progress: bool = True,
    missing: str = "auto",
    lags: int = 0,
    targets: Sequence[Name] | None = None,
    shortcuts: bool | None = None,
    time_budget: float | None = None,
    heap: str | None = None,
    tetrad_jar: str | PathLike[str] | None = None,
) -> Result:
    """Chooses a causal discovery configuration for a table, and returns its graph with the evidence.

    Args:
        data: A DataFrame, a 2-D array, the path of a table, a dict of those by context, or a `Covariance`.
        configs: "default", "paper", "paper-fast", or a list of those, of dicts (list values expand to every
            combination) and of graphs of your own.
        method: "auto", "oct", "oct-max", "stars", "bic", "aic", "cg" or "dg". Given a list, the first one
            picks the winner and `result.choices` has the pick of each.
        latent: Allow hidden confounders. The graph is then a PAG.
        stock: Run Tetrad exactly as it ships, faults included.
        knowledge: A `Knowledge`, or the path of a Tetrad knowledge file.
        discrete, continuous, ordinal, ignore: Column names that override what is inferred.
        cv: A number of folds, or a scikit-learn splitter.
        groups: The column that names each row's subject. Differences between subjects then make no edges.
        time: The column that orders the rows, within groups. By default the one column of dates, if there is one.
        context: The column that names each row's site, population or experiment. It has no causes.
        interventions: For a value of the context column, the variables that were set in its rows.
        weights: The column that says how many observations each row stands for.
        predictor: scikit-learn estimators to predict with, in place of the built-in models.
        bootstrap: Resamples for the confidence of each edge.
        timeout: Seconds for one search. By default a minute, and more on large tables.
        run_dir: A folder for the result and the finished work, from which the same call resumes.
        n_jobs: Worker processes; -1 is one per core.
        client: A `dask.distributed.Client` to run on, in place of this machine.
        random_state: The seed. One seed gives one answer on any number of workers.
        progress: Show progress and notices on standard error.
        missing: "auto", "drop", "impute" or "error".
        lags: Add this many lagged copies of each column, within groups.
        targets: Judge graphs by predicting only these columns.
        shortcuts: Under "auto", drop hopeless configurations early, and have Tetrad finish only the best guided
            searches. By default only large tables take them.
        time_budget: Seconds for the whole run, which then returns the best configuration fully evaluated.
        heap: Java's memory in each worker, such as "8g". By default a share of the machine's.
        tetrad_jar: The path of your own Tetrad's jar, on which the searches then run. It implies `stock`.

    Returns:
        A `Result`, whose `graph` is the winner.

    Raises:
        InputError: The data or an option is unusable. No search has run.
        SearchError: No configuration gave a legal graph, or the work could not go on.

    Warns:
        GraphWarning: Once, if some configurations failed. Their tracebacks go to the logger "tetrad_oct".

    Example:
        >>> from tetrad_oct import simulate
        >>> data, truth = simulate.linear_gaussian(variables=4, edges=3, coefficients=(0.5, 0.9))
        >>> len(tune_with_tetrad(data, progress=False).graph.edges())
        3
    """
    given, started = dict(locals()), monotonic()
    plan = make_plan(given)
    with _running(plan, given, started) as (proposer, scorer, folder):

        def tune(round_: list[Config]) -> Selection:
            candidates = proposer.propose(round_)
            scores = score(candidates, plan.settings["methods"], proposer, scorer)
            return select(scores)

        selection = tune(plan.grid) if time_budget is None else _within_budget(tune, plan.grid)
        evidence = infer(selection, proposer, scorer, plan.settings["bootstrap"])
        result = _result(plan, selection, evidence, proposer, monotonic() - started)
        if folder and (earlier := publish(result, folder)):
            Progress(progress).say(f"The folder held a different result, which is now in {earlier}.")
    _warn_of_failures(selection)
    return result


@contextmanager
def _running(plan: Plan, given: dict[str, Any], started: float) -> Iterator[tuple[Proposer, Scorer, RunFolder | None]]:
    """Opens the run folder and the executor, and says what is about to run."""
    settings, table, reporter = plan.settings, plan.problem.table, Progress(given["progress"])
    path = None if given["run_dir"] is None else Path(given["run_dir"]).expanduser()
    if path:
        check_holds_no_input(path, [given["data"], given["knowledge"], given["tetrad_jar"]])
    with closing(plan.executor), RunFolder.open(path) if path else nullcontext() as folder:
        for note in table.notes:
            reporter.say(note.message)
        reporter.say(f"Tuning {len(plan.grid)} configurations by {', '.join(settings['methods'])}.")
        if is_first_use():
            reporter.say("This first run takes longer, as it compiles some code.")
        limits = Limits(settings["timeout"], settings["time_budget"] and started + settings["time_budget"])
        runner = Runner(plan.problem, plan.executor, limits, reporter, folder.store if folder else None)
        yield *plan.helpers(runner), folder


def _within_budget(tune: Callable[[list[Config]], Selection], grid: list[Config]) -> Selection:
    """The selection from the last round that ended in time."""
    latest = None
    for cheapest in growing(grid):
        try:
            latest = tune(cheapest)
        except NoWinner:
            if len(cheapest) == len(grid):
                raise
        except OutOfTime:
            break
    if latest is None:
        raise SearchError("The time budget ran out before any configuration was evaluated. Raise time_budget=.")
    return latest


def _result(plan: Plan, selection: Selection, evidence: Evidence, proposer: Proposer, seconds: float) -> Result:
    winner, tried = selection.winner, {candidate.config for candidate in selection.candidates}
    notes = list(plan.problem.table.notes)
    if untried := [config for config in plan.grid if config not in tried]:
        notes.append(Note("time", f"The time budget left {len(untried)} of {len(plan.grid)} configurations untried."))
    notes += [Note("method", f"The method {name} chose nothing. {why}") for name, why in selection.undecided.items()]
    notes += evidence.notes
    settings = plan.settings | {"resamples": evidence.resamples}
    used, prepared = versions(plan.problem.jar), preparation(evidence.graph.nodes, settings, notes)
    return Result(
        graph=evidence.graph,
        best_config=replace(winner.config, preparation=prepared, tetrad=used["tetrad"]),
        method=selection.method,
        explanation=selection.choice.explanation,
        table=selection.table(untried, proposer.seconds),
        tied=tuple(config.label for config in dict.fromkeys([winner.config, *selection.choice.tied])),
        edges=evidence.edges,
        variables=evidence.variables,
        choices={name: choice.winner.label for name, choice in selection.choices.items()},
        notes=tuple(notes),
        mends=described(winner.graph.mends),
        markov_check=evidence.check,
        settings=settings,
        versions=used,
        seconds=seconds,
    )


def _warn_of_failures(selection: Selection) -> None:
    failed = {
        each.config: each.reason
        for measures in selection.measures.values()
        for each in measures.candidates
        if each.state in (State.FAILED, State.LOST, State.TIMEOUT)
    }
    if failed:
        config, reason = next(iter(failed.items()))
        message = (
            f"{counted(len(failed), 'configuration')} failed, such as {config.label}: {reason}. "
            "For tracebacks, call logging.basicConfig() first (--verbose)."
        )
        warnings.warn(message, GraphWarning, stacklevel=3)
