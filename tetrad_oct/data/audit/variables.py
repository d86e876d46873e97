"""Columns that are no variables: identifiers, dates, free text, constants and near-empty ones."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.data.audit.columns import MOST_DISCRETE_VALUES, MOST_NUMBERED_CATEGORIES, Column, is_whole
from tetrad_oct.data.audit.levels import MANY_LEVELS, RARE, merge_spellings, pool_rare_levels
from tetrad_oct.data.audit.roles import Roles
from tetrad_oct.data.options import DataOptions
from tetrad_oct.errors import InputError
from tetrad_oct.files import limits
from tetrad_oct.graphs.marks import Name
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

_PEEK = 5000

_UNIT = "subject|subj|patient|participant|respondent|person|record|case|sample|serial|row|obs|user"
_NUMBER = "no|nr|num|number|code"
_ID_NAME = re.compile(
    rf"(?:^|.* )(?:id|uid|uuid|guid|identifier|seqn|mrn)|unnamed 0|id ?(?:{_UNIT}|{_NUMBER})"
    rf"|(?:{_UNIT})(?: code)? ?(?:id|{_NUMBER})"
)
# Other words for an identifier can also name a measurement, so they need more evidence.
_COUNTER_NAME = re.compile(r"subject|patient|participant|respondent|index|row|obs|no|key|[xv]?[01]")


@dataclass(frozen=True)
class Reason:
    """Why columns are set aside."""

    kind: str
    one: str
    several: str
    remedy: str = ""

    def note(self, columns: list[Column]) -> Note:
        """The note that these columns were set aside for this reason."""
        names = tuple(column.name for column in columns)
        message = f"Set aside {quoted(names)}: {self.one if len(names) == 1 else self.several}. {self.remedy}"
        return Note(self.kind, message.strip(), names, set_aside=True)


_OVERRIDE = "To keep such a column, name it in continuous= (--continuous) or discrete= (--discrete)."
_GROUPS = "If it marks repeated subjects, pass groups= (--groups)."
EMPTY = Reason("empty", "it has no values", "they have no values")
CONSTANT = Reason("constant", "it is constant", "they are constant")
DATE = Reason("date", "it holds dates or times", "they hold dates or times", _OVERRIDE)
IDENTIFIER = Reason("identifier", "it looks like an ID", "they look like IDs", f"{_GROUPS} {_OVERRIDE}")
TEXT = Reason("text", "it is free text, or has too many categories", "they have too many categories", _GROUPS)
SPARSE = Reason("mostly missing", "it is mostly missing", "they are mostly missing", _OVERRIDE)


def only_variables(
    columns: list[Column], first: Name, roles: Roles, options: DataOptions, notes: list[Note]
) -> list[Column]:
    """The columns that are variables, each judged on its own. `first` is the name of the data's first column."""
    kept: list[Column] = []
    set_aside: dict[Reason, list[Column]] = defaultdict(list)
    for column in columns:
        is_declared = column.name in roles.is_discrete
        missing_share = np.isnan(column.values).mean()
        reason = None
        if missing_share == 1:
            reason = EMPTY
        elif not (options.as_given or roles.is_wanted(column.name)):
            reason = not_a_variable(column, column.name == first)
            if not reason and missing_share > 0.5 and options.missing in ("auto", "impute"):
                reason = SPARSE
        pooled = column
        if not (reason or is_declared or options.as_given):
            column = merge_spellings(column, notes)
            pooled = pool_rare_levels(column, [])
        if not reason and len(pooled.labels) > limits.MAX_LEVELS:
            if is_declared:
                raise InputError(
                    f"{column.name!r} has {len(column.labels):,} categories, and the limit is "
                    f"{limits.MAX_LEVELS}. Merge some, or take it out of discrete= (--discrete)."
                )
            reason = TEXT
        (set_aside[reason] if reason else kept).append(column)
    notes.extend(reason.note(found) for reason, found in set_aside.items())
    return kept


def is_constant(column: Column) -> bool:
    """Whether the column varies by no more than floating-point error."""
    low, high = np.fmin.reduce(column.values), np.fmax.reduce(column.values)
    return not high - low > 1e-15 * max(abs(low), abs(high))


def not_a_variable(column: Column, is_first: bool) -> Reason | None:
    """Why the column names or describes rows rather than measuring them, if it does."""
    if column.is_date:
        return DATE
    words = words_of(column)
    if column.labels:
        levels, rows = len(column.labels), len(column.observed)
        if levels <= MOST_DISCRETE_VALUES:
            return None
        is_named = _ID_NAME.fullmatch(words) or _COUNTER_NAME.fullmatch(words)
        if is_named and levels > MANY_LEVELS and all(re.search(r"\d", label) for label in column.labels[:_PEEK]):
            return IDENTIFIER
        return TEXT if levels > rows / 2 or (levels > MANY_LEVELS and _is_scattered(column)) else None
    if not is_whole(column.values):
        return None
    values = column.observed
    if _ID_NAME.fullmatch(words) and _could_number_subjects(values):
        return IDENTIFIER
    return IDENTIFIER if _are_serial(values, is_first and bool(_COUNTER_NAME.fullmatch(words))) else None


