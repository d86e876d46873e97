"""The audited table that has a column for each of a graph's variables."""

from dataclasses import replace
from typing import Any

from tetrad_oct.data.audit.variables import IDENTIFIER, TEXT
from tetrad_oct.data.options import DataOptions
from tetrad_oct.data.preparation import tabulate
from tetrad_oct.data.table import Table
from tetrad_oct.errors import InputError, suggestion
from tetrad_oct.graphs.graph import Graph
from tetrad_oct.graphs.marks import Name
from tetrad_oct.knowledge.constraints import Constraints
from tetrad_oct.knowledge.knowledge import as_names
from tetrad_oct.wording import quoted

_UNFIT = (TEXT.kind, IDENTIFIER.kind)


def table_for(data: Any, graph: Graph, options: DataOptions, asked: tuple[Name, Name]) -> tuple[Table, Constraints]:
    """The table, with every missing cell still in it, and the knowledge by position among the graph's nodes."""
    excused = {*graph.unmeasured, *(name for name in graph.selected if name not in asked)}
    measured = [name for name in graph.nodes if name not in excused]
    # Only the columns that an estimate uses decide which rows it loses.
    options = replace(options, missing="impute", keep=(*as_names(options.keep), *asked))
    try:
        table, constraints = tabulate(data, options)
        absent = _absent(measured, table)
        # Kept against the audit, such a column would be pooled into one category, and seem adjusted for.
        unfit = {str(name) for note in table.notes if note.kind in _UNFIT for name in note.columns}
        absent = [name for name in absent if str(name) not in unfit]
    except InputError:
        absent = measured  # Perhaps the audit left too few columns. Any other error comes again below.
    if absent:
        options = replace(options, keep=(*as_names(options.keep), *absent))
        try:
            table, constraints = _keeping(data, options, measured)
        except InputError:
            # With the wrong table, the run's knowledge fails too, but that is not the cause.
            table = _keeping(data, replace(options, knowledge=None), measured)[0]
            if not _absent(measured, table):
                raise
    if absent := _absent(measured, table):
        raise _mismatch(absent, table)
    places = {str(name): place for place, name in enumerate(table.names)}
    return table, constraints.among(places.get(str(name), -1 - at) for at, name in enumerate(graph.nodes))


def groups_name(table: Table) -> str | None:
    """The name of the column that became the table's groups."""
    return next((str(note.columns[0]) for note in table.notes if note.kind == "groups"), None)


def _keeping(data: Any, options: DataOptions, names: list[Name]) -> tuple[Table, Constraints]:
    """The table with no column merged or set aside for what others say of it, unless a name is that of a merger."""
    found = tabulate(data, replace(options, check_dependence=False, check_variance=False))
    if _absent(names, found[0]) and not _absent(names, (merged := tabulate(data, options))[0]):
        return merged
    return found


def _absent(names: list[Name], table: Table) -> list[Name]:
    present = {*map(str, table.names), groups_name(table)}
    return [name for name in names if str(name) not in present]


def _mismatch(absent: list[Name], table: Table) -> InputError:
    reasons = {str(name): note.message for note in table.notes if note.set_aside for name in note.columns}
    if lacking := [name for name in absent if str(name) not in reasons]:
        is_lagged = ":" in str(lacking[0]) and not table.lagged
        return InputError(
            f"The graph has {quoted(lacking)}, which the data lacks. "
            + (
                "If those are lagged columns, pass lags= (--lags)."
                if is_lagged
                else f"{suggestion(lacking[0], table.names)} If it was not measured, mark it so in the graph."
            )
        )
    return InputError(f"The graph has {absent[0]!r}, but the data cannot supply it. {reasons[str(absent[0])]}")
