"""Each row's place in time."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values

_EVEN = 0.6
"""Times are evenly spaced if this share of their steps are within a quarter of the usual one."""
_LEAST_BLOCKS = 20


@dataclass(frozen=True, eq=False)
class Clock:
    series: Rows
    """The code of the series that each row belongs to."""
    ticks: Rows
    """A different number for each row, which is one more than that of the row a step earlier in its series."""
    moments: Values
    """The time of each row in steps, on a scale that all series share."""
    is_timed: bool
    """Whether a column gave the times, and not just the order of the rows."""

    @classmethod
    def of(cls, series: Rows, times: Values | None = None) -> Clock:
        """Rows follow one another by `times`, or else as they stand. A gap in evenly spaced times stays a gap."""
        order = np.lexsort((series,) if times is None else (times, series))
        is_first = np.r_[True, np.diff(series[order]) != 0]
        steps, ticks = np.ones(len(order), dtype=np.intp), np.empty(len(order), dtype=np.intp)
        if times is None:
            moments = np.empty(len(order))
            moments[order] = np.arange(len(order)) - np.flatnonzero(is_first)[np.cumsum(is_first) - 1]
        else:
            moments, is_even = _in_steps(times, np.diff(times[order])[~is_first[1:]])
            if is_even:
                steps[1:] = np.rint(np.diff(moments[order])).clip(1, len(order))
        steps[is_first] = len(order) + 1
        ticks[order] = np.cumsum(steps)
        return cls(series, ticks, moments, times is not None)

    @cached_property
    def order(self) -> Rows:
        """The rows, series by series and each in time order."""
        return np.argsort(self.ticks, kind="stable")

    def earlier(self, lag: int) -> Rows:
        """For each row, the one so many steps before it in its series, or -1."""
        found = self.order[np.searchsorted(self.ticks[self.order], self.ticks - lag)]
        return np.where(self.ticks[found] == self.ticks - lag, found, -1)

    def steps(self) -> Values:
        """The time from each row to the next in its series."""
        return np.diff(self.moments[self.order])[np.diff(self.series[self.order]) == 0]

    def take(self, rows: Rows | Mask) -> Clock:
        return replace(self, series=self.series[rows], ticks=self.ticks[rows], moments=self.moments[rows])

    def blocks(self) -> Rows:
        """A code for each stretch of time, the earliest first. Different stretches are nearly independent."""
        rows = len(self.ticks)
        blocks = np.empty(rows, dtype=np.intp)
        blocks[np.lexsort((self.ticks, self.moments))] = np.arange(rows) * max(int(rows**0.5), _LEAST_BLOCKS) // rows
        return blocks


def is_even(steps: Values) -> bool:
    """Whether most steps, given in units of the usual one, are about one long."""
    return bool(len(steps) and np.mean(np.abs(steps - 1) <= 0.25) >= _EVEN)


def _in_steps(times: Values, gaps: Values) -> tuple[Values, bool]:
    """The times in units of the usual gap, and whether they are evenly spaced."""
    step = float(np.median(gaps[gaps > 0])) if (gaps > 0).any() else 1.0
    moments = (times - times.min()) / step
    if not is_even(gaps / step):
        return moments, False
    weeks, days = np.divmod(np.rint(moments).astype(np.intp), 7)
    is_open = np.bincount(days, minlength=7) > 0
    if weeks.max() >= 3 and 4 < is_open.sum() < 7:  # From one working day to the next is a step, weekend or not.
        return (weeks * is_open.sum() + np.cumsum(is_open)[days]).astype(np.float64), True
    return moments, True