def _is_scattered(column: Column) -> bool:
    counts = column.counts
    return bool(counts[counts <= RARE].sum() > counts.sum() / 2 or (counts >= RARE).sum() >= limits.MAX_LEVELS)


def words_of(column: Column) -> str:
    """A column's name as lower-case words."""
    return re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(column.name))).strip().lower()


def _could_number_subjects(values: Values) -> bool:
    """Whether whole numbers under the name of an ID look like one, with one row or several to a subject."""
    distinct, rows = np.unique(values, return_counts=True)
    if len(distinct) > 0.9 * len(values):
        return True
    if len(distinct) <= MANY_LEVELS:
        return len(distinct) > MOST_NUMBERED_CATEGORIES and np.ptp(rows) == 0
    are_together = np.count_nonzero(np.diff(values)) < 2 * len(distinct)
    # Measurements bunch in the middle of their range.
    are_even = np.ptp(np.quantile(values, [0.25, 0.75])) > 0.4 * np.ptp(distinct)
    return bool(are_together or are_even or np.ptp(rows) == 0 or distinct[0] >= 1000)


def _are_serial(values: Values, leads_unnamed: bool) -> bool:
    """Whether whole numbers were handed out rather than measured."""
    rows = len(values)
    peek = values[:500]
    if rows < limits.MIN_ROWS or (not leads_unnamed and len(np.unique(peek)) < len(peek)):
        return False
    steps = np.diff(values)
    if (steps == 1).all():
        return True
    distinct = np.unique(values)
    rising = (steps >= 0).mean()
    if leads_unnamed:
        # Rows numbered by subject: 1, 1, 1, 2, 2, 2. Sorted measurements have uneven runs.
        runs = np.diff(np.flatnonzero(np.r_[True, steps != 0, True]))
        if len(distinct) > MANY_LEVELS and len(runs) == len(distinct) and np.ptp(runs) == 0 and runs[0] > 1:
            return bool((np.diff(distinct) == 1).all())
        # Long accession numbers in rough order of arrival. A sorted measurement is in exact order,
        # and one that drifts upwards has no large steps back.
        if len(distinct) > 0.8 * rows and 0.9 < rising < 1 and distinct[0] >= 10_000:
            return bool(-steps.min() > np.subtract(*np.quantile(values, [0.75, 0.25])))
    if len(distinct) < rows or (not leads_unnamed and not 0.1 < rising < 0.9):
        return False  # A running total never repeats either.
    # Measurements packed this closely would have shared a value many times over.
    expected_ties = (rows / 2) ** 2 / 2 / (distinct[3 * rows // 4] - distinct[rows // 4])
    return bool(expected_ties > 15)


def _has_rare_level(column: Column) -> bool:
    # The first rows of a long column usually settle it.
    parts = (replace(column, values=column.values[:_PEEK]), column)
    return bool(column.labels) and all(part.counts.min() < RARE for part in parts)


def _could_be_codes(column: Column) -> bool:
    if column.labels or column.is_ordered or not is_whole(column.values):
        return False
    most = MANY_LEVELS if _ID_NAME.fullmatch(words_of(column)) else MOST_NUMBERED_CATEGORIES
    return all(len(np.unique(part[~np.isnan(part)])) <= most for part in (column.values[:_PEEK], column.values))


def summary(columns: list[Column]) -> Note:
    """The note on the table's size and types."""
    discrete = tuple(column.name for column in columns if column.labels)
    if 0 < len(discrete) < len(columns):
        types = f"{len(columns) - len(discrete):,} continuous, {len(discrete):,} discrete ({quoted(discrete)})"
    else:
        types = "all discrete" if discrete else "all continuous"
    return Note("summary", f"{len(columns[0].values):,} rows and {len(columns):,} variables: {types}.", discrete)


def cautions(columns: list[Column]) -> list[Note]:
    """What weakens the answer but calls for no change to the data."""
    notes = []
    if names := tuple(column.name for column in columns if _has_rare_level(column)):
        message = f"Categories with fewer than {RARE} rows give little evidence: see {quoted(names)}."
        notes.append(Note("rare levels", message, names))
    if names := tuple(column.name for column in columns if _could_be_codes(column)):
        message = (
            f"Continuous, though with few different values: {quoted(names)}. "
            "If they are codes for categories, pass discrete= (--discrete)."
        )
        notes.append(Note("types", message, names))
    rows = len(columns[0].values)
    if rows <= len(columns):
        message = f"There are {len(columns):,} columns but only {rows:,} rows, so only a sparse graph can be found."
        notes.append(Note("size", message))
    elif rows < 50:
        message = f"With only {counted(rows, 'row')}, weak edges will be missed and the ranking is uncertain."
        notes.append(Note("size", message))
    return notes
