"""Rows that are no observations: question texts under the names, and totals or means."""

import warnings
from collections.abc import Callable
from functools import partial
from itertools import pairwise, takewhile
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from tetrad_oct.arrays import Rows, Values
from tetrad_oct.data.audit.rounding import rounding_error
from tetrad_oct.data.reading import cells, headers
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, listed

_COLUMNS_JUDGED = 20
_LAST_ROWS = 8
_CHANCE_IF_TITLED = 0.02
_STATISTICS: list[Callable[[Values], Any]] = [np.sum, np.mean, np.median, partial(np.std, ddof=1), len]
_SUMMARY_WORD = (
    r"(?i)\b(?:(?:sub)?tota+le?s?|sum(?:me|ma)?|somme|(?:ins)?gesamt|mean|average|avg|mittelwert|moyenne|median?"
    r"|overall|std|sd|stdev|deviation|variance|min|max|minimum|maximum|count)\b|^(?:all|n|[257][05]%)$"
)


def observation_rows(frame: pd.DataFrame, notes: list[Note]) -> NDArray[np.bool_]:
    """Which rows of the frame are observations. `notes` names the others."""
    kept = np.ones(len(frame), dtype=bool)
    kinds = np.array([dtype.kind for dtype in frame.dtypes])
    texts = [frame.iloc[:, at] for at in np.flatnonzero(kinds == "O")[: headers.COLUMNS_JUDGED]]
    top = [["" if pd.isna(cell) is True else cells.label(cell) for cell in text.iloc[:100].tolist()] for text in texts]
    numeric = [frame.iloc[:, at] for at in np.flatnonzero(np.isin(kinds, list("iuf")))[:_COLUMNS_JUDGED]]

    rows = [list(row) for row in zip(*top, strict=True)]
    skipped = headers.count_subheadings(rows)
    # A description would have turned a column of numbers into text, unless it left that column blank.
    if skipped and not any(column.iloc[:skipped].notna().any() for column in numeric):
        kept[:skipped] = False
        notes.append(headers.subheadings_note(rows[:skipped]))
    # A row of units may hold only dashes. Further down, a row of gaps can be a step in time.
    if 0 < (blank := int(frame.iloc[: headers.MOST_SUBHEADINGS].isna().all(axis=1).cummin().sum())) < len(frame):
        kept[:blank] = False
        notes.append(Note("subheadings", f"Skipped {counted(blank, 'row')} with no values under the names."))

    for text, first in zip(texts, top, strict=True):
        if len(numeric) < _COLUMNS_JUDGED and sum(map(cells.is_number, first[:20])) > 10:
            numeric.append(pd.to_numeric(text.astype(str), errors="coerce"))
    columns = [column.to_numpy(np.float64, na_value=np.nan) for column in numeric]
    titles = [*texts[:3], *([frame.index.to_series()] if frame.index.dtype.kind == "O" else [])]
    with warnings.catch_warnings(action="ignore"):  # NumPy warns of the statistics of empty columns.
        summaries = sorted(_summaries(columns, *_rows_titled_as_summaries(titles))) if columns else []
    if summaries:
        kept[summaries] = False
        message = (
            f"Skipped {counted(len(summaries), 'row')} of totals, means or the like, computed from the other rows: "
            f"data row {listed((row + 1 for row in summaries), 8)}."
        )
        notes.append(Note("summary rows", message))
    return kept


def _rows_titled_as_summaries(titles: list[pd.Series]) -> tuple[Rows, Rows]:
    """The rows with a title such as "Total", and those of them whose title no other row has."""
    found: set[int] = set()
    lone: set[int] = set()
    for column in titles:
        codes, distinct = pd.factorize(column.astype(str))
        rows = np.flatnonzero(np.append(distinct.str.contains(_SUMMARY_WORD), False)[codes])
        found.update(rows.tolist())
        lone.update(rows[np.bincount(codes[rows])[codes[rows]] == 1].tolist())
    return np.array(sorted(found), dtype=np.intp), np.array(sorted(lone), dtype=np.intp)


