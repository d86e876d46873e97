"""One column of a user's frame as numbers or category codes, or the reason why it is neither."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from tetrad_oct.arrays import Mask, Rows, Values
from tetrad_oct.data.audit import dates
from tetrad_oct.data.reading import cells
from tetrad_oct.data.reading.spelling import spelling_of, usual_decimal
from tetrad_oct.errors import InputError
from tetrad_oct.graphs.marks import Name
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

MOST_DISCRETE_VALUES = 5
MOST_NUMBERED_CATEGORIES = 10
_STRAY_SHARE = 0.01
_PEEK = 200


@dataclass(frozen=True, eq=False)
class Column:
    """One column, coded as numbers."""

    name: Name
    values: Values
    """NaN is missing; a discrete column holds codes into `labels`."""
    labels: tuple[str, ...] = ()
    is_date: bool = False
    is_ordered: bool = False
    """Whether the column came as ordered categories, so that `labels` runs from least to most, or is a scale."""
    is_numbered: bool = False
    """Whether the column came as plain numbers, and is discrete only for having so few."""

    @cached_property
    def seconds(self) -> Values | None:
        """A column of dates as seconds after the earliest. None for other columns, and for ambiguous dates."""
        if not self.is_date:
            return None
        if self.labels:
            return dates.text_seconds(self.labels, self.values)
        # Seconds start at 0, so they are never taken for dates written as digits.
        return self.values if (packed := dates.packed_seconds(self.values)) is None else packed

    @cached_property
    def label_numbers(self) -> Values | None:
        """The number that each label spells, if they all do."""
        try:
            return np.array(self.labels, dtype=np.float64)
        except ValueError:
            return None

    @property
    def numbers(self) -> Values | None:
        """The values as the user wrote them, if they are numbers, whether or not the column is discrete."""
        if not self.labels:
            return self.values
        return None if self.label_numbers is None else self.recode(self.label_numbers, ()).values

    @property
    def observed(self) -> Values:
        """The values that are not missing."""
        missing = np.isnan(self.values)
        return self.values[~missing] if missing.any() else self.values

    @cached_property
    def counts(self) -> Rows:
        """The number of rows in each category."""
        return np.bincount(self.observed.astype(np.intp), minlength=len(self.labels))

    def take(self, rows: Rows | Mask) -> Column:
        """These rows, without the categories that none of them has."""
        taken = replace(self, values=self.values[rows])
        if not self.labels or (present := taken.counts > 0).all():
            return taken
        labels = tuple(label for label, used in zip(self.labels, present, strict=True) if used)
        return taken.recode(np.cumsum(present) - 1, labels)

    def recode(self, codes: Rows | Values, labels: tuple[str, ...]) -> Column:
        """The column with each category i replaced by `codes[i]`."""
        old = np.nan_to_num(self.values, nan=-1).astype(np.intp)
        return replace(self, values=np.append(codes, np.nan)[old], labels=labels)


def is_whole(values: Values) -> bool:
    """Whether every value that is present is a whole number."""
    return not any((np.floor(part) < part).any() for part in (values[:_PEEK], values))


def infer(name: Name, series: pd.Series, discrete: bool | None, notes: list[Note]) -> Column:
    """Code a column. `discrete` is the user's word on its type, if they gave one."""
    kind = series.dtype.kind
    if kind == "c":
        raise InputError(f"Column {name!r} holds complex numbers. Leave it out with ignore= (--ignore).")
    if kind == "m":
        series, kind = series.dt.total_seconds(), "f"
    if kind == "M" and discrete is not True:
        return Column(name, dates.since_earliest(series), is_date=discrete is None)
    if kind in "iu" and discrete is None and not series.hasnans:
        return _from_integers(name, series.to_numpy(), notes)
    if kind in "iuf" or (kind == "b" and discrete is False):
        return from_numbers(name, series.to_numpy(np.float64, na_value=np.nan), discrete, notes)
    return _from_labels(name, series, discrete, notes)


def _from_integers(name: Name, integers: NDArray[np.integer], notes: list[Note]) -> Column:
    """Counts small codes instead of hashing them, which matters for a million rows."""
    if integers.min() >= 0 and integers.max() < 1000:
        integers = integers.astype(np.intp, copy=False)
        present = np.bincount(integers) > 0
        if present.sum() <= MOST_DISCRETE_VALUES:
            return Column(
                name,
                (np.cumsum(present, dtype=np.float64) - 1)[integers],
                tuple(map(str, np.flatnonzero(present))),
                is_numbered=True,
            )
    return from_numbers(name, integers.astype(np.float64), None, notes)


