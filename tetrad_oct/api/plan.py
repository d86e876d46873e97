"""The prepare step: from the arguments of a tuning run to a checked plan, before any work starts."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import cloudpickle

from tetrad_oct.api import options
from tetrad_oct.api.release import Release
from tetrad_oct.data.design.splits import folds
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.table import Table
from tetrad_oct.errors import InputError, whole_number
from tetrad_oct.findings.settings import RunSettings
from tetrad_oct.fingerprints import fingerprint
from tetrad_oct.knowledge.knowledge import as_names
from tetrad_oct.running.executors.executor import Executor
from tetrad_oct.running.runner import Runner
from tetrad_oct.search.configs import grids
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.survey import models_for
from tetrad_oct.tasks.predictions import Predictor
from tetrad_oct.tasks.problem import Problem, Split
from tetrad_oct.tasks.searches import SurveyModel
from tetrad_oct.tuning.methods.scores import SCORE_METHODS
from tetrad_oct.tuning.proposing import Proposer
from tetrad_oct.tuning.scoring import Scorer
from tetrad_oct.tuning.selecting import METHODS

_LARGE_CELLS, _MANY_COLUMNS = 100_000, 30
"""Past either, a run takes shortcuts unless it is told not to."""


@dataclass(frozen=True)
class Plan:
    problem: Problem
    grid: list[Config]
    folds: list[Split]
    predictor: Predictor
    targets: list[int]
    executor: Executor
    settings: RunSettings
    is_default_grid: bool

    def helpers(self, runner: Runner) -> tuple[Proposer, Scorer]:
        """What proposes this run's candidates, and what scores them."""
        settings, table = self.settings, self.problem.table
        is_large = table.values.size >= _LARGE_CELLS or len(table.names) > _MANY_COLUMNS
        shortcuts = is_large if settings["shortcuts"] is None else settings["shortcuts"]
        models = models_for(table.unset_values, table.kinds) if settings["method"] == "auto" else []
        surveys = [SurveyModel(self.problem.all_rows, model, settings["latent"]) for model in models]
        screens, may_add = shortcuts and settings["methods"] == ["auto"], self.is_default_grid and not settings["stock"]
        return Proposer(runner, screens, may_add, surveys), Scorer(
            runner, self.folds, self.predictor, self.targets, shortcuts
        )


def make_plan(given: Mapping[str, Any]) -> Plan:
    """`given` holds the arguments of `tune_with_tetrad` by name. The quick checks come before the data is read."""
    methods, seed = options.methods(given["method"]), options.seed(given["random_state"])
    latent, stock = options.flag("latent", given["latent"]), options.flag("stock", given["stock"])
    release = Release.of(given["tetrad_jar"])
    stock = stock or release.jar is not None
    shortcuts = None if given["shortcuts"] is None else options.flag("shortcuts", given["shortcuts"])
    bootstrap = whole_number("bootstrap", given["bootstrap"], 0, options.MOST_RESAMPLES)
    timeout, budget = (options.seconds(name, given[name]) for name in ("timeout", "time_budget"))
    executor = options.executor(given["n_jobs"], given["client"], given["heap"])
    data, configs, cv, targets = given["data"], given["configs"], given["cv"], as_names(given["targets"])

    def grid_for(table: Table) -> list[Config]:
        for name in methods:
            METHODS[name].check(table.data_type, latent)
            if table.experiments and name in SCORE_METHODS:
                raise InputError(f"method={name!r} scores every row alike, so it cannot go with interventions=.")

        def fit(config: Config) -> Config:
            config = release.fitted(config, grids.data_type_for(config.to_dict(), table))
            if config.kind == "cyclic-pag":
                raise InputError(
                    f"{config.algorithm} allows cycles, and tuning can score only acyclic graphs. "
                    "Run it with learn_graph (tetrad-oct search)."
                )
            is_aimed = targets and config.entry.takes_targets and "targets" not in config.settings
            return config.replace(targets=list(map(str, targets))) if is_aimed else config

        return grids.resolve(configs, table, latent, stock, seed, fit)

    asked = DataOptions.among({**given, "as_given": stock, "keep": targets})
    data_options, table, constraints, grid = options.fitted(data, asked, grid_for)
    for config in grid:
        release.check_knowledge(config, constraints)
    splits = [Split(train, test) for train, test in folds(table, cv, seed)]
    predicted = options.columns("targets", targets, table)
    attributes = getattr(data, "attrs", {})
    settings = RunSettings(
        source=Path(data).name if isinstance(data, str | PathLike) else attributes.get("source"),
        data_hash=fingerprint(table.names, table.values, table.levels.tolist()),
        rows=round(len(table.values) * table.weight),
        columns=len(table.names),
        data_type=table.data_type,
        discrete=[name for name, labels in zip(table.names, table.categories, strict=True) if labels],
        data_options=data_options.to_dict(),
        reading=attributes.get("reading", {}),
        method=methods[0],
        methods=methods,
        configs=configs if isinstance(configs, str) else "custom",
        grid=[config.to_dict() for config in grid],
        latent=latent,
        stock=stock,
        knowledge=bool(constraints),
        constraints={name: list(value) for name, value in vars(constraints).items()},
        folds=len(splits),
        splitter=None if isinstance(cv, int) else type(cv).__name__,
        groups=next((str(note.columns[0]) for note in table.notes if note.kind == "groups"), None),
        lags=int(data_options.lags),
        lagged=[list(each) for each in table.lagged],
        missing=data_options.missing,
        predictor="built-in" if given["predictor"] is None else repr(given["predictor"]),
        targets=[table.names[column] for column in predicted] or None,
        shortcuts=shortcuts,
        bootstrap=bootstrap,
        resamples=0,
        timeout=timeout or options.search_limit(table),
        time_budget=budget,
        random_state=seed,
    )
    if release.jar:
        settings["tetrad_jar"] = str(given["tetrad_jar"])
    predictor = _predictor(given["predictor"], table, seed)
    is_default = any(
        isinstance(each, str) and each == "default"
        for each in (configs if isinstance(configs, list | tuple) else [configs])
    )
    everything = list(range(len(table.names)))
    problem = Problem(table, constraints, release.jar)
    return Plan(problem, grid, splits, predictor, predicted or everything, executor, settings, is_default)


def _predictor(estimators: Any, table: Table, seed: int) -> Predictor:
    if estimators is None:
        return Predictor(None, seed)
    from tetrad_oct.models.estimators import split_predictor

    regressor, classifier = split_predictor(estimators, table.levels.tolist())
    return Predictor(cloudpickle.dumps((regressor, classifier)), seed, (regressor is not None, classifier is not None))
