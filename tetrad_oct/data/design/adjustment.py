"""`adjust`: from dependent rows to rows that a search can take as independent.

Subjects' means, and what the past predicts, are taken out of every number alike, which keeps the linear relations among
them. Whatever dependence is left raises the price of the edges that it bears on.
"""

import math
from dataclasses import replace

import numpy as np

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.audit.identities import spread_rows
from tetrad_oct.data.design import likeness
from tetrad_oct.data.design.clock import Clock
from tetrad_oct.data.design.restoring import restored
from tetrad_oct.data.design.serial import is_series, sort_keys
from tetrad_oct.data.design.whitening import chosen_slopes, residuals, whitened
from tetrad_oct.data.table import Table
from tetrad_oct.files import limits
from tetrad_oct.models.kinds import is_coarse_table
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

_ENOUGH_PER_GROUP, _ENOUGH_PER_TIME = 1.5, 5
_MOST_LOST = 0.25
"""The share of rows that may be spent as the past of others."""
_SELDOM = 0.25
_TIMED_BAR, _BAR, _COARSE_BAR = 2.0, 5.0, 30.0
"""The design effects past which a series is whitened."""
_NOTICEABLE = 1.1


class _Rows:
    """A table's terms as they were and as the steps so far have left them, with 0 for a missing cell."""

    def __init__(self, table: Table) -> None:
        blocks = [_terms(table, column) for column in range(len(table.names))]
        self.table, self.kept, self.notes = table, np.arange(len(table.values)), list[Note]()
        self.owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
        self.raw = self.left = np.hstack(blocks)
        self.is_number = table.levels[self.owners] == 0
        self.spent = 0
        """The degrees of freedom that the steps have used up."""

    @property
    def groups(self) -> Rows | None:
        return None if self.table.groups is None else self.table.groups[self.kept]

    @property
    def clock(self) -> Clock | None:
        return self.table.clock and self.table.clock.take(self.kept)

    def keep(self, rows: Mask) -> None:
        self.kept, self.raw, self.left = self.kept[rows], self.raw[rows], self.left[rows]

    def seldom_change(self) -> Mask:
        """Which terms keep their value in most steps of a series, and so have no innovations to speak of."""
        if not (clock := self.clock) or not (follows := (earlier := clock.earlier(1)) >= 0).any():
            return np.zeros(len(self.owners), dtype=bool)
        return (self.raw != self.raw[earlier])[follows].mean(axis=0) < _SELDOM

    def differ_by(self, codes: Rows, enough: float) -> bool:
        """Whether the means of at least two columns that vary within these groups differ between them."""
        shares = likeness.within_groups(self.left, codes, 2.5 + 0.25 * math.log(len(self.owners)))
        differing = len(np.unique(self.owners[(shares > 0) & (shares < 1 - 1e-6)]))
        return differing > 1 and len(codes) >= enough * len(np.unique(codes))

    def centre(self, codes: Rows) -> int:
        """Takes out each group's means, and returns how many rows that cost for being alone in theirs."""
        has_others = np.bincount(codes)[codes] > 1
        self.keep(has_others)
        codes = codes[has_others]
        seen = ~np.isnan(self.table.values[np.ix_(self.kept, self.owners)])
        means = likeness.means_by(self.left * seen, codes) / np.maximum(likeness.means_by(seen * 1.0, codes), 1e-9)
        sizes = np.bincount(codes)[codes, None]
        self.left = (self.left - means[codes]) * np.sqrt(sizes / (sizes - 1)) * seen
        self.spent += len(np.unique(codes))
        return int((~has_others).sum())


def adjust(table: Table) -> Table:
    """The table without the effects of subjects and of time, and with the design effects of what is left of them."""
    if table.groups is None and table.clock is None:
        return table
    is_serial = table.clock is not None and (bool(table.lagged) or is_series(table.values, table.clock))
    rows = _Rows(table if is_serial or table.groups is None else replace(table, clock=None))
    _take_out_subjects(rows)
    if is_serial:
        _take_out_time(rows)
    values = table.values[rows.kept]
    is_free = rows.is_number & (rows.left.var(axis=0) > 1e-9) & ~rows.seldom_change() & bool(rows.spent)
    mix = restored(rows.raw, rows.left, rows.owners, is_free, rows.spent, rows.groups, rows.clock)
    free = rows.owners[is_free]
    values[:, free] = np.where(np.isnan(values[:, free]), np.nan, mix.terms[:, is_free])
    terms = np.where(is_free, rows.left, rows.raw)
    if lagged := [table.names.index(name) for name, _, _ in table.lagged]:
        past = np.isin(rows.owners, lagged)
        terms = _given_others(terms, np.outer(past, ~past), 4)
    elif is_serial and not rows.spent:
        terms = _given_others(terms, rows.owners[:, None] != rows.owners, 2 * math.log(len(terms)))
    effects = np.maximum(mix.effects, likeness.design_effects(terms, rows.owners, rows.groups, rows.clock)) + mix.biases
    effects = np.minimum(effects, mix.ceilings)
    effects[np.ix_(lagged, lagged)] = 1
    np.fill_diagonal(effects, 1)
    if is_inflated := effects.max() > _NOTICEABLE:
        rows.notes.append(_effective_note(effects, rows))
    return replace(
        table,
        values=values,
        origin=table.origin[rows.kept],
        groups=rows.groups,
        clock=rows.clock,
        notes=(*table.notes, *rows.notes),
        design_effects=effects.astype(np.float32) if is_inflated else None,
        damping=mix.damping,
    )


