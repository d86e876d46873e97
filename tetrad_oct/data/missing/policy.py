"""The user's policy on missing values."""

import numpy as np

from tetrad_oct.data.draft import Draft, require_rows
from tetrad_oct.data.options import DataOptions
from tetrad_oct.errors import InputError
from tetrad_oct.files import limits
from tetrad_oct.notes import Note
from tetrad_oct.wording import counted, quoted

_FEW_INCOMPLETE = 0.05


def apply_policy(draft: Draft, options: DataOptions) -> bool:
    """Refuses, drops or notes the incomplete rows. Returns whether it dropped them."""
    gaps = {column.name: gap for column in draft.columns if (gap := np.isnan(column.values)).any()}
    if not gaps:
        return False
    complete = ~np.any(list(gaps.values()), axis=0)
    incomplete = f"{(~complete).sum():,} of {len(complete):,} rows"
    if options.missing == "error":
        raise InputError(
            f"Values are missing in {incomplete}, in {quoted(gaps)}. "
            "Set missing= (--missing) to 'auto', 'drop' or 'impute' to go on."
        )
    are_few = (~complete).mean() <= _FEW_INCOMPLETE and complete.sum() >= limits.MIN_ROWS
    if options.missing == "drop" or (options.missing == "auto" and are_few and not options.as_given):
        require_rows(int(complete.sum()), " with no missing value (try missing='impute', --missing impute)")
        draft.notes.append(Note("missing", f"Dropped {incomplete} for missing values in {quoted(gaps)}.", tuple(gaps)))
        draft.take(complete)
        return True
    cells = sum(gap.sum() for gap in gaps.values())
    message = f"Missing: {counted(cells, 'cell')} in {incomplete}, in {quoted(gaps)}."
    if not options.as_given or options.missing == "impute":
        message += " They are imputed for each search from its own rows, and count as no evidence."
    draft.notes.append(Note("missing", message, tuple(gaps)))
    return False
