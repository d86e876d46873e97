"""One treatment and one outcome in a table, and the estimate under any set of columns to adjust for."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.audit.levels import RARE
from tetrad_oct.data.table import Table
from tetrad_oct.effects import gaps
from tetrad_oct.effects.design import Design
from tetrad_oct.effects.matching import groups_name
from tetrad_oct.effects.regression.fitting import Fit, flexible_fit, linear_fit
from tetrad_oct.effects.regression.sample import NoEstimate, Sample
from tetrad_oct.effects.regression.terms import Covariate
from tetrad_oct.errors import InputError
from tetrad_oct.files import limits
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.graphs.marks import Name
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

_NOTES_OF_SEARCHES = ("summary", "missing", "knowledge", "context", "interventions", "rare levels", "recoding")
_NOTES_OF_COVARIATES = ("rare levels", "missing codes")


@dataclass(frozen=True)
class Estimate:
    fit: Fit
    rows: int
    """The observations that it rests on."""
    notes: list[str]


class Study:
    """The rows that bear on the effect of x on y, which are nodes of the graph and columns of the table."""

    def __init__(self, table: Table, graph: Graph, x: Name, y: Name, missing: str, seed: int) -> None:
        self.table, self._missing, self._seed = table, missing, seed
        self._places = {str(name): place for place, name in enumerate(table.names)}
        self._x, self._y = self._place(x, "treatment"), self._place(y, "outcome")
        self._graph, self._estimates = graph, dict[frozenset[Name], Estimate]()
        self.notes = [note.message for note in table.notes if note.kind == "duplicate rows"]
        self.notes += [note.message for note in self._notes_on([x, y]) if note.kind not in _NOTES_OF_SEARCHES]
        self._check_outcome()
        self._rows = np.flatnonzero(self._follow_their_causes(x, y))
        self._codes = self._common_categories()
        self._check_variation()
        # A graph that leaves the context out says nothing of it, and what has no causes is always safe to adjust for.
        is_unplaced = table.context is not None and str(table.names[table.context]) not in map(str, graph.nodes)
        self.always = (table.names[table.context],) if table.context is not None and is_unplaced else ()

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def categories(self) -> tuple[str, ...]:
        """The treatment's categories; none for a number."""
        return tuple(self.table.categories[self._x][code] for code in self._codes)

    @property
    def event(self) -> str | None:
        """The category of a binary outcome whose probability is meant."""
        return labels[1] if (labels := self.table.categories[self._y]) else None

    def estimate(self, names: Collection[Name]) -> Estimate:
        """The estimate that adjusts for these columns. Raises `NoEstimate` if the rows cannot give one."""
        if (key := frozenset(names)) not in self._estimates:
            self._estimates[key] = self._estimate(names)
        return self._estimates[key]

    def missing_share(self, name: Name) -> float:
        """The share of the rows that have no value in this column."""
        return float(np.isnan(self._cells(self._rows, self._columns([name]))).mean())

    def screening(self, names: Collection[Name], candidates: Collection[Name]) -> tuple[Sample, dict[Name, Covariate]]:
        """A sample adjusted for `names` with its gaps roughly filled, and the candidates in the same rows."""
        rows = self._known_rows()
        sample = self._sample(self._cells(rows, [self._x, self._y]), [], np.ones(len(rows)))
        sample = sample.with_covariates(*self._filled(self._columns([*names, *self.always]), rows))
        sample, _ = self._design(names).applied(sample, rows)
        offered = {self._places[str(name)]: name for name in candidates if str(name) in self._places}
        columns = sorted(offered)
        return sample, dict(
            zip(map(offered.__getitem__, columns), self._filled(columns, rows[sample.origin]), strict=True)
        )

    def _estimate(self, names: Collection[Name]) -> Estimate:
        table, covariates = self.table, self._columns([*names, *self.always])
        columns = [self._x, self._y, *covariates]
        values = self._cells(self._rows, columns)
        if self._missing == "error" and (is_gap := np.isnan(values)).any():
            incomplete = [table.names[column] for column in np.compress(is_gap.any(axis=0), columns)]
            raise InputError(
                f"Values are missing in {quoted(incomplete)}. Set missing= (--missing) to 'auto', 'drop' or 'impute'."
            )
        whole = gaps.completed(values, table.levels[columns], self._missing, self._seed)
        if len(whole.rows) < limits.MIN_ROWS or len(np.unique(whole.versions[0][:, 0])) < max(len(self._codes), 2):
            raise NoEstimate(
                f"only {counted(len(whole.rows), 'row')} have every column that it needs, too few to compare"
            )
        design, fits = self._design(names), []
        for version in whole.versions:
            sample, added = design.applied(self._sample(version, covariates, whole.weights), self._rows[whole.rows])
            fits.append(linear_fit(sample) if table.is_summary else flexible_fit(sample))
        fit = gaps.pooled(fits)
        if added and not sample.is_categorical:
            # A series that mostly follows its own past lacks no overlap.
            timing = replace(sample, covariates=sample.covariates[len(covariates) :])
            fit = replace(fit, overlap=min(fit.overlap / linear_fit(timing).overlap, 1))
        changes = [note.message for note in self._notes_on(names) if note.kind in _NOTES_OF_COVARIATES]
        notes = [*whole.notes, *design.notes, *added, *changes]
        return Estimate(fit, round(len(sample) * table.weight), notes)

    def _notes_on(self, names: Iterable[Name]) -> list[Note]:
        asked = set(map(str, names))
        return [note for note in self.table.notes if asked & set(map(str, note.columns))]

    def _sample(self, values: Values, covariates: list[int], weights: Values) -> Sample:
        """`values` has the treatment, the outcome and then those columns."""
        treatment = (values[:, :1] == self._codes[1:]) * 1.0 if len(self._codes) else values[:, :1]
        levels = self.table.levels[covariates]
        terms = tuple(Covariate.of(column, count > 0) for column, count in zip(values.T[2:], levels, strict=True))
        copies = self.table.weight if self.table.units is None else 1
        return Sample(treatment, bool(len(self._codes)), values[:, 1], terms, weights, np.arange(len(values)), copies)

    def _design(self, names: Collection[Name]) -> Design:
        table, nodes = self.table, self._graph.nodes
        # A graph with lagged columns has its own account of the past.
        has_lags = not {name for name, _, _ in table.lagged}.isdisjoint(nodes)
        others = None if table.clock is None or has_lags else self._filled(self._columns(nodes), slice(None))
        return Design(table, self._x, self._y, self._known_rows(), others, groups_name(table) in set(map(str, names)))

    def _columns(self, names: Iterable[Name]) -> list[int]:
        return sorted({self._places[str(name)] for name in names if str(name) in self._places})

    def _filled(self, columns: list[int], rows: Rows | slice) -> list[Covariate]:
        levels = self.table.levels
        return [gaps.filled(self.table.values[rows, column], levels[column]) for column in columns]

    def _cells(self, rows: Rows, columns: list[int]) -> Values:
        return self.table.values[rows[:, None], columns]

    def _known_rows(self) -> Rows:
        return self._rows[~np.isnan(self._cells(self._rows, [self._x, self._y])).any(axis=1)]

    def _place(self, name: Name, role: str) -> int:
        if str(name) not in self._places:
            raise InputError(f"{name!r} names the groups, so it cannot be the {role}.")
        return self._places[str(name)]

    def _check_outcome(self) -> None:
        name, labels = self.table.names[self._y], self.table.categories[self._y]
        if len(labels) > 2:
            raise InputError(
                f"The outcome {name!r} has {len(labels):,} categories, and must be a number or have two. If they are "
                "ordered, name it in ordinal= (--ordinal). Otherwise ask about one category against the rest."
            )
        if source := next((source for lagged, source, _ in self.table.lagged if lagged == name), None):
            raise InputError(f"The graph does not hold the causes of the lagged {name!r}. Ask about {source!r}.")

    def _check_variation(self) -> None:
        rows = self._known_rows()
        for column, role in ((self._x, "treatment"), (self._y, "outcome")):
            if len(rows) < limits.MIN_ROWS or not np.ptp(self.table.values[rows, column]):
                raise InputError(
                    f"The {role} {self.table.names[column]!r} does not vary enough: {counted(len(rows), 'row')} have "
                    f"both a treatment and an outcome, and it needs {limits.MIN_ROWS} with more than one value."
                )

    def _follow_their_causes(self, x: Name, y: Name) -> Mask:
        """The rows in which no experiment has cut a path from x to y."""
        table, graph = self.table, self._graph
        if table.is_set is None or self._x == table.context:
            return np.ones(len(table.values), dtype=bool)
        is_ever_set = table.is_set.sum(axis=0) > 0
        causes = [name for name in graph.possible_ancestors(y) if is_ever_set[self._columns([name])].any()]
        on_paths = [y, *(name for name in causes if x in graph.possible_ancestors(name))]
        is_cut = table.is_set[:, self._columns(on_paths)].sum(axis=1) > 0
        if is_cut.any():
            lost = counted(int(is_cut.sum()), "row")
            self.notes.append(
                f"Left out {lost} in which an experiment set the outcome, or a variable on the way to it."
            )
        return ~is_cut

    def _common_categories(self) -> Rows:
        """The codes of the treatment's categories that have enough rows to compare. The rows of others are dropped."""
        name, labels = self.table.names[self._x], self.table.categories[self._x]
        if len(labels) < 2:
            return np.empty(0, dtype=np.intp)
        counts = np.bincount(self.table.values[self._known_rows(), self._x].astype(np.intp), minlength=len(labels))
        if (counts >= RARE).sum() < 2:
            raise InputError(
                f"The treatment {name!r} needs two categories with at least {RARE} rows that have an outcome."
            )
        if len(rare := np.flatnonzero(counts < RARE)):
            self._rows = self._rows[~np.isin(self.table.values[self._rows, self._x], rare)]
            self.notes.append(f"Left out {quoted(labels[code] for code in rare)} of {name!r}: fewer than {RARE} rows.")
        return np.flatnonzero(counts >= RARE)