def _summaries(columns: list[Values], titled: Rows, lone: Rows) -> set[int]:
    """The rows whose values were computed from other rows.

    A `lone` title lowers the evidence needed. One that recurs may be a category, such as a rating of "average".
    """
    length = len(columns[0])
    found = _subtotals(columns, titled)
    for row in _near_total_or_mean(columns, [0, *range(max(length - _LAST_ROWS, 3), length)]):
        others = slice(0, row) if row else slice(1, None)
        if _chance(columns, row, others, 2) < (_CHANCE_IF_TITLED if row in lone else 1e-6):
            below = range(row + 1, length if row else 0)
            found.update([row], (other for other in below if _chance(columns, other, others, 5) < 1e-3))

    is_plain = np.ones(length, dtype=bool)
    is_plain[[*lone, *found]] = False
    block = list(takewhile(lone.__contains__, range(length - 1, -1, -1)))[: 2 * _LAST_ROWS]
    # Beside one row that is certain, the title is enough for a count, a quartile or a mean that took in the total.
    if found.intersection(block) or any(_chance(columns, row, is_plain, 5) < _CHANCE_IF_TITLED for row in block):
        found.update(block)
    return found


def _subtotals(columns: list[Values], titled: Rows) -> set[int]:
    """The `titled` rows that add up the rows since the last one, if a good share of them do."""
    found: set[int] = set()
    for tried, (last, row) in enumerate(pairwise([-1, *titled.tolist()])):
        if _chance(columns, row, slice(last + 1, row), 1) < 1e-3:
            found.add(row)
        elif tried > 2 * len(found) + 5:
            break
    return found if len(found) > len(titled) / 3 else set()


def _near_total_or_mean(columns: list[Values], rows: list[int]) -> list[int]:
    """Those of `rows`, which are the first row and the last few, that come close to a total or a mean."""
    near = np.zeros(len(rows))
    for column in columns:
        cell, whole = column[rows], np.array([column.sum(), len(column)])
        if np.isnan(whole[0]):
            whole = np.array([np.nansum(column), np.count_nonzero(~np.isnan(column))])
        # Each of the last rows is compared with those above it, and the first with all the rest.
        own = np.array([np.nan_to_num(cell), ~np.isnan(cell)])
        own[:, 1:] = own[:, :0:-1].cumsum(axis=1)[:, ::-1]
        total, count = whole[:, None] - own
        slack = np.where(cell % 1 == 0, 0.5, 0.05) + 0.01 * np.abs(cell)
        is_near = (np.abs(cell - total) <= slack) | (np.abs(cell - total / count) <= slack)
        near += np.where(np.isnan(cell), 0, np.where(is_near, 1, -2))
    return [row for row, score in zip(rows, near, strict=True) if score >= 0]


def _chance(columns: list[Values], row: int, others: slice | NDArray[np.bool_], kinds: int) -> float:
    """How likely an observation is to match statistics of the `others` as well as `row` does.

    `kinds` is how many statistics are tried, of the total, mean, median, standard deviation and sample size.
    """
    chance, matched, judged = 1.0, 0, 0
    for column in columns:
        cell, values = column[row], column[others]
        if np.isnan(cell) or len(values := values[~np.isnan(values)]) < 2 or not np.ptp(values) + abs(cell - values[0]):
            continue
        judged += 1
        # The statistic may have been computed before the column was rounded.
        drift = 2 * rounding_error(values[:300]).max() * np.sqrt(len(values)) * (values[:300] % 1).any()
        slack = rounding_error(np.array([cell]))[0] + 1e-9 * abs(cell)
        slacks = slack + drift * np.array([1, *[1 / len(values)] * 4])
        hits = [
            limit for get, limit in zip(_STATISTICS[:kinds], slacks, strict=False) if abs(get(values) - cell) <= limit
        ]
        if hits:
            matched += 1
            alike = (np.abs(values - cell) <= hits[0]).mean()
            is_outside = not values.min() - hits[0] <= cell <= values.max() + hits[0]
            chance *= min(1, alike + kinds * hits[0] / (values.std() + abs(cell - values.mean()))) / (
                1 + 9 * is_outside
            )
    return chance if matched >= 2 * (judged - matched) else 1
