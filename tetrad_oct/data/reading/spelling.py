"""How a whole column spells its numbers: whether a point or a comma marks decimals or thousands."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from tetrad_oct.data.reading import cells
from tetrad_oct.errors import InputError

type Texts = pa.Array | pa.ChunkedArray
Mask = NDArray[np.bool_]

_PEEK = 200
_ONLY_DECIMAL = re.compile(r"-?(?![1-9]\d{0,2}[.,]\d{3}$)\d*([.,])\d*(?:[eE][+-]?\d+)?")
_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True, eq=False)
class Spelling:
    """The numbers in a column of text, before the doubtful ones are settled."""

    values: np.ndarray
    """Each cell's number, with a lone point or comma taken to mark decimals. NaN for gaps and words."""
    is_word: Mask
    decimals: dict[str, Mask] = field(default_factory=dict)
    """For the point and the comma, if there are any, the cells in which it can only mark decimals: 1.5, 0,125."""
    doubtful: dict[str, Mask] = field(default_factory=dict)
    """For the point and the comma, if there are any, the cells in which it could also mark thousands: 1.234."""

    @classmethod
    def of_numbers(cls, numbers: Texts, decimal: str | None = None) -> Spelling:
        """The spelling of a column that Arrow has converted, and so has no words and no doubt."""
        nowhere, everywhere = (np.broadcast_to(answer, len(numbers)) for answer in (False, True))
        return cls(_as_array(numbers), nowhere, {decimal: everywhere} if decimal else {})

    @property
    def is_mostly_numbers(self) -> bool:
        """Whether the column has no more words than numbers."""
        return not self.is_word.any() or self.is_word.sum() <= np.isfinite(self.values).sum()

    def numbers(self, name: object, usual: str | None, is_declared: bool = False) -> np.ndarray:
        """The column's numbers. `usual` is the table's decimal mark, which yields to the column's unless declared."""
        decimal = usual
        if self.decimals and not is_declared:
            decimal = next(iter(self.decimals)) if len(self.decimals) == 1 else None
        values = self.values
        for mark, doubtful in self.doubtful.items():
            marks_thousands = mark != (decimal or ".")
            if marks_thousands:
                # Without a value in the hundreds, 19,100 among teens is more likely a slip for 19.1.
                others = np.unique(np.abs(values[~doubtful & np.isfinite(values)]))
                is_unsafe = decimal is None or (len(others) >= 5 and others[-1] < 100)
            else:
                is_unsafe = self.hundreds_beside(mark) > 0
            if is_unsafe and not is_declared:
                example = f"{self.values[doubtful][0]:.3f}".replace(".", mark)
                raise InputError(
                    f"The {_NAMES[mark]} in {example!r}, in column {name!r}, could mark decimals or thousands. "
                    "Read the file with read_table's decimal='.' or decimal=',' (--decimal), to name its decimal mark."
                )
            if marks_thousands:
                values = np.where(doubtful, np.round(self.values * 1000), values)
        return values

    def hundreds_beside(self, mark: str) -> int:
        """How many different numbers like 998 suggest that the column's 2.252 carries on from them as 2252."""
        if mark not in self.doubtful or np.sum(self.decimals.get(mark, 0)) > self.doubtful[mark].sum() / 20:
            return 0
        least = max(100, 10 * np.abs(self.values[self.doubtful[mark]]).min())
        is_whole = ~np.any([*self.decimals.values(), *self.doubtful.values()], axis=0)
        whole = np.abs(self.values[is_whole])
        return len(np.unique(whole[(whole >= min(least, 900)) & (whole < 999)]))  # 999 may be a missing code.


def usual_decimal(columns: Iterable[Spelling]) -> str | None:
    """The decimal mark of a table, if its columns show one and agree."""
    columns = list(columns)
    shown = {mark for column in columns for mark in column.decimals}
    if not shown and any(c.hundreds_beside(".") >= 3 and c.doubtful["."].sum() >= 3 for c in columns):
        return ","
    return shown.pop() if len(shown) == 1 else None


def spelling_of(texts: Texts, decimal: str | None = None) -> Spelling | None:
    """The numbers among `texts`, or None if they are all words. A number that contradicts `decimal` is a word."""
    if found := _by_casting(texts, decimal) or _by_casting(texts := tidied(texts, cells.MISSING), decimal):
        return found
    coded = pc.dictionary_encode(texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts)
    distinct, codes = coded.dictionary, _as_array(coded.indices.fill_null(-1))
    if len(distinct) > _PEEK and not any(map(cells.is_number, distinct[:_PEEK].to_pylist())):
        return None
    is_odd = pc.invert(pc.match_substring_regex(distinct, f"^(?:{cells.PLAIN})$"))
    odd = ["nan" if cells.is_gap(text) else cells.plain(text) for text in distinct.filter(is_odd).to_pylist()]
    digits = pc.replace_with_mask(distinct, is_odd, pa.array(odd, distinct.type))
    is_word = _as_array(digits.is_null())
    digits = digits.fill_null("nan")
    values = _as_array(pc.replace_substring(digits, ",", ".").cast(pa.float64()))
    is_doubtful = _as_array(pc.match_substring_regex(digits, r"^-?[1-9][0-9]{0,2}[.,][0-9]{3}$"))
    decimals, doubtful = {}, {}
    for mark in _NAMES:
        has_mark = _as_array(pc.match_substring(digits, mark))
        if (found := has_mark & is_doubtful).any():
            doubtful[mark] = np.append(found, False)[codes]
        if (found := has_mark & ~is_doubtful).any():
            if decimal in (None, mark):
                decimals[mark] = np.append(found, False)[codes]
            else:
                is_word, values = is_word | found, np.where(found, np.nan, values)
    if len(values) and np.isnan(values).all():
        return None
    return Spelling(np.append(values, np.nan)[codes], np.append(is_word, False)[codes], decimals, doubtful)


def tidied(texts: Texts, missing: Iterable[str]) -> Texts:
    """The cells without their padding, and null where they are among `missing`."""
    if pc.any(pc.starts_with(texts, " ")).as_py():  # Arrow sees no quotes that follow a space.
        texts = pc.replace_substring_regex(texts, r'^ +"(.*)" *$', r"\1")
    texts = pc.utf8_trim_whitespace(texts)
    return pc.if_else(pc.is_in(texts, pa.array(sorted(missing), pa.string())), None, texts)


def plain_decimal(texts: Sequence[str]) -> str | None:
    """The decimal mark of cells that are all plain numbers or missing, if some show which it is."""
    marks = {found[1] for text in texts if (found := _ONLY_DECIMAL.fullmatch(text))}
    is_plain = len(marks) == 1 and all(text in cells.MISSING or re.fullmatch(cells.PLAIN, text) for text in texts)
    return marks.pop() if is_plain else None


def _by_casting(texts: Texts, decimal: str | None) -> Spelling | None:
    """The quick way, for a column of whole numbers or one that shows at once that its point marks decimals."""
    peek = [text for text in texts[:20].to_pylist() if text is not None]
    with suppress(pa.ArrowInvalid):
        if all(text.removeprefix("-").isdecimal() for text in peek):
            return Spelling.of_numbers(texts.cast(pa.int64()))
        if plain_decimal(peek) == "." and decimal != ",":
            return Spelling.of_numbers(texts.cast(pa.float64()), ".")
    return None


def _as_array(values: Texts) -> np.ndarray:
    return values.to_numpy(zero_copy_only=False)
