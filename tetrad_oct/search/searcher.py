"""Runs configurations on one set of rows, sharing work between them."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.data.design.experiments import Experiments
from tetrad_oct.errors import SearchError
from tetrad_oct.graphs.marks import Marks, Name, empty
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.models.kinds import Kind
from tetrad_oct.search import series, wrapped
from tetrad_oct.search.conditioning import conditioned
from tetrad_oct.search.configs.config import Config
from tetrad_oct.search.tetrad.jars import Jar
from tetrad_oct.search.view import View
from tetrad_oct.wording import quoted

if TYPE_CHECKING:
    from tetrad_oct.search.guided import Guided


@dataclass(eq=False)
class Searcher:
    names: Sequence[Name]
    given: Values
    """The rows with their missing cells left missing."""
    complete: Values
    kinds: Sequence[Kind]
    constraints: Constraints
    inflation: np.ndarray | None = None
    units: Rows | None = None
    experiments: Experiments | None = None
    context: int | None = None
    lagged: series.Lagged = ()
    jar: Jar | None = None
    """These six are described under `View`."""
    _views: dict[tuple[bool, bool, bool], View] = field(default_factory=dict)

    def view(self, as_given: bool = False, ranks: bool = False, keep_safe_units: bool = False) -> View:
        form = as_given, ranks, keep_safe_units and not as_given
        if form not in self._views:
            if as_given and not ranks:
                columns, values, kinds = np.arange(len(self.names)), self.given, list(self.kinds)
            else:
                columns, values, kinds = conditioned(self.complete, self.kinds, ranks, keep_safe_units)
            self._views[form] = View(
                [self.names[column] for column in columns.tolist()],
                self.constraints.among(columns),
                columns,
                values,
                kinds,
                None if ranks else self.complete,
                None if self.inflation is None else self.inflation[np.ix_(columns, columns)],
                self.units,
                self.experiments and self.experiments.among(columns, self.complete),
                next((place for place, column in enumerate(columns) if column == self.context), None),
                self.lagged,
                self.jar if as_given else None,
            )
        return self._views[form]

    @cached_property
    def guided(self) -> Guided:
        """The guided searches, whose compiled code other searches need not load."""
        from tetrad_oct.search.guided import Guided

        return Guided(self.view())

    def search(self, config: Config, proposal_only: bool = False) -> Marks:
        """The algorithm's own graph, over all the columns; or only the DAG that is proposed for guided BOSS."""
        entry, marks = config.entry, empty(len(self.names))
        keep_safe_units = entry.follows_rounding and not any(each.feels_units for each in config.statistics)
        as_given = config["stock"] or not config.searches
        view = self.view() if config.is_guided else self.view(as_given, config["ranks"], keep_safe_units)
        if len(view.columns) < 2:
            return marks
        if entry.needs_lags:
            if uneven := series.incomplete(view.names, self.lagged):
                raise SearchError(f"{quoted(uneven)}: constant at some lag in these rows")
            view = replace(view, constraints=series.with_time_tiers(view.constraints, view.names, self.lagged))
        if entry.always_guided:
            found = entry.function(self.guided, config)
        elif config.is_guided:
            found = self.guided.proposed(config) if proposal_only else self.guided.finished(config)
        else:
            is_tetrads = entry.wrapper and (config["stock"] or not entry.python)
            found = (wrapped.run if is_tetrads else entry.function)(view, config)
            if view.experiments and config.searches:
                found = self.guided.turned(found)
        marks[np.ix_(view.columns, view.columns)] = found
        return marks
