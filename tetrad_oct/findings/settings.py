"""The settings of a run, as its result records them."""

from typing import Any, NotRequired, TypedDict


class RunSettings(TypedDict):
    """What a run was asked to do, and on what. Every value is one that JSON can hold."""

    source: str | None
    """The name of the data's file."""
    data_hash: str
    rows: int
    columns: int
    data_type: str
    discrete: list[str | int]
    data_options: dict[str, Any] | None
    """The data options that were not at their defaults, as `learn_graph` takes them. None in a folder of format 1."""
    reading: dict[str, Any]
    """The options of `read_table` that were given."""
    method: str
    methods: list[str]
    configs: str
    """The name of the grid, or "custom"."""
    grid: list[dict[str, Any]]
    latent: bool
    stock: bool
    knowledge: bool
    constraints: dict[str, list[Any]]
    """The knowledge as it applied to the searched columns, by their positions."""
    folds: int
    splitter: str | None
    groups: str | None
    lags: int
    lagged: list[list[Any]]
    """For each lagged column, its name, the variable that it copies and its lag."""
    missing: str
    predictor: str
    targets: list[str | int] | None
    shortcuts: bool | None
    bootstrap: int
    """The resamples that were asked for."""
    resamples: int
    """The resamples that gave a graph."""
    timeout: float
    time_budget: float | None
    random_state: int
    tetrad_jar: NotRequired[str]
    """The path of the user's jar, as it was given."""
