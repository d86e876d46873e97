"""What the past and the calendar predict of each row of a series. The rest is nearly independent from row to row."""

import math
from collections.abc import Iterator

import numpy as np

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.data.audit.identities import spread_rows
from tetrad_oct.data.design.clock import Clock
from tetrad_oct.data.design.likeness import means_by, over_time
from tetrad_oct.models.selection import select

_FITTED_ROWS = 20_000
_BLOCK = 150
"""Terms are predicted from the past of this many neighbouring ones."""
_LAGS, _WINDOWS = (1, 2, 3), (8, 32)
_DEGREE = 4
_MOST_SEASONS = 4
_MOST_EACH = 12


def whitened(terms: Values, clock: Clock, from_past: bool) -> tuple[Values, int]:
    """The terms less what trends, seasons and, if asked, the past predict; and the most regressors that one needed.

    The rows are in time order. Where they allow it every term gets the same regressors, which keeps linear relations.
    """
    left, most = np.empty_like(terms), 0
    rows = np.flatnonzero(clock.earlier(1) >= 0)
    rows = rows[spread_rows(len(rows), _FITTED_ROWS)]
    for block in np.array_split(np.arange(terms.shape[1]), -(-terms.shape[1] // _BLOCK)):
        calendar = _calendar(terms[:, block], clock, rows)
        if from_past:
            left[:, block], used = _innovations(terms[:, block], clock, rows, calendar)
        else:
            left[:, block], used = residuals(terms[:, block], calendar), calendar.shape[1]
        most = max(most, used)
    return left, most


def chosen_slopes(regressors: Values, responses: Values, prices: Values, is_shared: bool = False) -> Values:
    """The least-squares slopes of each response on the regressors that pay their price to it.

    `prices` has a row for each regressor and a column for each response. `is_shared` lets every response use what any
    has chosen, if the rows are enough.
    """
    block, (rows, count) = np.hstack([regressors, responses]), regressors.shape
    block -= block.mean(axis=0)
    gram, barred = block.T @ block / rows, np.full(responses.shape[1], np.inf)
    chosen = [
        select(gram, count + place, np.r_[price, barred], rows, min(_MOST_EACH, rows // 5))
        for place, price in enumerate(np.broadcast_to(prices, (count, len(barred))).T)
    ]
    if is_shared and len(every := np.unique(np.concatenate(chosen))) <= rows / 5:
        chosen = [every] * len(chosen)
    slopes = np.zeros((count, len(chosen)))
    for place, used in enumerate(chosen):
        slopes[used, place] = np.linalg.solve(
            gram[np.ix_(used, used)] + 1e-10 * np.eye(len(used)), gram[used, count + place]
        )
    return slopes


def _calendar(terms: Values, clock: Clock, rows: Rows) -> Values:
    """The trends and cycles that predict some term beyond its own last value, a column for each."""
    moments, earlier = clock.moments, clock.earlier(1)
    scaled = 2 * moments / max(moments.max(), 1) - 1
    offered = np.polynomial.legendre.legvander(scaled, _DEGREE)[:, 1:].astype(np.float64)
    for _ in range(_MOST_SEASONS):
        left = residuals(terms[:, spread_rows(terms.shape[1], 20)], offered)
        if (season := _season(left - left[earlier] * over_time(left, clock, 1), clock)) is None:
            break
        offered = np.column_stack([offered, np.cos(season * moments), np.sin(season * moments)])
    sample, (count, width) = np.hstack([offered[rows], terms[earlier[rows]]]), (offered.shape[1], terms.shape[1])
    prices = np.vstack([np.full((count, width), _price(rows, terms)), np.where(np.eye(width), 0, np.inf)])
    return offered[:, chosen_slopes(sample, terms[rows], prices)[:count].any(axis=1)]


def _innovations(terms: Values, clock: Clock, rows: Rows, calendar: Values) -> tuple[Values, int]:
    sample = np.hstack([calendar[rows], *(past[rows] for past in _pasts(terms, clock))])
    slopes = chosen_slopes(sample, terms[rows], np.array(_price(rows, terms)), is_shared=True)
    left, count = terms - calendar @ slopes[: calendar.shape[1]], calendar.shape[1]
    for past, part in zip(_pasts(terms, clock), np.split(slopes[count:], len(_LAGS + _WINDOWS)), strict=True):
        left -= past @ part
    return left, int(np.count_nonzero(slopes, axis=0).max())


def _price(rows: Rows, terms: Values) -> float:
    return math.log(len(rows)) + 2 * math.log(max(terms.shape[1] / 4, 1))


def residuals(terms: Values, regressors: Values) -> Values:
    """What least squares with an intercept leaves of each term."""
    regressors = np.column_stack([np.ones(len(terms)), regressors])
    return terms - regressors @ np.linalg.lstsq(regressors.T @ regressors, regressors.T @ terms)[0]


def _pasts(terms: Values, clock: Clock) -> Iterator[Values]:
    """The terms some steps before, and their means over the latest rows. A short history makes do with what it has."""
    rows = np.arange(len(terms))
    start = np.maximum.accumulate(np.where(clock.earlier(1) < 0, rows, 0))
    for lag in _LAGS:
        yield terms[np.maximum(rows - lag, start)]
    sums = np.cumsum(terms, axis=0) - terms
    for window in _WINDOWS:
        first = np.maximum(rows - window, start)
        yield (sums - sums[first]) / np.maximum(rows - first, 1)[:, None]


def _season(left: Values, clock: Clock) -> float | None:
    """The angular frequency of the strongest cycle in these residuals, if chance does not explain it."""
    from scipy.fft import next_fast_len, rfft

    has_past = clock.earlier(1) >= 0
    steps: Rows = np.rint(clock.moments[has_past]).astype(np.intp)
    if not 20 < steps.max() < min(10 * len(steps), 200_000):
        return None
    left = left[has_past]
    sums = means_by(left - left.mean(axis=0), steps) * np.bincount(steps)[:, None]
    size = next_fast_len(8 * len(sums), real=True)
    power = np.square(np.abs(rfft(sums, size, axis=0))) / (np.square(sums).sum(axis=0) + 1e-12)
    if power.max() < math.log(len(sums) * left.shape[1]) + 5:
        return None
    return 2 * math.pi * int(power.max(axis=1).argmax()) / size
