"""A configuration: one algorithm with its test, score and settings."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, get_args

import numpy as np

from tetrad_oct.errors import InputError, unknown
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.search.catalogue.algorithms import ALGORITHMS
from tetrad_oct.search.catalogue.by_class import SKELETON, algorithm_row, is_class, is_pairwise, statistic_row
from tetrad_oct.search.catalogue.entries import Algorithm, Entry, GraphKind, Parameters, Statistic
from tetrad_oct.search.catalogue.lacking import lacking
from tetrad_oct.search.catalogue.mends import MENDS
from tetrad_oct.search.catalogue.settings import SETTINGS
from tetrad_oct.search.catalogue.statistics import SCORES, TESTS, USUAL_SCORE, USUAL_TEST
from tetrad_oct.search.tetrad.jars import is_later
from tetrad_oct.search.tetrad.launch import TETRAD_VERSION

KEYS = ("algorithm", "test", "score", "graph", "name", "targets", *SETTINGS)
LIST_KEYS = ("graph", "targets")
"""The keys whose one value can be a list."""
_ALWAYS_SHOWN = ("alpha", "penalty_discount", "sample_prior")


@dataclass(frozen=True, eq=False)
class Config:
    """One algorithm with its test, score and settings. Configurations that mean the same are equal.

    Attributes:
        algorithm, test, score: Their names or Java classes. `test` and `score` are None where the algorithm takes none.
        settings: The settings that were given. `config[name]` also gives the defaults.
        label: A short name, as in a result's table.
        preparation: For the configuration of a result, what Tetrad must be told about that run's data.
        tetrad: The version of Tetrad that its recipe is for.

    Example:
        >>> config = Config.from_dict({"algorithm": "fges", "penalty_discount": 4}, "continuous")
        >>> config.label
        'fges sem-bic penalty_discount=4'
    """

    algorithm: str
    test: str | None = None
    score: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    preparation: str = ""
    tetrad: str = TETRAD_VERSION

    @classmethod
    def from_dict(cls, entries: Mapping[str, Any], data_type: str | None = None) -> Config:
        """Checks every name and value. Given the data's type, it also fills in and checks the test and score.

        Raises:
            InputError: A name is unknown, a value is out of range, or a key has no effect.
        """
        bare = _bare(entries, data_type)
        own: dict[str, Any] = {}
        if bare.names_class:
            ours = {key: name for name, key in bare._parameter_keys.items()}
            entries = {ours.get(key, key): value for key, value in entries.items()} | {"stock": True}
            own = {key: _plain_value(key, value) for key, value in entries.items() if key not in bare.keys}
        for key in entries:
            if key not in bare.keys and key not in own:
                raise InputError(f"{key!r} has no effect on {bare}, which takes {', '.join(bare.keys[1:])}.")
        given = [key for key in SETTINGS if key in entries and key not in own]
        settings = own | {key: SETTINGS[key].checked(key, entries[key]) for key in given}
        if bare.entry.takes_targets and "targets" in entries:
            settings["targets"] = _targets(entries["targets"])
        if "kind" in entries and "kind" not in own:
            if entries["kind"] not in get_args(GraphKind):
                raise unknown("kind of graph", entries["kind"], get_args(GraphKind))
            settings["kind"] = entries["kind"]
        if bare.entry.takes_graph:
            settings |= _given_graph(entries)
        config = cls(bare.algorithm, bare.test, bare.score, settings)
        if config["stock"] and not config.has_stock:
            raise InputError(f"Tetrad has no {'guided ' * config.is_guided}{config}, so it cannot run with stock.")
        if config.is_guided and not SCORES[str(config.score)].compiled:
            suitable = ", ".join(name for name, entry in SCORES.items() if entry.compiled)
            raise InputError(f"A guided search cannot use {config.score}. Choose from {suitable}.")
        if config.is_guided and config["num_starts"] > 1:
            raise InputError("A guided search has one start, from the proposed order. Leave out num_starts.")
        return config

    def to_dict(self) -> dict[str, Any]:
        """What `learn_graph` needs to repeat this configuration."""
        parts = {"algorithm": self.algorithm, "test": self.test, "score": self.score}
        shown = {key: self[key] for key in _ALWAYS_SHOWN if key in self.keys}
        return {key: name for key, name in parts.items() if name} | shown | dict(self.settings)

    def replace(self, **settings: Any) -> Config:
        return Config(self.algorithm, self.test, self.score, {**self.settings, **settings})

    def __getitem__(self, name: str) -> Any:
        return self.settings[name] if name in self.settings else SETTINGS[name].default

    @cached_property
    def key(self) -> str:
        """Equal for configurations that mean the same."""
        return json.dumps(self._essentials(), sort_keys=True)

    @property
    def label(self) -> str:
        words = []
        for key, value in self._essentials().items():
            if key in ("algorithm", "test", "score", "name"):
                words.append(value.rpartition(".")[2] if key != "name" else value)
            elif key == "targets" and isinstance(value, list):
                words.append(f"targets={','.join(value)}")
            elif isinstance(value, bool):
                words += [] if key in ("latent", "as_cpdag") else [key if value else f"{key}=False"]
            elif key not in ("graph", "kind"):
                words.append(f"{key}={str(value).removesuffix('.0')}")
        return " ".join(words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Config) and self.key == other.key

    def __hash__(self) -> int:
        return hash(self.key)

    def __str__(self) -> str:
        return " with ".join(filter(None, [self.algorithm, " and ".join(filter(None, [self.test, self.score]))]))

    def __repr__(self) -> str:
        return f"<Config {self.label}>"

    @property
    def entry(self) -> Algorithm:
        return algorithm_row(self.algorithm, bool(self.test), bool(self.score))

    @property
    def statistics(self) -> list[Statistic]:
        return [statistic_row(name) for name in (self.test, self.score) if name]

    @property
    def entries(self) -> list[Entry]:
        return [self.entry, *self.statistics]

    @property
    def classes(self) -> dict[str, str | None]:
        """Tetrad's class for the "algorithm", and for the "test" and "score" if it is given them."""
        named = {"test": self.test or self.entry.unasked_test, "score": self.score}
        statistics = {role: statistic_row(name).java_class for role, name in named.items() if name}
        if is_later(self.tetrad):
            statistics = {
                role: name and name.replace("GaussianLRT", "GaussianLrt") for role, name in statistics.items()
            }
        return {"algorithm": self.entry.java_class, **statistics}

    @property
    def names_class(self) -> bool:
        """Whether it names a wrapper by its Java class, and so runs as Tetrad ships and takes Tetrad's own keys."""
        return names_class(vars(self))

    @property
    def own_parameters(self) -> Parameters:
        """Those that it was given under Tetrad's own keys."""
        return {key: value for key, value in self.settings.items() if key not in self.keys and self.names_class}

    @property
    def changed_parameters(self) -> list[str]:
        """Tetrad's keys for the settings that are not at their defaults."""
        return [key for name, key in self._parameter_keys.items() if self._is_set(name)]

    @cached_property
    def keys(self) -> tuple[str, ...]:
        """The keys that have an effect on this algorithm, test and score."""
        own = ["test"] * self.entry.test + ["score"] * self.entry.score
        own += [name for entry in self.entries for name in entry.settings]
        own += ["graph", "name"] if self.entry.takes_graph else []
        own += ["targets"] * self.entry.takes_targets + ["kind"] * is_class(self.algorithm)
        own += ["ranks"] if self.searches else []
        return ("algorithm", *own, "repair", "stock")

    @property
    def latent(self) -> bool:
        """Whether it allows hidden confounders."""
        return self.kind == "pag"

    @property
    def kind(self) -> GraphKind:
        """The kind of graph that it gives."""
        if self.entry.returns is None:
            return "pag" if self["latent"] else "cpdag"
        kind: GraphKind = self.settings.get("kind", self.entry.returns)
        return "cpdag" if self["as_cpdag"] else kind

    @property
    def searches(self) -> bool:
        """False for a baseline, whose graph is the same on any rows."""
        return self.entry.returns is not None

    @property
    def has_stock(self) -> bool:
        return not self.searches or (all(entry.wrapper for entry in self.entries) and not self.is_guided)

    @property
    def is_guided(self) -> bool:
        """Whether our search over orders proposes the DAG that Tetrad starts from."""
        return bool(self.entry.always_guided or self["guided"] or self["tolerance"])

    @property
    def needs_rows(self) -> bool:
        """Whether a covariance matrix is too little for it."""
        return self["ranks"] or any(entry.needs_rows for entry in self.entries)

    @property
    def is_plain_tetrad(self) -> bool:
        """Whether Tetrad as it ships can repeat it from its recipe."""
        return "No equal in Tetrad" not in self.tetrad_recipe()

    @property
    def is_random(self) -> bool:
        return "seed" in self.keys and (self.entry.always_random or self["num_starts"] > 1)

    @property
    def family(self) -> str:
        """Configurations of one family share computations when one worker runs them on the same rows."""
        families = [statistic.family or str(statistic.wrapper or statistic.python) for statistic in self.statistics]
        costs = [statistic.cost for statistic in self.statistics]
        family = families[costs.index(max(costs))] if families else self.algorithm
        family = str(self.statistics[0].compiled) if self.is_guided else family
        return f"{family} ranks" if self["ranks"] else family

    @property
    def cost(self) -> float:
        slowest = max((statistic.cost for statistic in self.statistics), default=1)
        return self.entry.cost * slowest * self["num_starts"] ** 0.5 / (1 + self.is_guided)

    def parameters(self) -> Parameters:
        """Tetrad's parameters for this configuration."""
        parameters: Parameters = {"seed": self["seed"]}
        for entry in self.entries:
            parameters |= entry.parameters
            if not self["stock"]:
                parameters |= entry.mended | {key: self[name] for key, name in entry.mended_keys.items()}
        for name, key in self._parameter_keys.items():
            if name not in self.entry.unset_at_default or self._is_set(name):
                parameters[key] = self[name]
        if is_later(self.tetrad):
            parameters |= self.entry.later_parameters
        if self.entry.takes_targets and "targets" in self.settings:
            parameters["targets"] = ",".join(self["targets"])
        return parameters | self.own_parameters

    def mends(self, data_type: str = "mixed") -> list[str]:
        """The labels of the departures from Tetrad that this configuration makes on any table of this type."""
        if self["stock"]:
            return []
        labels = [label for entry in self.entries for label in entry.mends]
        labels += ["standard-units"] * self._is_standardised(data_type)
        return [
            label
            for label in dict.fromkeys(labels)
            if MENDS[label].data_type in (None, data_type) and self._is_set(MENDS[label].setting)
        ]

    def tetrad_recipe(self) -> str:
        """The classes, parameters, data and knowledge that repeat this in Tetrad, and what has no equal there."""
        if not self.searches:
            return f"The {self.algorithm} graph needs no search."
        lines = [f"{role.title()}: {name or 'none'}" for role, name in self.classes.items()]
        lines += [f"Skeleton: {SKELETON}"] * is_pairwise(self.algorithm)
        parameters = ", ".join(
            f"{key}={value if isinstance(value, str) else str(value).lower()}"
            for key, value in self.parameters().items()
        )
        lines = [f"Tetrad: {self.tetrad}", *lines, f"Parameters: {parameters}"] if self.entry.wrapper else []
        if self.entry.takes_targets and "targets" not in self.settings:
            lines.append("Targets: every column")
        if self.entry.over_contexts:
            lines.append("Data: a data set for each context, without the column that names it")
        if self.entry.needs_lags:
            lines.append("Data: the series without its lags; set timeLag to their number, which also gives their tiers")
        if self._is_standardised("mixed"):
            lines.append("Data: standardise any continuous columns first (divisor n)")
        unequalled = [f"{label}. {MENDS[label].text}" for label in self.mends() if not MENDS[label].repeatable]
        unequalled += [f"{name}. {row.help}" for name, row in SETTINGS.items() if row.is_ours and self._is_set(name)]
        return "\n".join([*lines, *(f"No equal in Tetrad: {each}" for each in unequalled), self.preparation]).rstrip()

    @property
    def _parameter_keys(self) -> dict[str, str]:
        """Tetrad's key for each of its settings that has one."""
        keys = {name: row.renamed.get(name, SETTINGS[name].parameter) for row in self.entries for name in row.settings}
        return {name: key for name, key in keys.items() if key}

    def _is_set(self, setting: str | None) -> bool:
        if setting == "guided":
            return self.is_guided
        return setting is None or self[setting] != SETTINGS[setting].default

    def _is_standardised(self, data_type: str) -> bool:
        """Whether Tetrad's graph could differ because continuous columns are put in standard units."""
        matters = data_type == "mixed" or (data_type == "continuous" and self.entry.follows_rounding)
        return matters and not self["stock"] and any(statistic.feels_units for statistic in self.statistics)

    def _essentials(self) -> dict[str, Any]:
        return {
            key: value
            for key, value in self.to_dict().items()
            if key not in SETTINGS or key in (*_ALWAYS_SHOWN, *self.own_parameters) or value != SETTINGS[key].default
        }


