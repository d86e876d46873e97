"""The Tetrad that a call runs on, ours or the user's, and the check of each configuration against it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from tetrad_oct.errors import InputError, SearchError, unknown
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.running.workers import pool
from tetrad_oct.search.catalogue.by_class import is_class
from tetrad_oct.search.catalogue.entries import WRAPPERS
from tetrad_oct.search.catalogue.statistics import USUAL_SCORE, USUAL_TEST
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.configs.grids import NotInJar
from tetrad_oct.search.tetrad import launch
from tetrad_oct.search.tetrad.jars import Jar, open_jar
from tetrad_oct.search.tetrad.wrappers import Wrapper, describe, parameter_keys

_OUR_OPTIONS = {"timeLag": "lags= (--lags)", "numberResampling": "bootstrap= (--bootstrap)"}
_SUCCESSORS = {"Bfci": "BossFci", "BossPag": "LvHeuristic", "LvLite": "Fcit"}


@dataclass
class Release:
    jar: Jar | None
    """The user's jar; None for the one in this package."""
    _wrappers: dict[str, Wrapper] = field(default_factory=dict)

    @classmethod
    def of(cls, tetrad_jar: Any) -> Release:
        return cls(None if tetrad_jar is None else open_jar(tetrad_jar))

    @property
    def version(self) -> str:
        return self.jar.version if self.jar else launch.TETRAD_VERSION

    def fitted(self, config: Config, data_type: str) -> Config:
        """The configuration, with what a wrapper that is named by its class takes and returns filled in.

        Raises `InputError` unless the jar has its classes and parameters.
        """
        if not config.searches or not config.has_stock or not (self.jar or config.names_class):
            return config
        known = self._keys
        if is_class(config.algorithm):
            config = self._completed(config, data_type)
        listed = [key for role, name in config.classes.items() for key in self._wrapper(role, str(name)).keys]
        for key in config.own_parameters:
            if key in _OUR_OPTIONS:
                raise InputError(f"Pass {_OUR_OPTIONS[key]} in place of Tetrad's {key}.")
            if key not in (*listed, *known):
                raise unknown(f"parameter in Tetrad {self.version}:", key, dict.fromkeys(listed))
        # Tetrad ignores a key that it does not read, and would run another search under this one's name.
        needed = [key for key, value in config.entry.parameters.items() if value and key not in listed]
        if (later := config.entry.later_parameters) and set(later) <= set(listed):
            needed = []
        if needed := needed + [key for key in config.changed_parameters if key not in (*listed, *known)]:
            raise NotInJar(
                f"{config.label} needs the parameter {needed[0]}, which Tetrad {self.version} lacks. "
                "Name the wrapper by its class, with that release's own keys."
            )
        return config

    def check_knowledge(self, config: Config, constraints: Constraints) -> None:
        """Refuses a search that would ignore the knowledge."""
        is_named = is_class(config.algorithm)
        takes = self._wrapper("algorithm", config.algorithm) if is_named else config.entry
        if constraints and not takes.takes_knowledge:
            raise InputError(
                f"{config.algorithm} cannot obey background knowledge, so it cannot go with knowledge=, lags= or "
                "context=. Leave those out, or choose another algorithm."
            )

    def _completed(self, config: Config, data_type: str) -> Config:
        wrapper, entries = self._wrapper("algorithm", config.algorithm), config.to_dict()
        for role, usual in (("test", USUAL_TEST), ("score", USUAL_SCORE)):
            if role in wrapper.takes:
                entries.setdefault(role, usual[data_type])
            elif role in entries:
                raise InputError(f"{config.algorithm} takes no {role}.")
        if wrapper.allows_latents and config.kind == "cpdag":
            entries.setdefault("kind", "pag")
        return Config.from_dict(entries, data_type)

    def _wrapper(self, role: str, name: str) -> Wrapper:
        if name not in self._wrappers:
            if not (spelled := self._listing.spelled(name)):
                raise NotInJar(f"Tetrad {self.version} lacks the class {name}. {self._remedy(name)}".strip())
            self._wrappers[name] = self._ask(describe, spelled)
        if self._wrappers[name].role != role:
            raise InputError(f"{name} is no {role} that Tetrad can run here. Name a wrapper under {WRAPPERS[:-1]}.")
        return self._wrappers[name]

    def _remedy(self, name: str) -> str:
        wrappers = (each for each in self._listing.classes.values() if each.startswith(WRAPPERS) and "$" not in each)
        by_name = {each.rpartition(".")[2].lower(): each for each in wrappers}
        short = name.rpartition(".")[2]
        near = get_close_matches(_SUCCESSORS.get(short, short).lower(), by_name, n=1, cutoff=0.9)
        other = "" if self.jar else "Pass another release as tetrad_jar= (--tetrad-jar)."
        return f"It has {by_name[near[0]]}." if near else other

    @cached_property
    def _listing(self) -> Jar:
        return self.jar or open_jar(launch.CLASSPATH[1])

    @cached_property
    def _keys(self) -> list[str]:
        return list(self._ask(parameter_keys))

    def _ask(self, question: Callable[..., Any], *arguments: str) -> Any:
        try:
            return pool.call(question, self.jar, *arguments)
        except SearchError as error:
            raise InputError(
                f"{self._listing.path} (Tetrad {self.version}) cannot be used: {error}. It must be a whole jar, with "
                f"its libraries in it, of a release that runs on Java {launch.JAVA_VERSION}."
            ) from error
