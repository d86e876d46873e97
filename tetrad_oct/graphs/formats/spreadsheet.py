"""CSV in which text stays text when a spreadsheet opens it."""

import csv
import io
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from tetrad_oct.graphs.marks import ENDS

if TYPE_CHECKING:
    import pandas as pd

# Spreadsheets skip leading blanks, and some take the full-width signs for the plain ones.
_NEEDS_GUARD = re.compile(r"\s*[=+\-@＝＋－＠]|['\t\r\n]")


def guard(text: str) -> str:
    """`text`, after an apostrophe if it could start a formula or has an apostrophe of its own."""
    # An edge mark holds no reference or function, and scripts that read the file look for it as it is.
    return f"'{text}" if _NEEDS_GUARD.match(text) and text not in ENDS else text


def unguard(cell: str) -> str:
    """A cell's text without the apostrophe that `guard` added."""
    return cell.removeprefix("'")


def to_csv(frame: pd.DataFrame) -> str:
    """The frame without its index. Numbers stay numbers, and missing values are empty cells."""
    cells = frame.astype(object).where(frame.notna(), None)
    rows = [frame.columns, *cells.itertuples(index=False)]
    return join([guard(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)


def join(rows: Iterable[Iterable[object]]) -> str:
    """CSV from cells that are already guarded."""
    return "".join(_line(list(row)) for row in rows)


def _line(row: list[object]) -> str:
    # Where the list separator is a semicolon or a tab, an unquoted one would start a new cell.
    splits = any(re.search(r"[;\t\r]", cell) for cell in row if isinstance(cell, str))
    line = io.StringIO()
    csv.writer(line, lineterminator="\n", quoting=csv.QUOTE_ALL if splits else csv.QUOTE_MINIMAL).writerow(row)
    return line.getvalue()