def from_numbers(name: Name, values: Values, discrete: bool | None, notes: list[Note]) -> Column:
    """Code a column of numbers, as discrete if the user says so or it has few whole values."""
    if (infinite := np.isinf(values)).any():
        message = f"Took {counted(infinite.sum(), 'infinite value')} in {name!r} as missing."
        notes.append(Note("infinite", message, (name,)))
        values = np.where(infinite, np.nan, values)
    if discrete is None:
        # The first rows rule out most continuous columns, at no cost.
        peek = values[:_PEEK]
        if len(distinct := np.unique(peek[~np.isnan(peek)])) > MOST_DISCRETE_VALUES:
            return Column(name, values, is_date=distinct[0] > 1e7 and dates.packed_seconds(values) is not None)
    elif not discrete:
        return Column(name, values)
    codes, distinct = pd.factorize(values + 0.0, sort=True)  # Adding 0 turns -0 into 0.
    if not discrete and (len(distinct) > MOST_DISCRETE_VALUES or not is_whole(distinct)):
        return Column(name, values)
    labels = tuple(str(value).removesuffix(".0") for value in distinct.tolist())
    return Column(name, np.append(np.arange(len(labels)), np.nan)[codes], labels, is_numbered=not discrete)


def _from_labels(name: Name, series: pd.Series, discrete: bool | None, notes: list[Note]) -> Column:
    is_categorical = isinstance(series.dtype, pd.CategoricalDtype)
    try:
        codes, distinct = pd.factorize(series, sort=is_categorical)
    except TypeError:  # Lists and dicts cannot be hashed.
        codes, distinct = pd.factorize(series.map(str, na_action="ignore"))
    texts = [cells.label(value) for value in distinct.tolist()]
    if discrete is False or (discrete is None and not is_categorical):
        exact = texts if distinct.inferred_type == "string" else [cells.label(cells.unmistakable(v)) for v in distinct]
        values = _as_numbers(name, exact, codes, discrete is False, notes)
        if values is not None:
            return from_numbers(name, values, discrete, notes)
    missing = frozenset() if is_categorical else _marks_for_missing(name, texts, bool(discrete), notes)
    kept = [text for text in dict.fromkeys(texts) if text not in missing]
    labels = tuple(kept if is_categorical else sorted(kept))
    code_of = {label: code for code, label in enumerate(labels)}
    values = np.array([*(code_of.get(text, np.nan) for text in texts), np.nan])[codes]
    is_date = not discrete and dates.are_dates(labels)
    column = Column(name, values, labels, is_date, is_categorical and bool(series.cat.ordered))
    return _as_continuous(column, series) if discrete is False and labels else column


def _marks_for_missing(name: Name, texts: list[str], declared: bool, notes: list[Note]) -> frozenset[str]:
    """The texts that mean "missing" in a column of categories. A DataFrame has no need of the word NA for that."""
    possible = cells.POSSIBLE_CATEGORIES.intersection(texts if declared else {"NA"}.intersection(texts))
    if not possible or all(cells.is_gap(text) or cells.is_number(text) or text in ("True", "False") for text in texts):
        return cells.MISSING
    message = (
        f"Took {quoted(sorted(possible))} in {name!r} as a category. "
        "If it means missing, make it NaN, or pass it in read_table's na_values= (--na)."
    )
    notes.append(Note("missing marks", message, (name,)))
    return cells.MISSING - possible


def _as_continuous(column: Column, series: pd.Series) -> Column:
    """Truth values as 0 and 1, dates as seconds, and ordered categories as their places from 1."""
    if column.labels == ("False", "True"):
        return Column(column.name, column.values)
    if column.seconds is not None:
        return Column(column.name, column.seconds)
    if column.is_ordered:
        return Column(column.name, np.where(series.isna(), np.nan, series.cat.codes + 1.0))
    held = "dates whose day and month cannot be told apart" if column.is_date else "no numbers"
    raise InputError(
        f"continuous= (--continuous) names {column.name!r}, which holds {held}: {quoted(column.labels, 3)}."
    )


def _as_numbers(name: Name, texts: list[str], codes: Rows, declared: bool, notes: list[Note]) -> Values | None:
    """The numbers in a column of text, or None if it holds categories."""
    if not declared and not any(map(cells.is_number, texts[:_PEEK])):
        return None
    spelling = spelling_of(pa.array(texts, pa.string()).take(pa.array(codes, mask=codes < 0)))
    if spelling is None:
        return None
    word_cells, number_cells = int(spelling.is_word.sum()), np.isfinite(spelling.values).sum()
    words = quoted([texts[code] for code in pd.unique(codes[spelling.is_word])], 3)
    if not declared and word_cells > max(1, _STRAY_SHARE * number_cells):
        if word_cells > number_cells:
            return None
        if len(np.unique(spelling.values[np.isfinite(spelling.values)])) > MOST_NUMBERED_CATEGORIES:
            raise InputError(
                f"Column {name!r} holds numbers, but also {counted(word_cells, 'cell')} of text: {words}. "
                "If the text means missing, pass continuous= (--continuous) or read_table's na_values= "
                "(--na). Otherwise name the column in discrete= (--discrete) or ignore= (--ignore)."
            )
        notes.append(Note("types", f"{name!r} mixes numbers with {words}, and is discrete.", (name,)))
        return None
    if word_cells:
        message = (
            f"Took {words} ({counted(word_cells, 'cell')}) as missing in the numeric column {name!r}. "
            "If it holds categories, pass discrete= (--discrete)."
        )
        notes.append(Note("stray text", message, (name,)))
    # In a DataFrame the decimal mark is Python's, unless the column shows another.
    return spelling.numbers(name, usual_decimal([spelling]) or ".").astype(np.float64)
