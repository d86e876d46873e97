"""Numbers that stand for a missing value, such as -999."""

import re
from collections.abc import Collection

import numpy as np

from tetrad_oct.arrays import Values
from tetrad_oct.data.audit.columns import Column, from_numbers
from tetrad_oct.graphs.marks import Name
from tetrad_oct.notes import Note
from tetrad_oct.wording import listed, quoted

# 99, 997, 9999, 999.9, 888, 7777, and their negatives; also -7, -8 and -9.
_CODE = re.compile(r"-[789]|-?(?:9+[6-9](?:\.9+)?|9\.99+|88+|77+|6666*)")
_MOST_CODES = 4
_MANY_VALUES = 10


def without_missing_codes(columns: list[Column], declared: Collection[Name], notes: list[Note]) -> list[Column]:
    """The columns with their missing codes made missing, except in those whose type the user has `declared`."""
    suspects = {
        column: np.unique(numbers[~np.isnan(numbers)], return_counts=True)
        for column in columns
        if not column.is_date and _has_odd_end(column) and (numbers := column.numbers) is not None
    }
    # A code that is plain in one column needs less evidence in the others.
    known = {code for values, counts in suspects.values() for code in _codes(values, counts, ())}
    found = {column: codes for column, seen in suspects.items() if (codes := _codes(*seen, known))}

    def note(named: list[Column], message: str) -> None:
        if names := tuple(column.name for column in named):
            codes = listed((f"{code:.10g}" for code in sorted({c for column in named for c in found[column]})), 8)
            notes.append(Note("missing codes", message.format(codes=codes, names=quoted(names)), names))

    note(
        [column for column in found if column.name not in declared],
        "Took {codes} in {names} as missing: it lies far outside the other values. "
        "To keep it as a value, name the column in continuous= (--continuous) or discrete= (--discrete).",
    )
    note(
        [column for column in found if column.name in declared],
        "Kept {codes} as a value in {names}, whose type you declared, though it looks like a code for a missing one. "
        "If it is, pass it in read_table's na_values= (--na).",
    )
    return [
        _without(column, found[column]) if column in found and column.name not in declared else column
        for column in columns
    ]


def _without(column: Column, codes: list[float]) -> Column:
    numbers = column.numbers
    assert numbers is not None
    is_code = np.isin(numbers, codes)
    # Codes may be all that made a scale of five points look continuous.
    return from_numbers(column.name, np.where(is_code, np.nan, numbers), True if column.labels else None, [])


def _looks_like_code(value: float) -> bool:
    return bool(_CODE.fullmatch(f"{value:.7g}" if abs(value) < 1e6 else f"{value:.0f}"))


def _has_odd_end(column: Column) -> bool:
    values = column.label_numbers if column.labels else column.values
    if values is None or not len(values):
        return False
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    return (low < 0 and low % 1 == 0) or _looks_like_code(low) or _looks_like_code(high)


def _codes(values: Values, counts: np.ndarray, known: Collection[float]) -> list[float]:
    """The codes at the two ends of a column's sorted, different values."""
    # Each end is judged without what may be codes at the other.
    low, high = (_run_of_codes(end, known) for end in (values, values[::-1]))
    if not low and values[0] < 0 and values[0] % 1 == 0:
        low = 1
    for below, above in sorted(np.ndindex(low + 1, high + 1), key=sum, reverse=True):
        rest = slice(below, len(values) - above)
        if len(values[rest]) < 2:
            continue
        ends = ((slice(0, below), values[rest]), (slice(rest.stop, None), values[rest][::-1]))
        if all(_stand_apart(values[end], counts[end].sum(), inner, known) for end, inner in ends if len(values[end])):
            return [*values[:below].tolist(), *values[rest.stop :].tolist()]
    return []


def _run_of_codes(values: Values, known: Collection[float]) -> int:
    ends = values[:_MOST_CODES].tolist()
    return next((at for at, value in enumerate(ends) if value not in known and not _looks_like_code(value)), len(ends))


def _stand_apart(codes: Values, rows: int, others: Values, known: Collection[float]) -> bool:
    """Whether `codes` are too far from the `others`, which start at the nearest, to be measurements."""
    gap, span = np.abs(codes - others[0]).min(), abs(others[-1] - others[0])
    spacing = abs(others[min(len(others) - 1, 5)] - others[0])
    is_varied = len(others) > _MANY_VALUES
    is_only_negative = is_varied and codes.max() < 0 <= others[0]
    if others[0] < codes[0] < 0 or 0 < codes[0] < others[0] or (others % 10 == 9).mean() > 0.5:
        return False  # Codes lie away from zero, and prices end in 9 too.
    if all(code in known for code in codes.tolist()) and gap > min(spacing, span / 4):
        return is_varied or gap > span
    if not all(map(_looks_like_code, codes.tolist())):
        return bool(rows >= 3 and is_varied and (gap > 2 * span or (is_only_negative and gap > 3 * spacing)))
    if rows < 2 and codes.max() > (-99 if is_only_negative else -999):
        return False
    # A long tail thins out on its way to a cap such as 99999. Ages stop short, well below a code of 99.
    stops_short = is_varied and rows >= 3 and gap > max(5 * spacing, span / 3)
    return bool(gap > span or stops_short or (is_only_negative and gap > spacing))
