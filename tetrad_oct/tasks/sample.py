"""One split of a problem's rows inside a worker, with all that its tasks have built on it."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tetrad_oct.data.missing.imputation import complete
from tetrad_oct.tasks.problem import Problem, Split

if TYPE_CHECKING:
    from tetrad_oct.search.searcher import Searcher


class Sample:
    def __init__(self, problem: Problem, split: Split) -> None:
        self.problem, self.table, self.split = problem, problem.table, split
        self.levels = self.table.levels
        self.given, self.held_out = self.table.values[split.train], self.table.values[split.test]
        """The training and the test rows with their missing cells left missing."""
        # The rows alone seed the imputation, so `learn_graph` repeats a run's graph whatever its seed.
        self.train, self.test = complete(self.table.values, self.levels, split.train, split.test, 0)
        self._shared: dict[Hashable, Any] = {}

    @cached_property
    def searcher(self) -> Searcher:
        from tetrad_oct.search.searcher import Searcher

        table, rows = self.table, self.split.train
        units = None if table.units is None else table.units[rows]
        design = table.inflation(self.given), units, table.experiments, table.context, table.lagged, self.problem.jar
        return Searcher(table.names, self.given, self.train, table.kinds, self.problem.constraints, *design)

    def shared[T](self, name: Hashable, build: Callable[[], T]) -> T:
        """Builds something once for all the tasks on this split."""
        if name not in self._shared:
            self._shared[name] = build()
        return self._shared[name]
