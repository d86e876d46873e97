"""What subjects and time add to the regression: fixed effects, trends, the past, and units of dependent rows."""

import math
from dataclasses import replace

import numpy as np

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.data.design.clock import Clock
from tetrad_oct.data.design.serial import is_series, sort_keys
from tetrad_oct.data.design.whitening import whitened
from tetrad_oct.data.table import Table
from tetrad_oct.effects.regression.residuals import Residuals
from tetrad_oct.effects.regression.sample import Sample, recoded
from tetrad_oct.effects.regression.terms import Bases, Covariate, lines, sphered

_ENOUGH_GROUPS = 5
_ENOUGH_PER_GROUP, _ENOUGH_PER_TIME = 1.5, 5
_ENOUGH_STEPS = 20
_MOST_LOST = 0.25
_LAGS, _LEVEL = 3, 0.01


class Design:
    """The design of a table's `rows`, as it bears on the effect of column x on column y.

    `others` are the columns whose past may confound the two; None leaves the past alone. `needs_groups` says that the
    graph makes the groups a confounder.
    """

    def __init__(
        self, table: Table, x: int, y: int, rows: Rows, others: list[Covariate] | None, needs_groups: bool
    ) -> None:
        self._table, self._others = table, others
        self._absorbed: list[Rows] = []
        self._units, self.notes = table.units, list[str]()
        self._has_trends = self._has_past = False
        treatment, outcome = table.values[rows, x], table.values[rows, y]
        if table.groups is not None:
            self._allow_for_groups(table.groups, rows, treatment, outcome, needs_groups)
        if table.clock is not None:
            is_sorted = not table.clock.is_timed and {x, y} & set(sort_keys(table.values, table.clock.series))
            if not is_sorted:
                self._allow_for_time(table.clock, rows, treatment)
        if table.clock is not None and table.groups is None:
            self.notes.append("Neighbouring rows may be alike, so the interval treats stretches of rows as its units.")

    def applied(self, sample: Sample, rows: Rows) -> tuple[Sample, list[str]]:
        """The sample of these rows of the table with all that the design adds, and sentences on what that was."""
        units = None if self._units is None else recoded(self._units[rows])
        sample = replace(sample, units=units, absorbed=tuple(recoded(codes[rows]) for codes in self._absorbed))
        if self._table.clock is None:
            return sample, []
        clock, added, present = self._table.clock.take(rows), [], _present(sample)
        if self._has_trends and (trends := _trends(present, clock)):
            sample = sample.with_covariates(*trends)
            added.append("trends and seasons" if clock.is_timed else "drift along the rows")
        if self._has_past:
            others = [replace(other, values=other.values[rows]) for other in self._others or ()]
            if with_past := _with_past(sample, present, others, clock.series):
                sample = with_past
                added.append("the past, so this is the effect within one step")
        return sample, [f"The estimate also adjusts for {' and for '.join(added)}."] * bool(added)

    def _allow_for_groups(self, groups: Rows, rows: Rows, treatment: Values, outcome: Values, is_needed: bool) -> None:
        codes = recoded(groups[rows])
        count, varying = int(codes.max()) + 1, _varying(treatment, codes)
        is_within = varying >= min(_ENOUGH_GROUPS, count / 2) and _varying(outcome, codes) > 0
        if is_needed or (is_within and len(rows) >= _ENOUGH_PER_GROUP * count):
            self._absorbed.append(groups)
            self.notes.append(
                f"The estimate rests on changes within groups, so lasting differences between them cannot bias it. "
                f"The treatment varies in {varying:,} of the {count:,}."
            )
            if count < _ENOUGH_GROUPS:
                self._units = self._table.clock.blocks() if self._table.clock else None
                self.notes.append("So few groups cannot show how others would differ: the interval is for these alone.")
        else:
            self.notes.append(
                f"The estimate compares the {count:,} groups with each other, as too little changes within them. It "
                "assumes that nothing unmeasured about a group affects both the treatment and the outcome."
            )

    def _allow_for_time(self, clock: Clock, rows: Rows, treatment: Values) -> None:
        table, times = self._table, recoded(clock.moments)
        count = int(times.max()) + 1
        is_serial = bool(table.lagged) or is_series(table.values, clock)
        has_past = clock.take(rows).earlier(1) >= 0
        self._has_trends = is_serial and int(has_past.sum()) >= _ENOUGH_STEPS
        if len(rows) >= _ENOUGH_PER_TIME * count and _varying(treatment, times[rows]):
            self._absorbed.append(times)
            self._has_trends = False
            self.notes.append("Whatever the rows share at each time is taken out.")
        elif len(rows) >= _ENOUGH_PER_TIME * count and count >= _ENOUGH_STEPS:
            # All rows are treated alike at each time, so it is the times that are compared.
            self._units = times * max(math.isqrt(count), _ENOUGH_STEPS) // count
        follows = np.diff(clock.series[rows]) == 0
        changes = int(np.count_nonzero(np.diff(treatment)[follows]))
        self._has_past = is_serial and self._others is not None and follows.mean() >= 1 - _MOST_LOST
        if changes < _ENOUGH_STEPS:
            self._has_past = False
            if changes and clock.is_timed and table.groups is None:
                self.notes.append(
                    "The treatment seldom changes, so whatever else changed at those times would pass for its effect."
                )


def _varying(values: Values, codes: Rows) -> int:
    """In how many groups the values are not all the same."""
    some = np.empty(codes.max() + 1)
    some[codes] = values
    return len(np.unique(codes[values != some[codes]]))


def _present(sample: Sample) -> list[Covariate]:
    """The treatment, the outcome and the covariates."""
    treatment = Covariate.of(sample.arms, True) if sample.is_categorical else Covariate.of(sample.treatment[:, 0])
    return [treatment, Covariate.of(sample.outcome), *sample.covariates]


def _trends(present: list[Covariate], clock: Clock) -> list[Covariate]:
    """Columns that span the trends and seasons in these."""
    terms = Bases(len(clock.ticks)).of_all(lines(present))[:, 1:]
    left, spent = whitened(terms, clock, from_past=False)
    return [Covariate.of(column) for column in sphered(terms - left).T] if spent else []


def _with_past(sample: Sample, present: list[Covariate], others: list[Covariate], series: Rows) -> Sample | None:
    """The rows that have a past, with as much of it as predicts the treatment or outcome; None if none does.

    A step's columns go in together: the outcome's past without the treatment's would bias the effect.
    """
    rows = np.arange(len(sample))
    first = np.maximum.accumulate(np.where(np.r_[True, np.diff(series) != 0], rows, 0))
    later = rows[rows > first]
    sample = sample.take(later)
    residuals = Residuals(sample, lines(sample.covariates))

    def lagged(covariates: list[Covariate], lag: int) -> list[Covariate]:
        return [replace(each, values=each.values[np.maximum(later - lag, first[later])]) for each in covariates]

    def is_taken(past: list[Covariate], level: float) -> bool:
        block = residuals.bases.of_all(lines(past))
        if found := residuals.has_room(block) and residuals.gain(block).for_either(level) > 0:
            residuals.take(block)
        return found

    past: list[Covariate] = []
    for lag in range(1, _LAGS + 1):
        if not is_taken(step := lagged(present, lag), _LEVEL):
            break
        past += step
    past += [other for other in lagged(others, 1) if is_taken([other], _LEVEL / len(others))]
    return sample.with_covariates(*past) if past else None
