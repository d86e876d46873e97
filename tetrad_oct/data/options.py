"""What a user can say about their data."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from numbers import Integral
from os import PathLike
from typing import Any

from tetrad_oct.data.reading import cells
from tetrad_oct.errors import InputError, unknown, whole_number
from tetrad_oct.graphs.marks import Name
from tetrad_oct.knowledge.knowledge import Knowledge, as_name, as_names

MISSING_POLICIES = ("auto", "drop", "impute", "error")
Names = Iterable[Name] | Name
DESIGN_COLUMNS = ("groups", "time", "context", "weights")
"""The options that each name one column."""


@dataclass(frozen=True)
class DataOptions:
    """The options are described under `tune_with_tetrad`."""

    discrete: Names = ()
    continuous: Names = ()
    ignore: Names = ()
    ordinal: Names = ()
    groups: Name | None = None
    time: Name | None = None
    lags: int = 0
    context: Name | None = None
    interventions: Mapping[Any, Names] | None = None
    weights: Name | None = None
    missing: str = "auto"
    knowledge: Knowledge | str | PathLike[str] | None = None
    as_given: bool = False
    """Change only what Tetrad cannot take, and what the options ask for."""
    check_variance: bool = True
    check_dependence: bool = True
    keep: Names = ()
    """Columns to keep where the audit has a choice."""

    @classmethod
    def among(cls, arguments: Mapping[str, Any]) -> DataOptions:
        """The data options among the arguments of a call, which has them under the same names."""
        return cls(**{field.name: arguments[field.name] for field in fields(cls) if field.name in arguments})

    @property
    def categorical(self) -> tuple[Name, ...]:
        """The columns that are said to hold categories."""
        return as_names(self.discrete) + as_names(self.context)

    def to_dict(self) -> dict[str, Any]:
        """The options that are not at their defaults, as `learn_graph` takes them and JSON can hold them."""
        given = {each.name: value for each in fields(self) if (value := getattr(self, each.name)) != each.default}
        given.pop("as_given", None)  # The configuration's `stock` says this.
        if knowledge := given.pop("knowledge", None):
            parts = vars(knowledge if isinstance(knowledge, Knowledge) else Knowledge.read(knowledge))
            given["knowledge"] = {name: part for name, part in parts.items() if part}
        return json.loads(json.dumps(given, default=as_name))

    def __post_init__(self) -> None:
        for option in ("discrete", "continuous", "ordinal", "ignore", "keep"):
            object.__setattr__(self, option, as_names(getattr(self, option)))
        if self.missing not in MISSING_POLICIES:
            raise unknown("missing= (--missing) policy", self.missing, MISSING_POLICIES)
        whole_number("lags= (--lags)", self.lags, 0)
        for option in DESIGN_COLUMNS:
            if not isinstance(getattr(self, option), str | Integral | None):
                raise InputError(f"{option}= takes a column's name. Add the {option} to the data as a column.")
        if not isinstance(self.knowledge, Knowledge | str | PathLike | None):
            raise InputError("knowledge= takes a Knowledge, or the path of a Tetrad knowledge file.")
        if not isinstance(self.interventions, Mapping | None):
            raise InputError("interventions= takes a dict such as {'treated': ['dose']}, by value of the context.")
        if self.interventions is not None:
            by_label = {_label(value): as_names(names) for value, names in self.interventions.items()}
            object.__setattr__(self, "interventions", by_label if any(by_label.values()) else None)
        if self.interventions and self.as_given:
            raise InputError("Tetrad has no interventions= (--interventions) in stock. Pass context= alone.")
        if self.weights is not None and (self.lags or self.time is not None):
            raise InputError("Counts have no order in time, so weights= (--weights) cannot go with time= or lags=.")


def _label(value: object) -> str:
    """A value of the context column, as the table spells it."""
    return cells.label(value).removesuffix(".0" if isinstance(value, float) else "")