def effective_keys(entries: Mapping[str, Any], data_type: str | None) -> tuple[str, ...]:
    bare = _bare(entries, data_type)
    return (*bare.keys, *entries) if bare.names_class else bare.keys


def names_class(entries: Mapping[str, Any]) -> bool:
    """Whether the algorithm, test or score is named by its Java class."""
    return any(is_class(entries.get(role)) for role in ("algorithm", "test", "score"))


def algorithm_of(entries: Mapping[str, Any]) -> Algorithm:
    """The row of a configuration's algorithm."""
    return _bare(entries, None).entry


def _bare(entries: Mapping[str, Any], data_type: str | None) -> Config:
    for key in entries:
        if key not in KEYS and not names_class(entries):
            raise unknown("configuration key", key, KEYS)
    if "algorithm" not in entries:
        raise InputError(f"A configuration needs an 'algorithm': one of {', '.join(ALGORITHMS)}.")
    algorithm = _name("algorithm", entries["algorithm"], ALGORITHMS, data_type)
    row, chosen = algorithm_row(algorithm, "test" in entries, "score" in entries), {}
    for role, table, usual in (("test", TESTS, USUAL_TEST), ("score", SCORES, USUAL_SCORE)):
        if getattr(row, role):
            chosen[role] = _name(role, entries.get(role, usual[data_type or row.data_types[-1]]), table, data_type)
    return Config(algorithm, chosen.get("test"), chosen.get("score"))


