"""Flags and output that several commands share. Heavy modules load only once a command runs."""

import json
import logging
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tetrad_oct.errors import InputError
from tetrad_oct.files.saving import is_same_file

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

_READING = ("sep", "header", "decimal", "encoding", "sheet", "na_values", "transpose")


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


def columns_flag(name: str, help: str) -> Decorator:
    return click.option(name, metavar="COLUMNS", multiple=True, help=f"{help} Repeat it, or use commas.")


json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
seed_flag = click.option("--seed", "random_state", type=int, default=0, help="The random seed.  [default: 0]")

table_flags = together(
    click.option("--sep", help="The separator, if it cannot be inferred."),
    click.option("--header/--no-header", default=None, help="Whether the first row names the columns."),
    click.option("--decimal", help="The decimal mark, if it cannot be inferred."),
    click.option("--encoding", help="The text encoding, if it cannot be inferred."),
    click.option("--sheet", help="The sheet of a workbook."),
    click.option("--transpose", is_flag=True, default=None, help="The file's rows are the variables."),
    click.option("--na", "na_values", metavar="TEXT", multiple=True, help="Another spelling of a missing value."),
    columns_flag("--discrete", "Treat these as categories."),
    columns_flag("--continuous", "Treat these as numbers."),
    columns_flag("--ignore", "Leave these out."),
)

search_flags = together(
    table_flags,
    click.option("--missing", default="auto", help="auto, drop, impute or error.  [default: auto]"),
    click.option("--groups", metavar="COLUMN", help="The column that names each row's subject."),
    columns_flag("--ordinal", "Treat these as ordered scales."),
    click.option("--time", metavar="COLUMN", help="The column that orders the rows."),
    click.option("--context", metavar="COLUMN", help="The column that names each row's site or experiment."),
    click.option(
        "--interventions",
        metavar="VALUE=COLUMNS",
        multiple=True,
        help="The variables that were set where the context has this value. Repeat it.",
    ),
    click.option("--weights", metavar="COLUMN", help="The column that counts the observations in each row."),
    click.option("--rows", "summarised_rows", type=int, help="DATA is a covariance matrix of this many observations."),
    click.option("--lags", type=int, default=0, help="Add this many lagged copies of each column."),
    click.option("--knowledge", metavar="FILE", help="A Tetrad knowledge file."),
    click.option("--stock", is_flag=True, help="Run Tetrad exactly as it ships, faults included."),
    click.option("--tetrad-jar", metavar="FILE", help="Search with your own Tetrad's jar. It implies --stock."),
    click.option("--jobs", "n_jobs", type=int, default=-1, help="Worker processes.  [default: one per core]"),
    click.option("--timeout", type=float, metavar="SECONDS", help="The limit for one search."),
    click.option("--heap", metavar="SIZE", help="Java's memory in each worker, such as 8g."),
    seed_flag,
    click.option("--quiet", "-q", is_flag=True, help="Show no progress and no notices."),
    click.option(
        "--verbose",
        is_flag=True,
        expose_value=False,
        callback=lambda context, option, given: given and logging.basicConfig(format="%(message)s"),
        help="Show the traceback of each search that fails.",
    ),
    json_flag,
)


def read_data(path: str, flags: dict[str, Any]) -> Any:
    """Reads the table, taking the reader's flags out of `flags` and splitting the lists of columns in it."""
    from tetrad_oct.data.covariance import Covariance
    from tetrad_oct.data.reading.tables import read_table

    reading = {name: flags.pop(name) for name in _READING}
    named = [*flags.get("discrete", ()), *flags.get("ignore", ()), *filter(None, [flags.get("context")])]
    frame = read_table(path, discrete=[*named, *map(str.strip, ",".join(named).split(","))], **reading)
    reading["discrete"] = tuple(flags.get("discrete", ()))
    given = {name: list(value) if isinstance(value, tuple) else value for name, value in reading.items()}
    frame.attrs |= {"source": Path(path).name, "reading": {k: v for k, v in given.items() if v not in (None, [])}}
    known = set(map(str, frame.columns))

    def columns(*texts: str) -> list[str]:
        return [name for text in texts for name in ([text] if text in known else map(str.strip, text.split(",")))]

    for option in {"discrete", "continuous", "ordinal", "ignore", "targets"}.intersection(flags):
        flags[option] = columns(*flags[option])
    for text in flags.pop("interventions", ()):
        value, _, names = text.rpartition("=")
        if not value:
            raise InputError(f"--interventions takes a context's value and its columns, as in u0126=Mek, not {text!r}.")
        flags.setdefault("interventions", {}).setdefault(value, []).extend(columns(names))
    rows = flags.pop("summarised_rows", None)
    return frame if rows is None else Covariance(frame, rows)


def check_destination(path: str | None, *inputs: str | None) -> None:
    """Refuses, before any work, an output file that cannot be written or that is one of the inputs."""
    if path is None:
        return
    target = Path(path).expanduser()
    if target.is_dir() or not target.parent.is_dir():
        raise InputError(f"{path} cannot be written: it is a folder, or its folder does not exist.")
    if any(source and is_same_file(source, path) for source in inputs):
        raise InputError(f"{path} is an input of this command. Write to another file.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))
