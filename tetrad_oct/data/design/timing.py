"""The column that orders the rows in time, and the series that they form."""

import re

import numpy as np
import pandas as pd

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.data.audit.columns import Column
from tetrad_oct.data.audit.levels import MANY_LEVELS
from tetrad_oct.data.audit.roles import Roles
from tetrad_oct.data.audit.variables import words_of
from tetrad_oct.data.design.clock import Clock, is_even
from tetrad_oct.data.design.subjects import take_groups
from tetrad_oct.data.draft import Draft
from tetrad_oct.errors import InputError
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

_TIME_NAME = re.compile(r"t|time|time ?(?:step|point|stamp)|step|period|wave|visit|year|quarter|month|week|day|date")
_FEW_REPEATS = 0.05


def find_time(draft: Draft, roles: Roles, lags: int) -> Column | None:
    """The one column of dates or, failing that, the one evenly spaced number that is named as a time."""
    dates = [column for column in draft.columns if column.is_date]
    if len(dates) > 1 and lags:
        # The date of birth of a subject, or the date of export, orders nothing.
        dates = [column for column in dates if not _repeats(_series(draft), column.values) > 0.5] or dates
    if len(dates) == 1 and (lags or (dates[0].seconds is not None and not np.isnan(dates[0].values).any())):
        return dates[0]
    if dates and lags:
        orders = {Clock.of(_series(draft), _times(column)).order.tobytes() for column in dates}
        if len(orders) == 1:
            return dates[0]
        names = quoted(column.name for column in dates)
        raise InputError(f"{names} all hold dates, in different orders. Say which orders the rows with time= (--time).")
    named = [column for column in draft.columns if _TIME_NAME.fullmatch(words_of(column)) and not column.is_date]
    even = [column for column in named if not roles.is_wanted(column.name) and _counts_off_steps(column, draft, roles)]
    return even[0] if len(even) == 1 else None


def set_clock(draft: Draft, column: Column | None, roles: Roles, lags: int) -> None:
    """Gives the draft a clock by this column, or by the order of its rows."""
    context = draft.column(roles.context)
    if column is None:
        draft.clock = Clock.of(_series(draft, context))
        return
    times, series = _times(column), _series(draft)
    if _repeats(series, times) > _FEW_REPEATS:
        # Several series may stand one under another, told apart by a column such as the country.
        others = [other for other in draft.columns if other.labels and other is not column and not other.is_date]
        for other in sorted(others, key=lambda other: (other is not context, len(other.labels))):
            if len(other.labels) <= len(draft) / 2 and not _repeats(_series(draft, other), times):
                series = _series(draft, other)
                if draft.groups is None and len(other.labels) > MANY_LEVELS and not roles.is_wanted(other.name):
                    take_groups(draft, other, False)
                break
    if lags and (share := _repeats(series, times)) > _FEW_REPEATS:
        raise InputError(
            f"{share:.0%} of the rows repeat an earlier time in {column.name!r}, so lags= (--lags) cannot tell which "
            "row comes before which. Name the subjects or series with groups= (--groups), or keep one row per time."
        )
    draft.clock = Clock.of(series, times)


def time_note(column: Column, clock: Clock, set_aside: bool) -> Note:
    """The note that the rows were ordered by this column, which names their gaps and repeated times."""
    steps = clock.steps()
    message = f"{column.name!r} orders the rows in time."
    if (count := clock.series.max() + 1) > 1:
        message += f" They form {count:,} series."
    if repeats := (steps == 0).sum():
        message += f" It repeats the time before in {counted(repeats, 'row')}, left in the order given."
    if not is_even(steps):
        message += " The times are unevenly spaced, so each row counts as one step after the row before."
    elif gaps := (steps >= 1.5).sum():
        message += f" It has {counted(int(gaps), 'gap')}, across which no row is taken for another's past."
    return Note("clock", message, (column.name,), set_aside)


def _times(column: Column) -> Values:
    times = column.seconds if column.is_date else column.values if column.is_ordered else column.numbers
    if times is None:
        held = "dates whose day and month cannot be told apart" if column.is_date else "neither dates nor numbers"
        raise InputError(
            f"The time= (--time) column {column.name!r} holds {held}: {quoted(column.labels, 3)}. "
            "Write dates as 2024-01-31."
        )
    if untimed := np.isnan(times).sum():
        raise InputError(
            f"The time= (--time) column {column.name!r} has no time in {counted(untimed, 'row')}. "
            "Fill it in, or remove those rows."
        )
    return times


def _series(draft: Draft, column: Column | None = None) -> Rows:
    """A code for each combination of group and category."""
    series = np.zeros(len(draft), dtype=np.intp) if draft.groups is None else draft.groups
    if column is None:
        return series
    return pd.factorize(series * (len(column.labels) + 1) + np.nan_to_num(column.values, nan=len(column.labels)))[0]


def _repeats(series: Rows, times: Values) -> float:
    """The share of rows with the time of an earlier one in their series."""
    return float(pd.DataFrame({"series": series, "time": times}).duplicated().mean())


def _counts_off_steps(column: Column, draft: Draft, roles: Roles) -> bool:
    """Whether the numbers run in equal steps without repeating, as no measured duration does."""
    if (times := column.numbers) is None or np.isnan(times).any():
        return False
    splits = (_series(draft), _series(draft, draft.column(roles.context)))
    return any(not _repeats(series, times) and is_even(Clock.of(series, times).steps()) for series in splits)
