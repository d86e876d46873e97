"""Dates and times of day, written as text or as digits."""

import re
import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from tetrad_oct.arrays import Values

_PEEK = 200
_LEAST_CLOCK_TIMES = 21

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_TIME = r"\d\d?:[0-5]\d(?::[0-5]\d(?:\.\d+)?)?\s?(?:[ap]m|z|utc|[+-]\d\d:?\d\d)?"
_DAY = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|(?:19|20)\d\d[-/](?:0\d|1[012])"
    rf"|\d\d?[-\s]?{_MONTH}[-\s]?\d\d(?:\d\d)?|{_MONTH}(?:[-\s]\d\d|[-\s]?\d{{4}}| \d\d?,? \d{{4}})"
)
_DATE = re.compile(rf"(?:{_DAY})(?:,?[T\s]{_TIME})?|{_TIME}", re.IGNORECASE)
_BARE_TIME = re.compile(r"\d\d?:\d\d")
_DAY_AND_MONTH = r"^(\d\d?)([-/.])(\d\d?)[-/.]"


def are_dates(labels: Sequence[str]) -> bool:
    """Whether a column's different texts are dates or times."""
    peek = labels[:_PEEK]
    shaped = [label for label in peek if _DATE.fullmatch(label)]
    if len(shaped) <= 0.8 * len(peek):
        return False
    if all(map(_BARE_TIME.fullmatch, shaped)):
        return len(labels) >= _LEAST_CLOCK_TIMES  # A few values like 1:20 are titres, ratios or a timetable.
    return float(np.isfinite(_seconds(pd.Series(shaped[:20]), None)).mean()) > 0.8


def text_seconds(labels: Sequence[str], codes: Values) -> Values | None:
    """Each row's date as seconds after the earliest, or None if day and month cannot be told apart."""
    texts, rows = pd.Series(labels), np.nan_to_num(codes, nan=-1).astype(np.intp)
    first, mark, second = (part for _, part in texts.str.extract(_DAY_AND_MONTH).dropna().items())
    orders = [False]
    if len(mark):  # Where points separate the parts, the day comes first.
        day_first = (first.astype(int) > 12).any() or (mark == ".").all()
        orders = [True] if day_first else [False] if (second.astype(int) > 12).any() else [False, True]
    readings = [np.append(_seconds(texts, order), np.nan)[rows] for order in orders]
    if len(readings) > 1:  # Only the order of the rows is left to judge by.
        steps = [np.diff(seconds[~np.isnan(seconds)]) for seconds in readings]
        readings = [each for each, step in zip(readings, steps, strict=True) if (step >= 0).all() or (step <= 0).all()]
    return readings[0] if readings and not np.isnan(readings[0]).all() else None


def packed_seconds(values: Values) -> Values | None:
    """Dates written as 20240131, as seconds after the earliest; None if the numbers are not all such dates."""
    observed = values[~np.isnan(values)]
    if not len(observed) or not 19000101 <= observed.min() <= observed.max() <= 21001231 or (observed % 1).any():
        return None
    parts = pd.DataFrame({"year": values // 10000, "month": values // 100 % 100, "day": values % 100})
    seconds = since_earliest(pd.to_datetime(parts, errors="coerce"))
    return seconds if np.isfinite(seconds).sum() == len(observed) else None


def since_earliest(dates: pd.Series) -> Values:
    """Dates as seconds after the earliest of them."""
    return (dates - dates.min()).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)


def _seconds(texts: pd.Series, day_first: bool | None) -> Values:
    # A spreadsheet's Jan-20 is a month of 2020, where pandas would take the 20 for a day.
    texts = texts.str.replace(rf"(?i)^({_MONTH}-\d\d)$", r"01-\1", regex=True)
    with warnings.catch_warnings(action="ignore"):
        form = guess_datetime_format(texts[0], dayfirst=bool(day_first)) or "mixed"
        dates = pd.to_datetime(texts, format=form, dayfirst=bool(day_first), errors="coerce", utc=True)
        odd = dates.isna()  # One format is quick, but a column may leave out the time at midnight.
        others = pd.to_datetime(texts[odd], format="mixed", dayfirst=bool(day_first), errors="coerce", utc=True)
    return since_earliest(pd.concat([dates[~odd], others]).sort_index())