def _terms(table: Table, column: int) -> Values:
    """A column's main terms, at least one."""
    values = table.values[:, column]
    seen = ~np.isnan(values)
    found = table.kinds[column].main_terms(values[seen]) if seen.any() else np.empty((0, 0))
    terms = np.zeros((len(values), max(found.shape[1], 1)))
    terms[seen, : found.shape[1]] = found
    return terms


def _take_out_subjects(rows: _Rows) -> None:
    groups = rows.groups
    if groups is None or not rows.differ_by(groups, _ENOUGH_PER_GROUP):
        return
    alone = rows.centre(groups)
    # A subject's mean holds each row's past as well, which makes a number seem to oppose its lags (Nickell 1981).
    groups, names, lags = groups[np.bincount(groups)[groups] > 1], rows.table.names, rows.table.lagged
    sizes = np.maximum(np.bincount(groups)[groups] + 1 - max((lag for _, _, lag in lags), default=0), 2)
    for name, source, _ in lags:
        if source in names and (present := rows.owners == names.index(source)).sum() == 1:
            rows.left[:, present] += rows.left[:, rows.owners == names.index(name)] / sizes[:, None]
    message = "The groups differ, so edges rest on changes within a group, and numbers are measured from its mean."
    message += f" Dropped {counted(alone, 'row')} with no other in the same group." * bool(alone)
    method = "Numbers were centred within groups, so that differences between groups could not appear as edges."
    rows.notes.append(Note("group effects", message, method=method))


def _take_out_time(rows: _Rows) -> None:
    table, clock = rows.table, rows.clock
    assert clock
    if rows.differ_by(times := np.unique(clock.moments, return_inverse=True)[1], _ENOUGH_PER_TIME):
        rows.centre(times)
        clock = rows.table.clock and rows.table.clock.take(rows.kept)
        assert clock
        sentence = "Numbers were measured from their mean at each time, so that what rows then share makes no edges."
        rows.notes.append(Note("time effects", sentence, method=sentence))
    has_past = clock.earlier(1) >= 0
    if has_past.mean() < 1 - _MOST_LOST or has_past.sum() < 2 * limits.MIN_ROWS:
        return
    if not (table.lagged or _needs_whitening(rows, clock)):
        return
    left, spent = whitened(_carried_forward(rows), clock, from_past=not table.lagged)
    if not spent:
        return
    rows.left, rows.spent = left, rows.spent + spent
    if table.lagged:
        sentence = "Trends and seasons were taken out of the numbers, so that sharing them makes no edges."
        rows.notes.append(Note("trends", sentence, method=sentence))
        return
    if not rows.is_number.any():
        rows.left *= has_past[:, None]
        return
    rows.keep(has_past)
    message = (
        "The rows are a series: each resembles those before it. What trends and the past predict was taken out of the "
        "numbers, so edges show effects within one step. For effects across steps, pass lags= (--lags). If the order "
        "of the rows means nothing, shuffle them and leave out their times."
    )
    method = "The rows were serially dependent, so numbers were replaced by their residuals given trends and the past."
    rows.notes.append(Note("series", message, method=method))


def _needs_whitening(rows: _Rows, clock: Clock) -> bool:
    """Whether the rows are so alike that prices alone would leave too little to learn from.

    Residuals blur curves, and magnify rounding and errors of measurement. So the bar is higher for rows that were not
    said to be in time order, and higher still for rounded numbers.
    """
    values, terms, is_judged = rows.table.values[rows.kept], rows.left, ~rows.seldom_change()
    if clock.is_timed:
        bar = _TIMED_BAR
    elif (rows.is_number & ~is_judged & (terms.var(axis=0) > 1e-9)).sum() > 1:
        return False  # The runs of a designed experiment also resemble their neighbours, but have no past.
    else:
        bar = max(min(_COARSE_BAR, len(values) / 30), _BAR) if is_coarse_table(values, rows.table.kinds) else _BAR
        is_key = np.isin(rows.owners, sort_keys(values, clock.series))
        terms, is_judged = residuals(terms, terms[:, is_key]), ~is_key & (is_judged | ~rows.is_number)
    if is_judged.sum() < 2:
        return False
    effects = likeness.design_effects(terms[:, is_judged], np.arange(is_judged.sum()), None, clock)
    owners = rows.owners[is_judged]
    return bool(effects[owners[:, None] != owners].max(initial=0) > bar)


def _carried_forward(rows: _Rows) -> Values:
    """The terms so far, with each missing cell taken from the last one that was observed."""
    seen = ~np.isnan(rows.table.values[np.ix_(rows.kept, rows.owners)])
    if seen.all():
        return rows.left
    return np.take_along_axis(rows.left, np.maximum.accumulate(np.arange(len(seen))[:, None] * seen, axis=0), axis=0)


def _given_others(terms: Values, is_offered: Mask, price: float) -> Values:
    """Each term less what others predict, as the graph accounts for that. [i, j] offers term i to term j."""
    sample = terms[spread_rows(len(terms), 20_000)]
    left = terms - terms @ chosen_slopes(sample, sample, np.where(is_offered, price, np.inf))
    return left - left.mean(axis=0)


def _effective_note(effects: Values, rows: _Rows) -> Note:
    a, b = np.unravel_index(effects.argmax(), effects.shape)
    pair = quoted([rows.table.names[a], rows.table.names[b]]).replace("', ", "' and ", 1)
    message = (
        f"The rows are not independent, so edges need more evidence: for {pair}, the most affected, "
        f"{len(rows.kept):,} rows count as about {max(len(rows.kept) / effects[a, b], 1):,.0f}."
    )
    method = "The price of each edge was multiplied by its design effect, since the rows were not independent."
    return Note("design effect", message, method=method)
