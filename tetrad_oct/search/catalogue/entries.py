"""What a row of the catalogue can say about an algorithm, a test or a score."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

ANY_DATA = ("continuous", "discrete", "mixed")
CONTINUOUS = ("continuous",)
DISCRETE = ("discrete",)
WRAPPERS = "edu.cmu.tetrad.algcomparison."

Parameters = dict[str, bool | int | float | str]
CLAIM_PRICE = 0.7
"""In log likelihood, what a PAG pays for each cause that it asserts: odds of two to one."""

GraphKind = Literal["dag", "cpdag", "pag", "cyclic", "cyclic-pag"]


@dataclass(frozen=True, kw_only=True)
class Entry:
    wrapper: str | None = None
    """Tetrad's class, under `package`; None where Tetrad has none."""
    package: str = WRAPPERS
    python: str | None = None
    """The function under `search/own/` that runs by default in the wrapper's place, as `module:name`."""
    data_types: tuple[str, ...] = ANY_DATA
    settings: tuple[str, ...] = ()
    renamed: dict[str, str] = field(default_factory=dict)
    """Tetrad's keys for the settings that do not have their usual one here."""
    unset_at_default: tuple[str, ...] = ()
    """The settings whose default this wrapper would misread, and so is not told."""
    parameters: Parameters = field(default_factory=dict)
    """What makes the wrapper this variant, under `stock` too."""
    mended: Parameters = field(default_factory=dict)
    """What we set by default, where Tetrad's own default is wrong or slow."""
    mended_keys: dict[str, str] = field(default_factory=dict)
    """Further keys under which a setting goes by default, where Tetrad reads the wrong one."""
    mends: tuple[str, ...] = ()
    needs_rows: bool = False
    """Whether it looks at more of continuous data than their covariances."""
    cost: float = 1
    """Rough time beside the other rows, to put cheap work first."""

    @property
    def java_class(self) -> str | None:
        return self.wrapper and self.package + self.wrapper

    @property
    def function(self) -> Callable[..., Any]:
        """The function that `python` names. It is imported only now, as few processes need it."""
        return pkgutil.resolve_name(f"tetrad_oct.search.own.{self.python}")


@dataclass(frozen=True, kw_only=True)
class Statistic(Entry):
    """A test or a score. Its `python` function takes a view's values and levels, and returns a `PValue` or a
    `LocalScore`; the search charges such a score for each parent."""

    family: str | None = None
    """Tests and scores of one family share their computations, so they run together."""
    compiled: Literal["linear", "smooth", "tables"] | None = None
    """The terms of the compiled score that equals this one, which guided searches need."""
    penalises_contrasts: bool = True
    """Whether the penalty multiplies the price of each pair of indicators, or only that of the edge."""
    scale: float = 2
    """How many times the log likelihood the score is."""
    feels_units: bool = False
    """Whether Tetrad's answer depends on the units of continuous columns."""
    uncentred: bool = False
    """Whether its Python function needs zero to stay where it is."""
    prior_weight: int = 2
    """What the structure prior's log odds are multiplied by, as in Tetrad's SEM BIC (1) and CG score (2)."""
    prior_counts_self: bool = False
    """Whether a node counts among its own possible parents in those odds."""


@dataclass(frozen=True, kw_only=True)
class Algorithm(Entry):
    """A search. Its `python` function takes a `View` and a `Config`, and returns the marks of a graph."""

    returns: GraphKind | None = "cpdag"
    """The kind of graph that users get. None is a baseline: it ignores the data, and its `latent` setting says."""
    finds: Literal["class", "member", "class without tails", "cpdag", "part"] = "class"
    """What the default search itself ends with: the class, one DAG or MAG of it, a PAG short of the last three
    orientation rules, a CPDAG where a PAG is wanted, or a part of a CPDAG."""
    test: bool = False
    score: bool = False
    unasked_test: str | None = None
    """A test that the wrapper insists on and never asks."""
    runs: str | None = None
    """The Java class that runs by default, where that is not the wrapper."""
    runs_with: Parameters = field(default_factory=dict)
    """Parameters for that class, of which Tetrad knows nothing."""
    later_parameters: Parameters = field(default_factory=dict)
    """What makes the wrapper this variant in releases after ours, in place of `parameters` that they dropped."""
    always_guided: bool = False
    """Whether it starts from guided BOSS's DAG whatever its settings. Its function then takes a `Guided` first."""
    takes_graph: bool = False
    takes_targets: bool = False
    takes_knowledge: bool = True
    over_contexts: bool = False
    """Whether it takes each context's rows as a data set of their own, and the context as no variable."""
    needs_lags: bool = False
    """Whether it needs every variable at every lag, and a tier for each lag."""
    most_columns: int | None = None
    always_random: bool = False
    """Whether it makes random choices even with a single start."""
    follows_rounding: bool = False
    """Whether it settles ties by rounding error, so that even standardising can change its graph."""