def _name(role: str, value: object, table: Mapping[str, Entry], data_type: str | None) -> str:
    if is_class(value):
        return str(value)
    name = str(value).strip().lower().replace("_", "-")
    if name not in table:
        raise lacking(role, str(value)) or unknown(role, value, table)
    if data_type and data_type not in table[name].data_types:
        fitting = ", ".join(other for other, entry in table.items() if data_type in entry.data_types)
        raise InputError(
            f"The {role} {name} needs {' or '.join(table[name].data_types)} data, and these are {data_type}. "
            f"Choose from {fitting}, or set the columns' types with discrete= or continuous=."
        )
    return name


def _plain_value(key: str, value: Any) -> bool | int | float | str:
    """The value of one of Tetrad's own parameters."""
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    raise InputError(f"{key} must be a number, True, False or text, not {value!r}.")


def _targets(given: Any) -> list[str]:
    names = list(given) if isinstance(given, list | tuple) else [given]
    if not names:
        raise InputError("'targets' must name at least one column.")
    return list(dict.fromkeys(map(str, names)))


def _given_graph(entries: Mapping[str, Any]) -> dict[str, Any]:
    graph = entries.get("graph")
    if graph is None:
        raise InputError("The algorithm 'given' needs a 'graph': a Graph, its edges, or the path of its file.")
    if not isinstance(graph, Graph | list | tuple):
        graph = Graph.read(graph)
    edges = graph.edges() if isinstance(graph, Graph) else graph
    return {"graph": [list(edge) for edge in edges]} | ({"name": str(entries["name"])} if "name" in entries else {})
